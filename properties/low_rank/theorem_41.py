"""Theorem 41: offline OVI returns an approximate equilibrium."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.equilibria import CONCEPTS
from theorycheck.games import windows
from theorycheck.games.factors import Factors, class_of

from . import paper
from .offline_games import PROBLEMS, lures
from .offline_runs import Offline, repeated_game


@paper.claim(
    "Theorem 41",
    tex=r"\mathrm{gap}(\hat\pi) \lesssim H^3 \beta \log n "
    r"\sqrt{C^*_\pi\, n\, \omega^L C \zeta \log(|\mathcal{M}| / \delta)}",
    reading="as printed, with unit constants",
    uses=["Lemma 45", "Lemma 46", "Lemma 47", "Lemma 48"],
    expect="vacuous",
    cost=60,
)
@tc.forall(**PROBLEMS)
def theorem_41(problem: Offline) -> tc.Relation:
    """From n offline episodes, the gap is at most a number that grows with n, since $n \\zeta$
    under its root does not fall.

    Any data at all meet it, so the counts here are their means. The spectrum is finite, and the
    bounds for the other two conditions have the same root. $C^*$ is that of the output policy, as
    in the proof. Alpha is read as Theorem 49 prints it, with $\\omega^{L-1} = 1$.
    """
    H, n, omega, C, zeta = problem.H, problem.n, problem.omega, problem.C, problem.zeta
    policy = problem.plan(problem.mean_data(), tc.sqrt(problem.ridge * C + n * zeta)).policy
    root = tc.sqrt(problem.coverage(policy) * n * omega * C * zeta * problem.log_class)
    gap = windows.gaps(problem.game, policy).max()
    return tc.le(gap, H**3 * problem.beta * tc.log(n) * root, trivial=H + 1)


paper.note(
    "Theorem 41 (the sign of the bonus)",
    r"""The text before the theorem speaks of penalising what the data miss, but Algorithm 5 plans
    with the bonus added, and so heads for it. The theorem does not say whose $C^*$ it means. Its
    proof has that of the output policy, which is not known in advance and which the bonus tends to
    make large. The usual offline guarantee, with $C^*$ at an optimal policy, is neither claimed nor
    implied.""",
)


def hidden_prize(n: int, omega: int, delta: Number) -> Offline:
    """H is 2. The common action leads to observation 0, and pays 1/8 there.

    The rare action leads from 0 to 1, save for a slip of chance 1 / omega, and from 1 to the prize
    at 2. The rival has no slip, and says that both actions lead from 1 back to 0.
    """
    start, middle, prize = np.eye(3)
    slipping = middle + (start - middle) / omega
    truth = Factors(np.array([[start, slipping], [start, prize], [start, start]]), np.eye(3))
    rival = Factors(np.array([[start, middle], [start, start], [start, start]]), np.eye(3))
    game = repeated_game(2, start, truth.law, np.array([[[1 / 8, 0], [0, 0], [1, 1]]]))
    return Offline(game, class_of([rival, truth]), omega, n, delta)


@paper.claim(
    "Theorem 41",
    tex=r"\mathrm{gap}(\hat\pi) \le H^3 \beta \log n "
    r"\sqrt{C^*_{\hat\pi}\, \omega^L C \zeta \log(|\mathcal{M}| / \delta)}, \quad "
    r"\alpha = \sqrt{\lambda C + n L \omega^{L-1} \zeta}",
    reading="repaired in part: no factor n, and nothing else changed; unit constants",
    sides=("the gap", "the bound without n"),
    examples=[{"n": 10**18, "omega": 3 * 10**9, "delta": 0.25}],
    expect="refuted",
    cost=25,
)
@tc.forall(n=tc.Size(10, 10**18), omega=tc.Size(2, 10**10), delta=tc.Real(0.01, 0.5, log=True))
def theorem_41_without_n(n: int, omega: int, delta: Number) -> tc.Relation:
    """A repair that fails, and that the paper does not claim: delete the factor n under the root,
    and keep alpha as Theorem 49 prints it.

    That alpha has $\\omega^{L-1}$, where the lemmas that the proof cites have $\\omega^L$, and it
    is too small for optimism. A prize lies behind the rare action taken twice, which data of fewer
    than $\\omega^2$ episodes mostly miss. A rival model without the prize is then strictly the
    likelier. The output stays with the common action, so its $C^*$ is about 1 and its gap is
    constant, while the bound falls as $1/\\sqrt{\\omega}$.
    """
    problem = hidden_prize(n, omega, delta)
    H, C, zeta = problem.H, problem.C, problem.zeta

    def trial(draw: tc.Draw) -> tc.Relation:
        policy = problem.plan(problem.data(draw), tc.sqrt(problem.ridge * C + n * zeta)).policy
        root = tc.sqrt(problem.coverage(policy) * omega * C * zeta * problem.log_class)
        gap = windows.gaps(problem.game, policy).max()
        return tc.le(gap, H**3 * problem.beta * tc.log(n) * root)

    return tc.with_probability(1 - delta, trial)


@paper.claim(
    "Theorem 41",
    tex=r"\mathrm{gap}(\hat\pi) \le H \alpha \left(\sqrt{\omega^L \beta} + H\right) "
    r"\sqrt{C^*_{\hat\pi} / n}, \quad \alpha = H \sqrt{\lambda C^2 + n L \omega^L \zeta}",
    reading="repaired: the alpha and the bound of the repaired lemmas; unit constants",
    uses=["Lemma 45", "Lemma 46", "Lemma 48"],
    examples=lambda: [{**game, "concept": 0} for game in lures()],
    cost=52,
)
@tc.forall(**PROBLEMS, concept=tc.Index(len(CONCEPTS)))
def theorem_41_repaired(problem: Offline, concept: int) -> tc.Relation:
    """With probability $1 - \\delta$, the gap falls as $\\omega^L \\sqrt{C^* / n}$, where $C^*$ is
    that of the output policy.

    By optimism, the gap is at most the expected bonus plus the error of the learned value. That
    gives half of the repaired bound of Lemma 48. No game here needs its term H, which pays for
    the model's error. Algorithm 5 runs with L = 1, a finite spectrum and shared observations, and
    `concept` counts through NE, CE and CCE.
    """
    H, n, omega, beta = problem.H, problem.n, problem.omega, problem.beta
    alpha, notion = problem.repaired_alpha, CONCEPTS[concept]

    def trial(draw: tc.Draw) -> tc.Relation:
        policy = problem.plan(problem.data(draw), alpha, notion).policy
        gap = windows.gaps(problem.game, policy, notion).max()
        C_star = problem.coverage(policy)
        return tc.le(gap, H * alpha * (tc.sqrt(omega * beta) + H) * tc.sqrt(C_star / n))

    return tc.with_probability(1 - problem.delta, trial)
