"""Definitions 1 to 3 and equations 1 to 4: what a policy and a deviator are allowed to see."""

from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy, laws, windows
from theorycheck.games.gaps import best_deviation, best_response
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.domains import policies, pomdps, pomgs

from . import paper

#: What the paper's rewards depend on. A claim that holds beyond that can run on more users' games.
SEEN = ("observation", "action")
ANYTHING = ("state", *SEEN)
SIZES = {"S": tc.Size(1, 3), "O": tc.Size(1, 2), "A": tc.Size(2, 3), "H": tc.Size(2, 3)}
ONE_PLAYER = {**SIZES, "game": pomdps("S", "O", "A", "H", rewards_on=SEEN, any_size=True)}
#: The second player only watches.
WATCHED = {**SIZES, "game": pomgs("S", ["O", 2], ["A", 1], "H", rewards_on=SEEN, any_size=True)}
TWO_PLAYERS = {
    "S": tc.Size(1, 3),
    "H": tc.Size(1, 2),
    "O_1": tc.Size(1, 2),
    "O_2": tc.Size(1, 2),
    "A_1": tc.Size(2, 3),
    "A_2": tc.Size(1, 2),
    "game": pomgs("S", ["O_1", "O_2"], ["A_1", "A_2"], "H", rewards_on=ANYTHING, any_size=True),
}

#: The next state is 1 if the action names the state, and otherwise 0.
SCORE = np.eye(2)[[[1, 0], [0, 1]]]
#: A fair hidden bit is guessed at step 0, and the score is shown and paid at step 1.
BLIND_GUESS = {
    "S": 2,
    "O": 2,
    "A": 2,
    "H": 2,
    "game": {
        "initial": [0.5, 0.5],
        "joint_emissions": [[[1, 0], [1, 0]], np.eye(2)],
        "transitions": [SCORE, SCORE],
        "rewards": np.array([0, 0, 0, 0, 0, 0, 1, 1]).reshape(1, 2, 1, 2, 2),
    },
}


def best_private_value(game: POMG) -> Number:
    """The most that the first player can get from its own history, when no other has a choice."""
    anything = [
        uniform_policy(O, A, game.horizon)
        for O, A in zip(game.observations, game.actions, strict=True)
    ]
    return best_deviation(game, anything, 0).value


def best_value(game: windows.WindowGame) -> Number:
    """The first player's value under backward induction."""
    return windows.values(game, windows.equilibrium(game))[0]


def one_policy_is_best_at_every_state(game: POMG) -> tc.Relation:
    best_at = np.array([best_private_value(replace(game, initial=s)) for s in np.eye(game.states)])
    tc.record(best_value_at_each_state=best_at)
    return tc.le(game.initial @ best_at, best_private_value(game))


@paper.claim(
    "Definition 1 (best response)",
    tex=r"\exists \mu^\dagger \; \forall s: \quad V^{\mu^\dagger, \pi_{-i}}_{0,i}(s)"
    r" = \max_{\pi_i} V^{\pi_i, \pi_{-i}}_{0,i}(s)",
    scope="step",
    examples=[BLIND_GUESS],
    expect="refuted",
    cost=30,
)
@tc.forall(**ONE_PLAYER)
def definition_1(game: POMG) -> tc.Relation:
    """One policy is a best response at every hidden state at once, as the text before Definition 1
    says. It would then earn the mean of the states' best values.

    Only that side remark is checked. The definition itself needs the initial distribution alone.
    """
    return one_policy_is_best_at_every_state(game)


@paper.claim(
    "Definition 1 (best response)",
    tex=r"\exists \mu^\dagger \; \forall \pi_i: \quad v_i^{\mu^\dagger, \pi_{-i}}"
    r" \ge v_i^{\pi_i, \pi_{-i}}",
    reading="repaired: best from the initial distribution",
    scope="step",
    cost=30,
)
@tc.forall(**ONE_PLAYER, policy=policies("O", "A", "H"))
def definition_1_repaired(game: POMG, policy: Policy) -> tc.Relation:
    """One policy of the player's own history is a best response from the initial distribution. The
    other claims take $v^\\dagger$ to be its value.
    """
    return tc.ge(laws.values(game, [best_response(game, [policy], 0)]), laws.values(game, [policy]))


@paper.claim(
    "Definition 2 (existence)",
    tex=r"\exists \pi \; \forall s: \quad V^{\dagger, \pi_{-i}}_{0,i}(s) \le V^{\pi}_{0,i}(s)",
    uses=["Definition 1 (best response)"],
    scope="step",
    examples=[BLIND_GUESS],
    expect="refuted",
    cost=30,
)
@tc.forall(**ONE_PLAYER)
def definition_2(game: POMG) -> tc.Relation:
    """Every game has an exact CCE: a policy that no deviation improves at any hidden state. With
    one player it would earn the mean of the states' best values.

    The paper takes existence for granted and does not state it. The approximate form, which is all
    that the theorems use, is stated at the initial distribution and is not affected.
    """
    return one_policy_is_best_at_every_state(game)


@paper.claim(
    "Definition 3 (existence)",
    tex=r"\forall \varepsilon > 0 \; \exists \pi: \quad \max_{\omega_i} v_i^{\omega_i \circ \pi}"
    r" - v_i^\pi < \varepsilon, \quad \omega_{h,i}: \mathcal{S} \times \mathcal{A}_i"
    r" \to \mathcal{A}_i",
    scope="step",
    examples=[BLIND_GUESS],
    expect="refuted",
    cost=20,
)
@tc.forall(**ONE_PLAYER)
def definition_3(game: POMG) -> tc.Relation:
    """Every game has a CE to any accuracy, as the theorems promise, although a modification may
    read the hidden state.

    The left side is what the best modification earns by ignoring the policy, and the right side is
    the most that any policy earns. Their difference is a lower bound on every policy's CE gap.
    A policy here sees observations only, as every output of Algorithm 1 does. The definition is
    sound for policies that read the state, but the theorems' CE clause cannot be met under it.
    """
    return tc.le(best_value(windows.markov_game(game)), best_private_value(game))


def nobody_gains(game: POMG, length: int, concept: str) -> tc.Relation:
    """Solve each stage game on windows of a length, then let a deviator see the joint history."""
    planned = windows.window_game(game, length)
    policy = windows.history_policy(game, planned, windows.equilibrium(planned, concept))
    best = [best_deviation(game, policy, i, concept, "joint").value for i in range(game.players)]
    return tc.le(np.array(best), laws.values(game, policy))


def add_existence(label: str, name: str, concept: str, description: str, **claim: Any) -> None:
    def stage_equilibria_combine(game: POMG) -> tc.Relation:
        return nobody_gains(game, game.horizon, concept)

    stage_equilibria_combine.__doc__ = description
    deviation = (
        r"\max_{\omega_i} v_i^{\omega_i \circ \pi}"
        if concept == "ce"
        else r"v_i^{\dagger, \pi_{-i}}"
    )
    paper.claim(label, name=name, tex=deviation + r" \le v_i^\pi", cost=50, **claim)(
        tc.forall(**TWO_PLAYERS)(stage_equilibria_combine)
    )


add_existence(
    "Definition 2 (existence)",
    "definition_2_repaired",
    "cce",
    "Every game has a correlated policy that no deviation improves from the initial distribution.",
    reading="repaired: at the initial distribution",
    scope="step",
)
add_existence(
    "Definition 3 (existence)",
    "definition_3_repaired",
    "ce",
    "Every game has an exact CE when a modification reads the joint history and the recommended "
    "action, and not the hidden state. The other claims use this reading.",
    reading="repaired: modifications read the history",
    scope="step",
)
for number, concept, reading in (
    (1, "ne", "repaired: observations are shared"),
    (2, "cce", "as printed, with a mediator who sees the joint history"),
    (3, "ce", "as printed, with a mediator who sees the joint history"),
):
    add_existence(
        f"Equation {number}",
        f"equation_{number}_shared",
        concept,
        f"With the true model and no bonus, solving the stage game at every joint history gives an "
        f"exact {concept.upper()}, against a deviator who sees that history too.",
        reading=reading,
        scope="step",
    )


def watched_guess() -> list[dict[str, Any]]:
    """The blind guess, with a second player who sees the bit."""
    game = {
        "initial": [0.5, 0.5],
        "joint_emissions": np.eye(4)[[[0, 1], [0, 2]]],
        "transitions": [SCORE[:, :, None]] * 2,
        "rewards": np.zeros((2, 2, 1, 2, 2, 2, 1)),
    }
    game["rewards"][0, 1, 0, 1] = 1  # type: ignore[index]
    return [{**BLIND_GUESS, "game": game}]


@paper.claim(
    "Equation 1",
    tex=r"\pi_{h,i}(\cdot \mid \tau_h) = \arg\max_{\pi_{h,i}} \left(\mathbb{D}_{\pi_{h,i},"
    r" \pi_{h,-i}} Q_{h,i}\right)(\tau_h) \text{ is a policy of player } i",
    sides=("the planned value", "the best private one"),
    reading="as printed, with the private policies of Section 2",
    scope="step",
    examples=watched_guess,
    expect="refuted",
    cost=30,
)
@tc.forall(**WATCHED)
def equation_1(game: POMG) -> tc.Relation:
    """The policy that equation 1 computes at each joint history is one that the players can run:
    Section 2 lets each see only its own history.

    The second player has a single action. If the first could run the policy, it could not earn more
    from it than from its best private one. The model is the true one, with no bonus.
    """
    return tc.le(best_value(windows.window_game(game, game.horizon)), best_private_value(game))


@paper.claim(
    "Equation 4",
    tex=r"V_{r_h + b(\tau_{h-1}, a_{h-1})} = V_{r_h + b(\tau_h, a_h)}",
    reading="as printed, with no bonus at step 0",
    cost=30,
)
@tc.forall(**ONE_PLAYER, bonus=tc.Real(0, 3, shape=("H", "O", "A")))
def equation_4(game: POMG, bonus: Array) -> tc.Relation:
    """Paying the bonus of a history and its action one step late, as equation 4 does, gives the
    same value and the same choices as paying it at once.

    The late bonus is a constant of its stage game. At step 0 it is undefined, and is left out.
    """
    tree = windows.window_game(game, game.horizon)
    early, late = list(tree.rewards), list(tree.rewards)
    for h in range(game.horizon - 1):
        early[h] = early[h] + bonus[h, tree.labels[h][:, -1]]
        observation, action, _ = tree.labels[h + 1][:, -3:].T
        late[h + 1] = late[h + 1] + bonus[h, observation, action][:, None]
    paid_early, paid_late = replace(tree, rewards=early), replace(tree, rewards=late)
    policy = windows.equilibrium(paid_late)
    values = [windows.values(paid, policy)[0] for paid in (paid_early, paid_late)]
    return tc.eq(np.array(values), best_value(paid_early))
