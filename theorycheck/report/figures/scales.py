"""Which of matplotlib's scales suits some values, with limits and short labels."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorycheck.findings.numbers import approximate, power_of_ten
from theorycheck.report.figures.drawing import printable, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats = NDArray[np.float64]

#: Past this, and below its inverse, matplotlib's transforms overflow.
LARGEST = 1e140
MARGIN = 0.04


def drawable(values: ArrayLike) -> Floats:
    """What is too large to draw is left out, and what is too small is zero."""
    found = np.asarray(values, dtype=float)
    return np.select([abs(found) > LARGEST, abs(found) < 1 / LARGEST], [np.nan, 0.0], found)


def fit(
    axes: Axes, name: str, values: ArrayLike, label: str, *, linear: bool = False, ticks: int = 6
) -> tuple[float, float]:
    """Set up the axis "x" or "y" for these values, and return its limits.

    It is logarithmic unless asked to be `linear`, and linear near zero if a value is not positive.
    """
    from matplotlib import ticker

    found = drawable(values)
    found = found[np.isfinite(found)] if np.isfinite(found).any() else np.ones(1)
    low, high = float(found.min()), float(found.max())
    axis, set_scale = getattr(axes, f"{name}axis"), getattr(axes, f"set_{name}scale")
    locator: ticker.Locator = ticker.MaxNLocator(ticks, steps=[1, 2, 5, 10])
    decades = 0.0 if linear or high <= 0 else math.log10(high / found[found > 0].min())
    if linear or high <= 0:
        set_scale("linear")
    elif low <= 0:
        threshold = 10.0 ** math.floor(math.log10(found[found > 0].min()))
        set_scale("symlog", linthresh=threshold, linscale=max(0.5, decades / ticks))
        locator = ticker.SymmetricalLogLocator(base=10, linthresh=threshold)
        locator.set_params(numticks=ticks)
    else:
        set_scale("log")
        if decades > 0.7:
            subs = (1, 2, 5) if decades <= ticks / 3 else (1,)
            locator = ticker.LogLocator(subs=subs, numticks=ticks + 1)

    if high - low <= 1e-3 * max(abs(low), abs(high)):
        low, high = low - (0.3 * abs(low) or 0.25), high + (0.3 * abs(high) or 0.25)
    scale = axis.get_transform()
    start, end = scale.transform([low, high])
    room = MARGIN * (end - start)
    low, high = map(float, scale.inverted().transform([start - room, end + room]))
    getattr(axes, f"set_{name}lim")(low, high)

    in_powers = decades > ticks / 3 and not 1e-3 < found[found > 0].min() <= high < 1e4
    axis.set_major_locator(locator)
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(lambda value, _: _label(value, in_powers))
    axis.set_label_text(shortened(printable(label), 60 if name == "x" else 44), parse_math=False)
    return low, high


def _label(value: float, in_powers: bool) -> str:
    if not math.isfinite(value):
        return ""
    return (
        power_of_ten(round(math.log10(value))) if in_powers and value > 0 else approximate(value, 5)
    )
