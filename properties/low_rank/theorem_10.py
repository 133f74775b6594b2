"""Theorem 10: OVI with LLVR returns an approximate equilibrium, with an oracle and without."""

from dataclasses import replace
from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.equilibria import CONCEPTS
from theorycheck.games.windows import gaps
from theorycheck.learners.ovi import parameters

from . import paper
from .latent_runs import GAMES, hard_games, learner_in, output_of_a_run
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    returned_gap,
    stays_on_action_0_by_induction,
)

SUFFICES = r" \implies \mathrm{gap}(\hat\pi) \le \varepsilon"
REPAIRED = (
    r"\mathrm{gap}(\hat\pi) \le \Delta^{n^*} \le H^2 (\sqrt{\beta A^L} + H)"
    r" \sqrt{\lambda C^2 + L A^L N \zeta_N} \sqrt{\beta \log N / N}"
)
PROBLEMS = tc.forall(**GAMES, decades=tc.Size(8, 15), concept=tc.Index(len(CONCEPTS)))


@paper.claim(
    "Theorem 10 (oracle-based)",
    tex=r"N = \tilde{O}\left(\varepsilon^{-2} \log\frac{H|\mathcal{M}|}{\delta\varepsilon}\right)"
    + SUFFICES,
    uses=["Theorem 33"],
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def theorem_10_oracle_based(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-based algorithm with LLVR returns a policy whose
    gap falls to 0 at the stated rate. In the test, action 0 pays 1/4 and action 1 wins 1 half of
    the time; one vain try of action 1 keeps the algorithm on action 0 for good. The right side is
    only $N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$.

    The game has two steps, one player and two latents, and the kernel is the identity, whose trace
    Remark 31 allows. Under Assumption 4 the best ELBO is the greatest likelihood. After the vain
    try, the likeliest model says that action 1 never wins, and gives both actions one feature, and
    so one bonus in equation 7. That such runs play and return action 0 is checked by induction, on
    the algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=True))
    agent, plan = after_a_vain_try(parameters.theorem_10, N, delta, oracle=True)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")


@paper.claim(
    "Theorem 10 (oracle-free)",
    tex=r"N = \mathrm{poly}\left(C, H, A^L, 1/\varepsilon, \log\frac{H|\mathcal{M}|}{\delta}\right)"
    + SUFFICES,
    uses=["Theorem 40"],
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def theorem_10_oracle_free(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-free algorithm with LLVR returns a policy whose
    gap falls as some power of $N$. In the test, action 0 pays 1/4 and action 1 wins 1 half of the
    time; one vain try of action 1 keeps the algorithm on action 0 for good. The right side is only
    $1 / \\log N$, which falls more slowly than every power.

    The theorem's polynomial has $\\varepsilon$, which is read as $1 / \\varepsilon$. The game is
    that of the oracle-based half, and its finite spectrum meets all three decay conditions. That
    the runs stay on action 0 is checked by induction, on the algorithm's own code with symbols for
    the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.theorem_10, N, delta, oracle=False)
    return tc.lesssim(returned_gap(agent, plan), 1 / tc.log(N), depends_on="delta")


@paper.claim(
    "Theorem 10 (oracle-based)",
    tex=REPAIRED,
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha, an oracle that "
    "explores for the bonus alone, and the oracle-free N; unit constants",
    examples=hard_games,
    cost=52,
)
@PROBLEMS
def theorem_10_oracle_based_repaired(concept: int, **problem: Any) -> tc.Relation:
    """For a finite spectrum, with probability $1 - \\delta$, the equilibrium of the learned model
    has a gap of at most twice the greatest expected bonus, and that is within the oracle-free
    bound. The oracle saves computation, and no episodes.

    The oracle explores for the bonus alone, so that the model is accurate for every policy. The
    games and runs are those of the oracle-free repair.
    """
    agent = replace(learner_in(problem, CONCEPTS[concept]), oracle=True)
    sizes = agent.sizes
    H, A, L, beta, C, N = sizes.H, sizes.A, sizes.L, sizes.d, sizes.C, sizes.N
    error = tc.sqrt(sizes.latent_ridge * C**2 + L * A**L * sizes.confidence(N))
    epsilon = H**2 * (tc.sqrt(beta * A**L) + H) * error * tc.sqrt(beta * tc.log(N) / N)

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        policy, certificate = draw.simulate(output_of_a_run, agent)
        gap = gaps(agent.game, policy, agent.concept).max()
        return [tc.le(gap, certificate), tc.le(certificate, epsilon, trivial=2 * H * (H - 1))]

    return tc.with_probability(1 - problem["delta"], trial)


@paper.claim(
    "Theorem 10 (oracle-free)",
    tex=REPAIRED,
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha, and A^(2L) / "
    "epsilon^2 episodes; unit constants",
    examples=hard_games,
    cost=52,
)
@PROBLEMS
def theorem_10_oracle_free_repaired(concept: int, **problem: Any) -> tc.Relation:
    """For a finite spectrum, with probability $1 - \\delta$, the returned policy's gap is at most
    its certificate, and that is at most the repaired bound of Lemma 39, divided by $N$. So $N$ is
    still a polynomial, in which $A^L$ has the power 2.

    Two players share their observations, of which the last $L$ decode the game. The first player's
    last action stands for a `crowd` of identical ones, and each of $\\beta = d O^{L-1}$ latents is
    split into `copies`. The class holds the truth and its mixtures with a `rival`. A run has
    10^`decades` iterations and four plans, and `concept` picks NE, CE or CCE.

    In every model of the class, the latent determines the law of the whole next window, as the
    L-step-back lemmas need. Nothing is tested for a latent that predicts one observation only.
    """
    agent = learner_in(problem, CONCEPTS[concept])
    sizes = agent.sizes
    H, A, L, beta, C, N = sizes.H, sizes.A, sizes.L, sizes.d, sizes.C, sizes.N
    error = tc.sqrt(sizes.latent_ridge * C**2 + L * A**L * sizes.confidence(N))
    epsilon = H**2 * (tc.sqrt(beta * A**L) + H) * error * tc.sqrt(beta * tc.log(N) / N)

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        policy, certificate = draw.simulate(output_of_a_run, agent)
        gap = gaps(agent.game, policy, agent.concept).max()
        return [tc.le(gap, certificate), tc.le(certificate, epsilon, trivial=2 * H * (H - 1))]

    return tc.with_probability(1 - problem["delta"], trial)
