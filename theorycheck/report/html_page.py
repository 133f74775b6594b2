"""The report as one HTML file that loads nothing."""

import base64
import hashlib
from collections import Counter

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from theorycheck.formulas.reader import Node
from theorycheck.report.palette import TONES
from theorycheck.report.typesetting import TEMPLATES, pictures_of
from theorycheck.report.view.model import Figure, Formula, Report, Span, parts_of
from theorycheck.results import WORST_FIRST

_FILTERS = (*WORST_FIRST, "study", "note", "no check")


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
    script = (TEMPLATES / "filter.js").read_text(encoding="utf-8")
    tags = Counter(tag for group in report.groups for row in group.rows for tag in row.tags)
    return environment.get_template("report.html").render(
        report=report,
        filters=[tag for tag in _FILTERS if tags[tag]],
        glyphs=Markup(pictures.glyphs),
        style=Markup((TEMPLATES / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _python(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


def _inline(figure: Figure) -> Markup:
    return Markup(figure.svg.replace(' xmlns="http://www.w3.org/2000/svg"', ' role="img"', 1))


def _kind(block: object) -> str:
    return type(block).__name__.lower()
