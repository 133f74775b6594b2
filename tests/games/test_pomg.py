from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from theorycheck.arithmetic import exact
from theorycheck.errors import InputError
from theorycheck.games import POMG
from theorycheck.instances.random_games import random_game


@pytest.fixture
def game():
    return random_game(np.random.default_rng(0), 3, (2, 4), (2, 3), 2)


def test_sizes(game):
    assert (game.players, game.horizon, game.states) == (2, 2, 3)
    assert (game.observations, game.actions) == ((2, 4), (2, 3))
    assert game.full_rewards.shape == (2, 2, 3, 2, 4, 2, 3)


@pytest.mark.parametrize(
    ("kernel", "index", "value", "message"),
    [
        ("transitions", (1, 2, 0, 1, 0), 2, r"transition .* step 1, state 2, action \(0, 1\) sums"),
        ("transitions", (0, 1, 1, 2, 0), -1, r"step 0, state 1, action \(1, 2\) has the negative"),
        ("emissions", (1, 0, 1, 3), np.nan, "emission kernel at step 1, state 0 sums to nan"),
        ("initial", (0,), 5, "initial distribution sums to"),
        ("rewards", (1, 1), np.inf, "reward of player 1 at step 1, state 0 is not finite"),
    ],
)
def test_a_bad_entry_is_named(game, kernel, index, value, message):
    array = getattr(game, kernel).copy()
    array[index] = value
    with pytest.raises(InputError, match=message):
        replace(game, **{kernel: array})


@pytest.mark.parametrize("kernel", ["initial", "emissions", "transitions", "rewards"])
def test_a_bad_shape_is_named(game, kernel):
    with pytest.raises(InputError, match=f"{kernel} must have shape"):
        replace(game, **{kernel: np.ones((5, 5))})


def test_exact_rows_get_no_tolerance():
    initial = exact([1 - Fraction(1, 10**30)])
    with pytest.raises(InputError, match="initial distribution sums to 9999"):
        POMG(initial, exact([[[1]]]), exact([[[[1]]]]), exact([[[[[0]]]]]))
