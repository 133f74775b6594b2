"""Run a line of source exactly, and compare an enclosure with a formula for mpmath."""

import math

import mpmath
import numpy as np
import scipy.special
import scipy.stats
from flint import arb

import theorycheck as tc
from theorycheck.arithmetic import exact_mode
from theorycheck.arithmetic.recompile import runtime
from theorycheck.arithmetic.recompile.rewrite import RUNTIME, rewrite
from theorycheck.claims.averages import integrated

NAMES = vars(scipy.special) | vars(np) | {"norm": scipy.stats.norm, "tc": tc, "math": math}
NAMES |= {"abs": abs, "max": max, "min": min, "sum": sum, "round": round, "integrated": integrated}


def exactly(source, run=None):
    namespace = NAMES | {RUNTIME: runtime}
    with exact_mode(run):
        exec(compile(rewrite(f"result = {source}", "case"), "case", "exec"), namespace)
    return namespace["result"]


def holds(number, formula, width):
    with mpmath.workdps(40), exact_mode():
        truth = arb(mpmath.mpf(eval(formula, vars(mpmath) | {"F": mpmath.fraction})))
        ball = arb(number.value)
        assert ball.is_finite() and ball.contains(truth), (ball, truth)
        assert ball.rad() <= width * (1 if truth == 0 else abs(truth)), ball
