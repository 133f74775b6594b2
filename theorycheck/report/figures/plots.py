"""A claim's two plots: one side against the other, and a ladder of ratios."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from theorycheck.report.figures.canvas import add_legend, drawn
from theorycheck.report.figures.drawing import Drawing, Point, shortened
from theorycheck.report.figures.scales import drawable, fit
from theorycheck.report.palette import BLUE, INK, SHADE, curve_style
from theorycheck.results import Ladder

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDE, SMALL_WIDE = 300, 200


def sides_plot(points: Sequence[Point], labels: tuple[str, str], *, shaded: bool) -> Drawing:
    """One dot for each (smaller side, larger side). Above the diagonal, the claim fails."""
    sides = drawable(points)
    sides[abs(sides) < speck_size(points)] = 0

    def draw(axes: Axes) -> None:
        for name, label in zip("yx", labels, strict=True):
            low, high = fit(axes, name, sides, label, linear=bool((sides < 0).any()), ticks=4)
        if shaded:
            axes.fill([low, high, low], [low, high, high], color=SHADE, linewidth=0, zorder=0)
        axes.plot([low, high], [low, high], color=INK, linewidth=0.6)
        # All the dots are one path of round strokes: a page of markers is slow to typeset.
        places = (axes.transScale + axes.transLimits).transform(sides[:, ::-1])
        strokes = np.unique(places.round(3), axis=0)[:, None] + [[0, 0], [1e-3, 0], [np.nan] * 2]
        (dots,) = axes.plot(*strokes.reshape(-1, 2).T, color=BLUE, transform=axes.transAxes)
        dots.set(linewidth=2.4, alpha=0.75, solid_capstyle="round")

    return drawn(draw, SMALL_WIDE, 160, [labels, *points])


def speck_size(points: Sequence[Point]) -> float:
    """Rounding leaves specks such as 1e-17, which must not decide a plot's scale."""
    return 1e-10 * min(1.0, max(abs(value) for point in points for value in point))


def ladder_plot(ladders: Sequence[Ladder], *, small: bool = False) -> Drawing:
    """The largest ratio of the two sides on each rung. A `small` plot has no legend."""
    variables = {ladder.variable for ladder in ladders}
    x_label = variables.pop() if len(variables) == 1 else "size"
    curves = [list(zip(ladder.rungs, ladder.ratios, strict=False)) for ladder in ladders]

    def draw(axes: Axes) -> None:
        rungs, ratios = np.concatenate(curves).T
        fit(axes, "x", rungs, x_label, ticks=5)
        fit(axes, "y", ratios, "largest ratio", ticks=5)
        lines = [
            axes.plot(*drawable(curve).T, **curve_style(index))[0]
            for index, curve in enumerate(curves)
        ]
        if not small:
            add_legend(axes, list(zip(lines, map(_trend, ladders), strict=True)))

    data = [
        (ladder.variable, ladder.fixed, *point)
        for ladder, curve in zip(ladders, curves, strict=True)
        for point in curve
    ]
    width, height = (SMALL_WIDE, 115) if small else (WIDE, 130)
    return drawn(draw, width, height, [("variable", "fixed", "rung", "ratio"), *data])


def _trend(ladder: Ladder) -> str:
    fixed = f", with {ladder.fixed}" if ladder.fixed else ""
    trend = "keeps growing" if ladder.growing else "not flagged as growing"
    return f"{shortened(ladder.variable + fixed, 140)}: {trend}"
