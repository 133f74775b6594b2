"""Equation 4: the bonus, which is paid one step late."""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, windows

from . import paper
from .equilibrium_notions import ONE_PLAYER, best_value


@paper.claim(
    "Equation 4",
    tex=r"V_{r_h + b(\tau_{h-1}, a_{h-1})} = V_{r_h + b(\tau_h, a_h)}",
    reading="as printed, with no bonus at step 0",
    cost=30,
)
@tc.forall(**ONE_PLAYER, bonus=tc.Real(0, 3, shape=("H", "O", "A")))
def equation_4(game: POMG, bonus: Array) -> tc.Relation:
    """Paying the bonus of a history and its action one step late, as equation 4 does, gives the
    same value and the same choices as paying it at once.

    The late bonus is a constant of its stage game. At step 0 it is undefined, and is left out.
    """
    tree = windows.window_game(game, game.horizon)
    early, late = list(tree.rewards), list(tree.rewards)
    for h in range(game.horizon - 1):
        early[h] = early[h] + bonus[h, tree.labels[h][:, -1]]
        observation, action, _ = tree.labels[h + 1][:, -3:].T
        late[h + 1] = late[h + 1] + bonus[h, observation, action][:, None]
    paid_early, paid_late = replace(tree, rewards=early), replace(tree, rewards=late)
    policy = windows.equilibrium(paid_late)
    values = [windows.values(paid, policy)[0] for paid in (paid_early, paid_late)]
    return tc.eq(np.array(values), best_value(paid_early))
