"""Lemma 7 and Corollary 3: the adversary channel is Lipschitz in the opponent's forecast.

The opponent is linear in its forecast, so it meets Assumption 1 with L = `steepness` <= 1.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.posterior import mean_posterior

from . import paper
from .example_1 import TWO_POLICIES, copy_or_flip, forecasting_opponent, steepness
from .settings import Variables, assume_revealing, excess, l1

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
FIRST_STEP: Variables = ANY_STEP | {"H": tc.Size(1, 1)}
TRUE_OPPONENT: Variables = {"true_Phi_columns": tc.Simplex("A", "B")}


def constant_opponent() -> list[Variables]:
    """The policies that copy and flip a hidden bit, against an opponent that always plays 0."""
    (instance,) = copy_or_flip()
    return [instance | {"Phi_columns": np.eye(2)[[0, 0]], "v": np.eye(16)[0]}]


def two_constant_opponents() -> list[Variables]:
    return [constant_opponent()[0] | {"true_Phi_columns": np.eye(2)[[1, 1]]}]


def channel(game: POMG, Phi_columns: Array, policy: Policy, v: Array) -> Array:
    """G(o, a) v at the last step, without the learner's action probabilities: (O_A, A, d)."""
    response = forecasting_opponent(game, Phi_columns).steady(policy)
    return np.asarray(HiddenChannels(game, response).adversary(game.horizon - 1, v[None, :])[0])


def printed_channel(game: POMG, Phi_columns: Array, policy: Policy, v: Array) -> Array:
    """The same with the action probabilities inside, in a game of one step."""
    return np.asarray(policy.table[0][..., None] * channel(game, Phi_columns, policy, v))


def forecast_gap(game: POMG, pi: Policy, nu: Policy) -> Number:
    """Delta, at the opponent's history where it is largest."""
    return abs(mean_posterior(game, (pi,)) - mean_posterior(game, (nu,))).sum(axis=-1).max()


@paper.claim(
    "Lemma 7",
    tex=TRANSFER,
    reading=INSIDE,
    uses=USES,
    examples=constant_opponent,
    expect="refuted",
    cost=20,
)
@tc.forall(**FIRST_STEP)
def lemma_7(game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, v: Array) -> tc.Relation:
    """The adversary channels under two policies differ by at most a constant times the gap between
    the opponent's forecasts.

    The lemma assumes Lemma 1, whose parts 1 and 3 put the learner's action probabilities inside
    $G$: nothing else there depends on the policy. Two policies with the same forecast then have
    different channels, in any coordinates, since their trajectories have different laws.
    """
    assume_revealing(game)
    gap = printed_channel(game, Phi_columns, pi, v) - printed_channel(game, Phi_columns, nu, v)
    return tc.lesssim(l1(gap), forecast_gap(game, pi, nu))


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
    examples=two_constant_opponents,
    expect="refuted",
    cost=30,
)
@tc.forall(**FIRST_STEP, **TRUE_OPPONENT)
def corollary_3(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, true_Phi_columns: Array, v: Array
) -> tc.Relation:
    """The adversary error under one policy is at most that under another, plus a constant times the
    gap between the opponent's forecasts.

    As in Lemma 7, the learner's action probabilities are inside $G$. The coordinates are those of
    the repaired Lemma 1.
    """
    assume_revealing(game)

    def error(policy: Policy) -> Number:
        true_channel = printed_channel(game, true_Phi_columns, policy, v)
        return l1(printed_channel(game, Phi_columns, policy, v) - true_channel)

    return tc.lesssim(excess(error(pi), error(nu)), forecast_gap(game, pi, nu))


@paper.claim(
    "Corollary 3",
    tex=PROPAGATION + r", \quad L_G = L",
    reading=OUTSIDE,
    uses=["Assumption 1"],
    cost=40,
)
@tc.forall(**ANY_STEP, **TRUE_OPPONENT)
def corollary_3_repaired(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, true_Phi_columns: Array, v: Array
) -> tc.Relation:
    """If $G$ depends on the policy only through the opponent's response, the bound holds with $L_G$
    the larger of the two opponents' Lipschitz constants.
    """

    def error(policy: Policy) -> Number:
        return l1(
            channel(game, Phi_columns, policy, v) - channel(game, true_Phi_columns, policy, v)
        )

    L = tc.maximum(steepness(Phi_columns), steepness(true_Phi_columns))
    return tc.le(error(pi) - error(nu), 2 * L * forecast_gap(game, pi, nu))
