"""Runs a student's own tests, in whichever style they are written, and reports each check.

The code is rewritten so that a check reports its result instead of ending the program.
"""

import ast
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import TracebackType
    from typing import Any

MAX_CHECKS = 2000
HOOK = "_pedalier_tests"


def hook(method: str, node: ast.AST, *arguments: ast.expr) -> ast.Call:
    target = ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load())
    return ast.Call(target, [ast.Constant(getattr(node, "lineno", 1)), *arguments], [])


def under(method: str, node: ast.stmt) -> ast.stmt:
    """`node`, inside the context manager that a method of `Tests` gives."""
    return ast.copy_location(ast.With([ast.withitem(hook(method, node))], [node]), node)


def callee(node: object) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "id", getattr(function, "attr", "")))


def is_surrender(node: ast.AST) -> bool:
    """Whether it is `assert False` or `fail()`."""
    is_false = isinstance(node, ast.Assert) and isinstance(node.test, ast.Constant) and not node.test.value
    return is_false or callee(node) == "fail"


def is_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) or callee(node).startswith("assert") or callee(node) == "raises"


class Rewriter(ast.NodeTransformer):
    def __init__(self, subject: str) -> None:
        self.subject, self.in_helper = subject, False

    def visit(self, node: ast.AST) -> "Any":
        is_subject = isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name == self.subject
        return node if is_subject else super().visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A function that never names the subject may be no test, so its `assert` still raises."""
        was_helper = self.in_helper
        names = (getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(node))
        self.in_helper = self.subject not in names and not node.name.startswith("test")
        self.generic_visit(node)
        self.in_helper = was_helper
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        test = node.test
        if self.in_helper:
            node.test = hook("counted", node, test)
            return node
        if isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.Eq]:
            call = hook("same", node, test.left, test.comparators[0])
        else:
            call = hook("holds", node, test)
        is_empty = not is_surrender(node) and not any(isinstance(part, ast.Name) for part in ast.walk(test))
        return node if is_empty else ast.copy_location(ast.Expr(call), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        call = node.value
        if isinstance(call, ast.Call) and callee(call) == "assert_equal" and len(call.args) == 2:
            return ast.copy_location(ast.Expr(hook("close", node, *call.args)), node)
        return under("checking", node) if is_check(call) else node

    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        return under("checking", node) if is_check(node.items[0].context_expr) else node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        expects_error = any(is_surrender(part) for one in node.body + node.orelse for part in ast.walk(one))
        self.generic_visit(node)
        for handler in node.handlers if expects_error else []:
            handler.body.insert(
                0, ast.copy_location(ast.Expr(hook("holds", node, ast.Constant(True))), handler)
            )
        return node

    def top_level(self, statements: "list[ast.stmt]") -> "Iterator[ast.stmt]":
        """Lets the program go on after each statement, such as one that asks for input."""
        for one in statements:
            if isinstance(one, ast.If) and "__name__" in ast.dump(one.test):
                one.body = list(self.top_level(one.body))
                yield one
            elif isinstance(one, ast.ImportFrom) and one.module == "__future__":
                yield one
            elif not (
                one is statements[0] and isinstance(getattr(one, "value", None), ast.Constant)
            ) or not isinstance(one, ast.Expr):
                has_checks = any(map(is_check, ast.walk(one)))
                yield under("testing" if has_checks else "running", self.visit(one))


class Scope:
    """Catches what goes wrong in a statement or a test function."""

    def __init__(self, tests: "Tests", line: int, role: str) -> None:
        self.tests, self.line, self.role = tests, line, role

    def __enter__(self) -> None:
        self.before = len(self.tests.checks)

    def __exit__(self, kind: object, error: object, trace: "TracebackType | None") -> bool:
        tests, line = self.tests, self.line
        if self.role == "checking":
            if tests.depth or (error and not isinstance(error, AssertionError)):
                return False
            # A helper of the student's has already reported for itself.
            if error or len(tests.checks) == self.before:
                tests.record(line, not error, str(error or ""))
            return True
        in_test = self.role == "testing" or isinstance(error, AssertionError)
        while trace:
            code = trace.tb_frame.f_code
            if code.co_filename == tests.path and code.co_name.startswith(("test", "<module>")):
                line, in_test = trace.tb_lineno, in_test or code.co_name != "<module>"
            trace = trace.tb_next
        if in_test and isinstance(error, Exception) and not isinstance(error, EOFError):
            tests.record(line, False, f"{type(error).__name__}: {error}".removesuffix(": "))
        tests.swap()
        return True


class Tests:
    def __init__(self, subject: str, given: "dict[str, Any]", broken: "str | None") -> None:
        self.subject, self.given = subject, given
        self.checks: list[tuple[str, int, bool, str]] = []
        self.calls: set[str] = set()
        self.depth, self.file, self.path = 0, "", ""
        self.names: dict[str, Any] = {}
        self.watched: Any = None
        self.is_replaced = broken is not None
        if broken is not None:
            names = {**given, "__name__": "broken"}
            exec(compile(broken, "<instructor>", "exec"), names)  # noqa: S102
            self.watch(names[subject])

    def watch(self, function: "Any") -> None:
        def watched(*arguments: object, **named: object) -> object:
            if not self.depth and len(self.calls) < MAX_CHECKS:
                self.calls.add(repr((arguments, named)))
            self.depth += 1
            try:
                return function(*arguments, **named)
            finally:
                self.depth -= 1

        self.watched = function if isinstance(function, type) else watched

    def swap(self) -> None:
        """Once the program has defined the function under test, puts ours in its place."""
        current = self.names.get(self.subject)
        if callable(current) and current is not self.watched:
            if not self.is_replaced:
                self.watch(current)
            for key in () if isinstance(self.watched, type) else ("__name__", "__doc__"):
                setattr(self.watched, key, getattr(current, key, ""))
            self.names[self.subject] = self.watched

    def record(self, line: int, passed: bool, detail: str) -> None:
        if self.depth and not passed:
            raise AssertionError(detail)
        if not self.depth and len(self.checks) < MAX_CHECKS:
            self.checks.append((self.file, line, passed, detail[:300]))

    def holds(self, line: int, value: object) -> None:
        self.record(line, bool(value), "")

    def counted(self, line: int, value: object) -> object:
        if value:
            self.record(line, True, "")
        return value

    def same(self, line: int, left: object, right: object) -> None:
        passed = bool(left == right)
        self.record(line, passed, "" if passed else f"{left!r} is not equal to {right!r}")

    def close(self, line: int, left: object, right: object) -> None:
        """As the `assert_equal` of course libraries, which allows for rounding."""
        self.same(line, left, sys.modules["pytest"].approx(right, abs=1e-4) if left != right else right)

    def checking(self, line: int) -> Scope:
        return Scope(self, line, "checking")

    def testing(self, line: int) -> Scope:
        return Scope(self, line, "testing")

    def running(self, line: int) -> Scope:
        return Scope(self, line, "running")

    def run_file(self, file: str, path: str, source: str) -> None:
        self.file, self.path = file, path
        module = sys.modules["__main__"] = type(sys)("__main__")
        sys.modules[path.rpartition("/")[2].removesuffix(".py")] = module
        self.names = vars(module)
        self.names.update(self.given, __name__="__main__", __file__=path, **{HOOK: self})
        if "unittest" in source:
            vars(__import__("unittest"))["main"] = lambda *_, **__: None
        tree = ast.parse(source)
        definitions = [node for node in tree.body if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
        documented = (
            [tree, *(part for one in definitions for part in ast.walk(one))] if ">>>" in source else []
        )
        docstrings = [
            one.body[0] for one in documented if isinstance(one, DOCUMENTED) and ast.get_docstring(one)
        ]
        tree.body = list(Rewriter(self.subject).top_level(tree.body))
        exec(compile(ast.fix_missing_locations(tree), path, "exec"), self.names)  # noqa: S102
        for node in definitions:
            lines = range(node.lineno, (node.end_lineno or 0) + 1)
            if not any(where == file and line in lines for where, line, *_ in self.checks):
                self.run_definition(node.name, self.names.get(node.name), node.lineno)
        for docstring in docstrings:
            self.run_docstring(docstring)

    def run_definition(self, name: str, thing: "Any", line: int) -> None:
        is_named = name.lower().startswith("test") or name.endswith("_test")
        if name == self.subject:
            return
        if isinstance(thing, type) and (is_named or hasattr(thing, "assertEqual")):
            with self.running(line):
                getattr(thing, "setUpClass", int)()
            for method in (method for method in dir(thing) if method.startswith("test")):
                with self.testing(line):
                    case = thing(method) if hasattr(thing, "assertEqual") else thing()
                    getattr(case, "setUp", getattr(case, "setup_method", int))()
                    self.run_function(getattr(case, method), line)
        elif is_named and hasattr(thing, "__code__"):
            self.run_function(thing, line)

    def run_function(self, test: "Any", line: int) -> None:
        parameters = test.__code__.co_varnames[hasattr(test, "__self__") : test.__code__.co_argcount]
        needed = parameters[: len(parameters) - len(test.__defaults__ or ())]
        for case in getattr(test, "cases", [{}]):
            known = {**sys.modules["pytest"].FIXTURES, **self.names}
            fixtures = {name: known.get(name) for name in needed if name not in case}
            if all(map(callable, fixtures.values())):
                with self.testing(line):
                    test(**case, **{name: first(make) for name, make in fixtures.items()})

    def run_docstring(self, docstring: "Any") -> None:
        doctest, tests = __import__("doctest"), self

        def report(example: "Any", passed: bool, detail: str) -> None:
            if example.want or not passed:
                tests.record(docstring.lineno + example.lineno, passed, detail)

        runner = doctest.DocTestRunner(verbose=False)
        runner.report_success = lambda _, __, example, got: report(example, True, "")
        runner.report_failure = lambda _, __, example, got: report(example, False, f"It gave {got.strip()}")
        runner.report_unexpected_exception = lambda _, __, example, error: report(
            example, False, repr(error[1])
        )
        with self.testing(docstring.lineno):
            runner.run(
                doctest.DocTestParser().get_doctest(docstring.value.value, dict(self.names), "", "", 0)
            )


DOCUMENTED = (ast.Module, ast.FunctionDef, ast.ClassDef)


def first(fixture: "Any") -> object:
    value = fixture()
    return next(value) if hasattr(value, "gi_frame") else value


def run(given: "dict[str, Any]", files: "list[list[str]]", subject: str, broken: "str | None") -> object:
    """Gives every check, and how many different calls were made, if that is known.

    `given` is the namespace after the prelude. `files` are names and sources, the main one first.
    """
    tests = Tests(subject, dict(given), broken)
    folder = given["__file__"].removesuffix(files[0][0])
    for index, (name, source) in enumerate(files):
        tests.run_file(name, folder + name if index else given["__file__"], source)
    return tests.checks, None if isinstance(tests.watched, type) else len(tests.calls)
