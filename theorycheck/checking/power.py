"""How close the two sides of a survivor came, in words that claim no more than that."""

import math
from collections.abc import Iterable

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.decide.certificate import Certificate
from theorycheck.results import Power
from theorycheck.search.archive import Elite, Part, closeness
from theorycheck.search.measuring import Measure
from theorycheck.search.peaks import Peaks

#: From this ratio on the sides count as meeting, as they do for most false claims too.
_MEETING = 0.99
_MEET = "its sides meet, which is no evidence about other instances"
#: A climb has reached a value if it ends within this share of it.
_REACHED = 1e-3


def _figure(x: float) -> str:
    return f"{float(f'{x:.2g}'):g}"


def _ratio_in_words(ratio: float) -> str:
    """Rounded down, so that only 1 reads as 1."""
    if ratio > 1 - 1e-9 or ratio < 0.1:
        return _figure(ratio)
    digits = max(2, math.ceil(-math.log10(1 - ratio)))
    return f"{math.floor(round(ratio * 10**digits, 3)) / 10**digits:.{digits}f}"


def _tightening(ratio: float) -> str:
    """The instance with this ratio refutes the bound once that is multiplied by any less."""
    if ratio >= _MEETING:
        return _MEET
    if ratio >= 0.5:
        # Rounded up, so that the sentence stays true.
        percent = 100 * (1 - ratio)
        unit = 10.0 ** (math.floor(math.log10(percent)) - 1)
        return f"would have caught a constant {_figure((percent // unit + 1) * unit)}% too small"
    factor = _figure(1 / ratio) if ratio > 1e-6 else "over a million"
    return f"slack by a factor of {factor} everywhere tried"


def _highest(elites: Iterable[Elite]) -> Elite | None:
    return max(elites, key=lambda elite: elite.score, default=None)


def _of_inequality(part: int, record: Part, best: float, climbs: Array) -> Power:
    """Where the sides meet, trivial instances are left out."""
    power = Power(part=part, ratio=best, summary=_tightening(best), climbs=len(climbs))
    elites = record.nontrivial if best >= _MEETING else record.nearest
    if best >= _MEETING:
        power.ratio = max((elite.score for elite in elites.values()), default=None)
        if power.ratio is None:
            power.summary += "; they were compared in trivial cases only"
        else:
            power.summary += "; away from trivial cases their ratio reached "
            power.summary += _ratio_in_words(power.ratio)
    top = max(map(sum, record.nearest))
    largest = _highest(elite for key, elite in elites.items() if sum(key) == top)
    if largest and len(record.nearest) > 1:
        sizes = ", ".join(f"{name} = {n}" for name, n in largest.point.layout.sizes.items())
        power.at_largest = largest.score
        power.summary += f"; among the largest sizes (at {sizes}) the ratio reached "
        power.summary += _ratio_in_words(largest.score)
    if len(climbs):
        power.reached = int((abs(climbs - best) <= _REACHED * best).sum())
        goal = "equality" if best > 1 - _REACHED else "the best value"
        power.summary += f"; {power.reached:,} of {len(climbs):,} independent climbs reached {goal}"
    return power


def _of_probability(part: int, found: Measure, ratio: float | None) -> Power:
    assert found.odds is not None
    observed, allowed = found.odds.observed, found.odds.allowed
    basis = f"in {found.odds.trials:,} trials" if found.is_sampled else "over all outcomes"
    summary = f"at its closest it failed with frequency {observed:.3g} {basis}"
    summary += f", where {allowed:.3g} is allowed"
    summary += " (no significant excess)" * (found.is_sampled and observed > allowed)
    if ratio is not None and ratio < 0.9:
        summary += f"; the bound in the trial: {_tightening(ratio)}"
    share = observed / allowed if allowed > 0 else 1.0
    return Power(part=part, ratio=min(max(share, ratio or 0), 1.0), summary=summary)


def power_of(
    part: int, record: Part, found: Measure, checked: Certificate | None, visits: list[Peaks]
) -> Power:
    """From a relation's record, its closest instance, and the ends of all climbs on tapes."""
    small, large = found.small, found.large
    for entry in checked.entries if checked and found.odds is None else ():
        exactly = [side.approximately() for side in entry.ordered()]
        if entry.part == part and all(0 < abs(side) < math.inf for side in exactly):
            small, large = exactly
    ratio = closeness(small, large)
    if found.is_hidden:
        needed = found.ratio if math.isfinite(found.ratio) else 0.0
        return Power(part=part, ratio=None, summary=f"the largest ratio found is {needed:.3g}")
    if found.is_sampled and found.odds and found.odds.z > 5:
        return Power(part=part, ratio=None, summary="no power: floats fail here by rounding alone")
    if found.about == "probability":
        return _of_probability(part, found, ratio)
    if found.relation.is_compound:
        summary = "an `any_of`, `iff` or `exists` has no sides whose closeness could be measured"
        return Power(part=part, ratio=None, summary=summary)
    if found.relation.comparison == "==" and not found.is_sampled:
        if not record.has_nonzero_sides:
            return Power(part=part, ratio=None, summary="would have caught any term that is not 0")
        return Power(
            part=part, ratio=1.0, summary="an identity: would have caught any other factor"
        )
    if not record.has_sampled and (nearest := _highest(record.nearest.values())):
        taped = (each.ratios() for each in visits if each.part == part and each.is_independent)
        climbs = np.concatenate([record.ends, *taped])
        return _of_inequality(part, record, max(nearest.score, ratio or 0), climbs)
    if ratio is not None:
        estimated = ", by sample means" if found.is_sampled else ""
        shown = ratio if ratio < _MEETING else None
        return Power(part=part, ratio=shown, summary=_tightening(ratio) + estimated)
    distance = abs(large - small)
    summary = f"no factor would tighten it; the sides came within {distance:.2g} of each other"
    if not math.isfinite(distance):
        summary = "no power: a side was infinite everywhere tried"
    return Power(part=part, ratio=None, summary=_MEET if distance <= 1e-12 else summary)
