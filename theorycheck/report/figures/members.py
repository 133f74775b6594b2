"""A witness's function or set, in one or two dimensions. Dots are the rows of its table."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from theorycheck.report.figures.axes import Axis, Frame
from theorycheck.report.figures.drawing import Drawing, Point, pairs
from theorycheck.report.palette import BLUE, INK, MUTED, SHADE
from theorycheck.results import Member

Floats = NDArray[np.float64]

#: With these a frame's inside is square, so that angles in the plane are true.
WIDE, TALL = 212, 186
_LEVELS = 9


def _frame(xs: Sequence[float], ys: Sequence[float], y_label: str, x_label: str = "x₁") -> Frame:
    frame = Frame(Axis(xs, linear=True, ticks=5), Axis(ys, linear=True, ticks=5), WIDE, TALL)
    frame.draw_axes(x_label, y_label)
    return frame


def _number_the_rows(frame: Frame, points: Floats) -> None:
    """Rows at one place share a label."""
    rows: dict[Point, list[int]] = {}
    for row, point in enumerate(points):
        x, y = frame.at(*point)
        place = next((p for p in rows if abs(p[0] - x) + abs(p[1] - y) < 5), (x, y))
        rows.setdefault(place, []).append(row)
        frame.sheet.add("circle", cx=x, cy=y, r=2)
    for (x, y), numbers in rows.items():
        frame.sheet.text((x, y - 5), ",".join(map(str, numbers)), 8, text_anchor="middle")


def _contour(axes: list[list[float]], heights: Floats, level: float) -> Iterator[list[Point]]:
    """The stretches of one level set, from the two triangles of each cell."""
    for i, j in np.ndindex(len(heights) - 1, len(heights) - 1):
        for third in ((i + 1, j), (i, j + 1)):
            ends = []
            for a, b in combinations([(i, j), third, (i + 1, j + 1)], 2):
                if (heights[a] < level) != (heights[b] < level):
                    share = (level - heights[a]) / (heights[b] - heights[a])
                    x, y = ((1 - share) * axes[k][a[k]] + share * axes[k][b[k]] for k in (0, 1))
                    ends.append((x, y))
            if ends:
                yield ends


def function_plot(name: str, member: Member, points: Floats, values: Floats) -> Drawing:
    """The graph in one dimension, and level sets in two."""
    if len(member.axes) == 1:
        frame = _frame(member.axes[0], member.heights, f"{name}(x)", "x")
        frame.sheet.line(frame.trace(member.axes[0], member.heights), BLUE, 1.3)
        _number_the_rows(frame, np.column_stack([points, values]))
        curve = zip(member.axes[0], member.heights, strict=True)
        return frame.sheet.finish(WIDE, TALL, [("x", name), *curve])
    xs, ys = member.axes
    frame, heights = _frame(xs, ys, "x₂"), np.reshape(member.heights, (len(xs), len(ys)))
    for level in np.linspace(heights.min(), heights.max(), _LEVELS + 2)[1:-1]:
        stretches = ([frame.at(*end) for end in x] for x in _contour(member.axes, heights, level))
        frame.sheet.stroke("".join(f"M{pairs(x)}" for x in stretches) or "M0,0", BLUE, 0.7)
    _number_the_rows(frame, points)
    data = [(xs[i], ys[j], height) for (i, j), height in np.ndenumerate(heights)]
    return frame.sheet.finish(WIDE, TALL, [("x1", "x2", name), *data])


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
    height = 70 if is_flat else TALL
    frame = Frame(Axis(xs, linear=True, ticks=5), Axis(ys, linear=True, ticks=5), WIDE, height)
    frame.draw_axes(*(("x", "") if is_flat else ("x₁", "x₂")), with_y=not is_flat)
    corners = [frame.at(*corner) for corner in _outline(points)]
    frame.sheet.area(corners, SHADE)
    frame.sheet.line([*corners, corners[0]], BLUE, 2 if is_flat else 1.3)
    for asked, found in moves:
        x, y = frame.at(*asked)
        frame.sheet.line([(x, y), frame.at(*found)], MUTED, 0.7, "2 1.5")
        frame.sheet.add("circle", cx=x, cy=y, r=2.6, fill="none", stroke=INK, stroke_width=0.6)
    _number_the_rows(frame, points)
    data = [("corner", *x) for x in points] + [("projected", *x) for x in moves[:, 0]]
    return frame.sheet.finish(WIDE, height, [("kind", "x1", "x2"), *data])
