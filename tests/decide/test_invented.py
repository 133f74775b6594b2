"""Families that come as data. Each one that must not refute has a neighbour that does."""

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic.mode import current_run
from theorycheck.decide.invented import along, find_invented_limit
from theorycheck.decide.verify import verify_claim

UNIT = tc.Real(0, 1, open=True)


@pytest.fixture
def refutes(claim_of):
    def judge(function, family, **domains):
        certificate = find_invented_limit(claim_of(function, **domains), family).certificate
        return certificate is not None and certificate.status == "violated"

    return judge


@pytest.mark.parametrize(
    ("x", "domain", "expected"),
    [
        ("1/k", UNIT, True),
        ("1/k", tc.Real(1e-9, 1), False),
        ("1/k - 1/10**12", UNIT, False),
        ("1/k + 1/10**12", UNIT, False),
        ("exp(-k)", UNIT, False),
    ],
)
def test_the_family_stays_in_the_domain_and_diverges_for_all_large_k(refutes, x, domain, expected):
    assert refutes(lambda x: tc.lesssim(1, x), {"x": x}, x=domain) == expected


@pytest.mark.parametrize(("least", "expected"), [(0, True), (1e-15, False)])
def test_it_meets_the_hypotheses_for_all_large_k(refutes, least, expected):
    def claim(x):
        tc.assume(tc.gt(x, least))
        return tc.lesssim(1, x)

    assert refutes(claim, {"x": "1/k"}, x=UNIT) == expected


@pytest.mark.parametrize(("other", "expected"), [("1 - 1/k", True), ("1", False)])
def test_chances_add_up(refutes, other, expected):
    assert (
        refutes(lambda p: tc.lesssim(1, p[0]), {"p": ["1/k", other]}, p=tc.Simplex(2)) == expected
    )


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (tc.Size(1, 16), True),
        (tc.Size(1, 15), False),
        (tc.Size(0, 3), False),
        (tc.Size(90, 900), False),
    ],
)
def test_only_a_wide_range_stands_for_any_size(refutes, size, expected):
    assert refutes(lambda n: tc.lesssim(n, 1), {"n": "k"}, n=size) == expected


@pytest.mark.parametrize(
    ("n", "expected"), [("100", True), ("101", False), ("0", False), ("3/2", False)]
)
def test_a_size_that_stays_fixed_is_within_its_range(refutes, n, expected):
    family = {"n": n, "x": "1/k"}
    assert refutes(lambda x: tc.lesssim(1, x), family, n=tc.Size(1, 100), x=UNIT) == expected


@pytest.mark.parametrize(("m", "expected"), [("k", True), ("k + 1", False)])
def test_a_size_keeps_a_bound_that_names_another(refutes, m, expected):
    sizes = {"n": tc.Size(1, 100), "m": tc.Size(1, "n")}
    assert refutes(lambda m: tc.lesssim(m, 1), {"n": "k", "m": m}, **sizes) == expected


def test_no_size_may_be_left_for_a_shape_to_reveal(refutes):
    domains = {"n": tc.Size(1, 2), "x": tc.Real(0, 1, shape="n")}
    assert refutes(lambda x: tc.lesssim(1, x), {"n": "2", "x": ["1/k"] * 2}, **domains)
    assert not refutes(lambda x: tc.lesssim(1, x), {"x": ["1/k"] * 3}, **domains)


@pytest.mark.parametrize(("name", "expected"), [("y", True), ("x", False), ("misspelt", False)])
def test_what_the_constant_depends_on_is_fixed(refutes, name, expected):
    family = {"x": "1/k", "y": "1/2"}
    assert refutes(lambda x: tc.lesssim(1, x, depends_on=name), family, x=UNIT, y=UNIT) == expected


@pytest.mark.parametrize(("names", "expected"), [((), True), ("model", False)])
def test_so_is_a_size_that_it_is_built_from(refutes, names, expected):
    domains = {"n": tc.Size(1, 100), "model": tc.Built(lambda n, a: n * a, a=UNIT)}
    family = {"n": "k", "model": {"a": "1/2"}}
    assert (
        refutes(lambda model: tc.lesssim(model, 1, depends_on=names), family, **domains) == expected
    )


def test_one_relation_may_depend_on_what_another_may_not(refutes):
    def claim(x):
        return [tc.lesssim(1, x, depends_on="x"), tc.lesssim(x, x**2)]

    assert refutes(claim, {"x": "1/k"}, x=UNIT)


@pytest.mark.parametrize(("x", "expected"), [("1/k", True), ("1 - 1/k", False)])
def test_logarithms_of_the_bound_are_at_least_1(refutes, x, expected):
    assert refutes(lambda x: tc.lesssim(1 / x, np.log(1 / x)), {"x": x}, x=UNIT) == expected


def test_a_formula_that_only_the_first_members_bear_out_is_not_believed(refutes):
    def capped(n):
        is_symbolic = current_run() and current_run().lift
        return tc.lesssim(n if is_symbolic else min(n, 50), 1)

    assert not refutes(capped, {"n": "k"}, n=tc.Size(1, 1000))


def test_verify_takes_the_family_from_the_result_only_if_the_search_found_it(claim_of):
    claim = claim_of(lambda n: tc.lesssim(n, 1), n=tc.Size(1, 20))
    invented = tc.check(claim, effort="quick")
    assert invented.witness["n"] > 20 and verify_claim(claim, invented) is None
    invented.found_by = "supplied"
    assert "is not from 1 to 20" in verify_claim(claim, invented)


@pytest.mark.parametrize(
    ("family", "problem"),
    [({}, "n has no formula"), ({"n": "k"}, "the family changes n"), ({"n": "4"}, "n = 4 is out")],
)
def test_a_stored_family_that_breaks_a_range_is_refused_with_the_cause(claim_of, family, problem):
    with pytest.raises(tc.InputError, match=problem):
        along(claim_of(lambda n: tc.lesssim(n, 1), n=tc.Size(1, 3)), family)
