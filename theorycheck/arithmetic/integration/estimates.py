"""Integrals in floats, by QUADPACK. These may be wrong, and never decide anything alone."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from theorycheck.arithmetic.arrays import Array
from theorycheck.errors import InputError

_MOST_INTERVALS = 100
#: An integrand that has fallen below this on its way to infinity may then overflow, or become 0/0.
_NOTHING = 1e-20


class Divergent(InputError, ArithmeticError):
    """It makes one instance undefined, and is bad input where no instance is any better."""


class Unsettled(Divergent):
    """The integrand is finite at every node, and may be merely rough."""


def estimate(
    function: Callable[[float], Array], a: float, b: float, tolerance: float = 1e-12, cut: float = 0
) -> Array:
    """The integral of a function, which returns an array, or one number for all its entries.

    Each side of the cut has to converge by itself, and the cut itself is never evaluated.
    """
    from scipy.integrate import quad

    known: dict[float, Array] = {}

    def at(x: float) -> Array:
        if x not in known:
            known[x] = value = function(x)
            if not np.isfinite(value).all():
                nearer = 0.75 * x
                is_far = abs(x) > 1 and min(a, b) < nearer < max(a, b) and math.isinf(b - a)
                if not (is_far and (abs(at(nearer)) < _NOTHING).all()):
                    raise Divergent(f"an integrand is infinite or undefined at {x:.6g}")
                known[x] = 0 * at(nearer)
        return known[x]

    def height(x: float, entry: int) -> float:
        value = at(x)
        return float(value.item(entry) if value.ndim else value)

    def of_entry(entry: int, low: float, high: float) -> float:
        size = quad(lambda x: abs(height(x, entry)), low, high, limit=1, full_output=True)[0]
        value, error, _, *complaint = quad(
            lambda x: height(x, entry),
            *(low, high),
            epsabs=tolerance * size,
            epsrel=tolerance,
            limit=_MOST_INTERVALS,
            full_output=True,
        )
        if "divergent" in str(complaint) or not error <= tolerance**0.5 * (size + abs(value)):
            raise Unsettled(
                f"the integral from {a:.6g} to {b:.6g} diverges, or converges too slowly for floats"
            )
        return float(value)

    if math.isnan(a) or math.isnan(b):
        raise Divergent("an end of an integral is undefined")
    if a == b:
        return np.zeros(())
    stretches = list(pairwise([a, cut, b] if min(a, b) < cut < max(a, b) else [a, b]))
    first = sum(of_entry(0, *stretch) for stretch in stretches)
    sample = max(known.values(), key=np.ndim)
    others = [sum(of_entry(i, *stretch) for stretch in stretches) for i in range(1, sample.size)]
    return np.reshape([first, *others], sample.shape)
