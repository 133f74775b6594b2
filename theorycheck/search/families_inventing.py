"""Look for a family in k along which a hidden constant's ratio diverges.

Three sieves, each dearer than the last: floats at three k, exact runs far beyond those, and then
the judge, who alone can refute.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

from theorycheck.claims.ranges import held_by
from theorycheck.results import Ladder
from theorycheck.search.archive import Archive
from theorycheck.search.candidates import Candidate, Stage
from theorycheck.search.families import Family
from theorycheck.search.families_guessing import Guesser
from theorycheck.search.families_simplifying import simplified
from theorycheck.search.growth import INVENTED, Remeasure, converges, keeps_growing
from theorycheck.search.measuring import Measure
from theorycheck.search.probe import Probe

#: Where floats measure a family of fixed sizes, and where exact runs do.
_NEAR = (16, 128, 1024)
_FAR = tuple(2**power for power in (12, 24, 36, 48, 60))
#: An instance with more numbers than this gives no family that anyone would read.
_MOST_NUMBERS = 400
#: A family may leave a size's range only if its ratio rose by this factor within the range.
_LEAST_GAIN = 3
#: What an exact run costs in evaluations, and a guess in those of a plain claim.
_EXACT_RUN, _GUESS = 8, 2
_MOST_PARENTS = 8


@dataclass
class _Trend:
    """A family's measures, by increasing k."""

    family: Family
    measures: dict[int, Measure]
    grows: bool = False

    @property
    def slope(self) -> float:
        (before, low), (k, top) = list(self.measures.items())[-2:]
        return math.log(top.ratio / low.ratio) / math.log(k / before)

    @property
    def top(self) -> Measure:
        return self.measures[max(self.measures)]

    @property
    def promise(self) -> float:
        return min(self.slope, 1) + math.log(self.top.ratio) / 20


def _where_to_look(family: Family) -> tuple[int, ...]:
    """Three k, which end where the range of a growing size does."""
    if not family.growth:
        return _NEAR

    def fits(k: int) -> bool:
        sizes = family.sizes_at(k)
        return all(sizes[name] <= family.space.sizes[name].bounds(sizes)[1] for name in sizes)

    # Floats lose a step of 1 / k**2 long before a size ends.
    top = 4096 if len(family.moving) > len(family.growth) else 2**40
    while top >= 16 and not fits(top):
        top //= 2
    if top < 16:
        return ()
    return top // 16, top // 4, top


class Inventor:
    """For one relation. What it tries is heard by the probe's listeners, like any other point."""

    def __init__(self, probe: Probe, archive: Archive, part: int, remeasure: Remeasure) -> None:
        self.probe, self.record, self.part = probe, archive.parts[part], part
        self.remeasure = remeasure
        self.held = held_by(probe.claim.space, self.record.latest.relation.depends_on)
        self.guesser = Guesser(probe, self.held)
        self._trends: dict[Any, _Trend | None] = {}
        self._parents: list[_Trend] = []
        #: Those that met the hypotheses, even if with a ratio of 0.
        self._admissible: list[Family] = []
        self._examined: set[Any] = set()

    def _measure(self, family: Family, k: int) -> Measure | None:
        point = family.point(k)
        parts = self.probe.observe(point).parts if point else []
        if parts and family not in self._admissible[-1:]:
            self._admissible.append(family)
        found = parts[self.part] if self.part < len(parts) else None
        return found if found and found.is_hidden and 0 < found.ratio < math.inf else None

    def _follow(self, family: Family) -> _Trend | None:
        if not (ks := _where_to_look(family)) or not family.moving or family.moving & self.held:
            return None
        first, *later = ks
        trend = _Trend(family, {})
        for k in later:
            if not (found := self._measure(family, k)):
                return None
            trend.measures[k] = found
        if trend.slope > 0.005 and (found := self._measure(family, first)):
            trend.measures = {first: found} | trend.measures
            ratios = [each.ratio for each in trend.measures.values()]
            trend.grows = keeps_growing(*ratios) and self._shows_within_range(trend)
        return trend

    def _shows_within_range(self, trend: _Trend) -> bool:
        """A range may be what keeps a claim true, as with (1 + 1/1000)**T for T up to 1000."""
        if not trend.family.growth:
            return True
        first, *_, top = trend.measures
        earlier = (
            self._measure(trend.family, k) for k in (first, first // 16, 4, 2, 1) if 0 < k <= first
        )
        enough = trend.measures[top].ratio / _LEAST_GAIN
        return any(found and found.ratio <= enough for found in earlier)

    def _trend(self, family: Family) -> _Trend | None:
        if (key := family.key) not in self._trends:
            self._trends[key] = self._follow(family)
        return self._trends[key]

    def _lasting(self, trend: _Trend) -> dict[int, float] | None:
        """The exact ratios, with the bound's logarithms at least 1, if they keep growing too.

        A size stays within its range, since a claim may loop over it.
        """
        family, top = trend.family, trend.top
        ks = list(trend.measures if family.growth else _FAR)
        ratios: dict[int, float] = {}
        for k in reversed(ks):
            self.probe.spent += _EXACT_RUN
            self.probe.heartbeat()
            ratio = self.remeasure(family.member(k), self.part, trend.measures.get(k, top))
            if not 0 < 1.01 * ratio < min(ratios.values(), default=math.inf) and ratio < 1e150:
                return None
            ratios = {k: ratio} | ratios
        values = list(ratios.values())
        is_growing = values[-1] >= 1e150 or keeps_growing(*values[:: len(values) // 2])
        return ratios if is_growing and not converges(values) else None

    def _guess(self) -> Family:
        choices, kind = self.probe.choices, self.probe.choices.random()
        if kind < 0.3 and self._parents:
            return self.guesser.changed(choices.choice(self._parents).family)
        if kind < 0.4 and self._admissible:
            return self.guesser.changed(self.guesser.changed(choices.choice(self._admissible)))
        elites = [e for e in self.record.best.values() if e.point.layout.dimension <= _MOST_NUMBERS]
        if kind > 0.8 and elites:
            elite = max(choices.choices(elites, k=3), key=lambda each: each.score)
            return self.guesser.through(elite.point)
        return self.guesser.from_corners()

    def _proposal(self, trend: _Trend, budget: float) -> Candidate | None:
        if not (ratios := self._lasting(trend)):
            return None
        stop = self.probe.spent + budget

        def grows(family: Family) -> bool:
            other = self._trend(family) if self.probe.spent < stop else None
            if not (other and other.grows and other.slope > min(trend.slope / 2, 0.1)):
                return False
            # A ratio that has all but vanished may be made of rounding errors.
            if other.top.ratio < 1e-3 * min(trend.top.ratio, 1):
                return False
            # What is left may grow for a while only, or only at a logarithm's edge.
            return family.moving == trend.family.moving or bool(self._lasting(other))

        plain = self._trend(simplified(trend.family, grows))
        if plain and plain is not trend and (plain_ratios := self._lasting(plain)):
            if plain.family.key in self._examined:
                return None
            trend, ratios = plain, plain_ratios
        family = trend.family
        self._examined.add(family.key)
        rungs = [float(k) for k in ratios]
        ladder = Ladder(variable=INVENTED, rungs=rungs, ratios=list(ratios.values()), growing=True)
        candidate = Candidate(family.member(max(trend.measures)), family=family.written())
        # Growth within a size's range may level off later, so by itself it is no cause for doubt.
        return candidate if family.growth else replace(candidate, ladder=ladder)

    def invent(self, budget: float, most: int) -> Stage:
        """Propose at most `most` families, since SymPy is slow."""
        probe, proposed = self.probe, 0
        stop = probe.spent + budget
        # SymPy cannot follow a statement whose trials are sampled.
        if self.record.latest.is_sampled or not (self.guesser.growable or self.guesser.movable):
            return
        while probe.spent < stop and proposed < most:
            probe.spent += _GUESS / max(probe.claim.cost, 1)
            trend = self._trend(self._guess())
            yield None
            if not trend or trend.family.key in self._examined:
                continue
            self._examined.add(trend.family.key)
            if not trend.grows:
                self._parents = sorted([*self._parents, trend], key=lambda each: -each.promise)
                del self._parents[_MOST_PARENTS:]
            elif candidate := self._proposal(trend, max(budget, 600)):
                proposed += 1
                yield candidate
