"""Algorithm 1: lines 6 and 9 can skip the first warm-up."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.instances.copycat import WIN, alarm

from . import paper
from .regret_bounds import DELTA
from .settings import Variables

FIRST_BATCH: Variables = {"m": tc.Size(1, 8), "n": tc.Size(1, 4), "padding": tc.Index(2)}


def first_choice() -> int:
    """The optimistic policy before any data, in the game in which a mismatch sets off an alarm."""
    wins = alarm().outcomes[:, [0, 1], [0, 1], WIN]
    return int(wins.max(axis=0).argmax())


def first_likelihoods(draw: tc.Draw, m: int, n: int, padding: int, warm_ups: int) -> Array:
    """(models,): the likelihoods of the first batch's n episodes. Model 0 is the truth."""
    outcomes, policy = alarm().outcomes, first_choice()
    played = [padding] * m + [policy] * warm_ups
    likelihoods = np.ones(len(outcomes))
    for _ in range(n):
        played.append(policy)
        seen = draw.categorical(outcomes[0, policy, played[-m:]].sum(axis=0) / m)
        likelihoods = likelihoods * outcomes[:, policy, policy, seen]
    tc.record(likelihoods=likelihoods)
    return likelihoods


@paper.claim(
    "Algorithm 1 (first warm-up)",
    tex=r"P\left(\xi^* \in \mathcal C_1(\beta)\right) \ge 1 - \delta",
    reading="against an opponent that starts out remembering another policy",
    scope="step",
    expect="refuted",
    examples=[{"m": 2, "n": 1, "initial_policy": 0, "padding": 1}],
    cost=20,
)
@tc.forall(**FIRST_BATCH, initial_policy=tc.Index(2))
def algorithm_1(m: int, n: int, padding: int, initial_policy: int) -> tc.Relation:
    r"""Whatever the initial policy of line 6, some radius keeps the true model in the first
    confidence set with probability 0.95. This is a slip in the pseudocode: the analysis, from
    Lemma 4 on, takes a first warm-up for granted.

    Line 9 skips that warm-up if the first optimistic policy is the initial one. Assumption 1 leaves
    open how the opponent answers fewer than $m$ policies; here it fills its memory with `padding`.
    It copies one of the $m$ actions that it remembers, and a mismatch sets off an alarm. The truth
    rules out an alarm from a settled opponent and another model does not, so after one alarm no
    $\beta$ keeps it. An opponent that starts out settled on the initial policy does no harm.
    """
    warm_ups = 0 if first_choice() == initial_policy else m - 1

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.gt(first_likelihoods(draw, m, n, padding, warm_ups)[0], 0)

    return tc.with_probability(1 - DELTA, trial)


@paper.claim(
    "Algorithm 1 (first warm-up)",
    tex=r"\text{warm-ups} \ge m - 1 \quad\Rightarrow\quad L_1(\xi^*) > -\infty",
    reading="repaired: always warm up first",
    scope="step",
    cost=8,
)
@tc.forall(**FIRST_BATCH | {"n": tc.Size(1, 2)}, warm_ups=tc.Size(0, 10))
def algorithm_1_repaired(m: int, n: int, padding: int, warm_ups: int) -> tc.Relation:
    """After a warm-up of at least $m - 1$ episodes, the first batch's data never rule out the truth
    in the game in which a mismatch sets off an alarm. Proposition 1 then applies."""
    tc.assume(tc.ge(warm_ups, m - 1))

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.gt(first_likelihoods(draw, m, n, padding, warm_ups)[0], 0)

    return tc.with_probability(1, trial)


paper.note(
    "Algorithm 1 (episodes)",
    "The loop plays K batches of floor(T/K) episodes and the warm-ups besides, which is not T in "
    "all, and its batches are empty when K exceeds T. Section 4.4 counts the warm-ups in T. So our "
    "runs stop at episode T, give any episodes left over to the last policy, and cap K at T.",
)
