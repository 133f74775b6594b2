"""Runs typst. The templates are fixed, and a report reaches them only as JSON data."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import msgspec
import typst
from msgspec.structs import replace

from theorycheck.formulas.reader import Node
from theorycheck.report.fonts import embedded_fonts, legible
from theorycheck.report.palette import TONES
from theorycheck.report.view.model import Report
from theorycheck.report.view.short import ever_shorter

TEMPLATES = Path(__file__).with_name("templates")

MAX_PAGES = 12

#: The size of the type in `pieces.typ`, in points.
EM = 10

MISSING_CHARACTERS = (
    "Characters that this PDF's fonts lack are shown as Unicode code points, in the form [U+…]. "
    "The characters themselves are in results.json."
)

#: A piece of a formula, and whether it is displayed or stands in a line of text.
Piece = tuple[Node, bool]


@dataclass(frozen=True)
class Pictures:
    """Pieces of formulas as inline SVG. They all draw on one set of glyphs."""

    pieces: list[str]
    glyphs: str


def short_pdf(report: Report) -> bytes:
    """The review, the table, the graph and the main figures, in at most `MAX_PAGES` pages."""
    for version in ever_shorter(report):
        document = _pdf(version, is_short=True)
        pages = re.search(rb"/Type\s*/Pages\s*/Count (\d+)", document)
        if pages and int(pages[1]) <= MAX_PAGES:
            break
    return document


def appendix_pdf(report: Report) -> bytes:
    # Each of the main figures is in its entry.
    front = [topic for topic in report.front if topic.anchor != "main-figures"]
    return _pdf(replace(report, front=front, figures=[]), is_short=False)


def _pdf(report: Report, *, is_short: bool) -> bytes:
    """The same report gives the same bytes: the file holds no date and no author."""
    plain = _plain(replace(report, scripts={}))
    shown = _legible(plain)
    if shown != plain:
        shown["caveats"].append(MISSING_CHARACTERS)
    data = {"report": shown, "tones": TONES, "is-short": is_short}
    document: bytes = _compile("report.typ", data, format="pdf", timestamp=0, pdf_tags=False)
    return document


def pictures_of(pieces: list[Piece]) -> Pictures:
    if not pieces:
        return Pictures([], "")
    pages = _compile("pieces.typ", _legible(_plain(pieces)), format="svg")
    glyphs: dict[str, tuple[str, str]] = {}
    drawn = [_inline(page, glyphs) for page in (pages if isinstance(pages, list) else [pages])]
    return Pictures(drawn, "".join(f'<path id="{id_}" d="{d}"/>' for id_, d in glyphs.values()))


def _inline(page: bytes, glyphs: dict[str, tuple[str, str]]) -> str:
    """A page sized in ems and inked like the text around it. Its glyphs move to `glyphs`."""
    root = ElementTree.fromstring(page)
    for symbol in root.iterfind(".//{*}symbol"):
        outline = "".join(path.get("d", "") for path in symbol)
        # No anchor starts with a capital letter.
        glyphs.setdefault(symbol.attrib["id"], (f"G{len(glyphs)}", outline))
    body = re.sub(r"^<svg[^>]*>|<defs.*</defs>|</svg>\s*$", "", page.decode(), flags=re.DOTALL)
    body = re.sub(r'xlink:href="#(\w+)"', lambda use: f'href="#{glyphs[use[1]][0]}"', body)
    body = re.sub(r' (fill="#000000"|fill-rule="nonzero"|[xy]="0")', "", body)
    body = body.replace("#000000", "currentColor")
    box = root.attrib["viewBox"]
    width, height = (float(size) / EM for size in box.split()[2:])
    return f'<svg viewBox="{box}" width="{width:.3f}em" height="{height:.3f}em">{body}</svg>'


def _compile(template: str, data: Any, **options: Any) -> Any:
    inputs = {"data": msgspec.json.encode(data).decode()}
    source = str(TEMPLATES / template)
    return typst.compile(source, font_paths=embedded_fonts(), sys_inputs=inputs, **options)


def _plain(data: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(data))


def _legible(plain: Any) -> Any:
    if isinstance(plain, dict):
        return {key: _legible(item) for key, item in plain.items()}
    if isinstance(plain, list):
        return [_legible(item) for item in plain]
    return legible(plain) if isinstance(plain, str) else plain
