"""A drawing with its data, and a sheet of SVG for diagrams, which have no axes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from theorycheck.report.fonts import legible
from theorycheck.report.palette import INK

Point = tuple[float, float]

#: typst carries the first of these, and the others are about as wide.
FONTS = "Libertinus Serif, Times New Roman, Liberation Serif, Times, serif"

# Control characters, which XML forbids, and marks that reverse the direction of what follows.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def text_width(text: str, size: float) -> float:
    """A generous estimate, since the reader's font is not known. It leaves room for code points."""
    return 0.52 * size * len(legible(printable(text)))


@dataclass(frozen=True)
class Drawing:
    svg: str
    csv: str
    width: float
    height: float


class Sheet:
    """Coordinates are in points, from the top left."""

    def __init__(self) -> None:
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        self._root.attrib |= {"font-family": FONTS, "fill": INK}
        self._parent = self._root

    @contextmanager
    def inside(self, tag: str, **attributes: str | float) -> Iterator[None]:
        """What is drawn meanwhile goes into one new element, such as a group or a link."""
        self._parent = self.add(tag, **attributes)
        yield
        self._parent = self._root

    def add(self, tag: str, **attributes: str | float) -> Element:
        """An underscore in an attribute's name stands for a hyphen."""
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else _number(value)
            for name, value in attributes.items()
        }
        return SubElement(self._parent, tag, written)

    def text(self, at: Point, words: str, size: float = 9, **attributes: str | float) -> None:
        self.add("text", x=at[0], y=at[1], font_size=size, **attributes).text = printable(words)

    def line(self, points: Iterable[Point], stroke: str, width: float, dash: str = "none") -> None:
        self.stroke("M" + pairs(points), stroke, width, stroke_dasharray=dash)

    def stroke(self, path: str, colour: str, width: float, **attributes: str | float) -> None:
        self.add("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes)

    def area(self, points: Iterable[Point], fill: str, opacity: float = 1) -> None:
        self.add("path", d=f"M{pairs(points)}Z", fill=fill, fill_opacity=opacity)

    def link(
        self, start: Point, end: Point, colour: str, *, head: bool = True, down: bool = False
    ) -> None:
        """A curve that leaves and arrives heading right, or heading down."""

        def turned(*points: Point) -> list[Point]:
            return [(y, x) if down else (x, y) for x, y in points]

        (x0, y0), (x1, y1) = turned(start, end)
        stop = x1 - 4 * head
        middle = (x0 + stop) / 2
        controls = turned((middle, y0), (middle, y1), (stop, y1))
        self.stroke(f"M{pairs([start])}C{pairs(controls)}", colour, 0.6)
        if head:
            self.area(turned((x1, y1), (x1 - 4.5, y1 - 2), (x1 - 4.5, y1 + 2)), colour)

    def finish(self, width: float, height: float, data: Iterable[Sequence[object]]) -> Drawing:
        """`data` is the rows of the CSV file, with the heading first."""
        size = {"width": _number(width), "height": _number(height)}
        self._root.attrib |= {**size, "viewBox": "0 0 " + " ".join(size.values())}
        self._root.insert(0, Element("rect", size, fill="#ffffff"))
        return Drawing(tostring(self._root, encoding="unicode"), as_csv(data), width, height)


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    table = io.StringIO()
    csv.writer(table).writerows([_cell(value) for value in row] for row in rows)
    return table.getvalue()


def pairs(points: Iterable[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
