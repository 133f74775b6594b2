"""Definition 3: correlated equilibria, against a deviator who reads the hidden state."""

import theorycheck as tc
from theorycheck.games import POMG, windows

from . import paper
from .equilibrium_notions import (
    BLIND_GUESS,
    ONE_PLAYER,
    TWO_PLAYERS,
    best_private_value,
    best_value,
    deviations_and_values,
)


@paper.claim(
    "Definition 3 (existence)",
    tex=r"\forall \varepsilon > 0 \; \exists \pi: \quad \max_{\omega_i} v_i^{\omega_i \circ \pi}"
    r" - v_i^\pi < \varepsilon, \quad \omega_{h,i}: \mathcal{S} \times \mathcal{A}_i"
    r" \to \mathcal{A}_i",
    sides=("what the deviator earns", "the most that any policy earns"),
    scope="step",
    examples=[BLIND_GUESS],
    expect="refuted",
    cost=20,
)
@tc.forall(**ONE_PLAYER)
def definition_3(game: POMG) -> tc.Relation:
    """Every game has a CE to any accuracy, as the theorems promise, although a modification may
    read the hidden state.

    The left side is what the best modification earns by ignoring the policy, and the right side is
    the most that any policy earns. Their difference is a lower bound on every policy's CE gap.
    A policy here sees observations only, as every output of Algorithm 1 does. The definition is
    sound for policies that read the state, but the theorems' CE clause cannot be met under it.
    """
    return tc.le(best_value(windows.markov_game(game)), best_private_value(game))


@paper.claim(
    "Definition 3 (existence)",
    tex=r"\exists \pi: \quad \max_{\omega_i} v_i^{\omega_i \circ \pi} \le v_i^\pi, \quad"
    r" \omega_{h,i}: \mathcal{T}_h \times \mathcal{A}_i \to \mathcal{A}_i",
    reading="repaired: modifications read the history",
    scope="step",
    cost=50,
)
@tc.forall(**TWO_PLAYERS)
def definition_3_repaired(game: POMG) -> tc.Relation:
    """Every game has an exact CE when a modification reads the joint history and the recommended
    action, and not the hidden state. The other claims use this reading.

    The policy solves equation 3 at every joint history, with the true model and no bonus.
    """
    best_modification, value = deviations_and_values(game, game.horizon, "ce")
    return tc.le(best_modification, value)
