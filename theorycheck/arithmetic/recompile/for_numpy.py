"""Stand-ins for the NumPy functions that rearrange, multiply and round arrays."""

from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import elementwise, exact
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.mode import Undefined, replaceable
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.recompile.adapters import (
    Function,
    compute,
    moving,
    ordering,
    summing,
    with_out,
)
from theorycheck.arithmetic.recompile.for_ufuncs import UFUNCS
from theorycheck.arithmetic.recompile.kinds import as_array, holds_reals
from theorycheck.arithmetic.recompile.operators import matrix_product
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
    unravel_index vsplit vstack
""".split()  # noqa: SIM905

#: Functions, and the names of their arguments that hold numbers.
_ORDERING = {
    "argsort partition argpartition": "a",
    "unique": "ar",
    "lexsort": "keys",
    "searchsorted": "a v",
    "digitize": "x bins",
    "isin": "element test_elements",
    "union1d intersect1d setxor1d": "ar1 ar2",
}
_SUMMING = {
    "cumsum cumprod trace": "a",
    "inner outer vdot kron tensordot cross": "a b",
    "vecdot": "x1 x2",
    "convolve correlate": "a v",
    "polyval": "p x",
    "vander cumulative_sum cumulative_prod": "x",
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


def _multiplying(function: Function, most_axes: int) -> Function:
    """Where it means `@` it takes that way, which is faster and makes a shorter tape."""

    def is_plain(x: Any) -> bool:
        return isinstance(x, np.ndarray) and x.dtype == object and 0 < x.ndim <= most_axes

    def multiply(left: Any, right: Any, *settings: Any, **options: Any) -> Any:
        if is_plain(left) and is_plain(right) and not (settings or options):
            return matrix_product(left, right)
        return function(left, right, *settings, **options)

    return multiply


def _setdiff1d(ar1: Any, ar2: Any) -> Any:
    distinct = STANDINS["unique"](ar1)
    return distinct[STANDINS["isin"](distinct, ar2, invert=True)]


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

    array = np.array(as_array(x), copy=copy or None)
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
    def is_close(x: Any, y: Any, relative: Exact, absolute: Exact) -> Any:
        if abs(x).is_nan() or abs(y).is_nan():
            return equal_nan and abs(x).is_nan() and abs(y).is_nan()
        are_finite = abs(x).is_finite and abs(y).is_finite
        return abs(x - y) <= absolute + relative * abs(y) if are_finite else x == y

    data = (kinds.as_reals(as_array(x)) for x in (a, b, rtol, atol))
    return np.asarray(np.frompyfunc(is_close, 4, 1)(*data), dtype=bool)[()]


def _real_if_close(a: Any) -> Any:
    """Its tolerance only allows for rounding, and a real eigenvalue is real here already."""
    return as_array(a)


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


STANDINS: dict[str, Function] = {
    **{name: moving(getattr(np, name)) for name in _MOVING},
    **{name: _keeping_scalars(getattr(np, name)) for name in ("reshape", "squeeze", "transpose")},
    **_adapted(ordering, _ORDERING),
    **{name: with_out(standin) for name, standin in _adapted(summing, _SUMMING).items()},
    "dot": with_out(summing(_multiplying(np.dot, 2), "a", "b")),
    "matmul": with_out(summing(_multiplying(np.matmul, 64), "x1", "x2")),
    "sort": replaceable(ordering(np.sort, "a")),
    "where": replaceable(moving(np.where)),
    "diff": _diff,
    "einsum": with_out(_einsum),
    "divmod": lambda a, b, /: (UFUNCS["floor_divide"](a, b), UFUNCS["remainder"](a, b)),
    "clip": with_out(_clip),
    "round": with_out(_round),
    "around": with_out(_round),
    "nan_to_num": _nan_to_num,
    "isclose": _isclose,
    "allclose": lambda *arguments, **options: bool(_isclose(*arguments, **options).all()),
    "real_if_close": _real_if_close,
    "angle": lambda z: UFUNCS["arctan2"](_part("imag")(z), _part("real")(z)),
    "setdiff1d": _setdiff1d,
    "ediff1d": lambda ary: _diff(as_array(ary).ravel()),
    "lib.stride_tricks.sliding_window_view": moving(np.lib.stride_tricks.sliding_window_view),
    "real": _part("real"),
    "imag": _part("imag"),
    "isreal": lambda x: _part("imag")(x) == 0,
    "iscomplex": lambda x: _part("imag")(as_array(x)) != 0,
    "isscalar": lambda element: isinstance(element, Exact | Complex) or np.isscalar(element),
}
