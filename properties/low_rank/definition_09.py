"""Definition 9: L-decodable games, and their L-step equilibria."""

from itertools import product
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, laws
from theorycheck.games.factors import Factors
from theorycheck.games.policies import reactive_policy, uniform_policy
from theorycheck.games.structure import is_decodable
from theorycheck.instances.domains import pomgs
from theorycheck.instances.low_rank import LowRankGame

from . import paper
from .equilibrium_notions import SCORE, SEEN, best_private_value, deviations_and_values

paper.note(
    "Definition 9 (decoder)",
    "The claims let the decoder know the step, and take the whole history as the window until L "
    "observations have been made. The window is the joint one, of all players. It determines the "
    "belief, which is weaker than determining the state.",
    tex=r"p^*(\tau_h^L) = f_{\text{belief}}(\tau_h)",
)

WINDOW_EQUILIBRIUM = (
    r"\exists \pi = \pi(\cdot \mid \tau^L_h): \quad v_i^{\dagger, \pi_{-i}} = v_i^\pi"
)


def hand_over() -> list[dict[str, Any]]:
    """Player 1 sees a bit at step 0. At step 1 only player 2 does, and player 1 must guess it."""
    stay = np.eye(2)[[[0, 0], [1, 1]]]
    rewards = np.zeros((2, 3, 1, 2, 2, 2, 1))
    rewards[0, 2, 0, 1] = 1
    game = {
        "initial": [0.5, 0.5],
        "joint_emissions": np.eye(4)[[[0, 2], [0, 1], [0, 2]]],
        "transitions": np.array([stay, SCORE, stay])[:, :, :, None],
        "rewards": rewards,
    }
    return [{"game": game}]


@paper.claim(
    "Definition 9 (L-step equilibrium)",
    tex=WINDOW_EQUILIBRIUM,
    sides=("the best value with one observation", "the best with the player's whole history"),
    reading="as printed, with Section 2's private policies",
    scope="step",
    uses=["Definition 9 (decoder)"],
    examples=hand_over,
    expect="refuted",
    cost=100,
)
@tc.forall(game=pomgs(2, [2, 2], [2, 1], 3, rewards_on=SEEN))
def l_step_equilibrium(game: POMG) -> tc.Relation:
    """A 1-decodable game has a Nash equilibrium in which each player uses only its own latest
    observation, as the sentence after Definition 9 says.

    The second player has a single action, so an equilibrium is an optimal policy for the first. Its
    value is linear in each of its rules, so the best one with this memory is deterministic, and all
    of those are tried. The joint window decodes the state, but a player sees only its own part.
    If the sentence means a policy of the joint window, it is the repaired claim.
    """
    tc.assume(is_decodable(game, 1))
    watcher = uniform_policy(2, 1, 3)
    choices = np.array(list(product(range(2), repeat=6))).reshape(-1, 3, 2)
    forgetful = max(laws.values(game, [reactive_policy(np.eye(2)[c]), watcher])[0] for c in choices)
    return tc.ge(forgetful, best_private_value(game))


@paper.claim(
    "Definition 9 (L-step equilibrium)",
    tex=WINDOW_EQUILIBRIUM,
    reading="repaired: observations are shared",
    scope="step",
    uses=["Definition 9 (decoder)"],
    cost=40,
)
@tc.forall(
    L=tc.Size(1, 2),
    initial=tc.Simplex(2),
    law=tc.Simplex(lambda L: 2**L, 4, 2),
    rewards=tc.Real(0, 1, shape=(2, 3, 2, 4)),
)
def l_step_equilibrium_repaired(L: int, initial: Array, law: Array, rewards: Array) -> tc.Relation:
    """When all players see the joint window of an L-decodable game, backward induction on windows
    gives a Nash equilibrium, even against a deviator who remembers the whole history.

    Two players with two actions each play three steps. The state is the last L observations.
    """
    game = LowRankGame((2, 2), initial, [Factors(law, np.eye(2))] * 2, rewards, L)
    best_response, value = deviations_and_values(game.pomg, L, "ne")
    return tc.le(best_response, value)
