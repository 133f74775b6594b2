"""Small pieces of English, and the way from a user's text to paragraphs."""

import re
from collections.abc import Iterable

from theorycheck.findings.words import Piece, marked, split_paragraphs
from theorycheck.formulas import TexError, break_up, problem_with, read
from theorycheck.report.figures.drawing import shortened
from theorycheck.report.view.model import Block, Code, Formula, Paragraph, Span

Words = str | Span | list[Span]

_ABBREVIATIONS = {
    "Algorithm": "Alg.",
    "Appendix": "App.",
    "Assumption": "Assn.",
    "Corollary": "Cor.",
    "Definition": "Def.",
    "Equation": "Eq.",
    "Proposition": "Prop.",
    "Theorem": "Thm.",
}


def paragraph(*parts: Words, aside: bool = False) -> Paragraph:
    """The parts that are not empty, with spaces between them."""
    spans: list[Span] = []
    for part in filter(None, parts):
        if spans:
            spans.append(Span(" "))
        spans += part if isinstance(part, list) else [Span(part) if isinstance(part, str) else part]
    return Paragraph(spans, aside)


def strong(text: str) -> Span:
    return Span(text, "strong")


def rich(text: str) -> list[Span]:
    """A user's sentence, in which `code` and $LaTeX$ are typeset."""
    return [span_of(piece) for piece in marked(text)]


def span_of(piece: Piece) -> Span:
    return math(piece.text) if piece.style == "math" else Span(piece.text, piece.style)


def math(tex: str) -> Span:
    if problem_with(tex):
        return Span(f"${tex}$")
    return Span(tex, "math", lines=break_up(read(tex)))


def paragraphs(text: str) -> list[Paragraph]:
    """A user's text, split at blank lines."""
    return [Paragraph(rich(part)) for part in split_paragraphs(text)]


def formula(tex: str | None) -> list[Block]:
    """The typeset formula, or else its source and the reason."""
    if not tex or tex.isspace():
        return []
    try:
        return [Formula(tex, break_up(read(tex)))]
    except TexError as error:
        return [Code(f"Not typeset ({error})", tex)]


def abbreviated(label: str) -> str:
    short = " ".join(_ABBREVIATIONS.get(word, word) for word in label.split())
    whole, _, part = short.partition(" (")
    if len(short) > 22 and part and len(whole) < 13:
        return f"{whole} ({shortened(part, 19 - len(whole))})"
    return shortened(short, 22 if part else 20)


class Names:
    """Hands out names that are safe as anchors and as file names, each only once."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

    def make(self, text: str) -> str:
        stem = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:80] or "unnamed"
        name, copy = stem, 1
        while name in self._taken:
            copy += 1
            name = f"{stem}--{copy}"
        self._taken.add(name)
        return name
