"""Small pieces of English, and the way from a user's text to paragraphs."""

import re
from collections.abc import Iterable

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

# Dollars count only when they hug their content, so "$5 or $6" stays text.
_MARKED = re.compile(r"`([^`]+)`|\$(?=\S)([^$`]+)(?<=\S)\$(?!\d)")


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
    text = " ".join(text.split())
    spans, position = [], 0
    for match in _MARKED.finditer(text):
        spans.append(Span(text[position : match.start()]))
        spans.append(Span(match[1], "code") if match[1] else math(match[2]))
        position = match.end()
    return [span for span in [*spans, Span(text[position:])] if span.text]


def math(tex: str) -> Span:
    if problem_with(tex):
        return Span(f"${tex}$")
    return Span(tex, "math", lines=break_up(read(tex)))


def paragraphs(text: str) -> list[Paragraph]:
    """A user's text, split at blank lines."""
    return [Paragraph(rich(part)) for part in re.split(r"\n\s*\n", text) if part.strip()]


def first_paragraph(text: str) -> list[Span]:
    return next((found.spans for found in paragraphs(text)), [])


def claimed(description: list[Span], lead: str = "Claim") -> list[Span]:
    """Marks a claim's own words, which would otherwise read as the report's."""
    return [Span(f"{lead}: ", "emphasis"), *description] if description else []


def formula(tex: str | None) -> list[Block]:
    """The typeset formula, or else its source and the reason."""
    if not tex or tex.isspace():
        return []
    try:
        return [Formula(tex, break_up(read(tex)))]
    except TexError as error:
        return [Code(f"Not typeset ({error})", tex)]


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listing(items: Iterable[str], most: int = 1000) -> str:
    """Join as in "a, b and c", or "a, b and 5 more"."""
    names = list(items)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def abbreviated(label: str) -> str:
    return shortened(" ".join(_ABBREVIATIONS.get(word, word) for word in label.split()), 20)


def sentence(text: str) -> str:
    """End with a full stop. The first letter is left alone: it may be a variable."""
    text = text.strip()
    return text if not text or text[-1] in ".?!" else text + "."


def unique(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))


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
