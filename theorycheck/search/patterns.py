"""Structured points. Uniform sampling never reaches a zero, a tie, a rare event or a power law."""

import math
import random
from collections.abc import Callable
from itertools import combinations

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Layout, Slot

Shape = tuple[int, ...]


def log_uniform(choices: random.Random, low: float, high: float) -> float:
    return float(low * (high / low) ** choices.random())


class Recipe:
    """A seeded way to fill the cube. One seed gives the same kind of point at every size."""

    def __init__(self, seed: int, noise: np.random.Generator) -> None:
        self.choices, self.noise = random.Random(seed), noise
        # All arrays of an instance split at the same place, so that their blocks line up.
        self._split = self.choices.choice([0.0, 0.0, 1.0, 0.5, self.choices.random()])
        self._split_is_geometric = self.choices.random() < 0.3
        # A wide range is also searched as the narrow ones inside it would be.
        self._zoom = self.choices.choice([0, 0, 1, self.choices.random()])

    def level(self) -> float:
        """One number in [-1, 1]."""
        choices = self.choices
        kind = choices.randrange(8)
        if kind < 3:
            magnitude = choices.choice([0, 0, 1, 1, 1, 1 / 2, 1 / 4, 1 / 3, 3 / 4])
        elif kind < 6:
            magnitude = choices.random()
        else:
            tiny = log_uniform(choices, 1e-3 if choices.random() < 0.6 else 1e-10, 1)
            magnitude = tiny if choices.random() < 0.75 else 1 - tiny
        return magnitude if choices.random() < 0.65 else -magnitude

    def constant(self, n: int) -> Array:
        return np.full(n, self.level())

    def blocks(self, n: int) -> Array:
        first = round(n**self._split if self._split_is_geometric else n * self._split)
        profile = self.constant(n)
        profile[: max(min(first, n - 1), 1)] = self.level()
        if self.choices.random() < 0.3:
            profile[-1] = self.level()
        return profile

    def spike(self, n: int) -> Array:
        profile = np.zeros(n) if self.choices.random() < 0.6 else self.constant(n)
        profile[int(n * self.choices.choice([0, 0.999, self.choices.random()]))] = 1
        return profile

    def periodic(self, n: int) -> Array:
        period = [self.level() for _ in range(self.choices.choice([2, 2, 3]))]
        return np.resize([1.0, -1.0] if self.choices.random() < 0.4 else period, n)

    def decay(self, n: int) -> Array:
        choices, steps = self.choices, np.arange(1.0, n + 1)
        if choices.random() < 0.6:
            profile = steps ** -choices.choice([0.5, 0.5, 1, 2, 2 * choices.random()])
        else:
            profile = choices.choice([0.5, choices.random(), 1 - 3 / (n + 3)]) ** (steps - 1)
        return profile if choices.random() < 0.75 else profile[::-1]

    def wave(self, n: int) -> Array:
        along = np.arange(1, n + 1) / (n + 1)
        turns, phase = self.choices.choice([0.5, 1, 1, 2]), self.choices.choice([0, 0.5])
        return along if self.choices.random() < 0.3 else np.sin(np.pi * (turns * along + phase))

    def profile(self, n: int) -> Array:
        """(n,) numbers in [-1, 1] that follow a simple rule."""
        rules = [self.constant, self.blocks, self.blocks, self.blocks, self.spike]
        rules += [self.periodic, self.decay, self.decay, self.wave]
        return self.choices.choice(rules)(n)

    def product(self, shape: Shape) -> Array:
        """A profile along one axis, times a profile or noise along each other: rank one."""
        main = self.choices.randrange(len(shape))
        others: list[Callable[[int], Array]] = [np.ones, self.profile, lambda n: self.uniform((n,))]
        pattern = np.ones(())
        for axis, n in enumerate(shape):
            rule = self.profile if axis == main else self.choices.choice(others)
            pattern = np.multiply.outer(pattern, rule(n))
        return pattern

    def uniform(self, shape: Shape) -> Array:
        return self.noise.uniform(-1, 1, shape)

    def few_values(self, shape: Shape) -> Array:
        levels = [self.level() for _ in range(self.choices.choice([2, 3]))]
        pool = np.array(self.choices.choice([[0, 1], [-1, 1], [-1, 0, 1], levels, [0, *levels]]))
        return pool[self.noise.integers(len(pool), size=shape)].astype(float)

    def sparse(self, shape: Shape) -> Array:
        share = self.choices.choice([0.5, 0.8, 2 / (shape[-1] + 2)])
        return self.uniform(shape) * (self.noise.random(shape) < share)

    def many_scales(self, shape: Shape) -> Array:
        decades = self.choices.choice([1, 2, 4, 9])
        return self.uniform(shape) * 10 ** (-decades * self.noise.random(shape))

    def one_hot(self, shape: Shape) -> Array:
        """Rows that each pick one column, as in a permutation, but perhaps for a small leak."""
        n, rows = shape[-1], math.prod(shape[:-1])
        if self.choices.random() < 0.5:
            picks = (np.arange(rows) + self.choices.choice([0, 0, 1])) % n
        else:
            picks = self.noise.integers(n, size=rows)
        leak = self.choices.choice([0, 0, log_uniform(self.choices, 1e-6, 1)])
        height = np.ones(rows) if self.choices.random() < 2 / 3 else self.profile(rows)
        return np.where(np.arange(n) == picks[:, None], height[:, None], leak).reshape(shape)

    def symmetric(self, shape: Shape) -> Array:
        """Unchanged when the indices are renamed: only which of them are equal matters."""
        indices, classes = np.indices(shape), np.zeros(shape, dtype=int)
        for first, second in combinations(indices[-3:], 2):
            classes = 2 * classes + (first == second)
        return np.asarray(self.uniform((8,))[classes])

    def few_columns(self, shape: Shape) -> Array:
        kept = 1 + int(self.choices.random() ** 2 * shape[-1])
        return self.uniform(shape) * (np.arange(shape[-1]) < kept)

    def pattern(self, shape: Shape) -> Array:
        """An array of numbers in [-1, 1]."""
        if not shape:
            return np.array(self.level())
        rules: list[Callable[[Shape], Array]] = [self.product] * (6 if len(shape) == 1 else 2)
        rules += [self.uniform, self.few_values, self.sparse, self.many_scales]
        if len(shape) > 1:
            rules += [self.one_hot, self.one_hot, self.few_columns, self.symmetric, self.symmetric]
        pattern = self.choices.choice(rules)(shape)
        return pattern * self.level() if self.choices.random() < 0.15 else pattern

    def fill(self, slot: Slot) -> Array:
        """One array's coordinates in the cube, flat."""
        return np.ravel(slot.domain.place(self.pattern(slot.shape) * slot.domain.unit**self._zoom))

    def cube(self, layout: Layout) -> Array:
        """(dimension,)."""
        return np.concatenate([np.zeros(0), *map(self.fill, layout.slots)]).clip(0, 1)
