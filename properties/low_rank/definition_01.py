"""Definition 1: best responses and Nash equilibria."""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG

from . import paper
from .equilibrium_notions import BLIND_GUESS, ONE_PLAYER, best_private_value


@paper.claim(
    "Definition 1 (best response)",
    tex=r"\exists \mu^\dagger \; \forall s: \quad V^{\mu^\dagger, \pi_{-i}}_{0,i}(s)"
    r" = \max_{\pi_i} V^{\pi_i, \pi_{-i}}_{0,i}(s)",
    sides=("the mean of the states' best values", "the most that one policy earns"),
    scope="step",
    examples=[BLIND_GUESS],
    expect="refuted",
    cost=30,
)
@tc.forall(**ONE_PLAYER)
def definition_1(game: POMG) -> tc.Relation:
    """A side remark before Definition 1: one policy is a best response at every hidden state.

    This is a slip of wording, and nothing rests on it. Such a policy would earn the mean of the
    states' best values, which no guess at a hidden coin does. The definition itself needs only a
    best response from the initial distribution, which exists, and which the other claims use.
    """
    best_at = np.array([best_private_value(replace(game, initial=s)) for s in np.eye(game.states)])
    tc.record(best_value_at_each_state=best_at)
    return tc.le(game.initial @ best_at, best_private_value(game))
