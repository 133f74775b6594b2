"""Stand-ins for the NumPy functions that make, reduce and rearrange arrays."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import functions
from theorycheck.arithmetic.arrays import Array, elementwise, exact, is_exact
from theorycheck.arithmetic.mode import Undefined, leave_floats
from theorycheck.arithmetic.recompile import for_ufuncs
from theorycheck.arithmetic.recompile.operators import narrow, without_floats
from theorycheck.arithmetic.spectra import root_of_square

Function = Callable[..., Any]

#: These only move or compare entries, so NumPy's own serve for exact numbers.
REARRANGING = """
    all any append argmax argmin argpartition argsort argwhere array_equal array_split atleast_1d
    atleast_2d block broadcast_arrays broadcast_to column_stack compress concatenate conj copy
    count_nonzero delete diag diag_indices diagflat diagonal dstack equal errstate expand_dims
    extract fill_diagonal intersect1d rot90 setdiff1d union1d
    flatnonzero flip fliplr flipud greater greater_equal hstack indices insert isin ix_ less
    less_equal lexsort logical_and logical_not logical_or logical_xor meshgrid moveaxis ndenumerate
    ndim ndindex nonzero not_equal pad partition put_along_axis ravel ravel_multi_index repeat
    reshape roll searchsorted select seterr shape size sort split squeeze stack swapaxes take
    take_along_axis tile transpose tril tril_indices triu triu_indices unique unravel_index vstack
    where
""".split()  # noqa: SIM905

SUMS_AND_PRODUCTS = """
    abs add convolve cross cumprod cumsum diff dot einsum floor_divide inner kron matmul mod
    multiply negative outer polyval prod square subtract sum tensordot trace vdot vecdot
""".split()  # noqa: SIM905


def _is_real(dtype: Any) -> bool:
    if np.dtype(dtype) in (np.float32, np.float16):
        leave_floats()
    return np.dtype(dtype).kind in "fO"


def astype(x: Any, dtype: Any, copy: bool = True) -> Any:
    if _is_real(dtype):
        return exact(x)
    if np.dtype(dtype).kind in "iu":
        return narrow(elementwise(math.trunc)(x))
    return np.asarray(x).astype(dtype)


def _array(x: Any, dtype: Any = None, *, copy: bool | None = True, ndmin: int = 0) -> Any:
    array = without_floats(np.array(x, copy=copy, ndmin=ndmin))
    array = np.asarray(array)
    if dtype is None or np.dtype(dtype) == object or (_is_real(dtype) and is_exact(array)):
        return array
    return np.asarray(astype(array, dtype))


def _filled(value: Any) -> Function:
    def standin(shape: Any, dtype: Any = float) -> Array:
        return np.full(shape, exact(value)) if _is_real(dtype) else np.full(shape, value, dtype)

    return standin


def _like(value: int) -> Function:
    def standin(model: Any, dtype: Any = None) -> Any:
        return _filled(value)(np.shape(model), dtype or np.asarray(model).dtype)

    return standin


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return _array(np.full(shape, without_floats(fill_value)), dtype)


def _pattern(function: Function) -> Function:
    """A matrix of zeros and ones, such as `np.eye`."""

    def standin(*arguments: Any, dtype: Any = float, **options: Any) -> Any:
        return astype(function(*arguments, dtype=int, **options), dtype)

    return standin


def _arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    if functions.all_integers(start, stop, step):
        return _array(np.arange(start, stop, step), dtype)
    count = math.ceil((exact(stop) - start) / step)
    return _array(start + exact(np.arange(count)) * step, dtype)


def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    shares = exact(np.arange(num)) / max(num - 1 if endpoint else num, 1)
    return exact(start) + np.multiply.outer(shares, exact(stop) - exact(start))


def _extreme(plain: Function, ufunc: Any) -> Function:
    def standin(x: Any, axis: Any = None, **options: Any) -> Any:
        if functions.all_integers(x, options.get("initial", 0)):
            return plain(x, axis, **options)
        x = np.asarray(exact(x))
        axes = range(x.ndim) if axis is None else np.atleast_1d(axis) % x.ndim
        # An exact ufunc reduces one axis at a time.
        for one_axis in sorted(axes, reverse=True):
            x = ufunc.reduce(x, one_axis, **options)
        return np.asarray(x)[()]

    return standin


largest = _extreme(np.max, functions.exact_maximum)
smallest = _extreme(np.min, functions.exact_minimum)


def mean(x: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    x = np.asarray(exact(x))
    total = x.sum(axis=axis, keepdims=keepdims)
    return total * np.size(total) / x.size


def _average(x: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return mean(x, axis)
    x, weights = exact(x), exact(weights)
    if weights.shape != x.shape:
        return np.moveaxis(x, axis, -1) @ weights / weights.sum()
    return (x * weights).sum(axis=axis) / weights.sum(axis=axis)


def _var(x: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    x = np.asarray(exact(x))
    squares = ((x - mean(x, axis, keepdims=True)) ** 2).sum(axis=axis, keepdims=keepdims)
    return squares / (x.size // np.size(squares) - ddof)


def _cov(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    blocks = [exact(block) for block in (m, y) if block is not None]
    rows = np.vstack([block if rowvar else block.T for block in blocks])
    centred = rows - mean(rows, 1, keepdims=True)
    lost = (0 if bias else 1) if ddof is None else ddof
    return (centred @ centred.T / (rows.shape[1] - lost)).squeeze()[()]


def _corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    covariance = np.atleast_2d(_cov(x, y, rowvar))
    variances = np.diag(covariance)
    return (covariance / root_of_square(np.outer(variances, variances))).squeeze()[()]


def _quantile(x: Any, q: Any, axis: int | None = None) -> Any:
    ordered = np.moveaxis(np.sort(exact(x), axis=axis), axis or 0, 0)
    if np.ndim(q):
        return np.array([_quantile(ordered, level, 0) for level in q])
    position = exact(q) * (len(ordered) - 1)
    below, above = math.floor(position), math.ceil(position)
    return ordered[below] + (position - below) * (ordered[above] - ordered[below])


def _clip(x: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = (min if a_min is None else a_min), (max if a_max is None else a_max)
    x = x if low is None else functions.maximum(x, low)
    return x if high is None else functions.minimum(x, high)


def _nan_to_num(x: Any, nan: Any = 0, posinf: Any = None, neginf: Any = None) -> Any:
    def replace(entry: Any) -> Any:
        if entry.is_finite:
            return entry
        replacement = nan if for_ufuncs.is_nan(entry) else (posinf if entry > 0 else neginf)
        if replacement is None:
            raise Undefined("an infinity was replaced by the largest float")
        return exact(replacement)

    return elementwise(replace)(x)


def _nansum(x: Any, axis: Any = None) -> Any:
    return np.sum(_nan_to_num(x, 0, math.inf, -math.inf), axis=axis)


def _isclose(a: Any, b: Any, rtol: Any = Fraction("1e-5"), atol: Any = Fraction("1e-8")) -> Any:
    def is_close(x: Any, y: Any) -> Any:
        return abs(x - y) <= atol + rtol * abs(y) if x.is_finite and y.is_finite else x == y

    return np.asarray(elementwise(is_close, 2)(a, b), dtype=bool)[()]


def _round(x: Any, decimals: int = 0) -> Any:
    return elementwise(lambda entry: round(entry, decimals))(x)


def _bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    counts = np.bincount(x, minlength=minlength)
    if weights is None:
        return counts
    totals = exact(0 * counts)
    np.add.at(totals, x, exact(weights))
    return totals


def vectorize(function: Function, otypes: Any = None) -> Function:
    return lambda *arguments: narrow(np.vectorize(function, otypes=[object])(*arguments))


def apply_along_axis(function: Function, axis: int, x: Any) -> Any:
    def as_objects(row: Array) -> Array:
        return np.asarray(function(row), dtype=object)

    return narrow(np.apply_along_axis(as_objects, axis, x))


STANDINS: dict[str, Function] = {
    "array": _array,
    "asarray": partial(_array, copy=None),
    "ascontiguousarray": _array,
    "fromiter": lambda items, dtype: _array(list(items), dtype),
    "astype": astype,
    "zeros": _filled(0),
    "empty": _filled(0),
    "ones": _filled(1),
    "zeros_like": _like(0),
    "empty_like": _like(0),
    "ones_like": _like(1),
    "full": _full,
    "full_like": lambda model, fill_value, dtype=None: _full(np.shape(model), fill_value, dtype),
    "eye": _pattern(np.eye),
    "identity": _pattern(np.identity),
    "tri": _pattern(np.tri),
    "arange": _arange,
    "linspace": _linspace,
    "logspace": lambda start, stop, num=50, base=10: base ** _linspace(start, stop, num),
    "geomspace": lambda start, stop, num=50: start * (exact(stop) / start) ** _linspace(0, 1, num),
    "max": largest,
    "amax": largest,
    "min": smallest,
    "amin": smallest,
    "ptp": lambda x, axis=None: largest(x, axis) - smallest(x, axis),
    "mean": mean,
    "average": _average,
    "var": _var,
    "std": lambda *arguments, **options: root_of_square(_var(*arguments, **options)),
    "cov": _cov,
    "corrcoef": _corrcoef,
    "quantile": _quantile,
    "percentile": lambda x, q, axis=None: _quantile(x, exact(q) / 100, axis),
    "median": lambda x, axis=None: _quantile(x, Fraction(1, 2), axis),
    "clip": _clip,
    "nan_to_num": _nan_to_num,
    "nansum": _nansum,
    "isclose": _isclose,
    "allclose": lambda *arguments, **options: bool(_isclose(*arguments, **options).all()),
    "round": _round,
    "around": _round,
    "bincount": _bincount,
    "real": lambda x: np.frompyfunc(lambda entry: getattr(entry, "real", entry), 1, 1)(x),
    "isscalar": lambda x: np.ndim(x) == 0 and not isinstance(x, np.ndarray),
    "vectorize": vectorize,
    "apply_along_axis": apply_along_axis,
}
