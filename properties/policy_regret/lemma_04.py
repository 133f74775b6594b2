"""Lemma 4: the optimistic value is at least any comparator's, in every data round."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .optimistic_play import ANY_BATCHES, ONE_BATCH, Episode, data_rounds, episodes, slow_to_notice

TEX = r"V^{\pi, \mathcal R_t([\pi]^t)}(\xi^*) \le V^{\pi_j, \mathcal R(\pi_j)}(\xi_j)"


def optimism(played: list[Episode]) -> tc.Relation:
    rounds = data_rounds(played)
    best = np.array([episode.comparators.max() for episode in rounds])
    return tc.le(best, np.array([episode.promised for episode in rounds]))


@paper.claim("Lemma 4", tex=TEX, uses=["Corollary 2", "Assumption 1"], cost=8)
@tc.forall(**ANY_BATCHES)
def lemma_4(wins: Array, replies: Array, m: int, n: int, padding: int, kept: Array) -> tc.Relation:
    """While the truth is in the confidence set, the optimistic value of a batch is at least what
    any comparator would earn in each of the batch's data rounds.

    As in the proof, data rounds come after a warm-up, in the first batch too.
    """
    return optimism(episodes(wins, replies, m, n, padding, kept))


@paper.claim(
    "Lemma 4 (first batch)",
    tex=TEX,
    reading="with the warm-up rule of Algorithm 1",
    scope="step",
    expect="refuted",
    uses=["Algorithm 1"],
    examples=lambda: [{**game, "initial_policy": 0} for game in slow_to_notice()],
    cost=6,
)
@tc.forall(**ONE_BATCH, initial_policy=tc.Index(2))
def lemma_4_without_a_first_warm_up(
    wins: Array, replies: Array, m: int, n: int, padding: int, initial_policy: int
) -> tc.Relation:
    """Lemma 4 also holds when line 9 skips the first warm-up, because the first optimistic policy
    happens to be the arbitrary initial one.

    Data rounds then begin before episode m, when the opponent has not settled on the comparator.
    Assumption 1 leaves its response to such short blocks open; here it pads them with one policy.
    """
    return optimism(episodes(wins, replies, m, n, padding, initial_policy=initial_policy))
