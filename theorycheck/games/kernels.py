"""Checks that every game and policy shares: probability kernels, and the size of a history tree."""

from collections.abc import Callable

import numpy as np

from theorycheck.arithmetic import Array, may_be_one
from theorycheck.arithmetic.mode import is_differentiating
from theorycheck.errors import InputError

#: The most numbers that one array over a history tree may hold: 400 MB of floats.
MAX_ENTRIES = 50_000_000

#: Exact numbers take some 100 bytes and a microsecond each.
MAX_EXACT_ENTRIES = 2_000_000

#: How far a row of floats may be from a distribution. Exact rows get no allowance.
FLOAT_TOLERANCE = 1e-9

Index = tuple[int, ...]


def require_distributions(
    kernel: Array, name: str, place: Callable[[Index], str], outcome_axes: int = 1
) -> None:
    """Raise unless the last `outcome_axes` axes of `kernel` hold probability distributions.

    `place` puts an index into the other axes in words.
    """
    if kernel.size == 0:
        raise InputError(f"{name} has an empty axis: its shape is {kernel.shape}")
    if is_differentiating():
        return
    rows = kernel.reshape(*kernel.shape[: kernel.ndim - outcome_axes], -1)
    totals = rows.sum(axis=-1, keepdims=True)
    if rows.dtype.kind == "f":
        negative = rows < -FLOAT_TOLERANCE
        # Written this way round so that NaN fails.
        unnormalised = ~(abs(totals - 1) <= FLOAT_TOLERANCE)
    else:
        negative = rows < 0
        unnormalised = ~may_be_one(totals)
    for faults, values, complaint in (
        (negative, rows, "has the negative probability {}"),
        (unnormalised, totals, "sums to {}, not 1"),
    ):
        if faults.any():
            index = tuple(np.argwhere(faults)[0].tolist())
            raise InputError(f"{name}{place(index[:-1])} {complaint.format(values[index])}")


def require_room(entries: int, what: str, *, exact: bool = False) -> None:
    """Refuse an array over a history tree before it is allocated, if it would be too large."""
    limit = MAX_EXACT_ENTRIES if exact else MAX_ENTRIES
    if entries > limit:
        size = f"{entries:,}" if entries < 10**15 else f"about 2^{entries.bit_length() - 1}"
        raise InputError(
            f"the history tree is too large: {what} needs {size} numbers and the limit is "
            f"{limit:,}{' in exact arithmetic' if exact else ''}. Use a shorter horizon."
        )
