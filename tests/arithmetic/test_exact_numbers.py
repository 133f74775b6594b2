"""Single exact numbers, against Fraction, mpmath and the floats' own rules for infinities."""

import copy
import itertools
import math
import operator
import pickle
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq, fmpz

from theorycheck.arithmetic import Exact, eventual, exact, exact_mode, values
from theorycheck.arithmetic.mode import Run, Trace, Uncertifiable, Undecided, Undefined
from theorycheck.arithmetic.origins import operands, operation
from theorycheck.arithmetic.scalar import coerce, pi

FRACTIONS = [F(-5, 2), F(-1), F(-1, 3), F(0), F(1, 2), F(1), F(3, 2), F(2), F(7)]
INF, NAN = math.inf, math.nan
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]


@pytest.fixture(autouse=True)
def run():
    with mpmath.workdps(100), exact_mode() as run:
        yield run


def mp(x):
    return mpmath.mpf(x.numerator) / x.denominator


def is_exactly(number, fraction):
    return number.is_rational and number.as_fraction() == fraction


def encloses(number, truth, within=1e-35):
    radius = mp(F(str(number.value.rad().fmpq())))
    return abs(mp(number.as_fraction()) - truth) <= radius <= within * (abs(truth) or 1)


def is_like(number, expected):
    """Whether it is this infinity, undefined like this NaN, or exactly this finite float."""
    if math.isfinite(expected):
        return is_exactly(number, F(expected))
    return number.is_undefined if math.isnan(expected) else number.value == expected


def root(x):
    return exact(x).sqrt()


def hidden_zero():
    """Zero, as a ball that cannot show it."""
    return root(2) * root(3) - root(6)


def pole():
    return exact(1) / 0


def large_k():
    return Exact(eventual.Eventual(eventual.K))


# Fractions


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "floordiv", "mod"])
def test_arithmetic_is_that_of_fractions(name):
    function = getattr(operator, name)
    for a, b in itertools.product(FRACTIONS, filter(None, FRACTIONS)):
        assert is_exactly(function(exact(a), b), function(a, b))
        assert is_exactly(getattr(exact(b), f"__r{name}__")(a), function(a, b))


def test_comparisons_are_those_of_fractions_and_give_numpys_booleans():
    for a, b, compare in itertools.product(FRACTIONS, FRACTIONS, COMPARISONS):
        assert compare(exact(a), b) is np.bool_(compare(a, b))


def test_a_number_compares_as_the_float_that_it_stands_for():
    kinds = [(Exact(fmpq(1)), np.float64(1)), (exact(1).as_python(), 1.0)]
    others = [*kinds, (0, 0), (np.int64(0), np.int64(0))]
    alike = [operator.pos, abs, lambda x: round(x, 1), lambda x: x.imag]
    for (a, plain), (b, other), change in itertools.product(kinds, others, alike):
        assert (change(a) > b) is (change(plain) > other)
    for a, plain in kinds:
        assert np.array_equal(a == [1, 2], plain == [1, 2])
    assert np.array_equal(exact(2**63 + 1) > [2**63, -1], [True, True])
    assert (exact(1) < []).dtype == bool
    assert root(2).as_python() == root(2)


def test_extremes_and_signs_are_those_of_fractions():
    for a, b in itertools.product(FRACTIONS, FRACTIONS):
        assert is_exactly(exact(a).maximum(b), max(a, b))
        assert is_exactly(exact(a).minimum(b), min(a, b))
    for a, function in itertools.product(FRACTIONS, [abs, operator.neg, operator.pos]):
        assert is_exactly(function(exact(a)), function(a))


@pytest.mark.parametrize("function", [math.floor, math.ceil, math.trunc, round, bool, hash, str])
def test_rounding_and_conversions_are_those_of_fractions(function):
    for a in (F(n, 4) for n in range(-14, 15)):
        assert function(exact(a)) == function(a)
        assert type(function(exact(a))) is type(function(a))


def test_rounding_to_digits_goes_to_even_at_a_tie():
    for a, digits in itertools.product([F(1, 8), F(3, 8), F(-2, 3), F(250)], [-2, 0, 2]):
        assert is_exactly(round(exact(a), digits), round(a, digits))
    assert is_like(round(exact(INF), 2), INF)


def test_only_a_whole_number_becomes_an_int():
    assert [int(exact(a)) for a in (-3, 0, 4)] == [-3, 0, 4]
    assert [exact(a).is_integer() for a in (3, F(7, 2), INF)] == [True, False, False]
    with pytest.raises(Uncertifiable, match="fractional part"):
        int(exact(F(7, 2)))


def test_whole_powers_are_those_of_fractions():
    for a, n in itertools.product(FRACTIONS, range(-3, 5)):
        assert is_exactly(exact(a) ** n, a**n) if a or n >= 0 else (exact(a) ** n).is_undefined
    assert is_exactly(2 ** exact(3), 8)


def test_huge_powers_of_zero_and_one_stay_exact():
    for a, n in itertools.product([-1, 0, 1], [10**30, 10**30 + 1]):
        assert is_exactly(exact(a) ** n, a ** (2 + n % 2))


@pytest.mark.parametrize(
    ("base", "exponent", "expected"),
    [
        (F(4, 9), F(1, 2), F(2, 3)),
        (F(8, 27), F(-2, 3), F(9, 4)),
        (F(1, 32), F(1, 5), F(1, 2)),
        (1, F(1, 10**30), 1),
        (0, F(1, 2), 0),
    ],
)
def test_a_rational_root_is_found(base, exponent, expected):
    assert is_exactly(exact(base) ** exponent, expected)


def test_a_fraction_that_grows_too_long_becomes_a_ball():
    longest = exact(2 ** (values.MAX_BITS - 1))
    assert (longest * 1).is_rational and (exact(2) ** (values.MAX_BITS - 1)).is_rational
    assert encloses(longest * 3, 3 * mpmath.mpf(2) ** (values.MAX_BITS - 1))
    for base in (2, 3):
        assert encloses((exact(base) ** 10**12).log(), 10**12 * mpmath.log(base))


# Balls


@pytest.mark.parametrize(
    "name", ["exp", "sin", "cos", "atan", "tanh", "erf", "erfinv", "erfc", "gamma", "lgamma"]
)
def test_a_function_encloses_its_true_value(name):
    truth = getattr(mpmath, {"lgamma": "loggamma"}.get(name, name))
    assert encloses(exact(F(1, 3)).apply(name), truth(mp(F(1, 3))))
    assert exact(NAN).apply(name).is_undefined


@pytest.mark.parametrize("name", ["exp", "sin", "cos", "atan", "tanh", "erf", "erfc", "gamma"])
def test_a_function_at_zero_and_the_infinities_is_right_or_undefined(name):
    for x in (0, -INF, INF):
        try:
            expected = getattr(math, name)(x)
        except ValueError:
            expected = NAN
        is_irrational = name == "atan" and x
        assert is_like(exact(x).apply(name), NAN if is_irrational else expected)


def test_logarithms_roots_and_powers_enclose_their_true_values():
    for a in (F(1, 3), F(2), F(4, 7), F(7, 4)):
        assert encloses(exact(a).log(), mpmath.log(mp(a)))
        assert encloses(exact(a).exp(), mpmath.exp(mp(a)))
        assert encloses(root(a), mpmath.sqrt(mp(a)))
        assert encloses(exact(a) ** F(2, 3), mp(a) ** mp(F(2, 3)))
        assert encloses(exact(a) ** F(1, 10**30), mp(a) ** mp(F(1, 10**30)))
        assert encloses(exact(a) ** root(2), mp(a) ** mpmath.sqrt(2))
        assert encloses((-root(a)) ** -3, -(mp(a) ** -1.5))
        assert encloses(root(a).root_of_square(), mp(a) ** 0.25)
        assert encloses(root(a).log(), mpmath.log(mp(a)) / 2)
        assert encloses(abs(-root(a)), mpmath.sqrt(mp(a)))


def test_what_is_rational_stays_so():
    assert is_exactly(exact(1).log(), 0) and is_exactly(root(2) ** 0, 1)
    for zero in (0 * root(2), root(2) * 0, 0 / root(2), exact(0) ** root(2)):
        assert is_exactly(zero, 0)
    assert is_exactly(root(2).maximum(2), 2) and is_exactly(root(2).minimum(1), 1)
    assert is_exactly(exact(F(4, 9)).root_of_square(), F(2, 3))


def test_a_ball_around_zero_has_powers_and_extremes_but_no_sign():
    wide = Exact(arb(0, 2))
    assert (wide**3).value.contains(arb(0, 7.9)) and abs((wide**3).value) < 8.1
    assert (Exact(arb(0, 0.5)) ** 2).value.contains(0.25)
    assert Exact(arb(0, 0.25)).root_of_square().value.contains(arb(0.25, 0.249))
    assert Exact(arb(0, 0.25)).root_of_square().value < 0.51
    assert abs(hidden_zero()).value.contains(0)
    for other in (exact(1), root(2)):
        for larger in (wide.maximum(other), other.maximum(wide)):
            assert larger.value.contains(2) and larger.value.contains(1.5) and larger.value > 0.9
    for needs_sign in (bool, Exact.log, Exact.sqrt, lambda x: 1 / x, math.floor):
        with pytest.raises(Undecided, match="too close"):
            needs_sign(hidden_zero())


def test_a_ball_without_ends_is_refused():
    with pytest.raises(Undecided, match="too wide"):
        exact(-1).apply("gamma")


def test_balls_that_lie_apart_compare_and_round(run):
    assert exact(1) < 2 and not run.decided_by_ball
    assert root(2) < F(3, 2) < root(3) and root(2) > F(7, 5)
    assert run.decided_by_ball and not run.assumed_tie
    assert Exact(arb(2)) == 2 and Exact(arb(0)) == 0
    assert [math.floor(x) for x in (root(2), root(3), -root(2), -root(3))] == [1, 1, -2, -2]


@pytest.mark.parametrize(
    ("allow_ties", "precision", "is_tie"),
    [(True, 1024, True), (True, 160, False), (False, 1024, False)],
)
def test_a_tie_is_assumed_only_by_leave_and_between_tight_balls(allow_ties, precision, is_tie):
    with exact_mode(Run(allow_ties), precision) as run:
        if is_tie:
            assert hidden_zero() == 0
        else:
            with pytest.raises(Undecided):
                bool(hidden_zero())
    assert run.assumed_tie == is_tie


def test_one_computation_done_twice_is_equal_to_itself(run):
    def computed():
        x = exact(2).log()
        for _ in range(40):  # Each step uses x twice, so a walk without memory would never end.
            x = (x + x) / 3
        return x

    x = root(2)
    assert computed() == computed() and x == x and x.maximum(1) == x
    assert not run.assumed_tie


def test_different_operations_on_the_same_operands_are_not_equal():
    tiny = exact(F(1, 10**100))
    with pytest.raises(Undecided):
        bool(root(2) + tiny == root(2) - tiny)
    with pytest.raises(Undecided):
        bool(tiny.apply("sin") == tiny.apply("atan"))


def test_one_operation_on_different_operands_is_not_equal():
    tiny = exact(F(1, 10**100))
    pairs = [
        (root(2 + tiny), root(2)),
        (root(2) + tiny, root(2) + 2 * tiny),
        (root(2) + 1, root(2) + tiny.exp()),
        (root(2) + tiny.exp(), root(2) + 1),
    ]
    for a, b in pairs:
        with pytest.raises(Undecided):
            bool(a == b)


@pytest.mark.parametrize("origin", [None, ("float",), ("eigenvalue", 0, ())])
def test_balls_whose_origin_does_not_fix_them_are_not_equal(origin):
    for other in (Exact(arb(1.4, 0.5), origin), root(2)):
        with pytest.raises(Undecided):
            bool(Exact(arb(1.4, 0.5), origin) == other)
        with pytest.raises(Undecided):
            bool(other == Exact(arb(1.4, 0.5), origin))


def test_a_very_long_computation_is_undecided_and_does_not_overflow_the_stack():
    with pytest.raises(Undecided):
        bool(sum([1] * 1200, root(2)) == sum([1] * 1200, root(2)))


# Infinities and undefined numbers


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide", "maximum", "minimum"])
def test_infinities_follow_the_floats_but_division_by_zero_is_undefined(name):
    numbers = [-INF, -2, 0, 1, 2, INF, NAN]
    for a, b in itertools.product(numbers, numbers):
        with np.errstate(all="ignore"):
            expected = NAN if name == "divide" and b == 0 else getattr(np, name)(float(a), b)
        assert is_like(Exact(getattr(values, name)(exact(a).value, exact(b).value)), expected)


def test_powers_and_logarithms_of_infinities_follow_the_floats():
    bases, exponents = [0, F(1, 2), 1, 2, INF], [-INF, -2, 0, 1, 2, INF]
    for a, b in itertools.product(bases, exponents):
        expected = NAN if a == 0 and b < 0 else float(a) ** b
        assert is_like(exact(a) ** b, expected)
    for a, b in [(-2, F(1, 2)), (-2, INF), (-INF, F(1, 2)), (NAN, 2), (2, NAN)]:
        assert (exact(a) ** b).is_undefined
    for a, expected in [(-INF, NAN), (-1, NAN), (0, -INF), (INF, INF), (NAN, NAN)]:
        assert is_like(exact(a).log(), expected)
    for b in (-1, 2, 3):
        assert is_like(exact(-INF) ** b, (-INF) ** b)
    assert is_exactly(exact(0) ** Exact(arb(0)), 1)
    assert is_like(abs(exact(-INF)), INF) and abs(exact(NAN)).is_undefined


def test_infinities_compare_and_undefined_numbers_do_not():
    for a, b, compare in itertools.product([-INF, 0, INF], [-INF, 0, INF], COMPARISONS):
        assert compare(exact(a), b) == compare(a, b)
    for a, b in [(NAN, 0), (NAN, NAN), (INF, NAN)]:
        with pytest.raises(Undefined, match="0/0"):
            bool(exact(a) < b)
    with pytest.raises(Undefined, match="rounded"):
        math.floor(exact(INF))


def test_a_pole_is_never_taken_for_the_nan_that_floats_would_hold():
    x = pole()
    derived = [-x, abs(x), x + 1, 1 - x, x * 2, x / 2, 2 / x, x**2, 2**x, x.exp(), x.log()]
    derived += [x.maximum(1), exact(1).minimum(x), x + NAN, exact(INF) / 0, exact(0) ** F(-1, 2)]
    assert all(each.value is values.POLE for each in derived)
    assert (exact(0) / 0).value is not values.POLE and (exact(NAN) + 1).value is not values.POLE


def test_whether_a_pole_is_nan_cannot_be_asked():
    assert [exact(x).is_nan() for x in (NAN, INF, 1)] == [True, False, False]
    with pytest.raises(Undefined, match="divided by zero"):
        pole().is_nan()


def test_relative_entropy_has_the_usual_conventions():
    assert encloses(exact(F(1, 3)).relative_entropy(F(1, 2)), mpmath.log(mp(F(2, 3))) / 3)
    for p, q, expected in [(0, 0, 0), (0, 1, 0), (1, 0, INF), (1, 1, 0)]:
        assert is_like(exact(p).relative_entropy(q), expected)


# Other types


def test_integers_and_fractions_of_every_type_are_read():
    for one in (1, True, np.int8(1), np.True_, fmpz(1), fmpq(1), F(1), sympy.Integer(1)):
        assert is_exactly(coerce(one), 1)
    assert is_exactly(coerce(sympy.Rational(2, 3)), F(2, 3))


def test_a_float_is_refused_unless_it_names_a_constant():
    for constant, truth in [(math.e, mpmath.e), (math.pi, mpmath.pi), (math.tau, 2 * mpmath.pi)]:
        assert encloses(coerce(constant), truth)
    for rounded in (0.5, np.float32(1)):
        with pytest.raises(Uncertifiable, match=r"the float .* tc\.frac"):
            exact(1) + rounded
    with pytest.raises(TypeError):
        float(exact(1))


@pytest.mark.parametrize("name", ["add", "radd", "lt", "floordiv", "mod"])
def test_another_type_gets_its_turn(name):
    assert getattr(exact(1), f"__{name}__")("text") is NotImplemented


def test_fractions_can_be_copied_pickled_and_hashed_and_balls_only_copied():
    third, ball = exact(F(1, 3)), root(2)
    assert is_exactly(pickle.loads(pickle.dumps(third)), F(1, 3))
    assert copy.deepcopy(ball) == ball == ball.conjugate()
    with pytest.raises(TypeError, match="rational"):
        pickle.dumps(ball)
    with pytest.raises(Uncertifiable, match="set"):
        hash(ball)


def test_a_number_is_shown_as_its_nearest_float_or_its_digits():
    for a in [*FRACTIONS, F(1, 10), F(2, 3), F(5, 7), F(10**400 + 1, 10**400), INF]:
        assert exact(a).approximately() == float(a)
    assert exact(10**400).approximately() == INF
    assert root(2).approximately() == pytest.approx(math.sqrt(2), rel=1e-15)
    assert f"{exact(F(1, 3))} {exact(F(1, 3)):.2f}" == "1/3 0.33"
    assert str(root(2)).startswith("[1.4142135623730950488 +/- ")


# Along a family


def test_an_expression_in_k_is_compared_for_all_large_k():
    k = large_k()
    assert k > 10**9 and 1 / k < F(1, 10**9) and k - k == 0
    assert abs(5 - k) == k - 5 == abs(k - 5) and k.maximum(7) == k
    assert len({k, k + 0, k + 1}) == 2
    assert sympy.sympify(k.log() / k**2) == sympy.log(eventual.K) / eventual.K**2


def test_an_expression_in_k_has_no_value():
    with pytest.raises(Uncertifiable, match="rounded"):
        math.floor(large_k())
    with pytest.raises(Uncertifiable, match="numerical"):
        large_k().approximately()


def test_along_a_family_a_logarithm_stays_a_formula():
    with exact_mode(Run(lift=eventual.lift)):
        assert sympy.sympify(exact(2).log()) == sympy.log(2)


# Traced and blurred runs


def test_a_traced_run_keeps_origins_and_the_decisions_about_computed_numbers():
    assert (exact(1) + 2).origin is None
    with exact_mode(Run(trace=Trace())) as run:
        one, two = exact(1), exact(2)
        total = one + two
        assert one < two < total and total > one and total == 3
    assert (operation(total), operands(total)) == ("+", [one, two])
    assert run.trace.decisions == [("<", 2, 3), (">", 3, 1), ("==", 3, 3)]
    assert run.trace.operations == 1


def test_a_ball_knows_the_operation_that_made_it():
    x = root(2)
    for made, name in [(x.log(), "log"), (x.apply("sin"), "sin"), (-x, "negate")]:
        assert (operation(made), operands(made)) == (name, [x])
    assert operation(pi()) == "pi" and operation(exact(1).log()) == "log"


@pytest.mark.parametrize("x", [F(9, 4), F(11, 4), F(-9, 4)])
def test_a_traced_floor_is_pinned_from_both_sides(x):
    with exact_mode(Run(trace=Trace())) as run:
        math.floor(exact(x) + 0)
    decided = {(comparison, bound.as_fraction()) for comparison, _, bound in run.trace.decisions}
    assert decided == {(">", math.floor(x)), ("<", math.floor(x) + 1)}
    assert run.trace.rounded == [x]


def test_a_traced_whole_number_may_remember_how_it_was_found():
    class Whole(int):
        pass

    def keep(whole, origin):
        kept = Whole(whole)
        kept.origin = origin
        return kept

    with exact_mode(Run(trace=Trace(keep_whole=keep))) as run:
        x = exact(F(7, 2))
        assert coerce(math.floor(x)).origin == ("floor", x)
        assert math.ceil(x) == 4 and run.trace.rounded == [x, x]


def test_a_run_may_read_its_logarithms_otherwise():
    with exact_mode(Run(read_logarithm=lambda logarithm: logarithm + 5)):
        assert is_exactly(exact(1).log(), 5)


def test_a_blurred_run_holds_what_floats_give_and_little_more():
    with exact_mode(Run(blurred=True)) as run:
        tenth = exact(1) / 10
        assert (tenth + 2 * tenth - 3 * tenth).value.contains(0.1 + 0.2 - 0.3)
        assert (tenth / 10**20).value.rad() < 1e-30
        assert (exact(2**53) + 1).value.contains(2**53) and (exact(2**53) - 1).is_ball
        assert is_exactly(exact(2**52) + (2**52 - 1), 2**53 - 1) and is_exactly(tenth * 0, 0)
        assert is_like(tenth + INF, INF)
        assert not run.assumed_tie and not run.left_floats
        assert tenth * 10 == 1 and run.assumed_tie


def test_a_root_magnifies_the_blur_of_what_is_taken_for_zero():
    with exact_mode(Run(blurred=True)):
        magnified = Exact(arb(0, 1e-16)).sqrt().value
        assert magnified.contains(0) and magnified.contains(1e-8) and magnified < 2e-8
        assert is_exactly(Exact(arb(0)).sqrt(), 0)


def test_a_blur_may_be_a_share_of_a_larger_size():
    for x in (fmpq(0), fmpq(1)):
        assert values.blurred(x, fmpq(10**16)).contains(x + 2)


@pytest.mark.parametrize(
    ("exponent", "is_beyond"), [(-330, True), (-300, False), (300, False), (310, True)]
)
def test_a_blurred_run_notes_where_floats_overflow_or_underflow(exponent, is_beyond):
    with exact_mode(Run(blurred=True)) as run:
        exact(-(F(10) ** exponent)) * 1
    assert run.left_floats == is_beyond


def test_a_zero_is_no_underflow(run):
    values.blurred(fmpq(0), fmpq(1))
    assert not run.left_floats


def test_a_ball_of_any_size_is_rounded_or_refused_at_once():
    with exact_mode():
        assert math.ceil(exact(-(10**12)).exp()) == 1
        assert exact(-100).exp().as_fraction() > 0
        with pytest.raises(Uncertifiable, match="too large to be written"):
            math.floor(exact(10**12).exp())


def test_a_run_notes_whether_it_took_a_logarithm():
    with exact_mode() as run:
        exact(2).sqrt()
        assert not run.took_logarithm
        exact(2).log()
        assert run.took_logarithm
