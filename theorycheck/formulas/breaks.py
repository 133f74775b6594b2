"""Where a long formula may wrap, on a page or on a phone."""

from theorycheck.formulas import vocabulary as known
from theorycheck.formulas.reader import Node

#: Lines of clauses of pieces. A line wraps between clauses if it can, and never inside a piece.
Lines = list[list[list[Node]]]

_BREAK_BEFORE = "=<>≤≥≠≈≲≳⪯⪰≔⇒⟹⇔⟺+\N{MINUS SIGN}"
#: Stands for the operand in the piece before, so that a sign keeps its spacing.
_NOTHING: Node = ["class", "normal", ["nothing"]]


def break_up(lines: list[list[Node]]) -> Lines:
    """Clauses end at a \\quad. Pieces end before a sign and after words, outside brackets."""
    return [[_pieces(clause) for clause in _clauses(line)] for line in lines]


def _clauses(line: list[Node]) -> list[list[Node]]:
    clauses: list[list[Node]] = [[]]
    for node in line:
        if _kind(node) == "space" and float(node[1]) >= 1:
            clauses.append([])
        else:
            clauses[-1].append(node)
    return [clause for clause in clauses if clause]


def _pieces(clause: list[Node]) -> list[Node]:
    pieces: list[list[Node]] = [[]]
    brackets = 0
    bars: set[str] = set()
    previous: Node = "="
    for node in clause:
        if brackets <= 0 and not bars:
            if _is_sign(node) and _is_operand(previous):
                pieces.append([_NOTHING])
            elif _is_gap(previous) and _kind(node) != "space" and not _is_sign(node):
                pieces.append([])
        pieces[-1].append(node)
        mark = _mark(node)
        brackets += (mark in known.OPENING) - (mark in known.CLOSING)
        bars ^= {mark} & {"|", "‖"}
        previous = node
    return [["row", piece] for piece in pieces]


def _kind(node: Node) -> str:
    return "character" if isinstance(node, str) else str(node[0])


def _is_sign(node: Node) -> bool:
    return isinstance(node, str) and node in _BREAK_BEFORE


def _is_operand(node: Node) -> bool:
    """Whether a sign after this node stands between two things: it does not in x = -1 or :=."""
    mark = _mark(node)
    return mark.isalnum() or mark in known.CLOSING + "|‖"


def _is_gap(node: Node) -> bool:
    if _kind(node) == "text":
        return str(node[1]).endswith(" ")
    return _kind(node) == "space" and float(node[1]) > 1 / 4


def _mark(node: Node) -> str:
    """The character under a node's scripts and sizes. Anything larger counts as a letter."""
    match node:
        case str():
            return node
        case ["attach", inner, *_] | ["class", _, inner] | ["big" | "nolimits", inner, *_]:
            return _mark(inner) or "x"
    return "x"
