"""Record the path that a claim takes at one point, from a traced exact run."""

from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Exact, exact, exact_mode
from theorycheck.arithmetic.mode import Run, Uncertifiable
from theorycheck.arithmetic.origins import operation
from theorycheck.claims import witnesses
from theorycheck.claims.draws import TooManyOutcomes, outcomes
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Chance, Sides, as_list
from theorycheck.claims.space import Instance, Point
from theorycheck.claims.trials import mean_relations, trial_relations
from theorycheck.tape.flattening import flatten
from theorycheck.tape.operations import Kind, Op, Tape
from theorycheck.tape.rows import Rows, Wires
from theorycheck.tape.shortcuts import Recorder

#: Bits: enough for two balls that agree to be taken as equal.
_PRECISION = 400
_FEW_OUTCOMES = 64
_SIGNS = {"<": (-1,), "==": (0,), ">": (1,)}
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
    instance = witnesses.snapped(claim.space, point.floats(), witnesses.to_digits(6))
    for slot in point.layout.slots:
        if slot.domain.is_continuous:
            coordinates = Wires.of(rows, range(slot.span.start, slot.span.stop))
            decoded = slot.domain.decode(coordinates.reshape(1, *slot.shape), point.layout.sizes)
            tied = np.frompyfunc(lambda x, row: Exact(x.value, ("input", row)), 2, 1)
            instance[slot.path] = tied(instance[slot.path], np.asarray(decoded)[0])
    return witnesses.with_indices(claim.space, instance)


def _entries(relation: Sides) -> list[tuple[Exact, Exact, Exact]]:
    """(smaller side, larger side, scale) of each entry."""
    small, large = np.broadcast_arrays(*map(exact, relation.ordered()))
    if relation.matrix is not None:
        scale = np.sqrt((relation.matrix**2).sum(axis=(-2, -1)))
    else:
        scale = np.frompyfunc(_scale, 2, 1)(small, large)
    return list(zip(small.flat, large.flat, np.ravel(scale), strict=True))


def _scale(small: Exact, large: Exact) -> Exact:
    """Against a plain 0, a sum or a difference is measured by its two terms."""
    for side, other in ((small, large), (large, small)):
        if not other.origin and other.value == 0 and operation(side) in ("+", "-"):
            small, large = (side.origin or ())[1:]
    return abs(small) + abs(large)


def _table(rows: Any, columns: int) -> Array:
    return np.array(list(rows), dtype=np.uint32).reshape(-1, columns)


def record(claim: Claim, point: Point, recorder: Recorder) -> Tape:
    """Takes the recompiled claim. Raises whatever stops its exact run."""
    rows, trace = Rows(point.layout.dimension), recorder.trace
    with exact_mode(Run(allow_ties=True, trace=trace), _PRECISION):
        relations = stated_sides(claim, _inputs(claim, point, rows))
        stated, assumed = (
            [(entry, _KINDS.get(each.comparison, Kind.AT_MOST), part)
             for part, each in enumerate(group) for entry in _entries(each)]
            for group in (relations, recorder.hypotheses)
        )  # fmt: skip
    decided = [(left, right, _SIGNS[symbol]) for symbol, left, right in trace.decisions]
    for left, right, signs, holds in recorder.comparisons:
        decided.append((left, right, signs if holds else tuple({-1, 0, 1} - set(signs))))
    numbers = [x for entry, _, _ in stated + assumed for x in entry]
    row_of = flatten(rows, numbers + [x for *pair, _ in decided for x in pair])

    entries = [(*map(row_of, entry), kind, part) for entry, kind, part in stated]
    hypotheses = [(*map(row_of, entry), kind) for entry, kind, _ in assumed]
    guards = {(row_of(a), row_of(b), sum(2 ** (s + 1) for s in signs)) for a, b, signs in decided}
    varying = (guard for guard in sorted(guards) if set(guard[:2]) - rows.constants.keys())
    constants = np.zeros(rows.count)
    constants[list(rows.constants)] = list(rows.constants.values())
    return Tape(
        constants=constants,
        steps=_table(rows.steps, 5),
        lists=np.array(rows.lists, dtype=np.uint32),
        guards=_table(varying, 3),
        hypotheses=_table(hypotheses, 4),
        entries=_table(entries, 5),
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
