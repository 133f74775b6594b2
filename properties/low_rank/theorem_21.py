"""Theorem 21: the oracle-free algorithm with MLE returns an approximate equilibrium."""

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.ovi import parameters

from . import paper
from .guessing import ONE_TRY_AT_A_TIME, episodes_to_guess
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    returned_gap,
    stays_on_action_0_by_induction,
)

USES = ["Lemma 17", "Lemma 18", "Lemma 19", "Lemma 20", "Lemma 55"]
RATE = (
    r"N = \tilde{O}\left(H^6 d^4 A^2 \varepsilon^{-2} \log\frac{HdA|\mathcal{M}|}"
    r"{\delta\varepsilon}\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon"
)


@paper.claim("Theorem 21", tex=RATE, uses=USES, family=along_n, expect="refuted", cost=40)
@EPISODES
def theorem_21(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-free algorithm returns a policy whose gap falls to
    0 at the stated rate. In the test, action 0 pays 1/4 and action 1 wins 1 half of the time; one
    vain try of action 1 keeps the algorithm on action 0 for good. The right side is only
    $N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$.

    The game has two steps and one player, so NE, CE and CCE agree. The class holds the truth and a
    model in which action 1 never wins, and in which both actions have one feature. The check takes
    the runs whose first, uniform, episode tries action 1 in vain, and requires them to be likelier
    than $\\delta$. That they stay on action 0 is checked by induction, on the algorithm's own code
    with symbols for $n$, $\\alpha$ and $\\lambda$: after that episode and any $n$ more of action 0,
    it plays and would return action 0, whose outcome is certain.

    The rank is 2. Padded with zeros to rank 32, which changes only constants, the game also meets
    Definition 4 with its norm bound summed over all histories.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=False)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")


@paper.claim(
    "Theorem 21",
    tex=RATE,
    reading="best plea: uniform actions, and d is the observation rank",
    uses=USES,
    family=lambda k: {"length": k},
    argued=ONE_TRY_AT_A_TIME,
    expect="suspicious",
    cost=10,
)
@tc.forall(length=tc.Size(1, 512))
def theorem_21_plea(length: int) -> tc.Relation:
    """Even with uniform actions, a number of episodes that is polynomial in $H$ suffices for every
    game whose next observation has a law of rank $d$ given the whole history. In the test, binary
    actions spell a code and only one code pays; the left side is the number of episodes that any
    learner needs for a gap below 1/2 with probability 9/10.

    Nothing is observed until the end. So $d$ and $A$ are 2, $H$ is `length` + 1, and there is a
    model for each code. The right side outgrows every power of $H$ and of $\\log |\\mathcal{M}|$.
    The repair rules this game out, since no short window determines its next observation.
    """
    return tc.lesssim(episodes_to_guess(2**length, delta=1 / 10), 2 ** (length / 2))
