"""Rewrites a student's code so that each check reports its result instead of ending the program."""

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The name under which the rewritten code finds its `Tests`.
HOOK = "_pedalier_tests"


def hook(method: str, node: ast.AST, *arguments: ast.expr) -> ast.Call:
    target = ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load())
    return ast.Call(target, [ast.Constant(getattr(node, "lineno", 1)), *arguments], [])


def under(method: str, node: ast.stmt) -> ast.stmt:
    """`node`, inside the context manager that a method of `Tests` gives."""
    return ast.copy_location(ast.With([ast.withitem(hook(method, node))], [node]), node)


def name_of(node: object) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def callee(node: object) -> str:
    return name_of(node.func) if isinstance(node, ast.Call) else ""


def is_text(node: object) -> bool:
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def is_surrender(node: ast.AST) -> bool:
    """Whether it is `assert False`, `fail()` or `raise AssertionError`."""
    if isinstance(node, ast.Raise):
        return "AssertionError" in (name_of(node.exc), callee(node.exc))
    is_false = isinstance(node, ast.Assert) and isinstance(node.test, ast.Constant) and not node.test.value
    return is_false or callee(node) == "fail"


def compared(call: ast.expr) -> "list[ast.expr]":
    """The arguments of an `assert_equal` call, without the name that a test may be given."""
    arguments = call.args if isinstance(call, ast.Call) and callee(call) == "assert_equal" else []
    if len(arguments) == 3 and isinstance(arguments[0], ast.Call) and is_text(arguments[2]):
        return arguments[:2]
    if len(arguments) == 3 and is_text(arguments[0]) and not is_text(arguments[2]):
        return arguments[1:]
    return arguments


def is_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) or callee(node).startswith("assert") or callee(node) == "raises"


class Rewriter(ast.NodeTransformer):
    def __init__(self, subject: str) -> None:
        self.subject = subject
        # An `assert` above this line may guard a function's input, so it still raises.
        self.tests_start = 0

    def visit(self, node: ast.AST) -> "Any":
        is_subject = isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name == self.subject
        return node if is_subject else super().visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self.tests_start
        uses = [getattr(part, "lineno", 0) for part in ast.walk(node) if name_of(part) == self.subject]
        self.tests_start = 0 if node.name.startswith("test") else min(uses, default=1 << 30)
        self.generic_visit(node)
        self.tests_start = outer
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        test = node.test
        if (node.end_lineno or 0) < self.tests_start:
            node.test = hook("counted", node, test)
            return node
        if isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.Eq]:
            call = hook("same", node, test.left, test.comparators[0])
        else:
            call = hook("holds", node, test)
        is_empty = not is_surrender(node) and not any(isinstance(part, ast.Name) for part in ast.walk(test))
        return node if is_empty else ast.copy_location(ast.Expr(call), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        values = compared(node.value)
        if len(values) == 2:
            return ast.copy_location(ast.Expr(hook("close", node, *values)), node)
        return under("checking", node) if is_check(node.value) else node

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
        # A loop that asks again after any error would never get past the end of the input.
        caught = {name_of(handler.type) if handler.type else "Exception" for handler in node.handlers}
        if "Exception" in caught and "EOFError" not in caught and not expects_error:
            node.handlers.insert(0, ast.ExceptHandler(ast.Name("EOFError", ast.Load()), None, [ast.Raise()]))
        return node

    def top_level(self, statements: "list[ast.stmt]") -> "Iterator[ast.stmt]":
        """Lets the program go on after each statement, such as one that asks for input."""
        for one in statements:
            if isinstance(one, ast.If) and "__name__" in ast.dump(one.test):
                one.body = list(self.top_level(one.body))
                yield one
            elif isinstance(one, ast.ImportFrom) and one.module == "__future__":
                yield one
            elif not (one is statements[0] and isinstance(one, ast.Expr) and is_text(one.value)):
                has_checks = any(map(is_check, ast.walk(one)))
                yield under("testing" if has_checks else "running", self.visit(one))
