"""MOMLE's confidence sets: how often they hold the truth, and how many batches are bad."""

from functools import partial
from math import log

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.instances.copycat import dilemma
from theorycheck.learners.regret import History, Momle, Problem, run, table_problem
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
from .regret_bounds import USUAL_DIMENSION, radius
from .twin_class import TwinClass

BAD_BATCHES = r"|\mathcal K^{\mathrm{bad}}| \le \tilde O(d_E)"


@paper.study(
    "Proposition 1 (coverage)",
    tex=r"P(\xi^* \in \mathcal C_j \text{ for all } j) \ge 1 - \delta",
    reading="as printed, on a finite class",
)
def coverage(effort: Effort) -> Plan:
    r"""The truth stays in all of MOMLE's confidence sets in at least a share $1 - \delta$ of runs.

    The control uses the radius $\log(1/\delta) / 2$, which allows for neither the size of the class
    nor the repeated looks at the data.
    """
    T, deltas, copycat = 500, np.array([0.05, 0.1, 0.2, 0.4]), dilemma(0.1)
    problem = copycat.problem()
    learners = {
        "momle": [Momle(delta=delta) for delta in deltas],
        "narrow radius": [Momle(beta=log(1 / delta) / 2) for delta in deltas],
    }

    def covered(tuned: list[Momle], rng: np.random.Generator) -> list[bool]:
        return [all(run(one, problem, T, rng).report.sets[:, copycat.truth]) for one in tuned]

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        betas = [one.settings(problem.models, T)[1] for one in learners["momle"]]
        return judge(
            [
                Curve("momle", deltas, samples["momle"]),
                Curve("narrow radius", deltas, samples["narrow radius"], "control"),
            ],
            [Bound(name="1 - delta", x=deltas.tolist(), y=(1 - deltas).tolist(), role="lower")],
            rng,
            x_label="delta",
            y_label="share of runs that never lose the truth",
            hidden_constant=False,
            facts={"T": T, "models": 49, "Eluder count": problem.eluder_count(), "beta": betas},
        )

    experiments = {name: partial(covered, tuned) for name, tuned in learners.items()}
    return repeat(experiments, by_effort(effort, 100, 400, 4000), conclude)


@paper.study(
    "Proposition 4 (bad batches)", tex=BAD_BATCHES, reading=USUAL_DIMENSION, expect="inconsistent"
)
def bad_batches(effort: Effort) -> Plan:
    r"""The number of batches whose operator error exceeds $\beta$ stays near the Eluder count.

    The truth always loses. The class holds its twin, with the opponent's actions renamed and a
    chance 1/T of winning. The baseline counts the same runs' batches by the error in the visible
    law. The control counts those of a learner that ignores its data, and so keeps a model that
    always wins. Runs are deterministic.
    """
    lengths = (10 ** np.arange(3, 7)).tolist()

    def counts(rng: np.random.Generator) -> Array:
        rows = []
        for T in lengths:
            twins = TwinClass(edge=1 / T)
            problem = twins.problem()
            history = run(Momle(eluder=twins.eluder_count()), problem, T, rng).report
            errors = twins.operator_errors().max(axis=1)[history.models]
            bad = history.lengths * errors > history.beta
            rows.append([bad.sum(), _bad_by_law(problem, history), history.beta])
        return np.array(rows)

    def deaf(rng: np.random.Generator) -> list[int]:
        problem, learner = TwinClass(edge=1).problem(), Momle(eluder=2, beta=np.inf)
        return [_bad_by_law(problem, run(learner, problem, T, rng).report) for T in lengths[1:]]

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        by_operator, by_law, betas = np.moveaxis(samples["momle"], -1, 0)
        d = [TwinClass(edge=1 / T).eluder_count() for T in lengths]
        return judge(
            [
                Curve("by operator error", lengths, by_operator),
                Curve("ignoring the data", lengths[1:], samples["deaf"], "control"),
                Curve("by error in the law", lengths, by_law, "baseline"),
            ],
            [Bound(name="Eluder count times log T", x=[*lengths], y=list(np.log(lengths) * d))],
            rng,
            x_label="episodes T",
            y_label="bad batches",
            facts={"Eluder count": max(d), "beta": betas[0]},
        )

    return repeat({"momle": counts, "deaf": deaf}, 2, conclude)


@paper.study(
    "Proposition 4 (bad batches)",
    tex=r"\#\{j : n_j \|P^{\pi_j}_{\xi_j} - P^{\pi_j}_{\xi^*}\|_1^2 > 12 \beta\} \le d_E",
    reading="repaired: errors in the visible laws",
)
def bad_batches_by_law(effort: Effort) -> Plan:
    """Counted by the error in the visible law, bad batches never outnumber the Eluder count.

    The truth is a bandit, and each rival overrates one arm. The control ignores its data.
    """
    K, T = 64, 64_000
    problems = []
    for arms in (1, 2, 4, 8, 16, 32):
        wins = 0.5 + 0.4 * np.eye(1 + arms, arms, k=-1)
        problems.append(table_problem(np.stack([1 - wins, wins], axis=-1), np.array([0.0, 1.0])))

    def counts(learner: Momle, rng: np.random.Generator) -> list[int]:
        return [_bad_by_law(one, run(learner, one, T, rng).report) for one in problems]

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        arms = [float(problem.policies) for problem in problems]
        d = [float(problem.eluder_count()) for problem in problems]
        return judge(
            [
                Curve("momle", arms, samples["momle"]),
                Curve("ignoring the data", arms, samples["deaf"], "control"),
            ],
            [Bound(name="Eluder count", x=arms, y=d)],
            rng,
            x_label="arms",
            y_label="bad batches",
            hidden_constant=False,
            facts={"T": T, "K": K, "Eluder count": d, "beta": radius(np.add(arms, 1), K)},
        )

    experiments = {
        "momle": partial(counts, Momle(batches=K)),
        "deaf": partial(counts, Momle(batches=K, beta=np.inf)),
    }
    return repeat(experiments, by_effort(effort, 8, 32, 256), conclude)


def _bad_by_law(problem: Problem, history: History) -> int:
    """The number of batches whose squared error in the visible law exceeds 12 beta."""
    errors = problem.errors()[history.models, history.policies]
    allowed = 12 * radius(len(problem.models), history.planned)
    return int((history.lengths * errors > allowed).sum())
