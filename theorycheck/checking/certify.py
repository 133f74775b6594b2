"""Run a claim in exact arithmetic. Nothing is called false unless this run says so."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, wraps
from typing import Any, Literal

import numpy as np

from theorycheck import results
from theorycheck.arithmetic import Exact, exact, exact_mode, values
from theorycheck.arithmetic.mode import (
    PRECISIONS,
    Run,
    Uncertifiable,
    Undecided,
    Undefined,
    current_run,
)
from theorycheck.arithmetic.recompile import modules
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.checking.measuring import mean_relations, trial_relations
from theorycheck.checking.probe import means_undefined
from theorycheck.claims import witnesses
from theorycheck.claims.draws import Draw, TooManyOutcomes, outcomes
from theorycheck.claims.paper import DECLARED, Claim
from theorycheck.claims.relations import Chance, Rejected, Sides, as_list, recorded
from theorycheck.claims.space import Instance, Space
from theorycheck.claims.variables import Built, Domain
from theorycheck.errors import InputError

#: A trial with more outcomes than this is tested on samples.
MAX_OUTCOMES = 20_000

Status = Literal["violated", "holds", "rejected", "undefined", "sampled", "unknown"]


@dataclass
class Entry:
    """One entry of one relation, exactly."""

    relation: Sides
    lhs: Exact
    rhs: Exact
    index: tuple[int, ...]
    fails: bool
    part: int = 0

    def ordered(self) -> tuple[Exact, Exact]:
        return (self.rhs, self.lhs) if self.relation.is_reversed else (self.lhs, self.rhs)

    def ratio(self) -> Any:
        """The constant that a hidden-constant claim needs here."""
        if self.fails:
            return exact(math.inf)
        is_needed = _sign(self.lhs, exact(0)) == 1 and self.rhs.is_finite
        return self.lhs / self.rhs if is_needed else exact(0)

    def approximate_ratio(self) -> float:
        """The smaller side over the larger, where both are positive."""
        small, large = self.ordered()
        with exact_mode():
            if not (small.is_finite and large.is_finite) or not small.value > 0:
                return math.inf if self.fails else 0.0
            if not large.value > 0:
                return math.inf
            return float((small / large).approximately())

    def closeness(self) -> tuple[bool, float]:
        small, large = self.ordered()
        if small.is_symbolic or large.is_symbolic or not (small.is_finite and large.is_finite):
            return self.fails, 1.0 if self.fails else -1.0
        gap = values.subtract(small.value, large.value)
        scale = abs(small.approximately()) + abs(large.approximately())
        margin = Exact(gap).approximately() / scale if 0 < scale < math.inf else -1.0
        return self.fails, abs(margin) if self.relation.comparison == "==" else margin


@dataclass
class Certificate:
    """The outcome of an exact run."""

    status: Status
    #: For "unknown": why the run could not finish.
    why: str = ""
    #: The closest entry of each relation.
    entries: list[Entry] = field(default_factory=list)
    quantities: dict[str, Any] = field(default_factory=dict)
    run: Run = field(default_factory=Run)

    @property
    def closest(self) -> Entry:
        return max(self.entries, key=Entry.closeness)

    @property
    def evidence(self) -> results.Evidence:
        has_balls = self.run.decided_by_ball or self.closest.lhs.is_ball or self.closest.rhs.is_ball
        return "interval" if has_balls else "exact"

    def sides(self, entry: Entry | None = None) -> results.Sides:
        entry = entry or self.closest
        return results.Sides(
            relation=entry.relation.comparison,
            lhs=witnesses.as_short_text(entry.lhs),
            rhs=witnesses.as_short_text(entry.rhs),
            part=entry.part,
            entry=list(entry.index),
            quantities={name: witnesses.as_short_text(x) for name, x in self.quantities.items()},
        )


def _recompiled(function: Any) -> Any:
    """Recompiled when it is called, so that a failure to do so is the exact run's to report."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        return resolve(function)(*arguments, **options)

    return call


def _recompiled_domain(domain: Domain) -> Domain:
    if not isinstance(domain, Built):
        return domain
    parts = {name: _recompiled_domain(part) for name, part in domain.parts.items()}
    return Built(_recompiled(domain.build), **parts)


@lru_cache(maxsize=8)
def recompiled(claim: Claim) -> Claim:
    """The claim as its file declares it when run exactly, or else its functions recompiled."""
    if claim.derived_from:
        original, derive = claim.derived_from
        return derive(recompiled(original))
    if claim.home.get("__file__") and modules.is_users(claim.home):
        declared = vars(modules.recompiled_module(claim.home)).get(DECLARED, [])
        namesakes = [each for each in claim.home[DECLARED] if each.place == claim.place]
        candidates = [each for each in declared if each.place == claim.place]
        if len(candidates) == len(namesakes):
            twin: Claim = candidates[namesakes.index(claim)]
            return twin
    function = _recompiled(claim.function)
    variables = {name: _recompiled_domain(each) for name, each in claim.space.variables.items()}
    family = _recompiled(claim.family) if claim.family else None
    return replace(claim, function=function, space=Space(variables), family=family)


def _sign(a: Exact, b: Exact) -> int | None:
    """The sign of a - b, or None where a very narrow ball encloses it around zero."""
    run = current_run()
    assert run is not None
    allowed, run.allow_ties = run.allow_ties, False
    try:
        return a.compare(b)
    except Undecided:
        if values.is_tight(values.subtract(a.value, b.value)):
            return None
        raise
    finally:
        run.allow_ties = allowed


def _fails(relation: Sides, lhs: Exact, rhs: Exact) -> bool:
    if lhs.is_undefined or rhs.is_undefined:
        raise Undefined("a side is undefined")
    zero = exact(0)
    if relation.comparison == "lesssim":
        if _sign(lhs, zero) != 1:
            return False
        return _sign(rhs, zero) in (-1, 0) or (rhs.is_finite and not lhs.is_finite)
    sign = _sign(rhs, lhs) if relation.is_reversed else _sign(lhs, rhs)
    if sign == 0:
        return relation.is_strict and lhs.is_finite
    return sign == 1 or (sign == -1 and relation.comparison == "==")


def entries_of(relation: Sides) -> list[Entry]:
    run = current_run()
    assert run is not None
    lhs, rhs = np.broadcast_arrays(np.asarray(exact(relation.lhs)), np.asarray(exact(relation.rhs)))
    # A script checks the one entry that fails, so the others leave no trace.
    trace, run.trace = run.trace, None
    try:
        triples = zip(lhs.flat, rhs.flat, np.ndindex(lhs.shape), strict=True)
        return [Entry(relation, a, b, index, _fails(relation, a, b)) for a, b, index in triples]
    finally:
        run.trace = trace


def _closest(relations: list[Sides]) -> Entry | None:
    entries = [entry for relation in relations for entry in entries_of(relation)]
    if len(entries) > 1 and any(
        entry.lhs.is_symbolic or entry.rhs.is_symbolic for entry in entries
    ):
        return max(entries, key=Entry.ratio)
    return max(entries, key=Entry.closeness, default=None)


def _enumerated(chance: Chance) -> list[Sides]:
    """A statement about a trial, as plain relations between sums over its outcomes."""
    runs = list(outcomes(lambda draw: trial_relations(chance.trial, draw), MAX_OUTCOMES))
    if chance.at_least is None:
        return mean_relations(runs)
    ranked = [(weight, entry) for weight, sides in runs if (entry := _closest(sides))]
    if ranked and ranked[0][1].relation.comparison == "lesssim":
        ranked.sort(key=lambda pair: pair[1].ratio(), reverse=True)
        remaining = exact(1)
        for weight, entry in ranked:
            remaining -= weight
            if remaining < chance.at_least:
                return [replace(entry.relation, lhs=entry.lhs, rhs=entry.rhs)]
        return [replace(ranked[0][1].relation, lhs=0, rhs=1)]
    failure = exact(0)
    for weight, entry in ranked:
        if entry.fails:
            entry.lhs.compare(entry.rhs)  # Leaves this outcome's failure in the trace.
            failure += weight
    return [Sides(">=", 1 - failure, chance.at_least)]


def _evaluate(claim: Claim, instance: Instance, draw: Draw | None, part: int) -> Certificate:
    witnesses.require_member(claim.space, instance)
    quantities: dict[str, Any] = {}
    token = recorded.set(quantities)
    try:
        relations = as_list(claim.run(witnesses.with_indices(claim.space, instance)))
        groups: list[list[Sides]] = []
        if draw is not None:
            chance = relations[part]
            assert isinstance(chance, Chance)
            quantities["claimed probability"] = chance.at_least
            relations, groups = [], [trial_relations(chance.trial, draw)]
        recorded.set(None)
        for relation in relations:
            plain = _enumerated(relation) if isinstance(relation, Chance) else [relation]
            groups += [[each] for each in plain if isinstance(each, Sides)]
    finally:
        recorded.reset(token)
    closest = enumerate(map(_closest, groups))
    entries = [replace(entry, part=index) for index, entry in closest if entry]
    if not entries:
        return Certificate("rejected")
    status: Status = "violated" if any(entry.fails for entry in entries) else "holds"
    return Certificate(status, entries=entries, quantities=quantities)


def attempt(
    twin: Claim,
    instance: Instance,
    run: Run,
    precision: int,
    draw: Draw | None = None,
    part: int = 0,
) -> Certificate:
    """One exact run at one precision. Raises Undecided if more precision might help."""
    try:
        with exact_mode(run, precision):
            certificate = _evaluate(twin, instance, draw, part)
    except Undecided:
        raise
    except Rejected:
        certificate = Certificate("rejected")
    except TooManyOutcomes:
        certificate = Certificate("sampled")
    except Exception as error:
        why = modules.explain(error)
        if not isinstance(error, Uncertifiable | InputError):
            why += "; write this line with NumPy's or theorycheck's own functions"
        certificate = Certificate("undefined" if means_undefined(error) else "unknown", why)
    certificate.run = run
    return certificate


def certify(
    claim: Claim, instance: Instance, draws: Callable[[], Draw] | None = None, part: int = 0
) -> Certificate:
    """Decide the hypotheses and the conclusion at an exact instance.

    With `draws`, decide one trial of the claim's relation number `part` instead.
    """
    twin, why = recompiled(claim), ""
    for precision in PRECISIONS:
        for allow_ties in (False, True)[: 1 if precision == PRECISIONS[0] else 2]:
            try:
                draw = draws() if draws else None
                certificate = attempt(twin, instance, Run(allow_ties), precision, draw, part)
            except Undecided as error:
                why = modules.explain(error)
                continue
            if certificate.status == "violated" and certificate.run.assumed_tie:
                return Certificate("unknown", f"{why}; write the tie in a rational form")
            return certificate
    return Certificate("unknown", why)
