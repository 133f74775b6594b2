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
from theorycheck.search.legibility import CLEAR
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe
from theorycheck.search.shrinking import shrink
from theorycheck.search.tidying import Tidier
from theorycheck.search.work import Work, has_few_outcomes, has_integrals, numbers_drawn

_NOMINEES = 32
#: Standard errors: a nominee below the first is dropped, and a mean above the second is suspect.
_WORTH_TESTING, _ALARMING = 2.0, 6.0
#: Each failure is replayed exactly, which bounds how many a test may need.
_MOST_REPLAYS = 4000
#: The trials of a step of shrinking: a few, and more if those leave it open.
_SHRINKING_TRIALS = (40, 200)
#: The judge enumerates this many outcomes at most. A shrunk instance may cost it this many draws
#: for each trial of a round.
_MOST_ENUMERATED, _EXACT_DRAWS = 20_000, 30
#: The margin that a mean is credited with where it can only be sampled.
_UNENUMERATED = CLEAR / 100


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
        if not (found and found.odds):
            return
        if found.odds.z < _WORTH_TESTING:
            # An enclosure sees what is lost in the noise of a sample, and raises no false alarm.
            if found.about == "expectation" and has_integrals(self.probe, point.floats()):
                yield Candidate(self.probe.freeze(point, witnesses.to_digits(3)))
            return
        is_blatant = found.odds.z * math.sqrt(200 / trials) > 5
        if is_blatant:
            instance = self._shrunk(point, part)
        else:
            instance = self._rounded(point, part, trials, found.odds.z)
        yield Candidate(instance, sampled=[part])

    def _rounded(self, point: Point, part: int, trials: int, z: float) -> Instance:
        """In three digits, if the trials that were just run fare about the same there."""
        instance = self.probe.freeze(point, witnesses.to_digits(3))
        parts = self.probe.run(witnesses.in_floats(self.probe.space, instance), trials).parts
        odds = parts[part].odds if part < len(parts) else None
        return instance if odds and odds.z >= 0.9 * z else self.probe.freeze(point)

    def _shrunk(self, point: Point, part: int) -> Instance:
        probe = self.probe
        work = Work(probe, numbers_drawn(probe, point.floats()))

        def margin(floats: Instance) -> float | None:
            if self._is_slow_to_judge(floats):
                work.charge_numbers(1000)
                return None
            for trials in _SHRINKING_TRIALS:
                probe.trial_seed = probe.fresh_seed()
                parts = work.run(witnesses.with_indices(probe.space, floats), trials)
                if part >= len(parts) or not (odds := parts[part].odds):
                    return None
                if not odds.trials:
                    return parts[part].margin(0) if parts[part].is_glaring else None
                if odds.z > 4 or odds.z < 0.5:
                    break
            if not (odds and odds.z > 4):
                return None
            # A mean is refuted only where the judge can work it out, which is worth more digits.
            is_final = parts[part].about == "probability" or self._enumerates(floats)
            is_final = is_final or has_integrals(probe, witnesses.with_indices(probe.space, floats))
            return CLEAR if is_final else _UNENUMERATED

        def fails(floats: Instance) -> bool:
            return margin(floats) is not None

        with probe.heard_by():
            smaller = shrink(work, point, fails, self.round / 3)
            tidier = Tidier(work, smaller.floats(), margin)
            tidier.tidy(2 * self.round / 3)
        return tidier.instance()

    def _enumerates(self, floats: Instance, limit: int = _MOST_ENUMERATED) -> bool:
        return has_few_outcomes(self.probe, witnesses.with_indices(self.probe.space, floats), limit)

    def _is_slow_to_judge(self, floats: Instance) -> bool:
        """Whether the exact run would enumerate the trial, at more work than shrinking may ask."""
        if not self._enumerates(floats):
            return False
        draws = numbers_drawn(self.probe, witnesses.with_indices(self.probe.space, floats))
        return not self._enumerates(floats, max(_EXACT_DRAWS * self.round // max(draws, 1), 64))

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
