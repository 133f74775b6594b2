"""The view model. HTML, typst and Markdown lay it out, and add no statement about the run."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from msgspec import Struct, field
from msgspec.structs import astuple

from theorycheck.formulas import Lines


class Span(Struct):
    """A run of text. It is never markup, in any output."""

    text: str
    style: Literal["plain", "strong", "emphasis", "code", "math"] = "plain"
    #: The anchor that the text leads to, if any.
    target: str = ""
    #: For "math", whose text is LaTeX.
    lines: Lines = field(default_factory=list)


class Paragraph(Struct, tag="paragraph"):
    spans: list[Span]
    #: Small print.
    aside: bool = False


class Formula(Struct, tag="formula"):
    tex: str
    lines: Lines


class Code(Struct, tag="code"):
    caption: str
    text: str
    language: Literal["python", "text"] = "text"


class Table(Struct):
    caption: str
    head: list[str]
    rows: list[list[str]]
    #: How many columns at the left name the row.
    stubs: int = 0
    #: Numbers are set flush right, and words flush left.
    numeric: bool = True
    note: str = ""


class Tables(Struct, tag="tables"):
    """Tables that stand side by side where there is room."""

    caption: str
    tables: list[Table]


class Figure(Struct, tag="figure"):
    #: The stem of its two files.
    name: str
    caption: str
    svg: str
    csv: str
    #: In points.
    width: float
    height: float


class Figures(Struct, tag="figures"):
    """Figures that stand side by side where there is room."""

    caption: str
    figures: list[Figure]


class Beside(Struct, tag="beside"):
    """A small figure with what is said about it."""

    blocks: list["Block"]
    figure: Figure


Block = Paragraph | Formula | Code | Tables | Figure | Figures | Beside


class Badge(Struct):
    text: str
    #: A key of `palette.TONES`.
    tone: str


class Entry(Struct):
    """One claim, study or note."""

    anchor: str
    label: str
    reading: str
    badge: Badge
    #: What the HTML page can filter it by.
    tag: str
    statement: list[Block]
    source: Code | None
    outcome: list[Block]


class Section(Struct):
    """One result of the paper."""

    anchor: str
    label: str
    badge: Badge
    summary: list[Paragraph]
    entries: list[Entry]


class Row(Struct):
    """One result's line in the table of verdicts."""

    label: str
    #: Empty if the result has no section.
    anchor: str
    printed: list[Badge]
    other: list[Badge]
    repaired: list[Badge]
    evidence: str
    #: The refuted results that it uses.
    rests_on: str
    tags: list[str]


class Group(Struct):
    """The results that stand alike."""

    heading: str
    tone: str
    rows: list[Row]


class Topic(Struct):
    anchor: str
    heading: str
    blocks: list[Block]


class Report(Struct):
    title: str
    subtitle: str
    counts: str
    #: What limits this run, such as a selection of claims.
    caveats: list[str]
    findings: list[Paragraph]
    caution: str
    groups: list[Group]
    #: Explains the marks in the table of verdicts.
    key: str
    #: What comes between the verdicts and the results: terms, conventions, the graph.
    front: list[Topic]
    sections: list[Section]
    back: list[Topic]
    #: File name to text.
    scripts: dict[str, str]


Part = TypeVar("Part")


def parts_of(view: object, kind: type[Part]) -> Iterator[Part]:
    """Everything of one kind in a report, or in a part of one."""
    if isinstance(view, kind):
        yield view
    elif isinstance(view, Struct | list) and not isinstance(view, Span | Formula | Table):
        for part in astuple(view) if isinstance(view, Struct) else view:
            yield from parts_of(part, kind)
