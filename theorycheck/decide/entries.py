"""What each relation means, entry by entry, in exact numbers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from theorycheck.arithmetic import Exact, exact, exact_mode, values
from theorycheck.arithmetic.mode import Undecided, Undefined, current_run, untraced, with_origin
from theorycheck.claims.relations import Sides
from theorycheck.claims.trials import mean_relations
from theorycheck.decide.statements import Enumerated, Statement


def sign_of_difference(a: Exact, b: Exact) -> int | None:
    """The sign of a - b, or None where no precision could tell it from zero."""
    run = current_run()
    assert run is not None
    allowed, run.allow_ties = run.allow_ties, False
    try:
        return a.compare(b)
    except Undecided:
        if run.has_rounded_data or values.is_tight(values.subtract(a.value, b.value)):
            return None
        raise
    finally:
        run.allow_ties = allowed


@dataclass
class Entry:
    """One entry of the claim's relation number `part`."""

    relation: Sides
    lhs: Exact
    rhs: Exact
    index: tuple[int, ...]
    fails: bool
    part: int

    def ordered(self) -> tuple[Exact, Exact]:
        """The side that is claimed to be smaller, then the other."""
        return (self.rhs, self.lhs) if self.relation.is_reversed else (self.lhs, self.rhs)

    def ratio(self) -> Exact:
        """The constant that a hidden-constant claim needs here."""
        if self.fails:
            return Exact(math.inf)
        is_needed = sign_of_difference(self.lhs, exact(0)) == 1 and self.rhs.is_finite
        needed: Exact = self.lhs / self.rhs if is_needed else exact(0)
        return needed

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
        """Sorts entries: those that fail last, and each kind by its relative margin."""
        small, large = self.ordered()
        if small.is_symbolic or large.is_symbolic or not (small.is_finite and large.is_finite):
            return self.fails, 1.0 if self.fails else -1.0
        gap = values.subtract(small.value, large.value)
        scale = abs(small.approximately()) + abs(large.approximately())
        margin = Exact(gap).approximately() / scale if 0 < scale < math.inf else -1.0
        return self.fails, abs(margin) if self.relation.comparison == "==" else margin


def _fails(relation: Sides, lhs: Exact, rhs: Exact) -> bool:
    if lhs.is_undefined or rhs.is_undefined:
        raise Undefined("a side is undefined")
    if relation.is_hidden:
        if sign_of_difference(lhs, exact(0)) != 1:
            return False
        is_unbounded = rhs.is_finite and not lhs.is_finite
        return sign_of_difference(rhs, exact(0)) in (-1, 0) or is_unbounded
    small, large = (rhs, lhs) if relation.is_reversed else (lhs, rhs)
    sign = sign_of_difference(small, large)
    if sign == 0:
        return relation.is_strict and lhs.is_finite
    return sign == 1 or (sign == -1 and relation.comparison == "==")


def exact_sides(relation: Sides) -> tuple[np.ndarray, ...]:
    """Both sides as arrays of one shape."""
    return np.broadcast_arrays(np.asarray(exact(relation.lhs)), np.asarray(exact(relation.rhs)))


def entries_of(relation: Sides, part: int = 0) -> list[Entry]:
    lhs, rhs = exact_sides(relation)
    # A script checks the one entry that fails, so the others leave no trace.
    with untraced():
        triples = zip(lhs.flat, rhs.flat, np.ndindex(lhs.shape), strict=True)
        return [Entry(relation, a, b, at, _fails(relation, a, b), part) for a, b, at in triples]


def closest(entries: list[Entry]) -> Entry | None:
    """The entry that fails worst, or else comes nearest to failing."""
    is_symbolic = any(entry.lhs.is_symbolic or entry.rhs.is_symbolic for entry in entries)
    if is_symbolic and len(entries) > 1 and entries[0].relation.is_hidden:
        return max(entries, key=Entry.ratio)
    return max(entries, key=Entry.closeness, default=None)


def _quantile(ranked: list[tuple[Exact, Entry]], at_least: Exact) -> Sides:
    """The outcome with the largest ratio that an event of this probability cannot leave out."""
    remaining = exact(1)
    for weight, entry in sorted(ranked, key=lambda pair: pair[1].ratio(), reverse=True):
        remaining -= weight
        if remaining < at_least:
            return replace(entry.relation, lhs=entry.lhs, rhs=entry.rhs)
    return replace(entry.relation, lhs=0, rhs=1)


def _probability(statement: Enumerated) -> Sides:
    ranked = []
    for weight, relations in statement.outcomes:
        if entry := closest([entry for sides in relations for entry in entries_of(sides)]):
            ranked.append((weight, entry))
    if len({entry.relation.is_hidden for _, entry in ranked}) > 1:
        raise Undefined("some outcomes of the trial hide a constant, and others do not")
    if ranked and ranked[0][1].relation.is_hidden:
        return _quantile(ranked, statement.at_least)
    failure = exact(0)
    for weight, entry in ranked:
        if entry.fails:
            sign = entry.lhs.compare(entry.rhs)  # Leaves this outcome's failure in the trace.
            failure += weight * with_origin(1, "indicator", sign, entry.lhs, entry.rhs)
    return Sides(">=", 1 - failure, statement.at_least)


def relations_of(statements: Iterable[Statement]) -> list[Sides]:
    """Each statement about a trial becomes plain relations between sums over its outcomes."""
    relations = []
    for statement in statements:
        if isinstance(statement, Sides):
            relations.append(statement)
        elif statement.at_least is None:
            relations += mean_relations(statement.outcomes)
        else:
            relations.append(_probability(statement))
    return relations
