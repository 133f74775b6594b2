"""Record the path that a claim takes at one point, from a traced exact run."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array, Exact, Number, exact, exact_mode
from theorycheck.arithmetic.mode import Run, Uncertifiable, untraced
from theorycheck.arithmetic.origins import operands, operation
from theorycheck.claims import witnesses
from theorycheck.claims.draws import TooManyOutcomes, outcomes
from theorycheck.claims.paper import Claim
from theorycheck.claims.reals import Between
from theorycheck.claims.relations import Chance, Sides, as_list
from theorycheck.claims.space import Instance, Point
from theorycheck.claims.trials import mean_relations, trial_relations
from theorycheck.tape.flattening import flatten
from theorycheck.tape.operations import Kind, Op, Tape
from theorycheck.tape.rows import Rows, Wires
from theorycheck.tape.shortcuts import Recorder

#: Bits: enough for two balls that agree to be taken as equal.
_PRECISION = 400
_FEW_OUTCOMES, _MOST_BRANCHES = 64, 16
_SIGNS: dict[str, tuple[int, ...]] = {"<": (-1,), "==": (0,), ">": (1,)}
_KINDS = {"<": Kind.BELOW, ">": Kind.BELOW, "==": Kind.EQUAL, "lesssim": Kind.HIDDEN}


def stated_sides(claim: Claim, instance: Instance) -> list[Sides]:
    """The claim's relations in the arithmetic that is in force, with means worked out."""
    found = []
    for relation in as_list(claim.run(instance)):
        if isinstance(relation, Sides):
            found.append(relation)
            continue
        assert isinstance(relation, Chance)
        if relation.at_least is not None:
            raise Uncertifiable("it states a probability")
        try:
            trial = partial(trial_relations, relation.trial)
            found += mean_relations(list(outcomes(trial, _FEW_OUTCOMES)))
        except TooManyOutcomes:
            raise Uncertifiable("it states a mean over many outcomes") from None
    return found


def _inputs(claim: Claim, point: Point, rows: Rows) -> Instance:
    """An exact instance near the point, each of whose numbers knows the row that decodes it."""
    rounding = witnesses.to_digits(6)
    with untraced():
        instance = witnesses.snapped(claim.space, point.floats(), rounding)
    tied = np.frompyfunc(lambda x, row: Exact(x.value, ("input", row)), 2, 1)
    for slot in point.layout.slots:
        if slot.domain.is_continuous:
            coordinates = Wires.of(rows, range(slot.span.start, slot.span.stop))
            decoded = slot.domain.decode(coordinates.reshape(1, *slot.shape), point.layout.sizes)
            wires = np.asarray(decoded)[0]
            if isinstance(slot.domain, Between):
                shares = rounding(slot.domain.decode(point.part(slot)[None], point.layout.sizes)[0])
                scaled = claim.space.dependent[slot.path].scaled
                instance[slot.path] = scaled(tied(shares, wires), instance)
            else:
                instance[slot.path] = tied(instance[slot.path], wires)
    return witnesses.with_indices(claim.space, instance)


class Entry(NamedTuple):
    small: Exact
    large: Exact
    scale: Exact
    kind: Kind
    part: int


def _entries(relations: list[Sides]) -> list[Entry]:
    entries = []
    for part, relation in enumerate(relations):
        small, large = np.broadcast_arrays(*map(exact, relation.ordered()))
        if relation.matrix is None:
            scale = np.frompyfunc(_scale, 2, 1)(small, large)
        else:
            scale = np.sqrt((relation.matrix**2).sum(axis=(-2, -1)))
        kind = _KINDS.get(relation.comparison, Kind.AT_MOST)
        numbers = zip(small.flat, large.flat, np.ravel(scale), strict=True)
        entries += [Entry(*each, kind, part) for each in numbers]
    return entries


def _scale(small: Exact, large: Exact) -> Number:
    """Against a plain 0, a sum or a difference is measured by its two terms."""
    for side, other in ((small, large), (large, small)):
        if not other.origin and other.value == 0 and operation(side) in ("+", "-"):
            small, large = (side.origin or ())[1:]
    return abs(small) + abs(large)


def _branches(side: Exact, extreme: str) -> list[Exact]:
    """The numbers of which this one is the "maximum", or the "minimum"."""
    found: list[Exact] = []
    waiting = [side]
    while waiting and len(found) < _MOST_BRANCHES:
        number = waiting.pop()
        if operation(number) == extreme:
            waiting += operands(number)
        elif operation(number) == "abs" and extreme == "maximum":
            found += [*operands(number), -operands(number)[0]]
        else:
            found.append(number)
    return found


def _implied(stated: list[Entry]) -> list[Entry]:
    """max(a, b) <= c says two things, and the one that is not the closer may be the false one."""
    implied = []
    for entry in stated if len(stated) < _MOST_BRANCHES else []:
        smalls, larges = _branches(entry.small, "maximum"), _branches(entry.large, "minimum")
        if entry.kind != Kind.EQUAL:
            implied += [entry._replace(small=x) for x in smalls if x is not entry.small]
            implied += [entry._replace(large=x) for x in larges if x is not entry.large]
    return implied


def _table(rows: Iterable[Sequence[int]], columns: int) -> Array:
    return np.array(list(rows), dtype=np.uint32).reshape(-1, columns)


def _guards(recorder: Recorder) -> list[tuple[Exact, Exact, int]]:
    decided = [(left, right, _SIGNS[symbol]) for symbol, left, right in recorder.trace.decisions]
    for left, right, signs, holds in recorder.comparisons:
        decided.append((left, right, signs if holds else tuple({-1, 0, 1} - set(signs))))
    return [(left, right, sum(2 ** (s + 1) for s in signs)) for left, right, signs in decided]


def record(claim: Claim, point: Point, recorder: Recorder) -> Tape:
    """Takes the recompiled claim. Raises whatever stops its exact run."""
    rows = Rows(point.layout.dimension)
    with exact_mode(Run(allow_ties=True, trace=recorder.trace), _PRECISION):
        stated = _entries(stated_sides(claim, _inputs(claim, point, rows)))
        tables = stated + _implied(stated), _entries(recorder.hypotheses), _guards(recorder)
    numbers = (x for table in tables for line in table for x in line if type(x) is Exact)
    row_of = flatten(rows, numbers)
    entries, hypotheses, guards = ([tuple(map(row_of, line)) for line in table] for table in tables)
    varying = [guard for guard in dict.fromkeys(guards) if set(guard[:2]) - rows.constants.keys()]
    constants = np.zeros(rows.count)
    constants[list(rows.constants)] = list(rows.constants.values())
    return Tape(
        constants=constants,
        steps=_table(rows.steps, 5),
        lists=np.array(rows.lists, dtype=np.uint32),
        guards=_table(varying, 3),
        hypotheses=_table(hypotheses, 5),
        entries=_table(entries, 5),
        stated=len(stated),
    )


def work(tape: Tape) -> float:
    """What one replay costs, in additions."""
    operations, lengths = tape.steps[:, 0], tape.steps[:, 3].astype(float)
    costs = np.select(
        [operations == Op.EIGH, operations == Op.INVERT, operations == Op.DOT],
        [12 * lengths**3, 3 * lengths**3, lengths],
        np.where(operations >= Op.POWER, 12, 1),
    )
    return float(costs.sum() + len(tape.guards) + 2 * len(tape.hypotheses))
