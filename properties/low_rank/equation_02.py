"""Equation 2: a coarse correlated equilibrium of the stage game at each joint history."""

import theorycheck as tc
from theorycheck.games import POMG

from . import paper
from .equilibrium_notions import TWO_PLAYERS, deviations_and_values


@paper.claim(
    "Equation 2",
    tex=r"v_i^{\dagger, \pi_{-i}} \le v_i^\pi",
    reading="as printed, with a mediator who sees the joint history",
    scope="step",
    cost=50,
)
@tc.forall(**TWO_PLAYERS)
def equation_2_shared(game: POMG) -> tc.Relation:
    """With the true model and no bonus, solving equation 2 at every joint history gives an exact
    CCE from the initial distribution, against a deviator who sees that history too.
    """
    best_response, value = deviations_and_values(game, game.horizon, "cce")
    return tc.le(best_response, value)
