"""Choose the float violations that go to the judge, without spending all the time on rounding."""

import math
from collections import Counter, deque
from collections.abc import Iterator

from theorycheck.claims.space import Point
from theorycheck.search.candidates import Candidate
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe

Band = tuple[str, int]

#: Band -> (proposed before thinning starts, growth of the wait between later ones).
_TURNS = {"clear": (20, 1.15), "tiny": (2, 3.0), "tie": (2, 6.0)}


def _band(found: Measure) -> Band:
    """Violations of different sizes have different causes, so each size gets its own turns."""
    if found.is_rough and not found.is_glaring:
        return "tie", found.gap > 0
    # A well-conditioned computation rounds by less than this.
    if found.gap > 1e-11 * max(found.scale, 1):
        return "clear", 0 if math.isfinite(found.small + found.large) else 1
    if found.gap > 1e-9 * found.scale:
        return "tiny", max(int(math.log10(found.scale)) // 8, -6)
    return "tie", found.gap > 0


class Suspects:
    """Listens to a probe, and queues a thinning sample of the violations."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self._queue: deque[tuple[Point, Measure]] = deque()
        self._seen: Counter[Band] = Counter()
        self._next_turn: dict[Band, float] = {}
        self._largest_passed_over: dict[Band, tuple[Point, Measure]] = {}

    def __call__(self, point: Point, parts: list[Measure]) -> None:
        failing = (each for each in parts if each.fails and not each.is_sampled)
        if (found := next(failing, None)) is None:
            return
        band = _band(found)
        self._seen[band] += 1
        first, growth = _TURNS[band[0]]
        if self._seen[band] <= first or self._seen[band] >= self._next_turn[band]:
            self._next_turn[band] = self._seen[band] * growth
            self._queue.append((point, found))
            return
        self._count_passed_over(found, 1)
        largest = self._largest_passed_over.get(band)
        if largest is None or found.gap > largest[1].gap:
            self._largest_passed_over[band] = (point, found)

    def _count_passed_over(self, found: Measure, change: int) -> None:
        if found.is_glaring:
            self.probe.counts.unexamined += change
        else:
            self.probe.counts.rounding += change

    @property
    def total(self) -> int:
        return self._seen.total()

    def waiting(self) -> Iterator[Candidate]:
        while self._queue:
            point, found = self._queue.popleft()
            yield Candidate(self.probe.freeze(point), point=point, violation=found)

    @property
    def has_glaring(self) -> bool:
        return any(found.is_glaring for _, found in self._queue)

    def first_glaring(self) -> Candidate | None:
        """It stays in the queue."""
        point = next((point for point, found in self._queue if found.is_glaring), None)
        return Candidate(self.probe.freeze(point)) if point else None

    def last_call(self) -> None:
        """Give the largest violation of each band its turn."""
        for point, found in self._largest_passed_over.values():
            self._count_passed_over(found, -1)
            self._queue.append((point, found))
        self._largest_passed_over.clear()
