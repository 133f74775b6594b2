"""Enclose an integral, by splitting the box with the widest enclosure until the sum is narrow."""

import heapq
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from flint import arb, ctx

from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.integration.boxes import Box
from theorycheck.arithmetic.integration.formulas import Integrand
from theorycheck.arithmetic.integration.pieces import Piece
from theorycheck.arithmetic.mode import (
    PRECISIONS,
    Run,
    Uncertifiable,
    Undecided,
    Undefined,
    current_run,
    is_differentiating,
    untraced,
)
from theorycheck.arithmetic.scalar import Exact
from theorycheck.arithmetic.values import ONE, ZERO

#: By the number of variables: the width to aim for, as a share of the integral of |f|. It is also
#: the least width, so that a violation is large enough for the plain run to confirm it.
_TOLERANCE = {1: 1e-12, 2: 1e-8}
_MOST_SPLITS = {1: 1000, 2: 1500}
#: A box that has been split this often, and still has no bound, will not get one.
_DEEPEST = 150
_NO_ENCLOSURE = (
    "no enclosure was found for an integral, which may diverge, oscillate for ever, or have a "
    "singularity that is not at a fraction"
)

UNIFORM, NORMAL = Piece(ZERO, ONE), Piece(-math.inf, math.inf, is_normal=True)


def _halves(box: Box) -> list[tuple[Piece, ...]]:
    pieces = box.pieces
    axes = [axis for axis in sorted(box.axes) or range(len(pieces)) if pieces[axis].can_split]
    if box.enclosure is None and (not axes or sum(piece.splits for piece in pieces) > _DEEPEST):
        raise Uncertifiable(_NO_ENCLOSURE)
    if not axes:
        return []
    axis = min(axes, key=lambda axis: pieces[axis].splits)
    return [(*pieces[:axis], half, *pieces[axis + 1 :]) for half in pieces[axis].halves()]


class _Cover:
    """Boxes that make up the whole range."""

    def __init__(self) -> None:
        self.unbounded: list[Box] = []
        #: A heap, with the widest first.
        self.bounded: list[tuple[Any, int, Any]] = []
        self.size, self._order = arb(0), count()

    def add(self, box: Box) -> None:
        if box.enclosure is None:
            self.unbounded.append(box)
        else:
            heapq.heappush(self.bounded, (-box.error, next(self._order), box))
            self.size += box.size

    def is_within(self, tolerance: float) -> bool:
        if self.unbounded:
            return False
        return bool(-self.bounded[0][0] * len(self.bounded) <= tolerance * self.size.mid())

    def widest(self) -> Box:
        widest: Box = self.unbounded[-1] if self.unbounded else self.bounded[0][2]
        return widest

    def drop_widest(self) -> None:
        if self.unbounded:
            self.unbounded.pop()
        else:
            self.size -= heapq.heappop(self.bounded)[2].size


def _enclosure(integrand: Integrand, entry: int, whole: tuple[Piece, ...], trusting: bool) -> arb:
    cover, tolerance = _Cover(), _TOLERANCE[len(whole)]
    cover.add(Box(integrand, entry, whole))
    for _ in range(_MOST_SPLITS[len(whole)]):
        if cover.is_within(tolerance) or not (halves := _halves(cover.widest())):
            break
        cover.drop_widest()
        for half in halves:
            cover.add(Box(integrand, entry, half))
    if cover.unbounded:
        raise Uncertifiable(_NO_ENCLOSURE)
    total: arb = sum((box.enclosure for _, _, box in cover.bounded), arb(0))
    if trusting and not cover.is_within(1e3 * tolerance):
        total = total.mid()
    return total + arb(0, tolerance) * cover.size


def _as_number(integrand: Integrand, entry: int, enclosure: arb, is_mean: bool) -> Exact:
    """The mean of a fraction is that fraction, and the integral of 0 is 0."""
    first, *others = integrand.returned(entry)
    is_constant = first.operation == "constant" and not others and type(first.parameter) is not arb
    if is_constant and (is_mean or first.parameter == 0):
        return Exact(first.parameter)
    return Exact(enclosure, ("an integral",))


@contextmanager
def _integrating() -> Iterator[Run]:
    """An enclosure forgets where it came from. Only the search for a bound's logarithms can bear
    that: those under an integral are a quantity, and stay as they are."""
    run = current_run()
    assert run is not None
    if is_differentiating():
        raise Uncertifiable("the derivative of an integral has no exact form; take it inside")
    if run.lift or (run.trace and not run.read_logarithm):
        raise Uncertifiable("it takes an integral")
    if run.blurred:
        raise Undecided("quadrature in floats may miss a narrow peak, and so give anything")
    reader, run.read_logarithm, run.has_integrated = run.read_logarithm, None, True
    try:
        with untraced(), ctx.workprec(PRECISIONS[0]):
            yield run
    finally:
        run.read_logarithm = reader
    run.has_rounded_data = True


def enclose(function: Callable[..., Array], *axes: Piece, is_mean: bool = False) -> Array:
    """The integral of an array that depends on one number for each axis."""
    integrand = Integrand(function, len(axes))
    whole = tuple(replace(axis, ends=(axis.low, axis.high)) for axis in axes)
    with _integrating() as run:
        found = [_enclosure(integrand, 0, whole, run.trusts_simulation)]
        assert integrand.shape is not None
        for entry in range(1, math.prod(integrand.shape)):
            found.append(_enclosure(integrand, entry, whole, run.trusts_simulation))
    numbers = [_as_number(integrand, *each, is_mean) for each in enumerate(found)]
    return np.reshape(np.array(numbers), integrand.shape)


def integral(function: Callable[[Exact], Array], a: Exact, b: Exact) -> Any:
    """From a to b, which may be infinite or irrational."""
    if a.is_symbolic or b.is_symbolic:
        raise Uncertifiable("an end of an integral depends on k, or on an outer integral")
    if a.is_undefined or b.is_undefined:
        raise Undefined("an end of an integral is undefined")
    if a.is_ball or b.is_ball:
        if a.is_finite and b.is_finite:
            return (b - a) * enclose(lambda u: function(a + (b - a) * u), UNIFORM)
        anchor = a if a.is_finite else b
        ends = (exact(0) if end.is_finite else end for end in (a, b))
        return integral(lambda u: function(anchor + u), *ends)
    if a == b:
        return exact(0)
    if a > b:
        return -integral(function, b, a)
    return enclose(function, Piece(a.value, b.value))[()]
