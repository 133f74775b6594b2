"""Equation 1: a Nash equilibrium of the stage game at each joint history."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, windows
from theorycheck.instances.domains import pomgs

from . import paper
from .equilibrium_notions import (
    BLIND_GUESS,
    SCORE,
    SEEN,
    SIZES,
    TWO_PLAYERS,
    best_private_value,
    best_value,
    deviations_and_values,
)

#: The second player only watches.
WATCHED = {**SIZES, "game": pomgs("S", ["O", 2], ["A", 1], "H", rewards_on=SEEN, any_size=True)}


def watched_guess() -> list[dict[str, Any]]:
    """The blind guess, with a second player who sees the bit."""
    game = {
        "initial": [0.5, 0.5],
        "joint_emissions": np.eye(4)[[[0, 1], [0, 2]]],
        "transitions": [SCORE[:, :, None]] * 2,
        "rewards": np.zeros((2, 2, 1, 2, 2, 2, 1)),
    }
    game["rewards"][0, 1, 0, 1] = 1  # type: ignore[index]
    return [{**BLIND_GUESS, "game": game}]


@paper.claim(
    "Equation 1",
    tex=r"\pi_{h,i}(\cdot \mid \tau_h) = \arg\max_{\pi_{h,i}} \left(\mathbb{D}_{\pi_{h,i},"
    r" \pi_{h,-i}} Q_{h,i}\right)(\tau_h) \text{ is a policy of player } i",
    sides=("the planned value", "the best private one"),
    reading="as printed, with Section 2's private policies",
    scope="step",
    examples=watched_guess,
    expect="refuted",
    cost=30,
)
@tc.forall(**WATCHED)
def equation_1(game: POMG) -> tc.Relation:
    """The policy that equation 1 computes at each joint history is one that the players can run:
    Section 2 lets each see only its own history.

    The second player has a single action. If the first could run the policy, it could not earn more
    from it than from its best private one. The model is the true one, with no bonus.
    """
    return tc.le(best_value(windows.window_game(game, game.horizon)), best_private_value(game))


@paper.claim(
    "Equation 1",
    tex=r"v_i^{\dagger, \pi_{-i}} \le v_i^\pi",
    reading="repaired: observations are shared",
    scope="step",
    cost=50,
)
@tc.forall(**TWO_PLAYERS)
def equation_1_shared(game: POMG) -> tc.Relation:
    """With the true model and no bonus, solving equation 1 at every joint history gives an exact
    Nash equilibrium, against a deviator who sees that history too.
    """
    best_response, value = deviations_and_values(game, game.horizon, "ne")
    return tc.le(best_response, value)
