"""The search on tapes: screen a batch of graded points, climb from many, and pass on the best.

Work is counted in a replay's additions, of which about two billion take a second.
"""

from collections.abc import Sequence

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import TooLong
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Layout, Point
from theorycheck.claims.variables import Sizes
from theorycheck.search.grading import graded
from theorycheck.search.peaks import Peaks
from theorycheck.search.probe import Probe
from theorycheck.search.starts import batch, zeros_and_floors
from theorycheck.tape.operations import Kind
from theorycheck.tape.shelf import Path, Shelf, like

#: What one evaluation of a claim's own function costs, and a visit's own bookkeeping.
EVALUATION, _VISIT = 300_000, 3e6
#: For each coordinate: drawing it, and one step of a climb.
_DRAWING, _STEPPING = 60, 30
#: A visit is long enough for this many steps of a few climbs, or its layout is too large.
_FEWEST_STEPS = 1500
_MANY_SIZES = 500


def _is_within(sizes: Sizes, limits: Sizes) -> bool:
    return all(sizes[name] <= limit for name, limit in limits.items())


def _highest(scores: Array, count: int) -> Array:
    """Where the highest few are. Only a stable sort breaks ties alike on every processor."""
    bar = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    few = np.flatnonzero(scores >= bar)
    return few[np.argsort(-scores[few], kind="stable")[:count]]


class Swarm:
    def __init__(self, probe: Probe, recompiled: Claim) -> None:
        self.probe, self.noise = probe, probe.noise
        self.shelf = Shelf(probe.claim, recompiled, probe.noise)
        #: The instances that were replayed and met the hypotheses.
        self.valid = 0
        #: The ends of all climbs so far.
        self.peaks: list[Peaks] = []
        #: The longest tape that it has climbed on.
        self.longest: Path | None = None
        self._work = 0.0
        #: For each batch, the share of its points that left the tape's path.
        self._off_path: list[float] = []
        self._reached: set[Layout] = set()
        #: (sizes, the work that was too little for them).
        self._too_large: list[tuple[dict[str, int], float]] = []

    @property
    def work(self) -> float:
        return self._work + self.shelf.work

    @property
    def obstacle(self) -> str:
        """Why it has replayed few valid instances, if it has."""
        if not self.probe.space.has_reals:
            return "all its variables are whole numbers"
        if self.shelf.failed > self.shelf.recorded:
            return self.shelf.obstacle
        if self._too_large and not self.shelf.recorded:
            return "a tape of it would be too long"
        return "few points took the branches of a tape and met the hypotheses"

    @property
    def missed(self) -> float:
        """Roughly the share of the domain that its tapes have left out."""
        space = self.probe.space
        is_partial = space.indices or space.has_more_choices_than(_MANY_SIZES) or self._too_large
        return max(float(np.mean(self._off_path or 1)), 0.3 if is_partial else 0)

    def affords(self, layout: Layout, work: float) -> bool:
        return _STEPPING * _FEWEST_STEPS * layout.dimension < work and not any(
            work <= 1.5 * little and _is_within(sizes, layout.sizes)
            for sizes, little in self._too_large
        )

    def has_reached(self, layout: Layout) -> bool:
        """Whether it could afford a visit at these sizes, or at larger ones."""
        return any(_is_within(layout.sizes, other.sizes) for other in self._reached)

    @property
    def has_reached_the_top(self) -> bool:
        largest = self.probe.space.largest()
        return largest is not None and self.has_reached(largest)

    def visit(
        self,
        layout: Layout,
        work: float,
        part: int | None = None,
        given: Sequence[Point] = (),
        most: int = 20_000,
    ) -> Point | None:
        """Climb one relation at these sizes, for about this much work or `most` evaluations.

        Half of the climbs start near the given points, which have this layout. The probe sees the
        best few ends. Gives the best, or None if there is no tape.
        """
        self._work += _VISIT
        has_reals = any(slot.domain.is_continuous for slot in layout.slots)
        if self.shelf.is_hopeless or not has_reals or not self.affords(layout, work):
            return None
        self.probe.heartbeat()
        try:
            path = self.shelf.general.get(layout) or self.shelf.record(
                self._base(layout, given), 2 * work
            )
            if path and _FEWEST_STEPS * self._step(path) > 2 * work:
                raise TooLong
        except TooLong:
            self._too_large.append((layout.sizes, work))
            return None
        self._reached.add(layout)
        if not path or not len(path.tape.entries):
            return None
        part = int(self.noise.choice(np.unique(path.tape.entries[:, 4]))) if part is None else part
        if part not in path.tape.entries[:, 4]:
            return None
        self.longest = max(self.longest or path, path, key=lambda each: each.work)
        peaks = self._climb(path, part, work, given, most)
        if not (best := peaks.best()):
            return None
        self.peaks.append(peaks)
        for point in best:
            self.probe.observe(point)
            self._work += EVALUATION * self.probe.claim.cost
        return best[0]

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

    def _count(self, statuses: Array) -> None:
        """Takes the number of evaluations of each status."""
        valid, rejected, undefined, _ = statuses.tolist()
        counts = self.probe.counts
        counts.valid += valid
        counts.rejected += rejected
        counts.undefined += undefined
        counts.replayed += valid + rejected + undefined
        self.valid += valid

    def _run_strays(self, path: Path, strays: Array, screened: int, work: float) -> None:
        """Points that take a rare branch, such as a tie, are worth the claim's own function."""
        self._off_path.append(len(strays) / screened)
        cost = EVALUATION * self.probe.claim.cost * (1 + self.probe.surcharge(path.point.layout))
        if len(strays := strays[: int(work / cost)]):
            self.probe.observe_all(path.point.layout, strays)
            self._work += len(strays) * cost

    def _climb(
        self, path: Path, part: int, work: float, given: Sequence[Point], most: int
    ) -> Peaks:
        # Imported only now, since a claim with no tape should not wait for numba.
        from theorycheck.search.ascent import Climbs, ascend
        from theorycheck.search.heights import TIE_SCORE, Status, screen

        tape, layout, noise = path.tape, path.point.layout, self.noise
        own = np.flatnonzero(tape.entries[:, 4] == part)
        # An identity has no slope to follow, so it gets more points instead.
        kind, look = tape.entries[own[0], 3], path.work + _DRAWING * layout.dimension + 100
        count = int(max(min(work / look, most) * (1 if kind == Kind.EQUAL else 0.3), 16))
        anchors = [*given] if path.is_general else [*given, path.point]
        cubes = like(path.point, batch(noise, layout, count, anchors))
        statuses, entries, scores = screen(tape, cubes, part)
        self._count(np.bincount(statuses, minlength=len(Status)))
        self._work += count * look
        order = noise.permutation(count)
        self._run_strays(path, cubes[order[statuses[order] == Status.OFF_PATH]], count, work / 5)

        evaluations, is_adam = int(min(0.7 * work / self._step(path), most)), noise.random() < 0.6
        steps = 1 if kind == Kind.EQUAL else 300 if is_adam else 120
        lanes = next((n for n in (64, 32, 16) if evaluations > 0.7 * n * steps), 8)
        # The best of a batch is nearly always on its way to a case of equality, so most climbs
        # start from points that were not chosen for their score.
        valid = order[statuses[order] == Status.VALID]
        failing = min((scores[valid] > 0).sum(), 64) * (kind != Kind.HIDDEN)
        best = valid[_highest(scores[valid], max(lanes // 8, failing))]
        untied = order[((statuses <= Status.REJECTED) & (scores != TIE_SCORE))[order]]
        others = untied[: max(evaluations // 15, lanes) * (kind != Kind.EQUAL)]
        chosen = np.concatenate([best, others])
        is_free = (np.arange(len(chosen)) >= len(best)) & (noise.random(len(chosen)) < 0.6)
        branches = own[own >= tape.stated] if own[-1] >= tape.stated else own
        entries = np.where(is_free, noise.choice(branches, len(chosen)), entries[chosen])
        cubes, by_gap = cubes[chosen], noise.random(len(chosen)) < 0.15
        scales, reached = zeros_and_floors(noise, layout, cubes), np.full((2, len(chosen)), -np.inf)
        climbs = Climbs(cubes, entries, by_gap, *scales, *reached)
        self._count(counts := ascend(tape, climbs, lanes, steps, is_adam, evaluations))
        self._work += counts.sum() * self._step(path)

        has_peak = climbs.peaks > -np.inf
        cubes, ties = cubes[has_peak], climbs.ties[has_peak]
        return Peaks(layout, part, cubes, screen(tape, cubes, part)[2], ties, not given)
