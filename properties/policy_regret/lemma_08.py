"""Lemma 8: the next observation's law is Lipschitz in the operator of that step."""

from dataclasses import replace

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.model_errors import model_errors
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import twin_pair

from . import paper
from .settings import TWO_MODELS, TWO_RELAYS, Variables, hidden_errors, on_relays

BOUND = (
    r"\|p_{\xi^*}(\cdot|\tau_{h-1};\pi) - p_\xi(\cdot|\tau_{h-1};\pi)\|_1"
    r" \le \|(J_h - J_h^*) \, q^*_{h-1}\|_1"
)


def different_first_replies() -> list[Variables]:
    """One world, in which the opponent's first action decides what the learner sees next."""
    truth, twin = twin_pair()
    replies = truth.replies.copy()
    replies[0] = twin.replies[0]
    return [on_relays(truth, replace(truth, replies=replies))]


@paper.claim(
    "Lemma 8",
    tex=BOUND,
    uses=["Lemma 1"],
    examples=different_first_replies,
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS)
def lemma_8(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """After any history, two models' laws of the next observation and action differ by at most the
    error of that step's operator on the true state vector. A failure is minor: no proof cites it.

    The proof gives the rival the true state vector, but the rival conditions on its own. Models
    that differ only at an earlier step make the right side 0, so no constant helps. Only histories
    that both models allow are counted. If $p_\\xi$ were defined from the true vector, the lemma
    would be the triangle inequality, but Proposition 2 needs the real conditional law.
    """
    errors = model_errors(rival, truth, policy)
    return tc.le(errors.prediction[errors.defined], errors.operator[errors.defined])


@paper.claim(
    "Lemma 8",
    tex=BOUND + r" + \|q_{h-1} - q^*_{h-1}\|_1",
    reading="repaired: plus the gap between the two state vectors",
    cost=15,
)
@tc.forall(**TWO_MODELS)
def lemma_8_repaired(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """Two models' laws of the next observation and action differ by at most the operator error plus
    the distance between their state vectors.
    """
    errors = hidden_errors(game, response, rival_game, rival_response, policy)
    possible = errors.defined
    return tc.le(errors.prediction[possible], errors.operator[possible] + errors.belief[possible])
