"""Stands in for the few parts of `pytest` that beginners use, so that it need not be installed."""

import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Callable

    from typing_extensions import Self


class _Raises:
    def __init__(self, expected: "Any", pattern: str) -> None:
        self.expected, self.pattern = expected, pattern

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, kind: object, error: object, _: object) -> bool:
        if error is None:
            raise AssertionError("nothing was raised")
        self.type, self.value = kind, error
        return isinstance(error, self.expected) and self.match(self.pattern)

    def match(self, pattern: str) -> bool:
        if not __import__("re").search(pattern, str(self.value)):
            raise AssertionError(f"the message {str(self.value)!r} does not match {pattern!r}")
        return True


def raises(expected: "Any", *call: "Any", match: "str | None" = None, **named: object) -> _Raises:
    raised = _Raises(expected, match or "")
    if call:
        with raised:
            call[0](*call[1:], **named)
    return raised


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


class _Patches:
    """The `monkeypatch` fixture."""

    def __init__(self) -> None:
        self.undone = __import__("contextlib").ExitStack()
        self.patch = __import__("unittest.mock").mock.patch

    def setattr(self, target: "Any", *change: object, **_: object) -> None:
        patch = self.patch if isinstance(target, str) else self.patch.object
        self.undone.enter_context(patch(target, *change, create=True))

    def setitem(self, table: object, key: object, value: object) -> None:
        self.undone.enter_context(self.patch.dict(table, {key: value}))


def _monkeypatch() -> "Iterator[_Patches]":
    patches = _Patches()
    with patches.undone:
        yield patches


def _tmp_path() -> object:
    here = __import__("pathlib").Path.cwd()
    folder = here / f"tmp{len(list(here.iterdir()))}"
    folder.mkdir()
    return folder


_FIXTURES = {"capsys": _Capture, "capfd": _Capture, "monkeypatch": _monkeypatch, "tmp_path": _tmp_path}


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
                return self.skip if name == "skipif" and test else decorate
            if name in ("skip", "xfail"):
                test.cases = []
            return test

        return decorate


mark = _Mark()


def fixture(function: "Any" = None, **options: object) -> "Any":
    if function is None:
        return lambda function: fixture(function, **options)
    function.fixture_options = options
    return function


class SkipTest(Exception):
    """Named as in `unittest`, so that the runner knows both."""


def skip(reason: str = "", **_: object) -> None:
    raise SkipTest(reason)


def fail(reason: str = "") -> None:
    raise AssertionError(reason)


def main(*_: object) -> int:
    return 0


def call_hook(owner: object, *names: str, argument: object = None) -> None:
    """Calls whichever of these methods `owner` has, with the argument if it takes one."""
    for hook in (getattr(owner, name) for name in names if hasattr(owner, name)):
        hook(*[argument or owner for _ in _needs(hook)])


def _needs(function: "Any") -> "tuple[str, ...]":
    """The parameters that a call must fill."""
    code = getattr(function, "__code__", None)
    if code is None:
        return ()
    end = code.co_argcount - len(function.__defaults__ or ())
    return tuple(code.co_varnames[hasattr(function, "__self__") : end])


def _is_fixture(thing: object) -> bool:
    return type(thing).__name__ in ("function", "method") and hasattr(thing, "fixture_options")


def _options(function: object) -> "dict[str, Any]":
    return dict(getattr(function, "fixture_options", {}))


class _Run:
    """One run of a test, with the fixtures that it asks for."""

    def __init__(self, test: "Any", known: "dict[str, Any]", values: "dict[str, Any]") -> None:
        self.test, self.known, self.values = test, known, values
        self.unfinished: list[Any] = []
        # A decorator such as `patch` hides the test's parameters.
        is_wrapped = hasattr(test, "__wrapped__")
        self.hidden = {name: value for name, value in values.items() if is_wrapped and name.isidentifier()}

    def value(self, name: str) -> object:
        if name not in self.values:
            made = self.known[name](**self.arguments(self.known[name], name))
            if hasattr(made, "gi_frame"):
                self.unfinished.append(made)
                made = next(made)
            self.values[name] = made
        return self.values[name]

    def arguments(self, function: "Any", name: str = "") -> "dict[str, Any]":
        request = type("Request", (), {"param": self.values.get(f"{name}.param")})
        return {one: request if one == "request" else self.value(one) for one in _needs(function)}

    def __call__(self) -> None:
        owner = getattr(self.test, "__self__", None)
        try:
            for name in (name for name, one in self.known.items() if _options(one).get("autouse")):
                self.value(name)
            call_hook(owner, "setUp", "setup_method", argument=self.test)
            self.test(**{**self.hidden, **self.arguments(self.test)})
        finally:
            call_hook(owner, "tearDown", "teardown_method", argument=self.test)
            for made in reversed(self.unfinished):
                next(made, None)


def runs_of(test: "Any", names: "dict[str, Any]") -> "list[Callable[[], None]]":
    """A run for each case of a test. There is none if it needs a fixture that is not among `names`."""
    owner = getattr(test, "__self__", None)
    everything = {**names, **{name: getattr(owner, name, None) for name in dir(type(owner))}}
    known = {name: one for name, one in everything.items() if _is_fixture(one)}
    known = {**_FIXTURES, **known}
    cases: list[dict[str, Any]] = getattr(test, "cases", [{}])
    needed = [name for name in _needs(test) if not all(name in case for case in cases)]
    for name in needed:
        if name not in known and name != "request":
            return []
        needed.extend(one for one in _needs(known.get(name)) if one not in needed)
        if "params" in _options(known.get(name)):
            given = _options(known[name])["params"]
            cases = [{**case, f"{name}.param": one} for case in cases for one in given]
    return [_Run(test, known, dict(case)) for case in cases]
