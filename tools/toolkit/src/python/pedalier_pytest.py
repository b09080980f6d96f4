"""Stands in for the few parts of `pytest` that beginners use, so that it need not be installed."""

import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self


class raises:
    def __init__(self, expected: "Any", match: str = "") -> None:
        self.type, self.match = expected, match

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, kind: object, error: object, _: object) -> bool:
        if error is None:
            raise AssertionError("nothing was raised")
        self.value = error
        return isinstance(error, self.type) and bool(__import__("re").search(self.match, str(error)))


class approx:
    def __init__(self, expected: "Any", rel: "float | None" = None, abs: "float | None" = None) -> None:
        self.expected, self.limits = expected, (rel, abs)

    def __eq__(self, other: object) -> bool:
        actual: Any = other
        expected, (relative, absolute) = self.expected, self.limits
        if isinstance(expected, dict):
            return bool(actual == {key: approx(item, *self.limits) for key, item in expected.items()})
        if isinstance(expected, (list, tuple)):
            return list(actual) == [approx(item, *self.limits) for item in expected]
        if actual == expected or not all(isinstance(one, (int, float)) for one in (actual, expected)):
            return bool(actual == expected)
        share = relative or (0 if absolute else 1e-6)
        return bool(abs(actual - expected) <= max(share * abs(expected), absolute or 1e-12))

    def __repr__(self) -> str:
        return f"approx({self.expected!r})"


def param(*values: object, **_: object) -> object:
    return values[0] if len(values) == 1 else values


class _Capture:
    """The `capsys` fixture."""

    def __init__(self) -> None:
        self.printed = sys.stdout = io.StringIO()

    def readouterr(self) -> "Any":
        out = self.printed.getvalue()
        self.printed.seek(0)
        self.printed.truncate()
        return __import__("collections").namedtuple("CaptureResult", "out err")(out, "")


FIXTURES = {"capsys": _Capture}


class _Mark:
    def parametrize(self, names: "Any", rows: "Any", **_: object) -> "Any":
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        cases = [dict(zip(names, row if len(names) > 1 else [row])) for row in rows]

        def decorate(test: "Any") -> "Any":
            test.cases = [{**old, **new} for old in getattr(test, "cases", [{}]) for new in cases]
            return test

        return decorate

    def __getattr__(self, name: str) -> "Any":
        def decorate(test: "Any" = None, *_: object, **__: object) -> "Any":
            if not callable(test):
                return decorate
            if name in ("skip", "xfail"):
                test.cases = []
            return test

        return decorate


mark = _Mark()


def fixture(function: "Any" = None, **_: object) -> "Any":
    return function or fixture


def fail(reason: str = "") -> None:
    raise AssertionError(reason)


def main(*_: object) -> int:
    return 0
