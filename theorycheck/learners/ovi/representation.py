"""What OVI asks of a representation learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from theorycheck.arithmetic import Array

#: counts[h][x, a, o']: how often window x and joint action a at step h led to observation o'.
#: The last step leads nowhere, so a game of H steps has H - 1 tables.
Counts = Sequence[Array]


@dataclass(frozen=True, eq=False)
class Fit:
    """What was learned about one step.

    features: (X, A, d), for the bonus
    law:      (X, A, O), the estimated law of the next observation, for planning
    state:    whatever the learner wants back at its next call, such as weights to start from
    """

    features: Array
    law: Array
    state: Any = None


class Representation(Protocol):
    """Any object with this method can be the representation learner of OVI."""

    def fit(
        self, counts: Counts, previous: Sequence[Fit] | None, rng: np.random.Generator
    ) -> list[Fit]:
        """One `Fit` for each table of counts. `previous` is this run's last answer, if any."""


def onto_simplex(rows: Array) -> Array:
    """The nearest probability vector to each row, along the last axis."""
    descending = -np.sort(-rows, axis=-1)
    excess = (descending.cumsum(axis=-1) - 1) / np.arange(1, rows.shape[-1] + 1)
    return np.asarray(np.maximum(rows - excess.max(axis=-1, keepdims=True), 0))
