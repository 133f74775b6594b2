"""Scalar and elementwise functions that work in every arithmetic."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Number, elementwise, exact, to_float, wants_exact
from theorycheck.arithmetic.scalar import Exact

exact_log = elementwise(Exact.log)
exact_exp = elementwise(Exact.exp)
exact_sqrt = elementwise(Exact.sqrt)
exact_maximum = elementwise(Exact.maximum, 2)
exact_minimum = elementwise(Exact.minimum, 2)
exact_relative_entropy = elementwise(Exact.relative_entropy, 2)


def frac(a: Number, b: Number) -> Number:
    """a / b, which stays exact in an exact run even where both are integers."""
    return exact(a) / exact(b) if wants_exact(a, b) else to_float(a) / to_float(b)


def log(x: Number) -> Number:
    """The natural logarithm; minus infinity at 0."""
    return exact_log(x) if wants_exact(x) else np.log(to_float(x))


def exp(x: Number) -> Number:
    return exact_exp(x) if wants_exact(x) else np.exp(to_float(x))


def sqrt(x: Number) -> Number:
    return exact_sqrt(x) if wants_exact(x) else np.sqrt(to_float(x))


def _rounded(rounding: Callable[[Any], int], x: Number) -> Number:
    x = exact(x) if wants_exact(x) else x
    if np.ndim(x) == 0:
        return rounding(np.asarray(x).item())
    entries = [rounding(entry) for entry in np.asarray(x).flat]
    return np.array(entries).reshape(np.shape(x))


def ceil(x: Number) -> Number:
    """Round up, to an int or an array of ints that can be used as an index."""
    return _rounded(math.ceil, x)


def floor(x: Number) -> Number:
    """Round down, to an int or an array of ints that can be used as an index."""
    return _rounded(math.floor, x)


def all_integers(*arguments: Any) -> bool:
    return all(np.asarray(argument).dtype.kind in "iub" for argument in arguments)


def maximum(a: Number, b: Number) -> Number:
    if wants_exact(a, b) and not all_integers(a, b):
        return exact_maximum(a, b)
    return np.maximum(a, b)


def minimum(a: Number, b: Number) -> Number:
    if wants_exact(a, b) and not all_integers(a, b):
        return exact_minimum(a, b)
    return np.minimum(a, b)


def may_be_one(total: Number) -> Any:
    """Whether each exact number can be 1, as a NumPy boolean or an array of them.

    Irrational probabilities, such as a softmax, can be seen to sum to 1 only within a ball.
    """

    def test(x: Exact) -> bool:
        return bool(x.value.contains(1) if x.is_ball else x == 1)

    return np.asarray(elementwise(test)(total), dtype=bool)[()]


def kl(p: Number, q: Number) -> Number:
    """KL(p || q) in nats, over the last axis. It is infinite where q is 0 and p is not."""
    if wants_exact(p, q):
        return np.sum(exact_relative_entropy(p, q), axis=-1)
    p, q = to_float(p), to_float(q)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(p == 0, 0.0, p * np.log(p / q)).sum(axis=-1)


def tv(p: Number, q: Number) -> Number:
    """Half the L1 distance, over the last axis."""
    convert = exact if wants_exact(p, q) else to_float
    return np.abs(convert(p) - convert(q)).sum(axis=-1) / 2
