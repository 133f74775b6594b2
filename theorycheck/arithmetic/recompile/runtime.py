"""What rewritten code calls in place of its literals, operators, attributes and functions."""

import sys
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.arithmetic.recompile.for_methods import attribute, dtype_in_floats
from theorycheck.arithmetic.recompile.kinds import store, without_floats
from theorycheck.arithmetic.recompile.operators import operate, update

__all__ = ["attribute", "dtype_in_floats", "operate", "resolve", "update"]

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
    return exact(text if is_its_text else repr(value)).as_python()


class _Storing:
    def __init__(self, array: Any) -> None:
        self.array = array

    def __getitem__(self, key: Any) -> Any:
        return self.array[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        store(self.array, key, value)


def storing(owner: Any) -> Any:
    """What `owner[key] = value` assigns to, so that an array converts what it is given."""
    return _Storing(owner) if isinstance(owner, np.ndarray | np.flatiter) else owner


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
