"""Exact results agree with high-precision mpmath, and balls enclose them."""

import inspect
import math
import operator
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck import arithmetic as ar
from theorycheck.arithmetic import exact, exact_mode, spectra
from theorycheck.arithmetic.mode import Run, Uncertifiable, Undecided, Undefined
from theorycheck.errors import InputError
from theorycheck.games.kernels import require_distributions

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
fractions = st.fractions(-20, 20, max_denominator=50)
positive = st.fractions(Fraction(1, 50), 20, max_denominator=50)


@pytest.fixture(autouse=True)
def precisely():
    with mpmath.workdps(120), exact_mode():
        yield


def mp(x):
    return mpmath.mpf(x.numerator) / x.denominator


def encloses(number, truth):
    radius = Fraction(str(number.value.rad().fmpq())) if number.is_ball else Fraction(0)
    assert mp(radius) < 1e-25 * (1 + abs(truth)), "the ball is too wide to mean anything"
    return abs(mp(number.as_fraction()) - truth) <= mp(radius) + 1e-100 * (1 + abs(truth))


def matrices(rows, columns):
    small = st.fractions(-2, 2, max_denominator=3)
    return st.lists(
        st.lists(small, min_size=columns, max_size=columns), min_size=rows, max_size=rows
    )


def in_mpmath(rows):
    return mpmath.matrix([[mp(Fraction(x)) for x in row] for row in rows])


@seeded
@given(fractions, positive, st.sampled_from(["add", "sub", "mul", "truediv", "floordiv", "mod"]))
def test_rational_operators_match_fractions(a, b, name):
    operation = getattr(operator, name)
    assert operation(exact(a), exact(b)).as_fraction() == operation(a, b)
    assert operation(a, exact(b)).as_fraction() == operation(a, b)


@seeded
@given(fractions)
def test_rounding_matches_fractions(a):
    for rounding in (math.floor, math.ceil, math.trunc, round):
        assert rounding(exact(a)) == rounding(a)


@seeded
@given(positive, fractions)
def test_balls_enclose_functions_and_their_compositions(a, b):
    x, y = exact(a), exact(b)
    assert encloses(ar.log(x), mpmath.log(mp(a)))
    assert encloses(x**y, mp(a) ** mp(b))
    composed = ar.sqrt(x) * ar.exp(y) - ar.maximum(ar.log(1 + x), y) ** 3
    truth = mpmath.sqrt(mp(a)) * mpmath.exp(mp(b)) - max(mpmath.log(1 + mp(a)), mp(b)) ** 3
    assert encloses(composed, truth)


@seeded
@given(matrices(3, 3))
def test_spectra_and_determinants(rows):
    M, reference = exact(rows), in_mpmath(rows)
    assert ar.det(M) == np.cross(M[0], M[1]) @ M[2]
    spectrum = mpmath.eigsy(reference + reference.T, eigvals_only=True)
    assert all(map(encloses, ar.eigenvalues(M + M.T), sorted(spectrum)))
    squares = mpmath.eigsy(reference.T * reference, eigvals_only=True)
    assert encloses(ar.norm(M) ** 2, max(squares))
    assert encloses(ar.sigma_min(M) ** 2, min(squares))
    assert encloses(ar.expm(M)[0, 1], mpmath.expm(reference)[0, 1])


@seeded
@given(matrices(3, 3))
def test_matrices_of_balls(rows):
    M = exact(rows) @ exact(rows).T + ar.sqrt(2) * ar.eye(3)
    reference = in_mpmath(rows) * in_mpmath(rows).T + mpmath.sqrt(2) * mpmath.eye(3)
    assert encloses(ar.logdet(M), mpmath.log(mpmath.det(reference)))
    assert encloses(ar.inv(M)[2, 0], (reference**-1)[2, 0])
    assert encloses(ar.eig_min(M), min(mpmath.eigsy(reference, eigvals_only=True)))


@seeded
@given(matrices(3, 2))
def test_pseudo_inverse_and_root_meet_their_definitions(rows):
    M = exact(rows)
    inverse = ar.pinv(M)
    assert (M @ inverse @ M == M).all() and (inverse @ M @ inverse == inverse).all()
    assert (M @ inverse == (M @ inverse).T).all() and (inverse @ M == (inverse @ M).T).all()
    root = ar.sqrtm(M @ M.T)
    assert np.allclose(ar.to_float(root @ root), ar.to_float(M @ M.T), rtol=0, atol=1e-14)


def test_clustered_eigenvalues_of_a_matrix_of_balls():
    with exact_mode(precision=1024):
        M = exact([[3, 1, 0], [1, 2, 1], [0, 1, 5]])
        whitening = ar.inv(ar.sqrtm(M))
        assert all(encloses(x, 1) for x in ar.eigenvalues(whitening @ M @ whitening))


def test_large_matrices_get_checked_enclosures():
    n = 50
    path = exact(2 * np.eye(n, dtype=int) - np.eye(n, k=1, dtype=int) - np.eye(n, k=-1, dtype=int))
    least = ar.eig_min(path)
    truth = 4 * mpmath.sin(mpmath.pi / (2 * n + 2)) ** 2
    assert abs(mp(least.as_fraction()) - truth) <= float(least.value.rad()) < 1e-11


def test_perfect_powers_stay_rational():
    assert str(ar.sqrt(exact("9/4"))) == "3/2"
    assert str(exact(8) ** exact("-2/3")) == "1/4"
    assert str(ar.sigma_min(exact([[3, 0], [0, 5], [4, 0]]))) == "5"
    assert ar.sigma_min(exact([[1, 2]])) == 0


def test_infinite_and_undefined_numbers():
    assert ar.kl(exact(["1/2", "1/2"]), exact([1, 0])) == math.inf
    assert ar.kl(exact([1, 0]), exact([1, 0])) == 0
    for undefined in (exact(0) * ar.log(0), exact(1) / 0, ar.sqrt(exact(-1))):
        with pytest.raises(Undefined):
            assert undefined < 1


def test_a_float_cannot_get_in_or_out():
    with pytest.raises(Uncertifiable):
        exact(1) + 0.1
    with pytest.raises(TypeError):
        float(exact(1))
    with pytest.raises(TypeError):
        np.zeros(1)[0] = exact(1)


def test_a_tie_is_never_guessed_unnoticed():
    with pytest.raises(Undecided):
        assert ar.sqrt(2) ** 2 < 2
    with exact_mode(Run(allow_ties=True), 1024) as run:
        assert ar.sqrt(2) ** 2 == 2
    assert run.assumed_tie


def test_one_computation_equals_itself():
    assert ar.log(3) / 2 == ar.log(3) / 2
    with pytest.raises(Undecided):
        assert ar.log(3) / 2 == ar.log(3) / (2 + exact("1e-200"))


@seeded
@given(matrices(3, 3))
def test_eigenvalues_of_a_matrix_of_balls_that_is_not_symmetric(rows):
    # The diagonal keeps the eigenvalues apart, and the corner makes two of them complex.
    rows = np.array(rows) / 4 + [[0, -9, 0], [9, 0, 0], [0, 0, 9]]
    found = spectra.general_eigenvalues(exact(rows) * ar.sqrt(2))
    truths = mpmath.eig(in_mpmath(rows) * mpmath.sqrt(2), right=False)
    assert [type(value) is ar.Exact for value in found] == [False, False, True]
    for truth in truths:
        assert any(encloses(x.real, truth.real) and encloses(x.imag, truth.imag) for x in found)


def test_a_repeated_eigenvalue_of_balls_is_not_called_real():
    with pytest.raises(Undecided):
        spectra.general_eigenvalues(exact([[1, 1], [0, 1]]) * ar.sqrt(2))


def test_a_blurred_root_of_zero_holds_what_floats_give():
    with exact_mode(Run(blurred=True)):
        root = ar.sqrt(exact("1/10") + exact("2/10") - exact("3/10"))
    assert root.value.contains(math.sqrt(0.1 + 0.2 - 0.3))


def test_irrational_probabilities_may_sum_to_one():
    weights = ar.exp(exact([1, 2]))
    total = (weights / weights.sum()).sum()
    totals = [total, total + exact("1e-30"), exact(1), exact("999/1000")]
    assert ar.may_be_one(totals).tolist() == [True, False, True, False]


#: These are about floats, or compute nothing.
TAKE_FLOATS = {"Array", "Exact", "Number", "exact_mode", "is_exact", "to_float"}
TAKE_FLOATS |= {"eye", "ones", "zeros"}


@pytest.mark.parametrize("name", sorted(set(ar.__all__) - TAKE_FLOATS))
@pytest.mark.parametrize("x", [7.000000000000001, np.eye(2) * 7.000000000000001])
def test_every_function_refuses_a_float_in_an_exact_run(name, x):
    function = getattr(ar, name)
    parameters = inspect.signature(function).parameters.values()
    with pytest.raises(Uncertifiable, match="outside exact arithmetic"):
        function(*(x for parameter in parameters if parameter.default is parameter.empty))


def test_a_softmax_is_accepted_as_a_distribution():
    weights = ar.exp(exact([1, 2]))
    require_distributions(weights / weights.sum(), "the policy", str)
    with pytest.raises(InputError, match="not 1"):
        require_distributions(weights / 10, "the policy", str)
