"""Equation 25: the world error shows in the predictions."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law
from theorycheck.games.model_errors import model_errors
from theorycheck.games.revealing import observable_operators
from theorycheck.instances.domains import policies
from theorycheck.instances.relays import Relay

from . import paper
from .faint_signal import faint_pomdp, on_faint_pomdps
from .settings import POMDPS, TWO_RELAYS, assume_revealing, l1
from .twin_relays import TWO_STEPS, coin_twins, errors_under_renamings, law_distance, renamed_twins

USES = ["Lemma 1", "Definition 1", "Proposition 3 (pseudo-inverse bound)"]
WORLD = r"\|(W_h^\theta - W_h^{\theta^*}) \, q\|_1"
PREDICTION = r" \le C(\alpha_\kappa) \|p_{\xi^*} - p_\xi\|_1"
DISTANCE = r"\|\mathbb{P}^\pi_\xi - \mathbb{P}^\pi_{\xi^*}\|_1"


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
    reading="best plea: up to a renaming of the opponent's actions, against the whole law",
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


@paper.claim(
    "Equation 25",
    tex=r"\sum_{\tau_h} \pi(\tau_h) \|(B_h - B_h^*)(o_h,a_h) \, b^*(\tau_{h-1})\|_1"
    rf" \le \left(1 + \frac{{\sqrt{{S}}}}{{\alpha}}\right) {DISTANCE}",
    reading="repaired: the joint observable operator, without an opponent",
    scope="step",
    uses=["Definition 1"],
    examples=lambda: [
        on_faint_pomdps() | {"game": faint_pomdp(0.001), "rival_game": faint_pomdp()}
    ],
    cost=25,
)
@tc.forall(
    S=tc.Size(1, 8),
    O=tc.Size("S", 10),
    A=tc.Size(1, 2),
    H=tc.Size(2, lambda O: 3 if O <= 3 else 2),
    game=POMDPS,
    rival_game=POMDPS,
    policy=policies("O", "A", "H"),
    alpha=tc.Real(0.01, 1),
)
def equation_25_repaired(
    S: int, game: POMG, rival_game: POMG, policy: Policy, alpha: Number
) -> tc.Relation:
    """Between two POMDPs that are $\\alpha$-revealing in one step, the error of the signed operator
    is at most $1 + \\sqrt{S}/\\alpha$ times the distance between the laws.

    Only the product of the channels is visible, so only the product can be bounded. The error never
    exceeds that constant, so the bound would be true without the distance too.
    """
    assume_revealing(game, alpha)
    assume_revealing(rival_game, alpha)
    distance = l1(player_law(rival_game, [policy]) - player_law(game, [policy]))
    return tc.le(observable_errors(game, rival_game, policy), (1 + tc.sqrt(S) / alpha) * distance)
