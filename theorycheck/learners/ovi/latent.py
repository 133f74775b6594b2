"""LLVR (Algorithm 4) with a discrete latent variable.

The model is P(o' | x, a) = sum_z p(z | x, a) p(o' | z), and the feature is p(. | x, a). The ELBO
is greatest in q at the posterior and then in p at normalised counts, so its ascent is EM.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.factors import Factors
from theorycheck.learners.ovi.representation import Counts, Fit

#: Keeps unseen rows and unused latents at the uniform law, and every probability positive.
PSEUDOCOUNT = 1e-9
#: EM stops once a cycle gains fewer nats than this on the whole data set.
ENOUGH = 0.05


@dataclass(frozen=True)
class DiscreteLLVR:
    """EM from `restarts` random starts and from the previous fit. The best likelihood wins.

    The factors are not identifiable: only their product is comparable between fits.
    """

    latents: int
    restarts: int = 2
    cycles: int = 30

    def fit(
        self, counts: Counts, previous: Sequence[Fit] | None, rng: np.random.Generator
    ) -> list[Fit]:
        starts = [None] * len(counts) if previous is None else [fit.state for fit in previous]
        return [self._fit_step(*step, rng) for step in zip(counts, starts, strict=True)]

    def _fit_step(self, counts: Array, start: Factors | None, rng: np.random.Generator) -> Fit:
        rows = counts.reshape(-1, counts.shape[-1]).astype(float)
        priors = rng.dirichlet(np.ones(self.latents), size=(self.restarts, len(rows)))
        decoders = rng.dirichlet(np.ones(rows.shape[1]), size=(self.restarts, self.latents))
        if start is not None:
            # EM barely moves a probability near 0, so lift those to what the data can resolve.
            lift = 1 / (1 + rows.sum())
            prior = _normalised(start.features.reshape(1, len(rows), -1) + lift)
            priors = np.concatenate([prior, priors])
            decoders = np.concatenate([_normalised(start.emissions[None] + lift), decoders])

        best = -np.inf
        for _ in range(self.cycles):
            priors, decoders, likelihoods = _accelerated_cycle(rows, priors, decoders)
            if likelihoods.max() < best + ENOUGH:
                break
            best = likelihoods.max()
        winner = likelihoods.argmax()
        factors = Factors(priors[winner].reshape(*counts.shape[:2], -1), decoders[winner])
        return Fit(factors.features, factors.law, factors)


def em_step(rows: Array, prior: Array, decoder: Array) -> tuple[Array, Array]:
    """One E-step and M-step: counts (K, O), p(z | row) (..., K, Z) and p(o' | z) (..., Z, O)."""
    surprise = rows / (prior @ decoder)
    return (
        _normalised(prior * (surprise @ decoder.mT) + PSEUDOCOUNT),
        _normalised(decoder * (prior.mT @ surprise) + PSEUDOCOUNT),
    )


def log_likelihood(rows: Array, prior: Array, decoder: Array) -> Array:
    """The ELBO at its best q, for each model along the leading axes."""
    return np.asarray((rows * np.log(prior @ decoder)).sum(axis=(-2, -1)))


def _accelerated_cycle(rows: Array, priors: Array, decoders: Array) -> tuple[Array, Array, Array]:
    """Two EM steps, extrapolated as in SQUAREM, and the log-likelihoods. Axis 0 lists the starts.

    Plain EM needs thousands of steps to reach the precision of 1e8 samples. The extrapolation is
    kept only where it helps, so the likelihood never falls.
    """
    first = em_step(rows, priors, decoders)
    second = em_step(rows, *first)
    logs = [np.log(pair) for pair in zip((priors, decoders), first, second, strict=True)]
    slopes = [one - zero for zero, one, _ in logs]
    bends = [two - 2 * one + zero for zero, one, two in logs]
    length = np.sqrt(_size(slopes, second) / (_size(bends, second) + 1e-300)).clip(1, 100)
    leaps = [
        _from_logs(path[0] + 2 * length * slope + length**2 * bend)
        for path, slope, bend in zip(logs, slopes, bends, strict=True)
    ]
    third = em_step(rows, *leaps)
    plain, leapt = log_likelihood(rows, *second), log_likelihood(rows, *third)
    better = (leapt > plain)[:, None, None]
    prior, decoder = (np.where(better, *pair) for pair in zip(third, second, strict=True))
    return prior, decoder, np.maximum(plain, leapt)


def _size(changes: list[Array], weights: tuple[Array, Array]) -> Array:
    """The squared length of changes in log-probability, in the Fisher metric: (starts, 1, 1)."""
    parts = [
        (weight * change**2).sum(axis=(1, 2), keepdims=True)
        for change, weight in zip(changes, weights, strict=True)
    ]
    return np.asarray(parts[0] + parts[1])


def _from_logs(logs: Array) -> Array:
    return _normalised(np.exp(logs - logs.max(axis=-1, keepdims=True)) + 1e-30)


def _normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
