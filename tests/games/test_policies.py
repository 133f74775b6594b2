import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games.policies import (
    Policy,
    deterministic_policy,
    histories,
    history_index,
    open_loop_policy,
    uniform_policy,
)
from theorycheck.instances.random_games import random_policy


def test_histories_come_in_the_order_of_their_indices():
    assert [history_index(history, 3, 2) for history in histories(3, 2, 2)] == list(range(36))
    assert history_index([(2, 1), (0, 1)], 3, 2) == np.ravel_multi_index((2, 1, 0, 1), (3, 2) * 2)


def test_weights_multiply_the_action_probabilities():
    policy = random_policy(np.random.default_rng(0), 3, 2, 2)
    expected = policy.step(0)[0, 2, 1] * policy.step(1)[history_index([(2, 1)], 3, 2), 1, 0]
    assert policy.weights()[history_index([(2, 1), (1, 0)], 3, 2)] == expected


def test_a_deterministic_policy_sees_its_history():
    recall = deterministic_policy(3, 3, 2, lambda history, o: history[0][0] if history else 0)
    assert recall.step(1)[history_index([(2, 0)], 3, 3), 1].tolist() == [0, 0, 1]


def test_the_horizon_is_known_even_without_branching():
    assert uniform_policy(1, 1, 7).horizon == 7


def test_bad_policies_are_named():
    table = uniform_policy(2, 2, 2).table.copy()
    with pytest.raises(InputError, match="needs 5 histories for 2 steps, not 4"):
        Policy(table[:4])
    table[3, 1] = 0.25
    with pytest.raises(InputError, match=r"step 1, history 2, observation 1 sums to 0\.5"):
        Policy(table)
    with pytest.raises(InputError, match=r"outcomes must lie in 0\.\.1"):
        open_loop_policy(1, 2, [0, 2])


def test_a_huge_policy_is_refused():
    with pytest.raises(InputError, match=r"needs about 2\^200 numbers and the limit is 50,000,000"):
        uniform_policy(2, 2, 100)
