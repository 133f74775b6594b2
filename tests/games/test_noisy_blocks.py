import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games.noisy_blocks import NoisyBlockGame, exploitability
from theorycheck.games.windows import WindowGame, equilibrium, gaps

PENNIES = NoisyBlockGame(np.eye(2).reshape(1, 1, 2, 2), np.ones((1, 1, 2, 2, 1)))


def latent_game(game):
    H, S = game.horizon, game.states
    return WindowGame(
        actions=(3, 3),
        initial=np.full(S, 1 / S),
        rewards=[np.stack([paid, 1 - paid]) for paid in game.rewards.reshape(H, S, 9)],
        law=list(game.transitions.reshape(H, S, 9, S)[:-1]),
        successor=[np.broadcast_to(np.arange(S), (S, 9, S))] * (H - 1),
    )


def decoding(game, rules):
    return lambda step, seen: rules[step][game.decode(seen)].reshape(-1, 3, 3)


def led_by_noise(step, seen):
    """Each player's action is the sign of one coordinate of the noise."""
    noise = seen @ PENNIES.mixing.T / 4 - [1, 1, 0]
    first, second = (np.eye(2)[(noise[:, k] > 0).astype(int)] for k in (0, 1))
    return first[:, :, None] * second[:, None, :]


@pytest.mark.parametrize(("horizon", "dimension"), [(3, 8), (4, 8), (5, 16), (10, 16)])
def test_an_observation_is_a_noisy_code_times_a_hadamard_matrix(horizon, dimension):
    rng = np.random.default_rng(0)
    game = NoisyBlockGame.draw(horizon, rng)
    seen = game.observe(2, np.ones(4000, dtype=int), rng)
    assert seen.shape == (4000, dimension) == (4000, game.simulator.dimension)
    assert (abs(game.mixing) == 1).all()
    codes = seen @ game.mixing.T / dimension
    assert codes.mean(axis=0) == pytest.approx(np.eye(horizon + 4)[[1, 5]].sum(axis=0), abs=0.01)
    assert codes.std(axis=0) == pytest.approx(0.1, abs=0.005)
    assert (game.decode(seen) == 1).all()


def test_episodes_follow_the_latent_model():
    rng = np.random.default_rng(1)
    game = NoisyBlockGame.draw(2, rng)
    data = game.play(game.simulator.uniform, 60_000, rng)
    assert (data.following[0] == data.observations[1]).all()
    for h in range(2):
        states, reached = game.decode(data.observations[h]), game.decode(data.following[h])
        assert (data.rewards[h] == game.rewards[h].reshape(3, 9)[states, data.actions[h]]).all()
        counts = np.zeros((3, 9, 3))
        np.add.at(counts, (states, data.actions[h], reached), 1)
        frequencies = counts / counts.sum(axis=-1, keepdims=True)
        assert frequencies == pytest.approx(game.transitions[h].reshape(3, 9, 3), abs=0.05)


def test_exploitability_of_a_latent_policy_is_the_sum_of_its_exact_gaps():
    rng = np.random.default_rng(2)
    game = NoisyBlockGame.draw(4, rng)
    rules = rng.dirichlet(np.full(9, 0.3), size=(4, 3))
    found = exploitability(game, decoding(game, rules), rng, samples=4)
    assert found.value == pytest.approx(gaps(latent_game(game), rules, "cce").sum())
    assert found.state_only == pytest.approx(found.value)
    assert found.error == pytest.approx(0, abs=1e-12)


def test_an_equilibrium_is_unexploitable_and_myopic_play_is_one_only_in_a_single_step():
    rng = np.random.default_rng(3)
    long, short = NoisyBlockGame.draw(5, rng), NoisyBlockGame.draw(1, rng)
    nash = decoding(long, equilibrium(latent_game(long)))
    assert exploitability(long, nash, rng, samples=4).value == pytest.approx(0, abs=1e-9)
    assert exploitability(short, short.myopic, rng, samples=4).value == pytest.approx(0, abs=1e-9)
    assert exploitability(long, long.myopic, rng, samples=4).value > 0.01


def test_a_responder_exploits_a_policy_that_takes_its_randomness_from_the_shared_noise():
    found = exploitability(PENNIES, led_by_noise, np.random.default_rng(4))
    assert found.value == pytest.approx(1)
    # 2,048 fair signs are off balance by about 0.02, for each of the two players.
    assert found.state_only < 0.1


def test_the_stated_error_is_the_spread_of_repeated_measurements():
    def half_mixed(step, seen):
        pure = led_by_noise(step, seen)
        return np.where(pure[:, :1, :1] > 0, pure, 1 / 4)

    found = [exploitability(PENNIES, half_mixed, np.random.default_rng(k), 32) for k in range(200)]
    values = [each.value for each in found]
    assert np.mean(values) == pytest.approx(1 / 4, abs=0.005)
    assert np.mean([each.error for each in found]) == pytest.approx(np.std(values), rel=0.2)


def test_an_empty_game_is_refused():
    with pytest.raises(InputError, match="at least one step"):
        NoisyBlockGame.draw(0, np.random.default_rng(0))
