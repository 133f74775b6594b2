"""Lemma 7 and Corollary 3: the adversary channel is Lipschitz in the opponent's forecast.

In the printed forms the opponent is constant, so L = 0. In the repairs it is linear in its
forecast, so it meets Assumption 1 with L = `steepness` <= 1.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.policies import point_masses
from theorycheck.games.posterior import mean_posterior

from . import paper
from .example_1 import TWO_POLICIES, forecasting_opponent, steepness
from .settings import Variables, excess, l1

USES = ["Assumption 1", "Lemma 1"]
INSIDE = "as printed, with the learner's action probabilities inside G, as Lemma 1 needs"
OUTSIDE = "repaired: the learner's action probabilities stay outside G, as in equation 9"
TRANSFER = (
    r"\sum_{o,a} \|(G_h^{\Phi,\pi} - G_h^{\Phi,\nu})(o,a) \, v\|_1"
    r" \le L_G \, \Delta_\sigma(\pi,\nu) \|v\|_1"
)
PROPAGATION = (
    r"\sum_{o,a} \|(G_h^{\Phi,\pi} - G_h^{\Phi^*,\pi})(o,a) \, v\|_1"
    r" \le \sum_{o,a} \|(G_h^{\Phi,\nu} - G_h^{\Phi^*,\nu})(o,a) \, v\|_1"
    r" + 2 L_G \, \Delta_\sigma(\pi,\nu) \|v\|_1"
)


def channel_input(S: int, O_A: int, O_B: int, A: int, B: int, H: int) -> int:
    """The dimension of the vectors on which the last step's adversary channel acts."""
    return int((O_B * B) ** H * O_A * A * S)


ANY_STEP: Variables = TWO_POLICIES | {"v": tc.Simplex(channel_input)}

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


def channel(game: POMG, Phi_columns: Array, policy: Policy, v: Array) -> Array:
    """G(o, a) v at the last step, without the learner's action probabilities: (O_A, A, d)."""
    response = forecasting_opponent(game, Phi_columns).steady(policy)
    return np.asarray(HiddenChannels(game, response).adversary(game.horizon - 1, v[None, :])[0])


def forecast_gap(game: POMG, pi: Policy, nu: Policy) -> Number:
    """Delta, at the opponent's history where it is largest."""
    return abs(mean_posterior(game, (pi,)) - mean_posterior(game, (nu,))).sum(axis=-1).max()


@paper.claim(
    "Lemma 7",
    tex=TRANSFER,
    reading=INSIDE,
    uses=USES,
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
    is the true state vector, and the game is fully observed by the learner.
    """
    under_pi, under_nu = (printed_channel(signals, reply, policy, initial) for policy in (pi, nu))
    return tc.lesssim(l1(under_pi - under_nu), l1(initial @ (pi - nu)))


@paper.claim(
    "Lemma 7", tex=TRANSFER + r", \quad L_G = L", reading=OUTSIDE, uses=["Assumption 1"], cost=30
)
@tc.forall(**ANY_STEP)
def lemma_7_repaired(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, v: Array
) -> tc.Relation:
    """If $G$ depends on the policy only through the opponent's response, the bound holds with
    $L_G = L$.

    This is also the author's best plea, since the proof reads $G$ in this way. $\\Delta_\\sigma$ is
    the largest gap over the opponent's histories, and $v$ has mass 1.
    """
    gap = channel(game, Phi_columns, pi, v) - channel(game, Phi_columns, nu, v)
    return tc.le(l1(gap), steepness(Phi_columns) * forecast_gap(game, pi, nu))


@paper.claim(
    "Corollary 3",
    tex=PROPAGATION,
    reading=INSIDE,
    uses=["Lemma 7"],
    examples=lambda: [copy_or_flip_a_gate() | {"true_reply": [0, 1]}],
    expect="refuted",
    cost=30,
)
@tc.forall(**FIRST_STEP, true_reply=tc.Simplex("B"))
def corollary_3(
    initial: Array, signals: Array, pi: Array, nu: Array, reply: Array, true_reply: Array
) -> tc.Relation:
    """The adversary error under one policy is at most that under another, plus a constant times the
    gap between the opponent's forecasts. As in Lemma 7, a failure is minor.

    The learner's action probabilities are inside $G$, which has the printed shape, and $v$ is the
    true state vector. Of two policies with the same forecast, only one may reach the pair of a
    state and an action at which the opponent matters.
    """

    def error(policy: Array) -> Number:
        true_channel = printed_channel(signals, true_reply, policy, initial)
        return l1(printed_channel(signals, reply, policy, initial) - true_channel)

    return tc.lesssim(excess(error(pi), error(nu)), l1(initial @ (pi - nu)))


@paper.claim(
    "Corollary 3",
    tex=PROPAGATION + r", \quad L_G = L",
    reading=OUTSIDE,
    uses=["Assumption 1"],
    cost=40,
)
@tc.forall(**ANY_STEP, true_Phi_columns=tc.Simplex("A", "B"))
def corollary_3_repaired(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, true_Phi_columns: Array, v: Array
) -> tc.Relation:
    """If $G$ depends on the policy only through the opponent's response, the bound holds with $L_G$
    the larger of the two opponents' Lipschitz constants.

    This is also the author's best plea.
    """

    def error(policy: Policy) -> Number:
        return l1(
            channel(game, Phi_columns, policy, v) - channel(game, true_Phi_columns, policy, v)
        )

    L = tc.maximum(steepness(Phi_columns), steepness(true_Phi_columns))
    return tc.le(error(pi) - error(nu), 2 * L * forecast_gap(game, pi, nu))
