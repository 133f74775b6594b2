"""The formulas in a paper's own text."""

import re
from typing import Literal, NamedTuple

_MARK = re.compile(r"\\.|\$\$?|[{}]", re.DOTALL)


class Part(NamedTuple):
    kind: Literal["words", "inline", "display"]
    text: str


def parts_of(paragraph: str) -> list[Part]:
    """A formula may hold words, and those a formula, so dollars in braces do not end one."""
    parts: list[Part] = []
    start, opener, depth = 0, "", 0
    for mark in _MARK.finditer(paragraph):
        if opener:
            depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0][0] != "$" or depth > 0 or (opener == "$$" and mark[0] == "$"):
            continue
        text = paragraph[start : mark.start()]
        parts.append(Part("display" if opener == "$$" else "inline" if opener else "words", text))
        # In $a$$b$, one formula ends and the next begins.
        start, opener, depth = mark.end(), mark[0].removeprefix(opener), 0
    parts.append(Part("words", opener + paragraph[start:]))
    return [part for part in parts if part.text]
