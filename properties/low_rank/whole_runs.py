"""Whole runs of OVI in the repaired setting, on random low-rank games of two players.

A trial runs the algorithm in floats. What it chose is then taken as data, and both sides are
computed from that.
"""

from math import isqrt
from typing import Any, cast

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.equilibria import CONCEPTS
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.windows import Rules
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi import (
    MLE,
    OVI,
    Data,
    Estimate,
    Fit,
    estimate,
    parameters,
    run,
)

from .guarantees import sizes_of

#: The weights of the rival in the wrong models.
WEIGHTS = [1, *(1 / 10**power for power in range(1, 8))]

#: A round of a run: n, the data, the index of each step's model, and the policy.
Choice = tuple[int, Data, list[int], Rules]


def steps_of(features: Array, emissions: Array) -> list[Factors]:
    return [Factors(*step) for step in zip(features, emissions, strict=True)]


MODEL = tc.Built(
    steps_of,
    features=tc.Simplex(lambda H: H - 1, "O", lambda A, B: A * B, "d"),
    emissions=tc.Simplex(lambda H: H - 1, "d", "O"),
)
#: Games whose latest observation determines the law of the next, each with a rival model.
PROBLEMS = tc.forall(
    H=tc.Size(2, 3),
    O=tc.Size(2, 3),
    d=tc.Size(1, "O"),
    A=tc.Size(1, 3),
    B=tc.Size(1, 2),
    decades=tc.Size(2, 12),
    initial=tc.Simplex("O"),
    rewards=tc.Real(0, 1, shape=(2, "H", "O", lambda A, B: A * B)),
    truth=MODEL,
    rival=MODEL,
    concept=tc.Index(len(CONCEPTS)),
    delta=tc.Real(0.01, 0.1),
)


def gap_examples() -> list[dict[str, Any]]:
    """The game in which one vain try traps the printed algorithm, and a zero-sum game with a mixed
    equilibrium, where every error leaves a gap."""
    bad, emissions = [[1, 0], [1, 0]], [[[1, 0], [0, 1]]]
    rewards = [[[1 / 4, 0], [1 / 4, 0]], [[0, 0], [1, 1]]]
    trapped = {
        "initial": [1, 0],
        "rewards": [rewards, rewards],
        "truth": {"features": [[[[1, 0], [1 / 2, 1 / 2]], bad]], "emissions": emissions},
        "rival": {"features": [[bad, bad]], "emissions": emissions},
    }
    matches = [[1 / 4, 3 / 4], [1, 0], [1, 0], [1 / 2, 1 / 2]]
    nothing, first, second = [[0] * 4] * 2, [[1] * 4, [0] * 4], [[0] * 4, [1] * 4]
    pennies = {
        "initial": [1, 0],
        "rewards": [[nothing, second], [nothing, first]],
        "truth": {"features": [[matches] * 2], "emissions": emissions},
        "rival": {"features": [[matches[::-1]] * 2], "emissions": emissions},
    }
    sizes = {"H": 2, "O": 2, "d": 2, "A": 2, "decades": 12, "concept": 0, "delta": 1 / 100}
    return [sizes | trapped | {"B": 1}, sizes | pennies | {"B": 2}]


def repaired_agent(problem: dict[str, Any]) -> OVI:
    """MLE with uniform actions and Lemma 17's alpha, for N = 10^`decades` iterations."""
    truth, actions = problem["truth"], (problem["A"], problem["B"])
    game = LowRankGame(actions, problem["initial"], truth, problem["rewards"], 1).windows
    models = [mixtures(*pair) for pair in zip(truth, problem["rival"], strict=True)]
    sizes = sizes_of(game, models, 10 ** problem["decades"], problem["delta"])
    return OVI(game, MLE(models), parameters.lemma_17, sizes, CONCEPTS[problem["concept"]])


def mixtures(truth: Factors, rival: Factors) -> Factors:
    """A class of the truth's mixtures with a rival on eight scales, and last the truth."""
    return class_of([*(mixture(truth, rival, weight) for weight in WEIGHTS), truth])


def mixture(truth: Factors, rival: Factors, weight: Number) -> Factors:
    return Factors(
        (1 - weight) * truth.features + weight * rival.features,
        (1 - weight) * truth.emissions + weight * rival.emissions,
    )


def choices(agent: OVI, rng: np.random.Generator) -> list[Choice]:
    """Three plans, since the bounds on the values hold or fail on any schedule."""
    rounds = run(agent, [1, isqrt(agent.sizes.N), agent.sizes.N], rng)
    plans = [(each.n, each.latest) for each in rounds]
    return [
        (n, plan.data, [fit.state for fit in plan.estimate.fits], plan.policy) for n, plan in plans
    ]


def replayed(agent: OVI, choice: Choice) -> tuple[Estimate, Rules]:
    n, data, picks, policy = choice
    steps = zip(cast(MLE, agent.representation).models, picks, strict=True)
    fits = [Fit(models.features[pick], models.law[pick], pick) for models, pick in steps]
    return estimate(agent.game, fits, data.covering, agent.rule(agent.sizes, n)), policy
