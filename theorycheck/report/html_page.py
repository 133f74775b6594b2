"""The report as one HTML file that loads nothing."""

import base64
import hashlib

import jinja2
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from theorycheck.formulas.reader import Node
from theorycheck.report.palette import TONES
from theorycheck.report.typesetting import TEMPLATES, pictures_of
from theorycheck.report.view.model import Figure, Formula, Report, Span, parts_of

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def html_page(report: Report) -> str:
    shown = [report.findings, report.front, report.sections, report.back]
    formulas = [(formula.lines, True) for formula in parts_of(shown, Formula)]
    formulas += [(span.lines, False) for span in parts_of(shown, Span)]
    pieces = {
        repr((piece, display)): (piece, display)
        for lines, display in formulas
        for line in lines
        for clause in line
        for piece in clause
    }
    pictures = pictures_of(list(pieces.values()))
    drawn = dict(zip(pieces, pictures.pieces, strict=True))

    def picture(piece: Node, display: bool) -> Markup:
        return Markup(drawn[repr((piece, display))])

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"picture": picture, "python": _python, "inline": _inline, "kind": _kind}
    environment.globals["tones"] = TONES
    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    return environment.get_template("report.html").render(
        report=report,
        glyphs=Markup(pictures.glyphs),
        style=Markup((TEMPLATES / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _python(source: str) -> Markup:
    return Markup(highlight(source, _LEXER, _FORMATTER).rstrip())


def _inline(figure: Figure) -> Markup:
    # An image would hide its links from a screen reader.
    named = f' role="{"group" if figure.has_links else "img"}" aria-label="{escape(figure.title)}"'
    return Markup(figure.svg.replace(' xmlns="http://www.w3.org/2000/svg"', named, 1))


def _kind(block: object) -> str:
    return type(block).__name__.lower()
