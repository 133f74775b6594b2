"""Lemma 4: the optimistic value is at least any comparator's, in every data round."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .optimistic_play import ANY_BATCHES, data_rounds, episodes


@paper.claim(
    "Lemma 4",
    tex=r"V^{\pi, \mathcal R_t([\pi]^t)}(\xi^*) \le V^{\pi_j, \mathcal R(\pi_j)}(\xi_j)",
    uses=["Corollary 2", "Assumption 1"],
    cost=10,
)
@tc.forall(**ANY_BATCHES)
def lemma_4(
    wins: Array, replies: Array, H: int, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """While the truth is in the confidence set, the optimistic value of a batch is at least what
    any comparator would earn in each of the batch's data rounds.

    As in the proof, data rounds come after a warm-up, in the first batch too. The opponent answers
    one of the learner's last $m$ actions.
    """
    rounds = data_rounds(episodes(wins, replies, H, m, n, padding, kept))
    best = np.array([episode.comparators.max() for episode in rounds])
    return tc.le(best, np.array([episode.promised for episode in rounds]))
