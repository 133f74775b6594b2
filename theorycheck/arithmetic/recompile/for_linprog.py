"""The stand-in for `scipy.optimize.linprog`."""

import math
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult

from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.mode import leave_floats
from theorycheck.arithmetic.programs import maximise

_FAILURES = {"infeasible": 2, "unbounded": 3}


def _constraints(A: Any, b: Any, n: int) -> tuple[Array, Array]:
    A = np.asarray(exact(np.empty((0, n)) if A is None else A))
    b = np.ravel(exact([] if b is None else b))
    if A.shape != (len(b), n):
        raise ValueError(f"constraints of shape {A.shape} do not fit {n} variables")
    return A, b


def _ends(bounds: Any, n: int) -> tuple[Array, Array]:
    """(n,) each, with infinities for None."""
    pairs = np.array((0, None) if bounds is None or not len(bounds) else bounds, dtype=object)
    pairs = np.broadcast_to(pairs.reshape(-1, 2), (n, 2))
    low = exact([-math.inf if x is None else x for x in pairs[:, 0]])
    return low, exact([math.inf if x is None else x for x in pairs[:, 1]])


def _are_finite(x: Array) -> Array:
    return np.array([entry.is_finite for entry in x.flat], dtype=bool)


def linprog(
    c: Any,
    A_ub: Any = None,
    b_ub: Any = None,
    A_eq: Any = None,
    b_eq: Any = None,
    bounds: Any = (0, None),
    method: str = "highs",
) -> Any:
    """Of several optimal points, it may give another than SciPy does."""
    leave_floats()  # SciPy meets constraints to 1e-7, and drops coefficients below 1e-9.
    c = np.ravel(exact(c))
    (A_ub, b_ub), (A_eq, b_eq) = _constraints(A_ub, b_ub, len(c)), _constraints(A_eq, b_eq, len(c))
    if not all(_are_finite(x).all() for x in (c, A_ub, b_ub, A_eq, b_eq)):
        raise ValueError("the program must not contain infs or nan")
    low, high = _ends(bounds, len(c))
    has_low, has_high = _are_finite(low), _are_finite(high)
    # x is `start` plus a part that is not negative, less another where it has no lower bound.
    start, unit = np.where(has_low, low, exact(0)), exact(np.eye(len(c), dtype=int))
    A = np.vstack([A_ub, A_eq, -A_eq, unit[has_high]])
    b = np.concatenate([b_ub, b_eq, -b_eq, high[has_high]])
    found = maximise(np.append(-c, c[~has_low]), np.hstack([A, -A[:, ~has_low]]), b - A @ start)
    result = OptimizeResult(x=None, fun=None, slack=None, con=None, message=found.status)
    result.update(success=found.status == "optimal", status=_FAILURES.get(found.status, 0))
    if result.success:
        x = start + found.point[: len(c)]
        x[~has_low] -= found.point[len(c) :]
        result.update(x=x, fun=(c @ x).as_python(), slack=b_ub - A_ub @ x, con=b_eq - A_eq @ x)
        ends = np.cumsum([len(b_ub), len(b_eq), len(b_eq)])
        of_ub, of_eq, of_negated, of_high = np.split(-found.multipliers, ends)
        upper = exact([0] * len(c))
        upper[has_high] = of_high
        result.update(
            ineqlin=OptimizeResult(residual=result.slack, marginals=of_ub),
            eqlin=OptimizeResult(residual=result.con, marginals=of_eq - of_negated),
            lower=OptimizeResult(residual=x - low, marginals=c + found.multipliers @ A),
            upper=OptimizeResult(residual=high - x, marginals=upper),
        )
    return result


STANDINS = {"linprog": linprog}
