"""A quantifier's body in floats, as a function on a unit cube that remembers its best point."""

import math
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.arithmetic.mode import tally
from theorycheck.claims.domains import PSD, Ball, Real, Simplex
from theorycheck.claims.floats import means_undefined, real_floats
from theorycheck.claims.quantifiers.problems import Outcome, Problem
from theorycheck.claims.relations import Rejected, Sides
from theorycheck.claims.space import Instance, Layout, Slot

_NONE = np.empty(0)
#: With what a search does around it, a call of a body costs this many of the tally's calls.
CALL = 3
#: The number that the latest `sup` or `inf` gave, and its `Trial.rivals`.
latest: ContextVar[tuple[Any, Array] | None] = ContextVar("latest", default=None)


def _decoded(slot: Slot, cubes: Array, layout: Layout) -> Array:
    """As the domain decodes, but with no kink or flat part to mislead a climb."""
    domain = slot.domain
    if isinstance(domain, Real) and not domain.log:
        low, high = to_float(domain.low), to_float(domain.high)
        least = low + domain.open_low * max(4e-16 * abs(low), 1e-100 * (high - low))
        most = high - domain.open_high * max(4e-16 * abs(high), 1e-100 * (high - low))
        return np.asarray(np.minimum(np.maximum(low * (1 - cubes) + high * cubes, least), most))
    if isinstance(domain, Simplex):
        cubes = np.sqrt(cubes)
    elif isinstance(domain, Ball | PSD):
        # Fold the cube into the ball, so that a point of the sphere is a smooth summit.
        vectors = 4 * cubes - 2
        lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
        cubes = (1 + vectors * np.sinc(lengths / np.pi)) / 2
    return domain.decode(cubes, layout.sizes)


def _margins(relations: list[Sides]) -> tuple[Array, Array, float]:
    """By how much each inequality holds, the gap in each equation, and the size of the sides."""
    margins, gaps, size = [_NONE], [_NONE], 0.0
    for relation in relations:
        small, large = map(real_floats, relation.ordered())
        difference = np.where(small == large, 0, large - small).ravel()
        (gaps if relation.comparison == "==" else margins).append(difference)
        sizes = np.ravel(abs(small) + abs(large) + relation.magnitude)
        size = max(size, sizes.max(initial=0, where=sizes < np.inf))
    return np.concatenate(margins), np.concatenate(gaps), size


@dataclass
class Trial:
    """The body at one point."""

    problem: Problem
    point: Instance
    outcome: Outcome
    #: The climb raises the least of `heights`, and keeps `margins` above 0 and `gaps` at 0.
    heights: Array
    margins: Array
    gaps: Array
    size: float
    #: Larger is better: minus the amount by which the hypotheses fail, and then the height.
    rank: tuple[float, float]
    #: If the body is linear, its values at all the corners.
    rivals: Array = field(default_factory=lambda: _NONE)

    @property
    def is_tied(self) -> bool:
        if self.problem.name != "exists" or not -1e-9 * (self.size + 1e-3) <= self.rank[1] <= 0:
            return False
        strict = _margins([each for each in self.outcome.conditions if each.is_strict])[0]
        return bool((strict > 0).all())

    @property
    def lone_gap(self) -> float:
        """For an `exists` of one equation between numbers, their difference. Otherwise 0."""
        is_lone = [each.comparison for each in self.outcome.conditions] == ["=="]
        is_lone &= self.problem.name == "exists" and len(self.heights) == 2
        return float(self.heights[0]) if is_lone else 0.0

    def again(self) -> "Trial | None":
        return tried(self.problem, self.point)


def tried(problem: Problem, point: Instance) -> Trial | None:
    """None where the body is undefined. Raises Rejected where a plain condition fails."""
    tally.calls += CALL
    latest.set(None)
    values = {name: x.copy() if type(x) is np.ndarray else x for name, x in point.items()}
    try:
        outcome = problem.outcome(values)
    except Exception as error:
        if means_undefined(error):
            return None
        raise
    margins, gaps, size = _margins(outcome.conditions) if outcome.conditions else (_NONE, _NONE, 0)
    heights, failure = _NONE, 0.0
    if problem.name == "exists":
        heights, margins, gaps = np.concatenate([margins, gaps, -gaps]), _NONE, _NONE
        height = float(heights.min(initial=math.inf))
    else:
        height = problem.sign * float(outcome.value)
        if (inner := latest.get()) and inner[0] is outcome.value and len(inner[1]):
            # The least of several linear functions has kinks, which their own values do not.
            heights = problem.sign * inner[1]
    if len(margins) or len(gaps):
        failure = np.concatenate([-margins - 1e-14 * size, abs(gaps) - 1e-10 * size, [0]]).max()
    if math.isnan(height) or math.isnan(failure):
        return None
    if not len(heights) or heights.min() != height:
        heights = np.array([height])
    return Trial(problem, point, outcome, heights, margins, gaps, size, (-failure, height))


class Terrain:
    """The variables at fixed sizes. Indices are read from the cube, unless a case gives them."""

    def __init__(self, problem: Problem, layout: Layout, case: Instance) -> None:
        self.problem, self.layout, self.case = problem, layout, case
        self.best: Trial | None = None
        self.best_cube = _NONE
        self.has_rejected = False

    def trials(self, cubes: Array) -> list[Trial | None]:
        """At (batch, dimension) points."""
        arrays = {
            slot.path: _decoded(slot, cubes[:, slot.span].reshape(-1, *slot.shape), self.layout)
            for slot in self.layout.slots
            if slot.path not in self.case
        }
        points = (self.layout.instance(arrays, row) | self.case for row in range(len(cubes)))
        return [self.trial(point, cube) for point, cube in zip(points, cubes, strict=True)]

    def trial(self, point: Instance, cube: Array) -> Trial | None:
        try:
            found = tried(self.problem, point)
        except Rejected:
            self.has_rejected = True
            return None
        if found and (self.best is None or found.rank > self.best.rank):
            self.best, self.best_cube = found, cube.copy()
        return found
