"""The error of the learned model, against the bounds and the bonus that are meant to cover it."""

from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import values
from theorycheck.instances.learning import prepare
from theorycheck.instances.low_rank import block_game
from theorycheck.instances.planted import chain
from theorycheck.instances.random_games import random_game
from theorycheck.learners import ovi
from theorycheck.learners.ovi import MLE, OVI, SDR, parameters, run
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
from .benches import decades, rounds_at
from .guarantees import sizes_of


def hidden_state_game(rng: np.random.Generator) -> POMG:
    """A zero-sum game of 3 steps, with 2 hidden states and 3 noisy observations."""
    paid = rng.random((3, 1, 3, 1, 2, 2))
    return replace(random_game(rng, 2, (3, 1), (2, 2), 3), rewards=np.stack([paid, 1 - paid]))


def representation_error(agent: OVI, plan: ovi.Plan) -> float:
    """The squared L1 error on the data, at the worst step."""
    errors = []
    for law, fit, counts in zip(agent.game.law, plan.estimate.fits, plan.data.fitted, strict=True):
        squares = abs(fit.law - law).sum(axis=-1) ** 2
        errors.append(np.average(squares, weights=counts.sum(axis=-1)))
    return float(max(errors))


@paper.study(
    "Lemma 51",
    tex=r"\mathbb{E}_{\mathcal{D}} \|P - \hat P\|_1^2 \lesssim \zeta_n = "
    r"\log(Hn|\mathcal{M}|/\delta) / n",
    reading="as printed, on the data of the repaired algorithm",
)
def representation_error_in_n(effort: Effort) -> Plan:
    """On the data that OVI collects, the squared error of each representation falls as $\\zeta_n$.

    The PSR plays two games with a hidden state, and the others two block games; the worse one
    counts. The bound is drawn for the class of 64 models that MLE and the PSR use. SDR and the two
    kinds of LLVR search continuous classes, and lie above it by a constant factor. The control is
    equation 5 as printed, aimed at the next history: its error does not fall.
    """
    marks = decades(2, 8)

    def agent_for(name: str, seed: int, rng: np.random.Generator) -> OVI:
        if name == "sdr on histories":
            return replace(agent_for("sdr", seed, rng), representation=SDR(3, "history"))
        fixed = np.random.default_rng(seed)
        game = hidden_state_game(fixed) if name == "psr" else block_game(fixed, zero_sum=True).pomg
        return prepare(game, name, marks[-1], rng)

    def experiment(name: str, rng: np.random.Generator) -> Array:
        table = [
            [representation_error(agent, last.latest) for last in rounds_at(agent, marks, rng)]
            for agent in [agent_for(name, seed, rng) for seed in range(2)]
        ]
        return np.array(table).T

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        curves = [Curve(name, marks, table) for name, table in samples.items()]
        curves[-1] = replace(curves[-1], role="control")
        H, models, delta = 3, 64, 1 / 10
        zeta = [np.log(H * n * models / delta) / n for n in marks]
        bound = Bound(name="zeta, unit constant", x=list(marks), y=zeta)
        return judge(curves, [bound], rng, x_label="iterations n", y_label="squared L1 error")

    names = ("mle", "sdr", "llvr", "llvr-gaussian", "psr", "sdr on histories")
    experiments = {name: partial(experiment, name) for name in names}
    return repeat(experiments, by_effort(effort, 6, 10, 40), conclude)


@paper.study(
    "Theorem 21 (alpha)",
    tex=r"\alpha_n = \Theta\left(\sqrt{\lambda d + n A \zeta_n}\right) \implies "
    r"\bar v^n \ge v^{\dagger}",
    reading="as printed, where |M| counts the models of one step",
    expect="inconsistent",
)
def optimism_in_H(effort: Effort) -> Plan:
    """The error of the learned value grows no faster with H than the total bonus that the
    theorems' alpha gives, though that alpha lacks the factor H of Lemma 17.

    The game has one action, and pays 1 a step until it stops, which it does with chance 1/H at each
    step. There are $10^8$ episodes. Each step has its own wrong model, which MLE picks about a
    quarter of the time, and all of them err the same way. The two curves would cross only at a far
    longer horizon than is run here. With the factor H the bonus stays ahead.

    If |M| counted whole sequences of models, its logarithm would supply a factor $\\sqrt{H}$
    and this example would fail. The control takes the wrong model at every step.
    """
    ladder, n = [8, 48, 256], 10**8

    def measure(H: int, rng: np.random.Generator) -> list[float]:
        planted = chain(H, n)
        game, sizes = planted.game, sizes_of(planted.game, planted.models, n, delta=1 / 10)
        # With one action, uniform actions and replanning change nothing.
        agent = OVI(game, MLE(planted.models), parameters.theorem_6, sizes, uniform_steps=0)
        plan = next(run(agent, [n], rng)).latest
        wrong = replace(game, law=[step.law[1] for step in planted.models])
        true, learned, worst = (
            values(model, plan.policy)[0] for model in (game, plan.estimate.model, wrong)
        )
        return [true - learned, true - worst, plan.upper[0] - learned]

    def experiment(rng: np.random.Generator) -> Array:
        # A short game has few steps to err in. It is noisy and cheap, so a run averages several.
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
