"""Matplotlib as the report uses it: one style, whatever the user's, and small SVG files.

Its import takes as long as a small report, so nothing here imports it until a plot is drawn.
"""

from __future__ import annotations

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from theorycheck.report.figures.drawing import FONTS, Drawing, as_csv, printable
from theorycheck.report.palette import GRID, INK, MUTED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.legend import Legend

#: The room for labels around the axes, in points.
LEFT, RIGHT, TOP, BELOW = 46, 12, 6, 30
LEGEND_LETTERS = 66

_STYLE: dict[Any, Any] = {
    # It comes with matplotlib, and is about as wide as the fonts that the SVG names.
    "font.family": "STIXGeneral",
    "font.size": 9.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "xtick.bottom": False,
    "ytick.left": False,
    "xtick.major.pad": 0,
    "ytick.major.pad": 0,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.labelspacing": 0.25,
}
#: The settings and the axes are shared by all threads.
_IN_USE = threading.Lock()
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def drawn(
    draw: Callable[[Axes], None], width: float, height: float, data: Iterable[Sequence[object]]
) -> Drawing:
    """The plot at this size in points, and below it the legend, where it can hide no data."""
    import matplotlib

    with _IN_USE, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcParams.update(_settings())
        # The text stays text, so it is the reader's fonts that need the glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        axes = _blank_axes()
        figure = axes.get_figure(root=True)
        assert figure is not None
        draw(axes)
        total = height
        if legend := axes.get_legend():
            total += 8 + round(legend.get_window_extent().height)
            legend.set_bbox_to_anchor((8 / width, 1 - (height + 4) / total), figure.transFigure)
        across, up = width - LEFT - RIGHT, height - TOP - BELOW
        axes.set_position((LEFT / width, 1 - (TOP + up) / total, across / width, up / total))
        axes.xaxis.set_label_coords(0.5, -17 / up)
        axes.yaxis.set_label_coords(-(LEFT - 11) / across, 0.5)
        figure.set_size_inches(width / 72, total / 72)
        page = io.StringIO()
        figure.savefig(page, format="svg", metadata=_NO_METADATA)
    return Drawing(_compact(page.getvalue()), as_csv(data), width, total)


def add_legend(axes: Axes, items: Sequence[tuple[Any, str]]) -> Legend:
    """items: each artist with its words, which stay text even if they look like mathematics."""
    wrapped = [
        textwrap.fill(printable(words), LEGEND_LETTERS, max_lines=3, placeholder="…")
        for _, words in items
    ]
    handles = [artist for artist, _ in items]
    legend = axes.legend(
        handles, wrapped, loc="upper left", bbox_to_anchor=(0, -0.2), frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return legend


@cache
def _settings() -> dict[Any, Any]:
    import matplotlib

    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    return defaults | _STYLE


@cache
def _shared_axes() -> Axes:
    """One for all plots: making axes and their ticks costs more than drawing on them."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    return FigureCanvasSVG(Figure(dpi=72)).figure.add_axes((0, 0, 1, 1))


def _blank_axes() -> Axes:
    axes = _shared_axes()
    for artist in [*axes.lines, *axes.collections, *axes.patches, *axes.texts, axes.get_legend()]:
        if artist is not None:
            artist.remove()
    return axes


def _compact(page: str) -> str:
    """Without groups, clipping and a style sheet, which would apply to a whole HTML page."""
    page = page.replace(' xmlns="http://www.w3.org/2000/svg"', "", 1).replace("xlink:href", "href")
    source = ElementTree.fromstring(page)
    box = source.attrib["viewBox"]
    _, _, width, height = box.split()
    root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=box)
    root.attrib |= {"width": width, "height": height, "font-family": FONTS}
    root.attrib["stroke-linejoin"] = "round"
    outlines = {f"#{e.get('id')}": e.attrib for e in source.iterfind(".//defs/path")}
    for element in source.iter():
        found = element.attrib
        if element.tag == "use":
            place = f"translate({found['x']} {found['y']})"
            found = {"d": outlines[found["href"]]["d"], "style": found["style"], "transform": place}
        elif element.tag not in ("path", "text") or "id" in found:
            continue
        kept = {name: _brief(value) for name, value in found.items() if name != "clip-path"}
        tag = "text" if element.tag == "text" else "path"
        ElementTree.SubElement(root, tag, kept).text = element.text
    return ElementTree.tostring(root, encoding="unicode")


def _brief(value: str) -> str:
    value = re.sub(r"(\.\d\d)\d+", r"\1", " ".join(value.split()))
    return re.sub(r"font-family: [^;]*(; )?", "", value)
