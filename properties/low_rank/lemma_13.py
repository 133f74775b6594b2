"""Lemma 13: from the representation error to the gap of the oracle-free algorithm."""

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.markov import MDP
from theorycheck.games.windows import gaps, markov_game
from theorycheck.instances.domains import mdps
from theorycheck.learners.ovi import Sizes, parameters

from . import paper
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    returned_gap,
    stays_on_action_0_by_induction,
)

#: The paper points to the proof of Theorem 21, which draws on these.
USES = ["Lemma 17", "Lemma 18", "Lemma 19", "Lemma 20"]
ROOT = r"\sqrt{N A \alpha_N^2 \log\left(1 + \frac{N}{d\lambda}\right)}"


@paper.claim(
    "Lemma 13",
    tex=r"\mathrm{gap}(\hat\pi) \le H^2 d " + ROOT,
    reading="as printed, with unit constants",
    uses=USES,
    expect="vacuous",
    cost=30,
)
@tc.forall(
    S=tc.Size(1, 3),
    A=tc.Size(2, 3),
    H=tc.Size(2, 4),
    process=mdps("S", "A"),
    policy=tc.Simplex("S", "A"),
    N=tc.Size(1, 10**8),
    delta=tc.Real(0.001, 0.5, log=True),
)
def lemma_13(A: int, H: int, process: MDP, policy: Array, N: int, delta: Number) -> tc.Relation:
    """After $N$ episodes the gap of the oracle-free algorithm is at most a number that grows like
    the root of $N$.

    It is the proof's bound on the sum of $N$ certificates, where their mean was surely meant. Any
    policy at all meets it, so the policy here is arbitrary. The rank $d$ and the number of models
    are 1, the least that they can be. A smaller constant would only put this off to a larger $N$.
    """
    bonus = parameters.theorem_6(Sizes(H=H, A=A, d=1, N=N, log_models=0, delta=delta), N)
    bound = H**2 * tc.sqrt(N * A * bonus.alpha**2 * tc.log(1 + N / bonus.ridge))
    return tc.le(gaps(markov_game(process.game(H)), [policy] * H)[0], bound, trivial=H)


@paper.claim(
    "Lemma 13",
    tex=r"\mathrm{gap}(\hat\pi) = \tilde{O}\left(\frac{H^2 d}{N} " + ROOT + r"\right)",
    reading="the bound divided by N, with equation 4's bonus",
    uses=USES,
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def lemma_13_mean(delta: Number, N: int) -> tc.Relation:
    """With the bonus of equation 4, with probability $1 - \\delta$, the gap is within the bound
    divided by $N$. In the test, action 0 pays 1/4 and action 1 wins 1 half of the time; one vain
    try of action 1 keeps the algorithm on action 0 for good, with an error of only $1/N$ on its
    data. The right side is $N^{-1/4}$, which falls more slowly than the bound.

    The lemma leaves the bonus open. Equation 4's is the one that its proof uses, and one from
    counts would escape this game. That the runs stay on action 0 is checked by induction, on the
    algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=False)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")
