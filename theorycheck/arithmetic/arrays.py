"""Moving numbers and arrays between the arithmetics."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from theorycheck.arithmetic.mode import Uncertifiable, current_run
from theorycheck.arithmetic.scalar import Exact, coerce
from theorycheck.arithmetic.text import read_typed

#: Floats, or objects of type `Exact`.
Array = NDArray[Any]
#: An int, a float, an `Exact`, or an array of those.
Number = Any
Shape = int | tuple[int, ...]


def elementwise(function: Callable[..., Any], arguments: int = 1, identity: Any = None) -> Any:
    """A ufunc that applies `function` to exact versions of its arguments' entries."""

    def on_entries(*entries: Any) -> Any:
        return function(*map(_entry, entries))

    return np.frompyfunc(on_entries, arguments, 1, identity=identity)


def _entry(x: Any) -> Exact:
    if isinstance(x, str):
        x = float(x) if x.lstrip("+-") in ("inf", "nan") else read_typed(x)
    elif isinstance(x, np.ndarray) and x.ndim == 0:
        x = x.item()
    entry = coerce(x)
    if entry is None:
        raise Uncertifiable(f"a {type(x).__name__} stands where a real number is needed")
    return entry.as_python(False) if entry.is_python else entry


_exact_entries = np.frompyfunc(_entry, 1, 1)


def exact(x: Any) -> Any:
    """An `Exact`, or a new object array of them, from ints, Fractions or text like "29/50"."""
    return _exact_entries(np.asarray(x, dtype=object))


def is_exact(x: Any) -> bool:
    """Whether x is an exact number, or an array or list that holds one."""
    if type(x) is np.ndarray:
        return x.dtype.hasobject and any(type(entry) in (Exact, Fraction) for entry in x.flat)
    if type(x) in (list, tuple):
        return any(map(is_exact, x))
    return type(x) is Exact


def wants_exact(*arguments: Any) -> bool:
    return current_run() is not None or any(map(is_exact, arguments))


def _float_entry(x: Any) -> float:
    return x.approximately() if type(x) is Exact else float(x)


def to_float(x: Any) -> Any:
    """The nearest floats: a NumPy float for a number, and an array for anything else."""
    if type(x) is np.float64 or (type(x) is np.ndarray and x.dtype == float and x.ndim):
        return x
    array = np.asarray(x)
    if array.dtype == object:
        array = np.array([_float_entry(entry) for entry in array.flat]).reshape(array.shape)
    return array.astype(float, copy=False)[()]


def number(x: Any) -> Any:
    """x in the arithmetic that is in force: exact during an exact run, otherwise floats."""
    return exact(x) if current_run() else to_float(x)


def zeros(shape: Shape) -> Array:
    return np.full(shape, number(0))


def ones(shape: Shape) -> Array:
    return np.full(shape, number(1))


def eye(n: int) -> Array:
    return np.asarray(number(np.eye(n, dtype=int)))


def read_float(x: float) -> Exact:
    """What a float that came without its source probably meant, and never more than that.

    0.1 is 1/10 and 0.3333333333333333 is 1/3. Any other float is a ball a few ulps wide.
    """
    if not math.isfinite(x):
        return Exact(x)
    if float(f"{x:.12g}") == x:
        return _entry(f"{x:.12g}")
    simple = Fraction(x).limit_denominator(10_000)
    if float(simple) == x:
        return _entry(simple)
    return Exact(arb(x, 4 * math.ulp(x)), ("float",))


def binary(x: float) -> Exact:
    """A float's own value, bit for bit: for data, such as a random draw."""
    return Exact(fmpq(*x.as_integer_ratio()) if math.isfinite(x) else x)
