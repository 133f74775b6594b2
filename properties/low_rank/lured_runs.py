"""Whole runs of OVI on games in which the bonus itself lures the policy off the best action.

One action among A has a feature of its own in each context, which uniform actions seldom cover. The
others pay up to as much more as that feature's bonus makes up for. Contexts are close to uniform
under every policy, so few plans are as good as many, and long runs on large games are cheap.
"""

from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.windows import gaps
from theorycheck.instances.planted import detour
from theorycheck.learners.ovi import MLE, OVI, Sizes, geometric, parameters, run

#: The class counts as padded with copies, to e^`log_models` models.
LURES = {
    "d": tc.Size(1, 16),
    "A": tc.Size(1, lambda d: 1024 // d**2),
    "log_models": tc.Size(2, 10**4),
    "signal": tc.Real(1e-6, 0.5, log=True),
    "lure": tc.Real(0, 1),
    "delta": tc.Real(0.01, 0.1),
}


def lure_example(
    decades: int, H: int = 2, d: int = 2, A: int = 2, log_models: int = 2
) -> dict[str, Any]:
    """Action 0 is worse by nearly all that its bonus hides, and the signal just shows the truth."""
    sizes = {"H": H, "d": d, "A": A, "decades": decades, "log_models": log_models}
    signal = round(10 * (d * A / 10**decades) ** 0.5, 6)
    return sizes | {"signal": signal, "lure": 0.95, "delta": 0.1}


def lured_agent(
    H: int, d: int, A: int, N: int, log_models: int, signal: Number, lure: Number, delta: Number
) -> OVI:
    """MLE with uniform actions and Lemma 17's alpha. Up to a `lure` of 1, it takes action 0."""
    sizes = Sizes(H=H, A=A, d=d, N=N, log_models=log_models, delta=delta)
    alpha, seldom = parameters.lemma_17(sizes, N).alpha, 1 / (d * A)
    extra_bonus = alpha / tc.sqrt(N * seldom) - alpha / tc.sqrt(N * (1 - (d - 1) * seldom))
    planted = detour(H, d, A, signal, pay=tc.minimum(lure * (signal / 2 + extra_bonus), 1 / 2))
    return OVI(planted.game, MLE(planted.models), parameters.lemma_17, sizes)


def without_uniform_actions(agent: OVI) -> OVI:
    return replace(agent, uniform_steps=0)


def gap_of_a_run(agent: OVI, rng: np.random.Generator) -> float:
    """It plans after the first iteration and after the last."""
    *_, last = run(agent, [1, agent.sizes.N], rng)
    return float(gaps(agent.game, agent.output(last)).max())


def certificates_of_a_run(agent: OVI, rng: np.random.Generator) -> float:
    """Their sum. There is a plan at each power of 10, which counts until the next."""
    N = agent.sizes.N
    schedule = geometric(N, per_decade=1)[:-1]
    certificates = [each.latest.certificate for each in run(agent, schedule, rng)]
    return float(np.diff([*schedule, N + 1]) @ certificates)
