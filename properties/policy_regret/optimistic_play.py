"""Algorithm 1's episodes on a small game with an adaptive opponent, for the claims of Appendix B.

The game is fully observed. Both players act once, and with chance wins[model, a, b] the learner
then earns 1 at each of the other H - 1 steps. The opponent picks one of the learner's last m
actions at random and answers it by replies[model, action]: it is linear, and posterior-Lipschitz
with L <= 1. Until m episodes have been played, it remembers the action `padding`. Model 0 is the
truth, and policy i plays action i.
"""

from dataclasses import dataclass

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from .settings import Variables

#: A single batch plans on the whole class, so it is a run of the algorithm whatever the data.
ONE_BATCH: Variables = {
    "models": tc.Size(1, 3),
    "H": tc.Size(2, 12),
    "m": tc.Size(1, 4),
    "n": tc.Size(1, 3),
    "wins": tc.Real(0, 1, shape=("models", 2, 2)),
    "replies": tc.Simplex("models", 2, 2),
    "padding": tc.Index(2),
}

#: `kept` says which rivals each confidence set holds. That covers all runs that keep the truth.
ANY_BATCHES: Variables = ONE_BATCH | {
    "K": tc.Size(1, 4),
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
    #: The laws of (loss, win) behind the first two of those.
    promised_law: Array
    settled_law: Array


def episodes(
    wins: Array, replies: Array, H: int, m: int, n: int, padding: int, kept: Array | None = None
) -> list[Episode]:
    """Batches of n episodes. Each new policy is warmed up, the first one included."""
    chances = wins @ replies.transpose(0, 2, 1)  # model, own action, remembered action
    payoffs = (H - 1) * chances
    steady, steady_chances = payoffs[:, [0, 1], [0, 1]], chances[:, [0, 1], [0, 1]]
    laws = np.stack([1 - steady_chances, steady_chances], axis=-1)
    played: list[Episode] = []
    window, current = [padding] * m, None
    for members in [[1] * len(wins)] if kept is None else kept:
        pairs = [(i, a) for i in range(len(wins)) for a in range(2) if i == 0 or members[i]]
        model, policy = max(pairs, key=lambda pair: steady[pair])
        hybrid = (H - 1) * wins[model, policy] @ replies[0, policy]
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
                promised_law=laws[model, policy],
                settled_law=laws[0, policy],
            )
            played.append(episode)
    return played


def data_rounds(played: list[Episode]) -> list[Episode]:
    return [episode for episode in played if not episode.warm_up]


def regret(played: list[Episode]) -> Number:
    """The policy regret over these episodes."""
    return np.sum([episode.comparators - episode.earned for episode in played], axis=0).max()


def hard_runs() -> list[Variables]:
    """A rival that draws the optimist to a worthless action, and one that makes it switch often.

    The opponent copies the learner, and only a match can win.
    """
    run = {"H": 12, "m": 4, "n": 1, "replies": [np.eye(2)] * 2, "padding": 1}
    misled = {"wins": [np.diag([0.9, 0]), np.diag([0.9, 1])], "kept": [[1, 1]]}
    restless = {"wins": [np.diag([0.9, 0.9]), np.diag([0.9, 1])], "kept": [[1, 0], [1, 1]] * 2}
    return [run | misled, run | restless]
