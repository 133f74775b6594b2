"""Each kind of bound that an enclosure is made of holds the true values at sample points."""

import itertools
import math
import operator
import random

import mpmath
import pytest
from flint import acb, arb, fmpq

from theorycheck.arithmetic import exact_mode
from theorycheck.arithmetic.integration import balls, growth
from theorycheck.arithmetic.integration.balls import Interval, Unbounded
from theorycheck.arithmetic.integration.growth import Growth
from theorycheck.arithmetic.integration.monomials import (
    LOG,
    LOG_LOG,
    Monomial,
    Variable,
    collapsed,
)
from theorycheck.arithmetic.integration.pieces import Piece

ONE, HALF = fmpq(1), fmpq(1, 2)
T, S = Variable(0, fmpq(16)), Variable(1, fmpq(20))
POINTS = [{T: t, S: s} for t, s in [(16, 20), (17, 900), (60, 21), (3000, 2500), (10**9, 20)]]
SCALES = [LOG_LOG, LOG, fmpq(1, 4), ONE, fmpq(2)]


@pytest.fixture(autouse=True)
def precisely():
    with exact_mode():
        yield


def value_of(term, point):
    def scale(t, s):
        return arb(t).log().log() if s == LOG_LOG else arb(t).log() if s == LOG else arb(t) ** s

    exponent = sum((rate * scale(point[t], s) for (t, s), rate in term.rates.items()), arb(0))
    return term.factor * exponent.exp()


def random_monomial(rng):
    keys = rng.sample(list(itertools.product([T, T, S], SCALES)), rng.randint(1, 3))
    rates = [fmpq(n, d) for n in (-5, -2, -1, 1, 3) for d in (1, 2, 30)]
    return Monomial(fmpq(rng.choice([-3, -1, 1, 2]), 2), {key: rng.choice(rates) for key in keys})


def test_the_range_of_a_monomial():
    rng, found = random.Random(0), 0
    for term in (random_monomial(rng) for _ in range(300)):
        try:
            bound = term.range()
        except Unbounded:
            continue
        found += 1
        # It is reached at the start, and 0 is its limit.
        assert abs(bound.abs_upper() / abs(value_of(term, POINTS[0])) - 1) < 1e-6
        assert bound.contains(0)
        assert all(bound.overlaps(value_of(term, point)) for point in POINTS)
    assert found > 100


@pytest.mark.parametrize(
    "rates",
    [
        {LOG: ONE, fmpq(1, 4): fmpq(-139, 100)},  # Below 1 at the start, and rising.
        {LOG: ONE, ONE: fmpq(-1, 17)},
        {LOG: -ONE, ONE: fmpq(1, 10**9)},
        {LOG: arb(0, 1)},
    ],
)
def test_a_monomial_that_may_rise_has_no_range(rates):
    with pytest.raises(Unbounded):
        Monomial(ONE, {(T, scale): rate for scale, rate in rates.items()}).range()


@pytest.mark.parametrize("excess", [ONE, fmpq(1, 4), fmpq(1, 16), fmpq(1, 64)])
def test_the_integral_of_a_power_is_met(excess):
    term = Monomial(fmpq(-3), {(T, LOG): -1 - excess, (S, LOG): -1 - excess})
    assert abs(term.integral([T, S]) * excess**2 * arb(16 * 20) ** excess - 3) < 1e-6


@pytest.mark.parametrize("rates", [{(T, LOG): -ONE}, {(S, LOG): fmpq(-2)}, {}])
def test_a_divergent_monomial_has_no_integral(rates):
    with pytest.raises(Unbounded):
        Monomial(ONE, rates).integral([T])


def test_a_sum_as_one_monomial():
    rng = random.Random(1)
    for _ in range(100):
        terms = [random_monomial(rng) for _ in range(rng.randint(2, 3))]
        whole = collapsed(terms)
        for point in POINTS[:3]:
            assert value_of(whole, point).overlaps(sum(value_of(term, point) for term in terms))


def power_of(t, exponent, factor=ONE):
    return Growth(fmpq(0), [Monomial(factor, {(t, LOG): fmpq(exponent)})])


FUNCTIONS = ["exp", "log", "sin", "cos", "atan", "tanh", "erf", "erfc", "gamma", "square"]
FUNCTIONS += ["inverse", "power", "exp", "log"]


def applied(name, x, exponent):
    if name in ("square", "inverse", "power"):
        return x * x if name == "square" else 1 / x if name == "inverse" else x**exponent
    return getattr(x, name)()


def random_growth(rng, depth):
    """A bound on a random formula in t and s, and the formula's values at POINTS."""
    if depth == 0:
        t, exponent = rng.choice([T, T, T, S]), rng.choice([-1, -1, 1, 2])
        factor = rng.choice([ONE, -ONE, HALF, fmpq(-3), fmpq(9)])
        shift = rng.choice([fmpq(0), fmpq(0), ONE, fmpq(-2), HALF])
        values = [shift + factor * arb(point[t]) ** exponent for point in POINTS]
        return Growth(shift) + power_of(t, exponent, factor), values
    bound, values = random_growth(rng, depth - 1)
    if rng.random() < 0.3:
        combine = rng.choice([operator.add, operator.mul, lambda a, b: a + -b])
        other, others = random_growth(rng, rng.randrange(depth))
        return combine(bound, other), list(map(combine, values, others))
    name, exponent = rng.choice(FUNCTIONS), rng.choice([HALF, fmpq(-3, 2)])
    return growth.function(name, bound, exponent), [applied(name, x, exponent) for x in values]


@pytest.mark.parametrize(("depth", "least"), [(1, 330), (2, 290), (3, 240)])
def test_the_growth_of_a_formula(depth, least):
    found = 0
    for seed in range(400):
        try:
            bound, values = random_growth(random.Random(seed), depth)
        except Unbounded:
            continue
        found += 1
        pairs = [pair for pair in zip(POINTS, values, strict=True) if pair[1].is_finite()]
        for point, value in pairs:
            assert sum(value_of(term, point) for term in bound.monomials).overlaps(value), seed
        try:
            assert not any(bound.sign() * value < 0 for _, value in pairs), seed
            assert all(bound.range().overlaps(value) for _, value in pairs), seed
        except Unbounded:
            pass
    assert found >= least


ENDS = [fmpq(-2), fmpq(-1, 3), fmpq(0), fmpq(1, 4), fmpq(1), fmpq(3)]
STRETCHES = list(itertools.combinations_with_replacement(ENDS, 2))


def inside(low, high):
    return [arb(low + (high - low) * fmpq(i, 7)) for i in range(8)] + [arb(0)] * (low < 0 < high)


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS)))
@pytest.mark.parametrize("exponent", [HALF, fmpq(-3, 2)])
def test_the_range_of_a_function(name, exponent):
    for low, high in STRETCHES:
        points = [x for x in inside(low, high) if name != "power" or x > 0 or exponent < 0]
        values = [applied(name, x, exponent) for x in points]
        try:
            bound = balls.real(name, Interval(low, high), exponent).range()
        except Unbounded:
            assert name == "gamma" or not all(x.is_finite() for x in values)
        else:
            assert all(x.is_finite() and bound.overlaps(x) for x in values)


def test_sums_products_and_signs_of_intervals():
    for one, other in itertools.product(STRETCHES, repeat=2):
        a, b = Interval(*one), Interval(*other)
        for x, y in itertools.product(one, other):
            assert (a + -b).range().overlaps(arb(x - y)) and (a * b).range().overlaps(arb(x * y))
    for low, high in STRETCHES:
        signs = {(x > 0) - (x < 0) for x in (low, high)}
        if len(signs) == 1:
            assert {Interval(low, high).sign()} == signs
        else:
            with pytest.raises(Unbounded):
                Interval(low, high).sign()


@pytest.mark.parametrize(
    ("name", "smooth", "rough"),
    [
        ("log", (1, 1), (-1, 0)),
        ("power", (-1, 1), (-1, 0)),
        ("inverse", (-1, 0), (0, 0)),
        ("atan", (0, 0.5), (0, 1.5)),
        ("atan", (1, 1.5), (0, -3)),
        ("lgamma", (0.5, 0), (-0.5, 0)),
        ("tanh", (0, 1), (0, 1.57)),
    ],
)
def test_a_pole_or_a_branch_cut_is_noticed(name, smooth, rough):
    def around(x, y):
        return acb(arb(x, 0.01), arb(y, 0.01))

    assert balls.analytic(name, around(*smooth), HALF).contains(applied(name, acb(*smooth), HALF))
    with pytest.raises(Unbounded):
        balls.analytic(name, around(*rough), HALF)


PIECES = [(-math.inf, math.inf), (-math.inf, 3), (-math.inf, 0), (-math.inf, -20), (-3, math.inf)]
PIECES += [(0, math.inf), (16, math.inf), (-9, 0), (-1, 5), (0, "1/16"), ("99/100", 1)]
PIECES += [("1/3", "1001/3000"), ("3/10", "7/20"), (-15, -14)]


def piece_of(ends, is_normal):
    low, high = (end if type(end) is float else fmpq(end) for end in ends)
    return Piece(low, high, is_normal)


def real(x):
    return mpmath.mpf(x) if type(x) is float else mpmath.fraction(int(x.p), int(x.q))


@pytest.mark.parametrize("ends", PIECES, ids=str)
def test_halves_make_up_a_piece_and_its_mass(ends):
    piece = piece_of(ends, is_normal=True)
    first, second = piece.halves()
    assert (first.low, first.high, second.high) == (piece.low, second.low, piece.high)
    assert real(first.low) < real(first.high) < real(second.high)
    with mpmath.workdps(120):
        truth = arb(mpmath.ncdf(real(piece.high)) - mpmath.ncdf(real(piece.low)))
    assert abs(piece.mass() / truth - 1) < 1e-30


@pytest.mark.parametrize("is_normal", [False, True])
def test_an_approach_is_a_change_of_variable(is_normal):
    pieces = [piece_of(ends, is_normal) for ends in PIECES]
    approached = [piece for piece in pieces if piece.approach(1)]
    assert len(approached) == 5
    for piece in approached:
        t, place, density = piece.approach(1)

        def at(time, t=t, place=place):
            return sum(value_of(term, {t: time}) for term in place.monomials)

        assert t.axis == 1 and t.start >= 16
        first, last = sorted(float(at(time)) for time in (t.start, fmpq(2) ** 2000))
        assert (first, last) == pytest.approx((float(piece.low), float(piece.high)))
        time, step = 2 * t.start, fmpq(1, 10**20)
        speed = abs(at(time + step) - at(time)) / step
        height = (-at(time) * at(time) / 2).exp() / arb(math.tau).sqrt() if is_normal else 1
        assert (value_of(density, {t: time}) / (speed * height)).overlaps(arb(1, 1e-9))


@pytest.mark.parametrize(("a", "b"), [(HALF, HALF), (-HALF, -ONE), (ONE, -ONE), (-ONE, HALF)])
def test_a_sum_with_no_leading_term(a, b):
    terms = [Monomial(a, {(T, LOG): ONE}), Monomial(b, {(S, LOG): ONE})]
    whole = collapsed(terms)
    assert arb(whole.factor).contains(0) == (a * b < 0)
    assert arb(whole.factor).abs_upper() < (abs(a) + abs(b)) * arb(1.001)
    for point in ({T: 10**9, S: 20}, {T: 16, S: 10**9}):
        assert value_of(whole, point).overlaps(sum(value_of(term, point) for term in terms))
    assert a * b > 0 or (whole.factor.contains(a) and whole.factor.contains(b))


def test_only_terms_that_are_surely_alike_cancel():
    assert not (power_of(T, 2) + -power_of(T, 2)).terms
    vague = Growth(ONE, [Monomial(ONE, {(T, LOG): arb(1, 1)})])
    assert len(Growth(ONE, [*vague.terms, Monomial(-ONE, vague.terms[0].rates)]).terms) == 2


def test_the_end_of_the_range_is_approached_however_long_its_fraction():
    end = fmpq(123457, 10**6)
    assert Piece(end, end + fmpq(1, 16), ends=(end, math.inf)).approach(0)
    assert not Piece(end, end + fmpq(1, 16), ends=(-math.inf, ONE)).approach(0)


def of_one_term(name, factor, rates):
    return growth.function(name, Growth(fmpq(0), [Monomial(factor, rates)]))


SHAPES = [{(T, LOG_LOG): ONE}, {(T, LOG_LOG): fmpq(2)}, {(T, LOG): ONE, (S, LOG): ONE}]
SHAPES += [{(T, LOG): HALF, (T, LOG_LOG): -ONE}, {(T, LOG): HALF, (T, LOG_LOG): HALF}]
SHAPES += [{(T, LOG): fmpq(2), (T, LOG_LOG): -ONE}]


@pytest.mark.parametrize("rates", SHAPES)
@pytest.mark.parametrize("factor", [fmpq(-3), fmpq(-1, 3), fmpq(1, 3), fmpq(3)])
@pytest.mark.parametrize("name", ["exp", "log"])
def test_the_exponential_and_the_logarithm_of_one_term(name, factor, rates):
    try:
        bound = of_one_term(name, factor, rates)
    except Unbounded:
        assert factor < 0 if name == "log" else rates in (SHAPES[1], SHAPES[4])
        return
    for point in POINTS[:4]:
        value = applied(name, value_of(Monomial(factor, rates), point), None)
        assert sum(value_of(term, point) for term in bound.monomials).overlaps(value)


def test_one_term_loses_no_more_than_it_has_to():
    # t s <= (t^2 + s^2) / 2
    [term] = of_one_term("exp", ONE, SHAPES[2]).terms
    assert [(scale, float(rate.upper())) for (_, scale), rate in term.rates.items()] == [
        (2, pytest.approx(0.5))
    ] * 2
    [term] = of_one_term("exp", fmpq(3), SHAPES[0]).terms
    assert term.rates == {(T, LOG): 3}
    [term] = of_one_term("log", ONE, {(T, LOG): fmpq(3)}).terms
    assert (term.factor, term.rates) == (3, {(T, LOG_LOG): 1})
    # 1 / (1 + 1/t) - 1 and log(1 + 1/t) vanish as 1/t does.
    near_one = Growth(ONE) + power_of(T, -1)
    for small in (
        growth.function("inverse", near_one) + -Growth(ONE),
        growth.function("log", near_one),
    ):
        assert abs((small * power_of(T, 1)).range()) < 2


def test_a_long_sum_is_collapsed_and_still_holds():
    total = sum((power_of(T, -n) for n in range(1, 18)), Growth(ONE))
    [term] = total.terms
    assert value_of(term, {T: 16}).overlaps(sum(arb(16) ** -n for n in range(1, 18)))


def test_erf_of_what_has_no_sign_is_still_bounded():
    assert growth.function("erf", power_of(T, 1) + -power_of(S, 1)).range().contains(arb(0, 0.99))
