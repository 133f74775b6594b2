"""Claims about trials with too many outcomes to enumerate.

The search only nominates an instance and a number of trials. Fresh trials then decide, so that
having chosen the worst of many instances cannot raise a false alarm.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Point
from theorycheck.search.candidates import Candidate
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe
from theorycheck.search.shrinking import in_small_fractions, shrink

_NOMINEES = 32
#: Standard errors: a nominee below the first is dropped, and a mean above the second is suspect.
_WORTH_TESTING, _ALARMING = 2.0, 6.0
#: Each failure is replayed exactly, which bounds how many a test may need.
_MOST_REPLAYS = 4000


@dataclass(order=True)
class _Nominee:
    z: float
    order: int
    point: Point = field(compare=False)
    part: int = field(compare=False)
    has_failed: bool = field(compare=False)


class Nominees:
    """Listens to a probe for sampled relations, and keeps the most doubtful instances."""

    def __init__(self, probe: Probe, budget: float) -> None:
        self.probe = probe
        #: The trials of one round of the selection.
        self.round = max(int(budget), 24)
        #: For each relation, the best-measured of the instances that came closest to failing.
        self.closest: dict[int, Measure] = {}
        self._nominees: list[_Nominee] = []
        self._order = count()

    def __call__(self, point: Point, parts: list[Measure]) -> None:
        for part, found in enumerate(parts):
            if found.is_sampled and (found.fails or not found.is_hidden):
                score = found.odds.z if found.is_hidden and found.odds else found.score()
                has_failed = found.odds is not None and found.odds.observed != 0
                nominee = _Nominee(score, next(self._order), point, part, has_failed)
                heapq.heappush(self._nominees, nominee)
                if len(self._nominees) > _NOMINEES:
                    heapq.heappop(self._nominees)

    def _resample(self, floats: Instance, part: int, trials: int) -> Measure | None:
        self.probe.trial_seed = self.probe.fresh_seed()
        parts = self.probe.run(floats, trials).parts
        return parts[part] if part < len(parts) and parts[part].odds else None

    def _measure_well(self, floats: Instance, part: int, trials: int) -> Measure | None:
        found = self._resample(floats, part, trials)
        if found is None or (found.is_hidden and found.fails):
            return found
        if part not in self.closest or found.score() > self.closest[part].score():
            self.closest[part] = found
        return found

    def _z(self, floats: Instance, part: int, trials: int) -> float:
        found = self._resample(floats, part, trials)
        if not (found and found.odds):
            return -math.inf
        return found.odds.z if found.is_sampled else (math.inf if found.fails else -math.inf)

    def _affordable_trials(self, floats: Instance) -> int:
        layout = self.probe.space.layout({name: floats[name] for name in self.probe.space.sizes})
        return int(self.round / (1 + self.probe.surcharge(layout) / 4)) if layout else self.round

    def finalist(self) -> Iterator[Candidate]:
        """Narrow the nominees down on ever larger samples, to one at most."""
        nominees, self._nominees = self._nominees, []
        if not nominees:
            return
        # An instance at which no trial failed is kept only for want of a better one.
        failing = [each for each in nominees if each.has_failed] or [max(nominees)]
        nominees = heapq.nlargest(max(self.round // (4 * self.probe.trials), 2), failing)
        trials = min(self._affordable_trials(each.point.layout.sizes) for each in nominees)
        while len(nominees) > 1:
            for each in nominees:
                each.z = self._z(each.point.floats(), each.part, trials // len(nominees))
            nominees = heapq.nlargest(max(len(nominees) // 4, 1), nominees)
        point, part = nominees[0].point, nominees[0].part
        found = self._measure_well(point.floats(), part, trials)
        if not (found and found.odds) or found.odds.z < _WORTH_TESTING:
            return
        is_blatant = found.odds.z * math.sqrt(200 / trials) > 5
        instance = self._shrunk(point, part) if is_blatant else self.probe.freeze(point)
        yield Candidate(instance, sampled=[part])

    def _shrunk(self, point: Point, part: int) -> Instance:
        def fails(floats: Instance) -> bool:
            return self._z(floats, part, 200) > 4

        with self.probe.heard_by():
            smaller = shrink(self.probe, point, fails, self.round)
            return next(in_small_fractions(self.probe, smaller, fails))

    def pilot(self, instance: Instance, part: int) -> tuple[Measure, int] | None:
        """How a frozen instance fares, and the trials that a test needs, if it is worth one."""
        floats = witnesses.in_floats(self.probe.space, instance)
        pilot = self._affordable_trials(floats)
        found = self._measure_well(floats, part, pilot)
        if not (found and found.odds) or found.odds.z < _WORTH_TESTING / 2:
            return None
        # Enough trials to expect 8 standard errors, if the pilot is right.
        wanted = max(found.odds.trials * (8 / found.odds.z) ** 2, 20)
        most = min(max(12 * pilot, 400), _MOST_REPLAYS / max(found.odds.allowed, 1e-9))
        return found, int(min(wanted, most))

    def mean_is_off(self, instance: Instance, part: int, trials: int) -> bool:
        """Whether fresh trials put a mean on the wrong side, by many standard errors."""
        floats = witnesses.in_floats(self.probe.space, instance)
        return self._z(floats, part, max(trials, self._affordable_trials(floats))) > _ALARMING
