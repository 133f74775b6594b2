"""Lemma 39: the certificates of OVI with LLVR have a small sum."""

from dataclasses import replace

import sympy

import theorycheck as tc
from theorycheck.arithmetic import Number, ones
from theorycheck.learners.ovi import Sizes, parameters
from theorycheck.learners.ovi.planning import widths
from theorycheck.learners.ovi.sampling import uniform_play

from . import paper
from .exponents import N, covers, root
from .latent_runs import mean_certificate
from .narrow_paths import (
    LONE,
    NARROW_PATHS,
    hard_paths,
    no_earlier_certificate_is_smaller,
    on_a_narrow_path,
    plan_after,
)

USES = ["Lemma 34", "Lemma 56"]
SUM = r"\sum_{n=1}^N \Delta^n \lesssim H^3 "
ROOT = r" \sqrt{N A^L C \log\frac{N H |\mathcal{M}|}{\delta}}"


@paper.claim(
    "Lemma 39 (polynomial decay)",
    tex=SUM + r"N^{\frac{1}{2(1+\beta)}} \log N" + ROOT,
    uses=USES,
    # As many blocks as N episodes can just explore: N = lambda rank^5, with lambda = N^(1/3).
    family=lambda k: {"rank": (k + 1) ** 2, "N": (k + 1) ** 15},
    argued="that the closed form is a lower bound on the summed certificates at every size",
    expect="suspicious",
    cost=3,
)
@tc.forall(rank=tc.Size(1, 64), N=tc.Size(2, 10**9))
def lemma_39_polynomial(rank: int, N: int) -> tc.Relation:
    """For polynomial decay with $\\beta = 2$, the certificates of $N$ episodes sum to at most
    $N^{2/3} \\sqrt{C}$, up to logarithms.

    The model is known, there is one action, and `rank` blocks of latents are equally likely. The
    kernel has the eigenvalue $\\nu = 1 / \\mathrm{rank}^2$ on each block of $1 / \\nu$ latents, so
    its trace is at most 1, its decay constant is 1, and every feature has the norm 1. The bonus
    falls with $n$, and by convexity its mean is least when the visits are spread evenly. So the
    left side is a lower bound on every data set, and other constants in $\\alpha$ and $\\lambda$
    change it by a bounded factor. The logarithms hide the excess at any practical $N$.
    """
    nu, confidence = 1 / rank**2, tc.log(2 * N)
    C, ridge = tc.sqrt(rank) / nu, N ** (1 / 3) + confidence
    last_bonus = tc.sqrt(ridge * C / (N / rank + ridge / nu**2))
    tc.record(C=C, last_bonus=last_bonus)
    return tc.lesssim(2 * N * last_bonus, N ** (1 / 6) * tc.log(N) * tc.sqrt(N * C * confidence))


@paper.claim(
    "Lemma 39 (finite spectrum)",
    tex=SUM + r"\beta \log N" + ROOT,
    reading="with the proof's uniform actions",
    uses=USES,
    sides=("a lower bound on the sum", "the printed bound"),
    family=lambda k: {"A": 4 * k, "N": 64 * k**3},
    expect="refuted",
    cost=20,
)
@tc.forall(A=tc.Size(4, 10**7), N=tc.Size(2, 10**15))
def lemma_39_many_actions(A: int, N: int) -> tc.Relation:
    """With probability 9/10, the certificates of $N$ iterations sum to at most $\\sqrt{N A^L}$, up
    to logarithms and the other sizes. In the test the model is known, and one of $A$ actions has a
    feature of its own. Uniform actions try it about $n / A$ times and $\\alpha$ is about
    $\\sqrt{A}$, so its bonus is about $A / \\sqrt{n}$, and the optimistic policy collects it.

    The game has two steps, rank 2 and no rewards, and $L$ is 1. The kernel is the identity, whose
    trace Remark 31 allows. The check takes the runs that try the lone action at most $2N / A$
    times, whose chance Markov's inequality bounds. It plans on that many tries with the first
    iteration's $\\alpha$. That no iteration of these runs has a smaller certificate is checked on
    the algorithm's own code, with symbols for the counts, $\\alpha$ and $\\lambda$. Other constants
    change the bonus by a bounded factor.

    The covariance is that of the uniform actions, as in the proof's equation 25. Algorithm 1 as
    printed takes none, and escapes this game, but then Lemma 36 fails. The bound for exponential
    decay has the same $\\sqrt{N A^L}$, and a finite spectrum meets that condition too.
    """
    delta, most_tries = 1 / 10, 2 * N / A
    agent = replace(on_a_narrow_path(A, N, delta), rule=parameters.theorem_10)
    mean_tries = N * uniform_play(agent.game, agent.shares)[0][0, LONE]
    tc.assume(tc.gt(1 - mean_tries / most_tries, delta))
    tc.assume(no_earlier_certificate_is_smaller())
    least = 2 * plan_after(agent, most_tries, N - most_tries, n=1).estimate.bonuses[0][0, LONE]

    sizes = agent.sizes
    bound = sizes.H**3 * sizes.d * tc.log(N) * tc.sqrt(N * A * sizes.C * sizes.confidence(N))
    return tc.lesssim(N * least, bound)


@paper.claim(
    "Lemma 39 (the squared bonus)",
    tex=r"n\, \mathbb{E}_{\rho \circ^L \mathcal{U}(\mathcal{A})}\left[\hat b_{n,h}^2\right]"
    r" = O(\beta \log N)",
    scope="step",
    sides=("n times the squared bonus", r"$\beta \log N$"),
    family=lambda k: {"A": k, "N": 2 * k**2},
    expect="refuted",
    cost=10,
)
@tc.forall(A=tc.Size(1, 10**7), N=tc.Size(2, 10**15))
def lemma_39_squared_bonus(A: int, N: int) -> tc.Relation:
    """For a finite spectrum, $n$ times the mean squared bonus on the data is of order
    $\\beta \\log N$. That holds for the squared norm of the feature, but the bonus is $\\alpha$
    times the norm, and $\\alpha^2$ holds $A^L$. The rest of the proof goes on without it.

    In the test $n = N$, and there is one latent. So $\\beta = 1$, and all $A$ actions have the same
    bonus on every data set. The other two decay conditions have the same line. The proof of Lemma
    20 keeps $\\alpha^2$ at this point.
    """
    sizes = Sizes(H=2, A=A, d=1, N=N, log_models=0)
    rule = parameters.theorem_10(sizes, N)
    (width,) = widths(ones((1, 1, 1)), N * ones((1, 1, 1)), rule.ridge)[0]
    bonus = tc.minimum(rule.alpha * width, sizes.H)
    return tc.lesssim(N * bonus**2, sizes.d * tc.log(N))


@paper.claim(
    "Lemma 39 (exponents, polynomial decay)",
    tex=r"\sum_{n=1}^N \Delta^n = \tilde{O}\left(N^{\frac{1}{2} + \frac{1}{2(1+\beta)}}\right)",
    scope="step",
    expect="refuted",
)
def lemma_39_exponents_polynomial() -> list[tc.Relation]:
    """For polynomial decay with $\\beta = 2$, the proof's bounds on its terms (a) and (b) give the
    printed power of $N$.

    Only the algebra is checked, with the $\\sqrt{N}$ and the $\\alpha^2$ that the penultimate
    display lost. The root of $\\lambda$ alone uses up the printed power, and the proof has further
    factors: it gives $1/2 + 1/(1 + \\beta)$, or $1/2 + 3/(4(1 + \\beta))$ without $\\alpha^2$.
    """
    factor = N ** sympy.Rational(1, 6)
    ridge = squared_alpha = factor**2
    bonuses = root(squared_alpha * factor + ridge)
    errors = root(ridge)
    return covers(root(N) * factor, root(N * factor) * (bonuses + errors))


@paper.claim(
    "Lemma 39 (finite spectrum)",
    tex=r"\sum_{n=1}^N \Delta^n \le H^2 (\sqrt{\beta A^L} + H)"
    r" \sqrt{\lambda C^2 + L A^L N \zeta_N} \sqrt{\beta N \log N}",
    reading="repaired: uniform actions, H and C^2 in alpha, and A^L for its root; unit constants",
    examples=hard_paths,
    cost=52,
)
@tc.forall(**NARROW_PATHS)
def lemma_39_finite_repaired(decades: int, delta: Number, **path: int) -> tc.Relation:
    """With probability $1 - \\delta$, the certificates of $N$ iterations sum to at most what the
    proof gives once it keeps $\\alpha^2$. That grows as $A^L \\sqrt{N}$.

    Lemma 34 bounds each step's bonus by the width of the true feature $L$ steps before, times
    $\\alpha \\sqrt{\\beta A^L}$, and each step's model error by that width times $\\alpha / H$.
    The errors have the weight $H^2$, and the widths sum to $\\sqrt{\\beta N \\log N}$.

    In the test the model is known, so there are no errors to pay for. Only one of $A$ actions keeps
    to a path on which the bonus is large. There are $\\beta$ = `contexts` + 1 latents, each split
    into `copies`, and $N$ is 10^`decades`. The algorithm plans at each power of 10, which makes the
    sum about twice as large. Both sides are divided by $N$. No repair is checked for the other two
    decay conditions.
    """
    agent = on_a_narrow_path(N=10**decades, delta=delta, **path)
    sizes = agent.sizes
    H, A, L, beta, C, N = sizes.H, sizes.A, sizes.L, sizes.d, sizes.C, sizes.N
    error = tc.sqrt(sizes.latent_ridge * C**2 + L * A**L * sizes.confidence(N))
    bound = H**2 * (tc.sqrt(beta * A**L) + H) * error * tc.sqrt(beta * tc.log(N) / N)

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.le(draw.simulate(mean_certificate, agent), bound, trivial=2 * H * (H - 1))

    return tc.with_probability(1 - delta, trial)
