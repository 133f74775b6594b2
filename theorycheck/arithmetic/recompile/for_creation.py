"""Stand-ins for the NumPy functions that make arrays."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.recompile.adapters import (
    Function,
    Standin,
)
from theorycheck.arithmetic.recompile.for_ufuncs import UFUNCS
from theorycheck.arithmetic.recompile.kinds import as_array, as_type, holds_reals, is_real_dtype
from theorycheck.arithmetic.scalar import Exact


def astype(x: Any, /, dtype: Any, *, copy: bool = True) -> Any:
    array = as_array(x)
    has_it = holds_reals(array) if is_real_dtype(dtype) else array.dtype == dtype
    return array if has_it and not copy else as_type(array, dtype)


def _asarray(a: Any, dtype: Any = None) -> Any:
    if dtype is not None and np.dtype(dtype) == object:
        array = np.asarray(a, dtype=object)
        is_numbers = all(isinstance(entry, Exact | float) for entry in array.flat)
        return as_array(array) if is_numbers else array
    return as_array(a) if dtype is None else astype(a, dtype, copy=False)


def _array(
    object: Any, dtype: Any = None, *, copy: bool | None = True, order: Any = "K", ndmin: int = 0
) -> Any:
    return np.array(_asarray(object, dtype), copy=copy, order=order, ndmin=ndmin)


def _fromiter(iter: Iterable[Any], dtype: Any, count: int = -1) -> Any:
    return _asarray(np.fromiter(iter, object, count), dtype)


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Array:
    return np.full(shape, _asarray(fill_value, dtype))


def _full_like(a: Any, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> Array:
    if dtype is not None:
        model = as_type(fill_value, dtype)
        return np.full_like(np.asarray(a), model, model.dtype, shape=shape)
    filled = np.zeros_like(as_array(a), shape=shape)
    filled = kinds.as_reals(filled) if holds_reals(as_array(a)) else filled
    kinds.store(filled, ..., fill_value)
    return filled


def _filled(value: int) -> Function:
    return lambda shape, dtype=None, order="C": np.full(shape, as_type(value, dtype), order=order)


def _filled_like(value: int) -> Function:
    return lambda a, dtype=None, *, shape=None: _full_like(a, value, dtype, shape=shape)


def _empty(shape: Any, dtype: Any = None) -> Any:
    return np.empty(shape, object) if np.dtype(dtype) == object else _filled(0)(shape, dtype)


def _pattern(function: Function) -> Function:
    """`np.eye` or `np.tri`."""
    return lambda N, M=None, k=0, dtype=None: as_type(function(N, M, k, int), dtype)


def _arange(start: Any = 0, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    if not holds_reals([start, stop, step]):
        return _asarray(np.arange(start, stop, step), dtype)
    if dtype is not None and not is_real_dtype(dtype) and not exact(step).is_integer():
        raise TypeError("it would round the step to an integer")
    count = math.ceil((exact(stop) - start) / step)
    first = exact(start) if dtype is None else as_type(start, dtype)[()]
    return _asarray(first + exact(np.arange(count)) * step, dtype)


def _linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
) -> Any:
    if num < 0:
        raise ValueError("the number of samples is negative")
    steps, width = num - 1 if endpoint else num, exact(stop) - exact(start)
    points = exact(start) + np.multiply.outer(exact(np.arange(num)) / max(steps, 1), width)
    if dtype is not None and not is_real_dtype(dtype):
        points = as_type(points if np.dtype(dtype) == bool else UFUNCS["floor"](points), dtype)
    return (
        (points, width / steps if steps > 0 else Exact(math.nan).as_python()) if retstep else points
    )


def _logspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, base: Any = 10) -> Any:
    if np.ndim(base):
        raise TypeError("it takes one base")
    return exact(base) ** _linspace(start, stop, num, endpoint)


def _geomspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    start, stop = exact(start), exact(stop)
    if np.any(start * stop <= 0):
        raise ValueError("a geometric sequence cannot reach zero")
    return start * np.power.outer(stop / start, _linspace(0, 1, num, endpoint)).T


def _vectorize(pyfunc: Function, otypes: Any = None) -> Function:
    def on_entries(*entries: Any) -> Any:
        return pyfunc(*map(kinds.as_python, entries))

    def call(*arguments: Any) -> Any:
        arrays = [as_array(x) for x in arguments]
        # Without `otypes`, NumPy makes one more call to learn the type of the results.
        first = None if otypes else pyfunc(*(array.flat[0] for array in arrays))
        results = np.asarray(np.frompyfunc(on_entries, len(arrays), 1)(*arrays), dtype=object)
        if any(map(np.ndim, results.flat)):
            raise TypeError("the function must return one number")
        if not otypes:
            return _full_like(first, results, shape=results.shape)
        (dtype,) = otypes
        return as_type(results, dtype)

    return Standin("a vectorized function", call)


def _apply_along_axis(
    func1d: Function, axis: int, arr: Any, *arguments: Any, **options: Any
) -> Any:
    def on_row(row: Array) -> Array:
        return as_array(func1d(row, *arguments, **options))

    return as_array(np.apply_along_axis(on_row, axis, as_array(arr)))


def _fromfunction(function: Function, shape: Any, *, dtype: Any = float) -> Any:
    return function(*as_type(np.indices(shape), dtype))


#: These take a function, which must itself be made exact.
HIGHER_ORDER: dict[str, Function] = {
    "vectorize": _vectorize,
    "apply_along_axis": _apply_along_axis,
    "fromfunction": _fromfunction,
}

STANDINS: dict[str, Function] = {
    "array": _array,
    "asarray": _asarray,
    "asanyarray": _asarray,
    "ascontiguousarray": lambda a, dtype=None: np.ascontiguousarray(_asarray(a, dtype)),
    "fromiter": _fromiter,
    "astype": astype,
    "zeros": _filled(0),
    "ones": _filled(1),
    "empty": _empty,
    "full": _full,
    "zeros_like": _filled_like(0),
    "ones_like": _filled_like(1),
    "empty_like": _filled_like(0),
    "full_like": _full_like,
    "eye": _pattern(np.eye),
    "tri": _pattern(np.tri),
    "identity": lambda n, dtype=None: as_type(np.identity(n, int), dtype),
    "arange": _arange,
    "linspace": _linspace,
    "logspace": _logspace,
    "geomspace": _geomspace,
}
