"""Lemma 45: offline optimism for NE and CCE."""

import theorycheck as tc
from theorycheck.equilibria import CONCEPTS
from theorycheck.games import windows

from . import paper
from .offline_games import PROBLEMS, misjudged_action
from .offline_runs import Offline, best_deviation, visits

paper.note(
    "Lemma 45",
    r"""The offline optimistic value is said to be at least that of a best response. The proof takes
    $\alpha$ from Lemma 44, which has $C$ where a squared norm calls for $C^2$. Its last line also
    needs the bonus to cover $H$ times the model's error, and $\alpha$ has no factor $H$.""",
    tex=r"\alpha = \Theta\left(\sqrt{\lambda C + n L \omega^L \zeta}\right) \implies "
    r"\bar v_i \ge v_i^{\dagger, \pi_{-i}}",
    uses=["Lemma 44", "Lemma 51", "Lemma 56"],
)


@paper.claim(
    "Lemma 45",
    tex=r"\alpha = H \sqrt{\lambda C^2 + n L \omega^L \zeta} \implies "
    r"\bar v_i \ge v_i^{\dagger, \pi_{-i}}",
    reading="repaired: H and C^2 in alpha; unit constants",
    uses=["Lemma 44", "Lemma 51", "Lemma 56"],
    examples=lambda: [{**game, "concept": 0} for game in misjudged_action(is_better=True)],
    cost=52,
)
@tc.forall(**PROBLEMS, concept=tc.Index(len(CONCEPTS)))
def lemma_45_repaired(problem: Offline, concept: int) -> tc.Relation:
    """With probability $1 - \\delta$, each player's optimistic value is at least that of its best
    deviation, because the bonus along that deviation covers what the learned model hides of it.

    Algorithm 5 runs with L = 1, a finite spectrum and shared observations. `concept` counts through
    NE, CE and CCE, so this is Lemma 46 too. The proof needs the factor H, but these horizons are
    too short to show that the lemma does.
    """
    game, notion = problem.game, CONCEPTS[concept]
    H, n, omega, C = problem.H, problem.n, problem.omega, problem.C
    alpha = H * tc.sqrt(problem.ridge * C**2 + n * omega * problem.zeta)

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        plan = problem.plan(problem.data(draw), alpha, notion)
        learned = plan.estimate.model
        bonus = tc.minimum(alpha * problem.widths(plan), H)
        relations = []
        for player in range(game.players):
            deviation = best_deviation(game, plan.policy, player, notion)
            value = windows.values(game, deviation)[player]
            hidden = value - windows.values(learned, deviation)[player]
            relations.append(tc.le(value, plan.upper[player]))
            relations.append(tc.le(hidden, (visits(learned, deviation) * bonus).sum()))
        return relations

    return tc.with_probability(1 - problem.delta, trial)
