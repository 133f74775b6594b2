"""Which range keeps the search from the regime in which a mutant might fail."""

import math

from theorycheck.checking.mutants.probing import MutantProbe
from theorycheck.checking.mutants.records import Record, ratio_of
from theorycheck.search.growth import keeps_rising
from theorycheck.search.moves import resized, stretch

#: The least rise that counts, as a share of the ratio for each factor of e in the size.
_LEAST_RISE, _LEAST_SAMPLED_RISE = 1e-3, 0.2


def sizes_to_widen(probe: MutantProbe, record: Record) -> list[str]:
    """The sizes at whose upper end the target's ratio still rises, with no sign of levelling off.

    It has to, both at its best point and over all that were tried. The claim is never run beyond
    its ranges, where it may cost any amount.
    """
    if not (best := record.best):
        return []
    sizes, found = best.point.layout.sizes, []
    least = _LEAST_SAMPLED_RISE if best.measure.is_sampled else _LEAST_RISE
    for name, size in probe.space.sizes.items():
        low, high = size.bounds(sizes)
        start = max(low, high // 4, 1)
        steps = sorted({start, round(math.sqrt(start * high)), high})
        if name in probe.space.pinned or type(size.high) is not int or len(steps) < 3:
            continue
        layouts = [probe.space.near(sizes | {name: step}) for step in steps]
        points = [resized(best.point, layout, stretch) for layout in layouts if layout]
        own = [max(map(ratio_of, probe.observe(point).parts), default=0) for point in points]
        seen = [(n, ratio) for (each, n), ratio in record.ratios.items() if each == name]
        highest = [max((ratio for n, ratio in seen if n <= step), default=0) for step in steps]
        if len(own) == 3 and all(keeps_rising(steps, each, least) for each in (own, highest)):
            found.append(name)
    return found
