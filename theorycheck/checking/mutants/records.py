"""What is known of one mutant so far."""

import math
from dataclasses import dataclass, field

from theorycheck.checking.mutants.evidence import WORTH_A_PILOT, seems_to_fail
from theorycheck.checking.mutants.probing import MutantProbe
from theorycheck.checking.mutants.sites import Slip
from theorycheck.checking.mutants.unbounded import Ascent, is_usable
from theorycheck.claims.space import Instance, Point
from theorycheck.search.archive import Elite, closeness
from theorycheck.search.measuring import Measure

#: A mutant whose failures come to nothing this often gets no more exact runs.
_MOST_FALSE_ALARMS = 4


def height(point: Point, parts: list[Measure]) -> float | None:
    """What a search for a mutant maximises. Ties attract every climb, and lead nowhere."""
    explicit = [each for each in parts if not (each.is_hidden or (each.is_plain and each.is_tie))]
    heights = [each.score() for each in explicit + list(filter(is_usable, parts))]
    return max(heights, default=None)


def ratio_of(found: Measure) -> float:
    if found.is_hidden:
        return found.ratio if is_usable(found) else 0.0
    return closeness(found.small, found.large) or 0.0


@dataclass
class Record:
    slip: Slip
    #: The instance that caught it, if one has.
    caught_by: Instance | None = None
    #: Where it came closest to failing, and where it seems to fail and has not been heard yet.
    best: Elite | None = None
    suspect: Elite | None = None
    false_alarms: int = 0
    #: The instances at which it was measured.
    tried: set[int] = field(default_factory=set)
    #: (a size's name, its value) -> the highest ratio of the two sides there.
    ratios: dict[tuple[str, int], float] = field(default_factory=dict)
    #: For each relation with a hidden constant.
    ascents: dict[int, Ascent] = field(default_factory=dict)
    widen: list[str] = field(default_factory=list)

    def note(self, probe: MutantProbe, point: Point, part: int, found: Measure) -> None:
        self.tried.add(hash((*point.layout.sizes.values(), point.cube.tobytes())))
        if (score := height(point, [found])) is not None:
            if not self.best or score > self.best.score:
                self.best = Elite(point, found, score)
            for size in point.layout.sizes.items():
                self.ratios[size] = max(self.ratios.get(size, 0), ratio_of(found))
        held = {path.partition(".")[0] for path in probe.space.pinned}
        if found.is_hidden and held >= set(found.relation.depends_on):
            if part not in self.ascents:
                self.ascents[part] = Ascent(probe, part)
            self.ascents[part].note(point, found)
        least_z = WORTH_A_PILOT * (1 + self.false_alarms)
        if seems_to_fail(self.slip, found, least_z) and self.false_alarms < _MOST_FALSE_ALARMS:
            # A small gap may be rounding, and a large instance is slow to run exactly.
            clarity = min(found.gap, 1e-3) / math.sqrt(1 + probe.watch.steps + len(point.cube))
            clarity = found.odds.z if found.is_sampled and found.odds else clarity
            if not self.suspect or clarity > self.suspect.score:
                self.suspect = Elite(point, found, clarity)
