"""Equation 3: policy regret is at most H times the errors in the optimistic models' laws."""

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .optimistic_play import ANY_BATCHES, data_rounds, episodes, hard_runs, regret
from .settings import l1


@paper.claim(
    "Equation 3",
    tex=r"PR(T) \le H \sum_j n_j \|P^{\pi_j}_{\xi_j} - P^{\pi_j}_{\xi^*}\|_1",
    scope="step",
    uses=["Equation 2", "Lemma 5", "Remark 4 (warm-ups)"],
    examples=hard_runs,
    cost=10,
)
@tc.forall(**ANY_BATCHES)
def equation_3(
    wins: Array, replies: Array, H: int, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """Policy regret is at most $H$ times the summed distances between the optimistic and the true
    laws.

    Both sides count the data rounds, since Remark 4 pays for the warm-ups separately. The opponent
    answers one of the learner's last $m$ actions, and a confidence set is any that holds the truth.
    """
    rounds = data_rounds(episodes(wins, replies, H, m, n, padding, kept))
    distances = sum(l1(episode.promised_law - episode.settled_law) for episode in rounds)
    return tc.le(regret(rounds), H * distances)
