"""Lemma 47: offline pessimism."""

import theorycheck as tc
from theorycheck.games import windows

from . import paper
from .offline_games import PROBLEMS, misjudged_action
from .offline_runs import Offline, visits

paper.note(
    "Lemma 47",
    r"""The offline pessimistic value is said to be at most the policy's true value. The proof
    mirrors that of Lemma 45: it takes $C$ for $C^2$ from Lemma 44, and its last line needs a factor
    $H$ that $\alpha$ lacks.""",
    tex=r"\alpha = \Theta\left(\sqrt{\lambda C + n L \omega^L \zeta}\right) \implies "
    r"\underline{v}_i \le v_i^{\pi}",
    uses=["Lemma 44", "Lemma 51", "Lemma 56"],
)


@paper.claim(
    "Lemma 47",
    tex=r"\alpha = H \sqrt{\lambda C^2 + n L \omega^L \zeta} \implies "
    r"\underline{v}_i \le v_i^{\pi}",
    reading="repaired: H and C^2 in alpha; unit constants",
    uses=["Lemma 44", "Lemma 51", "Lemma 56"],
    examples=lambda: misjudged_action(is_better=False),
    cost=52,
)
@tc.forall(**PROBLEMS)
def lemma_47_repaired(problem: Offline) -> tc.Relation:
    """With probability $1 - \\delta$, each player's pessimistic value is at most its true value:
    the expected bonus covers what the learned model adds to the value.

    Algorithm 5 solves for NE, with L = 1, a finite spectrum and shared observations. The proof
    needs the factor H, but these horizons are too short to show that the lemma does.
    """
    H, n, omega, C = problem.H, problem.n, problem.omega, problem.C
    alpha = H * tc.sqrt(problem.ridge * C**2 + n * omega * problem.zeta)

    def trial(draw: tc.Draw) -> tc.Relation:
        plan = problem.plan(problem.data(draw), alpha)
        learned = plan.estimate.model
        added = windows.values(learned, plan.policy) - windows.values(problem.game, plan.policy)
        bonus = tc.minimum(alpha * problem.widths(plan), H)
        return tc.le(added, (visits(learned, plan.policy) * bonus).sum())

    return tc.with_probability(1 - problem.delta, trial)
