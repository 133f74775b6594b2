"""The exact `linprog`, against SciPy's and against duality."""

import numpy as np
import pytest
import scipy.optimize
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.arithmetic.recompile.for_linprog import linprog


@st.composite
def programs(draw):
    """Small whole numbers, so that many are degenerate, infeasible or unbounded."""
    n, m, k = draw(st.integers(1, 4)), draw(st.integers(0, 4)), draw(st.integers(0, 2))
    shapes = {"c": n, "A_ub": (m, n), "b_ub": m, "A_eq": (k, n), "b_eq": k}
    entries = {"elements": st.integers(-3, 3), "fill": st.nothing()}
    program = {name: draw(arrays(int, shape, **entries)) for name, shape in shapes.items()}
    pair = st.tuples(st.none() | st.integers(-3, 1), st.none() | st.integers(0, 4))
    return program | {"bounds": draw(st.none() | pair | st.lists(pair, min_size=n, max_size=n))}


def test_it_agrees_with_scipy():
    statuses = set()

    @settings(derandomize=True, database=None, deadline=None, max_examples=400)
    @given(programs())
    def compare(program):
        # Its presolve may call an unbounded program infeasible.
        theirs = scipy.optimize.linprog(**program, options={"presolve": False})
        with exact_mode():
            ours = linprog(**program)
            statuses.add(ours.status)
            assert (ours.status, ours.success) == (theirs.status, theirs.success)
            if ours.success:
                assert to_float(ours.fun) == pytest.approx(theirs.fun, abs=1e-9)
                assert_optimal(program, ours)

    compare()
    assert statuses == {0, 2, 3}


def assert_optimal(program, found):
    """Exactly: the point is feasible, and the marginals are a dual solution in SciPy's signs."""
    c, A_ub, b_ub, A_eq, b_eq, _ = program.values()
    assert found.fun == c @ found.x
    assert (found.slack == b_ub - A_ub @ found.x).all() and (A_eq @ found.x == b_eq).all()
    for part, sign in [(found.ineqlin, -1), (found.lower, 1), (found.upper, -1)]:
        assert (part.residual >= 0).all() and (sign * part.marginals >= 0).all()
        assert ((part.residual == 0) | (part.marginals == 0)).all()
    rows = found.ineqlin.marginals @ A_ub + found.eqlin.marginals @ A_eq
    assert (rows + found.lower.marginals + found.upper.marginals == c).all()


def test_it_sees_what_scipy_takes_for_zero():
    with exact_mode():
        assert linprog([1], [[1]], exact(["-1e-12"])).status == 2
        assert linprog([-1], exact([["1e-12"]]), [1]).fun == -(10**12)


@pytest.mark.parametrize("program", [([1, 1], [[1]], [1]), ([1], [[np.nan]], [1])])
def test_it_refuses_what_scipy_does(program):
    for solve in (scipy.optimize.linprog, linprog):
        with exact_mode(), pytest.raises(ValueError):
            solve(*program)
