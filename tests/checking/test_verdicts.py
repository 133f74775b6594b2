"""Each verdict, and what comes with it. The claims are local, as a notebook's are."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import scipy.stats
import sympy

import theorycheck as tc
from theorycheck.decide.trials import binomial_tail
from theorycheck.search.growth import keeps_growing

UNIT = {"x": tc.Real(0, 1)}


def check(function, variables=UNIT, effort="quick", seed=0, search_only=False, **options):
    claim = tc.Paper("P").claim("L", **options)(tc.forall(**variables)(function))
    return tc.check(claim, effort=effort, seed=seed, search_only=search_only)


def test_a_refutation_is_small_and_has_its_best_constant():
    def sum_of_squares(x):
        tc.record(total=x.sum())
        return tc.le(x.sum() ** 2, 2 * (x @ x))

    result = check(sum_of_squares, {"n": tc.Size(1, 6), "x": tc.Real(0, 1, shape="n")})
    assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "search")
    assert result.witness == {"n": 3, "x": ["1", "1", "1"]}
    assert (result.sides.lhs, result.sides.rhs, result.sides.quantities) == (
        "9",
        "6",
        {"total": "3"},
    )
    assert result.best_constant == pytest.approx(3, rel=0.02)


@pytest.mark.parametrize(
    ("constant", "summary"),
    [
        ("1", "sides meet"),
        ("102/100", "a constant 2% too small"),
        ("400", "slack by a factor of 400"),
    ],
)
def test_power_is_the_factor_by_which_the_bound_could_shrink(constant, summary):
    c = Fraction(constant)

    def parabola(x):
        return tc.le(4 * x * (1 - x), float(c))

    result = check(parabola)
    assert result.verdict == "survived" and summary in result.power[0].summary
    assert result.power[0].ratio == pytest.approx(1 / c)
    assert result.ranges == {"x": (0, 1)}


def test_counts_add_up():
    def partial(x):
        tc.assume(tc.le(x, 0.75))
        return tc.ge(math.sqrt(x - 0.25), 0)

    result = check(partial)
    counts = result.counts
    assert min(counts.valid, counts.rejected, counts.undefined) > 0
    assert counts.valid + counts.rejected + counts.undefined == result.evaluations
    assert 0.25 <= result.ranges["x"][0] < result.ranges["x"][1] <= 0.75 + 1e-12


def test_an_impossible_hypothesis_is_inconclusive():
    def never(x):
        tc.assume(tc.gt(x, 1))
        return tc.le(1, 0)

    assert check(never).verdict == "inconclusive"


def test_a_costly_identity_that_runs_on_tapes_is_not_inconclusive():
    assert check(lambda x: tc.eq(x + x, 2 * x), cost=20, name="twice").verdict == "survived"


def test_a_hypothesis_that_only_floats_meet_refutes_nothing():
    def boundary(x):
        tc.assume(tc.ge(x, 1 + 1e-15))
        return tc.le(x, 0)

    assert check(boundary).verdict == "inconclusive"


def test_a_rare_hypothesis_is_found():
    def corner(x):
        tc.assume(tc.le(tc.norm(x - np.array([0.3, 0.6, 0.8, 0.1])), 0.02))
        return tc.le(x[0], 0.3)

    assert check(corner, {"x": tc.Real(0, 1, shape=4)}, "standard").verdict == "refuted"


@pytest.mark.parametrize(("offset", "verdict"), [(1, "vacuous"), (0, "survived")])
def test_vacuous_only_if_the_bound_never_helps(offset, verdict):
    def bound(x):
        return tc.le(0, offset + 0.999 + 100 * (x - 0.618) ** 2, trivial=1)

    assert check(bound).verdict == verdict


@pytest.mark.parametrize("divisor", [0, None])
def test_an_error_comes_with_its_instance_and_traceback(divisor):
    def broken(x):
        return tc.le(x, 1 // divisor)

    result = check(broken)
    assert result.verdict == "error" and "x" in result.witness
    assert "1 // divisor" in result.traceback and "/" not in result.traceback.split('"')[1]


def test_a_violation_that_cannot_be_certified_names_the_line():
    def tail(x):
        return tc.le(scipy.stats.gamma.sf(x, 2), 0.5)

    result = check(tail)
    assert result.verdict == "suspicious" and result.evidence is None
    assert "test_verdicts.py:" in result.reason and "scipy.stats.gamma.sf(x, 2)" in result.reason


def test_a_float_from_outside_a_local_claim_is_not_trusted():
    third = 1 / 3

    def thirds(x):
        return tc.le(x, 2 * third)

    result = check(thirds)
    assert result.verdict == "suspicious" and "third was computed in floats" in result.reason


def test_a_claim_without_source_says_so():
    result = check(eval("lambda x: tc.le(x, 0.5)", {"tc": tc, "__name__": "__main__"}))
    assert result.verdict == "suspicious" and "source" in result.reason


def test_a_supplied_needle():
    def needle(x):
        return tc.gt(abs(x * 1000003 - 271828), 0)

    options = {"examples": [{"x": "271828/1000003"}]}
    assert check(needle, **options).found_by == "supplied"
    assert check(needle, search_only=True, **options).found_by != "supplied"


def test_one_seed_gives_one_answer():
    def noisy(x):
        return tc.le(x * np.random.rand(), 1)

    assert check(noisy) == check(noisy) != check(noisy, seed=1)


OPEN = {"x": tc.Real(0, 1, open=True), "a": tc.Real(0, 1, open=True)}


def test_a_family_with_a_limit_refutes():
    def entropy_term(x):
        return tc.lesssim(x * np.log(1 / x), x)

    def family(k):
        return {"x": 1 / (k + 1), "a": 0.5}

    result = check(entropy_term, OPEN, family=family)
    assert (result.verdict, result.evidence, result.limit.ratio) == (
        "refuted",
        "limit",
        "log(k + 1)",
    )
    assert check(entropy_term, OPEN).found_by == "search"
    argued = check(entropy_term, OPEN, family=family, argued="that x is a probability")
    assert argued.verdict == "suspicious" and "that x is a probability" in argued.reason


def test_a_family_with_a_bounded_ratio_refutes_nothing():
    def slow(x):
        return tc.lesssim(1 / x, 1 / x + 1000)

    def family(k):
        return {"x": 1 / (k + 1), "a": 0.5}

    assert check(slow, OPEN, family=family).verdict == "survived"


@pytest.mark.parametrize(("power", "verdict"), [(-0.5, "survived"), (-0.4, "suspicious")])
def test_a_family_that_levels_off_is_not_suspicious(power, verdict):
    exponent = Fraction(power)

    def partial_sum(T):
        return tc.lesssim((np.arange(1, T + 1) ** float(exponent)).sum(), math.sqrt(T))

    def family(k):
        return {"T": 2**k}

    assert check(partial_sum, {"T": tc.Size(1, 4)}, family=family).verdict == verdict


def test_a_family_must_meet_the_hypotheses_for_large_k():
    def away_from_zero(x):
        tc.assume(tc.ge(x, 0.01))
        return tc.lesssim(1, x)

    def family(k):
        return {"x": 1 / (k + 1), "a": 0.5}

    assert check(away_from_zero, OPEN, family=family).verdict != "refuted"


def test_a_family_that_leaves_the_domain_shows_nothing():
    def bounded(x):
        return tc.lesssim(x, 1)

    def family(k):
        return {"x": k}

    assert check(bounded, {"x": tc.Real(0, 100)}, family=family).verdict == "survived"


def test_the_constant_may_depend_on_what_it_names():
    def scaled(x, a):
        return tc.lesssim(x / a, x, depends_on=["a"])

    def family(k):
        return {"x": 0.5, "a": 1 / (k + 1)}

    assert check(scaled, OPEN).verdict == "survived"
    with pytest.raises(tc.InputError, match="the family changes a"):
        check(scaled, OPEN, family=family)


def test_a_size_of_a_family_may_pass_its_upper_bound():
    def logarithm(T):
        return tc.lesssim(math.log(T), 1)

    def family(k):
        return {"T": 2**k}

    assert check(logarithm, {"T": tc.Size(1, 10)}, family=family).evidence == "limit"


@pytest.mark.parametrize(("power", "verdict"), [(0.5, "survived"), (1, "suspicious")])
@pytest.mark.parametrize("under", ["probability", "expectation"])
def test_a_hidden_constant_under_chance(power, verdict, under):
    exponent = Fraction(power)

    def deviation(n):
        def trial(draw):
            return tc.lesssim(abs(draw.normal(n).mean()), n ** -float(exponent))

        return (
            tc.with_probability(0.9, trial) if under == "probability" else tc.in_expectation(trial)
        )

    assert check(deviation, {"n": tc.Size(1, 512), "unused": tc.Real(0, 1)}).verdict == verdict


@pytest.mark.parametrize(("bias", "verdict"), [(0, "survived"), (1, "suspicious")])
def test_a_mean_that_hangs_on_rare_events_is_not_suspicious(bias, verdict):
    def importance_weights(x):
        def trial(draw):
            return tc.eq(draw.bernoulli(x, 50).mean() / x, 1 + bias / 10)

        return tc.in_expectation(trial)

    assert check(importance_weights, OPEN).verdict == verdict


def test_nor_is_one_with_a_heavy_tail():
    def lognormal(x):
        return tc.in_expectation(lambda draw: tc.eq(np.exp(5 * x * draw.normal() - 12.5 * x**2), 1))

    assert check(lognormal, OPEN).verdict == "survived"


def test_a_bound_that_only_looks_slack_in_many_dimensions():
    def cauchy_schwarz(x):
        direction = np.cos(np.arange(100) ** 2)
        return tc.le(x @ direction, 0.9999 * tc.norm(x) * tc.norm(direction))

    assert check(cauchy_schwarz, {"x": tc.Real(-1, 1, shape=100)}, "standard").verdict == "refuted"


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (lambda x: tc.le(x, None), "must hold numbers, not None"),
        (lambda x: tc.psd(x), "square matrix"),
        (lambda x: tc.with_probability([x, x], lambda draw: tc.le(0, 1)), "one probability"),
    ],
)
def test_a_malformed_relation_is_named_with_its_line(body, complaint):
    with pytest.raises(tc.InputError, match=rf"test_verdicts.py:\d+.*{complaint}"):
        check(body)


def test_the_growth_rule():
    sizes = np.array([2**6, 2**8, 2**10])
    assert keeps_growing(*np.sqrt(np.log(sizes)))
    assert not keeps_growing(*(2 - 1.46 / np.sqrt(sizes)))


def test_enumeration_gives_the_exact_probability():
    def three_heads(p):
        return tc.with_probability(0.9, lambda draw: tc.le(draw.bernoulli(p, 3).sum(), 2))

    result = check(three_heads, {"p": tc.Real(0, 0.5)})
    assert (result.evidence, result.witness, result.sides.lhs) == ("exact", {"p": "1/2"}, "7/8")


def test_irrational_probabilities_are_enumerated():
    def head(n):
        return tc.with_probability(0.3, lambda draw: tc.eq(draw.bernoulli(1 / math.sqrt(n)), 0))

    result = check(head, {"n": tc.Size(2, 5)})
    assert (result.evidence, result.witness) == ("interval", {"n": 2})


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("excess", "verdict"), [(0, "survived"), (1, "refuted")])
def test_choosing_the_worst_instance_raises_no_false_alarm(seed, excess, verdict):
    def tight(x):
        return tc.with_probability(1 - x, lambda draw: tc.ge(draw.uniform(), x + 0.08 * excess))

    assert check(tight, {"x": tc.Real(0.05, 0.5)}, seed=seed).verdict == verdict


@pytest.mark.parametrize(("failures", "trials"), [(1, 5), (30, 100), (700, 5000)])
def test_the_binomial_tail(failures, trials):
    expected = scipy.stats.binom.sf(failures - 1, trials, 0.1)
    assert binomial_tail(failures, trials, Fraction(1, 10)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("sign", "verdict"), [(1, "survived"), (-1, "error")])
def test_a_proof_must_reduce_to_zero(sign, verdict):
    def square(x):
        return tc.eq((x + 1) ** 2, x**2 + 2 * x + 1)

    def proof():
        """Expands the square."""
        x = sympy.Symbol("x")
        return (x + 1) ** 2 - (x**2 + sign * 2 * x + 1)

    result = check(square, proof=proof)
    assert result.verdict == verdict
    assert result.proof == ("Expands the square." if sign == 1 else None)


def test_a_script_that_checks_its_own_claims(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import theorycheck as tc\n"
        "C = 1 / 3\n"
        "@tc.Paper('P').claim('L')\n"
        "@tc.forall(x=tc.Real(0, 1))\n"
        "def f(x):\n"
        "    return tc.le(x, C)\n"
        "open('log', 'a').write('once')\n"
        "print(tc.check(f, effort='quick').sides.rhs)\n"
    )
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "1/3\n"
    assert (tmp_path / "log").read_text() == "once"
