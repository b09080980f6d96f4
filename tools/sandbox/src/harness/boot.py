"""The interpreter's command line: receives the other modules from the grader and starts the worker.

Compiling them is much of the time for one submission, so each is compiled when it is first imported.
"""

import builtins
import gc
import marshal
import sys

if sys.hexversion < 0x030900F0:
    sys.exit("this is Python " + sys.version.split()[0])
gc.disable()
# The working directory may hold submissions, and one could be named like a module that we import.
sys.path[:] = filter(None, sys.path)
sources, settings = marshal.load(sys.stdin.buffer)
modules: "dict[str, object]" = {}
# A copy, so that a program that replaces a builtin does not disturb the harness.
original = dict(vars(builtins))


def load(name: str, *rest: object, **named: object) -> object:
    if name not in sources:
        return original["__import__"](name, *rest, **named)
    if name not in modules:
        module = sys.__class__(name)
        module.__dict__["__builtins__"] = private
        original["exec"](original["compile"](sources[name], "<harness>", "exec"), module.__dict__)
        modules[name] = sys.modules[name] = module
    return modules[name]


private = {**original, "__import__": load}
load("pedalier_worker").main(*settings)  # type: ignore[attr-defined]
