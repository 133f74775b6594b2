"""Whole runs of OVI in the repaired setting, on random low-rank games of two players.

A trial runs the algorithm in floats. What it chose is then taken as data, and both sides are
computed from that.
"""

from collections.abc import Callable
from math import isqrt
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.claims.paper import Quantified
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
    Plan,
    Round,
    Rule,
    estimate,
    geometric,
    run,
)

from .guarantees import sizes_of

#: The weights of the rival in the wrong models.
WEIGHTS = [1, *(1 / 10**power for power in range(1, 8))]

#: A round of a run: n, the data, the learned representation and the policy.
Choice = tuple[int, Data, list[Fit], Rules]


def steps_of(features: Array, emissions: Array) -> list[Factors]:
    return [Factors(*step) for step in zip(features, emissions, strict=True)]


def problems(
    longest_window: int = 1, decades: tuple[int, int] = (2, 9)
) -> Callable[[Callable[..., Any]], Quantified]:
    """Low-rank games on windows of L observations, each with a rival model."""
    model = tc.Built(
        steps_of,
        features=tc.Simplex(lambda H: H - 1, lambda O, L: O**L, lambda A, B: A * B, "d"),
        emissions=tc.Simplex(lambda H: H - 1, "d", "O"),
    )
    return tc.forall(
        L=tc.Size(1, longest_window),
        H=tc.Size(lambda L: L + 1, lambda L: L + 2),
        O=tc.Size(2, 3),
        d=tc.Size(1, "O"),
        A=tc.Size(1, 3),
        B=tc.Size(1, 2),
        decades=tc.Size(*decades),
        initial=tc.Simplex("O"),
        rewards=tc.Real(0, 1, shape=(2, "H", "O", lambda A, B: A * B)),
        truth=model,
        rival=model,
        concept=tc.Index(len(CONCEPTS)),
        delta=tc.Real(0.01, 0.1),
    )


def trap_examples(decades: int = 6) -> list[dict[str, Any]]:
    """The game in which one vain try traps the printed algorithm: a repair must hold there."""
    bad, emissions = [[1, 0], [1, 0]], [[[1, 0], [0, 1]]]
    rewards = [[[1 / 4, 0], [1 / 4, 0]], [[0, 0], [1, 1]]]
    sizes = {"L": 1, "H": 2, "O": 2, "d": 2, "A": 2, "B": 1, "decades": decades, "concept": 0}
    game = {
        "initial": [1, 0],
        "rewards": [rewards, rewards],
        "truth": {"features": [[[[1, 0], [1 / 2, 1 / 2]], bad]], "emissions": emissions},
        "rival": {"features": [[bad, bad]], "emissions": emissions},
    }
    return [{**sizes, **game, "delta": 1 / 100}]


def gap_examples() -> list[dict[str, Any]]:
    """That game, and a zero-sum game with a mixed equilibrium, where every error leaves a gap."""
    (trapped,) = trap_examples(decades=12)
    matches = [[1 / 4, 3 / 4], [1, 0], [1, 0], [1 / 2, 1 / 2]]
    nothing, first, second = [[0] * 4] * 2, [[1] * 4, [0] * 4], [[0] * 4, [1] * 4]
    pennies = {
        "B": 2,
        "rewards": [[nothing, second], [nothing, first]],
        "truth": {**trapped["truth"], "features": [[matches] * 2]},
        "rival": {**trapped["rival"], "features": [[matches[::-1]] * 2]},
    }
    return [trapped, trapped | pennies]


def repaired_agent(rule: Rule, problem: dict[str, Any]) -> OVI:
    """MLE with uniform actions, for N = 10^`decades` iterations."""
    truth, L = problem["truth"], problem["L"]
    actions = (problem["A"], problem["B"])
    game = LowRankGame(actions, problem["initial"], truth, problem["rewards"], L).windows
    models = [mixtures(*pair) for pair in zip(truth, problem["rival"], strict=True)]
    sizes = sizes_of(game, models, 10 ** problem["decades"], problem["delta"], L)
    return OVI(game, MLE(models), rule, sizes, CONCEPTS[problem["concept"]], uniform_steps=L)


def mixtures(truth: Factors, rival: Factors) -> Factors:
    """A class of the truth's mixtures with a rival on eight scales, and last the truth."""
    return class_of([*(mixture(truth, rival, weight) for weight in WEIGHTS), truth])


def mixture(truth: Factors, rival: Factors, weight: Number) -> Factors:
    return Factors(
        (1 - weight) * truth.features + weight * rival.features,
        (1 - weight) * truth.emissions + weight * rival.emissions,
    )


def three_plans(agent: OVI) -> list[int]:
    """The value lemmas hold or fail on any schedule."""
    return [1, isqrt(agent.sizes.N), agent.sizes.N]


def four_plans(agent: OVI) -> list[int]:
    """The rates need a constant share of the episodes for each of up to 3 directions."""
    return [1, agent.sizes.N // 16, agent.sizes.N // 4, agent.sizes.N]


def twice_a_decade(agent: OVI) -> list[int]:
    return geometric(agent.sizes.N, per_decade=2)


def choices(
    agent: OVI, schedule: Callable[[OVI], list[int]], rng: np.random.Generator
) -> list[Choice]:
    return [choice_of(r) for r in run(agent, schedule(agent), rng)]


def choice_of(r: Round[Plan]) -> Choice:
    return r.n, r.latest.data, list(r.latest.estimate.fits), r.latest.policy


def output(agent: OVI, rng: np.random.Generator) -> tuple[Rules, Choice]:
    """The returned policy, and the round whose certificate it has."""
    rounds = list(run(agent, four_plans(agent), rng))
    best = next(r for r in rounds if r.latest is rounds[-1].best)
    return agent.output(rounds[-1]), choice_of(best)


def replayed(agent: OVI, choice: Choice) -> tuple[Estimate, Rules]:
    n, data, fits, policy = choice
    return estimate(agent.game, fits, data.covering, agent.rule(agent.sizes, n)), policy


def certificate(agent: OVI, choice: Choice) -> Number:
    known, policy = replayed(agent, choice)
    return (known.upper(policy) - known.lower(policy)).max()


def summed_certificates(agent: OVI, rounds: list[Choice]) -> Number:
    """Each plan's certificate counts for every episode until the next plan."""
    lasts = np.diff([n for n, *_ in rounds] + [agent.sizes.N + 1])
    return lasts @ np.array([certificate(agent, choice) for choice in rounds])
