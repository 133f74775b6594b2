"""Runs of Algorithm 1 as printed, in which a wrong model becomes the likeliest late.

Of two equally likely contexts, only the first leads to a state that pays 1. Action 0 pays 1/4 in
both, and any outcome is replaced by a rare one with chance 1 / (8 k). The wrong model doubles that
chance, and gives the untried action in the second context the well-covered feature of the first.
"""

import numpy as np

from theorycheck.arithmetic import Array, Number, frac, log
from theorycheck.games.windows import values
from theorycheck.instances.planted import BAD, GOOD, RARE, ambush
from theorycheck.learners.ovi import MLE, OVI, Data, Rule

from .guarantees import sizes_of
from .induction import any_positive, plays_action_0, with_symbols


@with_symbols
def waits_on_action_0_by_induction(k: int) -> bool:
    """After any visits to the two contexts with action 0 and no rare outcome, action 0 is next."""
    rare = frac(1, 8 * k)
    # In units of one episode's evidence, SymPy sees that the logarithms cancel.
    evidence = log(1 - rare) - log(1 - 2 * rare)
    first, second = (any_positive(name) / evidence for name in "ij")
    tables = [
        [[[0, i, 0], [0, 0, 0]], [[j, 0, 0], [0, 0, 0]]]
        for i, j in ((first, 0), (0, second), (first, second))
    ]
    stays = all(plays_action_0(ambush(rare), MLE, False, table) for table in tables)
    return stays and bool(evidence > 0)


def chance_of_an_even_split(k: int) -> Number:
    """At most the chance that a run starts with action 0, visits each context k times, and then
    sees its first rare outcome, in the first context."""
    rare = 1 / (8 * k)
    # The even split is the likeliest of 2k + 1. The union bound keeps rare outcomes out of it.
    return (1 / 2) * (1 / (2 * k + 1)) * (1 - 2 * k * rare) * (1 / 2) * rare


def even_split(k: int) -> Array:
    """The counts (X, A, O) of those runs."""
    return np.array([[[0, k, 1], [0, 0, 0]], [[k, 0, 0], [0, 0, 0]]])


def until_a_rare_outcome(k: int, rng: np.random.Generator) -> Array:
    """The counts (X, A, O) of playing action 0 up to and with the first rare outcome."""
    counts = np.zeros((2, 2, 3), dtype=int)
    ordinary = rng.geometric(1 / (8 * k)) - 1
    counts[0, 0, GOOD], counts[1, 0, BAD] = rng.multinomial(ordinary, [1 / 2, 1 / 2])
    counts[rng.integers(2), 0, RARE] = 1
    return counts


def values_after(table: Array, k: int, rule: Rule, delta: Number) -> tuple[Number, Number, Number]:
    """The true, learned and pessimistic values of the policy planned on counts (X, A, O)."""
    planted, counts, n = ambush(frac(1, 8 * k)), [table], table.sum()
    game, learner = planted.game, MLE(planted.models)
    agent = OVI(game, learner, rule, sizes_of(game, planted.models, n, delta), uniform_steps=0)
    plan = agent.plan_with(learner.fit(counts), Data(counts, counts), n)
    learned = values(plan.estimate.model, plan.policy)[0]
    return values(game, plan.policy)[0], learned, plan.lower[0]
