"""Whether a curve outgrows a bound that hides a constant.

A ratio that rises may only be on its way to that constant. What counts against the bound is a
ratio that rises as a steady power of x. The words here are for an upper bound; for a lower bound
every slope changes sign.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from theorycheck.studies.curves import Estimate, Floats, slope_estimate

Status = Literal["keeps", "breaks", "unclear"]

#: The log-log slope that a ratio may have and still count as level.
SLACK = 0.05
#: How far past the slack the band of a level slope may reach. With SLACK, that rules out 1/6.
PRECISION = 0.1
#: How much a steady slope may fall while x grows tenfold.
BEND = 0.08
#: How many times as far the band of that fall may reach. UCB1's slope falls by 0.2 or more.
BEND_REACH = 2.5
#: The factor by which a ratio must rise. A doubling trick makes it swing by sqrt(2).
LEAST_RISE = 1.5
#: The factor by which the curve or the bound must change. Over less, anything looks like a power.
LEAST_SPAN = 8
#: How near to 0 or 1 its slope must be for a curve to count as flat or linear.
IDLE = 0.2


@dataclass(frozen=True)
class _Trend:
    """Log-log slopes over a whole range, its two halves and its last step."""

    whole: Estimate
    early: Estimate
    late: Estimate
    last: Estimate
    #: How much the slope falls while x grows tenfold: from early to late, and from early to last.
    bend: Estimate
    last_bend: Estimate

    @property
    def ahead(self) -> Estimate:
        """The slope over one more half of the range, if it goes on changing as it did."""
        return self.late * 2 - self.early


def growth(
    x: Floats, mean: Estimate, claimed: Floats, *, lower: bool, slack: float, control: bool
) -> tuple[Status, str]:
    """The status of a curve, and the evidence in words. All arrays have shape (points,)."""
    if len(x) < 2:
        return "unclear", "a slope needs two points"
    if mean.high[-1] <= 0:
        return "breaks" if lower else "keeps", "it ends at or below zero"
    sign = -1 if lower else 1
    ratio = mean / claimed
    usable = (x > 0) & (ratio.value > 0)
    trend = _trend(x[usable], ratio[usable], sign)
    if trend is None:
        return "unclear", "it has too few positive points for a slope"
    evidence = f"its ratio to it has slope {(trend.whole * sign).text('z.2f')}"
    if _is_level(trend, slack):
        if (ratio.value <= 0).any():
            # Slopes leave out the points at zero, so they cannot vouch for a curve that has some.
            return "unclear", "it is at zero in places, which a log-log slope cannot judge"
        if trend.whole.value > slack:
            evidence += f", and levels off to {(trend.late * sign).text('z.2f')}"
        return "keeps", evidence
    if control:
        # A control is known to be wrong. It only has to show that this range can expose it.
        rises = trend.whole.low > slack and trend.late.high > slack
        return "breaks" if rises else "unclear", evidence

    if usable.sum() > 2:
        early, late = (f"{float(sign * half.value):.2f}" for half in (trend.early, trend.late))
        evidence += f", {early} in the first half of the range and {late} in the second"
    if doubt := _doubt(x[usable], mean[usable], claimed[usable], sign, slack):
        return "unclear", f"{evidence}, but {doubt}"
    return "breaks", evidence


def _is_level(trend: _Trend, slack: float) -> bool:
    """Whether the ratio is level throughout, or has nearly levelled off."""
    precise = slack + PRECISION
    throughout = trend.whole.value <= slack and trend.whole.high < precise
    if throughout and trend.late.low <= slack:
        return True
    return bool(trend.late.high < precise and trend.ahead.high < slack)


def _doubt(x: Floats, mean: Estimate, claimed: Floats, sign: int, slack: float) -> str | None:
    """Why the ratio's rise may be a transient, or None if it is a steady power."""
    if len(x) < 3:
        return "it takes three points to tell a power of x from a transient"
    height = (mean.value / claimed) ** sign
    # A start-up cost can hide the rise at first, so it is measured from the lowest early point.
    start = int(np.argmin(height[: min((len(x) + 1) // 2, len(x) - 2)]))
    x, mean, claimed = x[start:], mean[start:], claimed[start:]
    # The curve's own slope counts too, since a bound that bends can hide a bend in the ratio.
    ratio, curve = _trend(x, mean / claimed, sign), _trend(x, mean, sign)
    if ratio is None or curve is None or min(ratio.whole.low, ratio.late.low) <= slack:
        return "it does not clearly drift to the end"

    # Measuring x in another power of it multiplies a slope by k and its bend by k^2.
    allowed = BEND * max(1.0, float(curve.whole.value) ** 2)
    bend = max(max(each.bend.value, each.last_bend.low) for each in (ratio, curve))
    if bend > allowed or ratio.ahead.value <= slack:
        return "the drift may be dying away, as a transient does"
    if max(ratio.bend.high, curve.bend.high) > BEND_REACH * allowed:
        return "the runs are too few to tell a steady drift from a transient"
    span = max(each.max() / each.min() for each in (mean.value, claimed))
    if span < LEAST_SPAN or height[-1] < LEAST_RISE * height[start]:
        return "the range is too short to tell a power of x from a transient"
    if _may_be_idle(curve, sign, has_crossed=height.max() > 1):
        return "it looks like a learner that has yet to learn, so a longer range is needed"
    return None


def _may_be_idle(curve: _Trend, sign: int, *, has_crossed: bool) -> bool:
    """Until a learner starts to learn, its error is flat and its regret linear: steady powers both.

    Shape cannot tell that from never learning. So such a curve has to cross the bound as given,
    and show no sign of slowing.
    """
    idle_slopes = np.array([0, sign])
    distance = np.maximum(curve.early.low - idle_slopes, idle_slopes - curve.early.high).min()
    if not has_crossed:
        return bool(distance < IDLE)
    return bool(distance < IDLE / 2 and curve.last_bend.low > BEND / 4)


def _trend(x: Floats, curve: Estimate, sign: int) -> _Trend | None:
    """The slopes times `sign`, or None where one is missing. The halves overlap in the middle."""
    parts = np.s_[:], np.s_[: len(x) // 2 + 1], np.s_[(len(x) - 1) // 2 :], np.s_[-2:]
    slopes = [slope_estimate(x[part], curve[part]) for part in parts]
    found = [slope * sign for slope in slopes if slope is not None]
    if len(found) < len(parts):
        return None
    whole, early, late, last = found
    _, early_at, late_at, last_at = (np.log10(x[part]).mean() for part in parts)
    bend = (early - late) / ((late_at - early_at) or 1)
    last_bend = (early - last) / ((last_at - early_at) or 1)
    return _Trend(whole, early, late, last, bend, last_bend)
