"""Try a survivor's mutants at the stored instances, and search for those that are still open."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from theorycheck.checking.mutants import starts
from theorycheck.checking.mutants.evidence import Evidence
from theorycheck.checking.mutants.hypotheses import found_without, waiving
from theorycheck.checking.mutants.naming import described
from theorycheck.checking.mutants.probing import MutantProbe
from theorycheck.checking.mutants.records import Record, height
from theorycheck.checking.mutants.sites import Slip
from theorycheck.checking.mutants.widening import sizes_to_widen
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Point, Space
from theorycheck.results import Mutant
from theorycheck.search.archive import Elite
from theorycheck.search.classes.tabling import plain_instances
from theorycheck.search.classes.worst_cases import WorstCases
from theorycheck.search.climbing import Subspace, climb, evolve, few_directions, value_of
from theorycheck.search.measuring import Measure
from theorycheck.search.rungs import fixed_values
from theorycheck.search.stages import Search
from theorycheck.search.swarm import EVALUATION, Swarm
from theorycheck.search.sweeping import every_point

#: The open mutants take up to this many turns, each of at most this many evaluations.
_ROUNDS, _TURN = 18, 40
#: The share of the budget for the stored instances, and how many are tried to meet all mutants.
_STORED, _ENOUGH_TO_MEET = 0.3, 24
#: A further share for fresh instances, at each of which one run measures every open mutant.
_FRESH = 0.3
#: On tapes, a hypothesis gets this many visits, each worth this many evaluations.
_MOST_VISITS, _VISIT = 5, 150


class Hunt:
    def __init__(self, search: Search) -> None:
        self.search, self.probe = search, MutantProbe(search.probe)
        self.probe.listeners = [self._note]
        self.evidence = Evidence(search.probe.claim, self.probe, search.budget / 4)
        self.recompiled = search.swarm.shelf.recompiled
        self.records: dict[Slip, Record] = {}
        #: Where the claim itself seemed to fail, and then where a mutant needed a search.
        self.leads: list[Point] = []

    def _record(self, slip: Slip) -> Record:
        return self.records.setdefault(slip, Record(slip))

    def _all(self) -> list[Record]:
        slips = [each.slip for each in self.probe.changes.found.values() if each.is_fair]
        return [self._record(slip) for slip in (*slips, *self.probe.watch.hypotheses)]

    def _open(self) -> list[Record]:
        return [record for record in self._all() if record.caught_by is None]

    def _note(self, point: Point, _: list[Measure]) -> None:
        probe = self.probe
        if not probe.is_waiving and any(x.is_glaring and not x.is_sampled for x in probe.real):
            self.leads = [point, *self.leads[:1]]
        for slip, parts in probe.latest.items():
            for part, found in parts.items():
                self._record(slip).note(probe, point, part, found)

    def _catch(self, slips: list[Slip], instance: Instance) -> None:
        for slip in set(slips) - self.probe.settled:
            self._record(slip).caught_by = instance
        self.probe.settled.update(slips)

    def _frozen(self, slip: Slip, suspect: Elite) -> Iterator[Instance]:
        """Exact instances to try. One without a hypothesis is shown, so it should be plain."""
        probe, is_sampled = self.probe, suspect.measure.is_sampled
        if slip.kind == "hypothesis":
            if probe.space.classes and not is_sampled:
                tables = plain_instances(self.search.probe.claim, self.recompiled, [suspect.point])
                yield from found_without(slip, tables)
            elif not is_sampled and probe.claim.cost <= 10:
                plainest = self.evidence.plainest(suspect.point, 2 * _TURN)
                if not re.search(r"\d{9}", str(witnesses.write(probe.claim.space, plainest))):
                    yield plainest
            yield probe.freeze(suspect.point, witnesses.to_digits(3))
        if slip.kind != "hypothesis" or not is_sampled:
            yield probe.freeze(suspect.point)

    def _settle(self) -> None:
        """Hear the mutants that seem to fail. One exact run serves all that fail at a point."""
        target = self.probe.target
        for record in self._open():
            suspect, record.suspect = record.suspect, None
            if not suspect or record.caught_by is not None:
                continue
            z = suspect.score if suspect.measure.is_sampled else 0
            self.probe.target = record.slip if record.slip.kind == "hypothesis" else None
            for instance in self._frozen(record.slip, suspect):
                self._catch(self.evidence.failing(instance, record.slip, z), instance)
                if record.caught_by is not None:
                    break
            else:
                record.false_alarms += 1
        self.probe.target = target

    def _try(self, points: Iterable[Point], budget: float) -> None:
        probe, stop = self.probe, self.probe.spent + budget
        for number, point in enumerate(points, 1):
            probe.trial_seed = probe.fresh_seed()
            probe.observe(point)
            if number % 8 == 0:
                self._settle()
                is_met = number >= _ENOUGH_TO_MEET and not probe.target and budget < math.inf
                if is_met and all(each.slip.kind == "hypothesis" for each in self._open()):
                    break
            if probe.target in probe.settled or (probe.spent > stop and number >= 4):
                break
        self._settle()

    def _try_example(self, instance: Instance) -> None:
        self._catch(self.evidence.failing(instance), instance)
        for slip, z in self.evidence.promising().items():
            if slip not in self.probe.settled:
                self._catch(self.evidence.failing(instance, slip, z), instance)

    def _turn(self, record: Record, number: int, budget: float) -> None:
        probe, is_hypothesis = self.probe, record.slip.kind == "hypothesis"
        if not record.best or number % 3 == 2:
            self._try(starts.fresh(probe), budget)
        if record.best and number == 0:
            beyond = starts.outwards(probe, record.best.point) if is_hypothesis else ()
            self._try(chain(beyond, starts.corners(probe, record.best.point)), 2 * budget)
        elif record.best and number % 3 == 1 and not record.best.measure.is_sampled:
            self._climb_larger(record.best.point, budget)
        if record.caught_by is not None or not (start := record.best):
            return
        if number % 2 and start.point.layout.dimension and not start.measure.is_sampled:
            goal = math.inf if record.ascents else 1e-3
            climb(probe, self._subspace(start.point, budget), height, 2 * budget, goal)
        else:
            evolve(probe, start.point, height, budget)
        self._settle()
        self._climb_ladders(record, budget)

    def _climb_larger(self, point: Point, budget: float) -> None:
        """A good instance is a good start at the next sizes, though at first it does worse."""
        probe, larger = self.probe, list(starts.next_sizes(self.probe, point))
        chosen = probe.choices.sample(larger, min(len(larger), 4))
        heights = {each: value_of(height, each, probe.observe(each)) for each in chosen}
        if heights:
            # It may have come to break a hypothesis, from where only mutation finds back.
            start = evolve(probe, max(heights, key=heights.__getitem__), height, budget / 2)
            climb(probe, self._subspace(start, budget), height, 2 * budget, 1e-3)
        self._settle()

    def _subspace(self, point: Point, budget: float) -> Subspace:
        is_small = 5 * point.layout.dimension < budget
        return Subspace(point) if is_small else few_directions(self.probe, point)

    def _on_tapes(self, hypothesis: Slip) -> None:
        """Without a hypothesis the claim can be recorded again, at the sizes that had a tape."""
        real = self.search.swarm
        # This space may hold some variables fixed, which the claim's own does not.
        taped = (self.probe.space.near(layout.sizes) for layout in real.shelf.general)
        layouts = sorted(dict.fromkeys(filter(None, taped)), key=lambda layout: layout.dimension)
        swarm = Swarm(self.probe, real.shelf.recompiled)
        for layout in layouts[:: len(layouts) // _MOST_VISITS + 1]:
            if hypothesis not in self.probe.settled:
                with waiving(hypothesis):
                    swarm.visit(layout, _VISIT * EVALUATION)
                self._settle()

    def _climb_ladders(self, record: Record, budget: float) -> None:
        for ascent in list(record.ascents.values()):
            if record.caught_by is None:
                ascent.explore()
                if top := ascent.top(budget, self.evidence.ratio):
                    self._catch([record.slip], self.probe.freeze(top, witnesses.to_digits(9)))

    def _hold_fixed(self) -> None:
        """A hidden constant may depend on some variables, so no growth in those counts."""
        probe, archive = self.probe, self.search.archive
        pinned: Instance = {}
        for part, record in enumerate(archive.parts):
            if record.latest.is_hidden:
                settings = fixed_values(probe, archive, part)
                pinned |= settings[len(settings) // 2]
        if pinned:
            probe.space = Space(probe.space.variables, pinned)
            for each in self.records.values():
                each.best, each.ratios, each.ascents = None, {}, {}
            self._try(starts.fresh(probe), _TURN)

    def _targets(self) -> Iterator[Record]:
        for record in self._open():
            if record.caught_by is None:
                self.probe.target = record.slip
                yield record

    def run(self, examples: list[Instance], budget: float) -> None:
        probe = self.probe
        every = every_point(probe.space, int(budget / 4))
        for instance in examples:
            self._try_example(instance)
        self._try(self.search.worst_cases.points, math.inf)
        self._try(every or starts.stored(self.search), math.inf if every else _STORED * budget)
        if not every and any(each.slip.kind != "hypothesis" for each in self._open()):
            self._try(starts.fresh(probe), _FRESH * budget)
        self._hold_fixed()
        for record in self._targets():
            if every and record.slip.kind == "hypothesis":
                self._try(every_point(probe.space, len(every)) or [], math.inf)
            elif probe.space.classes and record.slip.kind == "hypothesis":
                worst = WorstCases(probe, self.recompiled).search(self.search.budget / 2)
                self._try(found_without(record.slip, worst), math.inf)
            elif record.slip.kind == "hypothesis":
                self._on_tapes(record.slip)
            self._climb_ladders(record, _TURN / 2)
            for instance in examples:
                if record.slip.kind == "hypothesis" and record.caught_by is None:
                    self._try_example(instance)
        searched, stop = self._open(), probe.spent + (1 - _STORED) * budget
        turn = min(_TURN, (1 - _STORED) * budget / max(3 * len(searched), 1))
        for number in range(0 if every else _ROUNDS):
            for record in self._targets():
                if probe.spent < stop or (number == 0 and not record.best):
                    self._turn(record, number, turn)
        for record in self._targets():
            if record.slip.kind != "hypothesis" and probe.spent < stop + _STORED * budget:
                record.widen = sizes_to_widen(probe, record)
                self._settle()
        self.leads = list(dict.fromkeys(self.leads + [x.best.point for x in searched if x.best]))

    def mutants(self) -> list[Mutant]:
        return described(self._all(), self.probe.changes.found, self.probe.claim.space)
