"""Algorithm 1's episodes on a small game with an adaptive opponent, for the claims of Appendix B.

The game has H = 2 and is fully observed. Both players act once, and the learner wins 1 with chance
wins[model, a, b]. The opponent picks one of the learner's last m actions at random and answers it
by replies[model, action]: it is linear, and posterior-Lipschitz with L <= 1. Until m episodes have
been played, it remembers the action `padding`. Model 0 is the truth, and policy i plays action i.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

H = 2

#: A single batch plans on the whole class, so it is a run of the algorithm whatever the data.
ONE_BATCH: dict[str, Any] = {
    "models": tc.Size(1, 3),
    "m": tc.Size(1, 4),
    "n": tc.Size(1, 3),
    "wins": tc.Real(0, 1, shape=("models", 2, 2)),
    "replies": tc.Simplex("models", 2, 2),
    "padding": tc.Index(2),
}

#: `kept` says which rivals each confidence set holds. That covers all runs that keep the truth.
ANY_BATCHES: dict[str, Any] = {
    **ONE_BATCH,
    "K": tc.Size(1, 3),
    "kept": tc.Index(2, shape=("K", "models")),
}


@dataclass(frozen=True)
class Episode:
    policy: int
    warm_up: bool
    #: The true value of the episode, and that of each comparator had it been played all along.
    earned: Number
    comparators: Array
    #: The policy's value against a settled opponent: in the optimistic model, in the truth, and in
    #: the optimistic world with the true opponent.
    promised: Number
    settled: Number
    hybrid: Number


def episodes(
    wins: Array,
    replies: Array,
    m: int,
    n: int,
    padding: int,
    kept: Array | None = None,
    initial_policy: int | None = None,
) -> list[Episode]:
    """Batches of n episodes. The first is warmed up unless it plays `initial_policy`."""
    payoffs = wins @ replies.transpose(0, 2, 1)  # model, own action, remembered action
    steady = payoffs[:, [0, 1], [0, 1]]
    played: list[Episode] = []
    window, current = [padding] * m, initial_policy
    for members in [[1] * len(wins)] if kept is None else kept:
        pairs = [(i, a) for i in range(len(wins)) for a in range(2) if i == 0 or members[i]]
        model, policy = max(pairs, key=lambda pair: steady[pair])
        hybrid = wins[model, policy] @ replies[0, policy]
        warm_ups, current = (0 if policy == current else m - 1), policy
        for i in range(warm_ups + n):
            window = [*window[1:], policy]
            padded = max(m - 1 - len(played), 0)
            episode = Episode(
                policy,
                warm_up=i < warm_ups,
                earned=payoffs[0, policy, window].sum() / m,
                comparators=(padded * payoffs[0, :, padding] + (m - padded) * steady[0]) / m,
                promised=steady[model, policy],
                settled=steady[0, policy],
                hybrid=hybrid,
            )
            played.append(episode)
    return played


def data_rounds(played: list[Episode]) -> list[Episode]:
    return [episode for episode in played if not episode.warm_up]


def regret(played: list[Episode]) -> Number:
    """The policy regret over these episodes."""
    return np.sum([episode.comparators - episode.earned for episode in played], axis=0).max()


def warm_up_cost(played: list[Episode]) -> int:
    """H (m - 1) for each switch of policy, the first policy counting as one."""
    return H * sum(episode.warm_up for episode in played)


def slow_to_notice() -> list[dict[str, Any]]:
    """Both policies are worth 1/2 in the end, but policy 1 wins until the opponent has noticed."""
    wins = [[[1 / 2, 0], [1, 1 / 2]]]
    return [{"m": 3, "n": 1, "wins": wins, "replies": [np.eye(2)], "padding": 0}]
