"""Remark 4: the opponent settles during a warm-up, and what is then left of the regret."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .optimistic_play import ANY_BATCHES, ONE_BATCH, data_rounds, episodes, hard_runs, regret
from .settings import Variables


@paper.claim(
    "Remark 4 (warm-ups)",
    tex=r"\mathcal R_t = \mathcal R_{\xi^*}(\pi_j) \text{ on data rounds}, \quad"
    r" PR_{\mathrm{all}}(T) \le PR_{\mathrm{data}}(T) + H (m - 1) K",
    uses=["Assumption 1"],
    examples=hard_runs,
    cost=12,
)
@tc.forall(**ANY_BATCHES)
def remark_4_warm_ups(
    wins: Array, replies: Array, H: int, m: int, n: int, padding: int, K: int, kept: Array
) -> list[tc.Relation]:
    """The opponent has settled in every data round, and counting the warm-ups adds at most
    $H (m - 1) K$ to the regret.

    The opponent answers one of the learner's last $m$ actions. As the remark says, the first batch
    has a warm-up too.
    """
    played = episodes(wins, replies, H, m, n, padding, kept)
    rounds = data_rounds(played)
    earned, settled = np.array([[episode.earned, episode.settled] for episode in rounds]).T
    return [tc.le(regret(played) - regret(rounds), H * (m - 1) * K), tc.eq(earned, settled)]


def wrong_about_the_opponent() -> list[Variables]:
    """The world is known. The rival expects a generous answer to action 1, which never comes."""
    wins = [[1 / 2, 1 / 2], [0, 1]]
    replies = [[[1, 0], [1, 0]], [[1, 0], [0, 1]]]
    return [{"H": 2, "m": 1, "n": 1, "wins": [wins, wins], "replies": replies, "padding": 0}]


@paper.claim(
    "Remark 4 (the display)",
    tex=r"PR(T) \le \sum_j n_j \left(V^{\pi_j, \mathcal R_{\xi^*}(\pi_j)}(\xi_j)"
    r" - V^{\pi_j, \mathcal R_{\xi^*}(\pi_j)}(\xi^*)\right)",
    sides=("the regret", "the bound"),
    uses=["Equation 2", "Assumption 1"],
    expect="refuted",
    examples=wrong_about_the_opponent,
    cost=6,
)
@tc.forall(**ONE_BATCH)
def remark_4(wins: Array, replies: Array, H: int, m: int, n: int, padding: int) -> tc.Relation:
    """On the data rounds, policy regret is at most the optimistic world's overestimate against the
    true opponent. This is a misprint of one subscript: equation 3 has the model's own opponent.

    A model that knows the world, and is wrong about the opponent alone, makes the right side 0.
    """
    rounds = data_rounds(episodes(wins, replies, H, m, n, padding))
    return tc.le(regret(rounds), sum(episode.hybrid - episode.settled for episode in rounds))


@paper.claim(
    "Remark 4 (the display)",
    tex=r"PR(T) \le \sum_j n_j \left(V^{\pi_j, \mathcal R_{\xi_j}(\pi_j)}(\xi_j)"
    r" - V^{\pi_j, \mathcal R_{\xi^*}(\pi_j)}(\xi^*)\right)",
    reading="repaired: the optimistic model has its own opponent",
    uses=["Equation 2", "Assumption 1"],
    examples=hard_runs,
    cost=10,
)
@tc.forall(**ANY_BATCHES)
def remark_4_repaired(
    wins: Array, replies: Array, H: int, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """On the data rounds, policy regret is at most the optimistic model's overestimate."""
    rounds = data_rounds(episodes(wins, replies, H, m, n, padding, kept))
    return tc.le(regret(rounds), sum(episode.promised - episode.settled for episode in rounds))
