"""How much work an instance is for someone with a pencil. The unit is about one digit."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

import numpy as np

from theorycheck.arithmetic import Array

#: The margin of two sides that are 5% apart, which a rough calculation tells apart.
CLEAR = 0.05 / 2.05
#: What each entry adds, however plain, and each one whose place has to be looked up.
_ENTRY, _EXCEPTION = 0.1, 0.4
_UNROUNDED = 20.0


@lru_cache(maxsize=1 << 14)
def fraction_of(x: float) -> Fraction | None:
    """The short fraction or decimal that a float stands for, if there is one."""
    # A large float is a whole number of its own, with digits that nobody meant.
    fractions = [Fraction(x).limit_denominator(10**5)] if abs(x) < 1e13 else []
    for fraction in (*fractions, Fraction(f"{x:.12e}")):
        if abs(float(fraction) - x) <= 1e-15 * abs(x):
            return fraction
    return None


def _digits(whole: int) -> float:
    """Trailing zeros are nearly free."""
    significant = max(whole, 1)
    while significant % 10 == 0:
        significant //= 10
    return math.log10(significant) + 0.4 * math.log10(max(whole, 1) // significant)


@lru_cache(maxsize=1 << 14)
def of_number(x: float) -> float:
    if (fraction := fraction_of(x)) is None:
        return _UNROUNDED
    digits = _digits(abs(fraction.numerator)) + _digits(fraction.denominator)
    return 0.5 * (x != 0) + 0.1 * (x < 0) + 1.5 * digits


@lru_cache(maxsize=1 << 10)
def of_size(size: int) -> float:
    return 0.5 * _digits(size) + math.log2(max(size, 1))


def _of_values(entries: Array) -> tuple[float, int]:
    """The cost of the distinct values and of their repeats, and the commonest one's count."""
    values, counts = np.unique(entries, return_counts=True)
    costs = np.array([of_number(x) for x in values.tolist()])
    cost = float(costs @ (1 + 0.15 * np.log2(counts)))
    # Fractions are added over their common denominator.
    common = math.lcm(*(x.denominator for x in map(fraction_of, values[:50].tolist()) if x))
    return cost + _digits(common) * min(len(values) / 2, 15), int(counts.max(initial=0))


def of_array(array: Array, earlier: Iterable[Array] = ()) -> float:
    """Listed, or given as its differences from an earlier array of its shape."""
    entries = array.ravel()
    cost, commonest = _of_values(entries)
    changes = np.count_nonzero(entries[1:] != entries[:-1])
    cost += _EXCEPTION * min(entries.size - commonest, int(changes))
    for other in earlier:
        differing = array[array != other]
        cost = min(cost, 0.5 + _of_values(differing)[0] + _EXCEPTION * differing.size)
    return cost + _ENTRY * entries.size


def of_formula(array: Array) -> float:
    terms = math.log10(len(np.unique(array)))
    return 1.5 + terms + of_number(float(abs(array).max())) + _ENTRY * array.size


def for_margin(margin: float) -> float:
    """The factor on all the work: each further digit has to be carried through all of it."""
    return 1 + max(math.log10(CLEAR / margin), 0)
