"""How to read what a claim gives, or raises, when it runs in floats."""

from collections.abc import Callable
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.arithmetic.mode import Undefined
from theorycheck.errors import InputError

#: Sides that agree to this share of their size are a tie, as far as floats can tell.
TIE = 1e-12
#: The share of the sides' size, or of 1, by which an inner search may well stop short.
INNER_PRECISION = 1e-3
_UNDEFINED_MESSAGES = ("math domain", "nan", "infs", "expected a positive", "expected a nonneg")


def real_floats(side: Any) -> Array:
    """A side as floats. A complex one is undefined, unless its imaginary part is rounding."""
    values = np.asarray(side)
    if values.dtype.kind == "c":
        values = np.where(abs(values.imag) <= 1e-9 * (1 + abs(values.real)), values.real, np.nan)
    try:
        return np.asarray(to_float(values))
    except (TypeError, ValueError):
        raise InputError(f"a side of a relation must hold numbers, not {side!r:.60}") from None


def means_undefined(error: BaseException) -> bool:
    """Whether Python raised where NumPy would have given NaN or an infinity."""
    if isinstance(error, ArithmeticError | np.linalg.LinAlgError | Undefined):
        return True
    words = f" {error}".lower()
    return isinstance(error, ValueError) and any(
        f" {each}" in words for each in _UNDEFINED_MESSAGES
    )


def or_nan(function: Callable[..., Array], *arguments: Any) -> Array:
    """What the function returns, or NaN if it raises for being undefined there."""
    try:
        return function(*arguments)
    except Exception as error:
        if not means_undefined(error):
            raise
        return np.array(np.nan)
