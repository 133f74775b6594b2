"""Small pieces of English, and text that any page can lay out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# Dollars count only when they hug their content, so "$5 or $6" stays text.
_MARKED = re.compile(r"`([^`]+)`|\$(?=\S)([^$`]+)(?<=\S)\$(?!\d)")
_ENDING = re.compile(r"""[.?!]["”')]*$""")
_PLURALS = {"Corollary": "Corollaries"} | {
    kind: kind + "s"
    for kind in ("Definition", "Equation", "Lemma", "Proposition", "Remark", "Theorem")
}


@dataclass(frozen=True)
class Piece:
    """A run of text. It is never markup, though that of a "math" piece is LaTeX."""

    text: str
    style: Literal["plain", "strong", "code", "math"] = "plain"
    #: The name of the claim or study that a page may link it to.
    check: str = ""


Text = list[Piece]
Words = str | Piece | Text


def joined(*parts: Words, between: str = " ") -> Text:
    """The parts that are not empty, in a row."""
    text: Text = []
    for part in filter(None, parts):
        if text and between:
            text.append(Piece(between))
        if isinstance(part, list):
            text += part
        else:
            text.append(Piece(part) if isinstance(part, str) else part)
    return text


def glued(*parts: Words) -> Text:
    return joined(*parts, between="")


def marked(prose: str) -> Text:
    """A user's sentence, with its `code` and $LaTeX$ picked out."""
    prose = " ".join(prose.split())
    text, position = [], 0
    for match in _MARKED.finditer(prose):
        text.append(Piece(prose[position : match.start()]))
        text.append(Piece(match[1], "code") if match[1] else Piece(match[2], "math"))
        position = match.end()
    return [piece for piece in [*text, Piece(prose[position:])] if piece.text]


def split_paragraphs(prose: str) -> list[str]:
    return [part for part in re.split(r"\n\s*\n", prose) if part.strip()]


def opening(prose: str) -> Text:
    """The first paragraph of a user's text, ending as a sentence does."""
    return marked(sentence("".join(split_paragraphs(prose)[:1])))


def plain(text: Text) -> str:
    """For a clipboard. Formulas stay LaTeX."""
    return "".join(f"${piece.text}$" if piece.style == "math" else piece.text for piece in text)


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listing(items: Iterable[str], most: int = 1000) -> str:
    """Join as in "a, b and c", or "a, b and 5 more"."""
    names = list(items)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def labels_in_words(labels: Iterable[str], others: int = 0) -> str:
    """As in "Theorem 1, Lemmas 6 and 9, and 4 other results"."""
    numbers: dict[str, list[str]] = {}
    for label in unique(labels):
        kind, _, number = label.partition(" ")
        is_numbered = kind in _PLURALS and number
        numbers.setdefault(kind if is_numbered else label, []).extend([number] * bool(is_numbered))
    groups = [
        f"{_PLURALS[kind] if len(found) > 1 else kind} {listing(found)}".strip()
        for kind, found in numbers.items()
    ]
    groups += [count(others, "other result")] * bool(others)
    if any(" and " in group for group in groups[:-1]):
        return f"{', '.join(groups[:-1])}, and {groups[-1]}"
    return listing(groups)


def sentence(text: str) -> str:
    """End with a full stop. The first letter is left alone: it may be a variable."""
    text = text.strip()
    return text if not text or _ENDING.search(text) else text + "."


def unique(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
