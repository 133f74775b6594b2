"""The quantities in Theorem 1's bound, which several claims and studies share."""

from collections.abc import Sequence

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.regret import Momle, Problem
from theorycheck.studies import Bound

DELTA = 0.05

THEOREM_1 = r"PR(T) = \tilde O\left(H (m + \sqrt\beta) \sqrt{d_E T}\right)"

#: Under Definition 3 as printed, d_E is infinite and a bound in it says nothing.
USUAL_DIMENSION = "as printed, with the Eluder dimension of Russo and Van Roy"


def radius(models: Number, K: Number, delta: Number = DELTA) -> Number:
    """beta for a finite class, with c = 1."""
    return tc.log(models) + tc.log(K / delta)


def theorem_bound(H: Number, m: Number, beta: Number, d: Number, T: Number) -> Number:
    return H * (m + tc.sqrt(beta)) * tc.sqrt(d * T)


def trivial_bound(x: Number, H: Number, T: Number) -> Bound:
    """H T, which holds for every learner, at each x of a study."""
    points, most = np.broadcast_arrays(x, H * T)
    return Bound(name="H T", x=points.tolist(), y=most.tolist(), role="trivial")


def any_polylog(T: Number) -> Number:
    """T^(1/8), which outgrows every power of log T. It stands in for what O~ may hide."""
    return tc.sqrt(tc.sqrt(tc.sqrt(T)))


def family_settings(family: Sequence[Problem], T: int) -> tuple[int, float]:
    """The largest Eluder count of the visible laws in a family, and the beta that MOMLE uses."""
    d = max(problem.eluder_count() for problem in family)
    return d, max(Momle(eluder=d).settings(problem.models, T)[1] for problem in family)
