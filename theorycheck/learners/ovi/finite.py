"""Representation learning on a finite class of models, step by step (Algorithm 2).

Both learners work in every arithmetic. Of several best models they take the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.arithmetic import Array, log, maximum
from theorycheck.games.factors import Factors
from theorycheck.learners.ovi.representation import Counts, Fit


def log_loss(law: Array) -> Array:
    """Minus the log-likelihood of each outcome: infinite for one that the law rules out."""
    with np.errstate(divide="ignore"):
        return np.asarray(-log(maximum(law, 0)))


def total_loss(losses: Array, counts: Array) -> Array:
    """Each model's loss on the data: (models, X, A, O) and (X, A, O) give (models,)."""
    # Leaving out what never happened keeps 0 times infinity out of the sum.
    seen = np.flatnonzero(counts != 0)
    suffered = losses.reshape(len(losses), -1).take(seen, axis=1)
    # A matrix product could round two equal models differently, and so break their tie.
    return np.asarray((suffered * counts.take(seen)).sum(axis=1))


def _above_the_least(losses: Array) -> Array:
    """In floats, the total loss of 1e14 episodes would round away what tells near models apart."""
    if losses.dtype == object:
        return losses
    least = losses.min(axis=0)
    return np.asarray(losses - np.where(np.isfinite(least), least, 0))


@dataclass(frozen=True, eq=False)
class MLE:
    """The model of greatest likelihood in `models[h]`, at each step h."""

    models: Sequence[Factors]

    @staticmethod
    def loss(law: Array) -> Array:
        """The loss that a law (..., O) suffers from each outcome."""
        return log_loss(law)

    @cached_property
    def losses(self) -> list[Array]:
        """For each step, (models, X, A, O), up to a term that all models share."""
        return [_above_the_least(self.loss(step.law)) for step in self.models]

    def fit(
        self,
        counts: Counts,
        previous: Sequence[Fit] | None = None,
        rng: np.random.Generator | None = None,
    ) -> list[Fit]:
        """The `state` of each fit is the index of its model."""
        fits = []
        for step, losses, table in zip(self.models, self.losses, counts, strict=True):
            best = int(np.argmin(total_loss(losses, table)))
            fits.append(Fit(step.features[best], step.law[best], best))
        return fits


class LeastSquares(MLE):
    """The model of least squared error: SDR's objective on a finite class, without whitening."""

    @staticmethod
    def loss(law: Array) -> Array:
        return np.asarray((law * law).sum(axis=-1, keepdims=True) - 2 * law)
