"""Integers that remember how they were found, for traced runs."""

import operator
from collections.abc import Callable
from typing import Any

from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.mode import with_origin


def _traced(name: str, operation: Callable[[int, int], Any], *, reflected: bool = False) -> Any:
    def method(self: int, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        left, right = (other, self) if reflected else (self, other)
        result = operation(int(left), int(right))
        is_whole = isinstance(result, int)
        return with_origin(result, name, exact(left), exact(right)) if is_whole else result

    return method


class Whole(int):
    """A size, a rank or a rounded number: an int to the claim, with an origin like an `Exact`.

    Loops, shapes and NumPy's integer arrays lose the origin. So a script also asserts the value of
    each size and each rank, and the comparisons that fix each rounding.
    """

    origin: tuple[Any, ...]

    __add__ = _traced("+", operator.add)
    __sub__ = _traced("-", operator.sub)
    __mul__ = _traced("*", operator.mul)
    __pow__ = _traced("power", operator.pow)
    __radd__ = _traced("+", operator.add, reflected=True)
    __rsub__ = _traced("-", operator.sub, reflected=True)
    __rmul__ = _traced("*", operator.mul, reflected=True)
    __rpow__ = _traced("power", operator.pow, reflected=True)

    def __neg__(self) -> int:
        return with_origin(-int(self), "negate", exact(self))


def traced_whole(value: int, origin: tuple[Any, ...]) -> int:
    if origin[0] == "floor" and not origin[1].origin:
        return value
    whole = Whole(value)
    whole.origin = origin
    if origin[0] == "rank":
        exact(whole).compare(exact(value))  # Leaves its value in the trace.
    return whole
