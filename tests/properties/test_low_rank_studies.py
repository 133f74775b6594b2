"""The low-rank studies' games and baselines measure what the studies say."""

import numpy as np
import pytest

from theorycheck.claims.loading import load_paper
from theorycheck.games.factors import law_rank
from theorycheck.games.windows import window_game
from theorycheck.instances.learning import prepare

MARKS = [10**9, 10**12]


@pytest.fixture(scope="module")
def benches():
    modules = load_paper("low-rank").modules
    return next(each for name, each in modules.items() if name.endswith(".benches"))


def test_a_steering_game_has_a_low_rank_and_pays_all_actions_alike(benches):
    game = window_game(benches.steering_game(np.random.default_rng(0)), 1)
    assert [(len(law), law_rank(law)) for law in game.law] == [(8, 4), (8, 4)]
    assert max(np.ptp(rewards, axis=-1).max() for rewards in game.rewards) < 1e-12


@pytest.mark.parametrize("name", ["sdr", "llvr"])
def test_the_gap_comes_from_learning_and_not_from_the_bonus(benches, name):
    rng = np.random.default_rng(0)
    agent = prepare(benches.steering_game(rng), name, MARKS[-1], rng)
    learned = benches.output_gaps(agent, MARKS, rng)
    known = benches.output_gaps(benches.with_true_model(agent), MARKS, rng)
    assert (learned > 5 * known).all()


def test_with_no_bonus_the_gap_still_falls_and_the_control_lags(benches):
    rng = np.random.default_rng(0)
    agent = prepare(benches.steering_game(rng), "sdr", MARKS[-1], rng)
    early, late = benches.greedy_gaps(agent, MARKS, rng)
    assert late < early / 5
    assert benches.slowed_gaps(agent, MARKS, rng)[-1] > 100 * late
