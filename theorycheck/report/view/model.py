"""The view model. HTML and typst lay it out, and add no statement about the run."""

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
    anchor: str = ""
    #: What its button puts on the clipboard, if it has one.
    copy: str = ""


class Formula(Struct, tag="formula"):
    tex: str
    lines: Lines


class Code(Struct, tag="code"):
    caption: str
    text: str
    language: Literal["python", "text"] = "text"
    anchor: str = ""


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
    anchor: str
    #: Its name in the list of figures, and for a reader who cannot see it.
    title: str = ""
    #: Whether it shows a bound against what was measured, and is no picture of a witness.
    is_plot: bool = False
    has_links: bool = False


class Figures(Struct, tag="figures"):
    """Figures that stand side by side where there is room."""

    caption: str
    figures: list[Figure]


class Beside(Struct, tag="beside"):
    """A small figure with what is said about it."""

    blocks: list["Block"]
    figure: Figure


class Plate(Struct, tag="plate"):
    """An entry's figure again, with enough words to stand alone."""

    figure: Figure
    caption: list[Paragraph]


Block = Paragraph | Formula | Code | Tables | Figure | Figures | Beside | Plate


class Badge(Struct):
    text: str
    #: A key of `palette.TONES`.
    tone: str


class Quote(Struct):
    """A result as the paper has it: a picture of it, or else `blocks`."""

    caption: str
    warning: str
    #: For a reader who cannot see the picture.
    text: str
    blocks: list[Block] = field(default_factory=list)
    #: A data address, and the size in points.
    picture: str = ""
    width: float = 0
    height: float = 0


class Entry(Struct):
    """One claim, study, note or stub."""

    anchor: str
    label: str
    badge: Badge
    statement: list[Block]
    printed: Quote | None = None
    reading: Span | None = None
    source: Code | None = None
    #: Links to what the source names.
    helpers: Paragraph | None = None
    outcome: list[Block] = field(default_factory=list)
    #: A key of `Report.scripts`, if it has a script.
    script: str = ""
    #: Its paragraph for a review, if it speaks against the paper.
    copy: str = ""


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
    #: What a search may call it.
    names: str
    own_anchor: str
    #: Empty if the result has no section.
    anchor: str
    printed: list[Badge]
    other: list[Badge]
    repaired: list[Badge]
    evidence: str
    #: The refuted results that it uses.
    rests_on: str


class Group(Struct):
    """The results that stand alike."""

    heading: str
    #: What the filter calls them, on the page and in its address.
    brief: str
    tag: str
    tone: str
    #: How many there are, though a short report may not have room for all their rows.
    size: int
    rows: list[Row]


class Topic(Struct):
    anchor: str
    heading: str
    blocks: list[Block]


class FigureList(Struct):
    heading: str
    items: list[Span]


class Report(Struct):
    title: str
    subtitle: str
    counts: str
    #: How much of the paper has a check, if it was imported.
    coverage: str
    #: What limits this run, such as a selection of claims.
    caveats: list[str]
    #: The review.
    findings: list[Topic]
    transcription: str
    caution: str
    groups: list[Group]
    #: Explains the marks in the table of verdicts.
    key: Paragraph
    #: What comes between the verdicts and the results: the graph, figures, conventions, terms.
    front: list[Topic]
    figures: list[FigureList]
    sections: list[Section]
    helpers: list[Code]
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
