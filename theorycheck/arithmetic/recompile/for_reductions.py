"""Stand-ins for the NumPy functions that sum arrays up: extremes, moments and quantiles."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from theorycheck.arithmetic.arrays import Array, elementwise, exact
from theorycheck.arithmetic.mode import Undefined
from theorycheck.arithmetic.recompile import for_creation, for_numpy
from theorycheck.arithmetic.recompile.adapters import Function, with_out
from theorycheck.arithmetic.recompile.for_ufuncs import UFUNCS
from theorycheck.arithmetic.recompile.kinds import as_array, as_reals, holds_reals, is_real_dtype
from theorycheck.arithmetic.spectra import root_of_square

_sort = for_numpy.STANDINS["sort"]


def _total(name: str) -> Function:
    """`np.sum` or `np.prod`."""
    reduce = UFUNCS[name].reduce
    return lambda a, axis=None, dtype=None, **options: reduce(a, axis, dtype, **options)


def _reduction(name: str) -> Function:
    return lambda a, axis=None, **options: UFUNCS[name].reduce(a, axis, None, **options)


_sum, _max, _min = _total("add"), _reduction("maximum"), _reduction("minimum")


def _reals(a: Any, dtype: Any = None) -> Array:
    if dtype is not None and not is_real_dtype(dtype):
        raise TypeError(f"it would round to {np.dtype(dtype)}")
    return np.asarray(as_reals(as_array(a)))


def _count(a: Any, axis: Any, keepdims: bool, where: Any) -> Any:
    axes = None if axis is None else normalize_axis_tuple(axis, np.ndim(a))
    return np.broadcast_to(where, np.shape(a)).sum(axes, keepdims=keepdims)


def _mean(
    a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False, where: Any = True
) -> Any:
    count = _count(a, axis, keepdims, where)
    return _sum(_reals(a, dtype), axis, keepdims=keepdims, where=where) / count


def _var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: bool = False,
    where: Any = True,
) -> Any:
    squares = abs(_reals(a, dtype) - _mean(a, axis, keepdims=True, where=where)) ** 2
    count = _count(a, axis, keepdims, where)
    divisor = UFUNCS["maximum"](count - ddof, 0)
    return _sum(squares, axis, keepdims=keepdims, where=where) / divisor


def _std(*arguments: Any, **options: Any) -> Any:
    return root_of_square(_var(*arguments, **options))


def _without_nan(reduction: Function) -> Function:
    def standin(a: Any, *arguments: Any, where: Any = True, **options: Any) -> Any:
        return reduction(a, *arguments, where=where & ~UFUNCS["isnan"](a), **options)

    return standin


def _place_of(extreme: str) -> Function:
    """`np.nanargmax` or `np.nanargmin`, given the ufunc that skips NaN."""

    def standin(a: Any, axis: int | None = None) -> Any:
        defined = ~UFUNCS["isnan"](a)
        if not np.all(np.any(defined, axis)):
            raise ValueError("every entry is undefined")
        best = UFUNCS[extreme].reduce(a, axis, keepdims=True)
        is_best = UFUNCS["equal"](a, best, out=np.zeros(np.shape(a), bool), where=defined)
        return is_best.argmax(axis)

    return standin


def _ptp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return UFUNCS["subtract"](_max(a, axis, keepdims=keepdims), _min(a, axis, keepdims=keepdims))


def _average(a: Any, axis: Any = None, weights: Any = None, *, keepdims: bool = False) -> Any:
    if weights is None:
        return _mean(a, axis, keepdims=keepdims)
    a, weights = _reals(a), _reals(weights)
    if weights.shape != a.shape:
        if weights.shape != (a.shape[axis],):
            raise ValueError("the weights do not match the axis")
        weights = np.moveaxis(np.broadcast_to(weights, np.moveaxis(a, axis, -1).shape), -1, axis)
    total = _sum(weights, axis, keepdims=keepdims)
    if np.any(total == 0):
        raise ZeroDivisionError("the weights sum to zero")
    return _sum(a * weights, axis, keepdims=keepdims) / total


def _cov(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    blocks = [np.asarray(exact(block)) for block in (m, y) if block is not None]
    rows = np.vstack([block if rowvar else block.T for block in blocks])
    centred = rows - _mean(rows, 1, keepdims=True)
    lost = (0 if bias else 1) if ddof is None else int(ddof)
    return (centred @ centred.T / max(rows.shape[1] - lost, 0)).squeeze()


def _corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    covariance = np.atleast_2d(_cov(x, y, rowvar))
    variances = np.diag(covariance)
    return (covariance / root_of_square(np.outer(variances, variances))).squeeze()[()]


#: For each method of `np.quantile`, the position among n sorted entries of the level q.
_POSITIONS: dict[str, Function] = {
    "linear": lambda n, q: q * (n - 1),
    "midpoint": lambda n, q: exact(math.floor(q * (n - 1)) + math.ceil(q * (n - 1))) / 2,
    "lower": lambda n, q: math.floor(q * (n - 1)),
    "higher": lambda n, q: math.ceil(q * (n - 1)),
    "nearest": lambda n, q: round(q * (n - 1)),
    "inverted_cdf": lambda n, q: max(math.ceil(q * n) - 1, 0),
}


def _quantile(
    a: Any, q: Any, axis: int | None = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    if method not in _POSITIONS:
        raise TypeError(f"its methods are {', '.join(_POSITIONS)}")
    if np.ndim(q):
        return as_array(
            [_quantile(a, level, axis, method=method, keepdims=keepdims) for level in q]
        )
    if not 0 <= q <= 1:
        raise ValueError("a quantile's level must be from 0 to 1")
    if np.any(UFUNCS["isnan"](a)):
        raise Undefined("a quantile of undefined numbers was taken")
    ordered = np.moveaxis(_sort(a, axis=axis), axis or 0, 0)
    position = _POSITIONS[method](len(ordered), q)
    below, above = math.floor(position), math.ceil(position)
    found = as_reals(ordered[below]) if holds_reals(position) else ordered[below]
    if above != below:
        found = (above - position) * found + (position - below) * as_reals(ordered[above])
    if keepdims:
        return np.expand_dims(found, tuple(range(np.ndim(a))) if axis is None else axis)
    return found


def _percentile(a: Any, q: Any, *arguments: Any, **options: Any) -> Any:
    return _quantile(a, exact(q) / 100, *arguments, **options)


def _median(a: Any, axis: int | None = None, *, keepdims: bool = False) -> Any:
    return _quantile(a, Fraction(1, 2), axis, keepdims=keepdims)


def _bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    counts = np.bincount(x, minlength=minlength)
    if weights is None:
        return counts
    totals = exact(0 * counts)
    np.add.at(totals, np.asarray(x, int), exact(weights))
    return totals


def _histogram(a: Any, bins: Any = 10, range: Any = None) -> Any:
    a = _reals(a).ravel()
    if np.ndim(bins) == 0:
        low, high = exact([_min(a), _max(a)] if range is None else range)
        if low > high:
            raise ValueError("the range of a histogram must rise")
        margin = Fraction(1, 2) if low == high else 0
        bins = for_creation.STANDINS["linspace"](low - margin, high + margin, bins + 1)
    edges = as_array(bins)
    if np.any(edges[:-1] > edges[1:]) or len(edges) < 2:
        raise ValueError("the edges of a histogram must rise")
    # The last bin holds its right edge too.
    below = [np.sum(a < edge) for edge in edges[:-1]] + [np.sum(a <= edges[-1])]
    return np.diff(below), edges


def _interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    xp, fp = exact(xp), exact(fp)
    if xp.shape != fp.shape or np.any(xp[:-1] > xp[1:]):
        raise TypeError("xp must rise, and match fp")

    def at(point: Any) -> Any:
        i = np.count_nonzero(xp <= point) - 1
        if i < 0:
            return fp[0] if left is None else exact(left)
        if i == len(xp) - 1:
            return fp[-1] if right is None or point == xp[-1] else exact(right)
        return fp[i] + (point - xp[i]) * (fp[i + 1] - fp[i]) / (xp[i + 1] - xp[i])

    return elementwise(at)(x)


def _trapezoid(y: Any, x: Any = None, dx: Any = 1, axis: int = -1) -> Any:
    y = np.moveaxis(as_array(y), axis, -1)
    if x is not None:
        dx = for_numpy.STANDINS["diff"](np.moveaxis(as_array(x), axis, -1) if np.ndim(x) > 1 else x)
    return _sum(exact(dx) * exact(UFUNCS["add"](y[..., 1:], y[..., :-1])) / 2, -1)


_WITH_OUT: dict[str, Function] = {
    "sum": _sum,
    "prod": _total("multiply"),
    "all": _reduction("logical_and"),
    "any": _reduction("logical_or"),
    **dict.fromkeys(("max", "amax"), _max),
    **dict.fromkeys(("min", "amin"), _min),
    "ptp": _ptp,
    "mean": _mean,
    "var": _var,
    "std": _std,
    "nanmax": _reduction("fmax"),
    "nanmin": _reduction("fmin"),
    "nansum": _without_nan(_sum),
    "nanprod": _without_nan(_total("multiply")),
    "nanmean": _without_nan(_mean),
    "nanvar": _without_nan(_var),
    "nanstd": _without_nan(_std),
    "quantile": _quantile,
    "percentile": _percentile,
    "median": _median,
}

STANDINS: dict[str, Function] = {
    **{name: with_out(standin) for name, standin in _WITH_OUT.items()},
    "nanargmax": _place_of("fmax"),
    "nanargmin": _place_of("fmin"),
    "average": _average,
    "cov": _cov,
    "corrcoef": _corrcoef,
    "bincount": _bincount,
    "histogram": _histogram,
    "interp": _interp,
    "trapezoid": _trapezoid,
}
