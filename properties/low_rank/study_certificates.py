"""The certificate Delta against Lemma 20, as the iterations and the sizes of the game grow.

The certificate is twice the expected bonus, so these studies measure the bonus and not learning.
"""

from dataclasses import replace
from functools import partial
from math import isqrt, prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.instances.learning import prepare
from theorycheck.instances.low_rank import LowRankGame, block_game
from theorycheck.instances.model_classes import model_class
from theorycheck.learners.ovi import MLE, OVI, Bonus, Rule, Sizes, geometric, parameters, run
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
from .benches import gap_of, theorem_21_bound, theorem_21_gap

REPAIRED = "repaired: uniform actions, shared observations, H in alpha"
LEAST = r"\min_{n \le N} \Delta^n \lesssim H^3 d^2 A \log(HN|\mathcal{M}|/\delta) / \sqrt{N}"
#: Enough iterations for no bonus to be at its cap, in few plans.
SCHEDULE = [10**power for power in range(0, 15, 2)]


def inflated(factor: float, sizes: Sizes, n: int) -> Bonus:
    bonus = parameters.lemma_17(sizes, n)
    return replace(bonus, alpha=factor * bonus.alpha)


@paper.study(
    "Lemma 20",
    tex=r"\frac{1}{N} \sum_{n \le N} \Delta^n \lesssim "
    r"H^3 d^2 A \log(HN|\mathcal{M}|/\delta) / \sqrt{N}",
    reading=REPAIRED,
)
def certificate_in_n(effort: Effort) -> Plan:
    """The certificate $\\Delta^n$ and its running mean keep to Lemma 20's bound, and the true gap
    of $\\pi^n$ lies far below both.

    The certificate is twice the expected bonus, so this measures the bonus and not learning. Each
    run plays a new zero-sum block game, with MLE and Lemma 17's alpha. For each alpha in the
    paper, the facts give the first n at which the mean certificate beats the trivial bound H, and
    how often a certificate is below the true gap. The control's alpha has a further factor
    $n^{1/6}$.
    """
    marks = geometric(10**10, by_effort(effort, 2, 4, 8))
    lasts = np.diff([*marks, marks[-1] + 1])
    sizes = Sizes(H=3, A=4, d=3, N=marks[-1], log_models=np.log(64))
    rules = {
        "Lemma 17": parameters.lemma_17,
        "Theorem 6": parameters.theorem_6,
        "Theorem 7": parameters.theorem_7,
        "Table 3": parameters.experiment,
    }

    def experiment(rule: Rule, rng: np.random.Generator) -> Array:
        game = block_game(rng, zero_sum=True).pomg
        agent = replace(prepare(game, "mle", marks[-1], rng), rule=rule)
        plans = [each.latest for each in run(agent, marks, rng)]
        certificates = np.array([plan.certificate for plan in plans])
        # Each certificate stands until the next plan.
        means = (np.cumsum(certificates * lasts) - certificates * (lasts - 1)) / marks
        return np.array([certificates, means, [gap_of(agent, plan.policy) for plan in plans]])

    def first_below_H(curve: Array) -> str:
        below = np.flatnonzero(curve < sizes.H)
        return f"{marks[below[0]]:.2g}" if below.size else "never"

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        bound = theorem_21_bound(sizes, marks)
        facts = {"the bound beats H from n": first_below_H(np.array(bound.y))}
        for name in rules:
            certificates, _, gaps = samples[name].swapaxes(0, 1)
            misled = (gaps > certificates).any(axis=1).sum()
            facts[f"{name}'s alpha: Delta beats H from n"] = first_below_H(certificates.mean(0))
            facts[f"{name}'s alpha: runs with a gap above Delta"] = str(misled)
        certificates, means, gaps = samples["Lemma 17"].swapaxes(0, 1)
        return judge(
            [
                Curve("certificate", marks, certificates),
                Curve("running mean", marks, means),
                Curve("true gap", marks, gaps, role="baseline"),
                Curve("alpha times n^(1/6)", marks, samples["control"][:, 0], role="control"),
            ],
            [bound, Bound(name="H", x=list(marks), y=[sizes.H] * len(marks), role="trivial")],
            rng,
            x_label="iterations n",
            y_label="certificate and gap",
            fit=(10**6, np.inf),
            facts=facts,
        )

    experiments = {name: partial(experiment, rule) for name, rule in rules.items()}
    experiments["control"] = partial(experiment, lambda sizes, n: inflated(n ** (1 / 6), sizes, n))
    return repeat(experiments, by_effort(effort, 4, 12, 48), conclude)


def after_a_long_run(game: LowRankGame, excess: float, rng: np.random.Generator) -> list[float]:
    """The least certificate, its gap, the last certificate with alpha times `excess`, the bound."""
    models, windows = model_class(game.factors, rng, size=16), game.windows
    H, A, d = windows.horizon, prod(game.actions), models[0].rank
    sizes = Sizes(H=H, A=A, d=d, N=SCHEDULE[-1], log_models=np.log(16))
    agent = OVI(windows, MLE(models), parameters.lemma_17, sizes)
    *_, last = run(agent, SCHEDULE, rng)
    wasteful = replace(agent, rule=partial(inflated, excess))
    control = wasteful.replan(last.latest.data, last.n, last.latest, rng).certificate
    gap = gap_of(agent, agent.output(last))
    return [last.best.certificate, gap, control, theorem_21_gap(sizes)]


def judge_growth(
    x_label: str, ladder: list[int], samples: Samples, rng: np.random.Generator
) -> Finding:
    certificates, gaps, controls, bounds = np.moveaxis(samples["ovi"], -1, 0)
    misled = int((gaps > certificates).any(axis=1).sum())
    return judge(
        [
            Curve("certificate", ladder, certificates),
            Curve("true gap", ladder, gaps, role="baseline"),
            Curve("too large an alpha", ladder, controls, role="control"),
        ],
        [Bound(name="Theorem 21, unit constants", x=list(ladder), y=bounds[0].tolist())],
        rng,
        x_label=x_label,
        y_label="certificate and gap",
        facts={"iterations": f"{SCHEDULE[-1]:g}", "runs with a gap above the certificate": misled},
    )


@paper.study("Theorem 21", tex=LEAST, reading=REPAIRED)
def growth_in_H(effort: Effort) -> Plan:
    """At a fixed number of iterations, the certificate grows no faster than $H^3$.

    The games are random zero-sum block games with A = 4 and d = 3. This measures the bonus, and
    these games do not need the whole power. The control's alpha has a further factor $H^2$.
    """
    ladder = [4, 6, 8, 12, 16]

    def experiment(rng: np.random.Generator) -> list[list[float]]:
        games = {H: block_game(rng, horizon=H, zero_sum=True) for H in ladder}
        return [after_a_long_run(game, H**2, rng) for H, game in games.items()]

    conclude = partial(judge_growth, "horizon H", ladder)
    return repeat({"ovi": experiment}, by_effort(effort, 4, 12, 48), conclude)


@paper.study("Theorem 21", tex=LEAST, reading=REPAIRED)
def growth_in_A(effort: Effort) -> Plan:
    """At a fixed number of iterations, the certificate grows no faster than the number A of joint
    actions.

    The games are random zero-sum block games with H = 3 and d = 3. This measures the bonus, and
    these games do not need the whole power. The control's alpha has a further factor A.
    """
    ladder = [4, 9, 16, 36, 64]

    def experiment(rng: np.random.Generator) -> list[list[float]]:
        games = {A: block_game(rng, actions=[isqrt(A)] * 2, zero_sum=True) for A in ladder}
        return [after_a_long_run(game, A, rng) for A, game in games.items()]

    conclude = partial(judge_growth, "number of joint actions A", ladder)
    return repeat({"ovi": experiment}, by_effort(effort, 4, 12, 48), conclude)


@paper.study("Theorem 21", tex=LEAST, reading=REPAIRED)
def growth_in_d(effort: Effort) -> Plan:
    """At a fixed number of iterations, the certificate grows no faster than the square of the rank.

    The games are random zero-sum block games with H = 3 and A = 4. This measures the bonus, and
    these games do not need the whole power. The control's alpha has a further factor d.
    """
    ladder = [2, 4, 8, 16]

    def experiment(rng: np.random.Generator) -> list[list[float]]:
        games = {d: block_game(rng, states=d, zero_sum=True) for d in ladder}
        return [after_a_long_run(game, d, rng) for d, game in games.items()]

    conclude = partial(judge_growth, "rank d", ladder)
    return repeat({"ovi": experiment}, by_effort(effort, 4, 12, 48), conclude)
