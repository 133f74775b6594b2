"""Show that no point takes a path, by cutting its domain into boxes that each break a guard."""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.unknowns.paths import Guard, Path
from theorycheck.arithmetic.unknowns.polynomials import Expansion
from theorycheck.arithmetic.unknowns.spans import OPERATIONS, SLOW, Interval
from theorycheck.arithmetic.unknowns.terms import Term, in_order

MOST_DIMENSIONS = 6
#: Boxes are worked on in batches of about this many.
_FEWEST, _MOST = 100, 3000
#: The least share of a variable's range that is cut in two.
_FINEST = 2.0**-50
#: In steps on one box: what any batch costs, and what a function from FLINT does.
_BATCH, _SLOW = 400, 8


@dataclass
class Allowance:
    """The work that a certificate may still take, in steps of interval arithmetic on one box."""

    left: float

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            raise Uncertifiable("the work allowed for a certificate ran out")


def _within_simplex(boxes: Array, columns: list[int]) -> Array:
    """Narrow (2, boxes, variables) ends to the points whose given coordinates sum to 1."""
    low, high = boxes[:, :, columns]
    rounding = 1e-15 * len(columns) ** 2
    least = 1 - (high.sum(axis=1, keepdims=True) - high) - rounding
    most = 1 - (low.sum(axis=1, keepdims=True) - low) + rounding
    boxes[:, :, columns] = np.maximum(low, least), np.minimum(high, most)
    return boxes[:, (boxes[0] <= boxes[1]).all(axis=1)]


def _halved(boxes: Array, widths: Array) -> Array:
    """Cut each box across its longest side, as a share of the domain's."""
    shares = (boxes[1] - boxes[0]) / widths
    if not shares.size or shares.max(axis=1).min() < _FINEST:
        raise Uncertifiable("intervals cannot rule out some points, however finely they are cut")
    rows, sides = np.arange(len(shares)), shares.argmax(axis=1)
    lower, upper = boxes.copy(), boxes.copy()
    lower[1, rows, sides] = upper[0, rows, sides] = boxes[:, rows, sides].mean(axis=0)
    return np.concatenate([lower, upper], axis=1)


def _may_pass(guards: list[Guard], terms: list[Term], variables: list[Term], boxes: Array) -> Array:
    """(boxes,): whether intervals leave room for every guard to hold."""
    spans = {x: Interval(*boxes[:, :, i]) for i, x in enumerate(variables)}
    with np.errstate(all="ignore"):
        for term in terms:
            if term.operands:
                ends = OPERATIONS[term.operation](*(spans[x] for x in term.operands))
                spans[term] = Interval(*np.broadcast_arrays(*ends))
            else:
                spans.setdefault(term, term.span)
    fails = np.zeros(boxes.shape[1], dtype=bool)
    for term, is_strict in guards:
        fails |= spans[term].high <= 0 if is_strict else spans[term].high < 0
    return ~fails


def subdivide(path: Path, expansion: Expansion, allowance: Allowance) -> None:
    """Returns only if no point takes the path."""
    tightened = expansion.tightened(guard.term for guard in path.guards)
    guards = [Guard(x, guard.is_strict) for x, guard in zip(tightened, path.guards, strict=True)]
    terms = in_order(tightened)
    variables = [x for x in path.variables if x.span.low < x.span.high]
    if len(variables) - len(path.simplices) > MOST_DIMENSIONS:
        raise Uncertifiable(f"it is not linear, and has over {MOST_DIMENSIONS} dimensions")
    simplices = [[variables.index(x) for x in group] for group in path.simplices]
    steps = sum(_SLOW if x.operation in SLOW else bool(x.operands) for x in terms)
    whole = np.array([x.span for x in variables]).T.reshape(2, 1, len(variables))
    widths, waiting = whole[1, 0] - whole[0, 0], [whole]
    while waiting:
        boxes = waiting.pop()
        for columns in simplices:
            boxes = _within_simplex(boxes, columns)
        allowance.spend((steps + 1) * (boxes.shape[1] + _BATCH))
        if boxes.shape[1]:
            boxes = boxes[:, _may_pass(guards, terms, variables, boxes)]
        if boxes.shape[1]:
            boxes = _halved(boxes, widths)
            while boxes.shape[1] < _FEWEST:
                boxes = _halved(boxes, widths)
            waiting += np.array_split(boxes, 1 + boxes.shape[1] // _MOST, axis=1)
