"""MOMLE's policy regret against T, H and alpha, in the worst case over a family of dilemmas.

One game shows no rate: its regret is linear at first, then nearly flat. So each point is the worst
mean over games whose gaps halve.
"""

from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.instances.copycat import dilemma
from theorycheck.learners.regret import (
    Exp3,
    ExploreThenCommit,
    Greedy,
    Learner,
    MiniBatchedExp3,
    Momle,
    Problem,
    regret_table,
)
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
from .regret_bounds import THEOREM_1, family_settings, theorem_bound, trivial_bound

GAPS = 0.2 / 2 ** np.arange(7)
MEMORY = 5

ON_DILEMMAS = "as printed, on dilemmas, with the Eluder count of the visible laws"
REGRET = "policy regret, worst over the gaps"
BOUND = "Theorem 1, with constant 1"


@paper.study("Theorem 1 (rate in T)", tex=THEOREM_1, reading=ON_DILEMMAS)
def regret_in_T(effort: Effort) -> Plan:
    """MOMLE's policy regret grows no faster than the square root of T, on prisoner's dilemmas
    against an opponent that copies one of the last five actions.

    Regret is exact and includes the warm-ups; only the data is sampled. The Eluder count is that of
    the visible laws. There are two controls: greedy maximum likelihood, and explore-then-commit,
    whose rate $T^{2/3}$ the study must tell from the square root. The two forms of EXP3 are costly
    to simulate, and stop at a smaller T.
    """
    family = [dilemma(gap, MEMORY).problem() for gap in GAPS]
    lengths = np.geomspace(1e3, 1e6, by_effort(effort, 4, 7, 7)).round().astype(int)
    runs, few = by_effort(effort, 16, 24, 96), by_effort(effort, 2, 3, 6)
    # Name: the learner, its largest T, and its number of runs.
    learners: dict[str, tuple[Learner[object], float, int]] = {
        "momle": (Momle(), 1e6, runs),
        "greedy": (Greedy(), 1e6, 2 * runs),
        "explore then commit": (ExploreThenCommit(), 1e6, 16 * runs),
        "no warm-up": (Momle(warm_up="never"), 1e6, few),
        "EXP3": (Exp3(), by_effort(effort, 1e4, 1e4, 1e5), few),
        "mini-batched EXP3": (MiniBatchedExp3(), by_effort(effort, 1e5, 1e5, 1e6), few),
    }
    controls = ("greedy", "explore then commit")

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        d, betas = np.array([family_settings(family, T) for T in lengths]).T
        baselines = [
            Curve(name, lengths[lengths <= longest], samples[name], "baseline")
            for name, (_, longest, _) in learners.items()
            if name not in ("momle", *controls)
        ]
        return judge(
            [
                Curve("momle", lengths, samples["momle"]),
                *(Curve(name, lengths, samples[name], "control") for name in controls),
                *baselines,
            ],
            [
                Bound(
                    name=BOUND, x=lengths.tolist(), y=theorem_bound(2, MEMORY, betas, d, lengths)
                ),
                trivial_bound(lengths, 2, lengths),
            ],
            rng,
            x_label="episodes T",
            y_label=REGRET,
            facts={"H": 2, "m": MEMORY, "gaps": GAPS, "Eluder count": d.max(), "beta": betas},
        )

    experiments = {
        name: partial(regret_table, learner, family, lengths[lengths <= longest].tolist())
        for name, (learner, longest, _) in learners.items()
    }
    return repeat(experiments, {name: count for name, (*_, count) in learners.items()}, conclude)


@paper.study("Theorem 1 (rate in H)", tex=THEOREM_1, reading=ON_DILEMMAS)
def regret_in_H(effort: Effort) -> Plan:
    """MOMLE's policy regret grows no faster than the horizon, on dilemmas whose one outcome is
    observed and paid at every later step.

    A longer episode then raises the stakes and tells little more. The control widens the confidence
    radius in proportion to H. The first step pays nothing, which steepens the curve below H = 16.
    """
    T, horizons, gaps = 10_000, np.array([16, 64, 256]), GAPS[:5]
    families = [[dilemma(gap, MEMORY, horizon=H).problem() for gap in gaps] for H in horizons]
    d, beta = family_settings(families[-1], T)
    bound = Bound(name=BOUND, x=horizons.tolist(), y=theorem_bound(horizons, MEMORY, beta, d, T))
    facts = {"T": T, "m": MEMORY, "gaps": gaps, "Eluder count": d, "beta": beta}
    control = "radius times H/4", beta * horizons / 4
    return _against_wider_radius(
        families,
        T,
        [bound, trivial_bound(horizons, horizons, T)],
        control,
        "horizon H",
        facts,
        effort,
        runs=32,
    )


@paper.study(
    "Theorem 1 (rate in alpha)",
    tex=r"PR(T) = \tilde O\left(H (m + \sqrt{C(\alpha) \beta}) \sqrt{d_E T}\right)",
    reading=f"{ON_DILEMMAS} and C(alpha) = 1/alpha",
)
def regret_in_alpha(effort: Effort) -> Plan:
    r"""MOMLE's policy regret keeps to the bound as the observations grow noisier.

    The theorem hides a polynomial $C(\alpha)$ in $1/\alpha$, which Lemma 12 shows under the root.
    The study allows only its first power. Rewards are read off the observations, so noise shrinks
    what can be lost along with what can be learnt. The control divides the radius by $\alpha^2$.
    """
    T, gaps = 100_000, GAPS[:5]
    accuracies = [1, 3 / 4, 5 / 8, 9 / 16]
    families = [[dilemma(gap, 1, right).problem() for gap in gaps] for right in accuracies]
    noise = 1 / (2 * np.array(accuracies) - 1)
    d, beta = family_settings(families[-1], T)
    bound = Bound(name=BOUND, x=noise.tolist(), y=theorem_bound(2, 1, noise * beta, d, T))
    facts = {"T": T, "H": 2, "m": 1, "gaps": gaps, "Eluder count": d, "beta": beta}
    control = "radius over alpha squared", beta * noise**2
    return _against_wider_radius(
        families,
        T,
        [bound, trivial_bound(noise, 2, T)],
        control,
        "1 / alpha",
        facts,
        effort,
        runs=8,
    )


def _against_wider_radius(
    families: list[list[Problem]],
    T: int,
    bounds: list[Bound],
    control: tuple[str, Array],
    x_label: str,
    facts: dict[str, object],
    effort: Effort,
    runs: int,
) -> Plan:
    """MOMLE on one family for each x of the bounds, with a control that has a radius for each."""
    name, radii = control
    runs *= by_effort(effort, 1, 2, 8)

    def regrets(learners: list[Momle], rng: np.random.Generator) -> Array:
        pairs = zip(learners, families, strict=True)
        return np.concatenate(
            [regret_table(learner, family, [T], rng) for learner, family in pairs]
        )

    def conclude(samples: Samples, rng: np.random.Generator) -> Finding:
        curves = [
            Curve("momle", bounds[0].x, samples["momle"]),
            Curve(name, bounds[0].x, samples[name], "control"),
        ]
        return judge(curves, bounds, rng, x_label=x_label, y_label=REGRET, facts=facts)

    experiments = {
        "momle": partial(regrets, [Momle()] * len(families)),
        name: partial(regrets, [Momle(beta=beta) for beta in radii]),
    }
    return repeat(experiments, {"momle": runs, name: by_effort(effort, 5, 8, 32)}, conclude)
