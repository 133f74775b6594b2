"""Lemma 7: the adversary channel is Lipschitz in the opponent's forecast."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.policies import point_masses

from . import paper
from .linear_opponents import ANY_STEP, channel, forecast_gap, opposite_actions, steepness
from .settings import Variables, l1

TRANSFER = (
    r"\sum_{o,a} \|(G_h^{\Phi,\pi} - G_h^{\Phi,\nu})(o,a) \, v\|_1"
    r" \le L_G \, \Delta_\sigma(\pi,\nu) \|v\|_1"
)

#: The first step of a game with channels of the printed shapes and alpha = 1. The learner sees the
#: state, and the opponent nothing. A known kernel turns the state and both actions into one of S
#: signals, from which the next step's W, the unknown part of the world, draws the next state.
FIRST_STEP: Variables = {
    "S": tc.Size(2, 3),
    "A": tc.Size(1, 2),
    "B": tc.Size(1, 2),
    "initial": tc.Simplex("S"),
    "signals": tc.Simplex("S", "A", "B", "S"),
    "pi": tc.Simplex("S", "A"),
    "nu": tc.Simplex("S", "A"),
    "reply": tc.Simplex("B"),
}


def copy_or_flip_a_gate() -> Variables:
    """The learner plays a fair bit or its opposite. The signal is 1 if bit and actions all are."""
    all_ones = np.arange(8).reshape(2, 2, 2) == 7
    policies = {"pi": np.eye(2), "nu": 1 - np.eye(2)}
    return policies | {"initial": [0.5, 0.5], "signals": point_masses(all_ones, 2), "reply": [1, 0]}


def printed_channel(signals: Array, reply: Array, policy: Array, v: Array) -> Array:
    """G(o, a) v in `FIRST_STEP`, with the learner's action probabilities inside: (S, A, S)."""
    return np.asarray(np.einsum("s,sa,b,sabt->sat", v, policy, reply, signals))


@paper.claim(
    "Lemma 7",
    tex=TRANSFER,
    reading="with the learner's action probabilities inside G, as Lemma 1 has them",
    uses=["Assumption 1", "Lemma 1"],
    examples=lambda: [copy_or_flip_a_gate()],
    expect="refuted",
    cost=20,
)
@tc.forall(**FIRST_STEP)
def lemma_7(initial: Array, signals: Array, pi: Array, nu: Array, reply: Array) -> tc.Relation:
    """The adversary channels under two policies differ by at most a constant times the gap between
    the opponent's forecasts. A failure is minor: the proof means another $G$ than Lemma 1 states.

    The lemma assumes Lemma 1, whose parts 1 and 3 put the learner's action probabilities inside
    $G$: nothing else there depends on the policy. Two policies with the same forecast then have
    different channels, in any coordinates, since their trajectories have different laws. Here $v$
    is the true state vector, the learner sees the state, and the opponent is constant.
    """
    under_pi, under_nu = (printed_channel(signals, reply, policy, initial) for policy in (pi, nu))
    return tc.lesssim(l1(under_pi - under_nu), l1(initial @ (pi - nu)))


@paper.claim(
    "Lemma 7",
    tex=TRANSFER + r", \quad L_G = L/2",
    reading="repaired: the learner's action probabilities stay outside G, as in equation 9",
    uses=["Assumption 1"],
    examples=lambda: [opposite_actions()],
    cost=30,
)
@tc.forall(**ANY_STEP)
def lemma_7_repaired(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, v: Array
) -> tc.Relation:
    """If $G$ depends on the policy only through the opponent's response, the bound holds.

    The proof reads $G$ in this way. The opponent is linear in its forecast, $\\Delta_\\sigma$ is
    the largest gap over its histories, and $v$ has mass 1. Half of the proof's constant is enough,
    because here each entry of $v$ belongs to a single action of the opponent.
    """
    gap = channel(game, Phi_columns, pi, v) - channel(game, Phi_columns, nu, v)
    L_G = steepness(Phi_columns) / 2
    return tc.le(l1(gap), L_G * forecast_gap(game, pi, nu))
