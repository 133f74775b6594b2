"""The mean of a trial that makes one or two normal or uniform draws, as an integral."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from numpy.polynomial import hermite_e, legendre

from theorycheck.arithmetic import Array, Number, exact
from theorycheck.arithmetic.integration import enclosures, estimates
from theorycheck.arithmetic.mode import current_run, tally
from theorycheck.claims.draws import MOST_CONTINUOUS, Kind, NeedsDraw, TooManyOutcomes, outcomes
from theorycheck.claims.floats import or_nan, real_floats
from theorycheck.claims.relations import Sides, Trial
from theorycheck.claims.trials import mean_relations, trial_relations

#: The ways in which a trial's other draws may come out, each of which is run at every node.
_MOST_OUTCOMES = 16
#: For floats, by the number of draws: the error to aim for, and where a normal draw is cut off.
_TOLERANCE, _REACH = {1: 1e-12, 2: 1e-6}, {1: 38, 2: 12}
#: Even and odd, so that the two err to different sides at a kink in the middle.
NODES = (17, 24)
#: QUADPACK puts half of its nodes within 1 of 0, and a normal draw needs them within this.
_SPREAD = 3

#: From a function of some draws, and their kinds, to its mean.
Rule = Callable[[Callable[..., Array], list[Kind]], Array]


def _parts(relation: Sides) -> dict[str, Any]:
    """The numbers of a relation that are averaged, by the names of their fields."""
    if relation.matrix is not None:
        return {"matrix": np.asarray(relation.matrix)}
    names = ["lhs", "rhs"] + ["trivial"] * (relation.trivial is not None)
    return {name: np.asarray(getattr(relation, name)) for name in names}


class Average:
    """A trial as a function from its continuous draws to a flat array of its sides."""

    def __init__(self, trial: Trial, most_outcomes: int = _MOST_OUTCOMES) -> None:
        self._trial, self._most_outcomes = partial(trial_relations, trial), most_outcomes
        self.kinds: list[Kind] = []
        self._stated: list[Sides] = []
        self._form: list[Any] = []

    def at(self, *draws: Number) -> Array:
        given = list(zip(self.kinds, draws, strict=True))
        runs = list(outcomes(self._trial, self._most_outcomes, given))
        tally.calls += 3 * len(runs)
        # The checks of `mean_relations` are slow, and come again at the end.
        stated = runs[0][1] if len(runs) == 1 and runs[0][1] else mean_relations(runs)
        parts = list(map(_parts, stated))
        form: list[Any] = [[(name, x.shape) for name, x in each.items()] for each in parts]
        form += [relation.comparison for relation in stated]
        if any(relation.is_hidden for relation in stated) or self._form not in ([], form):
            raise TooManyOutcomes
        self._stated, self._form = stated, form
        convert = exact if current_run() else real_floats
        numbers = np.concatenate([x for each in parts for x in each.values()], axis=None)
        return np.asarray(convert(numbers))

    def relations(self, numbers: Array) -> list[Sides]:
        """The trial's relations between these numbers, which are laid out as `at` gives them."""
        found = []
        for relation in self._stated:
            for name, part in _parts(relation).items():
                mean, numbers = np.split(numbers, [part.size])
                side: Any = mean.reshape(part.shape)[()]
                relation = replace(relation, **{name: side})
            found.append(relation)
        return mean_relations([(1, found)])

    def by(self, rule: Rule, most_draws: int = MOST_CONTINUOUS) -> list[Sides]:
        """The relations between the means. Raises TooManyOutcomes if they are out of reach."""
        while True:
            try:
                return self.relations(rule(self.at, self.kinds) if self.kinds else self.at())
            except NeedsDraw as needed:
                if len(self.kinds) >= most_draws:
                    raise TooManyOutcomes from None
                self.kinds.append(needed.kind)


def enclosed(function: Callable[..., Array], kinds: list[Kind]) -> Array:
    axes = (enclosures.NORMAL if kind == "normal" else enclosures.UNIFORM for kind in kinds)
    return enclosures.enclose(function, *axes, is_mean=True)


@cache
def gauss(kind: Kind, count: int) -> tuple[Array, Array]:
    """Nodes, and weights that sum to 1."""
    if kind == "normal":
        nodes, weights = hermite_e.hermegauss(count)
        return nodes, weights / weights.sum()
    nodes, weights = legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2


def _by_gauss(function: Callable[..., Array], kinds: list[Kind]) -> Iterator[Array]:
    """The mean by a coarse rule, and then by a finer one."""
    for count in NODES:
        total = np.zeros(())
        for node in product(*(zip(*gauss(kind, count), strict=True) for kind in kinds)):
            draws, weights = zip(*node, strict=True)
            total = total + math.prod(weights) * or_nan(function, *draws)
        yield total


def estimated(function: Callable[..., Array], kinds: list[Kind], cut: float = 0) -> Array:
    """Another `cut` gives other nodes, and so a second opinion."""

    def over(*fixed: float) -> Array:
        """The mean over the draws that come after these."""
        if len(fixed) == len(kinds):
            return or_nan(function, *map(np.float64, fixed))

        def weighted(x: float) -> Array:
            z = _SPREAD * x
            if abs(z) > _REACH[len(kinds)]:
                return np.zeros(())
            return _SPREAD * math.exp(-z * z / 2) / math.sqrt(math.tau) * over(*fixed, z)

        tolerance = _TOLERANCE[len(kinds)]
        if kinds[len(fixed)] == "normal":
            return estimates.estimate(weighted, -math.inf, math.inf, tolerance, cut)
        return estimates.estimate(partial(over, *fixed), 0, 1, tolerance, cut)

    if len(kinds) > 1:  # Nested quadrature takes fifty times as long.
        coarse, fine = _by_gauss(function, kinds)
        if np.allclose(coarse, fine, rtol=1e-9, atol=1e-15):
            return fine
    try:
        return over()
    except estimates.Divergent as error:
        raise type(error)("the mean may diverge, or a side is undefined at some draws") from None


def integrated(trial: Trial) -> list[Sides]:
    """The relations between a trial's means, in the arithmetic that is in force."""
    return Average(trial).by(enclosed if current_run() else estimated)
