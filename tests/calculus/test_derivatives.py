"""Derivatives against closed forms, in both runs, and through the whole check."""

import math

import numpy as np
import pytest
from scipy import special

import theorycheck as tc
from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.arithmetic.mode import Run, Uncertifiable, Undefined
from theorycheck.decide.verify import verify_claim
from theorycheck.instances.domains import mdps


def exactly(operator, function, point, run=None):
    with exact_mode(run or Run(allow_ties=True), 400):
        return operator(function)(exact(point))


def in_floats(operator, function, point):
    return operator(function)(to_float(exact(point)))


def elementary(x):
    return np.sin(x) * np.exp(x) / np.cos(x) - np.log(x) + np.sqrt(x) * np.arctan(x) + np.tanh(-x)


def powers(x):
    return x**x + 2**x + x**-2 + x**0 + x**1.5


def specials(x):
    return special.erf(x) + 3 * special.erfc(x) + special.erfinv(x) + special.entr(x)


def gammas(x):
    return special.gamma(x) + 3 * math.lgamma(x)


def pieces(x):
    clipped = np.clip(x**2, 0, None) + np.clip(x, None, 5) + np.minimum(x, np.inf)
    return abs(x - 1) + max(x, 0.1) + 3 * min(x**2, 4) + np.floor(x) * x + clipped * np.sign(x)


def divergence(x):
    return tc.kl(x / x.sum(), special.softmax(x)) + special.logsumexp(x) + np.linalg.norm(x)


def matrices(x):
    M = np.outer(x, x) + np.diag([1, 2, 4])
    return tc.logdet(M) + tc.solve(M, x**2)[0] + np.linalg.inv(M)[0, 1]


def spectral(x):
    M = np.outer(x, x) + np.diag([1, 2, 4])
    return tc.norm(M) + np.linalg.eigvals(M).min() + tc.sqrtm(M)[0, 1] + tc.expm(-M)[0, 1]


def overwrites(x):
    x *= x
    return x


VECTOR = ["1/3", "1/2", "2"]
SMOOTH = [(f, "3/7") for f in (elementary, powers, specials, pieces)]
SMOOTH += [(f, VECTOR) for f in (divergence, matrices, spectral, overwrites)]


@pytest.mark.parametrize(("function", "point"), SMOOTH)
@pytest.mark.parametrize(("operator", "tolerance"), [(tc.grad, 1e-11), (tc.hessian, 1e-8)])
def test_the_chain_rule_and_finite_differences_agree(function, point, operator, tolerance):
    found = to_float(exactly(operator, function, point))
    estimate = in_floats(operator, function, point)
    assert np.shape(found) == np.shape(estimate)
    assert np.abs(found - estimate).max() <= tolerance * np.abs(found).max()


def cubic(x):
    return x[0] ** 2 * x[1] + x[1] ** 3 / 3


def test_a_rational_function_has_rational_derivatives():
    assert list(map(str, exactly(tc.grad, cubic, ["1/2", "0"]))) == ["0", "1/4"]
    assert list(map(str, exactly(tc.hessian, cubic, ["1/2", "3"]).flat)) == ["6", "1", "1", "6"]


def test_gamma_has_a_first_derivative_only():
    expected = special.digamma(0.5) * (special.gamma(0.5) + 3)
    assert to_float(exactly(tc.grad, gammas, "1/2")) == pytest.approx(expected)
    with pytest.raises(Uncertifiable, match="digamma"):
        exactly(tc.hessian, gammas, "1/2")


def square(x):
    return x**2


def test_a_third_derivative_at_zero():
    assert str(exactly(tc.grad, tc.hessian(square), 0)) == "0"


def branch(x):
    return x if x > 0 else 0 * x


def tied_balls(x):
    return np.exp(x[0]) if np.exp(x[0]) > np.exp(x[1]) else np.exp(x[1])


def relu(x):
    return np.maximum(x, 0)


def one_sided(x):
    return x**1.5


def top_eigenvalue(x):
    return np.linalg.eigvalsh(np.diag(x))[-1]


KINKS = [(f, 0) for f in (abs, branch, relu, one_sided, np.sqrt, np.sign, np.floor, np.log)]
KINKS += [(np.linalg.norm, [0, 0]), (tied_balls, [1, 1]), (top_eigenvalue, [1, 1])]
KINKS += [(np.max, [2, 2]), (math.sqrt, 0), (np.reciprocal, 0)]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("function", "point"), KINKS)
@pytest.mark.parametrize("run", [exactly, in_floats])
@pytest.mark.parametrize("operator", [tc.grad, tc.hessian])
def test_there_is_no_derivative_at_a_kink(function, point, run, operator):
    with pytest.raises(Undefined):
        run(operator, function, point)


@pytest.mark.parametrize("x", [1e-9, 1e-6, 1e-3, 0.0165, 1e9])
def test_floats_come_close_to_a_kink_or_a_pole(x):
    assert tc.grad(abs)(x) == pytest.approx(1, rel=1e-9)
    assert tc.grad(math.log)(x) == pytest.approx(1 / x, rel=1e-9)


def test_a_blurred_run_allows_for_finite_differences():
    found = exactly(tc.grad, matrices, VECTOR, Run(blurred=True))
    for ball, estimate in zip(found, in_floats(tc.grad, matrices, VECTOR), strict=True):
        assert ball.value.contains(estimate + 1e-7) and ball.value.rad() < 1e-4


def checked(function, **variables):
    claim = tc.Paper("P").claim("L")(tc.forall(**variables)(function))
    result = tc.check(claim, effort="quick")
    assert verify_claim(claim, result) is None
    return result


def policy_gradient(mdp, theta, gamma, factor):
    def value(theta):
        return mdp.initial @ mdp.values(special.softmax(theta, axis=1), gamma)

    policy = special.softmax(theta, axis=1)
    advantage = mdp.action_values(policy, gamma) - mdp.values(policy, gamma)[:, None]
    visits = mdp.chain(policy).occupancy(gamma)[:, None]
    return tc.eq(tc.grad(value)(theta), factor * visits * policy * advantage)


MDP = {"S": tc.Size(1, 3), "A": tc.Size(2, 3), "mdp": mdps("S", "A"), "gamma": tc.Real(0, 0.99)}


def test_the_policy_gradient_theorem():
    def right(mdp, theta, gamma):
        return policy_gradient(mdp, theta, gamma, 1 / (1 - gamma))

    def slip(mdp, theta, gamma):
        return policy_gradient(mdp, theta, gamma, 1)

    theta = tc.Real(-5, 5, shape=("S", "A"))
    result = checked(right, theta=theta, **MDP)
    assert result.verdict == "survived" and not result.no_tape and not result.no_exact_run
    assert checked(slip, theta=theta, **MDP).verdict == "refuted"


def test_a_gradient_may_leave_the_simplex():
    def direct(mdp, policy, gamma):
        slopes = tc.grad(lambda policy: mdp.initial @ mdp.values(policy, gamma))(policy)
        visits = mdp.chain(policy).occupancy(gamma)[:, None]
        return tc.eq((1 - gamma) * slopes, visits * mdp.action_values(policy, gamma))

    assert checked(direct, policy=tc.Simplex("S", "A"), **MDP).verdict == "survived"


def test_a_kink_refutes_nothing():
    def unit_slope(x):
        return tc.eq(abs(tc.grad(abs)(x)), 1)

    result = checked(unit_slope, x=tc.Real(-1, 1))
    assert result.verdict == "survived" and result.counts.undefined


def test_the_point_may_also_be_a_constant_of_the_function():
    def partial_derivative(x):
        return tc.eq(tc.grad(lambda y: x * y)(x), 2 * x)

    result = checked(partial_derivative, x=tc.Real(0, 1))
    assert (result.verdict, result.evidence) == ("refuted", "exact") and result.script


def test_bad_input_is_named_with_its_line():
    def no_number(x):
        return tc.eq(tc.grad(lambda y: None)(x), 0)

    def no_function(x):
        return tc.eq(tc.hessian(x**2)(x), 0)

    with pytest.raises(tc.InputError, match=r"derivatives.py:\d+.*must return a number.*not None"):
        checked(no_number, x=tc.Real(0, 1))
    with pytest.raises(tc.InputError, match=r"derivatives.py:\d+.*hessian takes a function"):
        checked(no_function, x=tc.Real(0, 1))
