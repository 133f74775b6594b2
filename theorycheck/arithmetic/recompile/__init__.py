"""The exact run compiles the user's source a second time, so that no float is ever made.

`rewrite` routes literals, operators and calls through `runtime`, which swaps NumPy, `math` and
SciPy functions for the stand-ins of `standins`. `modules` builds the recompiled modules.
"""
