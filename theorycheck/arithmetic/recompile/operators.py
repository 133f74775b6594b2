"""Python's operators, made exact: nothing rounds, and integer arrays do not overflow."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.arithmetic import elimination
from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.mode import Uncertifiable, leave_floats


def without_floats(x: Any) -> Any:
    """x itself, or the exact meaning of a float that has one, such as infinity."""
    if isinstance(x, float | np.floating) or (isinstance(x, np.ndarray) and x.dtype.kind == "f"):
        return exact(x)
    if isinstance(x, complex | np.complexfloating):
        raise Uncertifiable("complex numbers have no exact form; use real and imaginary parts")
    if type(x) is tuple:
        return tuple(map(without_floats, x))
    return x


_NUMPY_WHOLE = frozenset(np.dtype(code).type for code in "?" + np.typecodes["AllInteger"])
_as_python = np.frompyfunc(lambda x: int(x) if type(x) in _NUMPY_WHOLE else x, 1, 1)


def widen(x: Any) -> Any:
    """NumPy's integers as Python's, which cannot overflow."""
    if isinstance(x, np.ndarray) and x.dtype.kind in "iu":
        return x.astype(object)
    if isinstance(x, np.ndarray) and x.dtype == object:
        # After `hits[i] = x > 0` it holds NumPy's booleans, for which True + True is True.
        return x if _NUMPY_WHOLE.isdisjoint(map(type, x.flat)) else _as_python(x)
    return int(x) if isinstance(x, np.integer) else without_floats(x)


def narrow(x: Any) -> Any:
    """Python's integers as an integer array where they fit, so that it can serve as an index."""
    is_objects = isinstance(x, np.ndarray) and x.dtype == object
    if is_objects and all(isinstance(entry, int) and abs(entry) < 2**62 for entry in x.flat):
        return x.astype(np.int64)
    return x


def as_numpy_holds(result: Any, *operands: Any) -> Any:
    """Whole numbers in the operands' integer type. Those that overflow it stay Python's."""
    types = [x.dtype for x in operands if isinstance(x, np.ndarray | np.generic)]
    if not types or not all(dtype.kind in "iub" for dtype in types):
        return result
    dtype, entries = np.result_type(*types), np.asarray(result, dtype=object)
    if dtype.kind not in "iu" or not all(type(entry) is int for entry in entries.flat):
        return result
    if all(np.iinfo(dtype).min <= entry <= np.iinfo(dtype).max for entry in entries.flat):
        return entries.astype(dtype)[()]
    leave_floats()
    return narrow(result)


def without_overflow(function: Callable[..., Any]) -> Callable[..., Any]:
    """A NumPy function made of sums and products, on integers of any length."""

    def standin(*arguments: Any, **options: Any) -> Any:
        if wants_reals := options.get("dtype") in (float, np.float64):
            del options["dtype"]
        if isinstance(function, np.ufunc) and len(arguments) > function.nin:
            # The output must not be widened, since that makes a copy.
            arguments, options["out"] = arguments[: function.nin], arguments[function.nin :]
        # A list is data, but a tuple after the first argument is a choice of axes.
        first = [np.asarray(x) if isinstance(x, list | tuple | range) else x for x in arguments[:1]]
        rest = [np.asarray(x) if isinstance(x, list) else x for x in arguments[1:]]
        result = function(*map(widen, first + rest), **options)
        if wants_reals:
            return exact(result)
        as_numpy_holds(result, *first, *rest)
        had_integers = any(np.asarray(x).dtype.kind in "iub" for x in first + rest if np.ndim(x))
        return without_floats(narrow(result) if had_integers else result)

    return standin


def _is_numeric(x: Any) -> bool:
    return isinstance(x, int | Fraction | np.ndarray)


def _is_whole_power(exponent: Any) -> bool:
    return all(isinstance(entry, int) and entry >= 0 for entry in np.asarray(exponent, object).flat)


def operate(name: str, left: Any, right: Any) -> Any:
    """`left <name> right`, for a name from the `operator` module."""
    had_integers = any(isinstance(x, np.ndarray) and x.dtype.kind in "iu" for x in (left, right))
    if name in ("add", "sub") and all(isinstance(x, np.bool_ | bool) for x in (left, right)):
        # Comparing Python's floats gives Python's booleans, which count.
        left, right = int(left), int(right)
    operands = left, right
    left, right = widen(left), widen(right)
    if name == "truediv" and isinstance(left, int) and isinstance(right, int) and right == 0:
        raise ZeroDivisionError("division by zero")
    leaves_integers = name == "truediv" or (name == "pow" and not _is_whole_power(right))
    if leaves_integers and (_is_numeric(left) or isinstance(left, np.bool_ | list)):
        left = exact(left)
    if name == "matmul" and all(_is_exact_matrix(x) for x in (left, right)):
        return elimination.product(exact(left), exact(right))
    result = as_numpy_holds(getattr(operator, name)(left, right), *operands)
    return without_floats(narrow(result) if had_integers else result)


def _is_exact_matrix(x: Any) -> bool:
    return (
        isinstance(x, np.ndarray)
        and x.ndim == 2
        and x.size > 16
        and not isinstance(x.flat[0], int | np.bool_)
    )


def update(name: str, target: Any, operand: Any) -> Any:
    """`target <name>= operand`, which changes an array or a list in place."""
    if isinstance(target, list):
        return getattr(operator, f"i{name}")(target, operand)
    result = operate(name, target, operand)
    if isinstance(target, np.ndarray):
        target[...] = result
        return target
    return result
