"""The search's view of a mean over one continuous draw: two cheap rules, where they will do."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.integration.estimates import Unsettled
from theorycheck.arithmetic.mode import tally
from theorycheck.claims.averages import NODES, Average, estimated, gauss
from theorycheck.claims.draws import Kind, TooManyOutcomes, outcomes
from theorycheck.claims.floats import TIE, means_undefined, real_floats
from theorycheck.claims.relations import Sides, Trial
from theorycheck.claims.trials import mean_relations, trial_relations

#: Two rules that disagree still do for a relation that holds by this many times as much.
_ROOM = 10
#: With more outcomes than this at each node, sampling reaches more instances.
_FEW_OUTCOMES = 2
#: Where a second quadrature cuts the range: no plain fraction, at which a jump might lie.
_ELSEWHERE = 0.381966


def _will_do(coarse: Sides, fine: Sides) -> bool:
    small, large, rough_small, rough_large = map(real_floats, (*fine.ordered(), *coarse.ordered()))
    error = abs(small - rough_small) + abs(large - rough_large)
    size = abs(small) + abs(large) + fine.magnitude + 0.01
    is_settled = np.isfinite(error) & (error <= TIE * size)
    return bool(np.all(is_settled | ((fine.comparison != "==") & (large - small > _ROOM * error))))


def _is_violated(relation: Sides) -> bool:
    small, large = relation.ordered()
    gap = abs(small - large) if relation.comparison == "==" else small - large
    return bool(np.any(gap > 1e-9 * (abs(small) + abs(large))))


def _at_nodes(trial: Trial, kind: Kind, count: int) -> list[tuple[float, list[Sides]]]:
    run = partial(trial_relations, trial)
    runs = [
        (weight * chance, relations)
        for node, weight in zip(*gauss(kind, count), strict=True)
        for chance, relations in outcomes(run, _FEW_OUTCOMES, [(kind, node)])
    ]
    if any(relation.is_hidden for relation in runs[0][1]):
        raise TooManyOutcomes
    return runs


def _adaptively(trial: Trial) -> list[Sides]:
    average = Average(trial, _FEW_OUTCOMES)

    def rule(function: Callable[..., Array], kinds: list[Kind]) -> Array:
        found = estimated(function, kinds)
        if any(map(_is_violated, average.relations(found))):
            # QUADPACK can step over a jump and not know it.
            again = estimated(function, kinds, cut=_ELSEWHERE)
            if not np.allclose(found, again, rtol=1e-8, atol=1e-15):
                raise TooManyOutcomes
        return found

    return average.by(rule, most_draws=1)


def over_one_draw(trial: Trial, kind: Kind, may_merge: bool) -> list[tuple[float, list[Sides]]]:
    """Weighted trials, or their means as one. Raises TooManyOutcomes where sampling has to do."""
    try:
        coarse, fine = (_at_nodes(trial, kind, count) for count in NODES)
        tally.calls += 2 * len(coarse)
        if all(map(_will_do, mean_relations(coarse), mean_relations(fine))):
            return fine
    except Exception as error:
        if not means_undefined(error):
            raise
    if may_merge:
        with suppress(Unsettled):
            return [(1, _adaptively(trial))]
    raise TooManyOutcomes


def is_integral(trial: Trial) -> bool:
    """Whether the judge would enclose its mean, going by one way through it."""
    try:
        Average(trial).by(lambda function, kinds: function(*np.full(len(kinds), 0.37)))
    except (TooManyOutcomes, Exception):
        return False
    return True
