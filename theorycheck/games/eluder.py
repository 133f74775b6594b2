"""Exact Eluder counts of a finite class, given as a table of errors against the truth.

errors[model, input] is a nonnegative (squared) error. Floats and exact numbers both work.
"""

from collections.abc import Iterator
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
    # The order of the past inputs does not matter to what can follow, so keep the best total only.
    totals: dict[tuple[int, ...], Number] = {(): 0}
    worst = 0
    for _ in range(length):
        longer: dict[tuple[int, ...], Number] = {}
        for past, total in totals.items():
            _visit(visits, table)
            gains = table[table[:, list(past)].sum(axis=1) <= budget].max(axis=0, initial=0)
            useful: list[int] = np.flatnonzero(gains > 0).tolist()
            for x in useful:
                inputs = tuple(sorted((*past, x)))
                longer[inputs] = max(longer.get(inputs, 0), total + gains[x])
        totals, worst = longer, max([worst, *longer.values()])
    return worst


def _longest(table: Array, level: Number, visits: Iterator[int]) -> int:
    """The longest sequence whose new errors reach `level` while the past totals stay below it."""
    large = table >= level
    longest = 0
    seen: set[frozenset[int]] = set()
    # Depth first, over (inputs used, inputs to add, the most that the sequence could then reach).
    pending: list[tuple[frozenset[int], set[int], int]] = [(frozenset(), set(), len(table))]
    while pending:
        before, added, ceiling = pending.pop()
        if ceiling <= longest or (used := before | added) in seen:
            continue
        _visit(visits, table)
        seen.add(used)
        longest = max(longest, len(used))
        open_errors = large[table[:, sorted(used)].sum(axis=1) < level]
        inputs = np.flatnonzero(open_errors.any(axis=0)).tolist()
        # Each further element uses up its input, and the model that vouched for it.
        ceiling = len(used) + min(len(inputs), open_errors.any(axis=1).sum())
        pending += [(used, {x}, ceiling) for x in inputs]
    return longest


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
