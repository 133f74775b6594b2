"""Transitions and observations, stored by their nonzero probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.formats.source import Fault, require_table


@dataclass(frozen=True, eq=False)
class Kernel:
    """A law of the outcome for each action and state. A row is numbered action * states + state.

    shape:                   (actions, states, outcomes)
    rows, outcomes, chances: (entries,), in order of row and then of outcome; chances are rationals
    """

    shape: tuple[int, int, int]
    rows: Array
    outcomes: Array
    chances: Array

    @cached_property
    def bounds(self) -> Array:
        """Row r has the entries from bounds[r] up to bounds[r + 1]."""
        return np.searchsorted(self.rows, np.arange(self.shape[0] * self.shape[1] + 1))

    def entries_of(self, rows: Array, what: str) -> tuple[Array, Array]:
        """The entries of these rows, one row after another, and for each its place in `rows`."""
        lengths = np.diff(self.bounds)[rows]
        require_table((int(lengths.sum()),), what)
        owners = np.repeat(np.arange(len(rows)), lengths)
        shifts = self.bounds[rows] - (np.cumsum(lengths) - lengths)
        return np.arange(len(owners)) + shifts[owners], owners

    def dense(self, what: str) -> Array:
        """(actions, states, outcomes), with its zeros."""
        try:
            require_table(self.shape, f"as a full table, {what}")
        except Fault as fault:
            raise InputError(f"{fault}. Only `solve` takes a game of this size.") from None
        table = np.zeros(self.shape, dtype=object)
        table.reshape(-1, self.shape[2])[self.rows, self.outcomes] = self.chances
        return table
