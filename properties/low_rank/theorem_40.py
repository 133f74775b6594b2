"""Theorem 40: the oracle-free algorithm with LLVR returns an approximate equilibrium."""

import numpy as np
import sympy

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.windows import gaps

from . import paper
from .exponents import A_L, C, H, N, beta, covers, episodes_needed, inverse_epsilon, root
from .latent_runs import output_of_a_run
from .narrow_paths import NARROW_PATHS, hard_paths, on_a_narrow_path, returned_actions

USES = ["Lemma 36", "Lemma 37", "Lemma 38", "Lemma 39"]


def episodes_to_tell_apart(epsilon: Number) -> Number:
    """With fewer, every learner fails on one of two games with probability above 1/4.

    One coin is fair, and the other has the chance 1/2 + 2 epsilon or 1/2 - 2 epsilon. A policy with
    a gap below epsilon prefers the better coin, so it tells the games apart. By Le Cam and Pinsker
    that needs N KL of at least 1/2, and the chi-square divergence is an upper bound on KL.
    """
    up = np.array([0.5 + 2 * epsilon, 0.5 - 2 * epsilon])
    chi_square = ((up - up[::-1]) ** 2 / up[::-1]).sum()
    return 1 / (2 * chi_square)


paper.note(
    "Theorem 40 (as Algorithm 1 is printed)",
    "This is the oracle-free half of Theorem 10 with its polynomial written out. So the run that "
    "refutes that theorem refutes this one too, for all three decay conditions. The table of "
    "verdicts counts that refutation once, under Theorem 10.",
    uses=USES,
)


@paper.claim(
    "Theorem 40 (finite spectrum)",
    tex=r"N = \tilde{O}\left(H^3 \beta A^{L/2} C^{1/2} / \varepsilon\right)",
    reading="best plea: uniform actions, or any other learner",
    uses=USES,
    family=lambda k: {"epsilon": 1 / (8 * k)},
    argued="that no learner tells the coins apart sooner, by Le Cam's and Pinsker's inequalities",
    expect="suspicious",
    cost=4,
)
@tc.forall(epsilon=tc.Real(0, 0.125, open="low"))
def theorem_40_finite(epsilon: Number) -> tc.Relation:
    """For a finite spectrum, a number of episodes of order $1 / \\varepsilon$, up to logarithms,
    gives an $\\varepsilon$-equilibrium with probability 3/4.

    The left side is the number that any learner needs to tell a coin of bias $2\\varepsilon$ from
    one of bias $-2\\varepsilon$, by the inequalities of Le Cam and Pinsker. Every other quantity in
    the bound is fixed. The right side has a spare factor $\\varepsilon^{-1/4}$, which outgrows
    whatever logarithms the theorem hides. A square seems to have been lost: Table 1 and the other
    two decay conditions have one.
    """
    return tc.lesssim(episodes_to_tell_apart(epsilon), epsilon**-1.25)


@paper.claim(
    "Theorem 40",
    tex=r"\mathrm{gap}(\hat\pi) \le H^3 \beta \log N"
    r" \sqrt{A^L C^2 \log(HN|\mathcal{M}|/\delta) / N}",
    reading="uniform actions, H and C^2 in alpha, and Lemma 39's bound with unit constants",
    uses=USES,
    sides=("the gap", "the bound"),
    examples=[{"A": 10**6, "bait": 0.3}],
    expect="refuted",
    cost=40,
)
# In these ranges the lone action's last bonus is below H - bait. Otherwise a plan made between the
# four, while that bonus is at its cap, could have the least certificate and no gap.
@tc.forall(A=tc.Size(2, 2 * 10**6), bait=tc.Real(0, 0.5))
def theorem_40_many_actions(A: int, bait: Number) -> tc.Relation:
    """With probability 9/10, the gap after $N = 10^{15}$ iterations is at most the mean certificate
    that the proof takes from Lemma 39, which grows as $\\sqrt{A^L}$. In the test the model is
    known, and one of $A$ actions has a feature of its own. It pays less than the others by `bait`,
    but its bonus, of order $A / \\sqrt{N}$, makes the algorithm return it.

    So the uniform actions and the larger $\\alpha$ are not enough to repair the theorem. The game
    has two steps and rank 2, and $L$ is 1. The kernel is the identity, whose trace Remark 31
    allows. The algorithm plans four times, and its data do not depend on its plans. This verdict is
    for unit constants, but the gap over the bound grows as $\\sqrt{A}$, up to logarithms.
    """
    agent = on_a_narrow_path(A, 10**15, 1 / 10, bait)
    sizes = agent.sizes
    H, beta, N = sizes.H, sizes.d, sizes.N
    epsilon = H**3 * beta * tc.log(N) * tc.sqrt(A * sizes.C**2 * sizes.confidence(N) / N)

    def trial(draw: tc.Draw) -> tc.Relation:
        policy = [np.eye(2)[actions] for actions in draw.simulate(returned_actions, agent)]
        return tc.le(gaps(agent.game, policy).max(), epsilon)

    return tc.with_probability(9 / 10, trial)


@paper.claim(
    "Theorem 40 (exponents, finite spectrum)",
    tex=r"N = \tilde{O}\left(H^3 \beta A^{L/2} C^{1/2} / \varepsilon\right)",
    scope="step",
    uses=["Lemma 39"],
    expect="refuted",
)
def theorem_40_exponents_finite_spectrum() -> list[tc.Relation]:
    """For a finite spectrum, the printed number of episodes follows from Lemma 39.

    Only the algebra is checked. The lemma gives a mean certificate of
    $H^3 \\beta \\sqrt{A^L C / N}$, and the printed number is the square root of the one that brings
    this down to $\\varepsilon$.
    """
    printed = H**3 * beta * root(A_L * C) * inverse_epsilon
    return covers(printed, episodes_needed(H**3 * beta * root(A_L * C / N)))


@paper.claim(
    "Theorem 40 (exponents, polynomial and exponential decay)",
    tex=r"N = \tilde{O}\left((H^3 A^{L/2} C^{1/2} / \varepsilon)^{2 + 2/\beta}\right)"
    r" \text{ and } \tilde{O}\left((H^3 A^{L/2} C^{1/2} / \varepsilon)^2\right)",
    scope="step",
    uses=["Lemma 39"],
)
def theorem_40_exponents_other_decays() -> list[tc.Relation]:
    """For polynomial decay with $\\beta = 2$, and for exponential decay, the printed numbers of
    episodes follow from Lemma 39.

    Only the algebra is checked. The lemma is taken on trust, although it fails.
    """
    base = H**3 * root(A_L * C) * inverse_epsilon
    exponential = H**3 * root(A_L * C / N)
    polynomial = exponential * N ** sympy.Rational(1, 6)
    return [
        *covers(base**3, episodes_needed(polynomial)),
        *covers(base**2, episodes_needed(exponential)),
    ]


@paper.claim(
    "Theorem 40 (finite spectrum)",
    tex=r"\mathrm{gap}(\hat\pi) \le \Delta^{n^*} \le H^2 (\sqrt{\beta A^L} + H)"
    r" \sqrt{\lambda C^2 + L A^L N \zeta_N} \sqrt{\beta \log N / N}",
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha, and A^(2L) / "
    "epsilon^2 episodes; unit constants",
    examples=lambda: hard_paths(bait=0.3),
    cost=52,
)
@tc.forall(**NARROW_PATHS, bait=tc.Real(0, 1))
def theorem_40_repaired(decades: int, delta: Number, **path: Number) -> tc.Relation:
    """With probability $1 - \\delta$, the returned policy's gap is at most its certificate, and
    that is at most the repaired bound of Lemma 39, divided by $N$. So the number of episodes grows
    as $A^{2L} / \\varepsilon^2$.

    The model is known, and only one of $A$ actions keeps to a path on which the bonus is large. The
    others pay `bait`. Theorem 10's repair runs the same bound where the model is learned. There are
    $\\beta$ = `contexts` + 1 latents, each split into `copies`, and $N$ is 10^`decades`. The
    algorithm plans four times. A known model needs neither the term $H$ nor one $\\sqrt{\\beta}$,
    and $\\log N$ comes from the sum of the certificates, of which only the least is tested here.
    """
    agent = on_a_narrow_path(N=10**decades, delta=delta, **path)
    sizes = agent.sizes
    H, A, L, beta, C, N = sizes.H, sizes.A, sizes.L, sizes.d, sizes.C, sizes.N
    error = tc.sqrt(sizes.latent_ridge * C**2 + L * A**L * sizes.confidence(N))
    epsilon = H**2 * (tc.sqrt(beta * A**L) + H) * error * tc.sqrt(beta * tc.log(N) / N)

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        policy, certificate = draw.simulate(output_of_a_run, agent)
        gap = gaps(agent.game, policy).max()
        return [tc.le(gap, certificate), tc.le(certificate, epsilon, trivial=2 * H * (H - 1))]

    return tc.with_probability(1 - delta, trial)
