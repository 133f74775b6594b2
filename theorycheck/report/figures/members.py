"""A witness's function or set, in one or two dimensions. Dots are the rows of its table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.report.figures.canvas import drawn
from theorycheck.report.figures.drawing import Drawing
from theorycheck.report.figures.scales import Floats, fit
from theorycheck.report.palette import BLUE, INK, MUTED, SHADE
from theorycheck.results import Member

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: With these the axes are square, so that angles in the plane are true.
WIDE, TALL = 208, 186
_LEVELS = 9


def _frame(axes: Axes, xs: ArrayLike, ys: ArrayLike, x_label: str, y_label: str) -> None:
    fit(axes, "x", xs, x_label, linear=True, ticks=5)
    fit(axes, "y", ys, y_label, linear=True, ticks=5)


def _number_the_rows(axes: Axes, points: Floats) -> None:
    """points: (rows, 2). Rows at one place share a label."""
    axes.plot(*points.T, "o", color=INK)
    places = axes.transLimits.transform(points)
    rows: dict[int, list[str]] = {}
    for row, place in enumerate(places):
        first = next((other for other in rows if abs(places[other] - place).sum() < 0.03), row)
        rows.setdefault(first, []).append(str(row))
    for first, numbers in rows.items():
        x, y = points[first]
        axes.annotate(",".join(numbers), (x, y), (3, 4), textcoords="offset points")


def function_plot(name: str, member: Member, points: Floats, values: Floats) -> Drawing:
    """The graph in one dimension, and level sets in two."""
    if len(member.axes) == 1:
        return _graph(name, member, np.column_stack([points, values]))
    xs, ys = member.axes
    heights = np.reshape(member.heights, (len(xs), len(ys)))

    def draw(axes: Axes) -> None:
        levels = np.unique(np.linspace(heights.min(), heights.max(), _LEVELS + 2))[1:-1]
        if levels.size:
            axes.contour(xs, ys, heights.T, levels, colors=BLUE, linewidths=0.7, linestyles="-")
        _frame(axes, xs, ys, "x₁", "x₂")
        _number_the_rows(axes, points)

    data = [(xs[i], ys[j], height) for (i, j), height in np.ndenumerate(heights)]
    return drawn(draw, WIDE, TALL, [("x1", "x2", name), *data])


def _graph(name: str, member: Member, rows: Floats) -> Drawing:
    (xs,) = member.axes

    def draw(axes: Axes) -> None:
        _frame(axes, xs, member.heights, "x", f"{name}(x)")
        axes.plot(xs, member.heights, color=BLUE)
        _number_the_rows(axes, rows)

    return drawn(draw, WIDE, TALL, [("x", name), *zip(xs, member.heights, strict=True)])


def _outline(points: Floats) -> Floats:
    """The corners of a hull in order: the furthest point in each of many directions."""
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False) + 1e-3
    furthest = (points @ np.array([np.cos(angles), np.sin(angles)])).argmax(axis=0)
    return points[list(dict.fromkeys(furthest.tolist()))]


def set_plot(member: Member, points: Floats) -> Drawing:
    """The hull, with a line from each point that was projected to its projection."""
    moves = np.reshape(member.projections, (-1, 2, points.shape[1]))
    is_flat = points.shape[1] == 1
    if is_flat:
        points, moves = (np.concatenate([x, 0 * x], axis=-1) for x in (points, moves))
    shown = np.vstack([points, moves[:, 0]])
    low, high = shown.min(axis=0), shown.max(axis=0)
    reach = 0.6 * (high - low).max() or 1.0
    xs, ys = ([centre - reach, centre + reach] for centre in (low + high) / 2)

    def draw(axes: Axes) -> None:
        _frame(axes, xs, ys, *(("x", "") if is_flat else ("x₁", "x₂")))
        if is_flat:
            axes.set_yticks([])
        width = 2 if is_flat else 1.3
        axes.fill(*_outline(points).T, facecolor=SHADE, edgecolor=BLUE, linewidth=width)
        for move in moves:
            (line,) = axes.plot(*move.T, "o--", color=MUTED, linewidth=0.7, markevery=[0])
            line.set(markersize=5, fillstyle="none", markeredgecolor=INK, markeredgewidth=0.6)
        _number_the_rows(axes, points)

    data = [("corner", *x) for x in points] + [("projected", *x) for x in moves[:, 0]]
    return drawn(draw, WIDE, 70 if is_flat else TALL, [("kind", "x1", "x2"), *data])
