"""Corollary 3: an adversary error under one policy carries over to another."""

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy

from . import paper
from .linear_opponents import ANY_STEP, channel, forecast_gap, opposite_actions, steepness
from .settings import l1

PROPAGATION = (
    r"\sum_{o,a} \|(G_h^{\Phi,\pi} - G_h^{\Phi^*,\pi})(o,a) \, v\|_1"
    r" \le \sum_{o,a} \|(G_h^{\Phi,\nu} - G_h^{\Phi^*,\nu})(o,a) \, v\|_1"
    r" + 2 L_G \, \Delta_\sigma(\pi,\nu) \|v\|_1"
)

paper.note(
    "Corollary 3",
    "It is Lemma 7 twice and the triangle inequality. So it shares that lemma's minor fault, and "
    "needs the learner's action probabilities outside $G$.",
    tex=PROPAGATION,
    uses=["Lemma 7"],
)


@paper.claim(
    "Corollary 3",
    tex=PROPAGATION + r", \quad L_G = L/2",
    reading="repaired: the learner's action probabilities stay outside G, as in equation 9",
    uses=["Lemma 7"],
    examples=lambda: [opposite_actions() | {"true_Phi_columns": [[0.5, 0.5], [0, 1]]}],
    cost=40,
)
@tc.forall(**ANY_STEP, true_Phi_columns=tc.Simplex("A", "B"))
def corollary_3_repaired(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, true_Phi_columns: Array, v: Array
) -> tc.Relation:
    """If $G$ depends on the policy only through the opponent's response, the adversary error under
    one policy is at most that under another, plus $2 L_G$ times the gap between the forecasts.

    Both opponents are linear in their forecasts, $L$ is the larger of their Lipschitz constants,
    and $v$ has mass 1.
    """

    def error(policy: Policy) -> Number:
        true_channel = channel(game, true_Phi_columns, policy, v)
        return l1(channel(game, Phi_columns, policy, v) - true_channel)

    L_G = tc.maximum(steepness(Phi_columns), steepness(true_Phi_columns)) / 2
    return tc.le(error(pi) - error(nu), 2 * L_G * forecast_gap(game, pi, nu))
