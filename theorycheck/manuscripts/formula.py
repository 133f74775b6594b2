"""A statement's formula, for `tex=`."""

import re

from theorycheck.formulas import problem_with
from theorycheck.formulas.prose import Part, parts_of

_ROWS = re.compile(r"\\begin\{aligned\}(.*)\\end\{aligned\}")
_ENDING = re.compile(r"(?:(?<!\\)[.,;\s]|\\[,;!: \\]|\\q?quad|(?<=quad) ?\([\w.]+\))+$")


def formula_of(statement: str) -> str | None:
    """Its displays, or else its last sentence with a formula. None if that would not typeset."""
    parts = [part for paragraph in statement.split("\n\n") for part in parts_of(paragraph)]
    displays = [_bare(part.text) for part in parts if part.kind == "display"]
    tex = r" \\ ".join(displays) or _last_sentence(parts)
    return tex if tex and not problem_with(tex) else None


def _bare(display: str) -> str:
    """Without the punctuation and the number at its end."""
    display = display.strip()
    rows = _ROWS.fullmatch(display)
    if rows and "{aligned}" not in rows[1]:
        inside = _bare(rows[1])
        return rf"\begin{{aligned}} {inside} \end{{aligned}}" if "&" in inside else inside
    ending = _ENDING.search(display, max(0, len(display) - 40))
    return display[: ending.start()] if ending and "\\right." not in display[-12:] else display


def _last_sentence(parts: list[Part]) -> str:
    sentences: list[list[Part]] = [[]]
    for part in parts:
        pieces = re.split(r"(?<=\.) +(?=[A-Z])", part.text) if part.kind == "words" else [part.text]
        sentences[-1].append(Part(part.kind, pieces[0]))
        sentences += [[Part("words", piece)] for piece in pieces[1:]]
    for sentence in reversed(sentences):
        if any(part.kind == "inline" for part in sentence):
            return " ".join(map(_as_mathematics, sentence)).strip()
    return ""


def _as_mathematics(part: Part) -> str:
    if part.kind == "inline":
        return part.text
    words = re.sub(r"([{}%&#_$])", r"\\\1", part.text)
    return "" if words == "." else rf"\text{{{words}}}"
