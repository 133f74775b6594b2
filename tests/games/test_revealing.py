from dataclasses import replace

import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games.laws import forced_law
from theorycheck.games.revealing import (
    emission_action_matrix,
    observable_operators,
    revealing_alpha,
)
from theorycheck.instances.random_games import random_game


def test_a_column_is_the_forced_law_from_that_state():
    game = random_game(np.random.default_rng(0), 3, (2, 3), (2, 2), 2)
    for s in range(3):
        law = forced_law(replace(game, initial=np.eye(3)[s])).reshape(2, 2, 2, 2, 3, 2, 3, 2, 3)
        # Sum out the opponent's observations and the state; any last actions will do.
        expected = np.einsum("oaqpbrs->oabq", law[:, :, :, 0, :, :, :, 0])
        assert np.allclose(emission_action_matrix(game, 0, 2)[:, s], expected.ravel())


@pytest.mark.parametrize(("S", "O", "kappa"), [(2, 3, 1), (3, 2, 2), (4, 2, 3)])
def test_signed_operators_give_the_forced_law(S, O, kappa):
    game = random_game(np.random.default_rng(1), S, (O,), (2,), 4)
    operators = observable_operators(game, kappa)
    assert np.allclose(operators.law(), forced_law(game).sum(axis=-1)[::2], atol=1e-10)
    assert operators.operators[0].min() < 0


def test_too_few_observations_reveal_nothing():
    game = random_game(np.random.default_rng(2), 3, (2,), (2,), 3)
    assert revealing_alpha(game) == 0 < revealing_alpha(game, 2)
    with pytest.raises(InputError, match="1-step window at step 0 does not reveal"):
        observable_operators(game)
    with pytest.raises(InputError, match="4 steps from step 0 do not fit a horizon of 3"):
        revealing_alpha(game, 4)
