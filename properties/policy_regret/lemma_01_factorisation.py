"""Lemma 1, part 1: the law of the learner's trajectory is a product of small operators."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import forced_law, player_law
from theorycheck.games.operators import HiddenChannels, operator_law, push
from theorycheck.games.policies import deterministic_policy, open_loop_policy
from theorycheck.instances.relays import Relay

from . import paper
from .settings import ONE_MODEL, TWO_RELAYS, Variables, assume_revealing, without

USES = ["Assumption 1", "Definition 1", "Equation 4"]
PRODUCT = r"\mathbb{P}_\xi^\pi(\tau_A) = \mathbf{1}^\top J_H(o_H,a_H) \cdots J_1(o_1,a_1) \, q_0"
SMALL = r", \quad J_h(o,a) \in \mathbb{R}^{O_A \times O_A}"

FOUR_STEPS: Variables = ONE_MODEL | {"S": tc.Size(1, 2), "O_A": tc.Size("S", 2), "H": tc.Size(2, 4)}


def echoing_opponent() -> list[Variables]:
    """Both players see two fair bits, which the opponent then repeats as the next two states."""
    coin = np.full((2, 2), 0.5)
    relay = Relay(
        coin[0], moves=np.array([coin, np.eye(2), np.eye(2)]), replies=np.array([coin] * 4)
    )
    echo = deterministic_policy(2, 2, 4, lambda history, o: history[-1][0] if history else 0)
    sizes = {"S": 2, "O_A": 2, "O_B": 2, "A": 1, "B": 2, "H": 4}
    policy = open_loop_policy(2, 1, [0] * 4)
    return [sizes | {"game": relay.game, "policy": policy, "response": echo}]


def past_by_future(law: Array, game: POMG) -> Array:
    """The law, cut in the middle. For a product of d x d operators its rank is at most d."""
    O_A, A = game.observations[0], game.actions[0]
    return law.reshape((O_A * A) ** (game.horizon // 2), -1)


@paper.claim(
    "Lemma 1 (part 1)",
    tex=PRODUCT + SMALL,
    sides=("the rank", "$O_A$"),
    uses=USES,
    examples=echoing_opponent,
    expect="refuted",
    cost=20,
)
@tc.forall(**FOUR_STEPS)
def factorisation(O_A: int, game: POMG, policy: Policy, response: Policy) -> tc.Relation:
    """The law of the learner's trajectory is a product of $O_A \\times O_A$ operators. If so, the
    matrix of the probabilities of (first half, second half) has rank at most $O_A$. Only the size
    is at stake: the appendix claims just some finite dimension.

    A larger rank rules out every choice of operators, of either sign. The game is revealing in one
    step with $\\alpha = 1/10$.
    """
    assume_revealing(game)
    law = player_law(game, [policy, response])
    return tc.le(tc.rank(past_by_future(law, game)), O_A)


@paper.claim(
    "Lemma 1 (part 1)",
    tex=PRODUCT.replace("= ", r"= \pi(\tau_A) \, ") + SMALL,
    reading="with signed operators, and the learner's action probabilities outside",
    uses=USES,
    examples=lambda: [without("policy", example) for example in echoing_opponent()],
    expect="refuted",
    cost=20,
)
@tc.forall(**without("policy", FOUR_STEPS))
def factorisation_without_the_policy(O_A: int, game: POMG, response: Policy) -> tc.Relation:
    """With the learner's actions forced, the law of its observations is a product of
    $O_A \\times O_A$ operators, as in a revealing POMDP. If so, it has rank at most $O_A$.

    The learner's own memory no longer counts, but the opponent's still does.
    """
    assume_revealing(game)
    forced = forced_law(game).sum(axis=-1) @ response.weights()
    return tc.le(tc.rank(past_by_future(forced, game)), O_A)


@paper.claim(
    "Lemma 1 (part 1)",
    tex=PRODUCT.replace("= ", r"= \pi(\tau_A) \, ") + r", \quad \dim q_h = S (O_B B)^h",
    reading="repaired: operators on the state and the opponent's history",
    uses=["Assumption 1"],
    cost=12,
)
@tc.forall(**ONE_MODEL)
def factorisation_repaired(game: POMG, policy: Policy, response: Policy) -> tc.Relation:
    """The law is a product of nonnegative operators whose dimension grows exponentially with the
    step, times the learner's own action probabilities.

    This is also the author's best plea, since the appendix claims only some finite dimension.
    """
    ends = push(HiddenChannels(game, response), game.initial[None, :], range(game.horizon))
    return tc.eq(player_law(game, [policy, response]), policy.weights() * ends.sum(axis=1))


@paper.claim(
    "Lemma 1 (part 1)",
    tex=PRODUCT + r", \quad J_h = G_h W_h \in \mathbb{R}_+^{O_A \times O_A}",
    reading="repaired: on relay games only",
    cost=12,
)
@tc.forall(**without("rival", TWO_RELAYS))
def factorisation_of_a_relay(truth: Relay, policy: Policy) -> tc.Relation:
    """In a relay game the law is a product of operators $G W$ of the printed shapes, with $W$ the
    world's move and $G$ the opponent's reply.

    This is why the later results are checked as printed on relay games.
    """
    return tc.eq(operator_law(truth, policy), player_law(truth.game, [policy, truth.response]))
