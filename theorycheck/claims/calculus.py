"""Derivatives and integrals of functions that are written in everyday NumPy."""

from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Exact, Number, derivatives, differences, exact
from theorycheck.arithmetic.integration import enclosures, estimates
from theorycheck.arithmetic.mode import current_run, differentiating, tally
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.claims.floats import or_nan, real_floats
from theorycheck.errors import InputError

Function = Callable[..., Number]


def as_numbers(x: Any, complaint: str) -> Array:
    """x as an array in the arithmetic that is in force."""
    array = np.asarray(x)
    is_objects = array.dtype == object and all(
        isinstance(entry, Exact | Real) for entry in array.flat
    )
    if array.dtype.kind not in "fiubc" and not is_objects:
        raise InputError(f"{complaint}, not {'None' if x is None else type(x).__name__}")
    return np.asarray(exact(array)) if current_run() else np.array(real_floats(array))


def _values(name: str, f: Function, x: Any, *arguments: Any) -> Array:
    tally.calls += 1
    value = (resolve(f) if current_run() else f)(x, *arguments)
    return as_numbers(value, f"the function under {name} must return a number or an array")


def _require_function(name: str, f: Any, usage: str) -> None:
    if not callable(f):
        raise InputError(f"{name} takes a function, not a value; write {usage}")


def _derivative(name: str, order: int, f: Function, x: Number, *arguments: Any) -> Number:
    point = as_numbers(x, f"{name}(f) is taken at a number or an array")

    def at(moved: Any) -> Array:
        return _values(name, f, np.asarray(moved)[()], *arguments)

    if current_run():
        nested: Callable[[Any], Array] = at
        for _ in range(order):
            nested = partial(derivatives.derivative, nested)
        with differentiating():
            return nested(point)[()]
    centre = at(point.copy())

    def nearby(moved: Array) -> Array:
        return np.broadcast_to(or_nan(at, moved), centre.shape)

    with differentiating(), np.errstate(all="ignore"):
        return differences.derivative(nearby, point, centre, order)[()]


def grad(f: Function) -> Function:
    """The derivative of f in its first argument x, with the shape of x.

    If f returns an array, that shape comes first. Where f has no derivative, it is undefined.
    """
    _require_function("grad", f, "tc.grad(f)(x)")
    return lambda x, *arguments: _derivative("grad", 1, f, x, *arguments)


def hessian(f: Function) -> Function:
    """The second derivative of f in its first argument x, with the shape of x twice over."""
    _require_function("hessian", f, "tc.hessian(f)(x)")
    return lambda x, *arguments: _derivative("hessian", 2, f, x, *arguments)


def integral(f: Function, a: Number, b: Number) -> Number:
    """The integral from a to b of f, which takes a number and returns a number or an array.

    The ends may be infinite. Where it diverges, it is undefined.
    """
    _require_function("integral", f, "tc.integral(f, a, b)")
    low, high = (as_numbers(end, "an end of an integral is a number") for end in (a, b))
    if low.ndim or high.ndim:
        raise InputError("an end of an integral is a number, not an array")
    at = partial(_values, "integral", f)
    if current_run():
        return enclosures.integral(at, low.item(), high.item())
    with np.errstate(all="ignore"):
        return estimates.estimate(lambda x: or_nan(at, np.float64(x)), float(low), float(high))[()]
