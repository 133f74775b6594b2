"""Theorem 49: Theorem 41, stated again before its proof."""

import theorycheck as tc
from theorycheck.equilibria import CONCEPTS
from theorycheck.games import windows

from . import paper
from .offline_games import PROBLEMS
from .offline_runs import Offline


@paper.claim(
    "Theorem 49",
    tex=r"\varepsilon = O\left(H^3 \beta \log n "
    r"\sqrt{C^*_\pi\, n\, \omega^L C \zeta \log(|\mathcal{M}| / \delta)}\right)",
    reading="as printed, with unit constants",
    uses=["Lemma 45", "Lemma 46", "Lemma 47", "Lemma 48"],
    expect="vacuous",
    cost=60,
)
@tc.forall(**PROBLEMS, concept=tc.Index(len(CONCEPTS)))
def theorem_49(problem: Offline, concept: int) -> tc.Relation:
    """Algorithm 5 returns an $\\varepsilon$-approximate NE, CE or CCE, for an $\\varepsilon$ that
    grows with the number n of episodes.

    This repeats Theorem 41, whose entry has the repair and a note on the sign of the bonus. Here
    $C^*$ is 1, the least that it is for any policy, so it does not matter whose is meant. Any data
    at all meet the bound, so the counts are their means.
    """
    H, n, omega, C, zeta = problem.H, problem.n, problem.omega, problem.C, problem.zeta
    alpha, notion = tc.sqrt(problem.ridge * C + n * zeta), CONCEPTS[concept]
    policy = problem.plan(problem.mean_data(), alpha, notion).policy
    epsilon = H**3 * problem.beta * tc.log(n) * tc.sqrt(n * omega * C * zeta * problem.log_class)
    return tc.le(windows.gaps(problem.game, policy, notion).max(), epsilon, trivial=H + 1)
