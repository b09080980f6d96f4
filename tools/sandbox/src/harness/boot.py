"""The interpreter's command line: loads the other modules from the grader and starts the last."""

import builtins
import marshal
import sys

if sys.hexversion < 0x030900F0:
    sys.exit("this is Python " + sys.version.split()[0])
# The working directory may hold submissions, and one could be named like a module that we import.
sys.path[:] = filter(None, sys.path)
sources, settings = marshal.load(sys.stdin.buffer)
for name, source in sources:
    module = sys.modules[name] = type(sys)(name)
    # A copy, so that a program that replaces a builtin does not disturb the harness.
    vars(module)["__builtins__"] = dict(vars(builtins))
    exec(compile(source, "<harness>", "exec"), vars(module))  # noqa: S102
module.main(*settings)
