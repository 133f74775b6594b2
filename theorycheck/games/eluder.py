"""Exact Eluder counts of a finite class, given as a table of errors against the truth.

errors[model, input] is a nonnegative (squared) error. Floats and exact numbers both work.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.errors import InputError

#: The searches are exponential, and give up after this many sets of inputs.
MAX_VISITS = 200_000


def eluder_count(errors: Array, threshold: Number = 0) -> int:
    """The Eluder dimension of Russo and Van Roy, with the truth as one function of each pair.

    It is the length of the longest sequence of inputs for which, at one level >= `threshold`, each
    input has a model whose error there exceeds the level while its errors on the earlier inputs
    add up to at most the level. On squared errors the threshold is epsilon ** 2.
    """
    table = _distinct(errors)
    # The longest sequence is also valid just below the least error that it relies on.
    levels = sorted({error for error in table.flat if error > threshold})
    visits = count(1)
    return max((_longest(table, level, visits) for level in levels), default=0)


def worst_error_sum(errors: Array, budget: Number, length: int) -> Number:
    """The largest sum of f_t(x_t) over `length` rounds, if always sum_{i<t} f_t(x_i) <= budget.

    This is what an l2-type Eluder condition bounds. A sequence may stop early.
    """
    table = _distinct(errors)
    visits = count(1)

    @cache
    def best(past: tuple[int, ...]) -> Number:
        _visit(visits, table)
        fitting = table[table[:, list(past)].sum(axis=1) <= budget]
        if len(past) == length or not fitting.size:
            return 0
        gains = fitting.max(axis=0)
        useful: list[int] = np.flatnonzero(gains > 0).tolist()
        totals = (gains[x] + best(tuple(sorted((*past, x)))) for x in useful)
        return max(totals, default=0)

    return best(())


def _longest(table: Array, level: Number, visits: Iterator[int]) -> int:
    """The longest sequence whose new errors reach `level` while the past totals stay below it."""
    large = table >= level

    @cache
    def longest(used: frozenset[int]) -> int:
        _visit(visits, table)
        open_errors = large[table[:, sorted(used)].sum(axis=1) < level]
        inputs = np.flatnonzero(open_errors.any(axis=0)).tolist()
        # Each further element uses up its input, and the model that vouched for it.
        ceiling = len(used) + min(len(inputs), open_errors.any(axis=1).sum())
        found = len(used)
        for x in inputs:
            if found == ceiling:
                break
            found = max(found, longest(used | {x}))
        return found

    return longest(frozenset())


def _distinct(errors: Array) -> Array:
    """The table without repeated rows and columns, which change no count."""
    table = np.asarray(errors)
    if table.ndim != 2 or not (table >= 0).all():
        raise InputError("errors must be a table (models, inputs) of nonnegative numbers")
    for _ in range(2):
        first = {tuple(row): i for i, row in enumerate(table)}
        table = table[sorted(first.values())].T
    return table


def _visit(visits: Iterator[int], table: Array) -> None:
    if next(visits) > MAX_VISITS:
        raise InputError(
            f"an exact Eluder count of {table.shape[0]} models on {table.shape[1]} distinct inputs "
            f"needs more than the limit of {MAX_VISITS:,} sets of inputs"
        )
