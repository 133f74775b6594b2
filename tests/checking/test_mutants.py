"""Mutants of true claims whose needed parts are known."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.checking import inquiry
from theorycheck.claims.loading import load_paper
from theorycheck.claims.relations import Rejected

PAPERS = Path(__file__).parents[1] / "papers"


@cache
def paper():
    return load_paper(PAPERS / "with_mutants.py")


def claim_called(name):
    return next(claim for claim in paper().claims if claim.name == name)


@cache
def result_of(name):
    result = tc.check(claim_called(name), effort="quick")
    assert result.verdict == "survived"
    return result


def outcomes(name, *kinds):
    mutants = [m for m in result_of(name).mutants if not kinds or m.kind in kinds]
    return [{m.without for m in mutants if m.caught == caught} for caught in (True, False)]


def check(function, **variables):
    options = variables.pop("options", {})
    claim = tc.Paper("P").claim("L", **options)(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


@pytest.mark.parametrize(
    ("name", "needed", "idle"),
    [
        ("inline", {"H * H * np.sqrt(T) * tc.norm(x)", "H", "np.sqrt(T)"}, {"H * m", "m"}),
        ("in_a_method", {"self.H**2", "T"}, {"3 * T", "3"}),
        ("hoeffding", {"deviation"}, {"1 / n**2"}),
        ("variance", {"a**2 * n", "a**2", "n"}, {"0.5"}),
        ("hidden", {"np.log(T)", "np.log(1 / delta)"}, {"K", "H"}),
        ("constant_in_s", {"T"}, {"S"}),
        ("shrinking_factors", set(), {"2"}),
        ("matrices", {"A @ A", "B @ B"}, {"np.eye(d)"}),
        ("lower_bound", {"2"}, {"x"}),
    ],
)
def test_what_is_needed_is_caught_and_what_is_idle_is_not(name, needed, idle):
    caught, missed = outcomes(name)
    assert needed <= caught and idle <= missed


def test_each_mutant_is_named_as_the_user_wrote_it():
    for claim in paper().claims:
        for mutant in result_of(claim.name).mutants:
            file, line = mutant.place.split(":")
            lines = (PAPERS / file).read_text().splitlines(keepends=True)
            assert mutant.without in "".join(lines[int(line) - 1 :])


def test_powers_are_lowered_and_equal_factors_are_one_mutant():
    assert outcomes("in_a_method", "power") == [{"self.H**2"}, set()]
    assert outcomes("inline", "power") == [{"np.sqrt(T)"}, set()]
    assert [m.caught for m in result_of("inline").mutants if m.without == "H"] == [True, False]


def test_a_slip_that_cannot_make_the_claim_false_is_no_mutant():
    assert outcomes("shrinking_factors") == [set(), {"2"}]
    assert "4" not in set.union(*outcomes("hidden"))


def test_rounding_catches_nothing():
    def cancelling(x):
        spare = 7
        return tc.le((1 - np.cos(x)) / x**2, 0.5 + spare)

    x = np.geomspace(1e-9, 1e-5)
    assert ((1 - np.cos(x)) / x**2).max() > 0.55
    result = check(cancelling, x=tc.Real(1e-9, 1e-5, log=True))
    assert [(m.without, m.caught) for m in result.mutants] == [("0.5", False), ("spare", False)]


def test_a_needed_hypothesis_keeps_its_counterexample():
    assert outcomes("hypotheses", "hypothesis") == [
        {"tc.ge(x, 0)", "tc.le(y, 1)", "tc.assume(n > 1)"},
        {"tc.le(x, 1.5)", "tc.assume(tc.gt(g, 0))"},
    ]
    for mutant in result_of("hypotheses").mutants:
        if mutant.witness:
            x, y, g, n = (Fraction(mutant.witness[name]) for name in "xygn")
            assert x * y > x or n * n < 2 * n - g
            assert [x >= 0, y <= 1, x <= 1.5, n > 1, g > 0].count(False) == 1
    assert "the loss of the hypothesis `x >= 0`" in result_of("hypotheses").reason
    with pytest.raises(Rejected):
        claim_called("hypotheses")(x=-1, y=0, g=1, n=2)


def test_a_hypothesis_that_keeps_the_claim_finite_is_dropped_with_care():
    assert outcomes("guarded", "hypothesis")[0] == set()


def steps_to_zero(g, rng):
    error = 1.0
    while error > 0.01:
        error = min(error * g, 1)
    return 1


def test_a_simulation_that_needs_a_hypothesis_to_end():
    def simulated(g):
        tc.assume(tc.le(g, 0.5))
        return tc.with_probability(0.9, lambda draw: tc.le(draw.simulate(steps_to_zero, g), 1))

    result = check(simulated, g=tc.Real(0, 2))
    assert result.verdict == "survived" and [m.caught for m in result.mutants] == [False]


def test_a_costly_probability_gets_enough_trials_at_its_examples():
    def needle(n, x):
        def trial(draw):
            return tc.le(draw.uniform() * (n == 314_159), 0.2 + x)

        return tc.with_probability(0.5, trial)

    options = {"examples": [{"n": 314_159, "x": 1}], "cost": 20}
    result = check(needle, n=tc.Size(1, 10**6), x=tc.Real(1, 2), options=options)
    assert result.verdict == "survived"
    assert {m.without: m.caught for m in result.mutants}["x"]


def test_an_example_can_show_that_a_hypothesis_is_needed():
    def needle(n, x):
        tc.assume(tc.ge(x, 1))
        return tc.with_probability(0.5, lambda draw: tc.le(draw.uniform() * (n == 314_159), x))

    options = {"examples": [{"n": 314_159, "x": 0.1}], "cost": 20}
    result = check(needle, n=tc.Size(1, 10**6), x=tc.Real(0, 2), options=options)
    assert [m.caught for m in result.mutants if m.kind == "hypothesis"] == [True]


def test_a_survivor_that_caught_nothing_is_untested_and_names_the_range():
    result = result_of("short_range")
    assert result.is_untested and "Untested" in result.reason
    assert "widen the range of T" in result.reason
    assert not result_of("inline").is_untested and "widen" not in result_of("inline").reason
    assert "It never needed the term `H * m`: that part is untested" in result_of("inline").reason
    assert "widen the range of H" in result_of("hidden").reason


def test_a_helper_of_both_sides_is_no_part_of_the_bound():
    def length(x):
        return np.sqrt((2 * x * x).sum())

    def triangle(x, y):
        return tc.le(length(x + y), length(x) + length(y))

    result = check(triangle, x=tc.Ball(2), y=tc.Ball(2))
    assert {(m.without, m.caught) for m in result.mutants} == {
        ("length(x)", True),
        ("length(y)", True),
    }


def test_an_array_that_changes_in_place_is_not_taken_apart():
    def overwritten(x):
        bound = 5 * x + 1
        bound[:] = 7
        return tc.le(x, bound)

    assert check(overwritten, x=tc.Real(0, 1, shape=2)).mutants == []


@pytest.mark.parametrize("is_guided", [True, False])
def test_mutants_lead_the_search_to_a_regime_that_it_had_missed(is_guided, monkeypatch):
    def late(T, a, b, c, e, x):
        """False only where the term in T outweighs the others."""
        return tc.le(2 * x * T, T + 9 * a * b * c * e)

    if not is_guided:
        monkeypatch.setattr(inquiry, "follow", lambda *arguments: iter(()))
    sizes = {name: tc.Size(10, 10**6) for name in "abce"}
    result = check(late, T=tc.Size(1, 10**5), **sizes, x=tc.Real(0, 1), options={"cost": 100})
    assert result.verdict == ("refuted" if is_guided else "survived")


def test_a_trivial_equality_is_not_taken_for_a_tight_bound():
    def by_far(n, x):
        """An equality at n = 1, and otherwise slack by a factor of n."""
        return tc.le(x @ x, n * (x @ x))

    [power] = check(by_far, n=tc.Size(1, 8), x=tc.Real(0, 1, shape="n")).power
    assert power.ratio == pytest.approx(1 / 2) and power.at_largest == pytest.approx(1 / 8)
    assert "tight" not in power.summary and "would have caught" not in power.summary


def test_the_climbs_that_reach_the_best_value_are_counted():
    def two_hills(x, y):
        hills = np.exp(-80 * (x - 0.2) ** 2) + 2 * np.exp(-80 * (x - 0.8) ** 2)
        return tc.le(hills * (1 - (y - 0.5) ** 2), 4)

    [power] = check(two_hills, x=tc.Real(0, 1), y=tc.Real(0, 1)).power
    assert power.ratio == pytest.approx(0.5, rel=1e-3)
    assert 0.2 < power.reached / power.climbs < 0.9


def test_slack_is_that_of_the_closest_instance():
    def vanishing(x):
        return tc.le(np.exp(-700 * x) * 1e-20, 1)

    [power] = check(vanishing, x=tc.Real(0, 1)).power
    assert power.ratio == pytest.approx(1e-20) and "over a million" in power.summary


def test_the_items_of_a_summed_list_are_terms():
    def listed(x, y):
        terms = [2 * x**2, 2 * y**2, 1 / 8]
        return tc.le((x + y) ** 2, sum(terms))

    mutants = check(listed, x=tc.Real(0, 1), y=tc.Real(0, 1)).mutants
    terms = {each.without: each.caught for each in mutants if each.kind == "term"}
    assert terms == {"2 * x**2": True, "2 * y**2": True, "1 / 8": False}


def test_a_gross_failure_of_a_sampled_mean_is_caught():
    def largest(n):
        bound = np.sqrt(2 * np.log(2 * n))
        return tc.in_expectation(lambda draw: tc.le(abs(draw.normal(size=n)).max(), bound))

    mutants = check(largest, n=tc.Size(50, 100)).mutants
    [outer_two] = [each for each in mutants if "`2` of `2 * np.log" in each.words]
    assert outer_two.caught


def test_a_hypothesis_that_is_needed_only_far_from_equality():
    def hedge(K, losses, eta):
        tc.assume(tc.ge(eta * losses, -1))
        weights, paid, bound = np.ones(K), 0, np.log(K) / eta
        for loss in losses:
            p = weights / weights.sum()
            paid, bound = paid + p @ loss, bound + eta * (p @ loss**2)
            weights = weights * np.exp(-eta * loss)
        return tc.le(paid - losses.sum(axis=0).min(), bound)

    losses = tc.Real(-3, 1, shape=("T", "K"))
    result = check(hedge, T=tc.Size(1, 10), K=tc.Size(2, 5), losses=losses, eta=tc.Real(0.01, 3))
    assert [each.caught for each in result.mutants if each.kind == "hypothesis"] == [True]


@pytest.mark.parametrize("power", [1, 0.5])
def test_a_ratio_that_rises_only_at_the_end_of_its_range_is_pointed_out(power):
    def late(T):
        return tc.lesssim(np.sqrt(T) + T**power / 1000, np.sqrt(T) * np.log(T))

    result = check(late, T=tc.Size(3, 10**6))
    assert result.verdict == "survived"
    assert ("still rising at the largest T" in result.reason) == (power == 1)


def test_a_part_that_was_barely_tried_is_not_called_unneeded():
    def tail(t):
        density = np.exp(-t * t / 2) / 3
        return tc.in_expectation(lambda draw: tc.ge(draw.normal() > t, t / (1 + t * t) * density))

    result = check(tail, t=tc.Real(0, 12))
    assert "Too few instances were tried without" in result.reason
    assert "never needed" not in result.reason


def test_an_identity_with_0_would_catch_no_factor():
    assert "any other factor" in check(lambda x: tc.eq(x + x, 2 * x), x=tc.Real(0, 1)).reason
    assert "any term that is not 0" in check(lambda x: tc.eq(x - x, 0), x=tc.Real(0, 1)).reason
