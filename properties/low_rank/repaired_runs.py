"""The value lemmas and the theorems in the repaired setting, and Lemma 20, on whole runs of OVI.

Each trial runs the algorithm in floats. What it chose is then taken as data, and both sides are
computed from that.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isqrt
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.claims.paper import Quantified
from theorycheck.equilibria import CONCEPTS
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.windows import Rules, gaps, values
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi import (
    OVI,
    Data,
    Estimate,
    Fit,
    Plan,
    Round,
    Sizes,
    estimate,
    geometric,
    run,
)

from . import paper
from .guarantees import (
    BY_MLE,
    GUARANTEES,
    OPTIMISM,
    PESSIMISM,
    Guarantee,
    Method,
    ValueLemma,
    deviation_values,
    mle_accuracy,
    sizes_of,
)

#: The weights of the rival in the wrong models.
WEIGHTS = [1, *(1 / 10**power for power in range(1, 8))]
COST = 100

THE_RUNS = """Two players share their observations. The class holds the truth, last, and its
mixtures with a `rival` model on eight scales. A run has N = 10^`decades` iterations. It plans
only three or four times, which leaves the time for many runs."""

#: A round of a run: n, the data, the learned representation and the policy.
Choice = tuple[int, Data, list[Fit], Rules]
#: The sides (smaller, larger) that a lemma compares, given the agent, its estimate and its policy.
Sides = Callable[[OVI, Estimate, Rules], tuple[Array, Array]]


def steps_of(features: Array, emissions: Array) -> list[Factors]:
    return [Factors(*step) for step in zip(features, emissions, strict=True)]


def problems(
    method: Method, concepts: tuple[str, ...], decades: tuple[int, int] = (2, 9)
) -> Callable[[Callable[..., Any]], Quantified]:
    """Low-rank games on windows of L observations, each with a rival model."""
    model = tc.Built(
        steps_of,
        features=tc.Simplex(lambda H: H - 1, lambda O, L: O**L, lambda A, B: A * B, "d"),
        emissions=tc.Simplex(lambda H: H - 1, "d", "O"),
    )
    return tc.forall(
        L=tc.Size(1, method.longest_window),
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
        concept=tc.Index(len(concepts)),
        delta=tc.Real(0.01, 0.1),
    )


def trap_examples(decades: int = 6) -> list[dict[str, Any]]:
    """TRAP in this domain: a repair must hold where the printed algorithm fails."""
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
    """TRAP, and a zero-sum game with a mixed equilibrium, in which every error leaves a gap."""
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


def repaired_agent(method: Method, concepts: tuple[str, ...], problem: dict[str, Any]) -> OVI:
    truth, L = problem["truth"], problem["L"]
    actions = (problem["A"], problem["B"])
    game = LowRankGame(actions, problem["initial"], truth, problem["rewards"], L).windows
    models = [
        class_of([*(mixture(step, rival, weight) for weight in WEIGHTS), step])
        for step, rival in zip(truth, problem["rival"], strict=True)
    ]
    sizes = sizes_of(game, models, 10 ** problem["decades"], problem["delta"], L)
    concept = concepts[problem["concept"]]
    return OVI(game, method.learner(models), method.repaired, sizes, concept, uniform_steps=L)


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


def optimism(agent: OVI, known: Estimate, policy: Rules) -> tuple[Array, Array]:
    return deviation_values(agent.game, policy, agent.concept), known.upper(policy)


def pessimism(agent: OVI, known: Estimate, policy: Rules) -> tuple[Array, Array]:
    return known.lower(policy), values(agent.game, policy)


def in_every_round(agent: OVI, sides: Sides, draw: tc.Draw) -> tc.Relation:
    chosen = draw.simulate(choices, agent, three_plans)
    rounds = [sides(agent, *replayed(agent, choice)) for choice in chosen]
    smaller, larger = zip(*rounds, strict=True)
    return tc.le(np.array(smaller), np.array(larger))


def certificate(agent: OVI, choice: Choice) -> Number:
    known, policy = replayed(agent, choice)
    return (known.upper(policy) - known.lower(policy)).max()


def gap_is_small(agent: OVI, epsilon: Number, draw: tc.Draw) -> list[tc.Relation]:
    policy, choice = draw.simulate(output, agent)
    gap = gaps(agent.game, policy, agent.concept).max()
    return [tc.le(gap, epsilon, trivial=agent.sizes.H), tc.le(gap, certificate(agent, choice))]


def certificates_sum_slowly(
    agent: OVI, accuracy: Callable[[Sizes], Number], draw: tc.Draw
) -> tc.Relation:
    """Each plan's certificate counts for every episode until the next plan."""
    H, N = agent.sizes.H, agent.sizes.N
    rounds = draw.simulate(choices, agent, twice_a_decade)
    lasts = np.diff([n for n, *_ in rounds] + [N + 1])
    total = lasts @ np.array([certificate(agent, choice) for choice in rounds])
    return tc.le(total, N * accuracy(agent.sizes), trivial=2 * H * (H - 1) * N)


declare = partial(paper.claim, examples=trap_examples, cost=COST)


def add_value_lemma(lemma: ValueLemma, sides: Sides) -> None:
    def holds_in_every_round(**problem: Any) -> tc.Relation:
        agent = repaired_agent(lemma.method, lemma.concepts, problem)
        return tc.with_probability(1 - problem["delta"], partial(in_every_round, agent, sides))

    holds_in_every_round.__doc__ = (
        f"With uniform actions and the factor H in alpha, with probability $1 - \\delta$, "
        f"{lemma.says} at every plan.\n\n{THE_RUNS} `concept` picks from "
        f"{', '.join(lemma.concepts).upper()}. {lemma.method.setting}"
    )
    name = f"lemma_{lemma.number}_repaired"
    declare(lemma.label, tex=lemma.tex, reading=lemma.method.repaired_reading(), name=name)(
        problems(lemma.method, lemma.concepts)(holds_in_every_round)
    )


def add_guarantee(theorem: Guarantee) -> None:
    method = theorem.method

    def output_is_near_equilibrium(**problem: Any) -> tc.Relation:
        agent = replace(repaired_agent(method, CONCEPTS, problem), oracle=theorem.oracle)
        trial = partial(gap_is_small, agent, method.accuracy(agent.sizes))
        return tc.with_probability(1 - problem["delta"], trial)

    samples = (
        " It explores for the bonus alone, so that its model is accurate for every policy. An "
        "oracle saves computation, not samples: the bound is the oracle-free one."
    )
    output_is_near_equilibrium.__doc__ = (
        f"With uniform actions and the factor H in alpha, with probability $1 - \\delta$, the "
        f"{theorem.variant} algorithm returns a policy whose gap is within the bound, and within "
        "its own certificate."
        f"{samples if theorem.oracle else ''}\n\n{THE_RUNS} {method.setting}"
    )
    declare(
        theorem.label,
        tex=rf"\mathrm{{gap}}(\hat\pi) \le {method.accuracy_tex}",
        reading=method.repaired_reading(theorem.oracle),
        name=f"{theorem.name}_repaired",
        examples=gap_examples,
    )(problems(method, CONCEPTS, decades=(8, 14))(output_is_near_equilibrium))


for optimistic in OPTIMISM:
    add_value_lemma(optimistic, optimism)
for pessimistic in PESSIMISM:
    add_value_lemma(pessimistic, pessimism)
for guarantee in GUARANTEES:
    add_guarantee(guarantee)

LEMMA_20 = r"\sum_{n=1}^N \Delta^n \lesssim H^3 d^2 A \sqrt{N} \log\frac{HN|\mathcal{M}|}{\delta}"


@declare(
    "Lemma 20",
    tex=LEMMA_20,
    reading="as printed, with unit constants and fewer replannings",
    uses=["Lemma 15", "Lemma 51", "Lemma 53", "Lemma 54", "Lemma 56"],
    cost=2 * COST,
)
@problems(BY_MLE, CONCEPTS, decades=(4, 6))
def lemma_20(**problem: Any) -> tc.Relation:
    """With probability $1 - \\delta$, the certificates $\\Delta^n$ of N episodes add up to at most
    the bound, which grows as $\\sqrt{N}$.

    The algorithm takes no uniform actions, although the proof needs them. It replans twice for each
    factor of 10 in n, and each certificate counts until the next. On TRAP the sum is small and the
    policy is bad: without optimism, a small certificate says nothing of the gap.
    """
    agent = replace(repaired_agent(BY_MLE, CONCEPTS, problem), uniform_steps=0)
    return tc.with_probability(
        1 - problem["delta"], partial(certificates_sum_slowly, agent, mle_accuracy)
    )


@declare("Lemma 20", tex=LEMMA_20, reading=BY_MLE.repaired_reading(), cost=2 * COST)
@problems(BY_MLE, CONCEPTS, decades=(4, 6))
def lemma_20_repaired(**problem: Any) -> tc.Relation:
    """With the uniform actions that the proof needs, with probability $1 - \\delta$, the
    certificates of N iterations add up to at most the bound."""
    agent = repaired_agent(BY_MLE, CONCEPTS, problem)
    return tc.with_probability(
        1 - problem["delta"], partial(certificates_sum_slowly, agent, mle_accuracy)
    )
