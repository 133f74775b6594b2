"""Python's operators, made exact: nothing rounds, and integer arrays do not overflow."""

import operator
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.arithmetic import elimination
from theorycheck.arithmetic.arrays import Array, exact
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.mode import Undefined, replaceable
from theorycheck.arithmetic.recompile.adapters import compute
from theorycheck.arithmetic.recompile.kinds import without_floats, write_out
from theorycheck.arithmetic.scalar import Exact, is_python_number

__all__ = ["NAMES", "operate", "update", "without_floats"]

#: The operators that can round or overflow, as the `operator` module names them.
NAMES = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "lshift")

_NUMBERS = (Exact, int, Fraction, np.integer, np.bool_, Complex)
_SEQUENCES = (list, tuple, range)


@replaceable
def matrix_product(left: Array, right: Array) -> Any:
    is_large = all(x.ndim == 2 and x.size > 16 for x in (left, right))
    if is_large and all(type(entry) is Exact for x in (left, right) for entry in x.flat):
        return elimination.product(left, right)
    return left @ right


def _is_numpys(name: str, x: Any, other: Any) -> bool:
    """Whether x makes NumPy carry out the operation."""
    if isinstance(x, np.ndarray):
        return x.dtype.kind in "Oiub" and isinstance(other, (np.ndarray, *_NUMBERS, *_SEQUENCES))
    if not isinstance(x, _NUMBERS) or is_python_number(x):
        return False
    # A list times one of NumPy's integers is repeated.
    return isinstance(other, _NUMBERS) or (isinstance(other, _SEQUENCES) and name != "mul")


def _with_a_real(name: str, left: Any, right: Any) -> Any:
    """Two numbers, of which at least one is exact."""
    result = getattr(operator, name)(left, right)
    if not (is_python_number(left) and is_python_number(right)):
        return result
    if result.is_undefined and name in ("truediv", "pow"):
        if (left if name == "pow" else right) == 0:
            raise ZeroDivisionError("division by zero")
        if name == "pow" and left < 0:
            raise Undefined("a negative number was raised to a fractional power")
    return result.as_python()


def operate(name: str, left: Any, right: Any) -> Any:
    """`left <name> right`, for one of `NAMES`."""
    if type(left) in (Exact, int) and type(right) in (Exact, int):
        if type(left) is Exact or type(right) is Exact:
            return _with_a_real(name, left, right)
    else:
        left, right = without_floats(left), without_floats(right)
    function = getattr(operator, name)
    if _is_numpys(name, left, right) or _is_numpys(name, right, left):
        return compute(function, matrix_product if name == "matmul" else function, (left, right))
    if is_python_number(left) and is_python_number(right):
        are_integers = isinstance(left, int) and isinstance(right, int)
        makes_float = name == "truediv" and are_integers
        if name == "pow" and type(right) is not Exact:
            makes_float = right.denominator != 1 or (right < 0 and isinstance(left, int))
        if makes_float or Exact in (type(left), type(right)):
            return _with_a_real(name, exact(left).as_python(), right)
    return without_floats(function(left, right))


def update(name: str, target: Any, operand: Any) -> Any:
    """`target <name>= operand`, which changes an array, a list or a set in place."""
    if isinstance(target, np.ndarray):
        return write_out(target, operate(name, target, operand))
    if not hasattr(target, f"__i{name}__") or _is_numpys(name, operand, target):
        return operate(name, target, operand)
    return getattr(operator, f"i{name}")(target, operand)
