"""Equations 25 and 26: the world error and the adversary error each show in the predictions."""

from dataclasses import replace
from itertools import permutations

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law
from theorycheck.games.model_errors import Errors, model_errors
from theorycheck.games.operators import operator_law
from theorycheck.games.revealing import observable_operators, revealing_alpha
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import coin_pair, twin_pair

from . import paper
from .settings import TWO_POMDPS, TWO_RELAYS, Variables, assume_revealing, l1, on_relays, without

USES = ["Lemma 1", "Definition 1", "Proposition 3 (pseudo-inverse bound)"]
RENAMED = "best plea: up to a renaming of the opponent's actions, against the whole law"
WORLD = r"\|(W_h^\theta - W_h^{\theta^*}) \, q\|_1"
ADVERSARY = r"\|(G_h^{\Phi,\pi} - G_h^{\Phi^*,\pi})(o,a) \, q^{\mathrm{mid}}\|_1"
PREDICTION = r" \le C(\alpha_\kappa) \|p_{\xi^*} - p_\xi\|_1"
DISTANCE = r"\|\mathbb{P}^\pi_\xi - \mathbb{P}^\pi_{\xi^*}\|_1"

TWO_STEPS: Variables = TWO_RELAYS | {"H": tc.Size(2, 2)}


def renamed_twins() -> list[Variables]:
    return [on_relays(*twin_pair())]


def coin_twins() -> list[Variables]:
    return [on_relays(*coin_pair())]


def errors_under_renamings(truth: Relay, rival: Relay, policy: Policy) -> list[Errors]:
    """The rival's errors under each renaming of its opponent's actions."""
    orders = map(list, permutations(range(len(rival.initial))))
    renamed = (
        replace(rival, moves=rival.moves[:, order], replies=rival.replies[:, :, order])
        for order in orders
    )
    return [model_errors(model, truth, policy) for model in renamed]


def law_distance(truth: Relay, rival: Relay, policy: Policy) -> Number:
    return l1(operator_law(rival, policy) - operator_law(truth, policy))


@paper.claim(
    "Equation 25",
    tex=WORLD + PREDICTION,
    scope="step",
    uses=USES,
    examples=renamed_twins,
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS)
def equation_25(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """After any history, the world error is at most a constant times the error in the law of the
    next observation and action.

    The learner never sees the opponent's actions. Renaming them in both the world and the opponent
    changes both channels and no prediction.
    """
    errors = model_errors(rival, truth, policy)
    return tc.lesssim(errors.world[errors.defined], errors.prediction[errors.defined])


@paper.claim(
    "Equation 25",
    tex=rf"\min_{{\text{{renamings}}}} \sum_h \mathbb{{E}} {WORLD} \lesssim {DISTANCE}",
    reading=RENAMED,
    scope="step",
    uses=USES,
    examples=coin_twins,
    expect="refuted",
    cost=30,
)
@tc.forall(**TWO_STEPS)
def equation_25_renamed(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """Under the best renaming of the opponent's actions, the expected world error is at most a
    constant times the distance between the laws of whole trajectories.

    The learner cannot tell whether the world or the opponent tossed a coin.
    """
    renamed = errors_under_renamings(truth, rival, policy)
    least = min(errors.over_episode(errors.world) for errors in renamed)
    return tc.lesssim(least, law_distance(truth, rival, policy))


def observable_errors(game: POMG, rival_game: POMG, policy: Policy) -> Array:
    """For each h, the sum over histories of pi(history) |(B_h - B*_h) b*(history)|."""
    truth, rival = observable_operators(game), observable_operators(rival_game)
    vectors, errors = truth.initial[None, :], []
    for h in range(game.horizon - 1):
        predicted, vectors = rival.push(vectors, h, h + 1), truth.push(vectors, h, h + 1)
        errors.append(l1(policy.weights(h + 1)[:, None] * (predicted - vectors)))
    return np.array(errors)


def observable_constant(game: POMG, rival_game: POMG) -> Number:
    """1 + sqrt(S) / alpha, for two games that are assumed to be revealing."""
    assume_revealing(game, alpha=0.01)
    assume_revealing(rival_game, alpha=0.01)
    return 1 + tc.sqrt(game.states) / revealing_alpha(rival_game)


@paper.claim(
    "Equation 25",
    tex=r"\sum_{\tau_h} \pi(\tau_h) \|(B_h - B_h^*)(o_h,a_h) \, b^*(\tau_{h-1})\|_1"
    rf" \le \left(1 + \frac{{\sqrt{{S}}}}{{\alpha}}\right) {DISTANCE}",
    reading="repaired: the joint observable operator, without an opponent",
    scope="step",
    uses=["Definition 1"],
    cost=25,
)
@tc.forall(**TWO_POMDPS)
def equation_25_repaired(game: POMG, rival_game: POMG, policy: Policy) -> tc.Relation:
    """In a POMDP that is revealing in one step, the error of the signed operator is at most
    $1 + \\sqrt{S}/\\alpha$ times the distance between the laws.

    Only the product of the channels is visible, so only the product can be bounded.
    """
    constant = observable_constant(game, rival_game)
    distance = l1(player_law(rival_game, [policy]) - player_law(game, [policy]))
    return tc.le(observable_errors(game, rival_game, policy), constant * distance)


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
    reading=RENAMED,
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


@paper.claim(
    "Equation 26",
    tex=rf"\sum_{{o,a}} {ADVERSARY} \le \frac{{\sqrt{{B}}}}{{\sigma_{{\min}}(W_2)}} {DISTANCE},"
    r" \quad h = 1",
    reading="repaired: the world is known, and reveals the opponent's action",
    scope="step",
    cost=20,
)
@tc.forall(
    **without("rival", TWO_STEPS),
    rival_replies=tc.Simplex("H", "S", "S"),
)
def equation_26_repaired(S: int, truth: Relay, rival_replies: Array, policy: Policy) -> tc.Relation:
    """If two relay games share their world, and its move reveals the opponent's action, the
    adversary error before the last step is bounded by the distance between the laws.

    The bound is multiplied through by the singular value.
    """
    rival = replace(truth, replies=rival_replies)
    error = model_errors(rival, truth, policy).adversary[0].sum()
    bound = tc.sqrt(S) * law_distance(truth, rival, policy)
    return tc.le(tc.sigma_min(truth.moves[0]) * error, bound)
