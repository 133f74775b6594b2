"""The gap of offline OVI (Algorithm 5) against the size and the coverage of the data."""

from dataclasses import replace
from math import isqrt

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.factors import class_of
from theorycheck.games.windows import gaps
from theorycheck.instances.learning import prepare
from theorycheck.learners.ovi import OVI, Bonus, Dataset, plan_offline, record, uniform_play
from theorycheck.learners.ovi.sampling import play
from theorycheck.studies import (
    Bound,
    Curve,
    Effort,
    Finding,
    Plan,
    Samples,
    by_effort,
    judge,
    repeat,
)

from . import paper
from .benches import decades, gap_of, steering_game, with_true_model, without_bonus
from .offline_games import unneeded_latent
from .offline_runs import Offline


def offline_gap(agent: OVI, data: Dataset, rng: np.random.Generator) -> float:
    """Algorithm 5 as printed, with the agent's representation and its rule for alpha."""
    bonus = agent.rule(replace(agent.sizes, N=data.episodes, omega=data.omega), data.episodes)
    plan = plan_offline(agent.game, data.counts, agent.representation, bonus, rng, subtract=False)
    return gap_of(agent, plan.policy)


@paper.study(
    "Theorem 41",
    tex=r"\mathrm{gap}(\hat\pi) \lesssim \sqrt{\log n / n}",
    reading="repaired: the alpha and the bound of the repaired lemmas",
)
def offline_gap_in_n(effort: Effort) -> Plan:
    """From n episodes of uniform play, the gap of offline OVI falls as $1/\\sqrt{n}$.

    Each run has a new zero-sum block game, whose actions pay alike and only steer the next latent
    state. LLVR is fitted by EM. The bound keeps only its dependence on n, since uniform play covers
    every policy here. Given the true model the gap is far smaller, so the curve measures learning.
    The control has no bonus, and uses only $\\sqrt{n}$ of the episodes. The range ends before the
    error at which EM stops begins to show.
    """
    marks = decades(6, 10)

    def experiment(rng: np.random.Generator) -> Array:
        llvr = prepare(steering_game(rng), "offline", marks[-1], rng)
        true_model, no_bonus = with_true_model(llvr), without_bonus(llvr)
        table = []
        for n in marks:
            data = record(llvr.game, uniform_play(llvr.game), n, rng)
            few = data.thinned(isqrt(n), rng)
            runs = [(llvr, data), (true_model, data), (no_bonus, data), (no_bonus, few)]
            table.append([offline_gap(agent, episodes, rng) for agent, episodes in runs])
        return np.array(table).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        llvr, true_model, no_bonus, few = samples["offline"].swapaxes(0, 1)
        rate = [np.sqrt(np.log(n) / n) for n in marks]
        return judge(
            [
                Curve("LLVR", marks, llvr),
                Curve("the true model", marks, true_model, role="baseline"),
                Curve("no bonus", marks, no_bonus, role="baseline"),
                Curve("only sqrt(n) episodes", marks, few, role="control"),
            ],
            [Bound(name="sqrt(log n / n)", x=list(marks), y=rate)],
            rng,
            x_label="episodes in the data n",
            y_label="gap of the output",
        )

    return repeat({"offline": experiment}, by_effort(effort, 8, 16, 64), conclude)


def worst_lured_gap(problem: Offline, sign: int, rng: np.random.Generator) -> float:
    """The greatest gap over the common action's pay, when the bonus enters with this sign."""
    counts = play(problem.game, problem.behaviour, problem.n, rng)
    bonus = Bonus(abs(sign) * problem.repaired_alpha, problem.regulariser)
    found = []
    for pay in np.geomspace(1e-5, 1, 41):
        game = replace(problem.game, rewards=[np.array([[[pay, 0]] * 2])] * 2)
        plan = plan_offline(game, counts, problem.learner, bonus, subtract=sign < 0)
        found.append(gaps(game, plan.policy).max())
    return float(max(found))


@paper.study(
    "Theorem 41",
    tex=r"\mathrm{gap}(\hat\pi) \lesssim \alpha \sqrt{C^*_{\hat\pi}\, \omega^L / n}, \quad "
    r"\alpha = H \sqrt{\lambda C^2 + n L \omega^L \zeta}",
    reading="repaired: the alpha and the bound of the repaired lemmas",
)
def offline_gap_in_omega(effort: Effort) -> Plan:
    """At a fixed n and with $C^* = 1$, the gap of offline OVI grows in proportion to $\\omega$, as
    the repaired bound allows, and not as its root.

    The data have $10^{15}$ episodes, and take a rare action with chance $1/\\omega$. It has the
    same true feature as the common action, and pays less; the worst difference in pay counts. MLE
    prefers a model that gives the rare action a latent of its own, and the added bonus then draws
    the policy to it. The control is the same curve against the printed power of $\\omega$: with
    this alpha, no constant would make it enough to delete n from the printed bound. The gap is 0
    with the true model, with no bonus, and with the bonus subtracted.
    """
    omegas = decades(3, 7)
    problems = [unneeded_latent(10**15, omega, 1 / 10) for omega in omegas]

    def experiment(rng: np.random.Generator) -> Array:
        table = []
        for problem in problems:
            known = replace(problem, models=class_of([problem.models[-1]]))
            variants = [(problem, 1), (known, 1), (problem, 0), (problem, -1)]
            table.append([worst_lured_gap(each, sign, rng) for each, sign in variants])
        return np.array(table).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        learned, true_model, no_bonus, subtracted = samples["offline"].swapaxes(0, 1)
        repaired = [each.repaired_alpha * np.sqrt(each.omega / each.n) for each in problems]
        root = [repaired[0] * np.sqrt(omega / omegas[0]) for omega in omegas]
        return judge(
            [
                Curve("MLE", omegas, learned),
                Curve("the true model", omegas, true_model, role="baseline"),
                Curve("no bonus", omegas, no_bonus, role="baseline"),
                Curve("bonus subtracted", omegas, subtracted, role="baseline"),
                Curve("MLE against the root", omegas, learned, "control", "the root of omega"),
            ],
            [
                Bound(name="alpha sqrt(omega / n)", x=list(omegas), y=repaired),
                Bound(name="the root of omega", x=list(omegas), y=root),
            ],
            rng,
            x_label="omega: 1 over the chance of the rare action",
            y_label="gap of the output",
        )

    return repeat({"offline": experiment}, by_effort(effort, 2, 4, 16), conclude)
