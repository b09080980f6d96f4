"""Runs a student's own tests, in whichever style they are written, and reports each check."""

import ast
import sys

from pedalier_checks import HOOK, Rewriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

pytest: "Any" = sys.modules["pytest"]

MAX_CHECKS = 2000
VERSION = "pedalier_version"
DOCUMENTED = (ast.Module, ast.FunctionDef, ast.ClassDef)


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
        is_excused = isinstance(error, EOFError) or type(error).__name__ == "SkipTest"
        if in_test and isinstance(error, Exception) and not is_excused:
            tests.record(line, False, f"{type(error).__name__}: {error}".removesuffix(": "))
        tests.swap()
        return True


def shown(value: object) -> str:
    try:
        return repr(value)
    except Exception:  # noqa: BLE001
        return ""  # No test of the student's asked for it.


class Tests:
    def __init__(self, subject: str, given: "dict[str, Any]") -> None:
        self.subject, self.given = subject, given
        self.checks: list[tuple[str, int, bool, str]] = []
        # The arguments are kept, so that no later object is shown with the same address.
        self.calls: dict[tuple[str, str], object] = {}
        self.depth, self.file, self.path = 0, "", ""
        self.names: dict[str, Any] = {}
        self.watched: Any = None
        # The names in an instructor's program, if one takes the place of the student's function.
        self.version: dict[str, Any] = {}

    def load(self, code: str) -> None:
        """Takes the function under test from an instructor's program, instead of the student's."""
        self.version = vars(sys.modules.setdefault(VERSION, type(sys)(VERSION)))
        self.version.update(self.given, __name__=VERSION)
        exec(compile(code, "<instructor>", "exec"), self.version)  # noqa: S102

    def watch(self, function: "Any") -> "Any":
        def watched(*arguments: object, **named: object) -> object:
            is_counted = not self.depth and len(self.calls) < MAX_CHECKS
            given, result = shown((arguments, named)) if is_counted else "", None
            self.depth += 1
            try:
                result = function(*arguments, **named)
                return result
            finally:
                self.depth -= 1
                if is_counted:
                    self.calls[given, shown(result)] = arguments, named

        return watched

    def swap(self) -> None:
        """Once the program has defined the function under test, puts ours in its place."""
        # The tests know only the student's own classes, such as the error that they expect.
        for name, kind in self.version.items():
            if name != self.subject and isinstance(kind, type) and isinstance(self.names.get(name), type):
                self.version[name] = self.names[name] if kind.__module__ == VERSION else kind
        own = self.names.get(self.subject)
        if not callable(own) or own is self.watched:
            return
        self.watched = self.version.get(self.subject, own)
        if not isinstance(self.watched, type):
            self.watched = self.watch(self.watched)
            for key in dir(own):
                if key in ("__name__", "__doc__", "__annotations__") or not key.startswith("_"):
                    setattr(self.watched, key, getattr(own, key))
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
        self.same(line, left, pytest.approx(right, abs=1e-4) if left != right else right)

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
        if name == self.subject or hasattr(thing, "fixture_options"):
            return
        if isinstance(thing, type) and (is_named or hasattr(thing, "assertEqual")):
            self.run_class(thing, line)
        elif is_named and hasattr(thing, "__code__"):
            self.run_function(thing, line)

    def run_class(self, kind: "Any", line: int) -> None:
        with self.running(line):
            pytest.call_hook(kind, "setUpClass", "setup_class")
        for method in (method for method in dir(kind) if method.startswith("test")):
            with self.testing(line):
                if hasattr(kind, "assertEqual"):
                    kind(method).debug()
                elif callable(getattr(kind, method)) and getattr(kind, "cases", True) != []:
                    self.run_function(getattr(kind(), method), line)

    def run_function(self, test: "Any", line: int) -> None:
        for run in pytest.runs_of(test, self.names):
            with self.testing(line):
                run()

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

    def run(self, files: "list[list[str]]") -> object:
        """Gives every check, and how many different calls were made, if that is known.

        `files` are names and sources, the main one first.
        """
        # Each recursive call also passes through `watched`.
        sys.setrecursionlimit(2 * sys.getrecursionlimit())
        main = self.given["__file__"]
        for index, (name, source) in enumerate(files):
            self.run_file(name, main.removesuffix(files[0][0]) + name if index else main, source)
        return self.checks, None if isinstance(self.watched, type) else len(self.calls)
