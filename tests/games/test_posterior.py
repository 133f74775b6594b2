from functools import partial

import numpy as np

from theorycheck.arithmetic import exact, exact_mode
from theorycheck.games import Policy
from theorycheck.games.laws import trajectory_law
from theorycheck.games.opponents import linear_opponent
from theorycheck.games.policies import open_loop_policy
from theorycheck.games.posterior import lipschitz_constant, mean_posterior, posterior_predictive
from theorycheck.instances.locks import punishing_game, punishing_opponent
from theorycheck.instances.random_games import random_game, random_policy


def test_the_forecast_is_bayes_rule_whatever_the_opponent_plays():
    rng = np.random.default_rng(0)
    game = random_game(rng, 2, (2, 3), (3, 2), 2)
    old, current = (random_policy(rng, 2, 3, 2) for _ in range(2))
    law = trajectory_law(game, [current, random_policy(rng, 3, 2, 2)]).reshape(6, 2, 3, 6, 3, 2)
    views = law.sum(axis=(2, 5))
    expected = np.einsum("iojp,ioa->jpa", views / views.sum(axis=(0, 1)), old.step(1))
    assert np.allclose(posterior_predictive(game, (old, current)).predictive[0, 1:], expected)


def test_a_linear_opponent_is_as_steep_as_its_matrix():
    with exact_mode():
        game = punishing_game(2)
        mixing = exact([["9/10", "1/5"], ["1/10", "4/5"]])
        policies = [open_loop_policy(3, 2, actions) for actions in ([0, 0], [1, 0])]
        opponent = linear_opponent(mixing, partial(mean_posterior, game), memory=2)
        assert lipschitz_constant(game, opponent, policies) == exact("7/10")


def test_the_constant_of_a_punishing_opponent():
    with exact_mode():
        game = punishing_game(3)
        opponent = punishing_opponent(game, [0])
        right, wrong = (open_loop_policy(3, 2, [a, 0, 0]) for a in range(2))
        nearly = Policy((999 * right.table + wrong.table) / 1000)
        assert lipschitz_constant(game, opponent, [right, wrong]) == 1
        assert lipschitz_constant(game, opponent, [right, wrong, nearly]) == 1000
        assert lipschitz_constant(game, opponent, [right, wrong], forced=True) is None
