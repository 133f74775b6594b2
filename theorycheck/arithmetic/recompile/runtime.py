"""What rewritten code calls in place of its literals, operators, attributes and functions."""

import sys
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.arithmetic.recompile.operators import operate, update, without_floats
from theorycheck.arithmetic.scalar import Exact

__all__ = ["operate", "resolve", "update"]

index = np.s_

#: Errors that mean the same in both arithmetics, and that a claim may therefore catch.
_CATCHABLE = (ZeroDivisionError, np.linalg.LinAlgError, LookupError, StopIteration, ImportError)


def literal(text: str, value: float | complex) -> Any:
    """A float literal means its decimal text."""
    if isinstance(value, complex):
        return without_floats(value)
    try:
        is_its_text = float(text) == value
    except ValueError:  # Inside an f-string, Python 3.11 gives no usable position.
        is_its_text = False
    return exact(Fraction(text.replace("_", "") if is_its_text else repr(value)))


def attribute(owner: Any, name: str) -> Any:
    if type(owner) in (Exact, int) and not hasattr(owner, name):
        # In floats this was a NumPy scalar, which has the attributes of an array.
        owner = np.asarray(owner)
    if name == "real" and isinstance(owner, np.ndarray):
        return resolve(np.real)(owner)
    found = getattr(owner, name)
    return found if type(found) is tuple else without_floats(found)


def update_item(name: str, owner: Any, key: Any, operand: Any) -> None:
    owner[key] = update(name, owner[key], operand)


def update_attribute(name: str, owner: Any, field: str, operand: Any) -> None:
    setattr(owner, field, update(name, getattr(owner, field), operand))


def before_handler() -> None:
    """Keep `except` from hiding a failure that only the exact run has, and taking another path."""
    error = sys.exception()
    assert error is not None
    if not isinstance(error, _CATCHABLE) and "math domain" not in str(error):
        raise error
