"""What lies in a `Real`, with fixed bounds and with bounds that name other variables."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import find, settings

import theorycheck as tc
from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.claims.witnesses import faithfully, on_grid

HAIR = F(1, 10**30)
OPENINGS = {False: "[]", True: "()", "low": "(]", "high": "[)"}


def problem(domain, x, **values):
    with exact_mode():
        return domain.problem(np.asarray(exact([x])), {k: exact(v) for k, v in values.items()})


@pytest.mark.parametrize("opening", OPENINGS)
@pytest.mark.parametrize(("low", "high"), [(-0.1, F(1, 3)), (-0.1, "G"), ("-g", lambda G: G)])
def test_membership_is_exact(low, high, opening):
    domain, (left, right) = tc.Real(low, high, open=opening), OPENINGS[opening]
    points = [end + step for end in (F(-1, 10), F(1, 3)) for step in (-HAIR, 0, HAIR)]
    inside = [not problem(domain, x, G=F(1, 3), g=F(1, 10)) for x in points]
    assert inside == [False, left == "[", True, True, right == "]", False]
    assert domain.describe().startswith(f"a number in {left}-") and domain.describe()[-1] == right


def test_an_irrational_bound_is_moved_inwards():
    with exact_mode():
        root = exact(2).sqrt()
        domain, ball = tc.Real(-root, root), root.value
        assert not problem(domain, exact(ball.lower().fmpq()))
        assert all(problem(domain, sign * exact(ball.mid().fmpq())) for sign in (1, -1))
        assert all(problem(domain, sign * exact(ball.upper().fmpq())) for sign in (1, -1))


def test_what_is_said_of_an_outsider():
    assert problem(tc.Real(0, 1), 2) == "2 is not in [0, 1]"
    assert problem(tc.Real(0, "G"), 2, G=1) == "it is not between 0 and 1"
    assert problem(tc.Real(0, lambda G: 1 // 0), 2, G=1) == "a bound is undefined there"


def test_descriptions():
    assert tc.Real(0, 1, shape=2).describe() == "numbers in [0, 1], shape (2)"
    between = tc.Real(F(1, 2), lambda a, b: a, shape=2)
    assert between.describe() == "numbers in [0.5, f(a, b)], shape (2)"
    assert (between.names, tc.Real("-G", 1).names) == (["a", "b"], ["G"])


@pytest.mark.parametrize(
    ("ends", "options", "complaint"),
    [
        ((0, 1), {"open": "both"}, "open must be"),
        ((0, None), {}, "must be numbers"),
        ((0, math.inf), {}, "finite bounds"),
        ((-1e308, 1e308), {}, "finite bounds"),
        ((1, 0), {}, "is empty"),
        ((1, 1), {"open": "low"}, "is empty"),
        ((0, 1), {"log": True}, "above 0"),
        (("a", math.inf), {}, "a finite number"),
        ((None, "a"), {}, "a finite number"),
    ],
)
def test_bad_bounds(ends, options, complaint):
    with pytest.raises(tc.InputError, match=complaint):
        tc.Real(*ends, **options)


@pytest.mark.parametrize("ends", [(0, "v"), ("v", 1)])
def test_a_bound_is_one_number(ends):
    with pytest.raises(tc.InputError, match="not an array"):
        tc.Real(*ends).bounds({"v": np.ones(2)})


@pytest.mark.parametrize(
    ("make", "values", "unit", "places", "simple"),
    [
        (lambda: tc.Real(1, 1), [1, 1, 1], 1, [0.5, 0, 0.5], [0, 1]),
        (lambda: tc.Real(2, 6), [2, 3, 6], 1 / 4, [0.5, 0, 0.5], [0, 1]),
        (lambda: tc.Real(-1, 3), [-1, 0, 3], 1 / 3, [1 / 8, 1 / 4, 5 / 8], [1 / 4, 1]),
        (lambda: tc.Real(-4, 0), [-4, -3, 0], 1 / 4, [0.5, 1, 0.5], [1, 0]),
        (lambda: tc.Real(-1, 0, open=True), [-1 + 1e-7, -0.75, -1e-12], 1, [0.5, 1, 0.5], [0.5]),
        (lambda: tc.Real(-0.5, 0.5), [-0.5, -0.25, 0.5], 1, [1 / 4, 1 / 2, 3 / 4], [1 / 2, 1]),
        (lambda: tc.Real(0.5, 8, log=True), [0.5, 1, 8], None, [0.5, 0, 0.5], [0, 1]),
        (lambda: tc.Real(0, 1, open=True), [1e-12, 0.25, 1 - 1e-7], 1, [0.5, 0, 0.5], [0.5]),
        (lambda: tc.Real(0, 1, open="low"), [1e-12, 0.25, 1], 1, [0.5, 0, 0.5], [1, 0.5]),
        (lambda: tc.Real(0, 1, open="high"), [0, 0.25, 1 - 1e-7], 1, [0.5, 0, 0.5], [0, 0.5]),
    ],
)
def test_how_the_search_sees_a_range(make, values, unit, places, simple):
    domain = make()
    assert domain.decode(np.array([0, 0.25, 1]), {}) == pytest.approx(values, rel=1e-9, abs=1e-15)
    assert unit is None or domain.unit == unit
    assert list(domain.place(np.array([-0.5, 0, 0.5]))) == places
    assert domain.simple_values() == simple


@pytest.mark.parametrize(
    ("domain", "grid", "expected"),
    [
        (tc.Real(1.1, 2.9), 1, ["11/10", "2", "29/10"]),
        (tc.Real(1, 3, open="low"), 10, ["11/10", "2", "3"]),
        (tc.Real(1, 3, open="high"), 100, ["1", "2", "149/50"]),
        (tc.Real(2.5, 2.9), 1, ["5/2", "5/2", "29/10"]),
        (tc.Real(1, 2, open=True), 1, ["3/2", "3/2", "3/2"]),
        (tc.Real(1 + HAIR, 3 - HAIR), 10, ["11/10", "2", "29/10"]),
    ],
)
def test_rounding_stays_inside(domain, grid, expected):
    with exact_mode():
        rounded = domain.snap(np.array([1.0, 2.0, 3.0]), on_grid(grid))
    assert [str(x) for x in rounded] == expected


def test_shares_become_values():
    shares, values = np.array([0, 0.25, 1]), {"a": 0.5, "b": 8.0, "zero": 0.0}
    assert list(tc.Real("a", "b").scaled(shares, values)) == [0.5, 2.375, 8]
    assert tc.Real("a", "b", log=True).scaled(shares, values) == pytest.approx([0.5, 1, 8])
    assert list(tc.Real("zero", "b", log=True).scaled(shares, values)) == [0, 2, 8]
    assert np.isnan(tc.Real(0, lambda zero: 1 / zero).scaled(shares, values)).all()
    assert list(tc.Real("a", "b").decode(shares, {})) == list(shares)
    patterns = [tc.Real(low, "a").place(np.array(-0.5)) for low in ("-a", 0, 0.25)]
    assert patterns == [0.25, 0.5, 0.5]
    others = [tc.Real("-a", 0), tc.Real(lambda a: {}[a], 1)]
    assert [each.place(np.array(-0.5)) for each in others] == [0.5, 0.5]


def test_given_the_other_variables_it_is_a_plain_range():
    domain = tc.Real("a", "b", shape=2, open="low", log=True)
    plain = domain.given({"a": 0.5, "b": 2})
    assert (plain.describe(), plain.log) == ("numbers in (0.5, 2], shape (2)", True)
    assert not domain.given({"a": 0, "b": 2}).log
    assert tc.Real(0, "b").given({"b": 2}).describe() == "a number in [0, 2]"
    assert domain.given({"a": 3, "b": 2}) is domain
    assert list(domain.snap(np.array([np.nan, 0.5]), faithfully)) == [0, F(1, 2)]


def test_floats_let_rounding_in():
    domain = tc.Real("-G", "G")
    for sign in (1, -1):
        assert domain.contains(sign * (1e6 + 1e-9), {"G": 1e6})
        assert not domain.contains(sign * (1e6 + 1e-7), {"G": 1e6})


def test_bounds_are_exact_if_either_is():
    def ends(low, high, a):
        return [type(x) for x in tc.Real(low, high).bounds({"a": a})]

    assert ends(0, "a", exact(1)) == ends("a", 2, exact(1)) == [Exact, Exact]
    assert Exact not in ends(0.1, "a", 1.0)


def test_a_drawn_value_lies_between_the_bounds():
    between = tc.Real("n", lambda n: n + 1, shape="n")
    x = find(between.strategy(n=2), lambda x: True, settings=settings(database=None))
    assert x.shape == (2,) and ((x >= 2) & (x <= 3)).all()
