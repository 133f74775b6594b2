"""The three plots: a study against its bound, the two sides of a claim, and a ladder of ratios."""

import math
import textwrap
from collections.abc import Sequence
from itertools import cycle

from theorycheck.report.figures.axes import Axis, Frame
from theorycheck.report.figures.drawing import Drawing, Point, Sheet, pairs, shortened
from theorycheck.report.numbers import MINUS
from theorycheck.report.palette import BLUE, CURVES, INK, MUTED, SHADE
from theorycheck.results import Bound, Finding, Ladder, Series

WIDE, TALL = 400, 205
SMALL_WIDE, SMALL_TALL = 200, 160
LEGEND_LINE = 11.5

_SERIES_DASHES = {"subject": "none", "control": "5 2.5", "baseline": "1.2 2"}
_BOUND_DASHES = ("none", "8 2 2 2", "8 3", "2 2")
#: Each marker is a regular polygon: its corners, and its rotation in turns.
_MARKERS = ((12, 0.0), (4, 0.125), (3, 0.0), (4, 0.0), (3, 0.5), (5, 0.0), (3, 0.25))


def study_plot(finding: Finding) -> Drawing:
    """The measured curves with their bands, the claimed bounds, and where a bound is trivial."""
    curves: list[Series | Bound] = [*finding.series, *finding.bounds]
    xs = [x for curve in curves for x in curve.x]
    ys = [y for series in finding.series for y in series.mean]
    ys += [y for bound in finding.bounds for y in bound.y]
    ys += [y for series in finding.series for y in series.low + series.high if y > 0]
    x_axis = Axis(xs, linear=finding.linear or min(xs, default=1) <= 0)
    frame = Frame(x_axis, Axis(ys, linear=finding.linear), WIDE, TALL)
    sheet, legend = frame.sheet, _Legend(frame.sheet, TALL)

    trivial = [bound for bound in finding.bounds if bound.role == "trivial" and bound.x and bound.y]
    claimed = [bound for bound in finding.bounds if bound.role != "trivial"]
    # A lower bound says nothing below the trivial curve, and an upper bound nothing above it.
    below = bool(claimed) and all(bound.role == "lower" for bound in claimed)
    edge = frame.bottom if below else frame.top
    for bound in trivial:
        points = frame.trace(bound.x, bound.y)
        sheet.area([*points, (points[-1][0], edge), (points[0][0], edge)], SHADE)
    frame.draw_axes(finding.x_label, finding.y_label)

    for series, colour in zip(finding.series, cycle(CURVES), strict=False):
        outline = frame.trace(series.x, series.low) + frame.trace(series.x, series.high)[::-1]
        if outline:
            sheet.area(outline, colour, opacity=0.18)
    for index, series in enumerate(finding.series):
        role = "" if series.role == "subject" else f" ({series.role})"
        slope = f": slope {slope_text(series)}" if series.slope is not None else ""
        sample = legend.add(shortened(series.name, 120) + role + slope)
        _curve(sheet, frame.trace(series.x, series.mean), sample, index, series.role)
    for bound, dash in zip(claimed, cycle(_BOUND_DASHES), strict=False):
        for points in (
            frame.trace(bound.x, bound.y),
            legend.add(f"{_kind(bound)}: {bound.name}"),
        ):
            sheet.line(points, INK, 1.1, dash)
    for bound in trivial:
        (left, y), (right, _) = legend.add(
            f"where a bound is trivial: {bound.name.removeprefix('trivial: ')}"
        )
        sheet.area([(left, y + 4), (right, y + 4), (right, y - 4), (left, y - 4)], SHADE)
        sheet.line(frame.trace(bound.x, bound.y), MUTED, 0.6)
    return sheet.finish(WIDE, legend.bottom, _study_data(finding))


def slope_text(series: Series) -> str:
    """The fitted slope and its interval."""
    if series.slope is None:
        return "none"
    text = f"{series.slope:z.2f}"
    if series.slope_low is not None and series.slope_high is not None:
        text += f" ({series.slope_low:z.2f} to {series.slope_high:z.2f})"
    return text.replace("-", MINUS)


def sides_plot(points: Sequence[Point], labels: tuple[str, str], *, shaded: bool) -> Drawing:
    """One dot for each (smaller side, larger side). Above the diagonal, the claim fails."""
    speck = speck_size(points)
    shown = [[0.0 if abs(value) < speck else value for value in point] for point in points]
    values = [value for point in shown for value in point]
    axis = Axis(values, linear=min(values) < 0, ticks=4)
    frame = Frame(axis, axis, SMALL_WIDE, SMALL_TALL)
    diagonal = [(frame.left, frame.bottom), (frame.right, frame.top)]
    if shaded:
        frame.sheet.area([*diagonal, (frame.left, frame.top)], SHADE, opacity=0.7)
    frame.draw_axes(labels[1], labels[0])
    frame.sheet.line(diagonal, INK, 0.6)
    # All the dots are one path of round strokes: a page of circles is slow to typeset.
    dots = {(round(x, 1), round(y, 1)) for x, y in (frame.at(big, small) for small, big in shown)}
    path = "".join(f"M{pairs([dot])}h.1" for dot in sorted(dots))
    frame.sheet.stroke(path, BLUE, 2.4, stroke_linecap="round", stroke_opacity=0.75)
    return frame.sheet.finish(SMALL_WIDE, SMALL_TALL, [labels, *points])


def speck_size(points: Sequence[Point]) -> float:
    """Rounding leaves specks such as 1e-17, which must not decide a plot's scale."""
    return 1e-10 * min(1.0, max(abs(value) for point in points for value in point))


def ladder_plot(ladders: Sequence[Ladder], *, small: bool = False) -> Drawing:
    """The largest ratio of the two sides on each rung. A `small` plot has no legend."""
    width, height = (SMALL_WIDE, 115) if small else (WIDE, 130)
    rungs = [rung for ladder in ladders for rung in ladder.rungs]
    ratios = [ratio for ladder in ladders for ratio in ladder.ratios]
    frame = Frame(Axis(rungs, ticks=5), Axis(ratios, ticks=5), width, height)
    variables = {ladder.variable for ladder in ladders}
    frame.draw_axes(variables.pop() if len(variables) == 1 else "size", "largest ratio")
    legend = _Legend(frame.sheet, height)
    data: list[Sequence[object]] = [("variable", "fixed", "rung", "ratio")]
    for index, ladder in enumerate(ladders):
        fixed = f", with {ladder.fixed}" if ladder.fixed else ""
        trend = "keeps growing" if ladder.growing else "not flagged as growing"
        sample = [] if small else legend.add(f"{shortened(ladder.variable + fixed, 140)}: {trend}")
        _curve(frame.sheet, frame.trace(ladder.rungs, ladder.ratios), sample, index, "subject")
        rows = zip(ladder.rungs, ladder.ratios, strict=False)
        data += [(ladder.variable, ladder.fixed, *row) for row in rows]
    return frame.sheet.finish(width, legend.bottom, data)


class _Legend:
    """Lines under a plot, where they can hide no data."""

    def __init__(self, sheet: Sheet, top: float) -> None:
        self.sheet = sheet
        self.bottom = top + 4

    def add(self, words: str) -> list[Point]:
        """Write one item. Returns the two ends of its sample line."""
        middle = self.bottom + LEGEND_LINE / 2
        for line in textwrap.wrap(words, 78, max_lines=3, placeholder="…"):
            self.sheet.text((Frame.LEFT + 28, self.bottom + LEGEND_LINE - 3), line)
            self.bottom += LEGEND_LINE
        return [(Frame.LEFT, middle), (Frame.LEFT + 22, middle)]


def _curve(sheet: Sheet, points: list[Point], sample: list[Point], index: int, role: str) -> None:
    """A curve and its sample in the legend."""
    colour = CURVES[index % len(CURVES)]
    corners, turn = _MARKERS[index % len(_MARKERS)]
    for line in filter(None, (points, sample)):
        sheet.line(line, colour, 1.3, _SERIES_DASHES[role])
    radius = 2.2 if corners > 5 else 2.9
    angles = [math.tau * (turn + corner / corners) for corner in range(corners)]
    marked = points[:: max(1, len(points) // 15)]
    for x, y in marked + [(x + 11, y) for x, y in sample[:1]]:
        sheet.area([(x + radius * math.sin(a), y - radius * math.cos(a)) for a in angles], colour)


def _kind(bound: Bound) -> str:
    return "reported" if bound.role == "reported" else f"{bound.role} bound"


def _study_data(finding: Finding) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [
        ("name", "role", "x", "mean", "low", "high", "slope", "slope_low", "slope_high")
    ]
    for series in finding.series:
        slope = (series.slope, series.slope_low, series.slope_high)
        points = zip(series.x, series.mean, series.low, series.high, strict=False)
        rows += [(series.name, series.role, *point, *slope) for point in points]
    for bound in finding.bounds:
        curve = zip(bound.x, bound.y, strict=False)
        rows += [(bound.name, _kind(bound), *point, *[None] * 5) for point in curve]
    return rows
