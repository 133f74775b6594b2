"""Stand-ins for the NumPy functions that make, rearrange and multiply arrays."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array, elementwise, exact
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.mode import Undefined
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.recompile.adapters import (
    Function,
    Standin,
    compute,
    moving,
    ordering,
    summing,
    with_out,
)
from theorycheck.arithmetic.recompile.for_ufuncs import UFUNCS
from theorycheck.arithmetic.recompile.kinds import as_array, as_type, holds_reals, is_real_dtype
from theorycheck.arithmetic.scalar import Exact

_MOVING = """
    append argmax argmin argwhere array_equal array_split atleast_1d atleast_2d atleast_3d block
    broadcast_arrays broadcast_shapes broadcast_to choose column_stack compress concatenate copy
    copyto count_nonzero delete diag diag_indices diag_indices_from diagflat diagonal dstack
    errstate expand_dims extract fill_diagonal flatnonzero flip fliplr flipud hsplit hstack indices
    insert issubdtype ix_ matrix_transpose meshgrid moveaxis ndenumerate ndim ndindex nonzero pad
    place put put_along_axis putmask ravel ravel_multi_index repeat require resize roll
    rot90 select seterr shape size split stack swapaxes take take_along_axis tile
    tril tril_indices tril_indices_from trim_zeros triu triu_indices triu_indices_from
    unravel_index vsplit vstack where
""".split()  # noqa: SIM905

#: Functions, and the names of their arguments that hold numbers.
_ORDERING = {
    "sort argsort partition argpartition": "a",
    "unique": "ar",
    "lexsort": "keys",
    "searchsorted": "a v",
    "digitize": "x bins",
    "isin": "element test_elements",
    "union1d intersect1d setdiff1d setxor1d": "ar1 ar2",
}
_SUMMING = {
    "cumsum cumprod trace": "a",
    "dot inner outer vdot kron tensordot cross": "a b",
    "matmul vecdot": "x1 x2",
    "convolve correlate": "a v",
    "polyval": "p x",
    "vander": "x",
}


def _adapted(adapter: Function, table: dict[str, str]) -> dict[str, Function]:
    return {
        name: adapter(getattr(np, name), *data.split())
        for names, data in table.items()
        for name in names.split()
    }


def _keeping_scalars(function: Function) -> Function:
    """On one of NumPy's scalars these call its method, which gives a scalar back."""

    def standin(a: Any, *arguments: Any, **options: Any) -> Any:
        result = moving(function)(a, *arguments, **options)
        return result[()] if type(a) is Exact and not a.is_python else result

    return standin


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


def _array(object: Any, dtype: Any = None, *, copy: bool | None = True, ndmin: int = 0) -> Any:
    return np.array(_asarray(object, dtype), copy=copy, ndmin=ndmin)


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
    return lambda shape, dtype=None: np.full(shape, as_type(value, dtype))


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


def _diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    ends = {name: x for name, x in (("prepend", prepend), ("append", append)) if x is not None}

    def diff(array: Any, *values: Any) -> Any:
        return np.diff(array, n, axis, **dict(zip(ends, values, strict=True)))

    return compute(diff, diff, [a, *ends.values()])


def _einsum(subscripts: str, *operands: Any, dtype: Any = None, optimize: Any = False) -> Any:
    if not isinstance(subscripts, str):
        raise TypeError("it takes its subscripts as text")
    if optimize and any(as_array(x).dtype == bool for x in operands):
        raise TypeError("with `optimize`, it may add masks up as masks")
    einsum = partial(np.einsum, subscripts, optimize=optimize)
    return compute(einsum, einsum, operands, dtype)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = (min if a_min is None else a_min), (max if a_max is None else a_max)
    a = UFUNCS["maximum"](a, a if low is None else low)
    return a if high is None else UFUNCS["minimum"](a, high)


def _round(a: Any, decimals: int = 0) -> Any:
    on_reals = elementwise(lambda entry: round(entry, decimals))
    return compute(partial(np.round, decimals=decimals), on_reals, [a], wide=False)


def _nan_to_num(
    x: Any, copy: bool = True, nan: Any = 0, posinf: Any = None, neginf: Any = None
) -> Any:
    def replace(entry: Exact) -> Any:
        if entry.is_finite:
            return entry
        replacement = nan if entry.is_nan() else (posinf if entry > 0 else neginf)
        if replacement is None:
            raise Undefined("an infinity was replaced by the largest float")
        return exact(replacement)

    array = _array(x, copy=copy or None)
    if holds_reals(array):
        array[...] = elementwise(replace)(array)
    return array if array.ndim else array[()]


def _isclose(
    a: Any,
    b: Any,
    rtol: Any = Fraction("1e-5"),
    atol: Any = Fraction("1e-8"),
    equal_nan: bool = False,
) -> Any:
    def is_close(x: Exact, y: Exact, relative: Exact, absolute: Exact) -> Any:
        if x.is_nan() or y.is_nan():
            return equal_nan and x.is_nan() and y.is_nan()
        return abs(x - y) <= absolute + relative * abs(y) if x.is_finite and y.is_finite else x == y

    return np.asarray(elementwise(is_close, 4)(a, b, rtol, atol), dtype=bool)[()]


def _part(name: str) -> Function:
    """`np.real` or `np.imag`."""

    def standin(val: Any) -> Any:
        if isinstance(val, Exact | Complex | int | np.generic):
            return getattr(val, name)
        array = as_array(val)
        if not holds_reals(array) or (name == "real" and Complex not in map(type, array.flat)):
            return getattr(array, name)
        return np.frompyfunc(lambda x: getattr(x, name), 1, 1)(array, out=np.empty_like(array))

    return standin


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
    **{name: moving(getattr(np, name)) for name in _MOVING},
    **{name: _keeping_scalars(getattr(np, name)) for name in ("reshape", "squeeze", "transpose")},
    **_adapted(ordering, _ORDERING),
    **{name: with_out(standin) for name, standin in _adapted(summing, _SUMMING).items()},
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
    "diff": _diff,
    "einsum": with_out(_einsum),
    "divmod": lambda a, b, /: (UFUNCS["floor_divide"](a, b), UFUNCS["remainder"](a, b)),
    "clip": with_out(_clip),
    "round": with_out(_round),
    "around": with_out(_round),
    "nan_to_num": _nan_to_num,
    "isclose": _isclose,
    "allclose": lambda *arguments, **options: bool(_isclose(*arguments, **options).all()),
    "real": _part("real"),
    "imag": _part("imag"),
    "isreal": lambda x: _part("imag")(x) == 0,
    "iscomplex": lambda x: _part("imag")(as_array(x)) != 0,
    "isscalar": lambda element: isinstance(element, Exact | Complex) or np.isscalar(element),
}
