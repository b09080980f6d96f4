"""Turns any object into plain data, which the grader compares."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SCALARS = frozenset((type(None), bool, int, float, complex, str, bytes))
MAX_DEPTH = 200
MAX_REPR = 2000


def plain(value: "Any", outer: "tuple[int, ...]" = ()) -> object:
    """A subclass gives the data that its base holds, whatever methods it overrides."""
    kind = type(value)
    if kind in SCALARS or (kind in (list, tuple) and SCALARS.issuperset(map(type, value))):
        return value
    if id(value) in outer or len(outer) > MAX_DEPTH:
        return ..., kind.__name__, "...", None
    outer += (id(value),)
    base: Any
    for base in (list, tuple, set, frozenset):
        if issubclass(kind, base):
            return base([plain(item, outer) for item in base.__iter__(value)])
    if issubclass(kind, dict):
        return {key(name, outer): plain(item, outer) for name, item in dict.items(value)}
    for base, copy in COPIES:
        if issubclass(kind, base):
            return copy(value)
    try:
        shown, same = repr(value)[:MAX_REPR], equivalent(value)
    except Exception:  # noqa: BLE001
        shown, same = f"<{kind.__name__} object>", None
    return ..., str(kind.__name__), shown, plain(same, outer)


COPIES: "Any" = (
    (str, str.__str__),
    (int, int.__int__),
    (float, float.__float__),
    (bytes, lambda value: bytes(memoryview(value))),
    (bytearray, lambda value: bytes(memoryview(value))),
)


def key(value: object, outer: "tuple[int, ...]") -> object:
    name = plain(value, outer)
    try:
        hash(name)
    except TypeError:
        return ..., type(value).__name__, repr(name), None
    return name


def equivalent(value: "Any") -> object:
    """The plain data that an object from a library is equal to, if any."""
    home, name = type(value).__module__, type(value).__name__
    if home in ("decimal", "fractions"):
        return int(value) if value == int(value) else float(value)
    if home == "numpy" and value.ndim == 0:
        return value.item()
    if name in ("dict_keys", "dict_items", "odict_keys", "odict_items"):
        return frozenset(value)
    if name in ("mappingproxy", "ChainMap"):
        return dict(value)
    if any(base.__name__ in ("UserList", "UserDict", "UserString") for base in type(value).__mro__):
        return value.data
    return None
