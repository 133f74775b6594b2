import numpy as np
import pytest

from theorycheck.arithmetic import exact, exact_mode
from theorycheck.errors import InputError
from theorycheck.games.laws import values
from theorycheck.games.markov import MDP, MarkovChain
from theorycheck.games.policies import reactive_policy

RNG = np.random.default_rng(0)
WORLD = MDP(RNG.dirichlet([1] * 3), RNG.dirichlet([1] * 3, (3, 2)), RNG.random((3, 2)))
POLICY = RNG.dirichlet([1] * 2, 3)
PAID = (POLICY * WORLD.rewards).sum(axis=1)


def test_a_flipping_chain_exactly():
    with exact_mode():
        chain = MarkovChain(exact([1, 0]), exact([[0, 1], [1, 0]]))
        assert list(chain.law(3)) == [0, 1]
        assert list(chain.occupancy(exact("1/2"))) == list(exact(["2/3", "1/3"]))


def test_discounted_values_are_the_series_and_the_mean_of_q():
    series = sum(0.5**t * WORLD.chain(POLICY).law(t) @ PAID for t in range(60))
    assert WORLD.initial @ WORLD.values(POLICY, 0.5) == pytest.approx(series)
    assert np.allclose(
        (POLICY * WORLD.action_values(POLICY, 0.5)).sum(1), WORLD.values(POLICY, 0.5)
    )


def test_an_mdp_is_a_game_of_one_player():
    total = sum(WORLD.chain(POLICY).law(t) @ PAID for t in range(3))
    assert values(WORLD.game(3), [reactive_policy([POLICY] * 3)])[0] == pytest.approx(total)


def test_a_bad_row_is_named():
    with pytest.raises(InputError, match="at state 0, action 0 sums to"):
        MDP(WORLD.initial, 2 * WORLD.transitions, WORLD.rewards)


@pytest.mark.parametrize("seed", range(5))
def test_optimal_values_are_the_best_of_all_deterministic_policies(seed):
    noise = np.random.default_rng(seed)
    mdp = MDP(np.ones(3) / 3, noise.dirichlet([0.3] * 3, (3, 2)), noise.random((3, 2)))
    policies = np.eye(2)[list(np.ndindex(2, 2, 2))]
    best = np.max([mdp.values(policy, 0.9) for policy in policies], axis=0)
    np.testing.assert_allclose(mdp.optimal_values(0.9), best)
    np.testing.assert_allclose(mdp.bellman(best, 0.9), best)
    np.testing.assert_allclose(mdp.values(mdp.greedy(best, 0.9), 0.9), best)
    visits = sum(0.9**t * mdp.chain(policies[1]).law(t) for t in range(300))
    np.testing.assert_allclose(mdp.occupancy(policies[1], 0.9), visits / 10)
