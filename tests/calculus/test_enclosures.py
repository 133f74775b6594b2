"""Enclosures of integrals hold their closed forms, and are refused where there are none."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
import scipy.special
import scipy.stats
from flint import arb, fmpq

from theorycheck.arithmetic import exact, exact_mode
from theorycheck.arithmetic.integration import boxes, enclosures, formulas
from theorycheck.arithmetic.integration.boxes import Box
from theorycheck.arithmetic.integration.enclosures import UNIFORM, enclose
from theorycheck.arithmetic.integration.formulas import Integrand
from theorycheck.arithmetic.integration.pieces import Piece
from theorycheck.arithmetic.mode import Run, Trace, Uncertifiable, Undecided, Undefined

from .sources import exactly, holds

#: The integrand and the ends, and the value for mpmath.
NARROW = {
    "x**2, 0, 3": "9",
    "x**3, 1, -2": "F(15, 4)",
    "x**3, -1, 1": "0",
    "2, -1, 2": "6",
    "sin(x), 0, pi": "2",
    "exp(-x), sqrt(2), inf": "exp(-sqrt(2))",
    "exp(x), -inf, sqrt(2)": "exp(sqrt(2))",
    "x, sqrt(2), sqrt(3)": "0.5",
    "2**x, 0, 1": "1 / log(2)",
    "sin(100 * x), 0, 1": "(1 - cos(100)) / 100",
    "arctan(20 * x), -1, 2": "2 * atan(40) - atan(20) - log(F(1601, 401)) / 40",
    "tanh(9 * x), -1, 2": "log(cosh(18) / cosh(9)) / 9",
    "gammaln(x), 1, 2": "log(2 * pi) / 2 - 1",
    # Kinks, jumps and narrow peaks.
    "abs(x - 1 / 3), 0, 1": "F(5, 18)",
    "abs(x * x - 2), 0, 2": "(8 * sqrt(2) - 4) / 3",
    "max(sin(x), cos(x)), 0, 1": "sqrt(2) - cos(1)",
    "x > 0.7, 0, 1": "F(3, 10)",
    "7 if x == 0.5 else 1, 0, 1": "1",
    "7 if x - x == 0 else 1, 0, 1": "7",
    "7 if maximum(x, 0) == 0 else 1, -1, 2": "9",
    "clip(x, 1, 2) * sign(x), -1, 3": "3.5",
    # Singular points.
    "x**x, 0, 1": "nsum(lambda n: -((-n) ** -n), [1, 40])",
    "sin(x) / x, 0, 1": "si(1)",
    # Tails.
    "exp(-x * x), -inf, inf": "sqrt(pi)",
    "exp(-x * x), 10, inf": "sqrt(pi) * erfc(10) / 2",
    "x**10 * exp(-x / 100), 0, inf": "factorial(10) * 100**11",
    "exp(-x) * cos(x), 0, inf": "0.5",
    "exp(-x - exp(-x)), -inf, inf": "1",
    "exp(3 * x) * norm.pdf(x), -inf, inf": "exp(4.5)",
    "1 - norm.cdf(x), 0, inf": "1 / sqrt(2 * pi)",
    "1 - erf(x), 0, inf": "1 / sqrt(pi)",
    "min(1, 2 * exp(-x * x)), 0, inf": "sqrt(log(2)) + sqrt(pi) * erfc(sqrt(log(2)))",
    "max(0, 1 - x), 0, inf": "0.5",
    "tc.grad(tanh)(x), 0, 1": "tanh(1)",
}


@pytest.mark.parametrize("case", NARROW)
def test_a_narrow_enclosure_holds_the_value(case):
    holds(exactly(f"tc.integral(lambda x: {case})"), NARROW[case], 1e-9)


@pytest.mark.parametrize("case", ["1 / x, 0, 1", "1, 0, inf", "inf if x < 0.5 else 1, 0, 1"])
def test_a_divergent_integral_is_refused(case):
    with pytest.raises(Uncertifiable, match="no enclosure"):
        exactly(f"tc.integral(lambda x: {case})")


UNDEFINED = ["sqrt(x), -1, 1", "math.log(x), -2, 1", "1 / (x - x), 0, 1", "x, nan, 1", "x, 0, nan"]


@pytest.mark.parametrize("case", UNDEFINED)
def test_an_integrand_that_is_undefined_on_a_stretch(case):
    with pytest.raises(Undefined, match="is undefined"):
        exactly(f"tc.integral(lambda x: {case})")


REFUSED = {
    "tc.integral(lambda x: linalg.eigvalsh(x * eye(2)), 0, 3)": "no eigenvalues",
    "tc.integral(lambda x: erfinv(x), 0, 0.5)": "through erfinv",
    "tc.integral(lambda x: tc.integral(lambda y: x * y, 0, 1), 0, 1)": "outer integral",
    "tc.integral(lambda x: tc.integral(lambda y: x, 0, 1), 0, 1)": "outer integral",
    "tc.integral(lambda x: tc.integral(lambda y: y, 0, x), 0, 1)": "outer integral",
    "tc.grad(lambda t: tc.integral(lambda x: t * x, 0, 1))(1)": "derivative of an integral",
    "tc.integral(lambda x, seen={}: seen.setdefault(x, abs(x)), -1, 2)": "cached value",
    "tc.integral(lambda x: x if x > 0 else array([x, x]), -1, 1)": "different shapes",
}


@pytest.mark.parametrize("source", REFUSED)
def test_what_cannot_be_followed_is_refused(source):
    with pytest.raises(Uncertifiable, match=REFUSED[source]):
        exactly(source)


def test_no_tape_or_blurred_run_follows_an_integral():
    with pytest.raises(Uncertifiable, match="it takes an integral"):
        exactly("tc.integral(exp, 0, 1)", Run(trace=Trace()))
    with pytest.raises(Undecided, match="narrow peak"):
        exactly("tc.integral(exp, 0, 1)", Run(blurred=True))


def test_arrays_and_an_inner_constant():
    source = "tc.integral(lambda x: x ** arange(3) / tc.integral(lambda y: y, 0, 1), 0, 1)"
    for number, value in zip(exactly(source), ["2", "1", "F(2, 3)"], strict=True):
        holds(number, value, 1e-9)


def box_of(function, *ends, is_normal=False):
    pieces = tuple(Piece(fmpq(low), fmpq(high), is_normal) for low, high in ends)
    return Box(Integrand(lambda *x: np.asarray(function(*x)), len(ends)), 0, pieces)


def test_the_error_of_gausss_rule_is_the_theorems():
    """With n + 1 nodes on [-1, 1], it is (64/15) M / (rho^2 - 1) / rho^2n, here with rho = 3."""
    with exact_mode():
        # The function, the box, half its measure, and M for each axis.
        for function, ends, scale, heights in [
            (lambda x: x + 10**9, [(1, 5)], 2, [1e9]),
            (lambda x, y: x + y + 10**9, [(1, 5), (0, 6)], 2 * 6, [1e9, 1e9]),
        ]:
            box, n = box_of(function, *ends), 19 if len(ends) == 1 else 11
            assert float(box.error) * 9**n == pytest.approx(scale * 64 / 15 * sum(heights) / 8)
            assert box.enclosure.rad() >= box.error
        # The ellipse has half-axes 5/3 and 4/3. A complex ball is a square, and so reaches further.
        for function, height in [
            (lambda x: x.exp(), math.exp(3 + 2 * 5 / 3)),
            (lambda x: x.apply("cos"), math.sinh(2 * 4 / 3)),
        ]:
            error = float(box_of(function, (1, 5)).error) * 9**19
            assert 1 <= error / (2 * 64 / 15 * height / 8) < 1.5
        bell = box_of(lambda x: x, (1, "1025/1024"), is_normal=True)
    height = scipy.stats.norm.pdf(1)
    assert float(bell.error) * 9**19 == pytest.approx(64 / 15 * height / 8 / 2048, rel=0.01)


@pytest.mark.parametrize("c", [0, 1, 3, 10, 30, 100])
@pytest.mark.parametrize("ends", [(0, 1), (-2, 3), (0, "1/16"), ("1/16", 9)], ids=str)
def test_one_box_holds_the_value_however_coarse_it_is(c, ends):
    with exact_mode():
        low, high = (arb(fmpq(end)) for end in ends)
        for function, antiderivative in [
            (lambda x: c * (c * x).apply("cos") + x, lambda x: (c * x).sin() + x * x / 2),
            (lambda x: abs(100 * x - c), lambda x: (100 * x - c) * abs(100 * x - c) / 200),
            (lambda x: c / (1 + (c * x) ** 2) - x, lambda x: (c * x).atan() - x * x / 2),
        ]:
            enclosure = box_of(function, ends).enclosure
            assert enclosure.overlaps(antiderivative(high) - antiderivative(low))


def test_gausss_rule_is_exact_for_its_degree():
    with exact_mode():
        nodes, weights = boxes._rule.__wrapped__(3)
    assert [float(weights @ nodes**n) for n in (0, 4)] == pytest.approx([2, 2 / 5])


def test_a_box_under_the_normal_law():
    with exact_mode():
        box = box_of(lambda x: x, (0, "1/2"), is_normal=True)
    density = scipy.stats.norm.pdf
    assert float(box.enclosure) == pytest.approx(density(0) - density(0.5), rel=1e-12)


def test_the_error_on_one_axis_holds_all_along_the_other():
    with exact_mode():
        box = box_of(lambda x, y: x * y, (10**9, 10**9 + 2), (10**9, 10**9 + 2))
    assert float(box.error) * 9**11 == pytest.approx(2 * 2 * 64 / 15 * 1e18 / 8)


def test_a_tie_with_a_measure_counts():
    with exact_mode():
        box = box_of(lambda x: 7 * ((x + 1) - 1 == x) + x * 0, (0, 1))
        assert box.enclosure.contains(7)
        # It is infinite at one point only.
        assert box_of(lambda x: (0 if x == 0 else exact(1)) or exact(math.inf), (-1, 1)).enclosure
        assert box_of(lambda x: exact(math.inf if x > 0 else 1), (-1, 1)).enclosure is None


def test_each_axis_has_its_own_variable():
    with exact_mode():
        corner = box_of(lambda x, y: (x * y * y.sqrt()) ** Fraction(-1, 2), *[(0, "1/16")] * 2)
    assert corner.enclosure.contains(1)


def test_two_variables_and_a_constant_mean():
    def sides(x, y):
        return np.array([1 / (x + 2 * y + 1) + y * y.exp(), exact("1/3"), exact(2).sqrt()])

    with exact_mode(run := Run(read_logarithm=abs)):
        varying, third, root = enclose(sides, UNIFORM, UNIFORM, is_mean=True)
        assert str(third) == "1/3" and root.value.rad() > 1e-9
    holds(varying, "1 + 3 * log(2) - 1.5 * log(3)", 1e-6)
    assert run.has_integrated and run.has_rounded_data and run.read_logarithm is abs


@pytest.mark.parametrize("whole", [-9, -3, -2, -1, 0, 1, 2, 3, 6, 11])
def test_the_whole_part(whole):
    with exact_mode():
        box = box_of(lambda x: exact(math.floor(x)), (whole + fmpq(1, 4), whole + fmpq(3, 4)))
        assert box.enclosure * 2 == whole
        tie = box_of(lambda x: exact(math.floor(x + whole - x)), (0, "1/16"))
        assert tie.enclosure * 16 == whole


def test_a_path_takes_no_sign_twice():
    with exact_mode():
        box = box_of(lambda x: exact(1 if (x > 0) == (-x < 0) else 9), (-1, 1))
    assert box.enclosure == 2


def test_balls_that_look_alike_are_different_constants():
    constant = partial(Integrand(abs, 1).formula, "constant")
    assert constant(parameter=arb(0, 1)) is not constant(parameter=arb(0, 1))
    assert constant(parameter=fmpq(1, 3)) is constant(parameter=fmpq(1, 3))


def test_a_box_knows_which_axis_to_split():
    with exact_mode():
        assert box_of(lambda x, y: x + abs(y), (-1, 1), (-1, 1)).axes == {1}


def test_a_split_takes_the_axis_that_has_had_fewest():
    with exact_mode():
        box = box_of(lambda x, y: abs(x + y), (-1, 1), (-1, 1))
    left, _ = enclosures._halves(box)
    assert [(piece.low, piece.high) for piece in left] == [(-1, 0), (-1, 1)]
    box.pieces = left
    assert [piece.high for piece in enclosures._halves(box)[0]] == [0, 0]


def test_the_least_width_is_a_share_of_the_whole():
    assert 4.6e-12 < exactly("tc.integral(lambda x: 1 / (x + 0.01), 0, 1)").value.rad() < 1e-11


def test_too_many_branches_are_refused(monkeypatch):
    monkeypatch.setattr(formulas, "_MOST_RUNS", 10)
    with pytest.raises(Uncertifiable, match="too many branches"):
        exactly("tc.integral(floor, 0, 100)")


def test_a_singular_box_holds_it_too():
    with exact_mode():
        box = box_of(lambda x: 1 / x.sqrt() + 1 / x.sqrt().sqrt(), (0, "1/16"))
        assert box.enclosure.contains(arb(1) / 2 + arb(1) / 6) and box.enclosure < 3
        strip = box_of(lambda x, y: y / x.sqrt(), (0, "1/16"), (10, 20))
        assert strip.enclosure.contains(75)


def test_an_enclosure_is_never_narrower_than_floats_can_confirm():
    for source in ("tc.integral(lambda x: 5, 0, 2)", "tc.integral(lambda x: x, -3, 3.5)"):
        assert 5e-12 < exactly(source).value.rad() < 5e-11


def test_what_is_rational_for_sure():
    assert exactly("tc.integral(lambda x: 1, 0, 2)").is_ball
    sources = ["lambda x: 0 * x, 0, inf", "lambda x: x, 2, 2", "lambda x: x > 5, 0, 1"]
    assert [str(exactly(f"tc.integral({each})")) for each in sources] == ["0"] * 3


def test_a_wide_enclosure_can_be_taken_at_face_value():
    source = "tc.integral(lambda x: (1 - x) ** -0.98 * ones(2), 0, 1)"
    wide = exactly(source)[0].value
    for centre in exactly(source, Run(trusts_simulation=True)):
        assert centre.value.rad() < 1e-9 < wide.rad() and wide.contains(centre.value)
