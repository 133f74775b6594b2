"""A hidden constant along a family."""

import math

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import eventual
from theorycheck.arithmetic.mode import current_run
from theorycheck.decide.limits import find_limit, member


def is_symbolic():
    return bool(current_run() and current_run().lift)


@pytest.fixture
def along(claim_of):
    """What becomes of a claim about a size n, along n = k."""
    return lambda function: find_limit(claim_of(function, lambda k: {"n": k}, n=tc.Size(1, 10)))


def test_a_diverging_ratio_refutes_and_names_a_member(along):
    found = along(lambda n: [tc.le(0, n), tc.lesssim(n, n), tc.lesssim(n**2, 2 * n)])
    certificate, limit = found.certificate, found.certificate.limit
    assert (certificate.status, certificate.evidence) == ("violated", "limit")
    assert (limit.ratio, limit.ratio_tex, limit.instance) == ("k/2", r"\frac{k}{2}", {"n": "k"})
    assert found.ratios == {2**i: 2**i / 2 for i in range(11)}
    assert limit.k == certificate.question.instance["n"] == 256
    assert certificate.beyond == {"n": 10}


def test_a_slow_divergence_is_shown_at_the_last_member(along):
    found = along(lambda n: tc.lesssim(np.log(2 * n), 1))
    assert found.certificate.limit.k == 1024
    assert found.ratios[1024] == pytest.approx(math.log(2048))


def test_the_member_that_is_shown_is_the_first_with_a_ratio_of_100(along):
    assert along(lambda n: tc.lesssim(25 * n, 1)).certificate.limit.k == 4


def test_members_are_sought_far_out_if_the_first_miss_a_hypothesis(along):
    found = along(lambda n: tc.assume(n > 5000) or tc.lesssim(n, 1))
    assert list(found.members) == [2**i for i in range(13, 18)]


def test_a_fast_divergence_is_compared_at_five_members(along):
    assert list(along(lambda n: tc.lesssim(10**4 * n, 1)).members) == [1, 2, 4, 8, 16]


def test_the_entry_with_the_largest_ratio_is_followed(along):
    assert along(lambda n: tc.lesssim([1, n], 1)).certificate.limit.ratio == "k"
    assert along(lambda n: tc.lesssim(1, [1, 1 / n, 2])).certificate.limit.ratio == "k"


@pytest.mark.parametrize(
    "function",
    [
        lambda n: tc.lesssim(10**6 * n, n + 1),
        lambda n: tc.lesssim(-n, 1),
        lambda n: tc.lesssim(n, np.inf),
        lambda n: tc.lesssim(min(n, 10**9), 1),
        lambda n: tc.ge(n, 1),
        lambda n: tc.le([n, 1], n + 1),
    ],
)
def test_a_bounded_ratio_refutes_nothing(along, function):
    found = along(function)
    assert (found.certificate, found.obstacle, found.is_at_edge) == (None, "", False)


def test_a_divergence_at_the_edge_of_a_logarithm_refutes_nothing(along):
    found = along(lambda n: tc.lesssim(1, np.log(1 + 1 / n)))
    assert (found.certificate, found.is_at_edge) == (None, True)
    assert along(lambda n: tc.lesssim(n, np.log(n))).certificate.limit.ratio == "k/log(k)"


@pytest.mark.parametrize(
    ("function", "why"),
    [
        (lambda n: tc.lesssim(math.ceil(n / 2), 1), "cannot be rounded"),
        (lambda n: tc.assume(n < 10**6) or tc.lesssim(n, 1), "for large k the claim is rejected"),
    ],
)
def test_what_sympy_cannot_follow_is_an_obstacle(along, function, why):
    found = along(function)
    assert found.certificate is None and why in found.obstacle.rpartition("`")[2]


def test_a_size_must_be_whole_for_every_k(claim_of):
    def family(k):
        return {"n": k / 2}

    claim = claim_of(lambda n: tc.lesssim(n, 1), family, n=tc.Size(1, 10))
    assert "the size n is not an integer" in find_limit(claim).obstacle


@pytest.mark.parametrize(
    "function",
    [
        lambda n: tc.lesssim(n if is_symbolic() else 0.5, 1),
        lambda n: tc.lesssim(n if is_symbolic() else 1, 1),  # One member agrees by chance.
        lambda n: tc.lesssim(n * (1 if is_symbolic() else 1.000001), 1),
        lambda n: tc.assume(is_symbolic()) or tc.lesssim(n, 1),
    ],
)
def test_sympys_ratio_is_not_believed_against_exact_runs(along, function):
    found = along(function)
    assert found.certificate is None and "do not agree with SymPy" in found.obstacle


def test_an_error_in_sympy_is_an_obstacle(along, monkeypatch):
    monkeypatch.setattr(eventual, "diverges", lambda ratio: 1 / 0)
    found = along(lambda n: tc.lesssim(n, 1))
    assert found.certificate is None and "ZeroDivisionError" in found.obstacle


def test_early_members_may_miss_the_domain_a_hypothesis_or_the_formula(claim_of):
    def claim(x):
        tc.assume(x < 1)
        return tc.lesssim(max(1 / x, 9), 1)

    found = find_limit(claim_of(claim, lambda k: {"x": 2 / (k - 1)}, x=tc.Real(0, 1)))
    assert found.certificate.status == "violated" and min(found.members) == 32


@pytest.mark.parametrize(
    "function",
    [
        lambda n: tc.lesssim(n if current_run() else 1, 1),
        lambda n: tc.lesssim(n if current_run() or n == 1 else [][0], 1),
    ],
)
def test_a_family_that_numpy_does_not_bear_out_is_disputed(along, function):
    certificate = along(function).certificate
    assert (certificate.status, certificate.limit) == ("disputed", None)
    assert certificate.why.startswith("at k = 2 the exact run")


def test_a_small_side_must_be_borne_out_too(along):
    found = along(lambda n: tc.lesssim(1e6, 1e-20 / n if current_run() else 1e-20))
    assert found.certificate.status == "disputed"
    assert "floats cannot follow the family at k = 2," in found.certificate.why


def test_floats_need_follow_only_five_members(along):
    found = along(lambda n: tc.lesssim(1, (1 + 2.0 ** (-3 * n)) - 1))
    assert found.certificate.status == "violated" and list(found.members) == [1, 2, 4, 8, 16]
    found = along(lambda n: tc.lesssim(1, (1 + 2.0 ** (-4 * n)) - 1))
    assert found.certificate.status == "disputed" and "k = 16," in found.certificate.why


def test_members_stop_when_their_numbers_grow_long(claim_of):
    def family(k):
        return {"x": 1 / 10 ** (100 * k)}

    found = find_limit(claim_of(lambda x: tc.lesssim(1, x), family, x=tc.Real(0, 1)))
    assert found.certificate.status == "violated" and list(found.members) == [1, 2]


def test_the_family_may_not_move_what_the_constant_depends_on(claim_of):
    domains = {"x": tc.Real(0, 1), "y": tc.Built(lambda a: a, a=tc.Real(0, 1))}

    def family(k):
        return {"x": 1 / 2, "y": {"a": 1 / k}}

    fixed = claim_of(lambda x, y: tc.lesssim(x, y, depends_on="x"), family, **domains)
    assert find_limit(fixed).certificate.status == "violated"
    moved = claim_of(lambda x, y: tc.lesssim(x, y, depends_on="y"), family, **domains)
    with pytest.raises(tc.InputError, match=r"the family changes y\.a"):
        find_limit(moved)


def test_nor_may_it_move_that_only_after_the_members_that_are_compared(claim_of):
    claim = claim_of(
        lambda n: tc.lesssim(n, 1, depends_on="m"),
        lambda k: {"n": k, "m": 1 if k < 10**6 else 2},
        n=tc.Size(1, 10),
        m=tc.Size(1, 2),
    )
    with pytest.raises(tc.InputError, match="the family changes m"):
        find_limit(claim)


def test_a_member_is_exact_or_else_comes_from_floats(claim_of):
    def first(family):
        return member(claim_of(lambda x: tc.le(x, 1), family, x=tc.Real(0, 2)), 1).instance["x"]

    assert str(first(lambda k: {"x": k + 1e-20})) == f"{10**20 + 1}/{10**20}"
    assert str(first(lambda k: {"x": np.random.uniform(k / 4, k / 4)})) == "1/4"


def test_a_misspelt_name_in_depends_on_is_an_error(along):
    with pytest.raises(tc.InputError, match='depends_on names "m"'):
        along(lambda n: tc.lesssim(n, 1, depends_on="m"))
