"""Lemma 5: close laws give close values."""

from dataclasses import replace

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law, values

from . import paper
from .settings import TWO_MODELS, l1, opposite_starts


@paper.claim(
    "Lemma 5",
    tex=r"V^{\pi,\mathcal{R}_1}(\xi_1) - V^{\pi,\mathcal{R}_2}(\xi_2)"
    r" \le H \|\mathbb{P}_{\xi_1}^{\pi,\mathcal{R}_1} - \mathbb{P}_{\xi_2}^{\pi,\mathcal{R}_2}\|_1",
    examples=lambda: [opposite_starts() | {"reward": [[1, 0]] * 3}],
    cost=20,
)
@tc.forall(**TWO_MODELS, reward=tc.Real(0, 1, shape=("H", "O_A")))
def lemma_5(
    game: POMG,
    response: Policy,
    rival_game: POMG,
    rival_response: Policy,
    policy: Policy,
    reward: Array,
) -> tc.Relation:
    """A policy's values in two models differ by at most $H$ times the distance between the laws of
    the learner's trajectory.

    The reward depends on the step and on the learner's observation, as in the paper. No value
    exceeds $H$, so the bound would be true without the distance too.
    """
    rewards = reward.reshape(1, game.horizon, 1, -1, 1, 1, 1)
    truth = (replace(game, rewards=rewards), [policy, response])
    rival = (replace(rival_game, rewards=rewards), [policy, rival_response])
    distance = l1(player_law(*truth) - player_law(*rival))
    return tc.le(values(*truth)[0] - values(*rival)[0], game.horizon * distance)
