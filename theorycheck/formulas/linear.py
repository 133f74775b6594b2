"""A formula as one line of Unicode, for a terminal."""

import re

from theorycheck.formulas.reader import Node, TexError, read

_BELOW = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_ABOVE = dict(zip("0123456789\N{MINUS SIGN}\N{PRIME}", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻\N{PRIME}", strict=True))
#: These change only how their one argument is drawn.
_STYLES = ("plain", "upright", "italic", "bold", "upright-bold", "sans", "mono", "limits")
_ALPHABETS = ("blackboard", "calligraphic", "script", "fraktur")


def in_one_line(tex: str) -> str:
    """What a line cannot show, such as a matrix, stays LaTeX between dollars."""
    try:
        line = " ".join(_line(["row", nodes]) for nodes in read(tex))
    except TexError:
        return f"${tex}$"
    return re.sub(r"(?<=[(/]) | (?=[),/^])", "", " ".join(line.split()))


def _line(node: Node) -> str:
    match node:
        case str():
            return node
        case ["row", nodes]:
            return "".join(map(_line, nodes))
        case [kind, inside] if kind in (*_STYLES, *_ALPHABETS, "nolimits", "middle"):
            return _line(inside)
        case ["class", _, inside] | ["big", inside, _] | ["operator", inside, _]:
            return _line(inside)
        case ["text", words, _]:
            return str(words)
        case ["function", name, _]:
            return f" {name} "
        case ["space", width]:
            return " " if width > 0 else ""
        case ["fenced", left, inside, right]:
            return f"{left}{_line(inside)}{right}"
        case ["accent", base, mark] if len(_line(base)) == 1:
            return f"{_line(base)}{mark}"
        case ["root", None, inside]:
            return "√" + _grouped(inside) + " "
        case ["frac" | "dfrac" | "tfrac" | "nicefrac", above, below]:
            return f"({_grouped(above)}/{_grouped(below)})"
        case ["attach", base, below, above]:
            return _line(base).rstrip() + _script("_", below, _BELOW) + _script("^", above, _ABOVE)
    raise TexError("it needs more than a line")


def _grouped(node: Node) -> str:
    text = _line(node).strip()
    return text if len(text) == 1 or text.isdecimal() else f"({text})"


def _script(mark: str, node: Node | None, small: dict[str, str]) -> str:
    if node is None:
        return ""
    text = _line(node).strip()
    if set(text) <= small.keys():
        return "".join(small[character] for character in text)
    # The space ends the script, which would otherwise run into the next letter.
    return f"{mark}{_grouped(node)} "
