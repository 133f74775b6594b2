"""Equation 2: policy regret is at most what the optimistic models promise beyond the earnings."""

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .optimistic_play import ANY_BATCHES, data_rounds, episodes, hard_runs, regret


@paper.claim(
    "Equation 2",
    tex=r"PR(T) \le \sum_j \sum_{t \in \mathrm{Batch}_j} \left(V^{\pi_j, \mathcal R(\pi_j)}(\xi_j)"
    r" - V^{\pi_j, \mathcal R_t}(\xi^*)\right)",
    scope="step",
    uses=["Lemma 4"],
    examples=hard_runs,
    cost=10,
)
@tc.forall(**ANY_BATCHES)
def equation_2(
    wins: Array, replies: Array, H: int, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """Policy regret is at most the sum of the optimistic values minus the earned ones.

    Both sides count the data rounds, since Remark 4 pays for the warm-ups separately. The opponent
    answers one of the learner's last $m$ actions, and a confidence set is any that holds the truth.
    """
    rounds = data_rounds(episodes(wins, replies, H, m, n, padding, kept))
    return tc.le(regret(rounds), sum(episode.promised - episode.earned for episode in rounds))
