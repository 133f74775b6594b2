"""A hidden constant fails only if it still does with its bound's logarithms at least 1."""

import math
import operator
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact, exact_mode
from theorycheck.arithmetic.mode import current_run
from theorycheck.decide.exact_run import exact_run
from theorycheck.decide.judge import certify
from theorycheck.decide.logarithms import generously
from theorycheck.decide.statements import Trial


def third(rng):
    return 1 / 3


def is_raised():
    """Whether this is the run in which logarithms are raised."""
    run = current_run()
    return bool(run and run.read_logarithm and not run.trace)


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        (lambda x: np.log(x), 1),
        (lambda x: np.log(x + 20), math.log(21)),
        (lambda x: np.log(x / 2), 1),
        (lambda x: 3 * np.log(x) ** 2, 3),
        (lambda x: np.sqrt(np.log(x) / 4), 0.5),
        (lambda x: np.log(np.log(x + 1)), 1),
        (lambda x: np.log(x) + np.log(x), 2),
        (lambda x: x * np.log(x), 1),
        (lambda x: math.ceil(np.log(x)), 1),
        (lambda x: math.floor(np.log(x)), 1),
        # Minus a logarithm below 0 is the logarithm of a reciprocal.
        (lambda x: -np.log(x), 1),
        (lambda x: 5 - np.log(x / 2), 6),
        (lambda x: -2 * np.log(x), 2),
        (lambda x: np.log(x) * -2, 2),
        (lambda x: np.log(x) / -2, 0.5),
        (lambda x: -(2 * np.log(x)), 2),
        (lambda x: -(np.log(x) + 1), 0),
        (lambda x: 0 - (0 - np.log(x)), 1),
        (lambda x: np.log(x) - 5, -4),
        (lambda x: -np.maximum(np.log(x), -5), 1),
        (lambda x: -np.minimum(np.log(x), 5), 1),
        (lambda x: np.sqrt(-np.log(x)), 1),
        (lambda x: np.log(x) * np.log(x), 1),
        (lambda x: np.log(x) - np.log(x + 1), 0),
        (lambda x: -np.log(x) * np.log(x / 2), 1),
        (lambda x: np.log10(x), 1),
        (lambda x: math.log(x, 8), 1),
        (lambda x: float(np.log(x)), 1),
        # The first precision cannot tell this factor's sign.
        (lambda x: np.log(x) * ((np.sqrt(2) ** 2 - 2) * 1e60 + 1), 1),
        (lambda x: -np.log(np.sqrt(2) ** 2 / 2), 1),
        # The wrong sign leaves this one undefined.
        (lambda x: max(np.sqrt(-np.log(x)), 0), 1),
        (lambda x: np.log(x) + x + x, 3),
        # A bound is never lowered.
        (lambda x: 1 / np.log(x + 1), 1 / math.log(2)),
        (lambda x: np.sqrt(0.5 - np.log(x) ** 2), math.sqrt(0.5)),
        (lambda x: x, 1),
    ],
)
def test_the_bound_is_read_with_logarithms_of_at_least_1(ask, bound, expected):
    question = ask(lambda x: tc.lesssim(1, bound(x)), x=1)
    generous = generously(exact_run(question))
    assert generous.question is question
    assert generous.closest.rhs.approximately() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("bound", "is_mean"),
    [
        (lambda p, q: -(p * np.log(p)).sum(), True),
        (lambda p, q: (np.log(p / q) * p).sum(), True),
        (lambda p, q: (p * np.log(p) - p * np.log(q)).sum(), True),
        (lambda p, q: (-p * np.log(p)).sum(), True),
        (lambda p, q: np.sqrt((p * np.log(p / q)).sum() / 2), True),
        (lambda p, q: sum(-(w * np.log(w)) for w in p), True),
        (lambda p, q: (np.log(np.exp(p)) * np.log(1 + p)).sum(), False),
        (lambda p, q: (p * np.log(p * q)).sum(), True),
        (lambda p, q: (p * (2 * np.log(p / q))).sum(), True),
        (lambda p, q: (p * np.log(1 + q)).sum(), False),
        (lambda p, q: (p / 2 * np.log(1 + p)).sum(), False),
        (lambda p, q: ((p - q) * np.log(p / q)).sum(), True),
        (lambda p, q: (p * np.log(p / q) / np.log(2)).sum(), True),
        (lambda p, q: (4 * p * np.log(1 + p)).sum(), True),
        (lambda p, q: (1 + p[0]) * np.log(1 + p[0]) + p[1] * np.log(p[1]), False),
        (lambda p, q: sum(w * np.log(1 + w) for w in (6 * p[0], p[0], p[0] + 0, p[0] * 0)), False),
    ],
)
def test_a_mean_of_logarithms_stays_as_it_is(ask, bound, is_mean):
    question = ask(lambda p, q: tc.lesssim(1, bound(p, q)), p=[F(1, 4), F(3, 4)], q=[F(1, 2)] * 2)
    written = exact_run(question)
    gain = generously(written).closest.rhs.approximately() - written.closest.rhs.approximately()
    assert gain == pytest.approx(0) if is_mean else gain > 0.1


@pytest.mark.parametrize("step", [operator.add, operator.mul])
def test_a_number_that_is_used_twice_is_visited_once(ask, step):
    def claim(n):
        bound = np.log(n)
        for _ in range(50):
            bound = step(bound, bound)
        return tc.lesssim(1, bound)

    assert certify(ask(claim, n=1)).is_at_edge


def test_a_claim_that_holds_as_written_is_not_at_an_edge(ask):
    assert not certify(ask(lambda n: tc.lesssim(1, np.log(n)), n=2)).is_at_edge


def test_what_was_rounded_stays_so_when_the_logarithms_are_raised(ask):
    def claim(n):
        def trial(draw):
            return tc.lesssim(1, [draw.simulate(third) - 1 / 3, np.log(n) - 2])

        return tc.with_probability(1, trial)

    certificate = certify(replace(ask(claim, n=1), trial=Trial(0, 0, 0)))
    assert (certificate.status, certificate.closest.index) == ("violated", (1,))


def test_a_simulated_law_has_a_mean_too(ask):
    def trial(draw):
        p = draw.simulate(third)
        return tc.lesssim(1, -p * np.log(p) - (1 - p) * np.log(1 - p))

    written = exact_run(replace(ask(lambda: tc.with_probability(1, trial)), trial=Trial(0, 0, 0)))
    assert generously(written).sides() == written.sides()


def test_a_failure_at_the_edge_of_a_logarithm_is_none(ask):
    certificate = certify(ask(lambda n: tc.lesssim(1, np.log(n)), n=1))
    assert (certificate.status, certificate.is_at_edge) == ("holds", True)
    assert (certificate.sides().rhs, certificate.closest.fails) == ("0", False)


@pytest.mark.parametrize(
    ("function", "place", "rhs"),
    [
        (lambda n: tc.lesssim(1, (n - 1) * np.log(n)), (0, []), "0"),
        (lambda n: tc.lesssim(1, np.log(n) - 2), (0, []), "-2"),
        (lambda n: tc.lesssim(1 + np.log(n), 0), (0, []), "0"),
        (lambda n: tc.lesssim(1, [np.log(n), 0, np.log(n)]), (0, [1]), "0"),
        (lambda n: [tc.lesssim(1, np.log(n)), tc.le(0.5, np.log(n))], (1, []), "0"),
    ],
)
def test_a_failure_that_remains_is_shown_with_its_sides_as_written(ask, function, place, rhs):
    certificate = certify(ask(function, n=1))
    shown = certificate.sides()
    assert (certificate.status, certificate.is_at_edge) == ("violated", False)
    assert ((shown.part, shown.entry), shown.rhs) == (place, rhs)


def test_the_left_side_keeps_its_logarithms(ask):
    generous = generously(exact_run(ask(lambda n: tc.lesssim(np.log(n), np.log(n)), n=1)))
    assert (generous.sides().lhs, generous.sides().rhs) == ("0", "1")


@pytest.mark.parametrize(
    "wrapper", [lambda trial: tc.with_probability(1, trial), tc.in_expectation]
)
def test_the_logarithms_in_a_trial_are_read_so_too(ask, wrapper):
    def claim(n):
        plain = tc.lesssim(1, np.log(n))
        return [plain, wrapper(lambda draw: tc.lesssim(draw.bernoulli(0.5), np.log(n)))]

    assert certify(ask(claim, n=1)).is_at_edge


def test_past_the_edge_a_trial_is_still_to_be_sampled(ask):
    def claim(n):
        return [tc.lesssim(1, np.log(n)), tc.in_expectation(lambda draw: tc.le(draw.normal(3), 1))]

    assert certify(ask(claim, n=1)).status == "sampled"


def test_a_tie_among_the_raised_logarithms_is_no_obstacle(ask):
    def claim(n):
        level = np.log(n)
        return tc.lesssim(1, level * (np.sqrt(1 + level) * np.sqrt(2) >= 2))

    assert certify(ask(claim, n=1)).is_at_edge


def test_the_logarithms_are_read_at_the_precision_that_the_claim_needs(ask):
    def claim(n):
        return tc.lesssim((np.sqrt(2) ** 2 - 2) * 1e60 + 1, (n - 1) * np.log(n))

    def branching(n):
        return tc.lesssim(1, np.log(n) * (np.sqrt(2) ** 2 * 10**400 > 2 * 10**400 - 1))

    assert certify(ask(claim, n=1)).status == "disputed"
    assert certify(ask(branching, n=1)).is_at_edge


@pytest.mark.parametrize(
    ("function", "why"),
    [
        (lambda n: tc.assume(not is_raised()) or tc.lesssim(1, np.log(n)), "a hypothesis fails"),
        (lambda n: tc.lesssim([1][is_raised()], np.log(n)), "IndexError"),
        (lambda n: [tc.lesssim(1, np.log(n))] * (1 + is_raised()), "ValueError"),
    ],
)
def test_a_claim_that_cannot_be_read_so_is_not_refuted(ask, function, why):
    question = ask(function, n=1)
    certificate = certify(question)
    assert (certificate.status, certificate.entries) == ("unknown", [])
    assert "at least 1" in certificate.why and why in certificate.why.rpartition("`")[2]
    assert generously(exact_run(question)).question is question


@pytest.mark.parametrize(
    ("x", "sign", "status"),
    [(F(1, 2), 1, "unknown"), (F(1, 2), -1, "holds"), (2, -1, "violated"), (2, 1, "holds")],
)
def test_a_logarithm_from_outside_the_claim_cannot_be_raised(ask, x, sign, status):
    with exact_mode():
        constant = exact(x).log()
    generous = generously(exact_run(ask(lambda: tc.lesssim(1, sign * constant))))
    assert generous.status == status
    assert ("outside the claim" in generous.why) == (status == "unknown")


def test_each_relation_gets_the_signs_that_suit_it(ask):
    question = ask(lambda n: [tc.lesssim(1, -np.log(n)), tc.lesssim(1, np.log(n))], n=1)
    assert certify(question).is_at_edge


def test_a_hypothesis_keeps_its_logarithms(ask):
    question = ask(lambda n: tc.assume(abs(np.log(n)) < 0.5) or tc.lesssim(1, np.log(n)), n=1)
    assert certify(question).is_at_edge


def test_the_signs_of_up_to_six_logarithms_are_tried(ask):
    def two(n):
        return np.log(n) - np.log(n)

    assert certify(ask(lambda n: tc.lesssim(1, two(n) + two(n) + two(n)), n=1)).is_at_edge
    seven = certify(ask(lambda n: tc.lesssim(1, two(n) + two(n) + two(n) + np.log(n)), n=1))
    assert seven.status == "unknown" and "too many" in seven.why


@pytest.mark.parametrize(("n", "why"), [(1, "the claim is undefined"), (2, "np.sqrt(0.5 -")])
def test_a_bound_that_is_undefined_under_every_sign_is_not_read(ask, n, why):
    question = ask(lambda n: tc.lesssim(1, max(np.sqrt(0.5 - np.log(n) ** 2), 0)), n=n)
    generous = generously(exact_run(question))
    assert generous.status == "unknown" and why in generous.why


@pytest.mark.parametrize(("T", "status"), [(1, "violated"), (2, "holds")])
def test_a_size_in_the_logarithms_makes_a_mean_a_rate(ask, T, status):
    def rate(T, p):
        return tc.lesssim(1, p @ np.log2(T * p / (T * p)))

    assert certify(ask(rate, {"T": tc.Size(0, 9)}, T=T, p=[F(1, 2)] * 2)).status == status


def test_a_base_or_a_zero_is_no_size(ask):
    def divergence(n, p):
        return tc.lesssim(1, p @ np.log2(p / p + 0))

    for n in (0, 2):
        assert (
            certify(ask(divergence, {"n": tc.Size(0, 9)}, n=n, p=[F(1, 2)] * 2)).status
            == "violated"
        )
