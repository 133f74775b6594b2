"""What the search remembers: the best points so far, and a sample of the rest."""

import math
from dataclasses import dataclass, field

import numpy as np

from theorycheck.claims.space import Point
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe
from theorycheck.search.trivial import is_trivial

_SAMPLE_SIZE = 150
#: A claim that holds at fewer different instances than this has not been tested.
ENOUGH_INSTANCES = 10


@dataclass(slots=True)
class Elite:
    point: Point
    measure: Measure
    score: float


@dataclass
class Part:
    """The record of one of a claim's relations."""

    latest: Measure
    #: By magnitude of the sizes, the closest point that is not a tie, and ties of each kind.
    best: dict[tuple[int, ...], Elite] = field(default_factory=dict)
    ties: dict[tuple[int, ...], Elite] = field(default_factory=dict)
    #: By magnitude of the sizes, the highest ratio of the sides: of all, and of no trivial case.
    nearest: dict[tuple[int, ...], Elite] = field(default_factory=dict)
    nontrivial: dict[tuple[int, ...], Elite] = field(default_factory=dict)
    #: The closest point of all, ties included.
    closest: Elite | None = None
    #: The point at which the bound does best against its trivial one.
    most_useful: Elite | None = None

    #: The ratio at the end of each climb that went point by point from a fresh start.
    ends: list[float] = field(default_factory=list)
    #: Whether its trials were sampled at some instance, and not enumerated.
    has_sampled: bool = False
    #: Whether at some instance neither side was 0.
    has_nonzero_sides: bool = False

    @property
    def beats_trivial(self) -> bool:
        return self.most_useful is None or self.most_useful.measure.beats_trivial


def closeness(small: float, large: float) -> float | None:
    """The ratio of two sides of one sign, up to 1."""
    if not (0 < small * large < math.inf):
        return None
    return min(small / large if small > 0 else large / small, 1.0) or None


def _look(point: Point) -> tuple[int, int]:
    """Tells kinds of equality case apart: how many different values, and what share of zeros."""
    zeros = 4 * np.count_nonzero(point.cube < 1e-3) / max(len(point.cube), 1)
    return min(len(set(point.cube[:12].tolist())), 4), math.ceil(zeros)


class Archive:
    """Listens to a probe."""

    def __init__(self, probe: Probe) -> None:
        self.choices, self.space = probe.choices, probe.space
        self.parts: list[Part] = []
        self.sample: list[tuple[Point, Measure]] = []
        self.different: set[int] = set()
        self._heard = 0
        #: Climbs revisit one neighbourhood, so only independent draws go into the sample.
        self.is_sampling = True

    def __call__(self, point: Point, measures: list[Measure]) -> None:
        if len(self.different) < ENOUGH_INSTANCES:
            values = point.floats().values()
            self.different.add(hash(tuple(np.asarray(x, float).tobytes() for x in values)))
        for index, found in enumerate(measures):
            if index == len(self.parts):
                self.parts.append(Part(found))
            self._update(self.parts[index], point, found)
        if self.is_sampling:
            self._keep_sample(point, measures)

    def _update(self, part: Part, point: Point, found: Measure) -> None:
        score, key = found.score(), point.layout.magnitudes
        part.has_sampled |= found.is_sampled
        part.has_nonzero_sides |= min(abs(found.small), abs(found.large)) > 0
        if found.headroom is not None and (
            part.most_useful is None or found.headroom > part.most_useful.score
        ):
            part.most_useful = Elite(point, found, found.headroom)
        if found.is_plain and found.is_tie:
            if self.is_sampling or key not in part.best or self.choices.random() < 0.02:
                part.ties[(*key, *_look(point))] = Elite(point, found, score)
        elif (found.odds is None or found.is_hidden) and found.gap > 0:
            # It goes to the judge. If the search goes on, it was no counterexample.
            return
        elif key not in part.best or score > part.best[key].score:
            part.best[key] = Elite(point, found, score)
        if part.closest is None or score > part.closest.score:
            part.closest = Elite(point, found, score)
        self._keep_ratio(part, point, found)

    def _keep_ratio(self, part: Part, point: Point, found: Measure) -> None:
        is_compared = not (found.is_hidden or found.is_sampled or found.about == "probability")
        ratio = closeness(found.small, found.large)
        # The ratio of smaller sides may be that of their rounding.
        if not (is_compared and ratio and found.scale > 1e-9) or found.relation.comparison == "==":
            return
        # A worst function is found in the least dimension, and stands for all above it.
        magnitudes = zip(point.layout.sizes, point.layout.magnitudes, strict=True)
        key = tuple(n for name, n in magnitudes if name not in self.space.class_dimensions)
        if key not in part.nearest or ratio > part.nearest[key].score:
            part.nearest[key] = Elite(point, found, ratio)
        is_record = key not in part.nontrivial or ratio > part.nontrivial[key].score
        if is_record and not is_trivial(self.space, point):
            part.nontrivial[key] = Elite(point, found, ratio)

    def _keep_sample(self, point: Point, measures: list[Measure]) -> None:
        found = self.choices.choice(measures)
        if not math.isfinite(found.small + found.large):
            return
        self._heard += 1
        slot = self.choices.randrange(self._heard)
        if len(self.sample) < _SAMPLE_SIZE:
            self.sample.append((point, found))
        elif slot < _SAMPLE_SIZE:
            self.sample[slot] = (point, found)
