from functools import partial

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import binom

from theorycheck.errors import InputError
from theorycheck.games import POMG
from theorycheck.games.laws import player_law, values
from theorycheck.games.opponents import linear_opponent
from theorycheck.games.policies import open_loop_policy
from theorycheck.games.posterior import mean_posterior
from theorycheck.games.revealing import revealing_alpha
from theorycheck.instances.copycat import dilemma
from theorycheck.instances.random_games import random_game, random_policy
from theorycheck.learners.regret import game_problem, run
from theorycheck.learners.regret.approximate import ApproximateMomle
from theorycheck.learners.regret.tabular import TabularClass


def random_class(rng):
    game = random_game(rng, 2, (3, 2), (2, 2), 3)
    game = POMG(game.initial, game.emissions, game.transitions, rng.random((2, 3, 1, 3, 1, 1, 1)))
    policies = [random_policy(rng, 3, 2, 3) for _ in range(2)]
    features = partial(mean_posterior, game)
    return TabularClass(game, policies, features, memory=2), policies, features


def test_laws_and_values_agree_with_the_history_tree():
    rng = np.random.default_rng(0)
    models, policies, features = random_class(rng)
    model = models.random_model(rng)
    game, mixing = models.game_and_mixing(model)
    for i, policy in enumerate(policies):
        profile = (policy, linear_opponent(mixing, features, 2).steady(policy))
        assert models.laws(model)[0][i] == pytest.approx(player_law(game, profile))
        assert models.value(model, i)[0] == pytest.approx(values(game, profile)[0])


def test_gradients_agree_with_differences():
    rng = np.random.default_rng(1)
    models, *_ = random_class(rng)
    model, counts = models.random_model(rng), rng.poisson(1, (2, 216))
    step = 1e-7 * rng.standard_normal(len(model))
    for function in partial(models.log_likelihood, counts=counts), partial(models.value, policy=1):
        change = function(model + step)[0] - function(model - step)[0]
        assert change == pytest.approx(2 * function(model)[1] @ step, rel=1e-5)


def test_em_never_descends_and_recovers_the_law():
    rng = np.random.default_rng(2)
    models, *_ = random_class(rng)
    truth = models.laws(models.random_model(rng))[0]
    model, heights = models.random_model(rng), []
    for _ in range(10):
        model = models.em(model, 1e5 * truth, steps=1)
        heights.append(models.log_likelihood(model, 1e5 * truth)[0])
    assert (np.diff(heights) > 0).all()
    assert abs(models.laws(models.em(model, 1e5 * truth))[0] - truth).sum(axis=1).max() < 0.03


def test_optimism_on_a_coin_finds_the_end_of_the_likelihood_interval():
    pays_for_heads = np.array([[0.0, 1], [0, 0]]).reshape(2, 1, 1, 2, 1, 1, 1)
    coin = POMG([1.0], [[[[0.7], [0.3]]]], np.ones((1, 1, 1, 1, 1)), pays_for_heads)
    policies, features = [open_loop_policy(2, 1, [0])], lambda block: np.ones((1, 1, 1))
    problem = game_problem(coin, linear_opponent([[1.0]], features), policies)
    learner = ApproximateMomle(TabularClass(coin, policies, features), batches=2, beta=3)
    history = run(learner, problem, 400, np.random.default_rng(0)).report
    heads = history.counts[0, 1]
    best = binom.logpmf(heads, 200, heads / 200)
    end = brentq(lambda p: binom.logpmf(heads, 200, p) - best + 3, heads / 200, 0.999)
    assert history.promised == pytest.approx([1, end], abs=1e-3)


def small_dilemma():
    copycat = dilemma(0.25, memory=2)
    games, opponent, policies = copycat.written_out()
    game = games[copycat.truth]
    models = TabularClass(game, policies, lambda block: opponent.react(block).table, memory=2)
    return models, game_problem(game, opponent, policies)


def test_it_learns_to_cooperate_and_stays_in_its_confidence_set():
    models, problem = small_dilemma()
    result = run(
        ApproximateMomle(models, batches=8, beta=5), problem, 8000, np.random.default_rng(0)
    )
    history = result.report
    assert history.approximate
    assert (history.policies[-4:] == 1).all()
    assert result.policy_regret < 0.2 * 2100
    assert (history.shortfalls <= 5).all()
    assert (history.promised >= problem.models.values.max()).all()


def test_every_chosen_world_passes_the_revealing_filter():
    models, problem = small_dilemma()
    learner = ApproximateMomle(models, batches=2, beta=5, alpha=0.6, restarts=0)
    history = run(learner, problem, 400, np.random.default_rng(0)).report
    assert min(revealing_alpha(models.game_and_mixing(x)[0]) for x in history.models) >= 0.6


def test_rewards_that_the_learner_cannot_see_are_refused():
    game = random_game(np.random.default_rng(0), 2, (2, 1), (2, 2), 2)
    by_state = np.arange(4.0).reshape(2, 1, 2, 1, 1, 1, 1)
    with pytest.raises(InputError, match="its own observations"):
        TabularClass(POMG(game.initial, game.emissions, game.transitions, by_state), [], None)
