"""Remark 3: world and opponent together are one partially observable process."""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import values

from . import paper
from .folded_opponent import augmented_law, given_history_and_state
from .settings import ONE_MODEL


@paper.claim(
    "Remark 3",
    tex=r"V^{\pi}(\text{augmented POMDP}) = V_\theta^{\pi,\mu}",
    reading="as printed, with the true conditional law as the kernel",
    cost=15,
)
@tc.forall(**ONE_MODEL, reward=tc.Real(0, 1, shape=("H", "O_A")))
def remark_3(game: POMG, policy: Policy, response: Policy, reward: Array) -> tc.Relation:
    """World and opponent together act on the learner as one partially observable process, whose
    hidden state is the world's state and the learner's history: every policy keeps its value.

    The remark names no kernel. This one is the repaired equation 4, in which the observation and
    the next state are drawn together. The process need not be revealing, even if the game is.
    """
    (O_A, A), H = (game.observations[0], game.actions[0]), game.horizon
    law = augmented_law(game, policy, response, given_history_and_state)
    seen = [law.reshape((O_A * A) ** h, O_A, -1).sum(axis=(0, 2)) for h in range(H)]
    paid = replace(game, rewards=reward.reshape(1, H, 1, O_A, 1, 1, 1))
    return tc.eq((np.array(seen) * reward).sum(), values(paid, [policy, response])[0])
