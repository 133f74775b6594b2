"""Algorithm 1: lines 6 and 9 can skip the first warm-up."""

from typing import Any

import numpy as np

import theorycheck as tc

from . import paper
from .regret_bounds import DELTA

TEX = r"P\left(\xi^* \in \mathcal C_1(\beta)\right) \ge 1 - \delta"

LOSS, WIN, ALARM = range(3)

#: The alarm game: the law of each policy's outcome against a settled opponent, for the truth, a
#: lure and a decoy. The opponent copies one of the last m actions, and any mismatch is an alarm.
ALARM_GAME = [
    [[0.5, 0.5, 0], [0.3, 0.7, 0]],
    [[0.1, 0.9, 0], [0.7, 0.3, 0]],
    [[0.49, 0.5, 0.01], [0.69, 0.3, 0.01]],
]

FIRST_BATCH: dict[str, Any] = {
    "m": tc.Size(1, 4),
    "n": tc.Size(1, 4),
    "initial_policy": tc.Index(2),
    "padding": tc.Index(2),
}


def truth_stays_possible(m: int, n: int, padding: int, initial_policy: int | None) -> tc.Relation:
    """Batch 1 leaves the truth with a positive likelihood, or else no radius can keep it."""
    laws = np.array(ALARM_GAME)
    policy = int(laws[:, :, WIN].max(axis=0).argmax())
    warm_ups = 0 if policy == initial_policy else m - 1

    def trial(draw: tc.Draw) -> tc.Relation:
        likelihoods = np.ones(len(laws))
        for t in range(warm_ups + 1, warm_ups + n + 1):
            mismatch = 0 if padding == policy else max(m - t, 0) / m
            law = (1 - mismatch) * laws[0, policy] + mismatch * np.eye(3)[ALARM]
            likelihoods = likelihoods * laws[:, policy, draw.categorical(law)]
        tc.record(likelihoods=likelihoods)
        return tc.gt(likelihoods[0], 0)

    return tc.with_probability(1 - DELTA, trial)


@paper.claim(
    "Algorithm 1 (first warm-up)",
    tex=TEX,
    reading="as printed, against an opponent that starts out remembering another policy",
    scope="step",
    expect="refuted",
    examples=[{"m": 2, "n": 1, "initial_policy": 0, "padding": 1}],
    cost=20,
)
@tc.forall(**FIRST_BATCH)
def algorithm_1(m: int, n: int, padding: int, initial_policy: int) -> tc.Relation:
    r"""Whatever the arbitrary initial policy of line 6, some radius keeps the true model in
    Algorithm 1's first confidence set with probability 0.95.

    Line 9 skips the warm-up if the first optimistic policy is the initial one. Assumption 1 leaves
    open how the opponent answers fewer than m policies; here it fills its memory with `padding`.
    The truth rules out an alarm from a settled opponent and another model does not, so after one
    alarm no $\beta$ keeps it. An opponent that starts out settled on the initial policy does no
    harm.
    """
    return truth_stays_possible(m, n, padding, initial_policy)


@paper.claim(
    "Algorithm 1 (first warm-up)",
    tex=TEX,
    reading="repaired: always warm up first",
    scope="step",
    cost=20,
)
@tc.forall(m=tc.Size(1, 8), n=tc.Size(1, 4), padding=tc.Index(2))
def algorithm_1_repaired(m: int, n: int, padding: int) -> tc.Relation:
    """With a warm-up before the first batch, the alarm game's data never rules out the truth."""
    return truth_stays_possible(m, n, padding, initial_policy=None)


paper.note(
    "Algorithm 1 (episodes)",
    "The loop plays K batches of floor(T/K) episodes and the warm-ups besides, which is not T in "
    "all, and its batches are empty when K exceeds T. Section 4.4 counts the warm-ups in T. So our "
    "runs stop at episode T, give any episodes left over to the last policy, and cap K at T.",
)
