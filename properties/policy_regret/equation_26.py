"""Equation 26: the adversary error shows in the predictions."""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import Policy
from theorycheck.games.model_errors import model_errors
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.relays import Relay

from . import paper
from .settings import TWO_RELAYS, Variables, without
from .twin_relays import TWO_STEPS, coin_twins, errors_under_renamings, law_distance, renamed_twins

USES = ["Lemma 1", "Definition 1", "Proposition 3 (pseudo-inverse bound)"]
ADVERSARY = r"\|(G_h^{\Phi,\pi} - G_h^{\Phi^*,\pi})(o,a) \, q^{\mathrm{mid}}\|_1"
PREDICTION = r" \le C(\alpha_\kappa) \|p_{\xi^*} - p_\xi\|_1"
DISTANCE = r"\|\mathbb{P}^\pi_\xi - \mathbb{P}^\pi_{\xi^*}\|_1"


@paper.claim(
    "Equation 26",
    tex=ADVERSARY + PREDICTION,
    scope="step",
    uses=USES,
    examples=renamed_twins,
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS)
def equation_26(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """After any history, the adversary error at each possible outcome is at most a constant times
    the error in the law of the next observation and action.
    """
    errors = model_errors(rival, truth, policy)
    largest = errors.adversary.max(axis=(1, 2))
    return tc.lesssim(largest[errors.defined], errors.prediction[errors.defined])


@paper.claim(
    "Equation 26",
    tex=rf"\min_{{\text{{renamings}}}} \mathbb{{E}} {ADVERSARY} \lesssim {DISTANCE}, \quad h = 1",
    reading="best plea: up to a renaming of the opponent's actions, against the whole law",
    scope="step",
    uses=USES,
    examples=coin_twins,
    expect="refuted",
    cost=30,
)
@tc.forall(**TWO_STEPS)
def equation_26_renamed(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """Under the best renaming of the opponent's actions, the expected adversary error before the
    last step is at most a constant times the distance between the laws of whole trajectories.
    """
    renamed = errors_under_renamings(truth, rival, policy)
    least = min(errors.over_next(errors.adversary)[0] for errors in renamed)
    return tc.lesssim(least, law_distance(truth, rival, policy))


def faint_parity() -> list[Variables]:
    """One opponent plays the even actions, and the other the odd ones.

    The world barely tells those apart, and only in two of its four states.
    """
    parity = np.array([1, -1, 1, -1])
    halves = np.outer([1, 1, -1, -1], [1, 1, -1, -1]) / 16
    ends = np.outer([1, -1, -1, 1], [0, 0, 1, -1]) / 8
    moves = 1 / 4 + halves + ends + np.outer(parity, [1, -1, 0, 0]) / 100
    even, odd = (np.tile((1 + sign * parity) / 4, (2, 4, 1)) for sign in (1, -1))
    models = {"truth": Relay(np.full(4, 0.25), moves[None], even), "rival_replies": odd}
    return [{"S": 4, "A": 1, "H": 2, "policy": uniform_policy(4, 1, 2)} | models]


@paper.claim(
    "Equation 26",
    tex=rf"\sum_{{o,a}} {ADVERSARY} \le \frac{{\sqrt{{B/2}}}}{{\sigma_{{\min}}(W_2)}} {DISTANCE},"
    r" \quad h = 1",
    reading="repaired: the world is known, and reveals the opponent's action",
    scope="step",
    examples=faint_parity,
    cost=20,
)
@tc.forall(
    **without("rival", TWO_STEPS) | {"S": tc.Size(2, 4)}, rival_replies=tc.Simplex("H", "S", "S")
)
def equation_26_repaired(S: int, truth: Relay, rival_replies: Array, policy: Policy) -> tc.Relation:
    """If two relay games share their world, and its move reveals the opponent's action, the
    adversary error before the last step is bounded by the distance between the laws.

    The opponent has $B = S$ actions. The bound is multiplied through by the singular value.
    """
    rival = replace(truth, replies=rival_replies)
    error = model_errors(rival, truth, policy).adversary[0].sum()
    bound = tc.sqrt(S / 2) * law_distance(truth, rival, policy)
    return tc.le(tc.sigma_min(truth.moves[0]) * error, bound)
