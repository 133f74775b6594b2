"""What each relation means in exact numbers, and what stops an exact run."""

import math
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact
from theorycheck.arithmetic.mode import PRECISIONS, Run, Trace
from theorycheck.decide.exact_run import attempt, exact_run
from theorycheck.decide.judge import certify
from theorycheck.decide.statements import Question, Trial


def sides(certificate):
    return certificate.sides().lhs, certificate.sides().rhs


def hidden_two():
    return np.sqrt(2) * np.sqrt(2)


def third(rng):
    return 1 / 3


@pytest.mark.parametrize("name", ["le", "lt", "ge", "gt", "eq"])
def test_a_relation_fails_where_the_comparison_is_false(ask, name):
    for a in (0, 1, 2):
        certificate = certify(ask(lambda x: getattr(tc, name)(x, 1), x=a))
        assert certificate.status == ("holds" if getattr(a, f"__{name}__")(1) else "violated")
        assert sides(certificate) == (str(a), "1")
        assert certificate.evidence == "exact"


@pytest.mark.parametrize(
    ("function", "status"),
    [
        (lambda: tc.le(np.inf, 1), "violated"),
        (lambda: tc.le(np.inf, np.inf), "holds"),
        (lambda: tc.lt(np.inf, np.inf), "holds"),
        (lambda: tc.eq(np.inf, -np.inf), "violated"),
        (lambda: tc.le(np.nan, 1), "undefined"),
        (lambda: tc.lesssim(0, np.nan), "undefined"),
        (lambda: tc.le(2, 1 / 0), "undefined"),
        (lambda: tc.lesssim(1000, 1), "holds"),
        (lambda: tc.lesssim(0, 0), "holds"),
        (lambda: tc.lesssim(-1, 0), "holds"),
        (lambda: tc.lesssim(np.inf, np.inf), "holds"),
        (lambda: tc.lesssim(0.5, 0), "violated"),
        (lambda: tc.lesssim(1, -1), "violated"),
        (lambda: tc.lesssim(np.inf, 1), "violated"),
        (lambda: [], "rejected"),
        (lambda: tc.le(np.zeros(0), -1), "rejected"),
        (lambda: tc.assume(tc.le(1, 0)), "rejected"),
    ],
)
def test_infinities_hidden_constants_and_empty_claims(ask, function, status):
    question = ask(function)
    certificate = certify(question)
    assert (certificate.status, certificate.question) == (status, question)


def test_the_worst_failure_is_shown_with_its_place_and_quantities(ask):
    def claim(x):
        tc.record(total=x.sum())
        return [tc.le(x, 10), tc.ge(x, 4), tc.lt(0, 1)]

    shown = certify(ask(claim, x=[[5, 3], [1, 2]])).sides()
    assert (shown.relation, shown.lhs, shown.rhs) == (">=", "1", "4")
    assert (shown.part, shown.entry, shown.quantities) == (1, [1, 0], {"total": "11"})


@pytest.mark.parametrize(
    ("function", "place"),
    [
        (lambda: tc.le([1, 90], [2, 100]), 1),  # The margin is relative.
        (lambda: tc.le([200, 3], [100, 1]), 1),
        (lambda: tc.le([1, 0.09], [2, 0.1]), 1),
        (lambda: tc.le([-100, -1], [-90, 1]), 0),
        (lambda: tc.eq([2, 1], [1, 5]), 1),
        (lambda: tc.le([0, 1], [0, 100]), 1),
        (lambda: tc.le([-1, 0], [1, 0]), 0),
        (lambda: tc.le([0, -1], [0, 1]), 0),
        (lambda: tc.le([1, 1], [np.inf, 100]), 1),
        (lambda: tc.le([-np.inf, 1], [1, 100]), 1),
        (lambda: tc.le([100, np.inf], [1, 1]), 1),
        (lambda: tc.lt([1, 2], [1.5, 2]), 1),
        (lambda: tc.lesssim([5, 1], [-np.inf, 0]), 0),
    ],
)
def test_the_closest_entry_has_the_largest_relative_margin(ask, function, place):
    assert certify(ask(function)).closest.index == (place,)


@pytest.mark.parametrize(
    ("function", "ratio"),
    [
        (lambda: tc.le(0.25, 0.5), 0.5),
        (lambda: tc.ge(1, 4), 4),
        (lambda: tc.le(0, 0), 0),
        (lambda: tc.le(-1, 2), 0),
        (lambda: tc.le(1, np.inf), 0),
        (lambda: tc.le(1, -np.inf), math.inf),
        (lambda: tc.le(1, 0), math.inf),
        (lambda: tc.le(np.inf, 1), math.inf),
    ],
)
def test_the_ratio_is_the_smaller_side_over_the_larger(ask, function, ratio):
    assert certify(ask(function)).closest.approximate_ratio() == ratio


def test_the_precision_rises_until_the_sides_part(ask):
    certificate = certify(ask(lambda: tc.le(hidden_two(), 2 - 1e-60)))
    assert (certificate.status, certificate.evidence) == ("violated", "interval")
    assert certificate.precision == PRECISIONS[1]


@pytest.mark.parametrize(
    "function",
    [
        lambda: tc.lt(np.sqrt(2), np.sqrt(2)),
        lambda: tc.le(2 if np.sqrt(2) > 1 else 0, 1),
        lambda: tc.le(np.inf, np.sqrt(2)),
        lambda: tc.ge(np.sqrt(2), np.inf),
    ],
)
def test_evidence_that_rests_on_a_ball_says_so(ask, function):
    certificate = certify(ask(function))
    assert (certificate.status, certificate.evidence) == ("violated", "interval")


@pytest.mark.parametrize("name", ["le", "lt", "eq"])
def test_sides_that_no_precision_parts_refute_nothing(ask, name):
    certificate = certify(ask(lambda: getattr(tc, name)(hidden_two(), 2)))
    assert certificate.status == "holds" and not certificate.run.assumed_tie


def test_a_run_that_assumed_a_tie_confirms_no_violation(ask):
    def true_claim():
        tc.assume(hidden_two() > 2 - 1e-60)  # This needs precision, but is no tie.
        # Floats and every precision take these for equal, so both runs take the wrong branch.
        is_above = np.sqrt(2) + np.exp(-10_000) > np.sqrt(2)
        return tc.ge(1 if is_above else 0, 1)

    question = ask(true_claim)
    certificate = certify(question)
    assert (certificate.status, certificate.question) == ("unknown", question)
    assert "too close" in certificate.why and "is_above =" in certificate.why


def test_tiny_numbers_get_more_precision_before_they_are_taken_for_a_tie(ask):
    question = ask(lambda: tc.le(int(hidden_two() * 1e-100 > (2 - 1e-60) * 1e-100), 0))
    assert exact_run(question).status == "violated"


def test_a_run_that_assumed_a_tie_may_find_that_the_claim_holds(ask):
    certificate = certify(ask(lambda: tc.le(0 if hidden_two() == 2 else 2, 1)))
    assert certificate.status == "holds" and certificate.run.assumed_tie


def test_a_ball_that_stays_too_wide_leaves_the_claim_unknown(ask):
    question = ask(lambda: tc.le((hidden_two() - 2) * 10**3000, 1))
    certificate = certify(question)
    assert (certificate.status, certificate.question) == ("unknown", question)
    assert "too close" in certificate.why


def test_what_has_no_exact_form_is_named_with_advice(ask):
    refused = certify(ask(lambda: tc.le(np.random.rand(), -1)))
    assert refused.status == "unknown" and "np.random.rand()" in refused.why
    assert "own functions" not in refused.why
    broken = certify(ask(lambda: tc.le([][0], -1)))
    assert broken.status == "unknown" and "IndexError" in broken.why
    assert "own functions" in broken.why


def test_an_instance_outside_the_domain_refutes_nothing(claim_of):
    claim = claim_of(lambda n, x: tc.le(n + x, 0), n=tc.Size(1, 3), x=tc.Real(0, 1))
    outside = certify(Question(claim, {"n": 1, "x": exact(2)}))
    assert outside.status == "unknown" and "outside its domain" in outside.why
    too_large = Question(claim, {"n": 4, "x": exact(1)})
    assert certify(too_large).status == "unknown"
    in_family = certify(replace(too_large, is_member=True))
    assert (in_family.status, in_family.beyond) == ("violated", {"n": 3})


def test_a_built_variable_is_built_exactly(claim_of):
    inner = tc.Built(lambda n: n / 10, n=tc.Index(5))
    outer = tc.Built(lambda tenths: tenths + 0.2, tenths=inner)
    claim = claim_of(lambda x: tc.eq(x, 0.3), x=outer)
    certificate = certify(Question(claim, {"x.tenths.n": exact(1)}))
    assert (certificate.status, sides(certificate)) == ("holds", ("3/10", "3/10"))


# Trials


@pytest.mark.parametrize(("claimed", "status"), [(F(8, 9), "holds"), (F(9, 10), "violated")])
def test_a_probability_is_summed_over_the_outcomes(ask, claimed, status):
    def claim(p, q):
        return tc.with_probability(q, lambda draw: tc.le(draw.binomial(2, p), 1))

    certificate = certify(ask(claim, p=F(1, 3), q=claimed))
    assert (certificate.status, sides(certificate)) == (status, ("8/9", str(claimed)))


def test_a_traced_probability_comes_from_the_sides_of_each_failed_outcome(ask):
    question = ask(lambda: tc.with_probability(1, lambda draw: tc.le(draw.bernoulli(0.5) + 2, 2)))
    origins = []
    trace = Trace(keep_whole=lambda whole, origin: origins.append(origin) or whole)
    attempt(question, Run(trace=trace), PRECISIONS[0])
    assert origins == [("indicator", 1, 3, 2)]


def test_an_undefined_side_is_named_as_the_cause(ask):
    assert certify(ask(lambda: tc.le(np.nan, 1))).why.count("a side is undefined") == 1


def test_an_outcome_fails_if_any_relation_does_and_not_if_its_hypothesis_does(ask):
    def trial(draw):
        face = draw.categorical(np.ones(5) / 5)
        tc.assume(face != 0)
        return [tc.ge(face, 2), tc.le(face, 3)]

    assert sides(certify(ask(lambda: tc.with_probability(1, trial)))) == ("3/5", "1")


@pytest.mark.parametrize(
    ("claimed", "expected"),
    [
        (F(1), ("1", "0")),
        (F(4, 5), ("6", "2")),
        (F(7, 10), ("6", "2")),
        (F(3, 5), ("1/2", "1")),
        (F(2, 5), ("-1", "-1")),
        (F(0), ("0", "1")),
    ],
)
def test_a_hidden_constant_must_cover_an_event_of_the_claimed_probability(ask, claimed, expected):
    def trial(draw):
        outcomes = [(0.5, 1), (-1, -1), (1, 0), (5, np.inf), (6, 2)]
        return tc.lesssim(*outcomes[draw.categorical(np.ones(5) / 5)])

    certificate = certify(ask(lambda q: tc.with_probability(q, trial), q=claimed))
    assert sides(certificate) == expected
    assert certificate.status == ("violated" if claimed == 1 else "holds")


def test_a_trial_from_outside_the_claim_is_run_exactly_too(ask):
    def trial(draw):
        return tc.le(math.ceil(0.07 * 100), 7)  # 8 in floats.

    question = ask(lambda: tc.with_probability(1, trial))
    assert certify(question).status == "holds"
    assert certify(replace(question, trial=Trial(0, 0, 0))).status == "holds"


def test_a_trial_with_one_outcome_may_hide_a_constant(ask):
    certificate = certify(ask(lambda: tc.with_probability(1, lambda draw: tc.lesssim(3, 2))))
    assert sides(certificate) == ("3", "2")


def test_outcomes_that_differ_on_hiding_a_constant_mean_nothing(ask):
    def trial(draw):
        return tc.lesssim(1, 0) if draw.bernoulli(0.5) else tc.le(1, 0)

    certificate = certify(ask(lambda: tc.with_probability(1, trial)))
    assert certificate.status == "undefined" and "hide a constant" in certificate.why


def test_an_expectation_compares_the_means(ask):
    def claim(p):
        return [tc.le(0, 1), tc.in_expectation(lambda draw: tc.le(draw.bernoulli(p), 0.5))]

    assert certify(ask(claim, p=F(1, 2))).status == "holds"
    certificate = certify(ask(claim, p=F(2, 3)))
    assert (certificate.status, sides(certificate)) == ("violated", ("2/3", "1/2"))


def test_a_trial_that_cannot_be_enumerated_is_left_out(ask):
    def claim(x):
        return [tc.with_probability(1, lambda draw: tc.le(draw.uniform(), -1)), tc.le(x, 1)]

    question = ask(claim, x=0)
    assert (certify(question).status, certify(question).question) == ("sampled", question)
    assert certify(ask(claim, x=2)).status == "violated"


@pytest.mark.parametrize("part", [-1, 0, 2])
def test_only_a_statement_about_a_trial_can_be_sampled(ask, part):
    question = ask(lambda: [tc.le(1, 0), tc.with_probability(1, lambda draw: tc.le(1, 0))])
    certificate = certify(replace(question, trial=Trial(part, 0, 0)))
    assert certificate.status == "unknown" and f"relation {part + 1} " in certificate.why


@pytest.mark.parametrize(
    ("trial", "status"),
    [
        (lambda draw: tc.ge(draw.simulate(third), 1 / 3), "holds"),
        (lambda draw: tc.ge(draw.simulate(third), 0.34), "violated"),
        (lambda draw: tc.le(int(draw.simulate(third) < 1 / 3), 0), "unknown"),
    ],
)
def test_a_simulation_refutes_nothing_within_its_rounding(ask, trial, status):
    question = replace(ask(lambda: tc.with_probability(1, trial)), trial=Trial(0, 0, 0))
    certificate = certify(question)
    assert (certificate.status, certificate.question) == (status, question)
    if status == "unknown":
        assert "too close" in certificate.why and "is rounded" in certificate.why
