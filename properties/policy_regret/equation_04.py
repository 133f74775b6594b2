"""Equation 4: folding the opponent into a POMDP on (state, learner's history)."""

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law
from theorycheck.games.policies import open_loop_policy, point_masses, reactive_policy

from . import paper
from .folded_opponent import augmented_law, given_history, given_history_and_state
from .settings import ONE_MODEL, Variables, assume_revealing

KERNEL = (
    r"\mathbb{P}(o_h, s_{h+1} | s_h, \tau_{A,h-1}, a_h)"
    r" = \sum_b \mu^*(b|\tau_{A,h-1}) \, \mathbb{O}^A_h(o_h|s_h) \, T_h(s_{h+1}|s_h,a_h,b)"
)

REVEALING: Variables = ONE_MODEL | {"S": tc.Size(1, 2), "O_A": tc.Size("S", 2)}


def informed_opponent() -> list[Variables]:
    """The opponent sees a fair bit and cancels it; the learner sees it with accuracy 3/4."""
    blurred = np.array([[0.75, 0.25], [0.25, 0.75]])
    exclusive_or = point_masses([[[0, 1]], [[1, 0]]], 2)
    game = POMG(
        initial=np.array([0.5, 0.5]),
        emissions=np.array([blurred, np.eye(2)])[..., None] * np.eye(2)[:, None, :],
        transitions=np.array([exclusive_or] * 2),
        rewards=np.zeros((1,) * 7),
    )
    sizes = {"S": 2, "O_A": 2, "O_B": 2, "A": 1, "B": 2, "H": 2}
    policy, response = open_loop_policy(2, 1, [0, 0]), reactive_policy(np.array([np.eye(2)] * 2))
    return [sizes | {"game": game, "policy": policy, "response": response}]


@paper.claim(
    "Equation 4",
    tex=KERNEL,
    scope="step",
    uses=["Assumption 1"],
    examples=informed_opponent,
    expect="refuted",
    cost=15,
)
@tc.forall(**REVEALING)
def equation_4(game: POMG, policy: Policy, response: Policy) -> tc.Relation:
    """The learner's trajectories keep their law when the opponent is replaced by a rule that sees
    only the learner's history.

    The paper does not define its projected response; here it is the true conditional law of the
    opponent's action given that history. The game is revealing with $\\alpha = 1/10$.
    """
    assume_revealing(game)
    true_law = player_law(game, [policy, response])
    return tc.eq(augmented_law(game, policy, response, given_history), true_law)


@paper.claim(
    "Equation 4",
    tex=r"\min_b P(\tau_A | \text{do}(b_1 = b)) \le P(\tau_A)"
    r" \le \max_b P(\tau_A | \text{do}(b_1 = b))",
    reading="best plea: any rule that sees all that the learner has seen",
    scope="step",
    uses=["Assumption 1"],
    examples=informed_opponent,
    expect="refuted",
    cost=15,
)
@tc.forall(**REVEALING | {"H": tc.Size(2, 2)})
def equation_4_any_rule(game: POMG, policy: Policy, response: Policy) -> list[tc.Relation]:
    """Some rule for the opponent's action, which may see the learner's latest observation and
    action too, gives the learner's trajectories their true law.

    In a game of two steps such a rule mixes the laws under the constant actions. So each true
    probability would have to lie between the least and the greatest of those.
    """
    assume_revealing(game)
    O_B, B = game.observations[1], game.actions[1]
    constants = [open_loop_policy(O_B, B, [b, 0]) for b in range(B)]
    laws = np.array([player_law(game, [policy, constant]) for constant in constants])
    true_law = player_law(game, [policy, response])
    return [tc.le(true_law, laws.max(axis=0)), tc.ge(true_law, laws.min(axis=0))]


@paper.claim(
    "Equation 4",
    tex=KERNEL.replace(r"\mu^*(b|\tau_{A,h-1})", r"\mathbb{P}(b|\tau_{A,h-1},s_h,o_h)"),
    reading="repaired: the rule sees the state and the observation too",
    scope="step",
    uses=["Assumption 1"],
    examples=informed_opponent,
    cost=15,
)
@tc.forall(**ONE_MODEL)
def equation_4_repaired(game: POMG, policy: Policy, response: Policy) -> tc.Relation:
    """The learner's trajectories keep their law when the opponent's action is drawn from its true
    conditional law given the learner's history, the state and the learner's observation.

    That law depends on the world as well as on the opponent, so it does not split into a world
    channel and an adversary channel. Lemma 1 is repaired on another state space.
    """
    true_law = player_law(game, [policy, response])
    return tc.eq(augmented_law(game, policy, response, given_history_and_state), true_law)
