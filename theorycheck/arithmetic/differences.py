"""Derivatives in floats, by finite differences, which share nothing with the exact ones.

Nine values along a line give a derivative of order 8. Their highest differences estimate its
error, and are large wherever a kink or a jump lies among them.
"""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from theorycheck.arithmetic.arrays import Array
from theorycheck.arithmetic.mode import Undefined

_OFFSETS = range(-4, 5)
_WEIGHTS = {
    1: np.array([3, -32, 168, -672, 0, 672, -168, 32, -3]) / 840,
    2: np.array([-9, 128, -1008, 8064, -14350, 8064, -1008, 128, -9]) / 5040,
}
_ROUGHNESS = np.array([[-1, 6, -14, 14, 0, -14, 14, -6, 1], [1, -8, 28, -56, 70, -56, 28, -8, 1]])
#: No power of 2, at whose multiples a periodic function might look flat.
_FIRST_STEP, _LEAST_STEP, _SHRINKING = 181 / 2**15, 1e-14, 16
#: Errors, as shares of the function's size: one that ends the refinement, and the most allowed.
_GOOD, _TOLERABLE = {1: 1e-12, 2: 1e-10}, 1e-8


def _along(line: Callable[[float], Array], centre: Array, scale: float, order: int) -> Array:
    """The first or second derivative of `line` at 0, where its value is `centre`."""
    step, best, least_error = _FIRST_STEP * scale, centre, math.inf
    height = np.abs(centre).max(initial=0)
    while step > _LEAST_STEP * scale and least_error > _GOOD[order]:
        rises = np.array([line(i * step) if i else centre for i in _OFFSETS]) - centre
        rises, unit = rises.reshape(len(_OFFSETS), -1), step**order
        found = _WEIGHTS[order] @ rises / unit
        roughness = np.abs(_ROUGHNESS @ rises).max(initial=0) / 64
        size = np.abs(found).max(initial=0) + (height + 1e-2) / scale**order
        size += np.abs(rises).max(initial=0) / step / scale ** (order - 1)
        error = (roughness + math.ulp(height)) / unit / size
        if error < least_error:
            best, least_error = found.reshape(centre.shape), error
        elif least_error <= _TOLERABLE:
            break
        step /= _SHRINKING
    if least_error > _TOLERABLE:
        raise Undefined("a derivative was taken where the function is not smooth, as floats see it")
    return best


def derivative(
    function: Callable[[Array], Array], point: Array, centre: Array, order: int
) -> Array:
    """Of shape (*centre, *point), with *point twice for order 2. `centre` is the value there."""
    if not (np.isfinite(centre).all() and np.isfinite(point).all()):
        raise Undefined("a derivative was taken at an infinite or undefined number")
    n = point.size
    scales = 2.0 ** np.floor(np.log2(np.maximum(np.abs(point.ravel()), 1)))

    def along(*axes: int) -> Array:
        scale, direction = scales[[*axes]].min(), np.zeros(n)
        direction[[*axes]] = 1
        moved = direction.reshape(point.shape)
        return _along(lambda t: function(point + t * moved), centre, scale, order)

    found = np.zeros(centre.shape + (n,) * order)
    for i in range(n):
        found[(..., i, i) if order == 2 else (..., i)] = along(i)
    for i, j in combinations(range(n), 2) if order == 2 else ():
        found[..., i, j] = found[..., j, i] = (
            along(i, j) - found[..., i, i] - found[..., j, j]
        ) / 2
    return found.reshape(centre.shape + point.shape * order)
