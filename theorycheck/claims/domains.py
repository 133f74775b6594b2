"""The domains of numbers, vectors and matrices."""

import math
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, elimination, exact
from theorycheck.claims.reals import Real
from theorycheck.claims.variables import (
    ArrayDomain,
    Extent,
    Rounding,
    Sizes,
    as_shape,
    measure,
    require_extent,
    same_kind,
    sizes_named,
    spell,
)
from theorycheck.errors import InputError

__all__ = ["PSD", "Ball", "Index", "Real", "Simplex", "Symmetric"]


def _last_axis_shape(kind: str, shape: tuple[Any, ...]) -> tuple[Extent, ...]:
    if not shape:
        raise InputError(f'{kind} needs a shape, as in {kind}(3) or {kind}("n")')
    return as_shape(shape[0]) if len(shape) == 1 else shape


class Index(ArrayDomain):
    """Integers from 0 to `count` - 1, such as a state or a sequence of actions."""

    is_continuous = False

    def __init__(self, count: Extent, *, shape: Extent | tuple[Extent, ...] = ()) -> None:
        super().__init__(as_shape(shape))
        require_extent(count, "an Index's count", least=1)
        self.count = count

    def sizes_named(self) -> list[str]:
        return super().sizes_named() + sizes_named(self.count)

    def describe(self) -> str:
        return (
            f"{'indices' if self.shape else 'an index'} below {spell(self.count)}{self.of_shape()}"
        )

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        count = measure(self.count, sizes)
        return np.asarray(np.minimum((cube * count).astype(int), count - 1))

    def place(self, pattern: Array) -> Array:
        return np.abs(pattern)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return exact(np.rint(value).astype(int))

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        count = measure(self.count, sizes)
        for entry in value.flat:
            if not (0 <= entry < count and entry == math.floor(entry)):
                return f"{entry} is not an index below {count}"
        return None


class Simplex(ArrayDomain):
    """Probability vectors along the last axis."""

    def __init__(self, *shape: Extent) -> None:
        super().__init__(_last_axis_shape("Simplex", shape))

    def describe(self) -> str:
        rows = "probability vectors" if len(self.shape) > 1 else "a probability vector"
        return rows + self.of_shape()

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        # In square roots of the weights, divergences are as well conditioned near 0 as elsewhere.
        weights = cube * cube
        weights = weights + (weights.sum(axis=-1, keepdims=True) == 0)
        return same_kind(weights / weights.sum(axis=-1, keepdims=True))

    def place(self, pattern: Array) -> Array:
        return np.asarray(np.sqrt(np.abs(pattern)))

    def snap(self, value: Array, rounding: Rounding) -> Any:
        # Rounding the weights, not the probabilities, keeps ties and zeros.
        weights = rounding(value.clip(0) / value.max(axis=-1, keepdims=True))
        return weights / weights.sum(axis=-1, keepdims=True)

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        if (value < 0).any():
            return f"the probability {value.min()} is negative"
        for total in value.sum(axis=-1, keepdims=True).flat:
            if total != 1:
                return f"a row sums to {total}, not to 1"
        return None


def _into_ball(cube: Array) -> Array:
    vectors = 2 * cube - 1
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return same_kind(vectors / np.maximum(lengths, 1))


def _snap_into_ball(vectors: Array, rounding: Rounding) -> Array:
    """Rows that were on the unit sphere stay on it, by stereographic projection."""
    rounded: Array = rounding(vectors)
    for row in np.ndindex(vectors.shape[:-1]):
        vector, square = vectors[row], (rounded[row] ** 2).sum()
        if square > 1 or (square < 1 and vector @ vector > 1 - 1e-14):
            pole = np.argmax(np.abs(vector))
            plane = rounding(vector / (np.linalg.norm(vector) + abs(vector[pole])))
            plane[pole] = exact(0)
            square = (plane**2).sum()
            rounded[row] = 2 * plane / (1 + square)
            rounded[row][pole] = int(np.sign(vector[pole])) * (1 - square) / (1 + square)
    return rounded


class Ball(ArrayDomain):
    """Vectors along the last axis, of 2-norm at most 1."""

    def __init__(self, *shape: Extent) -> None:
        super().__init__(_last_axis_shape("Ball", shape))

    def describe(self) -> str:
        return (
            f"{'vectors' if len(self.shape) > 1 else 'a vector'} in the unit ball{self.of_shape()}"
        )

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        return _into_ball(cube)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return _snap_into_ball(value, rounding)

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        for square in (value * value).sum(axis=-1, keepdims=True).flat:
            if square > 1:
                return f"a vector has squared norm {square}, above 1"
        return None


class Symmetric(ArrayDomain):
    """Symmetric matrices with entries in [-1, 1]. `Symmetric(5, "d")` is five d by d matrices."""

    adjective = "symmetric"

    def __init__(self, *shape: Extent) -> None:
        stack = _last_axis_shape(type(self).__name__, shape)
        super().__init__((*stack, stack[-1]))

    def describe(self) -> str:
        noun = f"{self.adjective} matrices" if len(self.shape) > 2 else f"a {self.adjective} matrix"
        return f"{noun} with entries in [-1, 1]{self.of_shape()}"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        rows, columns = np.sort(np.indices(cube.shape[-2:]), axis=0)
        return same_kind(2 * cube[..., rows, columns] - 1)

    def free(self, shape: tuple[int, ...]) -> Array:
        return np.broadcast_to(np.tri(shape[-1], dtype=bool).T, shape)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return rounding(((value + value.mT) / 2).clip(-1, 1))

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        if (abs(value) > 1).any():
            return f"an entry has size {abs(value).max()}, above 1"
        return "a matrix is not symmetric" if (value != value.mT).any() else None


class PSD(Symmetric):
    """Positive semidefinite matrices with entries in [-1, 1]."""

    adjective = "positive semidefinite"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        factors = _into_ball(cube)
        return factors @ factors.mT

    def free(self, shape: tuple[int, ...]) -> Array:
        return np.ones(shape, dtype=bool)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        rounded = super().snap(value, rounding)
        for matrix in np.ndindex(value.shape[:-2]):
            if not elimination.is_psd(rounded[matrix]):
                spectrum, vectors = np.linalg.eigh(value[matrix])
                kept = spectrum >= 1e-14 * spectrum[-1]
                roots = vectors[:, kept] * np.sqrt(spectrum[kept].clip(0))
                factor = _snap_into_ball(roots, rounding)
                rounded[matrix] = elimination.product(factor, factor.T)
        return rounded

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        if problem := super().problem(value, sizes):
            return problem
        matrices = value.reshape(-1, *value.shape[-2:])
        return None if all(map(elimination.is_psd, matrices)) else "a matrix is not semidefinite"
