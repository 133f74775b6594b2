"""The exact run compiles the source of a claim a second time, so that no float is ever made.

`rewrite` routes literals, operators and calls through `runtime`, which swaps NumPy, `math` and
SciPy functions for the stand-ins of `standins`. `modules` builds the recompiled modules, the
user's and those of the `library`.
"""

from theorycheck.arithmetic.recompile import modules, runtime
from theorycheck.arithmetic.recompile.rewrite import RUNTIME

# The runtime asks `modules` for recompiled code, and that code calls the runtime in turn.
modules.COMMON_GLOBALS[RUNTIME] = runtime
