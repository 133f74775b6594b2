"""The gap of offline OVI (Algorithm 5) against the size and the coverage of the data."""

from dataclasses import replace
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.windows import Rules
from theorycheck.instances.learning import prepare
from theorycheck.instances.planted import trap
from theorycheck.learners.ovi import MLE, OVI, Sizes, parameters, plan_offline, record, uniform_play
from theorycheck.learners.ovi.sampling import occupancies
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
from .benches import BLOCK_SIZES, block_games, decades, gap_of, trivial_gap, uniform_gap
from .guarantees import sizes_of

TEX = (
    r"\mathrm{gap}(\hat\pi) \lesssim H^3 \beta \log n "
    r"\sqrt{C^*_\pi \omega^L C^2 \zeta \log(|\mathcal{M}|/\delta)}"
)
READING = "repaired: without the factor n under the root; C^2 for C; H in alpha"
SIGNS = {"bonus added": False, "bonus subtracted": True}


def coverage(agent: OVI, policy: Rules, data_policy: Rules) -> float:
    """C*: the greatest ratio of the true laws' second moments under the two policies."""
    ratios = []
    weights = zip(
        occupancies(agent.game, policy), occupancies(agent.game, data_policy), strict=True
    )
    for law, pair in zip(agent.game.law, weights, strict=False):
        wanted, covered = (np.einsum("xa,xao,xap->op", chances, law, law) for chances in pair)
        ratios.append(np.linalg.eigvals(np.linalg.pinv(covered, rtol=1e-12) @ wanted).real.max())
    return float(max(ratios))


def offline_run(
    agent: OVI, behaviour: Rules, n: int, subtract: bool, rng: np.random.Generator
) -> list[float]:
    """The gap of the output, and its C*."""
    data = record(agent.game, behaviour, n, rng)
    bonus = agent.rule(replace(agent.sizes, N=n, omega=data.omega), n)
    plan = plan_offline(
        agent.game, data.counts, agent.representation, bonus, rng, subtract=subtract
    )
    return [gap_of(agent, plan.policy), coverage(agent, plan.policy, behaviour)]


def claimed(sizes: Sizes, n: int, omega: float, C_star: float) -> float:
    zeta, confidence = sizes.confidence(1) / n, sizes.log_models + np.log(1 / sizes.delta)
    root = np.sqrt(C_star * omega * sizes.C**2 * zeta * confidence)
    return float(sizes.H**3 * sizes.d * np.log(n) * root)


@paper.study("Theorem 41", tex=TEX, reading=READING)
def offline_gap_in_n(effort: Effort) -> Plan:
    """From n episodes of uniform play, the gap of offline OVI falls as $1/\\sqrt{n}$, whether the
    bonus is added as printed or subtracted.

    The worst of three zero-sum block games counts, and LLVR is fitted by EM. The bound has the
    greatest $C^*$ of any output. As printed it has a further factor $\\sqrt{n}$, and never falls
    below H.
    """
    marks = decades(10, first=2)

    def experiment(subtract: bool, rng: np.random.Generator) -> Array:
        table = []
        for game in block_games(3):
            agent = prepare(game, "offline", marks[-1], rng)
            behaviour, control = uniform_play(agent.game), uniform_gap(agent)
            table.append(
                [[*offline_run(agent, behaviour, n, subtract, rng), control] for n in marks]
            )
        return np.array(table).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        C_star = max(float(table[:, 1].max()) for table in samples.values())
        bound = [claimed(BLOCK_SIZES, n, BLOCK_SIZES.A, C_star) for n in marks]
        curves = [Curve(name, marks, table[:, 0]) for name, table in samples.items()]
        curves.append(Curve("uniform", marks, samples["bonus added"][:, 2], role="control"))
        return judge(
            curves,
            [Bound(name="Theorem 41 without n", x=list(marks), y=bound), trivial_gap(marks)],
            rng,
            x_label="episodes in the data n",
            y_label="gap of the output",
            fit=(10**5, np.inf),
            facts={"omega": BLOCK_SIZES.A, "greatest C*": C_star},
        )

    experiments = {name: partial(experiment, subtract) for name, subtract in SIGNS.items()}
    return repeat(experiments, by_effort(effort, 4, 8, 32), conclude)


@paper.study("Theorem 49", tex=TEX, reading=READING)
def offline_gap_in_coverage(effort: Effort) -> Plan:
    """With the bonus subtracted, the gap of offline OVI grows no faster than $\\sqrt{C^* \\omega}$,
    where $C^*$ measures how well the data cover the best policy.

    The games are TRAP with margins between its two actions on many scales, and the worst counts.
    The data have $10^{12}$ episodes, and take action 1 with probability $1/\\omega$. Where that
    action is best, $C^*$ is $\\omega$; where it is not, $C^*$ is about 1. The control adds the
    bonus, as Algorithm 5 prints it. It is drawn to the rare action, so its bound needs $C^*$ of the
    output policy, which nobody knows in advance.
    """
    omegas, n = [4**power for power in range(2, 8)], 10**12
    # The worst margin doubles from one omega to the next. A grid out of step would show a drift.
    margins = 0.4 / 2 ** np.arange(13)

    def agent_for(bait: float) -> OVI:
        planted = trap(bait)
        sizes = sizes_of(planted.game, planted.models, n, 1 / 10)
        return OVI(planted.game, MLE(planted.models), parameters.lemma_45_repaired, sizes)

    def behaviour(omega: int) -> Rules:
        return [np.array([[1 - 1 / omega, 1 / omega]]), np.full((2, 2), 1 / 2)]

    def experiment(baits: Array, subtract: bool, rng: np.random.Generator) -> list[list[float]]:
        agents = [agent_for(bait) for bait in baits]
        return [
            [offline_run(agent, behaviour(omega), n, subtract, rng)[0] for agent in agents]
            for omega in omegas
        ]

    def bound(name: str, action: int) -> Bound:
        agent, best = agent_for(1 / 2), [np.eye(2)[[action]], np.eye(2)]
        y = [claimed(agent.sizes, n, w, coverage(agent, best, behaviour(w))) for w in omegas]
        return Bound(name=name, x=list(omegas), y=y)

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        rare, common = bound("best action rare", 1), bound("best action common", 0)
        curves = [
            Curve("subtracted, best action rare", omegas, samples["rare"]),
            Curve("subtracted, best action common", omegas, samples["common"], against=common.name),
            Curve("added, best action common", omegas, samples["added"], "control", common.name),
        ]
        x_label = "omega: 1 over the chance of the rare action"
        return judge(curves, [rare, common], rng, x_label=x_label, y_label="gap of the output")

    experiments = {
        "rare": partial(experiment, 1 / 2 - margins, True),
        "common": partial(experiment, 1 / 2 + margins, True),
        "added": partial(experiment, 1 / 2 + margins, False),
    }
    return repeat(experiments, by_effort(effort, 2, 4, 16), conclude)
