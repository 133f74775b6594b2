import numpy as np
import pytest

from theorycheck.games.laws import player_law
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import HiddenChannels, advance, operator_law
from theorycheck.instances.random_games import random_game, random_policy


def channels(seed):
    rng = np.random.default_rng(seed)
    return HiddenChannels(random_game(rng, 2, (2, 3), (3, 2), 3), random_policy(rng, 3, 2, 3))


POLICY = random_policy(np.random.default_rng(9), 2, 3, 3)


def test_the_product_of_the_operators_is_the_law():
    model = channels(0)
    assert np.allclose(
        operator_law(model, POLICY), player_law(model.game, [POLICY, model.response])
    )


def test_the_operators_are_stochastic_for_each_action():
    operators = advance(channels(0), 1, np.eye(12))
    assert (operators >= 0).all()
    assert np.allclose(operators.sum(axis=(1, 3)), 1)


def test_errors_hold_each_models_own_conditional_laws():
    model, truth = channels(1), channels(2)
    errors = model_errors(model, truth, POLICY)
    last = errors.step == 2
    for source, conditional in ((model, errors.model_next), (truth, errors.true_next)):
        law = player_law(source.game, [POLICY, source.response]).reshape(36, 2, 3)
        assert np.allclose(conditional[last], law / law.sum(axis=(1, 2), keepdims=True))
    assert np.allclose(errors.chance[last], law.sum(axis=(1, 2)))
    assert errors.over_episode(1) == pytest.approx(3)


def test_world_and_adversary_errors_blame_the_part_that_differs():
    truth, other = channels(1), channels(2)
    world_wrong = model_errors(HiddenChannels(other.game, truth.response), truth, POLICY)
    opponent_wrong = model_errors(HiddenChannels(truth.game, other.response), truth, POLICY)
    assert (world_wrong.world > 0).all() and not world_wrong.adversary.any()
    assert (opponent_wrong.adversary > 0).all() and not opponent_wrong.world.any()
    assert np.allclose(opponent_wrong.operator, opponent_wrong.adversary.sum(axis=(1, 2)))
