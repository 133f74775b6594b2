"""Definition 4: low-rank games, and how large their rank must be."""

from itertools import product
from typing import Any

import numpy as np
import sympy

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG
from theorycheck.games.structure import history_ranks, observation_ranks
from theorycheck.instances.domains import pomdps

from . import paper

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
    "Definition 4 (every triple)",
    """If the product were asked for at every triple, d would be the number of pairs of a history
    and an action, since no two pairs share a next history. The paper restricts the definition to
    valid triples just to avoid this, so it is no error of the definition. But only this reading
    makes Q linear in the feature, as the proofs take it to be.""",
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
    tex=r"\operatorname{rank} \left[\mathbb{P}_h(o' \mid \tau, a)\right] \le |\mathcal{S}|",
    reading="repaired: mu depends on the next observation only",
    scope="step",
    cost=16,
)
@tc.forall(**DYNAMICS)
def definition_4_repaired(game: POMG, S: int) -> tc.Relation:
    """The law of the next observation, given the history and the action, has a rank of at most the
    number of hidden states, whatever the horizon.
    """
    return tc.le(max(observation_ranks(game)), S)
