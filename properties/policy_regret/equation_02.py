"""Equations 2 and 3 and Remark 4: policy regret in terms of the optimistic models."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .optimistic_play import (
    ANY_BATCHES,
    ONE_BATCH,
    Episode,
    H,
    data_rounds,
    episodes,
    regret,
    slow_to_notice,
    warm_up_cost,
)

OVERESTIMATE = (
    r"\sum_j \sum_{t \in \mathrm{Batch}_j} \left(V^{\pi_j, \mathcal R(\pi_j)}(\xi_j)"
    r" - V^{\pi_j, \mathcal R_t}(\xi^*)\right)"
)
DISTANCE = r"\sum_j n_j \|P^{\pi_j}_{\xi_j} - P^{\pi_j}_{\xi^*}\|_1"
WARM_UPS = r"H (m - 1) \cdot \text{switches}"
ALL_EPISODES = "as printed, with the warm-up episodes counted in the regret"
DATA_ONLY = "best plea: regret counts only the data rounds"
WITH_WARM_UPS = "repaired: add H (m - 1) for each switch"


def overestimate(played: list[Episode]) -> Number:
    return sum(episode.promised - episode.earned for episode in played)


def distance(played: list[Episode]) -> Number:
    """The laws differ only in the chance of a win, which is the value."""
    return sum(2 * abs(episode.promised - episode.settled) for episode in data_rounds(played))


@paper.claim(
    "Equation 2",
    tex=rf"PR(T) \le {OVERESTIMATE}",
    reading=ALL_EPISODES,
    scope="step",
    uses=["Lemma 4"],
    expect="refuted",
    examples=slow_to_notice,
    cost=6,
)
@tc.forall(**ONE_BATCH)
def equation_2(wins: Array, replies: Array, m: int, n: int, padding: int) -> tc.Relation:
    """Policy regret over all episodes is at most the sum of the optimistic values minus the earned
    ones. A failure is minor: it comes from the warm-ups, whose cost Remark 4 adds afterwards.

    The right side is the larger of the sums with and without the warm-up rounds. The opponent
    starts out remembering the policy `padding`, a choice that Assumption 1 leaves open.
    """
    played = episodes(wins, replies, m, n, padding)
    return tc.le(regret(played), max(overestimate(played), overestimate(data_rounds(played))))


@paper.claim(
    "Equation 2",
    tex=rf"PR(T) \le {OVERESTIMATE}",
    reading=DATA_ONLY,
    scope="step",
    uses=["Lemma 4"],
    cost=8,
)
@tc.forall(**ANY_BATCHES)
def equation_2_on_data_rounds(
    wins: Array, replies: Array, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """Over the data rounds alone, policy regret is at most the sum of the optimistic values minus
    the earned ones."""
    played = data_rounds(episodes(wins, replies, m, n, padding, kept))
    return tc.le(regret(played), overestimate(played))


@paper.claim(
    "Equation 2",
    tex=rf"PR(T) \le {OVERESTIMATE} + {WARM_UPS}",
    reading=WITH_WARM_UPS,
    scope="step",
    uses=["Lemma 4"],
    cost=8,
)
@tc.forall(**ANY_BATCHES)
def equation_2_repaired(
    wins: Array, replies: Array, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """Equation 2 holds over all episodes once each warm-up is paid for, the first included."""
    played = episodes(wins, replies, m, n, padding, kept)
    return tc.le(regret(played), overestimate(data_rounds(played)) + warm_up_cost(played))


@paper.claim(
    "Equation 3",
    tex=rf"PR(T) \le H {DISTANCE}",
    reading=ALL_EPISODES,
    scope="step",
    uses=["Equation 2", "Remark 4", "Lemma 5"],
    expect="refuted",
    examples=slow_to_notice,
    cost=6,
)
@tc.forall(**ONE_BATCH)
def equation_3(wins: Array, replies: Array, m: int, n: int, padding: int) -> tc.Relation:
    """Policy regret over all episodes is at most H times the distances between the optimistic and
    the true laws. A failure is minor: it comes from the warm-ups, which the final proof adds.

    As in equation 2, the opponent starts out remembering the policy `padding`.
    """
    played = episodes(wins, replies, m, n, padding)
    return tc.le(regret(played), H * distance(played))


@paper.claim(
    "Equation 3",
    tex=rf"PR(T) \le H {DISTANCE}",
    reading=DATA_ONLY,
    scope="step",
    uses=["Lemma 4", "Lemma 5"],
    cost=8,
)
@tc.forall(**ANY_BATCHES)
def equation_3_on_data_rounds(
    wins: Array, replies: Array, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """Over the data rounds alone, policy regret is at most H times the distances between the
    optimistic and the true laws."""
    played = data_rounds(episodes(wins, replies, m, n, padding, kept))
    return tc.le(regret(played), H * distance(played))


@paper.claim(
    "Equation 3",
    tex=rf"PR(T) \le \frac H2 {DISTANCE} + {WARM_UPS}",
    reading=WITH_WARM_UPS,
    scope="step",
    uses=["Lemma 4", "Lemma 5"],
    cost=8,
)
@tc.forall(**ANY_BATCHES)
def equation_3_repaired(
    wins: Array, replies: Array, m: int, n: int, padding: int, kept: Array
) -> tc.Relation:
    """Equation 3 holds over all episodes once each warm-up is paid for, and H/2 is enough."""
    played = episodes(wins, replies, m, n, padding, kept)
    return tc.le(regret(played), H / 2 * distance(played) + warm_up_cost(played))


def wrong_about_the_opponent() -> list[dict[str, Any]]:
    """The world is known. The rival expects a generous answer to action 1, which never comes."""
    wins = [[1 / 2, 1 / 2], [0, 1]]
    replies = [[[1, 0], [1, 0]], [[1, 0], [0, 1]]]
    return [{"m": 1, "n": 1, "wins": [wins, wins], "replies": replies, "padding": 0}]


@paper.claim(
    "Remark 4",
    tex=r"PR(T) \le \sum_j n_j \left(V^{\pi_j, \mathcal R_{\xi^*}(\pi_j)}(\xi_j)"
    r" - V^{\pi_j, \mathcal R_{\xi^*}(\pi_j)}(\xi^*)\right) + H (m - 1) K",
    uses=["Equation 2", "Assumption 1"],
    expect="refuted",
    examples=wrong_about_the_opponent,
    cost=6,
)
@tc.forall(**ONE_BATCH)
def remark_4(wins: Array, replies: Array, m: int, n: int, padding: int) -> tc.Relation:
    """Policy regret is at most the optimistic world's overestimate, measured against the true
    opponent, plus the warm-ups. That opponent is probably a misprint: equation 3 has the
    model's."""
    played = episodes(wins, replies, m, n, padding)
    gaps = [episode.hybrid - episode.settled for episode in data_rounds(played)]
    return tc.le(regret(played), np.sum(gaps) + H * (m - 1))


@paper.claim(
    "Remark 4",
    tex=r"PR(T) \le \sum_j n_j \left(V^{\pi_j, \mathcal R_{\xi_j}(\pi_j)}(\xi_j)"
    r" - V^{\pi_j, \mathcal R_{\xi^*}(\pi_j)}(\xi^*)\right) + H (m - 1) K",
    reading="repaired: the optimistic model has its own opponent",
    uses=["Lemma 4", "Assumption 1"],
    cost=8,
)
@tc.forall(**ANY_BATCHES)
def remark_4_repaired(
    wins: Array, replies: Array, m: int, n: int, padding: int, kept: Array
) -> list[tc.Relation]:
    """The opponent has settled in every data round, and policy regret is at most the optimistic
    model's overestimate plus the warm-ups."""
    played = episodes(wins, replies, m, n, padding, kept)
    earned, settled, promised = np.array(
        [[episode.earned, episode.settled, episode.promised] for episode in data_rounds(played)]
    ).T
    bound = (promised - settled).sum() + H * (m - 1) * len(kept)
    return [tc.eq(earned, settled), tc.le(regret(played), bound)]
