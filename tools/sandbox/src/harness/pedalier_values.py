"""Turns any object into plain data, which the grader compares."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SCALARS = frozenset((type(None), bool, int, float, complex, str, bytes))
MAX_DEPTH = 200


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
    from pedalier_objects import plain_object

    return plain_object(value, outer)
