from dataclasses import replace

import numpy as np
import pytest

from theorycheck.arithmetic import exact, exact_mode, rank
from theorycheck.errors import InputError
from theorycheck.games import POMG, gaps, laws, structure, windows
from theorycheck.instances.random_games import random_game


def register(length, horizon, seed=0, convert=lambda counts: counts.astype(float)):
    """The state holds the last `length` bits. Player 0 observes the newest; player 1 nothing."""
    rng, S = np.random.default_rng(seed), 2**length
    counts = np.zeros((horizon, S, 2, 2, S), dtype=int)
    for s in range(S):
        counts[:, s, :, :, [2 * s % S, 2 * s % S + 1]] = rng.integers(1, 9, (2, horizon, 2, 2))
    emissions = np.tile(np.eye(2, dtype=int), (horizon, S // 2, 1))[..., None]
    return POMG(
        convert(np.eye(S, dtype=int)[0]),
        convert(emissions),
        convert(counts) / convert(counts.sum(axis=-1, keepdims=True)),
        convert(rng.integers(0, 9, (2, horizon, S, 1, 1, 2, 2))),
    )


def random_rules(game, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.dirichlet(np.ones(paid.shape[2]), paid.shape[1]) for paid in game.rewards]


@pytest.mark.parametrize("concept", ["cce", "ce"])
@pytest.mark.parametrize(
    ("game", "length"),
    [(register(2, 4), 2), (random_game(np.random.default_rng(0), 3, (2, 2), (2, 3), 3), 3)],
)
def test_window_gaps_are_those_of_a_deviator_who_sees_the_joint_history(game, length, concept):
    played = windows.window_game(game, length)
    rules = random_rules(played)
    policy = windows.history_policy(game, played, rules)
    assert np.allclose(windows.values(played, rules), laws.values(game, policy))
    assert np.allclose(
        windows.gaps(played, rules, concept), gaps.gaps(game, policy, concept, "joint")
    )


def test_the_markov_game_is_the_window_game_when_the_state_is_shown():
    game = replace(register(1, 3), initial=np.array([0.25, 0.75]))
    markov, shown = windows.markov_game(game), windows.window_game(game, 1)
    rules = random_rules(markov)
    assert np.allclose(windows.gaps(markov, rules, "ce"), windows.gaps(shown, rules, "ce"))
    assert windows.gaps(markov, rules, "ce").min() > 0.1


@pytest.mark.parametrize("concept", ["ne", "ce", "cce"])
def test_backward_induction_leaves_no_gap_in_floats_or_exactly(concept):
    played = windows.window_game(register(2, 6), 2)
    assert windows.gaps(played, windows.equilibrium(played, concept), concept).max() < 1e-9
    with exact_mode():
        game = register(2, 3, convert=exact)
        played = windows.window_game(game, 2)
        policy = windows.history_policy(game, played, windows.equilibrium(played, concept))
        assert gaps.gaps(game, policy, concept, "joint").max() <= 0


def test_a_window_that_is_too_short_is_refused():
    with pytest.raises(InputError, match="not 1-decodable: at step 2"):
        windows.window_game(register(2, 4), 1)
    with pytest.raises(InputError, match="needs rules of shapes"):
        windows.values(windows.markov_game(register(1, 2)), [np.ones((2, 4))])


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_register_is_decoded_by_its_own_length(length):
    assert structure.decoding_depth(register(length, 6)) == length
    assert structure.decoding_depth(register(length, 5, convert=exact)) == length


def test_a_generic_game_needs_its_whole_history():
    assert structure.decoding_depth(random_game(np.random.default_rng(1), 2, (2,), (2,), 4)) == 4


@pytest.mark.parametrize(
    "game",
    [
        register(3, 4),
        register(2, 4, convert=exact),
        random_game(np.random.default_rng(2), 3, (2, 3), (2, 1), 3),
        random_game(np.random.default_rng(3), 5, (6,), (1,), 3),
    ],
)
def test_ranks_are_those_of_the_matrices_over_all_histories(game):
    tree = windows.window_game(game, game.horizon)
    matrices = [law.reshape(-1, law.shape[-1]) for law in tree.law]
    assert structure.observation_ranks(game) == [rank(matrix) for matrix in matrices]
    assert structure.history_ranks(game) == [len(matrix) for matrix in matrices]


def test_transition_ranks_count_the_factors():
    rng = np.random.default_rng(4)
    moves = rng.dirichlet(np.ones(2), (3, 5, 2)) @ rng.dirichlet(np.ones(5), 2)
    game = replace(random_game(rng, 5, (4,), (2,), 3), transitions=moves)
    assert structure.transition_ranks(game) == structure.observation_ranks(game) == [2, 2]
