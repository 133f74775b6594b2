"""A Gaussian latent-variable model of what follows a context, and its ELBO (equation 6)."""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from theorycheck.learners.neural.networks import Network


class Gaussian(NamedTuple):
    """Independent coordinates along the last axis."""

    mean: jax.Array
    deviation: jax.Array

    def log_density(self, points: jax.Array) -> jax.Array:
        errors = (points - self.mean) / self.deviation
        return -(errors**2 / 2 + jnp.log(self.deviation) + np.log(2 * np.pi) / 2).sum(axis=-1)

    def divergence_from(self, other: "Gaussian") -> jax.Array:
        """KL(self || other)."""
        ratio = self.deviation / other.deviation
        shift = (self.mean - other.mean) / other.deviation
        return ((ratio**2 + shift**2 - 1) / 2 - jnp.log(ratio)).sum(axis=-1)


class GaussianNetwork(eqx.Module):
    """A network that gives a mean and a log standard deviation."""

    network: Network
    #: Added to each deviation. Without it, predictable outcomes have unbounded likelihood.
    floor: float = eqx.field(static=True)

    def __call__(self, inputs: jax.Array) -> Gaussian:
        mean, log_deviation = jnp.split(self.network(inputs), 2, axis=-1)
        return Gaussian(mean, self.floor + jnp.exp(log_deviation))


class LatentModel(eqx.Module):
    """The prior p(z | context), the encoder q(z | context, outcome), the decoder p(outcome | z)."""

    prior: GaussianNetwork
    encoder: GaussianNetwork
    decoder: GaussianNetwork

    def __init__(
        self,
        contexts: int,
        latents: int,
        outcomes: int,
        hidden: list[int],
        rng: np.random.Generator,
        floor: float = 0.05,
    ) -> None:
        """The first three are dimensions. With no `hidden` layers the model is linear."""

        def gaussian(inputs: int, outputs: int) -> GaussianNetwork:
            # A small last layer starts every deviation near 1.
            return GaussianNetwork(Network([inputs, *hidden, 2 * outputs], rng, 0.1), floor)

        self.prior = gaussian(contexts, latents)
        self.encoder = gaussian(contexts + outcomes, latents)
        self.decoder = gaussian(latents, outcomes)

    def elbo(self, contexts: jax.Array, outcomes: jax.Array, key: jax.Array) -> jax.Array:
        """An unbiased estimate of the rows' mean ELBO, and so of its gradient: one z a row."""
        posterior = self.encoder(jnp.concatenate([contexts, outcomes], axis=-1))
        noise = jax.random.normal(key, posterior.mean.shape)
        reconstruction = self.decoder(posterior.mean + posterior.deviation * noise)
        divergence = posterior.divergence_from(self.prior(contexts))
        return (reconstruction.log_density(outcomes) - divergence).mean()
