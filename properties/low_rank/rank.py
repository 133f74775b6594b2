"""Definition 4 and Lemma 22: how large the rank must be, and the norm of the values."""

from itertools import product
from typing import Any

import numpy as np
import sympy

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, windows
from theorycheck.games.structure import history_ranks, observation_ranks
from theorycheck.instances.domains import pomdps

from . import paper
from .equilibrium_notions import ANYTHING

paper.note(
    "Definition 4 (embedding)",
    "No reading makes d both small and useful. To the letter, the product is asked for only where "
    "the next history extends the pair, and the norm bound sums over all histories: then d is at "
    "least a quarter of the number of pairs. With the norm bound taken history by history, every "
    "game has d = 1, with a constant feature. With the product asked for everywhere, d is the "
    "number of pairs. If mu depends on the next observation only, d is at most the number of "
    "states, but Q is not linear in the feature. The claims use this last reading, the observation "
    "rank, unless they say otherwise. Rewards may depend on the joint observation and action, as "
    "they do in the paper's value functions.",
    tex=r"\mathcal{P}_h(\tau' \mid \tau, a) = \langle \phi_h(\tau, a), \mu_h(\tau') \rangle",
)
paper.note(
    "Assumption 1",
    "Definition 4 gives every feature a norm of at least 1 / sqrt(d). So this assumption forces d "
    "to be at least A times the root of the number of histories, which rules out a low rank.",
    tex=r"\sum_\tau \left(\sum_a \|\phi(\tau, a)\|_2\right)^2 \le d",
    uses=["Definition 4 (embedding)"],
)

SIZES = {"S": tc.Size(1, 3), "O": tc.Size(1, 3), "A": tc.Size(2, 3), "H": tc.Size(2, 4)}
DYNAMICS = {**SIZES, "game": pomdps("S", "O", "A", "H", rewards_on=(), any_size=True)}


def nothing_happens(k: int) -> dict[str, Any]:
    """One state, one observation and two actions, for k + 1 steps."""
    H = k + 1
    game = {
        "initial": [1],
        "joint_emissions": np.ones((H, 1, 1)),
        "transitions": np.ones((H, 1, 2, 1)),
    }
    return {"S": 1, "O": 1, "A": 2, "H": H, "game": game}


@paper.claim(
    "Definition 4 (small rank)",
    tex=r"d \text{ does not grow with } (|\mathcal{O}||\mathcal{A}|)^h",
    scope="step",
    family=nothing_happens,
    argued="that the norm bound forces d to be at least a quarter of the number of pairs",
    expect="suspicious",
    cost=10,
)
@tc.forall(**DYNAMICS)
def definition_4(game: POMG) -> tc.Relation:
    """The rank d of Definition 4 does not grow with the horizon, as the text before it says.

    The left side is a quarter of the number of pairs of a history and an action that can occur.
    For each pair, the sum of mu over its next histories has a norm of at least 1. Some subset of
    such vectors has a sum of squared norm at least a quarter of their number, and Definition 4
    bounds that by d. So no game with two actions has a small rank over a long horizon.
    """
    return tc.lesssim(max(history_ranks(game)) / 4, 1, depends_on=["S", "O", "A"])


def mean_square_of_a_subset_sum() -> Any:
    """For four numbers, the mean squared subset sum is (sum of squares + square of sum) / 4."""
    m = sympy.symbols("m:4")
    subsets = list(product(range(2), repeat=4))
    squares = [sum(x * kept for x, kept in zip(m, subset, strict=True)) ** 2 for subset in subsets]
    return 4 * sum(squares) - len(subsets) * (sum(x**2 for x in m) + sum(m) ** 2)


@paper.claim(
    "Definition 4 (subset sums)",
    tex=r"\max_{g \in \{0, 1\}^K} \left\|\sum_k g_k m_k\right\|^2 \ge \frac{1}{4} \sum_k \|m_k\|^2",
    reading="a step of this audit, not of the paper",
    scope="step",
    proof=mean_square_of_a_subset_sum,
    cost=3,
)
@tc.forall(K=tc.Size(1, 8), d=tc.Size(1, 4), m=tc.Real(-1, 1, shape=("K", "d")))
def subset_sums(K: int, m: Array) -> tc.Relation:
    """Some subset of any vectors has a sum whose squared norm is at least a quarter of their total
    squared norm. This is what makes the rank of Definition 4 large.
    """
    subsets = np.arange(2**K)[:, None] // 2 ** np.arange(K) % 2
    return tc.ge(((subsets @ m) ** 2).sum(axis=1).max(), (m**2).sum() / 4)


@paper.claim(
    "Definition 4 (small rank)",
    tex=r"\operatorname{rank} \left[\mathcal{P}_h(\tau' \mid \tau, a)\right]"
    r" \le |\mathcal{S}| |\mathcal{O}| |\mathcal{A}|",
    reading="every triple factorises, which the proofs need and the definition does not ask",
    scope="step",
    expect="refuted",
    cost=10,
)
@tc.forall(**DYNAMICS)
def definition_4_all_triples(game: POMG, S: int, O: int, A: int) -> tc.Relation:
    """The matrix of transitions between histories has a rank of at most the number of states,
    observations and actions multiplied together.

    The paper restricts Definition 4 to valid triples just to avoid this rank, and does not state
    the bound. But only this reading makes Q linear in the feature, as the proofs take it to be.
    """
    return tc.le(max(history_ranks(game)), S * O * A)


@paper.claim(
    "Definition 4 (small rank)",
    tex=r"\operatorname{rank} \left[\mathbb{P}_h(o' \mid \tau, a)\right] \le |\mathcal{S}|",
    reading="repaired: mu depends on the next observation only",
    scope="step",
    cost=16,
)
@tc.forall(**DYNAMICS)
def definition_4_repaired(game: POMG) -> tc.Relation:
    """The law of the next observation, given the history and the action, has a rank of at most the
    number of hidden states, whatever the horizon.
    """
    return tc.le(max(observation_ranks(game)), game.states)


def value_norms(game: POMG) -> tuple[Array, Number]:
    """The l2 norm of the optimal values at each step, and a lower bound on any admissible d.

    The optimal policy has the largest value at every history, so it stands for all policies.
    """
    tree = windows.window_game(game, game.horizon)
    values = windows.state_values(tree, windows.equilibrium(tree))
    from_features = game.actions[0] * tc.sqrt(max(len(labels) for labels in tree.labels))
    from_rewards = max((reward.sum(axis=-1) ** 2).sum() for reward in tree.rewards)
    return np.array([tc.norm(V[0]) for V in values]), tc.maximum(from_features, from_rewards)


VALUED = {
    **SIZES,
    "H": tc.Size(2, 3),
    "game": pomdps("S", "O", "A", "H", rewards_on=ANYTHING, any_size=True),
}


@paper.claim(
    "Lemma 22",
    tex=r"\|V^\pi_{h,i}\|_2 \le 2d + 2H^2 d^2",
    uses=["Assumption 1", "Definition 4 (embedding)"],
    cost=20,
)
@tc.forall(**VALUED)
def lemma_22(game: POMG) -> tc.Relation:
    """Under Assumption 1, the l2 norm of any policy's values, over all histories of a step, is at
    most $2d + 2H^2 d^2$.

    d is a lower bound on the rank of any embedding that meets Definition 4 and Assumption 1. The
    lemma holds because that rank is so large. Its proof bounds the squared norm, and takes Q to be
    linear in the feature, which Definition 4 does not give.
    """
    norms, d = value_norms(game)
    H = game.horizon - 1
    return tc.le(norms, 2 * d + 2 * H**2 * d**2)


@paper.claim(
    "Lemma 22",
    tex=r"\|V^\pi_{h,i}\|_2 \le (H + 1)\, d / A",
    reading="sharpened to the order H d that Theorem 23 relies on",
    uses=["Assumption 1", "Definition 4 (embedding)"],
    cost=20,
)
@tc.forall(**VALUED)
def lemma_22_sharpened(game: POMG) -> tc.Relation:
    """Under Assumption 1, the l2 norm of any policy's values is at most $(H + 1) d / A$."""
    norms, d = value_norms(game)
    return tc.le(norms, game.horizon * d / game.actions[0])
