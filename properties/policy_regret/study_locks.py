"""Learners on combination locks, against Theorem 2's lower bound and Theorem 1's upper bound.

A lock's observations tell only whether the guess was right. So the runs use the table of wins and
losses, which has the same likelihood ratios and regrets and needs no history tree.
"""

from dataclasses import replace
from functools import partial
from math import isqrt

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.learners.regret import Exp3, ExploreThenCommit, Learner, Momle, run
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
from .lock_class import guessing_problem, operator_count
from .regret_bounds import THEOREM_1, radius, theorem_bound, trivial_bound


@paper.study(
    "Theorem 2 (lower bound)",
    tex=r"PR(T) \gtrsim \min\{A^{H-2}, T\}",
    reading="the rate, in the mean over the secret",
)
def lower_bound_family(effort: Effort) -> Plan:
    r"""On Theorem 2's games, the policy regret of three learners grows like the number of secrets
    $M = A^{H-2}$, at T = M.

    The study is of the rate only; the claims on Theorem 2 check its constant and its probability.
    MOMLE plans afresh in every episode. The control is told the first half of the secret.
    """
    sizes = [4, 16, 64, 256]
    learners: dict[str, Learner[object]] = {
        "momle": Momle(eluder=max(sizes)),
        "explore then commit": ExploreThenCommit(),
        "EXP3": Exp3(),
    }

    def regrets(learner: Learner[object], told: bool, rng: np.random.Generator) -> list[float]:
        unknown = [isqrt(M) if told else M for M in sizes]
        problems = [guessing_problem(M, int(rng.integers(M))) for M in unknown]
        return [
            run(learner, one, T, rng).policy_regret for one, T in zip(problems, sizes, strict=True)
        ]

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        curves = [Curve(name, sizes, samples[name]) for name in learners]
        curves.append(Curve("momle told half the secret", sizes, samples["told"], "control"))
        half = Bound(name="M / 2", x=[*sizes], y=[M / 2 for M in sizes], role="lower")
        settings = [Momle().settings(guessing_problem(M, 0).models, M) for M in sizes]
        facts = {"A": 2, "H": np.log2(sizes) + 2, "beta": [beta for _, beta in settings]}
        return judge(curves, [half], rng, x_label="secrets M", y_label="policy regret", facts=facts)

    experiments = {name: partial(regrets, learner, False) for name, learner in learners.items()}
    experiments["told"] = partial(regrets, learners["momle"], True)
    runs = by_effort(effort, 4, 16, 64)
    # MOMLE's regret is the place of the secret in its order, which varies most.
    return repeat(
        experiments,
        dict.fromkeys(learners, runs) | {"momle": 8 * runs, "told": 16 * runs},
        conclude,
    )


@paper.study(
    "Theorem 1 (world lock)",
    tex=THEOREM_1,
    reading="with a constant in place of the hidden logarithms",
    expect="inconsistent",
)
def world_lock_regret(effort: Effort) -> Plan:
    """On world locks with a random secret, MOMLE's policy regret stays within a constant times
    Theorem 1's bound as the horizon grows.

    With M secrets and an Eluder count d of the operators, T is d M^2. At the sizes that can be
    simulated the regret stays below the bound with constant 1. What the study shows is that their
    ratio grows; it cannot tell that growth from a hidden power of log T, which is about H. The
    control ignores its data.
    """
    horizons: Array = np.arange(4, by_effort(effort, 8, 10, 11) + 1)
    M = 2 ** (horizons - 2)
    d = np.array([operator_count(H - 2) for H in horizons.tolist()])
    T = d * M**2

    def regrets(learner: Momle, rng: np.random.Generator) -> list[float]:
        found = []
        for guesses, count, episodes in np.column_stack([M, d, T]).tolist():
            problem = guessing_problem(guesses, int(rng.integers(guesses)))
            found.append(run(replace(learner, eluder=count), problem, episodes, rng).policy_regret)
        return found

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        x, beta = horizons.tolist(), radius(M, d * M)
        return judge(
            [
                Curve("momle", x, samples["momle"]),
                Curve("ignoring the data", x, samples["deaf"], "control"),
            ],
            [
                Bound(
                    name="Theorem 1, with constant 1", x=x, y=theorem_bound(horizons, 1, beta, d, T)
                ),
                trivial_bound(horizons, horizons, T),
            ],
            rng,
            x_label="horizon H",
            y_label="policy regret",
            facts={"T": T, "Eluder count of the operators": d, "beta": beta, "secrets": M},
        )

    experiments = {"momle": partial(regrets, Momle()), "deaf": partial(regrets, Momle(beta=np.inf))}
    return repeat(experiments, {"momle": by_effort(effort, 48, 24, 96), "deaf": 12}, conclude)
