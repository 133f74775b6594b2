"""`referee.md`: the review, to be pasted."""

import re

from theorycheck.findings import Review
from theorycheck.findings.review import CAUTION
from theorycheck.findings.words import Piece, Text, joined
from theorycheck.formulas import problem_with

# What could be markup inside a line. An underscore within a word cannot, nor brackets on their own.
_MARKUP = re.compile(r"[\\`*|$#~]|(?<=\])[(:]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def referee_note(review: Review) -> str:
    parts = [f"# Findings on “{_text(review.title)}”", *map(_text, review.caveats)]
    needs_counts = not (review.standing and (review.causes or review.coverage))
    parts.append(_paragraph(joined(review.standing, review.counts * needs_counts)))
    for section in review.sections:
        parts.append(f"## {section.heading}")
        parts += [f"{point.number}. {_paragraph(point.text)}" for point in section.points]
    parts += map(_paragraph, review.rest)
    if review.checks and not review.causes:
        parts.append("This run found nothing refuted, suspicious, vacuous or inconsistent.")
    parts += [_text(review.coverage)] * bool(review.coverage)
    if review.conventions:
        parts.append(_paragraph(joined(Piece("Conventions.", "strong"), review.conventions)))
    parts.append(_text(f"{review.transcription} {CAUTION}"))
    return "\n\n".join(parts) + "\n"


def _paragraph(text: Text) -> str:
    # It must not open like an item of a list.
    return re.sub(r"^(\d*)([-+.)])(?=[ -]|$)", r"\1\\\2", "".join(map(_piece, text)))


def _piece(piece: Piece) -> str:
    if piece.style == "math":
        # The spaces mean nothing to LaTeX, and keep a tag or a link from forming.
        tex = " ".join(piece.text.replace("<", "< ").replace("](", "] (").split())
        return (
            _text(f"${piece.text}$")
            if problem_with(piece.text) or "$" in tex or "`" in tex
            else f"${tex}$"
        )
    if piece.style == "code":
        return _code(piece.text)
    if piece.style == "strong":
        # Markdown wants the spaces outside the stars.
        return re.sub(r"\S(.*\S)?", r"**\g<0>**", _text(piece.text))
    return _text(piece.text)


def _text(text: str) -> str:
    """One line, in which nothing is markup."""
    line = _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))
    line = re.sub(r"&(?! )", "&amp;", line)
    return re.sub(r"(?<! )>", "&gt;", re.sub(r"<(?![ =])", "&lt;", line))


def _code(text: str) -> str:
    text = " ".join(text.split())
    return _text(text) if "`" in text or "<" in text else f"`{text}`"
