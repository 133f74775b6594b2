"""Call a claim's function and collect what it states. Both runs go through here."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from theorycheck.arithmetic import Number
from theorycheck.claims.averages import integrated
from theorycheck.claims.draws import NeedsDraw, Sampler, TooManyOutcomes, outcomes
from theorycheck.claims.paper import Claim
from theorycheck.claims.quantifiers.findings import Finding, Following
from theorycheck.claims.quantifiers.problems import holding, solver
from theorycheck.claims.relations import Chance, Sides, as_list, recorded
from theorycheck.claims.space import Instance
from theorycheck.claims.trials import trial_relations
from theorycheck.errors import InputError

#: A trial with more outcomes than this is tested on samples.
MAX_OUTCOMES = 20_000
CLAIMED_PROBABILITY = "claimed probability"


class Trial(NamedTuple):
    """One sampled trial of the claim's relation number `part`."""

    part: int
    seed: int
    number: int


@dataclass(frozen=True)
class Question:
    """Does the claim fail at this exact instance, or in this trial there?"""

    claim: Claim
    instance: Instance
    trial: Trial | None = None
    #: In a member of the claim's family, a size may pass an upper bound that is a plain number.
    is_member: bool = False
    #: Whether a mean over continuous draws is integrated, or left out.
    integrates: bool = True
    #: The best points of the claim's inner searches, once those have been made.
    findings: tuple[Finding, ...] | None = None

    def following(self) -> AbstractContextManager[Any]:
        """Let the quantifiers of a run use the findings."""
        return holding(solver, None if self.findings is None else Following(self.findings))


@dataclass
class Enumerated:
    """A statement about a trial: with probability `at_least`, or in expectation if None."""

    at_least: Number
    #: The probability of each outcome, and what the trial states there.
    outcomes: list[tuple[Number, list[Sides]]]


Statement = Sides | Enumerated


@dataclass
class Stated:
    statements: list[Statement]
    #: What the claim named with `record`.
    quantities: dict[str, Any]
    #: Whether a statement was left out, because its trial has too many outcomes.
    is_partial: bool = False


def chance_at(relations: list[Any], part: int) -> Chance:
    chance = relations[part] if 0 <= part < len(relations) else None
    if not isinstance(chance, Chance):
        raise InputError(f"relation {part + 1} of the claim is not about a trial")
    return chance


def _outcomes(chance: Chance, integrates: bool) -> list[tuple[Number, list[Sides]]]:
    """A mean that is integrated counts as one sure outcome."""
    try:
        return list(outcomes(partial(trial_relations, chance.trial), MAX_OUTCOMES))
    except NeedsDraw:
        if chance.at_least is not None or not integrates:
            raise
    return [(1, integrated(chance.trial))]


def stated_by(claim: Claim, values: Instance, trial: Trial | None, integrates: bool) -> Stated:
    """Run the claim in the arithmetic that is in force. Raises whatever its code raises."""
    stated = Stated([], {})
    token = recorded.set(stated.quantities)
    try:
        relations = as_list(claim.run(values))
        if trial:
            chance = chance_at(relations, trial.part)
            stated.quantities[CLAIMED_PROBABILITY] = chance.at_least
            relations = [*trial_relations(chance.trial, Sampler(trial.seed, trial.number))]
    finally:
        recorded.reset(token)
    for relation in relations:
        if isinstance(relation, Sides):
            stated.statements.append(relation)
            continue
        assert isinstance(relation, Chance)
        try:
            stated.statements.append(Enumerated(relation.at_least, _outcomes(relation, integrates)))
        except TooManyOutcomes:
            stated.is_partial = True
    return stated
