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
            sets=np.array(confidence.sets),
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
        self.sets = [admitted]
        self.chosen: list[int] = []
        self._models, self._beta, self._preference = models, beta, preference
        self._best_policies = models.values.argmax(axis=1).tolist()

    def choose(self) -> tuple[int, float]:
        model = int(np.where(self.sets[-1], self._preference, -np.inf).argmax())
        self.chosen.append(model)
        policy = self._best_policies[model]
        return policy, self._models.values[model, policy]

    def observe(self, policy: int, counts: Array) -> None:
        # Leaving out what was not seen avoids 0 * log 0.
        (seen,) = counts.nonzero()
        self.log_likelihoods += counts[seen] @ self._models.log_laws[policy].take(seen, axis=0)
        close = self.log_likelihoods >= self.log_likelihoods.max() - self._beta
        self.sets.append(close & self.sets[0])
