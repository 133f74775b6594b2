from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.errors import InputError
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import forced_law, player_law, trajectory_law, tree_shape, values
from theorycheck.games.policies import history_index, joint_policy, reactive_policy, uniform_policy
from theorycheck.games.sampling import sample_episodes
from theorycheck.instances.random_games import random_game, random_policy

SIZES = [(2, (3,), (2,), 3), (2, (2, 3), (3, 2), 2), (2, (2, 1, 2), (1, 2, 2), 2)]


def instance(seed, S, observations, actions, H):
    rng = np.random.default_rng(seed)
    game = random_game(rng, S, observations, actions, H)
    game = replace(game, rewards=rng.random(game.full_rewards.shape))
    return game, [random_policy(rng, O, A, H) for O, A in zip(observations, actions, strict=True)]


def enumerate_paths(game, policies):
    """The law and the values, one path at a time."""
    law, total = np.zeros(tree_shape(game, game.horizon)), np.zeros(game.players)
    symbols = product(range(game.states), np.ndindex(game.observations), np.ndindex(game.actions))
    for path in product(symbols, repeat=game.horizon):
        chance, earned, state_law = 1.0, 0.0, game.initial
        own = [[] for _ in policies]
        for h, (s, o, a) in enumerate(path):
            chance *= state_law[s] * game.emissions[h, s, *o]
            for i, pi in enumerate(policies):
                chance *= pi.step(h)[history_index(own[i], pi.observations, pi.actions), o[i], a[i]]
                own[i].append((o[i], a[i]))
            earned = earned + game.full_rewards[:, h, s, *o, *a]
            state_law = game.transitions[h, s, *a]
        law[*map(history_index, own, game.observations, game.actions)] += chance
        total += chance * earned
    return law, total


@pytest.mark.parametrize("sizes", SIZES)
def test_laws_and_values_agree_with_path_enumeration(sizes):
    game, policies = instance(0, *sizes)
    law, total = enumerate_paths(game, policies)
    for profile in (policies, joint_policy(policies)):
        assert np.allclose(trajectory_law(game, profile), law, atol=1e-15)
        assert np.allclose(values(game, profile), total)
    last = game.players - 1
    assert np.allclose(player_law(game, policies, last), law.sum(axis=tuple(range(last))))
    weights = np.prod(np.meshgrid(*(pi.weights() for pi in policies), indexing="ij"), axis=0)
    assert np.allclose(forced_law(game).sum(axis=-1) * weights, law, atol=1e-15)


def test_a_correlated_policy_can_coordinate():
    paid = np.broadcast_to(np.eye(2), (2, 1, 1, 1, 1, 2, 2))
    game = POMG([1.0], np.ones((1, 1, 1, 1)), np.ones((1, 1, 2, 2, 1)), paid)
    assert values(game, Policy([[[0.5, 0, 0, 0.5]]])).tolist() == [1, 1]
    assert values(game, [uniform_policy(1, 2, 1)] * 2).tolist() == [0.5, 0.5]


def test_exact_laws_sum_to_one_and_match_floats():
    rng = np.random.default_rng(1)

    def rows(*shape):
        return exact(rng.multinomial(7, np.ones(shape[-1]) / shape[-1], shape[:-1])) / 7

    emissions = rows(2, 2, 4).reshape(2, 2, 2, 2)
    arrays = (rows(2), emissions, rows(2, 2, 2, 2, 2), rows(2, 2, 2, 1, 1, 1, 2))
    tables = [rows(5, 2, 2), rows(5, 2, 2)]
    with exact_mode():
        game, policies = POMG(*arrays), [Policy(table) for table in tables]
        law, value = trajectory_law(game, policies), values(game, policies)
    expected = enumerate_paths(POMG(*map(to_float, arrays)), [Policy(to_float(t)) for t in tables])
    assert law.sum() == 1
    assert np.allclose(to_float(law), expected[0])
    assert np.allclose(to_float(value), expected[1])


def test_a_hidden_markov_model_agrees_with_hmmlearn():
    hmm = pytest.importorskip("hmmlearn.hmm")
    one = random_game(np.random.default_rng(2), 4, (3,), (1,), 1)
    repeated = (array.repeat(4, axis=0) for array in (one.emissions, one.transitions))
    game = POMG(one.initial, *repeated, one.rewards)
    model = hmm.CategoricalHMM(4, n_features=3)
    model.startprob_, model.emissionprob_ = one.initial, one.emissions[0]
    model.transmat_ = one.transitions[0, :, 0]
    scores = [model.score(np.array(seen)[:, None]) for seen in product(range(3), repeat=4)]
    assert np.allclose(np.log(player_law(game, [uniform_policy(3, 1, 4)])), scores)


BETTING = ["", "p", "b", "pb", "over"]


def kuhn_poker():
    """A player observes its card and the betting; the action of the one who waits is ignored."""
    states = list(product(permutations(range(3), 2), BETTING))
    S = len(states)
    emissions, transitions = np.zeros((S, 15, 15)), np.zeros((S, 2, 2, S))
    paid = np.zeros((S, 1, 1, 2, 2))
    for s, (cards, bets) in enumerate(states):
        emissions[s, *(5 * card + BETTING.index(bets) for card in cards)] = 1
        higher = np.sign(cards[0] - cards[1])
        endings = {"pp": higher, "bp": 1, "pbp": -1, "bb": 2 * higher, "pbb": 2 * higher}
        for actions in np.ndindex(2, 2):
            after = bets + "pb"[actions[len(bets) % 2]]
            paid[s, 0, 0, *actions] = endings.get(after, 0)
            transitions[
                s, *actions, states.index((cards, after if after in BETTING else "over"))
            ] = 1
    initial = np.array([(bets == "") / 6 for _, bets in states])
    return POMG(initial, [emissions] * 3, [transitions] * 3, [[paid], [-paid]])


def test_kuhn_poker_agrees_with_openspiel():
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python.algorithms.expected_game_score import policy_value
    from open_spiel.python.policy import TabularPolicy

    rule = np.random.default_rng(3).dirichlet([1, 1], size=15)
    reference = pyspiel.load_game("kuhn_poker")
    theirs = TabularPolicy(reference)
    for key in theirs.state_lookup:
        theirs.policy_for_key(key)[:] = rule[5 * int(key[0]) + BETTING.index(key[1:])]
    expected = policy_value(reference.new_initial_state(), [theirs, theirs])
    assert np.allclose(values(kuhn_poker(), [reactive_policy([rule] * 3)] * 2), expected)


@pytest.mark.parametrize("correlated", [False, True])
def test_samples_follow_the_law(correlated):
    game, policies = instance(4, 2, (2, 3), (3, 2), 2)
    profile = random_policy(np.random.default_rng(5), 6, 6, 2) if correlated else policies
    episodes = sample_episodes(game, profile, 40_000, np.random.default_rng(6))
    for player in range(2):
        law = player_law(game, profile, player)
        shares = np.bincount(episodes.trajectories[:, player], minlength=36) / 40_000
        assert (abs(shares - law) <= 5 * np.sqrt(law / 40_000)).all()
    assert np.allclose(episodes.rewards.sum(axis=1).mean(axis=0), values(game, profile), atol=0.01)
    own = zip(episodes.observations[0, :, 1], episodes.actions[0, :, 1], strict=True)
    assert history_index(own, 3, 2) == episodes.trajectories[0, 1]


def test_policies_must_fit_the_game():
    game, policies = instance(0, *SIZES[1])
    with pytest.raises(
        InputError, match=r"player 0's policy needs .* \(2, 2, 3\), not \(2, 3, 2\)"
    ):
        values(game, policies[::-1])
    with pytest.raises(InputError, match="2 players but got 1"):
        values(game, policies[:1])


def test_a_huge_tree_is_refused_with_its_size_and_the_limit():
    game, policies = instance(0, 2, (2, 2), (2, 2), 8)
    with pytest.raises(InputError, match="needs 4,294,967,296 numbers and the limit is 50,000,000"):
        trajectory_law(game, policies)
    with pytest.raises(InputError, match="too large"):
        forced_law(game)
    with pytest.raises(InputError, match="too large"):
        values(game, policies)
