"""A probability over trials that cannot be enumerated: a binomial test at a frozen instance."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.claims import witnesses
from theorycheck.claims.draws import Sampler
from theorycheck.claims.floats import means_undefined
from theorycheck.claims.relations import Chance, Sides, as_list
from theorycheck.claims.trials import trial_relations
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.judge import acquit, certify
from theorycheck.decide.plain_run import in_numpy, with_ties_closed
from theorycheck.decide.statements import CLAIMED_PROBABILITY, Question, Trial, chance_at
from theorycheck.errors import InputError
from theorycheck.results import Trials

#: The chance that a true claim is refuted on statistical evidence, over all of its tests.
FALSE_ALARM_RATE = 1e-6
#: Of the trials that fail in floats alone, this many must be shown to fail by rounding.
_ACQUITTALS = 3


def binomial_tail(failures: int, trials: int, chance: Fraction) -> float:
    """An upper bound on P(Binomial(trials, chance) >= failures), in ball arithmetic."""
    if failures == 0 or chance >= 1:
        return 1.0
    if chance <= 0:
        return 0.0
    with exact_mode():
        p = arb(fmpq(chance.numerator, chance.denominator))
        term = arb.bin_uiui(trials, failures) * p**failures * (1 - p) ** (trials - failures)
        total = term
        for k in range(failures, trials):
            term *= (trials - k) * p / ((k + 1) * (1 - p))
            total += term
        return min(math.nextafter(float(total.upper()), math.inf), 1.0)


def allowed_failure(claimed: Any) -> Fraction:
    """1 minus the claimed probability, rounded up if it is irrational."""
    with exact_mode():
        allowed = 1 - exact(claimed)
        if allowed.is_ball:
            allowed = exact(allowed.value.upper().fmpq())
        fraction: Fraction = allowed.as_fraction()
        return fraction


def _chance_in_floats(question: Question, part: int) -> Chance:
    floats = witnesses.in_floats(question.claim.space, question.instance)
    chance = chance_at(as_list(question.claim.run(floats)), part)
    if chance.at_least is None:
        raise InputError(f"relation {part + 1} of the claim is about a mean, not a probability")
    return chance


def _fails_in_floats(relation: Sides) -> bool:
    small, large = with_ties_closed(relation).ordered()
    if relation.is_hidden:
        return bool(np.any((small > 0) & ((large <= 0) | (small == math.inf))))
    if relation.comparison == "==":
        return bool(np.any(small != large))
    return bool(np.any(small >= large if relation.is_strict else small > large))


def _failing_in_floats(chance: Chance, seed: int, count: int) -> Iterator[int]:
    for number in range(count):
        try:
            if any(map(_fails_in_floats, trial_relations(chance.trial, Sampler(seed, number)))):
                yield number
        except Exception as error:
            if not means_undefined(error):
                raise


def replayed(
    question: Question, part: int, seed: int, count: int, suspects: list[int], level: float
) -> Certificate:
    """Violated if enough of the suspected trials fail in both runs to pass the test's level."""
    failures: dict[int, Certificate] = {}
    doubts, acquitted = [], 0
    for number in suspects:
        certificate = certify(replace(question, trial=Trial(part, seed, number), findings=None))
        if certificate.status in ("holds", "rejected") and acquitted < _ACQUITTALS:
            certificate, acquitted = acquit(certificate), acquitted + 1
        if certificate.status == "violated":
            failures[number] = certificate
        elif certificate.status in ("unknown", "disputed"):
            doubts.append(certificate)
            if len(doubts) > len(failures) + 10:
                break
    if failures:
        first = next(iter(failures.values()))
        with in_numpy():
            plain = float(to_float(_chance_in_floats(question, part).at_least))
        allowed = allowed_failure(first.quantities[CLAIMED_PROBABILITY])
        if not math.isclose(1 - plain, allowed, rel_tol=1e-6, abs_tol=1e-13):
            why = f"the exact run claims {float(1 - allowed):.6g} as the probability"
            return replace(first, status="disputed", why=f"{why}, and NumPy {plain:.6g}")
        if (p_value := binomial_tail(len(failures), count, allowed)) <= level:
            first.trials = Trials(
                seed=seed,
                count=count,
                part=part,
                failures=list(failures),
                allowed=str(allowed),
                p_value=p_value,
                first_failure=first.sides(),
            )
            return first
    return doubts[0] if doubts else Certificate(question, "sampled")


def binomial_test(
    question: Question, part: int, seed: int, count: int, level: float
) -> Certificate:
    """The instance and the count must be fixed before any trial with this seed is seen."""
    with in_numpy():
        chance = _chance_in_floats(question, part)
        suspects = list(_failing_in_floats(chance, seed, count))
    roughly_allowed = Fraction(1 - float(np.clip(to_float(chance.at_least), 0, 1)))
    if binomial_tail(len(suspects), count, roughly_allowed) > level:
        return Certificate(question, "sampled")
    return replayed(question, part, seed, count, suspects, level)
