import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games import POMG
from theorycheck.games.opponents import Opponent, episode_values, linear_opponent, policy_regret
from theorycheck.games.policies import open_loop_policy

LEFT, RIGHT = (open_loop_policy(1, 2, [a]) for a in range(2))
DILEMMA = POMG(
    [1.0],
    np.ones((1, 1, 1, 1)),
    np.ones((1, 1, 2, 2, 1)),
    np.reshape([[3.0, 0], [5, 1]], (1, 1, 1, 1, 1, 2, 2)),
)


def imitator(memory, padding=None):
    def shares(block):
        return np.mean([policy.table for policy in block], axis=0)

    return linear_opponent(np.eye(2), shares, memory, padding)


def test_a_short_history_is_padded():
    assert imitator(3).block([RIGHT, LEFT]) == (RIGHT, RIGHT, LEFT)
    assert imitator(3, LEFT).block([RIGHT]) == (LEFT, LEFT, RIGHT)
    assert imitator(2).block([LEFT, LEFT, RIGHT]) == (LEFT, RIGHT)


def test_a_switch_pays_until_the_opponent_has_caught_up():
    earned = episode_values(DILEMMA, imitator(2), [LEFT, RIGHT, RIGHT, LEFT, LEFT])
    assert earned.tolist() == [3, 3, 1, 1.5, 3]


def test_policy_regret_lets_the_opponent_react_to_the_comparator():
    # Defecting is the better reply in every episode, yet always cooperating earns 3 and not 1.
    assert policy_regret(DILEMMA, imitator(1), [RIGHT] * 10, [LEFT, RIGHT]) == 20
    # The comparator has its own transient: 5/2 + 1/2 in the first episode.
    assert policy_regret(DILEMMA, imitator(2, LEFT), [LEFT] * 3, [RIGHT]) == (3 + 1 + 1) - 9


def test_bad_opponents_are_named():
    with pytest.raises(InputError, match="memory must be at least 1, not 0"):
        Opponent(lambda block: LEFT, memory=0)
    with pytest.raises(InputError, match="mixing matrix in column 1 sums to 2"):
        linear_opponent([[1, 1], [0, 1]], lambda block: LEFT.table)
