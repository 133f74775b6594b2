"""Learners on combination locks, against Theorem 2's lower bound and Theorem 1's upper bound.

A lock's observations tell only whether the guess was right. So the runs use the table of wins and
losses, which has the same likelihood ratios and regrets and needs no history tree.
"""

from functools import partial
from math import isqrt

import numpy as np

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
from .lock_class import LockRun, guessing_problem
from .regret_bounds import THEOREM_1, theorem_bound, trivial_bound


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
    """On combination locks that are 2-step revealing, MOMLE's policy regret stays within a constant
    times Theorem 1's bound as the horizon grows.

    There are M secrets, and the true one is the last that MOMLE tries, so runs are deterministic.
    For d we take 2 (H - 2), an upper limit on the operators' Eluder count, and T is d M^2. At
    H = 13 the regret crosses the bound with constant 1. The ratio grows ever faster, but the study
    cannot tell that from a hidden power of log T, which is about H. The control ignores its data.
    """
    locks = [LockRun(H - 2) for H in range(4, 14)]
    short_locks = locks[:6]

    def regrets(beta: float | None, locks: list[LockRun], rng: np.random.Generator) -> list[float]:
        found = []
        for lock in locks:
            problem = guessing_problem(lock.M, secret=lock.M - 1)
            found.append(run(Momle(eluder=lock.d, beta=beta), problem, lock.T, rng).policy_regret)
        return found

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        H, M, d, T, beta = np.array([(x.H, x.M, x.d, x.T, x.beta) for x in locks]).T
        claimed = theorem_bound(H, 1, beta, d, T)
        ratios = samples["momle"][0] / claimed
        return judge(
            [
                Curve("momle", H, samples["momle"]),
                Curve("ignoring the data", H[: len(short_locks)], samples["deaf"], "control"),
            ],
            [
                Bound(name="Theorem 1, with constant 1", x=H.tolist(), y=claimed),
                trivial_bound(H, H, T),
            ],
            rng,
            x_label="horizon H",
            y_label="policy regret",
            facts={"T": T, "d": d, "beta": beta, "secrets": M, "regret over the bound": ratios},
        )

    experiments = {
        "momle": partial(regrets, None, locks),
        "deaf": partial(regrets, np.inf, short_locks),
    }
    return repeat(experiments, 2, conclude)
