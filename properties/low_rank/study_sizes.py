"""Growth in the horizon H, the number of joint actions A and the rank d."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.windows import values
from theorycheck.instances.low_rank import LowRankGame, block_game
from theorycheck.instances.model_classes import model_class
from theorycheck.instances.planted import chain
from theorycheck.learners.ovi import MLE, OVI, Bonus, Sizes, parameters, run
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
from .benches import GAP_TEX, REPAIRED, output_gap
from .guarantees import mle_accuracy, sizes_of

#: Enough iterations for no bonus to be clipped, in few plans.
SCHEDULE = [10**power for power in range(0, 15, 2)]


def inflated(factor: int, sizes: Sizes, n: int) -> Bonus:
    bonus = parameters.lemma_17(sizes, n)
    return replace(bonus, alpha=factor * bonus.alpha)


def add_growth(
    symbol: str, words: str, ladder: list[int], draw: Callable[..., LowRankGame]
) -> None:
    def experiment(rng: np.random.Generator) -> Array:
        table = []
        for size in ladder:
            game = draw(rng, size)
            models = model_class(game.factors, rng, size=16)
            sizes = sizes_of(game.windows, models, SCHEDULE[-1], 1 / 10)
            agent = OVI(game.windows, MLE(models), parameters.lemma_17, sizes)
            *_, last = run(agent, SCHEDULE, rng)
            wasteful = replace(agent, rule=partial(inflated, size**2))
            control = wasteful.replan(last.latest.data, last.n, last.latest, rng).certificate
            gap = output_gap(agent, last)
            table.append([last.best.certificate, gap, control, mle_accuracy(sizes)])
        return np.array(table).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        certificates, gaps, controls, bounds = samples["ovi"].swapaxes(0, 1)
        return judge(
            [
                Curve("certificate", ladder, certificates),
                Curve("true gap", ladder, gaps, role="baseline"),
                Curve(f"alpha times {symbol}^2", ladder, controls, role="control"),
            ],
            [Bound(name="Theorem 21, unit constants", x=list(ladder), y=bounds[0].tolist())],
            rng,
            x_label=f"{words} {symbol}",
            y_label="certificate and gap",
            facts={
                "iterations": f"{SCHEDULE[-1]:g}",
                "runs with a gap above the certificate": int(
                    (gaps > certificates).any(axis=1).sum()
                ),
            },
        )

    def growth(effort: Effort) -> Plan:
        return repeat({"ovi": experiment}, by_effort(effort, 4, 24, 96), conclude)

    growth.__doc__ = f"""At a fixed number of iterations, the certificate of the repaired algorithm
    grows with the {words} {symbol} no faster than Theorem 21 allows, and so bounds the true gap.

    Each point of each run has a new zero-sum block game. The other sizes stay at H = 3, A = 4 and
    d = 3. The control is the certificate from the same data with an alpha that is too large."""
    paper.study("Theorem 21", tex=GAP_TEX, reading=REPAIRED, name=f"growth_in_{symbol}")(growth)


zero_sum = partial(block_game, zero_sum=True)
add_growth("H", "horizon", [4, 6, 8, 12, 16], lambda rng, H: zero_sum(rng, horizon=H))
add_growth(
    "A",
    "number of joint actions",
    [4, 9, 16, 36, 64],
    lambda rng, A: zero_sum(rng, actions=[round(A**0.5)] * 2),
)
add_growth("d", "rank", [2, 4, 8, 16], lambda rng, d: zero_sum(rng, states=d))


@paper.study(
    "Theorem 21 (alpha)",
    tex=r"\alpha_n = \Theta\left(\sqrt{\lambda d + n A \zeta_n}\right) \implies "
    r"\bar v^n \ge v^{\dagger}",
    reading="as printed, where |M| counts the models of one step",
    expect="inconsistent",
)
def optimism_in_H(effort: Effort) -> Plan:
    """On CHAIN, the error of the learned value grows no faster with H than the total bonus that the
    theorems' alpha gives, though that alpha lacks the factor H of Lemma 17.

    The game has one action and $10^8$ episodes. Each step has its own wrong model, which MLE picks
    about a quarter of the time, and all of them err the same way. The two curves would cross only
    at a far longer horizon than is run here. With the factor H the bonus stays ahead.

    If |M| counted whole sequences of models, its logarithm would supply a factor $\\sqrt{H}$
    and this example would fail. The control takes the wrong model at every step.
    """
    ladder, n = [8, 48, 256], 10**8

    def measure(H: int, rng: np.random.Generator) -> list[float]:
        planted = chain(H, n)
        game, sizes = planted.game, sizes_of(planted.game, planted.models, n, 1 / 10)
        # With one action, uniform actions and replanning change nothing.
        agent = OVI(game, MLE(planted.models), parameters.theorem_6, sizes, uniform_steps=0)
        plan = next(run(agent, [n], rng)).latest
        wrong = replace(game, law=[step.law[1] for step in planted.models])
        true, learned, worst = (
            values(model, plan.policy)[0] for model in (game, plan.estimate.model, wrong)
        )
        return [true - learned, true - worst, plan.upper[0] - learned]

    def experiment(rng: np.random.Generator) -> Array:
        # A short chain has few steps to err in. It is noisy and cheap, so a run averages several.
        tables = [[measure(H, rng) for _ in range(ceil(96 / H))] for H in ladder]
        return np.array([np.mean(table, axis=0) for table in tables]).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        errors, worst, bonuses = samples["ovi"].swapaxes(0, 1)
        bonus = bonuses.mean(axis=0)
        return judge(
            [
                Curve("error of the learned value", ladder, errors),
                Curve("every model wrong", ladder, worst, role="control"),
            ],
            [
                Bound(name="total bonus, as printed", x=list(ladder), y=bonus.tolist()),
                Bound(name="total bonus, with H", x=list(ladder), y=(bonus * ladder).tolist()),
            ],
            rng,
            x_label="horizon H",
            y_label="value",
        )

    return repeat({"ovi": experiment}, by_effort(effort, 16, 48, 192), conclude)
