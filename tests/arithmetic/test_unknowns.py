"""Unknown numbers, against fractions, mpmath and the exact numbers that they stand for."""

import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.unknowns import spans
from theorycheck.arithmetic.unknowns.paths import Path, Unsettled, current_path, every_path
from theorycheck.arithmetic.unknowns.polynomials import Expansion
from theorycheck.arithmetic.unknowns.spans import OPERATIONS, Interval, around
from theorycheck.arithmetic.unknowns.terms import Term, as_term, in_order, unknown

INF = math.inf
ENDS = [-INF, -3.3, -1.0, -0.1, 0.0, 0.3, 0.37, 0.7, 1.0, 1.7, 4.1, INF]
RANGES = [(a, b) for a, b in itertools.combinations_with_replacement(ENDS, 2) if a < INF > -b]
#: Where a function turns, and points that stand for the infinities and for 0 from either side.
INSIDE = [*ENDS[1:-1], -1e30, 1e30, -1e-30, 1e-30, math.exp(-1)]
UNARY = {
    **{name: getattr(mpmath, name) for name in ("exp", "tanh", "erf", "atan", "sin", "cos")},
    "square": lambda x: x * x,
    "reciprocal": lambda x: 1 / x if x else None,
    "sqrt": lambda x: mpmath.sqrt(x) if x >= 0 else None,
    "log": lambda x: mpmath.log(x) if x >= 0 else None,
    "x_log_x": lambda x: x * mpmath.log(x) if x > 0 else 0 if x == 0 else None,
}
BINARY = {"add": lambda x, y: x + y, "multiply": lambda x, y: x * y, "maximum": max}


@pytest.fixture(autouse=True)
def exactly():
    with exact_mode(), np.errstate(all="ignore"), mpmath.workprec(300):
        yield


def inside(low, high):
    return [x for x in INSIDE if low <= x <= high]


def assert_encloses(low, high, values, is_tight=True):
    least, most = min(values), max(values)
    assert low <= least and most <= high
    if is_tight:
        assert least < -60 or least - low < 1e-4 + 1e-14 * abs(least)
        assert most > 60 or high - most < 1e-4 + 1e-14 * abs(most)


@pytest.mark.parametrize("name", UNARY)
def test_a_function_encloses_its_values_and_little_else(name):
    found = OPERATIONS[name](Interval(*np.array(RANGES).T))
    for ends, low, high in zip(RANGES, *found, strict=True):
        values = [x for x in map(UNARY[name], map(mpmath.mpf, inside(*ends))) if x is not None]
        is_loose = name in ("sin", "cos") and ends[0] < ends[1]
        is_loose |= (name, ends[1]) in [("log", 0), ("x_log_x", INF)]
        if values:
            assert_encloses(low, high, values, not is_loose)


@pytest.mark.parametrize("name", BINARY)
def test_arithmetic_encloses_its_values_and_little_else(name):
    few = [ends for ends in RANGES if {*ends} <= {-INF, -3.3, -0.1, 0, 0.3, 1.7, INF}]
    pairs = list(itertools.product(few, repeat=2))
    found = OPERATIONS[name](*(Interval(*ends) for ends in np.array(pairs).transpose(1, 2, 0)))
    for pair, low, high in zip(pairs, *found, strict=True):
        corners = itertools.product(*([min(inside(*x)), max(inside(*x))] for x in pair))
        values = [BINARY[name](Fraction(x), Fraction(y)) for x, y in corners]
        assert_encloses(float(low), float(high), values)
        # A sign that is certain stays so, or no strict inequality could fail at a boundary.
        assert (low >= 0, high <= 0) == (min(values) >= 0, max(values) <= 0)


def test_a_product_that_underflows_is_not_taken_for_zero():
    tiny = Interval(1e-200, 1e-200)
    assert spans.multiply(tiny, tiny) == (0, 5e-324)
    assert spans.multiply(tiny, Interval(-1e-200, -1e-200)) == (-5e-324, 0)


@pytest.mark.parametrize(("name", "peak"), [("sin", math.pi / 2), ("cos", 0.0)])
def test_a_wave_bulges_between_its_ends(name, peak):
    assert OPERATIONS[name](Interval(peak - 0.5, peak + 0.5)).high == 1
    assert OPERATIONS[name](Interval(peak + 2.6, peak + 3.6)).low == -1
    low, high = OPERATIONS[name](Interval(peak + 1, peak + 1.4))
    assert (low, high) == pytest.approx((math.cos(1.4) - 0.02, math.cos(1) + 0.02))
    assert OPERATIONS[name](Interval(-INF, 0.0)) == (-1, 1)


@pytest.mark.parametrize("x", [Fraction(1, 3), Fraction(1, 10), Fraction(-1, 3), Fraction(-1, 10)])
def test_the_floats_around_a_fraction_are_neighbours(x):
    low, high = around(exact(x).value)
    assert low < x < high == math.nextafter(low, INF)


def test_the_floats_around_other_numbers():
    assert [around(x) for x in (fmpq(1, 2), INF, arb("nan"))] == [
        (0.5, 0.5),
        (INF, INF),
        (-INF, INF),
    ]
    assert around(arb(1, 0.25)) == pytest.approx((0.75, 1.25))


def number(low, high):
    return Exact(unknown(low, high))


def span_at(term, values):
    """With each unknown at one value."""
    found = {x: Interval(value, value) for x, value in values.items()}
    for each in in_order([term]):
        parts = [found[x] for x in each.operands]
        found.setdefault(each, OPERATIONS[each.operation](*parts) if parts else each.span)
    return found[term]


FORMULAS = [
    lambda x, y: (x + 0) * 1 + (0 + y) - 3 * (2 * x) * (y * 5) + 1,
    lambda x, y: x / 3 - 2 / y + x / (-2 * y) + (x + y) / (x - y) + y / -exact(2).sqrt(),
    lambda x, y: x**5 + y**-3 + x ** exact("3/2") + x ** exact("1/3") + x**y + 2**y + y**1,
    lambda x, y: x ** exact("-1/2") + x ** exact(2).sqrt() + x / exact("1/2") + x / exact("-1/2"),
    lambda x, y: abs(y) + abs(x) / 8 + x.maximum(y) - 3 * x.minimum(y) + exact(2).maximum(x),
    lambda x, y: x * x.log() + (3 * x).log() * x * 2 + y * x.log() + y * (-y).log(),
    lambda x, y: x.relative_entropy(exact("1/3")) + x.relative_entropy(exact(2).sqrt()),
    lambda x, y: (x / y - 1) * (x / y - 1) + (x * x - y * y) / (x + y) + (x / 3 + y).exp() * x,
    *(lambda x, y, f=f: y.apply(f) for f in ("sin", "cos", "atan", "tanh", "erf", "erfc")),
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_term_is_the_formula_that_made_it(formula):
    x, y = number(0.25, 2), number(-3, -0.5)
    term = formula(x, y).value
    [tightened] = Expansion([term]).tightened([term])
    for a, b in [(0.25, -3), (1.5, -0.75)]:
        value = arb(formula(exact(Fraction(a)), exact(Fraction(b))).value)
        for each in (term, tightened):
            low, high = map(float, span_at(each, {x.value: a, y.value: b}))
            assert each.span.low <= low <= value <= high <= min(low + 1e-11, each.span.high)


def test_forms_that_intervals_would_lose():
    x, p = number(-1, 2), number(0, 1)
    assert (x * x).value.span.low == abs(x).value.span.low == (2 * x * (x * 3)).value.span.low == 0
    assert (x + 0).value is (0 + x).value is (x * 1).value is (x / 2 * 2).value is x.value
    assert (x.value ** fmpq(0)).number == 1 and (as_term(fmpq(0)) + x.value) is x.value
    assert (as_term(fmpq(1)) + x.value - fmpq(3)).span == pytest.approx((-3, 0))
    assert (p.sqrt().value.operation, (1 / x).value.operation) == ("sqrt", "reciprocal")
    assert (p.log() * p).value.span == pytest.approx((-1 / math.e, 0))
    assert p.relative_entropy(exact("1/2")).value.span.is_bounded
    assert (p * (p / 2).log()).value.span.is_bounded


def test_what_cancels_is_gone():
    x, y = number(1, 2), number(1, 2)
    terms = [((x + y) ** 2 - x * x - 2 * x * y).value, ((x / y * y - x).exp() + 1).value]
    tightened = Expansion(terms).tightened(terms)
    assert [*tightened[0].span, *tightened[1].span] == pytest.approx([1, 4, 2, 2])


def test_polynomials():
    x, y = number(1, 2), number(1, 2)

    def expanded(number):
        return Expansion([number.value]).polynomial(number.value)

    assert expanded((x * x - x) / (3 * x)) == [(fmpq(1, 3), [x.value]), (fmpq(-1, 3), [])]
    assert expanded(x * x.exp() * x) == [(1, [x.value, x.value, x.exp().value])]
    assert expanded(x / y) is expanded(Exact(as_term(fmpq(1)) / (x - x).value)) is None
    assert len(expanded((x + 1) ** 24)) == 25
    assert expanded((x + 1) ** 25) is expanded(x**-25 * x**12 * x**13) is None
    assert expanded((x + y + 1) ** 19 + 1) is None
    assert expanded((2 * x + 1) * y / (4 * x + 2)) == [(fmpq(1, 2), [y.value])]
    assert len(Expansion([(x * 2 + y.exp()).value]).atoms) == 3
    assert expanded(1 / (1 / (x + y + 1) ** 18 / (x + y + 2))) is None
    long = ((x + 1) ** 30 + 1).value
    assert Expansion([long]).tightened([long])[0].span == long.span


def test_relative_entropy_branches_only_where_it_must():
    p, half = number(0, 1), exact("1/2")
    assert answers(lambda: p.relative_entropy(exact(0)).value) == [INF, 0]
    assert len(answers(lambda: p.relative_entropy(p + half))) == 2
    assert half.relative_entropy(p + half).is_symbolic


def test_infinities():
    x = number(-1, 1)
    assert (x + INF).value.span.low > 1e308 and (INF - x).value.span.high == INF
    assert (x / 0).value.span == (-INF, INF) and (x / -INF).value.span.is_bounded
    assert (x.value / arb(0, 1)).operands[1].operands[0].number.rad() >= 1
    assert (x / INF).value.span == pytest.approx((0, 0))
    assert x.maximum(INF).value.span == (INF, INF) and x.maximum(-INF).value.span == (-1, 1)
    nan = exact(math.nan)
    assert all(each.value != each.value for each in (x + nan, nan + x, x / nan, nan / x))


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (lambda x: x**x, "may be negative"),
        (lambda x: x ** exact(2).sqrt(), "may be negative"),
        (lambda x: x.apply("gamma"), "no interval form"),
        (lambda x: x.value + math.nan, "no interval form"),
        (hash, "set"),
        (math.floor, "rounded|no interval form"),
    ],
)
def test_refusals(action, complaint):
    with pytest.raises(Uncertifiable, match=complaint):
        action(number(-1, 1))


def answers(question):
    return [answer for _, answer in every_path(lambda path: question())]


@pytest.mark.parametrize(
    ("formula", "ends", "is_defined"),
    [
        (lambda x: x.log(), (0, 1), True),
        (lambda x: x.log() + 1, (-0.5, 1), False),
        (lambda x: x.sqrt(), (0, 1), True),
        (lambda x: x.sqrt(), (-0.5, 1), False),
        (lambda x: x**x, (0.5, 1), True),
        (lambda x: x**x, (0, 1), False),
        (lambda x: 1 / x, (0.5, 1), True),
        (lambda x: 1 / x, (0, 1), False),
        (lambda x: 1 / x, (-1, 0), False),
        (lambda x: x / 0, (1, 2), False),
        (lambda x: x * x.log(), (0, 1), False),
        (lambda x: x * x.log(), (0.5, 1), True),
        (lambda x: x + x, (0, INF), True),
        (lambda x: x + x, (-INF, 0), True),
        (lambda x: x - x, (0, INF), False),
        (lambda x: x - x, (-INF, 0), False),
        (lambda x: x * (x + 1), (1, INF), True),
        (lambda x: x * (x + 1), (0, INF), False),
        (lambda x: (x + 1) * x, (0, INF), False),
        (lambda x: x * (x + 1), (0, 1), True),
        (lambda x: x.apply("sin") + x.apply("cos"), (0, 1), True),
        (lambda x: x.apply("sin"), (0, INF), False),
        (lambda x: x.apply("cos"), (-INF, 0), False),
    ],
)
def test_where_a_term_may_be_undefined_both_answers_are_followed(formula, ends, is_defined):
    y = formula(number(*ends))
    assert answers(lambda: y.is_undefined) == ([False] if is_defined else [False, True])


def test_being_finite():
    x, y = number(0, INF), number(-1, 1).log()
    assert number(0, 1).is_finite and (number(0, 1) ** exact("1/3")).is_symbolic
    assert answers(lambda: (x.is_finite, x.is_finite)) == [(True, True), (False, False)]
    found = answers(lambda: (y.is_undefined, y.is_finite, x.is_finite)[:2])
    assert found == [(False, True)] * 2 + [(False, False)] * 2 + [(True, False)] * 2
    z = 1 / y
    assert len(answers(lambda: (y.is_undefined, z.is_undefined))) == 4


@pytest.mark.parametrize(
    ("ends", "signs"),
    [
        ((-1, 1), [1, -1, 0]),
        ((0, 0.5), [1, 0]),
        ((-0.5, 0), [-1, 0]),
        ((0.5, 1), [1]),
        ((0, 0), [0]),
    ],
)
def test_each_sign_is_a_path_with_its_guards(ends, signs):
    x = unknown(*ends)
    paths = list(every_path(lambda path: (x.sign(), x.sign())))
    assert [found for _, found in paths] == [(sign, sign) for sign in signs]
    for path, (sign, _) in paths if len(signs) > 1 else []:
        wanted = {1: {(x, True)}, -1: {(-x, True)}, 0: {(x, False), (-x, False)}}
        assert set(path.guards) == wanted[sign]


def test_two_terms_have_their_own_signs():
    x, y = unknown(-1, 1), unknown(0, 1)
    assert len(set(answers(lambda: (x.sign(), y.sign())))) == 6


def test_without_a_path_only_a_certain_sign_is_given():
    assert answers(current_path)[0] is not None and current_path() is None
    assert number(0.5, 1) > 0
    with pytest.raises(Unsettled, match="certified"):
        assert number(0, 1) > 0


def test_every_sequence_of_choices_is_taken_once():
    def walk(path):
        first = path.choose("abc")
        return first + "".join(path.choose("xy") for _ in range("cab".index(first)))

    assert [found for _, found in every_path(walk)] == ["ax", "ay", "bxx", "bxy", "byx", "byy", "c"]


def test_a_limit_keeps_no_strict_guard_and_no_answer():
    path = Path()
    path.answer("outer", [1])
    with path.taking_limits():
        path.require("inside", is_strict=True)
        assert (path.answer("outer", [2]), path.answer("inner", [1])) == (1, 1)
    marks = path.marks()
    path.require("after", is_strict=True)
    path.require("weak")
    assert path.guards == [("inside", False), ("after", True), ("weak", False)]
    assert (path.answer("outer", [2]), path.answer("inner", [2])) == (1, 2)
    path.variables, path.simplices, path.balls = ["x"], [["x"]], [["x"]]
    path.forget(marks)
    assert path.marks() == [0, 1, 0, 0]


def test_two_balls_that_print_alike_are_two_constants():
    first, second = arb(1, 1e-3), arb(1, 1e-3)
    assert as_term(first) is not as_term(second)
    assert as_term(fmpq(1, 3)) is as_term(fmpq(1, 3)) is not as_term(-INF)
    assert type(as_term(INF)) is Term
