"""What the studies share: their games, their baselines, and runs of OVI at each power of 10."""

from collections.abc import Sequence
from dataclasses import replace
from math import isqrt

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.factors import Factors, class_of, factorise
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import Rules, gaps
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi import MLE, OVI, Bonus, Plan, Round, Sizes, geometric, run
from theorycheck.studies import Bound

#: The plans of a run, for each factor of 10 in its episodes.
PLANS_PER_DECADE = 2


def steering_game(rng: np.random.Generator, actions: int = 2, zero_sum: bool = True) -> POMG:
    """A block game of 3 steps and 2 players, in which only the law tells the actions apart.

    The latent state alone sets the rewards, and shows as one of two observations. With chance 1/2
    the joint action picks the next latent, by a table that differs between observations. Many of
    the stage games have only mixed equilibria, so the gap is in proportion to the model's error.
    Each table is a permutation, so uniform actions give all true features about the same bonus.
    """
    d = actions**2
    decoder = np.tile(np.arange(d), 2)
    X = len(decoder)
    emissions = (decoder == np.arange(d)[:, None]) / 2

    def step() -> Factors:
        picked = np.eye(d)[[rng.permutation(d) for _ in range(X)]]
        return Factors((picked + 1 / d) / 2, emissions)

    paid = rng.random((2, 3, d))[:, :, decoder]
    if zero_sum:
        paid[1] = 1 - paid[0]
    rewards = np.repeat(paid[..., None], d, axis=-1)
    return LowRankGame((actions, actions), np.full(X, 1 / X), [step(), step()], rewards).pomg


def with_true_model(agent: OVI) -> OVI:
    """The same bonus and planning, with nothing to learn."""
    return replace(
        agent, representation=MLE([class_of([factorise(law)]) for law in agent.game.law])
    )


def without_bonus(agent: OVI) -> OVI:
    return replace(agent, rule=lambda sizes, n: Bonus(0, 1))


def decades(first: int, last: int) -> list[int]:
    return [10**power for power in range(first, last + 1)]


def rounds_at(agent: OVI, marks: Sequence[int], rng: np.random.Generator) -> list[Round[Plan]]:
    """One run, and its rounds at the given powers of 10."""
    rounds = run(agent, geometric(marks[-1], PLANS_PER_DECADE), rng)
    return [each for each in rounds if each.n in marks]


def gap_of(agent: OVI, policy: Rules) -> float:
    """The exact gap, for a deviator who sees the joint history.

    Rounding errors count as 0, and so does the negative gap that a CCE can have.
    """
    return max(round(float(gaps(agent.game, policy, agent.concept).max()), 14), 0)


def output_gaps(agent: OVI, marks: Sequence[int], rng: np.random.Generator) -> Array:
    """One run, and the gap of what it would return at each mark."""
    return np.array([gap_of(agent, agent.output(last)) for last in rounds_at(agent, marks, rng)])


def greedy_gaps(agent: OVI, marks: Sequence[int], rng: np.random.Generator) -> Array:
    """A run with no bonus. All its certificates are 0, so the latest policy counts at each mark."""
    rounds = rounds_at(without_bonus(agent), marks, rng)
    return np.array([gap_of(agent, last.latest.policy) for last in rounds])


def slowed_gaps(agent: OVI, marks: Sequence[int], rng: np.random.Generator) -> Array:
    """A control of rate n^(-1/4): it has no bonus, and by each mark n only sqrt(n) iterations."""
    rounds = run(without_bonus(agent), [isqrt(n) for n in marks], rng)
    return np.array([gap_of(agent, last.latest.policy) for last in rounds])


def theorem_21_gap(sizes: Sizes) -> float:
    """The gap that Theorem 21 promises after N iterations, with unit constants."""
    return float(sizes.H**3 * sizes.d**2 * sizes.A * sizes.confidence(sizes.N) / np.sqrt(sizes.N))


def theorem_21_bound(sizes: Sizes, marks: Sequence[int]) -> Bound:
    promised = [theorem_21_gap(replace(sizes, N=n)) for n in marks]
    return Bound(name="Theorem 21, unit constants", x=list(marks), y=promised)
