"""A witness in a sentence, in the paper's symbols."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from theorycheck.findings.numbers import short
from theorycheck.findings.words import Piece, Text, glued, joined, plain

MAX_RANK = 8
#: The characters that a sentence has for a witness.
ROOM = 160

Leaf = tuple[str, Any]
#: A name to its LaTeX. With None, names stay as the code has them.
Symbols = Mapping[str, str] | None

_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|"
    "psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Phi|Psi|Omega"
)
_LETTER = re.compile(rf"(?:({_GREEK})|([a-zA-Z]))(?:_?(\d+)|_([a-zA-Z]))?")


def symbol(name: str, symbols: Symbols) -> Piece:
    """The declared symbol, or else the name, set as mathematics if it spells one letter."""
    if symbols is None:
        return Piece(name)
    if name in symbols:
        # One given as "β₁" is text already, and LaTeX would refuse it.
        return Piece(symbols[name], "math" if symbols[name].isascii() else "plain")
    if not (match := _LETTER.fullmatch(name)):
        return Piece(name, "code")
    letter, index = match[2] or "\\" + match[1], match[3] or match[4]
    return Piece(f"{letter}_{{{index}}}" if index else letter, "math")


def leaves(value: Any, name: str = "") -> Iterator[Leaf]:
    """Each number and each rectangular array, with a name such as game.initial or models[2]."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from leaves(part, f"{name}.{key}" if name else str(key))
    elif not isinstance(value, list):
        yield name, value
    elif _shape(value) is not None:
        yield name, np.array(value, dtype=str)
    else:
        for index, part in enumerate(value):
            yield from leaves(part, f"{name}[{index}]")


def _shape(value: Any, depth: int = 0) -> tuple[int, ...] | None:
    """None for a list that is ragged, holds parts, or is too deep for one table."""
    if isinstance(value, dict) or depth > MAX_RANK:
        return None
    if not isinstance(value, list):
        return ()
    shapes = {_shape(part, depth + 1) for part in value} or {()}
    inner = shapes.pop()
    return None if shapes or inner is None else (len(value), *inner)


def varying(family: dict[str, Any]) -> dict[str, Any]:
    """The parts of a family's instance that depend on k."""
    return {
        name: value.tolist() if isinstance(value, np.ndarray) else value
        for name, value in leaves(family)
        if any(re.search(r"\bk\b", str(entry)) for entry in np.ravel(value))
    }


def written(values: dict[str, Any], symbols: Symbols, room: int = ROOM) -> Text | None:
    """The values as part of a sentence, if they fit it without any being left out."""
    phrases = []
    for name, value in leaves(values):
        is_flat = np.size(value) > 2 and (value == value.flat[0]).all()
        if is_flat and (np.ndim(value) > 1 or np.size(value) > 4):
            entry = _nested(value.flat[0])
            phrases.append(glued("every entry of ", symbol(name, symbols), f" = {entry}"))
            continue
        if np.size(value) > room // 3:
            return None
        shown = _nested(value.tolist() if isinstance(value, np.ndarray) else value)
        phrases.append(joined(symbol(name, symbols), "=" * (not shown.startswith("≈")), shown))
    text = joined(*phrases, between=", ")
    return text if len(plain(text).replace("$", "")) <= room else None


def scalars(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if not isinstance(value, list | dict)}


def in_symbols(words: str, symbols: Mapping[str, str]) -> Text:
    """The checker's words about variables. A name of one letter might be an ordinary word.

    A path such as policy.table is code, and stays whole.
    """
    parts = re.split(r"(\w\w+(?:\.\w+)*)", words)
    return glued(*(symbol(part, symbols) if part in symbols else part for part in parts))


def _nested(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_nested, value))}]"
    return short(value, width=40)
