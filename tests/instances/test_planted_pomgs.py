from dataclasses import replace

import numpy as np
import pytest

from theorycheck.arithmetic import exact, exact_mode
from theorycheck.errors import InputError
from theorycheck.games.laws import player_law, values
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import operator_law
from theorycheck.games.policies import open_loop_policy, uniform_policy
from theorycheck.games.revealing import revealing_alpha
from theorycheck.instances import locks
from theorycheck.instances.random_games import random_game, random_policy
from theorycheck.instances.rare_events import rare_event_pair
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import coin_pair, renamed_twin, twin_pair


@pytest.mark.parametrize("alpha", [1e-3, 0.3, 0.99, 1])
def test_a_random_game_has_the_alpha_asked_for(alpha):
    game = random_game(np.random.default_rng(0), 3, (4, 2), (2, 2), 3, alpha=alpha)
    least = np.linalg.svdvals(game.emissions.sum(axis=3)).min()
    assert least == pytest.approx(alpha)


def test_alpha_over_two_steps_and_out_of_reach():
    rng = np.random.default_rng(0)
    assert revealing_alpha(random_game(rng, 3, (2,), (3,), 3, alpha=0.02, kappa=2), 2) == (
        pytest.approx(0.02)
    )
    with pytest.raises(InputError, match="out of reach"):
        random_game(rng, 3, (2,), (3,), 3, alpha=0.02)


def test_a_relay_is_a_revealing_game_with_small_operators():
    rng = np.random.default_rng(1)
    relay = Relay(*(rng.dirichlet([1] * 3, size) for size in ((), (2, 3), (3, 3))), actions=2)
    policy = random_policy(rng, 3, 2, 3)
    law = player_law(relay.game, [policy, relay.response])
    assert np.allclose(operator_law(relay, policy), law)
    assert np.allclose(operator_law(relay.hidden, policy), law)
    assert revealing_alpha(relay.game) == 1


def test_a_rare_event_is_counted_once_in_a_sum_and_twice_in_a_mean():
    with exact_mode():
        truth, rival = rare_event_pair(exact("1/1000"))
        errors = model_errors(rival, truth, uniform_policy(2, 1, 2))
    assert errors.operator[0] == exact("1/500")
    assert errors.over_next(errors.adversary)[0] == exact("1/500000")


def test_renaming_changes_the_model_but_not_the_learners_view():
    rng = np.random.default_rng(2)
    game = random_game(rng, 2, (2, 2), (2, 3), 3)
    game = replace(game, rewards=rng.random(game.full_rewards.shape))
    policy, response = random_policy(rng, 2, 2, 3), random_policy(rng, 2, 3, 3)
    twin, renamed = renamed_twin(game, response, [1, 2, 0])
    assert np.allclose(player_law(twin, [policy, renamed]), player_law(game, [policy, response]))
    assert np.allclose(values(twin, [policy, renamed]), values(game, [policy, response]))
    assert not np.allclose(values(twin, [policy, response]), values(game, [policy, response]))


def test_the_smallest_twins_win_as_often_as_asked():
    policy = uniform_policy(2, 1, 2)
    wins = [values(each.game, [policy, each.response])[0] for each in twin_pair(0.5, 0.75)]
    assert wins == [0.5, 0.75]


@pytest.mark.parametrize("pair", [twin_pair, coin_pair])
def test_twins_share_their_law_and_neither_channel(pair):
    truth, twin = pair()
    errors = model_errors(twin, truth, uniform_policy(2, 1, 2))
    assert not errors.prediction.any()
    assert errors.world.max() >= 1 and errors.adversary.max() >= 1


@pytest.mark.parametrize(("lock", "kappa"), [(locks.world_lock, 2), (locks.opponent_lock, 1)])
def test_a_lock_is_revealing_and_pays_only_for_the_secret(lock, kappa):
    game, response = lock((2, 0), 3)
    assert revealing_alpha(game, kappa) >= 1
    for guess in locks.secrets(3, 2):
        policy = open_loop_policy(3, 3, [*guess, 0, 0])
        assert values(game, [policy, response])[0] == (guess == (2, 0))


def test_a_punishing_opponent_accepts_only_the_secret():
    game = locks.punishing_game(4)
    opponent = locks.punishing_opponent(game, (1, 0))
    policies = [open_loop_policy(3, 2, [*guess, 1, 0]) for guess in locks.secrets(2, 2)]
    policies.append(uniform_policy(3, 2, 4))
    assert [values(game, [pi, opponent.steady(pi)])[0] for pi in policies] == [0, 0, 1, 0, 0]
