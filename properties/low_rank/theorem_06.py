"""Theorem 6: Theorems 14 and 21, as the main text states them. Pleas and repairs are with those."""

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.ovi import parameters

from . import paper
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    returned_gap,
    stays_on_action_0_by_induction,
)


@paper.claim(
    "Theorem 6 (oracle-based)",
    tex=r"N = \tilde{O}\left(\varepsilon^{-2} \log\frac{H|\mathcal{M}|}{\delta\varepsilon}\right)"
    r" \implies \mathrm{gap}(\hat\pi) \le \varepsilon",
    uses=["Theorem 14"],
    sides=("the gap", "$N^{-1/4}$"),
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def theorem_6_oracle_based(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-based algorithm with MLE returns a policy whose
    gap falls to 0 at the stated rate. In the test, action 0 pays 1/4 and action 1 wins 1 half of
    the time; one vain try of action 1 keeps the algorithm on action 0 for good. The right side is
    only $N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$.

    The game has two steps and one player, so NE, CE and CCE agree. The class holds the truth and a
    model in which action 1 never wins, and in which both actions have one feature. A quarter of the
    runs start with the vain try. That they stay on action 0, and would return it, is checked by
    induction, on the algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=True))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=True)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")


@paper.claim(
    "Theorem 6 (oracle-free)",
    tex=r"N = \tilde{O}\left(H^6 d^4 A^2 \varepsilon^{-2} \log\frac{HdA|\mathcal{M}|}"
    r"{\delta\varepsilon}\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon",
    uses=["Theorem 21"],
    sides=("the gap", "$N^{-1/4}$"),
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def theorem_6_oracle_free(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-free algorithm with MLE returns a policy whose gap
    falls to 0 at the stated rate. In the test, action 0 pays 1/4 and action 1 wins 1 half of the
    time; one vain try of action 1 keeps the algorithm on action 0 for good. The right side is only
    $N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$.

    The game has two steps and one player, so NE, CE and CCE agree. The class holds the truth and a
    model in which action 1 never wins, and in which both actions have one feature. A quarter of the
    runs start with the vain try. That all their plans take action 0 is checked by induction, on the
    algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=False)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")
