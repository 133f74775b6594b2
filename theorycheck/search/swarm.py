"""The search on tapes: screen a batch of graded points, climb from many, and pass on the best.

Work is counted in a replay's additions, of which about two billion take a second.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import TooLong
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Layout, Point
from theorycheck.search.grading import graded
from theorycheck.search.pairs import paired
from theorycheck.search.patterns import Recipe
from theorycheck.search.probe import Probe
from theorycheck.tape.operations import Kind
from theorycheck.tape.shelf import Path, Shelf, like

#: What one evaluation of a claim's own function costs, and a visit's own bookkeeping.
EVALUATION, _VISIT = 300_000, 3e6
#: For each coordinate: drawing it, and one step of a climb.
_DRAWING, _STEPPING = 60, 30
#: A visit is long enough for this many steps of a few climbs, or its layout is too large.
_FEWEST_STEPS = 1500


@dataclass
class Peak:
    """Where a climb ended, or the best point of a batch."""

    point: Point
    #: The relation's number.
    part: int
    #: The violation as a share of the sides, or the logarithm of a hidden constant's ratio.
    score: float
    #: Whether the climb was on its way to a case of equality.
    is_tie: bool


class Swarm:
    def __init__(self, probe: Probe, recompiled: Claim) -> None:
        self.probe, self.noise = probe, probe.noise
        self.shelf = Shelf(probe.claim, recompiled, probe.noise)
        #: The instances that were replayed and met the hypotheses.
        self.valid = 0
        self._work = 0.0
        #: (sizes, the work that was too little for them).
        self._too_large: list[tuple[dict[str, int], float]] = []

    @property
    def work(self) -> float:
        return self._work + self.shelf.work

    @property
    def obstacle(self) -> str:
        """Why it has replayed few valid instances, if it has."""
        if not any(domain.is_continuous for domain in self.probe.space.arrays.values()):
            return "all its variables are whole numbers"
        if self.shelf.failed > self.shelf.recorded:
            return self.shelf.obstacle
        if not self.shelf.recorded:
            return "a tape of it would be too long"
        return "few points took the branches of a tape and met the hypotheses"

    def affords(self, layout: Layout, work: float) -> bool:
        return _DRAWING * 2000 * layout.dimension < work + 4e7 and not any(
            work <= 1.5 * little and all(layout.sizes[name] >= n for name, n in sizes.items())
            for sizes, little in self._too_large
        )

    def visit(
        self,
        layout: Layout,
        work: float,
        part: int | None = None,
        given: Sequence[Point] = (),
        most: int = 20_000,
    ) -> list[Peak]:
        """Climb one relation at these sizes, for about this much work or `most` evaluations.

        Half of the climbs start near the given points, which have this layout. The probe sees the
        best few ends. Gives all the ends, best first: none if there is no tape.
        """
        self._work += _VISIT
        has_reals = any(slot.domain.is_continuous for slot in layout.slots)
        if self.shelf.is_hopeless or not has_reals or not self.affords(layout, work):
            return []
        self.probe.heartbeat()
        try:
            path = self.shelf.general.get(layout) or self.shelf.record(
                self._base(layout, given), 2 * work
            )
            if path and _FEWEST_STEPS * self._step(path) > 2 * work:
                raise TooLong
        except TooLong:
            self._too_large.append((layout.sizes, work))
            return []
        if not path or not len(path.tape.entries):
            return []
        part = int(self.noise.choice(np.unique(path.tape.entries[:, 4]))) if part is None else part
        peaks = sorted(self._climb(path, part, work, given, most), key=lambda peak: -peak.score)
        untied = [peak for peak in peaks if not peak.is_tie]
        for point in dict.fromkeys(peak.point for peak in peaks[:1] + untied[:1]):
            self.probe.observe(point)
            self._work += EVALUATION * self.probe.claim.cost
        return peaks

    def _step(self, path: Path) -> float:
        """What one evaluation with its gradient costs."""
        return 3 * path.work + _STEPPING * path.point.layout.dimension + 150

    def _base(self, layout: Layout, given: Sequence[Point]) -> Point:
        """A point to record at. Its entries all differ, so that it takes no special path."""
        for _ in range(4):
            cube = self.noise.uniform(0.02, 0.98, layout.dimension)
            if given or (self.shelf.recorded and self.noise.random() < 0.5):
                special = given[0].cube if given else graded(self.noise, layout, 1)[0]
                cube = special + 1e-3 * (cube - special)
            self._work += EVALUATION * self.probe.claim.cost
            if self.probe.observe(Point(layout, cube)).parts:
                break
        return Point(layout, cube)

    def _shaken(self, cubes: Array, count: int) -> Array:
        """Copies that are moved by up to a third of the range, and often by far less."""
        copies = cubes[np.arange(count) % len(cubes)]
        spreads = 0.3 * 0.1 ** (3 * self.noise.random((count, 1)) ** 2)
        return np.asarray(copies + spreads * self.noise.uniform(-1, 1, copies.shape)).clip(0, 1)

    def _points(self, path: Path, count: int, given: Sequence[Point]) -> Array:
        """(count, dimension), in no order: graded, patterned, uniform, and near the given ones."""
        layout, noise = path.point.layout, self.noise
        cubes, share = graded(noise, layout, count), max(count // 8, 1)
        recipes = (Recipe(self.probe.fresh_seed(), noise) for _ in range(min(share, 10)))
        patterned = paired(noise, layout, np.array([recipe.cube(layout) for recipe in recipes]))
        cubes[: 2 * share] = self._shaken(patterned, 2 * share)
        cubes[: len(patterned)] = patterned
        cubes[2 * share : 4 * share] = noise.random((2 * share, layout.dimension))
        if anchors := [*given, *[path.point] * (not path.is_general)]:
            exactly = np.array([point.cube for point in anchors])[: count // 2]
            cubes[count - count // 2 :] = self._shaken(exactly, count // 2)
            cubes[count - len(exactly) :] = exactly
        return like(path.point, cubes[noise.permutation(count)])

    def _count(self, counts: Array) -> None:
        valid, rejected, undefined = counts[:3].tolist()
        totals = self.probe.counts
        totals.valid += valid
        totals.rejected += rejected
        totals.undefined += undefined
        totals.replayed += valid + rejected + undefined
        self.valid += valid

    def _climb(
        self, path: Path, part: int, work: float, given: Sequence[Point], most: int
    ) -> list[Peak]:
        # Imported only now, since a claim with no tape should not wait for numba.
        from theorycheck.search.ascent import Climbs, ascend
        from theorycheck.search.heights import TIE_SCORE, Status, screen

        tape, layout, noise, step = path.tape, path.point.layout, self.noise, self._step(path)
        kinds = tape.entries[tape.entries[:, 4] == part, 3]
        if not len(kinds):
            return []
        # An identity has no slope to follow, so it gets more points instead.
        is_identity = bool((kinds == Kind.EQUAL).all())
        look = path.work + _DRAWING * layout.dimension + 100
        count = int(max(min(work / look, most) * (1 if is_identity else 0.3), 16))
        cubes = self._points(path, count, given)
        status, entries, scores = screen(tape, cubes, part)
        self._count(np.bincount(status, minlength=4))
        self._work += count * look

        scores = np.where(status == Status.VALID, scores, -np.inf)
        ranked = np.argsort(-scores, kind="stable")[: (scores > -np.inf).sum()]
        is_open = (status <= Status.REJECTED) & (scores != TIE_SCORE)
        evaluations = int(min(0.7 * work / step, most))
        is_adam = noise.random() < (0.6 if path.has_ridges else 0.2)
        steps = 1 if is_identity else 300 if is_adam else 120
        lanes = next((n for n in (64, 32, 16) if evaluations > 0.7 * n * steps), 8)
        # The best of a batch is nearly always on its way to a case of equality, so most climbs
        # start from points that were not chosen for their score.
        best = max(lanes // 8, min((scores > 0).sum(), 64) * (kinds[0] != Kind.HIDDEN))
        unchosen = np.flatnonzero(is_open)[: 0 if is_identity else max(evaluations // 15, lanes)]
        chosen = np.concatenate([ranked[:best], unchosen])
        if not len(chosen):
            return []
        cubes, entries = cubes[chosen], entries[chosen]
        others = noise.choice(np.flatnonzero(tape.entries[:, 4] == part), len(chosen))
        is_free = (np.arange(len(chosen)) >= best) & (noise.random(len(chosen)) < 0.6)
        entries = np.where(is_free, others, entries)
        zeros, ranges = _zeros_and_ranges(layout)
        sizes = abs(cubes - zeros)
        floors = noise.choice([1, 0.3, 0.2, 0.1, 0.01, 1e-4], (len(chosen), 1)) * ranges
        floors = np.minimum(floors, np.maximum(3 * sizes.max(axis=1, keepdims=True), 1e-9))
        by_gap, reached = noise.random(len(chosen)) < 0.15, np.full((2, len(chosen)), -np.inf)
        climbs = Climbs(cubes, entries, by_gap, floors, zeros, *reached)
        counts = ascend(tape, climbs, lanes, steps, is_adam, evaluations)
        self._count(counts)
        self._work += counts.sum() * step

        ended, ties = np.flatnonzero(climbs.peaks > -np.inf), climbs.ties
        scores = screen(tape, cubes[ended], part)[2]
        return [
            Peak(Point(layout, cubes[i]), part, score, ties[i])
            for i, score in zip(ended, scores.tolist(), strict=True)
        ]


def _zeros_and_ranges(layout: Layout) -> tuple[Array, Array]:
    """(dimension,) twice: where each array is zero, and how far from there it is of order 1."""
    lengths = [slot.span.stop - slot.span.start for slot in layout.slots]
    zeros = [float(slot.domain.place(np.zeros(()))) for slot in layout.slots]
    return np.repeat(zeros, lengths), np.repeat(
        [slot.domain.unit for slot in layout.slots], lengths
    )
