"""The ELBO and its gradient, against the closed form of a linear-Gaussian model."""

import numpy as np
import pytest
from scipy import stats

jax = pytest.importorskip("jax")
pytest.importorskip("equinox")
pytest.importorskip("optax")

from theorycheck.learners.neural.latent import LatentModel  # noqa: E402
from theorycheck.learners.ovi.gaussian import RandomFeatures  # noqa: E402

X, Z, Y = 3, 2, 4
CONTEXT, OUTCOME = np.array([0.5, -1.0, 0.3]), np.array([0.2, 1.0, -0.7, 0.4])
DRAWS = 400_000


def linear_model(parts):
    """`parts` gives the prior, the encoder and the decoder a matrix, a shift and log deviations."""
    model = LatentModel(X, Z, Y, hidden=[], rng=np.random.default_rng(0), floor=0)
    leaves = []
    for matrix, shift, log_deviation in parts:
        leaves += [np.hstack([matrix, 0 * matrix]), np.concatenate([shift, log_deviation])]
    return jax.tree.unflatten(jax.tree.structure(model), list(map(jax.numpy.asarray, leaves)))


def sampled_elbo(model):
    contexts, outcomes = np.tile(CONTEXT, (DRAWS, 1)), np.tile(OUTCOME, (DRAWS, 1))
    return model.elbo(contexts, outcomes, jax.random.key(0))


def closed_form(parts):
    """E log p(y | z) + E log p(z | x) + the entropy of q, by Gaussian integrals."""
    (A, a, log_prior), (B, b, log_q), (W, w, log_noise) = parts
    centre, variance = np.concatenate([CONTEXT, OUTCOME]) @ B + b, np.exp(2 * log_q)
    decoder = stats.norm(centre @ W + w, np.exp(log_noise))
    prior = stats.norm(CONTEXT @ A + a, np.exp(log_prior))
    return (
        (decoder.logpdf(OUTCOME) - variance @ W**2 / decoder.var() / 2).sum()
        + (prior.logpdf(centre) - variance / prior.var() / 2).sum()
        + stats.norm(centre, np.exp(log_q)).entropy().sum()
    )


def random_parts():
    rng = np.random.default_rng(1)
    return [
        [rng.normal(0, 0.4, size) for size in [(inputs, outputs), outputs, outputs]]
        for inputs, outputs in [(X, Z), (X + Y, Z), (Z, Y)]
    ]


def test_the_elbo_and_its_gradient_match_the_closed_form():
    parts = random_parts()
    value, gradient = jax.jit(jax.value_and_grad(sampled_elbo))(linear_model(parts))
    assert value == pytest.approx(closed_form(parts), abs=0.02)

    def slopes(array):
        found = np.empty_like(array)
        for index in np.ndindex(array.shape):
            array[index] += 1e-5
            above = closed_form(parts)
            array[index] -= 2e-5
            found[index] = (above - closed_form(parts)) / 2e-5
            array[index] += 1e-5
        return found

    networks = gradient.prior, gradient.encoder, gradient.decoder
    for (matrix, shift, log_deviation), gaussian in zip(parts, networks, strict=True):
        weights, biases = gaussian.network.weights[0], gaussian.network.biases[0]
        expected = np.concatenate([slopes(shift), slopes(log_deviation)])
        assert abs(expected).max() > 0.3
        assert np.asarray(biases) == pytest.approx(expected, abs=0.03)
        assert np.asarray(weights[:, : len(shift)]) == pytest.approx(slopes(matrix), abs=0.03)


def test_the_elbo_is_the_log_likelihood_at_the_true_posterior_and_less_elsewhere():
    prior, wrong, (_, w, _) = random_parts()
    # Orthogonal rows and unit noise make the posterior's coordinates independent, as q's are.
    W = np.array([[1.0, 1, 0, 0], [0, 0, 0.5, -2]])
    decoder = [W, w, np.zeros(Y)]
    mean, variance = CONTEXT @ prior[0] + prior[1], np.exp(2 * prior[2])
    evidence = stats.multivariate_normal(mean @ W + w, W.T * variance @ W + np.eye(Y))
    precision = 1 / variance + (W**2).sum(axis=1)
    centre = (mean / variance + W @ (OUTCOME - w)) / precision
    posterior = [np.zeros((X + Y, Z)), centre, -np.log(precision) / 2]

    elbo = jax.jit(sampled_elbo)
    likelihood = evidence.logpdf(OUTCOME)
    assert elbo(linear_model([prior, posterior, decoder])) == pytest.approx(likelihood, abs=0.01)
    assert elbo(linear_model([prior, wrong, decoder])) < likelihood - 0.5


def test_the_random_features_are_their_mean_over_the_prior():
    rng = np.random.default_rng(2)
    basis = RandomFeatures.draw(Z, 5, rng)
    mean, deviation = np.array([[0.3, -1.0]]), np.array([[0.2, 1.7]])
    latents = rng.normal(mean, deviation, size=(DRAWS, Z))
    sampled = np.cos(latents @ basis.frequencies.T + basis.phases).mean(axis=0) / np.sqrt(5)
    assert basis.mean(mean, deviation)[0] == pytest.approx(sampled, abs=0.003)
