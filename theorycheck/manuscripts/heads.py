"""The words that open a statement or a proof in print, and the mark that ends a proof."""

import re
from dataclasses import dataclass

from theorycheck.manuscripts.citations import NUMBER, kind_of

PROOF = re.compile(
    r"(?:(?:Sketch|Outline|End|Completion) of (?:the )?[Pp]roof|Proofs?|PROOF|P ROOF)\b"
    r"(?! of (?:[Cc]oncept|[Ww]ork|[Ss]take))"
)
END_MARK = re.compile(
    r"(?:[\u220e\u25a0\u25a1\u25fb\u25fc\u25c0\u2293\u2294]|\\(?:square|blacksquare|Box|qed)\b"
    r"|Q\.?E\.?D\.?)[\s$}]*$"
)

_HEAD = re.compile(
    rf"(?:[\u25b6\u25ba\u2022I] )?(?P<kind>[A-Z][A-Za-z]+\.?) ?(?P<number>{NUMBER}|\({NUMBER}\))"
    r"(?!\w)"
)
_CLOSER = re.compile(r" ?(?:[.:]+|[\u2013\u2014])(?!\d) ?")


@dataclass
class Head:
    label: str
    name: str
    #: Whether a full stop or a colon follows the number or the name.
    is_closed: bool
    #: The statement itself.
    rest: str
    #: Where the number ends.
    length: int


def _bracketed(text: str) -> tuple[str, str]:
    """What the opening bracket encloses, and the rest."""
    depth = 0
    for position, letter in enumerate(text[:300]):
        depth += (letter in "([") - (letter in ")]")
        if depth == 0:
            return text[1:position].strip(), text[position + 1 :]
    return "", text


def head_of(text: str) -> Head | None:
    """For a text that starts like "Lemma 3.2 (Descent). Let"."""
    found = _HEAD.match(text)
    if not found or not kind_of(found["kind"]):
        return None
    name, rest, is_closed = "", text[found.end() :], False
    if closer := _CLOSER.match(rest):
        rest, is_closed = rest[closer.end() :], True
    if rest.lstrip().startswith(("(", "[")) and not re.match(r" ?\(([ivx]+|[a-e1-9])\)", rest):
        name, rest = _bracketed(rest.lstrip())
        if closer := _CLOSER.match(rest):
            rest, is_closed = rest[closer.end() :], True
    label = f"{kind_of(found['kind'])} {found['number']}".replace("\u2032", "'")
    return Head(label, name, is_closed, rest.strip(), found.end())
