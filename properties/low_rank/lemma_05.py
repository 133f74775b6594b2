"""Lemma 5: Lemmas 12 and 13, as the main text states them."""

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.ovi import parameters

from . import paper
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    error_on_the_data,
    returned_gap,
    stays_on_action_0_by_induction,
)


@paper.claim(
    "Lemma 5 (oracle-based)",
    tex=r"\mathrm{gap}(\hat\pi) = \tilde{O}\left(\|V^\pi\| \sqrt{\zeta_n}\right)",
    reading="with equation 4's bonus",
    uses=["Lemma 12"],
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def lemma_5_oracle_based(delta: Number, N: int) -> tc.Relation:
    """With the bonus of equation 4 and an error of $\\zeta$ on its data, the oracle-based algorithm
    returns a policy with a gap of order $\\|V\\| \\sqrt{\\zeta}$, up to logarithms. In the test, an
    action that was tried once adds only $1/N$ to $\\zeta$, and misjudging it costs 1/4.

    Action 0 pays 1/4, and action 1 wins 1 half of the time. That one vain try of action 1 is the
    last is checked by induction, on the algorithm's own code with symbols for the count, $\\alpha$
    and $\\lambda$. The right side has a spare factor $N^{1/4}$, which outgrows any logarithm.

    The lemma leaves the bonus open. Equation 4's is the paper's only one for finite rank, and one
    from counts would escape this game. No bonus helps with one good action among many, as in the
    best plea for Theorem 14.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=True))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=True)
    zeta = error_on_the_data(agent, plan)
    return tc.lesssim(returned_gap(agent, plan), tc.sqrt(zeta) * N**0.25, depends_on="delta")


paper.note(
    "Lemma 5 (oracle-free)",
    "This half is Lemma 13, and is checked there. As printed the bound grows with N and says "
    "nothing. Divided by N, it fails with the bonus of equation 4.",
    tex=r"\mathrm{gap}(\hat\pi) = \tilde{O}\left(H^2 d \sqrt{N A \alpha_N^2"
    r" \log\left(1 + \frac{N}{d\lambda}\right)}\right)",
    uses=["Lemma 13"],
)
