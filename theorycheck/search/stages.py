"""One chunk of the search on one claim: the stages, in order."""

from collections.abc import Generator, Iterator

from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance
from theorycheck.search import hunting, narrowing, sampling, sweeping, touring
from theorycheck.search.archive import ENOUGH_INSTANCES, Archive
from theorycheck.search.candidates import Candidate, Pauses, Stage
from theorycheck.search.classes.worst_cases import WorstCases
from theorycheck.search.ladders import Ladders, Remeasure
from theorycheck.search.measuring import Measure
from theorycheck.search.nominees import Nominees
from theorycheck.search.suspects import Suspects
from theorycheck.search.swarm import EVALUATION, Swarm
from theorycheck.search.trivial import best_nontrivial

#: A finite space of at most this many instances is run exactly throughout.
_FEW_INSTANCES = 16
#: A survivor's closest instance is run exactly if it holds at most this many numbers.
_MOST_SPOT_CHECKED = 1500
#: So many values of each size come first, since a run at the top of a wide range may never end.
_FIRST_VALUES = 5


class Search:
    def __init__(self, swarm: Swarm, budget: float, remeasure: Remeasure, in_full: bool) -> None:
        probe = swarm.probe
        self.swarm, self.probe, self.budget = swarm, probe, budget
        #: Whether a nearly tight bound gets further budgets of climbs.
        self.in_full = in_full
        self.archive, self.suspects = Archive(probe), Suspects(probe)
        self.nominees = Nominees(probe, budget / 2)
        self.worst_cases = WorstCases(probe, swarm.shelf.recompiled)
        self.ladders = Ladders(swarm, self.archive, remeasure, self.worst_cases)
        probe.listeners = [self.archive, self.suspects, self.nominees]
        #: Whether every instance of a finite domain was tried.
        self.is_exhaustive = False
        self.swept: sweeping.Swept | None = None
        #: Why the swarm was of no use, if it was not.
        self.no_tape: str | None = None
        #: The measures at supplied examples that met the hypotheses.
        self.supplied: list[list[Measure]] = []

    def example(self, instance: Instance) -> Candidate:
        """A supplied instance, with what floats make of it."""
        space = self.probe.space
        if parts := self.probe.run(witnesses.in_floats(space, instance)).parts:
            self.supplied.append(parts)
            self.probe.widen_ranges(witnesses.in_floats(space, instance))
        failing = (found for found in parts if found.fails and not found.is_sampled)
        sampled = [part for part, found in enumerate(parts) if found.is_sampled]
        return Candidate(instance, "supplied", violation=next(failing, None), sampled=sampled)

    def candidates(self, is_first_chunk: bool) -> Generator[Candidate, None, None]:
        """Goes on until the budget is spent, or the claim's code fails. Close it after use."""
        return self.with_suspects(self._stages(is_first_chunk))

    def with_suspects(self, stage: Stage) -> Generator[Candidate, None, None]:
        for candidate in stage:
            yield from self.suspects.waiting()
            if self.probe.failure:
                return
            if candidate:
                yield candidate

    def _stages(self, is_first_chunk: bool) -> Stage:
        if (points := sweeping.every_point(self.probe.space, int(self.budget))) is None:
            has_classes = self.probe.space.classes
            yield from self._in_classes() if has_classes else self._explore(is_first_chunk)
        else:
            self.is_exhaustive = True
            for point in points if is_first_chunk else []:
                # A lone instance gets its exact run in the spot check.
                is_checked = self.probe.observe(point).parts and 1 < len(points) <= _FEW_INSTANCES
                yield Candidate(self.probe.freeze(point), point=point) if is_checked else None
            yield from self.nominees.finalist()
        self.archive.is_sampling = False
        yield from self.ladders.climb(self.budget)
        self._away_from_trivial_cases()
        self.suspects.last_call()
        yield None
        yield from self._spot_checks()

    def _explore(self, is_first_chunk: bool) -> Stage:
        probe, archive, budget = self.probe, self.archive, self.budget
        if is_first_chunk:
            with probe.within(probe.space.first(_FIRST_VALUES)):
                yield from sampling.sample(probe, 0.03 * budget)
        archive.is_sampling = False
        yield from self._on_tapes()
        # A tape has one value of each index, so visits leave most values out.
        if self.swarm.valid <= budget or self.swarm.missed > 0.5 or probe.space.indices:
            yield from narrowing.hunt_at_small_sizes(probe, archive, budget)
        if is_first_chunk:
            yield from self._sweep()
        archive.is_sampling = True
        if self.swarm.valid <= budget:
            self.no_tape = self.swarm.obstacle
            yield from self._point_by_point(budget)
        elif self.swarm.missed > 0.1:
            yield from self._point_by_point(self.swarm.missed * budget)
        else:
            yield from sampling.sample(probe, 0.02 * budget)
            yield from self._enough_instances()
            archive.is_sampling = False
            yield from hunting.mutate_the_best(probe, archive, 0.03 * budget)
        if not self.no_tape:
            yield from touring.visit_the_closest(self.swarm, archive, *self._first_visits)
        yield from hunting.hunt_for_use(probe, archive, 0.2 * budget)

    def _sweep(self) -> Pauses:
        if not self.probe.space.has_reals:
            self.swept = yield from sweeping.sweep(self.probe, self.budget)
        # A hidden constant fails by growth, and not at one choice of the sizes.
        elif not (parts := self.archive.parts) or not all(part.latest.is_hidden for part in parts):
            self.swept = yield from sweeping.sweep(self.probe, 0.25 * self.budget)

    def _in_classes(self) -> Stage:
        """Random members are slow and seldom extreme, so they count for most where no SDP does."""
        solver = self.worst_cases.solver
        for point in self.worst_cases.search(self.budget):
            self.probe.observe(point)
            yield None
        if not self.worst_cases.points:
            self.no_tape = solver.obstacle
        yield from self._point_by_point(self.budget / (10 if solver.has_sdp else 1))
        for part in self.archive.parts if solver.has_sdp else []:
            # How such short climbs end says nothing about the search.
            part.ends.clear()
        yield from hunting.hunt_for_use(self.probe, self.archive, self.budget / 50)

    def _enough_instances(self) -> Pauses:
        """Only runs of the claim's own function count, and a costly claim gets few of those."""
        probe = self.probe
        while len(self.archive.different) < ENOUGH_INSTANCES:
            if probe.evaluations - probe.counts.replayed >= 80:
                return
            sampling.structured(probe, sampling.draw_layout(probe), 1)
            yield None

    @property
    def _first_visits(self) -> tuple[float, int]:
        """The work of each visit in the first round, and the most evaluations."""
        plain = self.budget * self.probe.claim.cost
        return plain * EVALUATION / 80, int(1.5 * plain)

    def _on_tapes(self) -> Pauses:
        swarm, archive = self.swarm, self.archive
        plain = self.budget * self.probe.claim.cost
        yield from touring.tour(swarm, archive, *self._first_visits)
        if self.in_full and swarm.valid > self.budget and hunting.nearly_tight(archive):
            work, most = plain * EVALUATION / 12, int(2.5 * plain)
            yield from touring.tour(swarm, archive, work, most)
            yield from touring.revisit(swarm, archive, work, most)

    def _point_by_point(self, budget: float) -> Stage:
        probe, archive = self.probe, self.archive
        yield from sampling.sample(probe, 0.25 * budget)
        yield from self._enough_instances()
        if len(archive.different) < ENOUGH_INSTANCES or probe.counts.valid < probe.evaluations / 50:
            yield from hunting.hunt_for_valid(probe, 0.3 * budget)
        if self.no_tape and budget >= 1000:
            yield from sampling.ask_hypothesis(probe, int(budget / 200), 0.02 * budget)
        yield from self.nominees.finalist()
        if not any(part.best for part in archive.parts):
            # An identity has no slope to follow, so it gets more samples instead.
            yield from sampling.sample(probe, 0.3 * budget)
        archive.is_sampling = False
        yield from hunting.hunt(probe, archive, 0.68 * budget)
        yield from self.nominees.finalist()
        if self.in_full and self.no_tape:
            yield from hunting.hunt_in_full(probe, archive, 4 * budget)

    def _away_from_trivial_cases(self) -> None:
        """The archive has heard only the best end of each visit, which is mostly a trivial one."""
        for index, part in enumerate(self.archive.parts):
            peaks = [each for each in self.swarm.peaks if each.part == index and part.nearest]
            for point in best_nontrivial(self.probe.space, peaks):
                self.probe.observe(point)

    def _spot_checks(self) -> Iterator[Candidate]:
        """Each relation's closest instance, since floats miss what is below their rounding."""
        elites = [part.closest for part in self.archive.parts]
        points = (elite.point for elite in elites if elite and not elite.measure.is_sampled)
        for point in dict.fromkeys(points):
            if point.layout.dimension <= _MOST_SPOT_CHECKED:
                yield Candidate(self.probe.freeze(point), point=point)
