"""Runs typst. The templates are fixed, and a report reaches them only as JSON data."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import msgspec
import typst

from theorycheck.formulas.reader import Node
from theorycheck.report.fonts import embedded_fonts, legible
from theorycheck.report.palette import TONES
from theorycheck.report.view.model import Report

TEMPLATES = Path(__file__).with_name("templates")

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


def pdf_document(report: Report) -> bytes:
    """The same report gives the same bytes: the file holds no date and no author."""
    plain = _plain(report)
    shown = _legible(plain)
    if shown != plain:
        shown["caveats"].append(MISSING_CHARACTERS)
    data = {"report": shown, "tones": TONES}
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
