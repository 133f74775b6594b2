"""A study's curves against its bounds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from theorycheck.findings.numbers import slope_text
from theorycheck.report.figures.canvas import add_legend, drawn
from theorycheck.report.figures.drawing import Drawing, shortened
from theorycheck.report.figures.scales import drawable, fit
from theorycheck.report.palette import INK, MUTED, SHADE, curve_style
from theorycheck.results import Bound, Finding, Series

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDE, TALL = 300, 185

_SERIES_DASHES = {"subject": "-", "control": "--", "baseline": ":"}
_BOUND_DASHES = ("-", "-.", (0, (8, 3)), (0, (2, 2)))


def study_plot(study: Finding) -> Drawing:
    return drawn(partial(draw_study, study), WIDE, TALL, _data(study))


def draw_study(study: Finding, axes: Axes) -> None:
    """The measured curves with their bands, the claimed bounds, and where a bound is trivial."""
    guides = list(_guides(study))
    bounds = [*study.bounds, *guides]
    curves: list[Series | Bound] = [*study.series, *bounds]
    xs = [x for curve in curves for x in curve.x]
    ys = [y for series in study.series for y in series.mean]
    ys += [y for bound in bounds for y in bound.y]
    ys += [y for series in study.series for y in series.low + series.high if y > 0 or study.linear]
    fit(axes, "x", xs, study.x_label, linear=study.linear or min(xs, default=1) <= 0)
    limits = fit(axes, "y", ys, study.y_label, linear=study.linear)

    legend = [_curve(axes, series, index, limits) for index, series in enumerate(study.series)]
    claimed = [bound for bound in study.bounds if bound.role != "trivial"]
    for bound, dash in zip(claimed, cycle(_BOUND_DASHES), strict=False):
        name = f"{_kind(bound)}: {bound.name}"
        (line,) = axes.plot(*_columns(bound.x, bound.y), color=INK, linestyle=dash, label=name)
        legend.append((line, name))
    for guide in guides:
        (line,) = axes.plot(*_columns(guide.x, guide.y), color=INK, linestyle=":", label=guide.name)
        legend.append((line, guide.name))

    # A lower bound says nothing below the trivial curve, and an upper bound nothing above it.
    is_below = bool(claimed) and all(bound.role == "lower" for bound in claimed)
    for bound in study.bounds:
        if bound.role == "trivial":
            x, y = _columns(bound.x, bound.y)
            shade = axes.fill_between(x, y, limits[0 if is_below else 1], color=SHADE, zorder=0)
            axes.plot(x, y, color=MUTED, linewidth=0.6)
            legend.append(
                (shade, f"where a bound is trivial: {bound.name.removeprefix('trivial: ')}")
            )
    if legend:
        add_legend(axes, legend)


def _curve(axes: Axes, series: Series, index: int, limits: tuple[float, float]) -> tuple[Any, str]:
    style = curve_style(index)
    x, *band = _columns(series.x, series.low, series.high)
    low, high = np.clip(band, *limits)
    axes.fill_between(x, low, high, color=style["color"], alpha=0.18, linewidth=0)
    (line,) = axes.plot(
        *_columns(series.x, series.mean),
        linestyle=_SERIES_DASHES[series.role],
        markevery=max(1, len(series.x) // 15),
        label=series.name,
        # A subject is broad, so that it shows where a control or a bound runs along it.
        linewidth=2.4 if series.role == "subject" else 1.2,
        markersize=5.5 if series.role == "subject" else 3.5,
        **style,
    )
    role = "" if series.role == "subject" else f" ({series.role})"
    slope = f": slope {slope_text(series)}" if series.slope is not None else ""
    return line, shortened(series.name, 120) + role + slope


def _guides(study: Finding) -> Iterator[Bound]:
    """If a curve fails by its growth and never crosses the bound: the bound, moved to meet it."""
    subjects = [series for series in study.series if series.role == "subject"]
    if study.outcome != "inconsistent" or len(subjects) != 1:
        return
    (series,) = subjects
    for bound in (bound for bound in study.bounds if bound.role in ("upper", "lower")):
        at = dict(zip(bound.x, bound.y, strict=False))
        measured = zip(series.x, series.mean, strict=False)
        ratios = [y / at[x] for x, y in measured if y > 0 and at.get(x, 0) > 0]
        is_upper = bound.role == "upper"
        nearest = (max if is_upper else min)(ratios, default=1.0)
        # Of several bounds, a curve was held against the one that its constant is for.
        is_its_bound = math.isclose(nearest, series.constant or 0, rel_tol=1e-6)
        if is_its_bound and (nearest < 1 if is_upper else nearest > 1):
            moved = [y * ratios[0] for y in bound.y]
            yield Bound(name=f"{bound.name}, scaled to start on the curve", x=bound.x, y=moved)


def _columns(*columns: list[float]) -> Any:
    """Shape (columns, length), cut to the shortest."""
    length = min(map(len, columns))
    return drawable([column[:length] for column in columns])


def _kind(bound: Bound) -> str:
    return "reported" if bound.role == "reported" else f"{bound.role} bound"


def _data(study: Finding) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [
        ("name", "role", "x", "mean", "low", "high", "slope", "slope_low", "slope_high")
    ]
    for series in study.series:
        slope = (series.slope, series.slope_low, series.slope_high)
        points = zip(series.x, series.mean, series.low, series.high, strict=False)
        rows += [(series.name, series.role, *point, *slope) for point in points]
    for bound in study.bounds:
        curve = zip(bound.x, bound.y, strict=False)
        rows += [(bound.name, _kind(bound), *point, *[None] * 5) for point in curve]
    return rows
