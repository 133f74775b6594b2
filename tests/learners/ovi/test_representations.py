"""Each representation learner against an independent way to the same answer."""

from dataclasses import replace

import mpmath
import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.stats import multinomial, multivariate_normal

from theorycheck.games.windows import window_game
from theorycheck.instances.learning import Options, prepare
from theorycheck.instances.low_rank import low_rank_game
from theorycheck.instances.model_classes import game_class, model_class
from theorycheck.instances.random_games import random_game
from theorycheck.learners.ovi import (
    MLE,
    PSR,
    SDR,
    DiscreteLLVR,
    GaussianLLVR,
    LeastSquares,
    uniform_play,
)
from theorycheck.learners.ovi.gaussian import LinearGaussian, RandomFeatures
from theorycheck.learners.ovi.latent import em_step, log_likelihood
from theorycheck.learners.ovi.psr import predictive_states
from theorycheck.learners.ovi.representation import onto_simplex
from theorycheck.learners.ovi.sampling import play
from theorycheck.learners.ovi.spectral import spectral_factors


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def game(rng):
    return low_rank_game(rng, rank=2, observations=4, actions=(2,))


def data(game, episodes, rng):
    return play(game.windows, uniform_play(game.windows), episodes, rng)


def squared_error(law, truth, counts):
    return np.average(abs(law - truth).sum(axis=-1) ** 2, weights=counts.sum(axis=-1))


def test_mle_and_least_squares_pick_what_brute_force_picks(game, rng):
    models, counts = model_class(game.factors, rng, size=16, least_error=0.1), data(game, 60, rng)
    table, laws = counts[0], models[0].law
    likelihoods = [multinomial.logpmf(table, table.sum(axis=-1), law).sum() for law in laws]
    errors = [
        sum(
            table[x, a, o] * ((law[x, a] - np.eye(4)[o]) ** 2).sum()
            for x, a, o in np.argwhere(table)
        )
        for law in laws
    ]
    assert MLE(models).fit(counts)[0].state == np.argmax(likelihoods)
    assert LeastSquares(models).fit(counts)[0].state == np.argmin(errors)


def test_sdr_whitens_and_minimises_equation_5(game, rng):
    counts, d = data(game, 500, rng)[0], 2
    shares = counts / counts.sum()
    weights = shares.sum(axis=-1).reshape(-1, 1)

    def objective(features, emissions):
        return -(shares * (features @ emissions)).sum() + (emissions**2).sum() / (2 * d)

    fitted = spectral_factors(counts, d)
    rows = fitted.features.reshape(-1, d)
    assert rows.T @ (weights * rows) == pytest.approx(np.eye(d) / d)
    for _ in range(200):
        nearby = np.sqrt(weights) * (rows + 0.1 * rng.normal(size=rows.shape))
        features = (np.linalg.qr(nearby).Q / np.sqrt(d * weights)).reshape(4, 2, d)
        best_emissions = d * np.einsum("xao,xad->do", shares, features)
        assert objective(features, best_emissions) > objective(fitted.features, fitted.emissions)


def test_sdr_on_histories_is_the_svd_of_the_whole_matrix(game, rng):
    counts = data(game, 10**5, rng)[0]
    rows = counts.reshape(8, 4)
    roots = np.sqrt(rows.sum(axis=1, keepdims=True))
    left, values, right = np.linalg.svd(block_diag(*rows) / roots)
    dense = (left[:, :2] * values[:2]) @ right[:2] / roots
    law = SDR(2, "history").fit([counts])[0].law.reshape(8, 4)
    assert block_diag(*law) == pytest.approx(dense)
    assert (law.sum(axis=1) == 0).sum() == 6


def test_sdr_gives_an_unseen_action_a_feature_of_its_own():
    features = SDR(2).fit([np.array([[[5, 3], [0, 0]]])])[0].features[0]
    assert features[1] @ features[1] == 1
    assert features[1] @ features[0] == 0


def test_projection_onto_the_simplex_is_the_nearest_point(rng):
    for row in rng.normal(size=(5, 4)):
        nearest = minimize(
            lambda p, row=row: ((p - row) ** 2).sum(),
            np.full(4, 0.25),
            bounds=[(0, 1)] * 4,
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
            tol=1e-12,
        )
        assert onto_simplex(row) == pytest.approx(nearest.x, abs=1e-5)


def test_em_never_lowers_the_likelihood_and_passes_the_truth(game, rng):
    counts = data(game, 10**4, rng)
    rows, truth = counts[0].reshape(8, 4), game.factors[0]
    model = rng.dirichlet(np.ones(2), size=8), rng.dirichlet(np.ones(4), size=2)
    path = [log_likelihood(rows, *(model := em_step(rows, *model))) for _ in range(50)]
    assert np.diff(path).min() > -1e-6

    fit = DiscreteLLVR(2).fit(counts, None, rng)[0]
    assert fit.features.sum(axis=-1) == pytest.approx(1)
    assert (counts[0] * np.log(fit.law / truth.law)).sum() > 0


@pytest.mark.parametrize("learner", [SDR(2), DiscreteLLVR(2), GaussianLLVR(2)])
@pytest.mark.parametrize("episodes", [10**4, 10**8])
def test_the_error_falls_as_one_over_n(learner, episodes, game, rng):
    counts = data(game, episodes, rng)
    for fit, truth, table in zip(learner.fit(counts, None, rng), game.factors, counts, strict=True):
        assert episodes * squared_error(fit.law, truth.law, table) < 100


def test_too_low_a_rank_leaves_an_error(game, rng):
    counts = data(game, 10**8, rng)
    assert squared_error(SDR(1).fit(counts)[0].law, game.factors[0].law, counts[0]) > 1e-3


def test_the_gaussian_elbo_is_the_likelihood_at_the_posterior_and_less_elsewhere(rng):
    model = LinearGaussian(rng.normal(size=(3, 2)), rng.normal(size=(4, 2)), rng.random(4), 0.5)
    rows = rng.integers(1, 9, size=(3, 4))
    covariance = model.weights @ model.weights.T + model.noise * np.eye(4)
    likelihood = sum(
        row @ multivariate_normal(model.weights @ mean + model.offset, covariance).logpdf(np.eye(4))
        for row, mean in zip(rows, model.means, strict=True)
    )
    centres, spread = model.posterior()
    assert model.elbo(rows, centres, spread) == pytest.approx(likelihood)
    assert model.elbo(rows, centres + 0.1, spread) < likelihood
    assert model.elbo(rows, centres, 2 * spread) < likelihood

    path = [likelihood]
    for _ in range(30):
        model = model.ascend(rows)
        path.append(model.elbo(rows, *model.posterior()))
    assert np.diff(path).min() > -1e-8
    assert path[-1] > path[0] + 1


def test_random_features_are_their_mean_under_the_prior(rng):
    basis, mean = RandomFeatures.draw(2, 8, rng), np.array([0.3, -1.0])
    latents = mean + rng.normal(size=(200_000, 2))
    sampled = np.cos(latents @ basis.frequencies.T + basis.phases).mean(axis=0) / np.sqrt(8)
    assert basis.mean(mean[None])[0] == pytest.approx(sampled, abs=3e-3)


@pytest.mark.parametrize(("states", "test_length"), [(2, 1), (4, 2)])
def test_psr_operators_give_the_laws_of_bayes_rule(states, test_length, rng):
    game = random_game(rng, states, (2, 1), (2, 2), 4)
    histories, model = window_game(game, 4), predictive_states(game)
    assert (model.rank, model.test_length) == (states, test_length)
    for step, law in zip(model.factors(histories, states), histories.law, strict=True):
        assert step.law == pytest.approx(law, abs=1e-9)


def test_psr_takes_one_model_for_all_steps_and_drops_one_that_the_data_rule_out(rng):
    game = random_game(rng, 2, (3,), (2,), 3)
    blind = replace(game, emissions=np.broadcast_to(np.eye(3)[0], game.emissions.shape))
    histories = window_game(game, 3)
    learner = PSR.of([blind, *game_class(game, rng, size=4, least_error=0.05)], histories)
    fits = learner.fit(play(histories, uniform_play(histories), 10**7, rng))
    assert [fit.state for fit in fits] == [4, 4]


def log_likelihood_to_40_digits(law, table):
    rows = zip(law.reshape(-1, law.shape[-1]), table.reshape(-1, law.shape[-1]), strict=True)
    with mpmath.workdps(40):
        return mpmath.fsum(
            int(count) * mpmath.log(chance / mpmath.fsum(chances))
            for chances, counts in rows
            for chance, count in zip(chances, counts, strict=True)
            if count
        )


@pytest.mark.parametrize("seed", range(6))
def test_rounding_does_not_choose_the_likeliest_model_on_1e14_episodes(seed):
    rng = np.random.default_rng(seed)
    agent = prepare(random_game(rng, 2, (2,), (2,), 3), "psr", 10**14, rng, Options(models=32))
    learner, counts = agent.representation, play(agent.game, uniform_play(agent.game), 10**14, rng)
    with mpmath.workdps(40):
        likelihoods = [
            mpmath.fsum(map(log_likelihood_to_40_digits, laws, counts))
            for laws in zip(*(step.law for step in learner.models), strict=True)
        ]
        shortfall = max(likelihoods) - likelihoods[learner.fit(counts)[0].state]
    assert shortfall < 0.005
