"""A paper's own macros, written out so that the reader sees only LaTeX's commands."""

import re
from collections.abc import Mapping

from theorycheck.formulas.tokens import TexError, Tokens

#: Limits on one formula: the macros that are expanded, and its length along the way.
MOST_EXPANSIONS, MOST_LETTERS = 1000, 100_000

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_PARAMETER = re.compile(r"(?<!\\)#([1-9])")


def _joined(*pieces: str) -> str:
    """With a space wherever a letter would otherwise run on into a command's name."""
    text = ""
    for piece in pieces:
        runs_on = piece[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", text[-60:])
        text += " " * bool(runs_on) + piece
    return text


def _argument(tokens: Tokens, name: str) -> str:
    if tokens.peek() in ("", "}"):
        raise TexError(f"{name} lacks an argument")
    return tokens.verbatim(name) if tokens.peek() == "{" else tokens.take()


def expand(tex: str, macros: Mapping[str, str]) -> str:
    """`macros` maps a name with its backslash to a body, in which #1 to #9 are the arguments."""
    start = 0
    for _ in range(MOST_EXPANSIONS + 1):
        found = next((m for m in _COMMAND.finditer(tex, start) if m[0] in macros), None)
        if not found:
            return tex
        name, start, tokens = found[0], found.start(), Tokens(tex[found.end() :])
        pieces = _PARAMETER.split(macros[name])
        arguments = [_argument(tokens, name) for _ in range(max(map(int, ["0", *pieces[1::2]])))]
        pieces[1::2] = [arguments[int(number) - 1] for number in pieces[1::2]]
        tex = _joined(tex[:start], *pieces, tokens.rest())
        if len(tex) > MOST_LETTERS:
            break
    raise TexError(f"the macro {name} never ends, or expands past {MOST_LETTERS:,} letters")
