"""LLVR (Algorithm 4) with a Gaussian latent variable and random features.

The prior is z ~ N(mean[x, a], I) and the decoder y ~ N(weights z + offset, noise I), where y is
the one-hot code of the next observation. The best encoder is then Gaussian too, so the ELBO has a
closed form and rises by coordinate ascent. The feature of (x, a) is the exact mean, under its
prior, of random Fourier features of z. Values are regressed on those features.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.learners.ovi.representation import Counts, Fit, onto_simplex

#: One-hot codes lie in a subspace, where the likelihood would grow without end as noise -> 0.
LEAST_NOISE = 1e-2
#: The ridge of the regression that turns features into a law. It only settles unseen directions.
REGRESSION_RIDGE = 1e-6


@dataclass(frozen=True, eq=False)
class LinearGaussian:
    """means (K, Z) for K rows (x, a); weights (O, Z); offset (O,); the variance `noise`."""

    means: Array
    weights: Array
    offset: Array
    noise: float

    def posterior(self) -> tuple[Array, Array]:
        """The best encoder q(z | row, o'): its means (K, O, Z) and its covariance (Z, Z)."""
        Z = self.means.shape[1]
        covariance = np.linalg.inv(np.eye(Z) + self.weights.T @ self.weights / self.noise)
        evidence = (np.eye(len(self.offset)) - self.offset) @ self.weights / self.noise
        return (self.means[:, None] + evidence) @ covariance, covariance

    def elbo(self, rows: Array, centres: Array, covariance: Array) -> float:
        """Equation 6, summed over counts (K, O), for the encoder N(centres, covariance)."""
        O, Z = self.weights.shape
        errors = _squared_errors(self.weights, self.offset, centres, covariance)
        reconstruction = -(errors / self.noise + O * np.log(2 * np.pi * self.noise)) / 2
        shift = ((centres - self.means[:, None]) ** 2).sum(axis=-1)
        divergence = (shift + np.trace(covariance) - Z - np.linalg.slogdet(covariance)[1]) / 2
        return float((rows * (reconstruction - divergence)).sum())

    def ascend(self, rows: Array) -> "LinearGaussian":
        """One round of ascent on the ELBO: the encoder, the decoder, and the prior's means."""
        centres, covariance = self.posterior()
        O, Z = self.weights.shape
        shares = rows / rows.sum()
        inputs = np.concatenate([centres, np.ones((*rows.shape, 1))], axis=-1)
        weighted = shares[..., None] * inputs
        moments = weighted.reshape(-1, Z + 1).T @ inputs.reshape(-1, Z + 1)
        moments[:Z, :Z] += covariance
        decoder = np.linalg.solve(moments, weighted.sum(axis=0).T).T
        weights, offset = decoder[:, :Z], decoder[:, Z]
        error = (shares * _squared_errors(weights, offset, centres, covariance)).sum()
        noise = max(float(error) / O, LEAST_NOISE)

        # Maximising over the means and the encoder together is generalised least squares.
        visits = rows.sum(axis=1, keepdims=True)
        residuals = np.where(visits > 0, rows / np.maximum(visits, 1) - offset, 0)
        whitened = np.linalg.solve(weights @ weights.T + noise * np.eye(O), weights)
        means = residuals @ whitened @ np.linalg.pinv(weights.T @ whitened, hermitian=True)
        return LinearGaussian(means, weights, offset, noise)


def _squared_errors(weights: Array, offset: Array, centres: Array, covariance: Array) -> Array:
    """E_q |y - weights z - offset|^2 for each row and next observation: (K, O)."""
    residuals = np.eye(len(offset)) - offset - centres @ weights.T
    return np.asarray((residuals**2).sum(axis=-1) + np.trace(weights @ covariance @ weights.T))


@dataclass(frozen=True, eq=False)
class RandomFeatures:
    """cos(frequencies z + phases) / sqrt(count): half the Gaussian kernel, with norm at most 1."""

    frequencies: Array
    phases: Array

    @classmethod
    def draw(cls, latents: int, count: int, rng: np.random.Generator) -> "RandomFeatures":
        # The bandwidth sqrt(Z) keeps the features' size the same in every dimension.
        frequencies = rng.normal(size=(count, latents)) / np.sqrt(latents)
        return cls(frequencies, rng.uniform(0, 2 * np.pi, size=count))

    def mean(self, means: Array, deviations: Array | None = None) -> Array:
        """The expected features of z ~ N(means, deviations^2), by default 1: (K, Z) -> (K, count).

        Single precision stays so, which makes the cosines many times faster.
        """
        frequencies, phases = self.frequencies.astype(means.dtype), self.phases.astype(means.dtype)
        variances = np.ones(means.shape[-1]) if deviations is None else deviations**2
        damping = np.exp(-variances @ frequencies.T**2 / 2)
        return np.asarray(damping * np.cos(means @ frequencies.T + phases) / len(phases) ** 0.5)


@dataclass(frozen=True)
class GaussianLLVR:
    """A latent variable with `latents` dimensions, seen through `features` random features."""

    latents: int
    features: int = 32
    rounds: int = 10

    def fit(
        self, counts: Counts, previous: Sequence[Fit] | None, rng: np.random.Generator
    ) -> list[Fit]:
        if previous is None:
            starts = [self._start(table, rng) for table in counts]
        else:
            starts = [fit.state for fit in previous]
        return [self._fit_step(table, *start) for table, start in zip(counts, starts, strict=True)]

    def _start(self, counts: Array, rng: np.random.Generator) -> tuple[Array, RandomFeatures]:
        weights = rng.normal(size=(counts.shape[-1], self.latents)) / counts.shape[-1]
        return weights, RandomFeatures.draw(self.latents, self.features, rng)

    def _fit_step(self, counts: Array, weights: Array, basis: RandomFeatures) -> Fit:
        # Each fit starts afresh: scant early data shrink weights to 0, whence they never return.
        X, A, O = counts.shape
        rows = counts.reshape(X * A, O).astype(float)
        offset = rows.sum(axis=0) / rows.sum()
        model = LinearGaussian(np.zeros((X * A, self.latents)), weights, offset, 1 / O)
        for _ in range(self.rounds):
            model = model.ascend(rows)

        features = basis.mean(model.means)
        gram = features.T @ (rows.sum(axis=1, keepdims=True) * features)
        ridge = REGRESSION_RIDGE + np.finfo(float).eps * np.trace(gram)
        law = features @ np.linalg.solve(gram + ridge * np.eye(self.features), features.T @ rows)
        return Fit(features.reshape(X, A, -1), onto_simplex(law).reshape(X, A, O), (weights, basis))
