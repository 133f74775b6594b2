"""A mutant with a hidden constant is caught if its ratio keeps growing, by the usual rule."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.checking.mutants.probing import MutantProbe
from theorycheck.claims.space import Point
from theorycheck.search import poles
from theorycheck.search.archive import Elite
from theorycheck.search.climbing import evolve
from theorycheck.search.growth import EXPLODING, RUNGS_NEEDED, VANISHING
from theorycheck.search.measuring import Measure
from theorycheck.search.moves import PICKERS, resized
from theorycheck.search.rungs import Axis, size_axes

#: Below this, a right side may be mere rounding.
_SMALLEST_RHS = 1e-10
_DECADES = [10.0**power for power in range(11)]
#: 1 / distance from an end of a range, as far as the search goes at any open end.
_NEARING = [10.0**power for power in range(1, 8)]


def is_usable(found: Measure) -> bool:
    return found.is_hidden and found.large >= _SMALLEST_RHS and 0 < found.ratio < math.inf


def _distances(point: Point, path: str, end: int) -> tuple[slice, Array]:
    """Where a variable lies in the cube, and how far each of its entries is from 0 or 1."""
    span = next(slot.span for slot in point.layout.slots if slot.path == path)
    return span, abs(point.cube[span] - end)


class Ascent:
    """The ladders of one mutant's relation. Those of a range's end find a lost log(1 / delta)."""

    def __init__(self, probe: MutantProbe, part: int) -> None:
        self.probe, self.part = probe, part
        self.sizes = sorted(size_axes(probe.space), key=lambda axis: axis.variable)
        self.ends = {
            self._nearing(path, end): (path, end)
            for path, domain in probe.space.arrays.items()
            if domain.is_continuous and path not in probe.space.pinned
            for end in (0, 1)
        }
        self.axes = [
            *self.sizes,
            Axis(VANISHING, _DECADES, lambda point, found: 1 / found.large),
            Axis(EXPLODING, _DECADES, lambda point, found: found.small),
            *self.ends,
        ]
        self.best: Elite | None = None
        self._approaches = 0

    @staticmethod
    def _nearing(path: str, end: int) -> Axis:
        def height(point: Point, found: Measure) -> float:
            return 0.99 / (float(_distances(point, path, end)[1].min()) + 1e-300)

        return Axis(path, _NEARING, height)

    def note(self, point: Point, found: Measure) -> None:
        if not is_usable(found):
            return
        elite = Elite(point, found, found.ratio)
        if not self.best or elite.score > self.best.score:
            self.best = elite
        for axis in self.axes:
            rung = axis.rung(point, found)
            is_record = rung not in axis.best or elite.score > axis.best[rung].score
            if is_record and rung < len(axis.rungs):
                axis.best[rung] = elite

    def _along(self, axis: Axis, point: Point) -> Iterator[Point]:
        """The point, moved to each of the top rungs."""
        probe, layout = self.probe, point.layout
        if axis in self.sizes:
            pick = probe.choices.choice(PICKERS)
            for rung in axis.rungs[-RUNGS_NEEDED:]:
                if other := probe.space.near(layout.sizes | {axis.variable: int(rung)}):
                    yield resized(point, other, pick)
        elif axis in self.ends:
            path, end = self.ends[axis]
            span, distances = _distances(point, path, end)
            # An array has many entries, so its nearest has to be nearer to mean anything.
            is_near = distances.min() < (0.3 if len(distances) == 1 else 1e-3)
            for rung in axis.rungs[-RUNGS_NEEDED:] if is_near else ():
                cube, is_moved = point.cube.copy(), distances <= max(distances.min(), 1 / rung)
                cube[span][is_moved] = abs(end - 1 / rung)
                yield Point(layout, cube)
        elif axis.variable == VANISHING and layout.dimension:
            away = probe.noise.random(layout.dimension) - point.cube
            for share in np.geomspace(0.3, 1e-9, 18):
                yield Point(layout, point.cube + share * away)

    def _walk(self, axis: Axis, point: Point) -> None:
        for each in self._along(axis, point):
            self.probe.observe(each)

    def _polish(self, axis: Axis, rung: int, budget: float) -> None:
        def objective(point: Point, parts: list[Measure]) -> float | None:
            usable = [each for each in parts if is_usable(each) and axis.rung(point, each) <= rung]
            return max((math.log(each.ratio) for each in usable), default=None)

        if champion := axis.champions()[rung]:
            self._walk(axis, evolve(self.probe, champion.point, objective, budget))

    def _growing(self) -> list[Axis]:
        return [axis for axis in self.axes if axis.ladder("").growing]

    def explore(self) -> None:
        """Move the best point along each ladder, until one of them grows."""
        for axis in self.axes:
            if self.best and not self._growing():
                self._walk(axis, self.best.point)

    def top(self, budget: float, remeasure: Callable[[Point, int], float]) -> Point | None:
        """The top of a ladder that still grows once its lower rungs have been searched."""
        for axis in self._growing()[:2]:
            for below in (2, 4):
                if axis.ladder("").growing:
                    self._polish(axis, max(axis.best) - below, budget / 2)
            if axis.ladder("").growing and (champion := axis.champions()[-1]):
                champion.score = remeasure(champion.point, self.part)
                if axis.ladder("").growing and axis.champions()[-1] is champion:
                    return champion.point
        return self._pole(remeasure)

    def _pole(self, remeasure: Callable[[Point, int], float]) -> Point | None:
        """The same for a huge ratio that no ladder has in view."""
        if not self.best or self.best.score < poles.HUGE or self._approaches >= 2:
            return None
        self._approaches += 1

        def ratio(point: Point) -> float:
            usable = filter(is_usable, self.probe.observe(point).parts)
            return max((each.ratio for each in usable), default=0.0)

        start = self.best.point
        other = self.probe.noise.random(start.layout.dimension)
        steps = [(each, ratio(each)) for each in poles.approach(start, other, ratio).values()]
        if not (steps := [step for step in steps if step[1] > 0]):
            return None
        top, ratios = steps[-1][0], [found for _, found in steps]
        is_pole = poles.is_pole(ratios) and remeasure(top, self.part) > 0.9 * ratios[-1]
        return top if is_pole else None
