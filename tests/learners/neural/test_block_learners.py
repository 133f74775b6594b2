"""OVI-OF-LLVR and fictitious DQN, on games small enough to learn in seconds."""

from dataclasses import replace

import numpy as np
import pytest

for module in ("jax", "equinox", "optax"):
    pytest.importorskip(module)

from theorycheck.errors import Diverged, InputError  # noqa: E402
from theorycheck.games.noisy_blocks import NoisyBlockGame, exploitability  # noqa: E402
from theorycheck.learners.neural.fictitious import FictitiousDQN  # noqa: E402
from theorycheck.learners.neural.llvr import LLVR  # noqa: E402
from theorycheck.learners.neural.replay import remember  # noqa: E402

QUICK = {"batch": 64, "optimiser": "adam", "learning_rate": 3e-3}
SMALL_LLVR = LLVR(latents=4, warm_up=400, replan_every=200, updates=400, **QUICK)
SMALL_DQN = FictitiousDQN(buffer=300, updates=10, **QUICK)


def detour():
    """The first player gives up 0.2 to reach state 1, where a biased matching game pays more."""
    rewards, transitions = np.zeros((2, 2, 2, 2)), np.zeros((2, 2, 2, 2, 2))
    rewards[0] = [[0.3, 0.6], [0.1, 0.4]]
    rewards[1] = [[[0.1, 0.0], [0.3, 0.1]], [[1.0, 0.6], [0.6, 0.7]]]
    transitions[:, :, 0, :, 0] = transitions[:, :, 1, :, 1] = 1
    return NoisyBlockGame(rewards, transitions)


def llvr_policies(settings, game, checkpoints, rng):
    return (each.latest.policy for each in settings.rounds(game, checkpoints, rng))


LEARNERS = [(llvr_policies, SMALL_LLVR), (FictitiousDQN.policies, SMALL_DQN)]


@pytest.mark.parametrize(("learn", "settings"), LEARNERS, ids=["llvr", "dqn"])
def test_a_learner_beats_uniform_and_myopic_play_on_the_episodes_that_it_is_given(learn, settings):
    game, rng, played = detour(), np.random.default_rng(0), []

    def play(policy, count, rng):
        played.append(count)
        return game.play(policy, count, rng)

    simulator = replace(game.simulator, play=play)
    policies = list(learn(settings, simulator, [3, 1000], rng))
    early, late, uniform, myopic = (
        exploitability(game, policy, rng, samples=32).value
        for policy in (*policies, simulator.uniform, game.myopic)
    )
    assert sum(played) == 1000
    assert late < min(early, uniform, myopic) / 2


@pytest.mark.parametrize(("learn", "settings"), LEARNERS, ids=["llvr", "dqn"])
def test_a_run_that_blows_up_says_so(learn, settings):
    game = replace(detour(), rewards=detour().rewards * 1e38)
    with pytest.raises(Diverged, match="NaN or infinity"):
        list(learn(settings, game.simulator, [200], np.random.default_rng(0)))


def test_the_certificate_comes_from_the_bonus_and_shrinks_with_data():
    def certificates(alpha):
        settings, rng = replace(SMALL_LLVR, alpha=alpha), np.random.default_rng(1)
        return [each.latest.certificate for each in settings.rounds(game, [20, 400], rng)]

    game = detour().simulator
    few, many = certificates(0.1)
    assert 0 < many < few / 2
    assert certificates(0) == pytest.approx([0, 0], abs=1e-9)


def test_the_buffer_keeps_the_latest_episodes():
    game, rng = detour().simulator, np.random.default_rng(2)
    old, new = game.play(game.uniform, 5, rng), game.play(game.uniform, 2, rng)
    kept = remember(old, new, capacity=3)
    assert (kept.following == np.hstack([old.following[:, -1:], new.following])).all()


def test_checkpoints_must_increase():
    with pytest.raises(InputError, match="increasing"):
        SMALL_LLVR.rounds(detour().simulator, [5, 5], np.random.default_rng(0))
