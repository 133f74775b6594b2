"""Interval arithmetic on many boxes at once, in floats that are rounded outwards.

Each function encloses its values wherever it is defined, infinities included. Only arithmetic and
roots are left to the processor, which rounds them correctly. FLINT gives the rest.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq


class Interval(NamedTuple):
    """Two floats, or two arrays (boxes,) of them."""

    low: Any
    high: Any

    @property
    def is_bounded(self) -> bool:
        return bool(-math.inf < self.low and self.high < math.inf)

    @property
    def holds_zero(self) -> bool:
        return bool(self.low <= 0 <= self.high)


_LIMITS = {
    "exp": Interval(0.0, math.inf),
    "log": Interval(-math.inf, math.inf),
    "tanh": Interval(-1.0, 1.0),
    "erf": Interval(-1.0, 1.0),
    "atan": Interval(-1.5708, 1.5708),
}


def around(x: Any) -> Interval:
    """The floats on either side of a fraction or a ball. An infinity stays as it is."""
    if type(x) is float:
        return Interval(x, x)
    ball = arb(x)
    if not ball.is_finite():
        return Interval(-math.inf, math.inf)
    low, high = float(ball.lower()), float(ball.upper())
    return Interval(
        low if arb(low) <= ball else math.nextafter(low, -math.inf),
        high if arb(high) >= ball else math.nextafter(high, math.inf),
    )


def _outwards(low: Any, high: Any) -> Interval:
    """For a result that is 0 only if it is so exactly. NaN, from inf - inf, becomes infinite."""
    return Interval(
        np.where(low == 0, 0.0, np.fmax(np.nextafter(low, -np.inf), -np.inf)),
        np.where(high == 0, 0.0, np.fmin(np.nextafter(high, np.inf), np.inf)),
    )


def add(x: Interval, y: Interval) -> Interval:
    return _outwards(x.low + y.low, x.high + y.high)


def multiply(x: Interval, y: Interval) -> Interval:
    a, b, c, d = (np.multiply(p, q) for p in x for q in y)
    # 0 * inf is NaN, and is passed over: the other corners hold what lies on either side of it.
    low = np.fmax(np.nextafter(np.fmin(np.fmin(a, b), np.fmin(c, d)), -np.inf), -np.inf)
    high = np.fmin(np.nextafter(np.fmax(np.fmax(a, b), np.fmax(c, d)), np.inf), np.inf)
    has_zero = (x.low == 0) | (x.high == 0) | (y.low == 0) | (y.high == 0)
    may_rise = ((x.high > 0) & (y.high > 0)) | ((x.low < 0) & (y.low < 0))
    may_fall = ((x.high > 0) & (y.low < 0)) | ((x.low < 0) & (y.high > 0))
    return Interval(
        np.minimum(np.where(may_fall, low, np.maximum(low, 0)), np.where(has_zero, 0, np.inf)),
        np.maximum(np.where(may_rise, high, np.minimum(high, 0)), np.where(has_zero, 0, -np.inf)),
    )


def square(x: Interval) -> Interval:
    size = Interval(np.maximum(np.maximum(x.low, -x.high), 0), np.maximum(x.high, -x.low))
    return multiply(size, size)


def reciprocal(x: Interval) -> Interval:
    is_up, is_down = (x.low >= 0) & (x.high > 0), (x.high <= 0) & (x.low < 0)
    low, high = 1 / np.abs(x.high), 1 / np.abs(x.low)
    return _outwards(
        np.where(is_up, low, np.where(is_down, -low, -np.inf)),
        np.where(is_up, high, np.where(is_down, -high, np.inf)),
    )


def sqrt(x: Interval) -> Interval:
    return _outwards(np.sqrt(np.maximum(x.low, 0)), np.sqrt(np.maximum(x.high, 0)))


def _at(function: Callable[[arb], arb], points: Any) -> Interval:
    """Boxes share most of their ends, so each is worked out once."""
    distinct, places = np.unique(points, return_inverse=True)
    table = np.array([around(function(arb(x))) for x in distinct.tolist()])
    return Interval(*(ends[places].reshape(np.shape(points)) for ends in table.T))


def _rising(name: str, start: float, x: Interval) -> Interval:
    """A function that rises from `start` on, and has a limit there and at infinity."""
    limits = _LIMITS[name]
    ends = np.maximum(x, start)
    is_inside = (start < ends) & (ends < np.inf)
    found = _at(getattr(arb, name), np.where(is_inside, ends, 1.0))
    # Any other end takes the value at 1 if that bounds it, and otherwise the limit.
    return Interval(
        np.where(ends[0] > start, np.maximum(found.low[0], limits.low), limits.low),
        np.where(ends[1] < np.inf, np.minimum(found.high[1], limits.high), limits.high),
    )


def _wave(name: str, x: Interval) -> Interval:
    """A sine or a cosine: between two ends, it strays from them by at most width^2 / 8."""
    ends = np.array(x)
    found = _at(getattr(arb, name), np.where(np.isfinite(ends), ends, 0.0))
    width = add(Interval(x.high, x.high), Interval(-x.low, -x.low))
    bulge = multiply(square(width), Interval(0.125, 0.125)).high
    low, high = add(Interval(found.low.min(0), found.high.max(0)), Interval(-bulge, bulge))
    return Interval(np.maximum(low, -1), np.minimum(high, 1))


def x_log_x(x: Interval) -> Interval:
    """It falls from 0 at 0 to -1/e at 1/e, and then rises."""
    ends = np.maximum(x, 0)
    found = _at(lambda t: t * t.log() if t > 0 else t, ends)
    turn = around(arb(fmpq(-1)).exp())
    passes_turn = (ends[0] <= turn.high) & (ends[1] >= turn.low)
    return Interval(np.where(passes_turn, -turn.high, found.low.min(0)), found.high.max(0))


#: What FLINT works out, which takes far longer.
SLOW: dict[str, Callable[..., Interval]] = {
    **{name: partial(_rising, name, 0.0 if name == "log" else -math.inf) for name in _LIMITS},
    "sin": partial(_wave, "sin"),
    "cos": partial(_wave, "cos"),
    "x_log_x": x_log_x,
}
OPERATIONS: dict[str, Callable[..., Interval]] = SLOW | {
    "add": add,
    "multiply": multiply,
    "square": square,
    "reciprocal": reciprocal,
    "sqrt": sqrt,
    "maximum": lambda x, y: Interval(np.maximum(x.low, y.low), np.maximum(x.high, y.high)),
    # Two forms of one number.
    "both": lambda x, y: Interval(np.maximum(x.low, y.low), np.minimum(x.high, y.high)),
}


def is_defined(operation: str, x: Interval, y: Interval | None = None) -> bool:
    """Whether an operation has a value, finite or not, all over one box."""
    if operation == "add" and y:
        return not any(a.low == -math.inf and b.high == math.inf for a, b in ((x, y), (y, x)))
    if operation == "multiply" and y:
        return not any(a.holds_zero and not b.is_bounded for a, b in ((x, y), (y, x)))
    needs = {"reciprocal": not x.holds_zero, "sqrt": x.low >= 0, "log": x.low >= 0}
    needs |= {"x_log_x": x.low > 0, "sin": x.is_bounded, "cos": x.is_bounded}
    return bool(needs.get(operation, True))
