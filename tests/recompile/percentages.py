"""Careless helpers, which the tests import as a module of the library.

Each gives k for n = 100 in real arithmetic. In floats 7 / 100 * 100 is above 7, and
29 / 100 * 100 is below 29.
"""

import math
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic.recompile.library import in_floats

SEVEN = math.ceil(7 / 100 * 100)


def by_math(k, n):
    return math.ceil(k / n * 100)


def by_int(k, n):
    return int(k / n * 100)


def by_numpy(k, n):
    return int(np.ceil(k / n * 100))


def by_theorycheck(k, n):
    return tc.ceil(k / n * 100)


def by_comparison(k, n):
    return k + 1 if k / n * 100 > k else k


def by_default(k, n, share=0.07):
    return k + math.ceil(share * n) - 7


@cache
def by_cache(k, n):
    return by_math(k, n)


def rounder(n):
    return lambda k: math.ceil(k / n * 100)


by_closure = rounder(100)
by_partial = partial(by_math, n=100)


@dataclass(frozen=True)
class Share:
    k: int
    n: int = 100
    stored: int = field(init=False)
    SEVEN = math.ceil(7 / 100 * 100)

    def __post_init__(self):
        object.__setattr__(self, "stored", math.ceil(self.k / self.n * 100))

    def method(self):
        return math.ceil(self.k / self.n * 100)

    @property
    def computed(self):
        return int(self.k / self.n * 100)

    @cached_property
    def remembered(self):
        return int(np.ceil(self.k / self.n * 100))

    @staticmethod
    def static(k):
        return tc.ceil(k / 100 * 100)

    @classmethod
    def of(cls, k):
        return cls(math.ceil(k / 100 * 100) - k + 1).stored + k - 1

    def __len__(self):
        return math.ceil(self.k / self.n * 100)

    def __call__(self):
        return self.k + 1 if self.k / self.n * 100 > self.k else self.k

    def simulated(self, rng):
        return self.method()


class Subshare(Share):
    def method(self):
        return super().method()


def shares():
    return tc.Built(lambda k: math.ceil(k / 100 * 100))


def applied(function, rng):
    return function(7)


def simulated(share, rng):
    return share.method(), by_math(share.k, share.n), isinstance(share, Share)


@in_floats
def proposal(k, n):
    return round(np.float32(k / n).item() * 100)


@in_floats
def leak(k, n):
    return k / n
