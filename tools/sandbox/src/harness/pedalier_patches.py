"""Replaces or blocks modules and functions, as the student's own files see them."""

import builtins
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class NotAllowed(BaseException):
    """Not an `Exception`, so that a program does not catch it by accident."""


def install_module(name: str, code: bytes) -> None:
    module = sys.modules[name] = type(sys)(name)
    module.__path__ = []
    parent, _, child = name.rpartition(".")
    if parent:
        if parent not in sys.modules:
            install_module(parent, b"")
        setattr(sys.modules[parent], child, module)
    if code:
        exec(marshal.loads(code), vars(module))  # noqa: S102


def called_by_student(folder: str) -> bool:
    frame: Any = sys._getframe()
    while frame.f_globals is globals():
        frame = frame.f_back
    return bool(frame.f_code.co_filename.startswith(folder))


def block_module(blocked: str, folder: str) -> None:
    real = builtins.__import__

    def guarded(name: str, *rest: "Any", **named: "Any") -> "Any":
        members = (rest[2] if len(rest) > 2 else None) or ()
        wanted = [f"{name}.", *(f"{name}.{member}." for member in members)]
        if any(one.startswith(f"{blocked}.") for one in wanted) and called_by_student(folder):
            raise NotAllowed(blocked)
        return real(name, *rest, **named)

    vars(builtins)["__import__"] = guarded


def replace_function(path: str, code: "bytes | None", namespace: "dict[str, Any]", folder: str) -> None:
    home, _, name = path.rpartition(".")
    owner = __import__(home, fromlist=[name]) if home else builtins
    real = getattr(owner, name)

    def refuse(*_: object, **__: object) -> None:
        raise NotAllowed(path)

    substitute = eval(marshal.loads(code), {"original": real}) if code else refuse

    def chosen(*arguments: object, **named: object) -> object:
        return (substitute if called_by_student(folder) else real)(*arguments, **named)

    if isinstance(real, type) and not home:
        # Libraries need the real type, so only the main file's name for it changes.
        namespace[name] = substitute
    else:
        setattr(owner, name, chosen)


def apply(patches: "list[tuple[str, str, Any]]", namespace: "dict[str, Any]", folder: str) -> None:
    for kind, name, code in patches:
        if kind == "function":
            replace_function(name, code, namespace, folder)
        elif code:
            install_module(name, code)
        else:
            block_module(name, folder)
