"""A claim that runs a solver of its own is not refuted by what the solver leaves over."""

import numpy as np
import pytest

import theorycheck as tc

UNIT = tc.Real(0, 1)
DESIGNS = {"d": tc.Size(2, 2), "n": tc.Size(3, 4), "A": tc.Ball("n", "d")}


def checked(function, **variables):
    claim = tc.Paper("Test").claim("Test")(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


def variances(A, pi):
    return np.diag(A @ np.linalg.solve(A.T @ np.diag(pi) @ A, A.T))


def to_a_tolerance(A, n, d):
    pi, tolerance = np.ones(n) / n, 0.01
    while variances(A, pi).max() > d * (1 + tolerance):
        pi = pi * variances(A, pi) / d
    return pi


def for_some_steps(A, n, d):
    pi = np.ones(n) / n
    for _ in range(40):
        pi = pi * variances(A, pi) / d
    return pi


@pytest.mark.parametrize(("solver", "setting"), [(to_a_tolerance, 0.01), (for_some_steps, 40)])
def test_a_solvers_tolerance_refutes_nothing(solver, setting):
    def kiefer_wolfowitz(A, n, d):
        tc.assume(tc.gt(np.linalg.det(A.T @ A), 1e-3))
        return tc.le(variances(A, solver(A, n, d)), d)

    def too_strong(A, n, d):
        tc.assume(tc.gt(np.linalg.det(A.T @ A), 1e-3))
        return tc.le(variances(A, solver(A, n, d)), 0.97 * d)

    result = checked(kiefer_wolfowitz, **DESIGNS)
    assert result.verdict == "suspicious" and f"stops at {setting}," in result.reason
    assert checked(too_strong, **DESIGNS).verdict == "refuted"


def test_a_false_rate_for_a_fixed_number_of_steps_is_still_refuted():
    def claim(x):
        for _ in range(50):
            x = 0.9 * x
        return tc.le(x, 0.004)

    assert checked(claim, x=UNIT).verdict == "refuted"
