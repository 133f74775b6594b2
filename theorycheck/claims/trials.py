"""What the relations of a trial mean under `with_probability` and `in_expectation`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from theorycheck.claims.draws import Draw
from theorycheck.claims.relations import Rejected, Sides, Trial, as_list, psd
from theorycheck.errors import InputError


def trial_relations(trial: Trial, draw: Draw) -> list[Sides]:
    """A trial whose hypothesis fails claims nothing."""
    try:
        relations = as_list(trial(draw))
    except Rejected:
        return []
    sides = [relation for relation in relations if isinstance(relation, Sides)]
    if len(sides) < len(relations):
        raise InputError("a trial returns le, eq, lesssim and their kin, not another trial")
    if len({relation.is_hidden for relation in sides}) > 1:
        raise InputError("a trial cannot mix lesssim with other relations; make two claims")
    return sides


def _form(relation: Sides) -> tuple[Any, ...]:
    shape = np.broadcast_shapes(np.shape(relation.lhs), np.shape(relation.rhs))
    return relation.comparison, relation.depends_on, shape, np.shape(relation.matrix)


def _mean_relation(weights: Sequence[Any], drawn: Sequence[Sides]) -> Sides:
    def mean(part: str) -> Any:
        values = [getattr(relation, part) for relation in drawn]
        if any(x is None for x in values):
            return None
        return sum(weight * np.asarray(x) for weight, x in zip(weights, values, strict=True))

    if drawn[0].matrix is None:
        return replace(drawn[0], lhs=mean("lhs"), rhs=mean("rhs"), trivial=mean("trivial"))
    # The mean of the least eigenvalues is below the least eigenvalue of the mean.
    relation = psd(mean("matrix"))
    assert isinstance(relation, Sides)
    return replace(relation, magnitude=max(each.magnitude for each in drawn))


def mean_relations(runs: Sequence[tuple[Any, list[Sides]]]) -> list[Sides]:
    """Each relation between the means of its sides, from (weight, relations) of each trial."""
    weights, stated = zip(*runs, strict=True)
    if not all(stated):
        raise InputError(
            "under in_expectation every trial must return a relation, so it cannot `assume`; "
            "multiply both sides by the indicator of the event"
        )
    if any(relation.is_compound for relations in stated for relation in relations):
        raise InputError("any_of, iff and exists have no sides to average; use with_probability")
    if len({tuple(map(_form, relations)) for relations in stated}) > 1:
        raise InputError(
            "under in_expectation, every trial must return the same relations, of the same shapes"
        )
    return [_mean_relation(weights, drawn) for drawn in zip(*stated, strict=True)]
