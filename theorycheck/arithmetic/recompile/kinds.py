"""How an exact run holds NumPy's three kinds of number, and moves between them.

Booleans and integers are NumPy's own, and an integer that would overflow becomes Python's.
Reals are `Exact`, and an array of reals is an array of objects with no other number in it.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array, elementwise, exact
from theorycheck.arithmetic.mode import Uncertifiable, Undefined, leave_floats, replaceable
from theorycheck.arithmetic.scalar import Exact, coerce

_WHOLE = (int, np.integer, np.bool_)


def without_floats(x: Any) -> Any:
    """x itself, or the exact meaning of a float that has one, such as infinity."""
    if isinstance(x, float | np.floating) or (isinstance(x, np.ndarray) and x.dtype.kind == "f"):
        return exact(x).as_python() if type(x) is float else exact(x)
    if isinstance(x, complex | np.complexfloating):
        raise Uncertifiable("complex numbers have no exact form; use real and imaginary parts")
    if type(x) is tuple:
        return tuple(map(without_floats, x))
    return x


def is_real_dtype(dtype: Any) -> bool:
    """Whether a dtype asks for reals. Any precision means the real number."""
    dtype = np.dtype(dtype)
    if dtype.kind not in "fOiub":
        raise Uncertifiable(f"the dtype {dtype} has no exact form; use float, int or bool")
    if dtype.kind == "f" and dtype.itemsize < 8:
        leave_floats()
    return bool(dtype.kind in "fO")


def holds_reals(x: Any) -> bool:
    if isinstance(x, np.ndarray):
        if x.dtype != object:
            return bool(x.dtype.kind == "f")
        return x.size == 0 or not all(isinstance(entry, _WHOLE) for entry in x.flat)
    if isinstance(x, list | tuple):
        return any(map(holds_reals, x))
    return isinstance(x, Exact | Fraction | float | np.floating)


def _real_entry(x: Any) -> Any:
    number = coerce(x)
    return x if number is None else number.as_python(False)


_real_entries = np.frompyfunc(_real_entry, 1, 1)


@replaceable
def indicators(mask: Any) -> Any:
    """Booleans as the reals 0 and 1."""
    out = np.empty_like(mask, dtype=object) if isinstance(mask, np.ndarray) else None
    return _real_entries(mask, out=out)


def as_reals(x: Any) -> Any:
    """A number or an array as NumPy's reals. An array that is one already is not copied."""
    if getattr(x, "dtype", None) == np.bool_:
        return indicators(x)
    if not isinstance(x, np.ndarray):
        return _real_entry(x)
    if x.dtype == object and all(type(entry) is Exact and not entry.is_python for entry in x.flat):
        return x
    return _real_entries(x, out=np.empty_like(x, dtype=object))


def as_array(x: Any) -> Array:
    """What `np.asarray` makes of x."""
    array = np.asarray(x)
    if array.dtype.kind == "f":
        # NumPy may have turned the integers in a list into floats.
        array = np.asarray(x, dtype=object)
    has_reals = array.dtype == object and any(map(holds_reals, array.flat))
    return np.asarray(as_reals(array) if has_reals else without_floats(array))


def as_operand(x: Any) -> Any:
    """As `as_array`, but a number stays one, since Python's integers take on an array's type."""
    return x if isinstance(x, _WHOLE) else as_array(x)


def as_python(x: Any) -> Any:
    """An entry, or nested lists of entries, as `item` and `tolist` give them."""
    if isinstance(x, list):
        return [as_python(entry) for entry in x]
    return x.as_python() if type(x) is Exact else x


_python_integers = np.frompyfunc(int, 1, 1)


def widen(x: Any) -> Array:
    """Whole numbers as an array of Python's integers, which cannot overflow."""
    return np.asarray(_python_integers(np.asarray(x, dtype=object)), dtype=object)


def fits(x: Any, dtype: Any) -> bool:
    """Whether an integer type can hold these whole numbers."""
    entries, limits = np.asarray(x), np.iinfo(dtype)
    return entries.size == 0 or limits.min <= int(entries.min()) <= int(entries.max()) <= limits.max


def as_integers(x: Any, dtype: Any = np.int64) -> Array:
    """Whole numbers in a type of NumPy's. Where that would overflow, in one that does not."""
    if fits(x, dtype):
        return np.asarray(x).astype(dtype)
    leave_floats()
    return np.asarray(x).astype(np.int64) if fits(x, np.int64) else widen(x)


def as_type(x: Any, dtype: Any) -> Array:
    """A new array with the entries of x, converted as by `astype`."""
    array = as_array(x)
    if is_real_dtype(dtype):
        return np.asarray(as_reals(array.copy("K")) if holds_reals(array) else exact(array))
    if np.dtype(dtype).kind == "b":
        return array.astype(bool)
    if holds_reals(array):
        array = np.asarray(elementwise(math.trunc)(array), dtype=object)
    return as_integers(array, dtype)


def store(target: Any, key: Any, value: Any) -> None:
    """`target[key] = value`, for an array or its `flat`, which keeps its kind of number."""
    array = target.base if isinstance(target, np.flatiter) else target
    if array.size and type(array.flat[0]) is Exact:
        is_sequence = isinstance(value, list | tuple | range)
        value = as_reals(as_array(value) if is_sequence else value)
    elif array.dtype.kind in "iu":
        # `int` refuses an exact number that is not whole.
        value = widen(value) if holds_reals(value) else value
        if not fits(value, array.dtype):
            leave_floats()
            raise Undefined(f"an integer overflows the array of {array.dtype} that it is stored in")
    target[key] = value


def write_out(out: Array, result: Any, where: Any = ...) -> Array:
    """Write a result as NumPy's `out=` and `+=` do, which turn no real into an integer."""
    found = as_array(result)
    if out.dtype != object and (holds_reals(found) or (out.dtype == bool and found.dtype != bool)):
        raise TypeError(f"the result cannot be cast to {out.dtype}")
    store(out, where, found if where is not ... else np.broadcast_to(found, out.shape))
    return out
