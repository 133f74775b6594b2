"""How much a survivor is worth: by what factor could its bound be tightened and not be caught?"""

import math

from theorycheck.decide.certificate import Certificate
from theorycheck.results import Power
from theorycheck.search.measuring import Measure


def _figure(x: float) -> str:
    return f"{float(f'{x:.2g}'):g}"


def _tightening(ratio: float) -> str:
    """The instance with this ratio refutes the bound once that is multiplied by any less."""
    if ratio > 1 - 1e-5:
        return "tight: would have caught a constant 0.001% too small"
    if ratio >= 0.5:
        # Rounded up, so that the sentence stays true.
        percent = 100 * (1 - ratio)
        unit = 10.0 ** (math.floor(math.log10(percent)) - 1)
        return f"would have caught a constant {_figure((percent // unit + 1) * unit)}% too small"
    return f"slack by a factor of {_figure(1 / ratio)} everywhere tried"


def power_of(part: int, found: Measure, checked: Certificate | None = None) -> Power:
    """From the closest instance of one relation, with its exact sides where there are any."""
    small, large = found.small, found.large
    if checked and found.odds is None:
        for entry in checked.entries:
            exactly = [side.approximately() for side in entry.ordered()]
            if entry.part == part and all(0 < abs(side) < math.inf for side in exactly):
                small, large = exactly
    is_comparable = small * large > 0 and math.isfinite(small) and math.isfinite(large)
    ratio = (small / large if small > 0 else large / small) if is_comparable else None
    if found.is_hidden:
        needed = found.ratio if math.isfinite(found.ratio) else 0.0
        return Power(part=part, ratio=None, summary=f"the largest ratio found is {needed:.3g}")
    if found.is_sampled and found.odds and found.odds.z > 5:
        return Power(part=part, ratio=None, summary="no power: floats fail here by rounding alone")
    if found.odds and found.about == "probability":
        observed, allowed = found.odds.observed, found.odds.allowed
        basis = f"in {found.odds.trials:,} trials" if found.is_sampled else "over all outcomes"
        summary = f"at its closest it failed with frequency {observed:.3g} {basis}"
        summary += f", where {allowed:.3g} is allowed"
        summary += " (no significant excess)" * (found.is_sampled and observed > allowed)
        if ratio is not None and ratio < 0.9:
            summary += f"; the bound in the trial: {_tightening(ratio)}"
        share = observed / allowed if allowed > 0 else 1.0
        return Power(part=part, ratio=min(max(share, ratio or 0), 1.0), summary=summary)
    if found.relation.comparison == "==" and not found.is_sampled:
        if found.scale == 0:
            return Power(part=part, ratio=None, summary="would have caught any term that is not 0")
        return Power(
            part=part, ratio=1.0, summary="an identity: would have caught any other factor"
        )
    if ratio is not None and ratio > 0:
        ratio = min(ratio, 1.0)
        estimated = ", by sample means" if found.is_sampled else ""
        return Power(part=part, ratio=ratio, summary=_tightening(ratio) + estimated)
    distance = abs(large - small)
    if not math.isfinite(distance):
        return Power(
            part=part, ratio=None, summary="no power: a side was infinite everywhere tried"
        )
    if distance <= 1e-12:
        return Power(
            part=part, ratio=None, summary="tight: would have caught the bound moved by 1e-11"
        )
    summary = f"no factor would tighten it; the sides came within {distance:.2g} of each other"
    return Power(part=part, ratio=None, summary=summary)
