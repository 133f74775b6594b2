"""Definition 1, of a weakly revealing game."""

from dataclasses import replace

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG
from theorycheck.games.laws import forced_law
from theorycheck.games.revealing import revealing_alpha

from . import paper
from .settings import GAMES, SIZES, l1

paper.note(
    "Definition 1",
    "The claims read the conditioning on actions as forcing them. For $\\kappa \\ge 2$ the matrix "
    "has rows for actions of the opponent, which the learner can neither see nor force, so the "
    "condition can hold although the learner is shown nothing. Each column sums to "
    "$(AB)^{\\kappa-1}$, so $\\alpha$ can exceed 1.",
    tex=r"\min_{h} \sigma_{\min}(M_h^{(\kappa)}) \ge \alpha_\kappa",
)


@paper.claim(
    "Definition 1",
    tex=r"\sum_{a,b} \|P_p(o_{1:\kappa}|a,b) - P_q(o_{1:\kappa}|a,b)\|_1"
    r" \ge \alpha_\kappa \|p - q\|_2",
    cost=10,
)
@tc.forall(**SIZES, game=GAMES, p=tc.Simplex("S"), q=tc.Simplex("S"))
def revealing_tells_states_apart(game: POMG, p: Array, q: Array) -> tc.Relation:
    """In a weakly revealing game, two different laws of the state give different laws of the
    learner's observations under some fixed actions of both players.

    This is the intuition that the paper gives, with the constant that the definition implies. The
    window is the whole game. The laws come from the history tree, not from the matrix $M$.
    """
    (O_B, B), H = (game.observations[1], game.actions[1]), game.horizon
    gap = forced_law(replace(game, initial=p)) - forced_law(replace(game, initial=q))
    by_symbol = gap.sum(axis=-1).reshape(-1, *(O_B, B) * H)
    seen_by_learner = by_symbol.sum(axis=tuple(range(1, 2 * H, 2)))
    # The actions of the last step come after the last observation, and only repeat each term.
    distance = l1(seen_by_learner) / (game.actions[0] * B)
    return tc.ge(distance, revealing_alpha(game, H) * tc.norm(p - q))
