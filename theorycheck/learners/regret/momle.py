"""MOMLE, mini-batched optimistic maximum likelihood, on a finite class.

This is Algorithm 1 of "Policy Regret Minimization in Partially Observable Markov Games". On a
finite class both of its maximisations are done by enumeration, so nothing is approximated.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.learners.regret.batches import (
    Batches,
    WarmUp,
    batch_count,
    confidence_radius,
    play_batches,
)
from theorycheck.learners.regret.problem import ModelClass
from theorycheck.learners.regret.session import Session

#: A world whose alpha is the required one must not be filtered out by the rounding of an SVD.
ALPHA_TOLERANCE = 1e-12


@dataclass(frozen=True)
class History(Batches):
    """A run of MOMLE, batch by batch."""

    #: (batches,): the optimistic model.
    models: Array
    #: (batches + 1, models): who is in the confidence set at the start, and after each batch.
    sets: Array
    #: The settings that were used: the radius, and the number K of batches planned.
    beta: float
    planned: int


@dataclass(frozen=True, kw_only=True)
class Momle:
    """The learner. Ties between optimistic pairs go to the first model, then the first policy.

    eluder:  d in K = ceil(sqrt(d T)). By default min(policies, models), which no count exceeds.
    batches: K itself, in place of that formula.
    beta:    the radius, in place of log(models * K / delta).
    alpha:   models whose world is less revealing than this are left out from the start.
    initial_policy: matters only with warm_up="as printed".
    """

    eluder: int | None = None
    batches: int | None = None
    delta: float = 0.05
    beta: float | None = None
    alpha: float = 0
    warm_up: WarmUp = "forced"
    initial_policy: int = 0

    def __post_init__(self) -> None:
        if self.beta is not None and not self.beta >= 0:
            raise InputError(f"beta must be at least 0, not {self.beta}")
        if self.batches is not None and self.batches < 1:
            raise InputError(f"batches must be at least 1, not {self.batches}")

    def settings(self, models: ModelClass, episodes: int) -> tuple[int, float]:
        """K and beta for a class and a number of episodes."""
        eluder = min(models.values.shape) if self.eluder is None else self.eluder
        batches = self.batches or batch_count(eluder, episodes)
        size = int(revealing_models(models, self.alpha).sum())
        beta = confidence_radius(log(size), batches, self.delta) if self.beta is None else self.beta
        return batches, beta

    def __call__(self, session: Session, rng: np.random.Generator) -> History:
        models = session.models
        batches, beta = self.settings(models, session.episodes)
        optimism = models.values.max(axis=1)
        confidence = LikelihoodSet(models, beta, optimism, revealing_models(models, self.alpha))
        played = play_batches(session, confidence, batches, self.warm_up, self.initial_policy)
        return History(
            **vars(played),
            models=np.array(confidence.chosen),
            sets=np.concatenate(confidence.sets),
            beta=beta,
            planned=batches,
        )


def revealing_models(models: ModelClass, alpha: float) -> Array:
    """Which models pass the filter of line 2. Shape (models,)."""
    if alpha <= 0:
        return np.ones(len(models), dtype=bool)
    if models.alphas is None:
        raise InputError("filtering by alpha needs a class that lists its alphas")
    passing = models.alphas >= alpha - ALPHA_TOLERANCE
    if not passing.any():
        raise InputError(f"no model has alpha >= {alpha}: the largest is {models.alphas.max():.4g}")
    return passing


class LikelihoodSet:
    """The admitted models within beta of the best log-likelihood, as a `Planner`.

    It plays the best policy of the member with the highest `preference`. Each set is cut from all
    admitted models, so one that has left can come back.
    """

    def __init__(self, models: ModelClass, beta: float, preference: Array, admitted: Array) -> None:
        self.log_likelihoods = np.where(admitted, 0.0, -np.inf)
        #: Blocks of shape (batches, models): who is in the set at the start, and after each batch.
        self.sets = [admitted[None]]
        #: For each batch that it has taken in: the preferred member, and what that promised.
        self.chosen: list[int] = []
        self.promised: list[float] = []
        self._models, self._beta, self._preference = models, beta, preference
        self._next = int(self._preferred(admitted))

    def choose(self) -> int:
        return int(self._models.best_policies[self._next])

    def observe(self, policy: int, counts: Array) -> int:
        totals = self.log_likelihoods + self._log_likelihoods(policy, counts).cumsum(axis=0)
        sets = (totals >= totals.max(axis=1, keepdims=True) - self._beta) & self.sets[0]
        preferred = self._preferred(sets)
        (switches,) = (self._models.best_policies[preferred] != policy).nonzero()
        taken = int(switches[0]) + 1 if len(switches) else len(counts)
        chosen = [self._next, *preferred[: taken - 1].tolist()]
        self.chosen += chosen
        self.promised += self._models.values[chosen, policy].tolist()
        self.sets.append(sets[:taken])
        self.log_likelihoods, self._next = totals[taken - 1], int(preferred[taken - 1])
        return taken

    def _preferred(self, sets: Array) -> Array:
        return np.asarray(np.where(sets, self._preference, -np.inf).argmax(axis=-1))

    def _log_likelihoods(self, policy: int, counts: Array) -> Array:
        """(batches, models), where 0 * log 0 is 0."""
        seen = np.flatnonzero(counts.any(axis=0))
        counts, logs = counts.take(seen, axis=1), self._models.log_laws[policy].take(seen, axis=0)
        impossible = logs == -np.inf
        if not impossible.any():
            return np.asarray(counts @ logs)
        return np.where((counts > 0) @ impossible, -np.inf, counts @ np.where(impossible, 0, logs))
