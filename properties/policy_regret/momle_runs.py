"""Runs of MOMLE, and the classes that are hard for it.

A class is a table laws[model, policy, outcome] whose model 0 is the truth. An outcome stands for a
whole trajectory and `returns` for its reward over H, so the bounds are checked with H = 1.
"""

from dataclasses import dataclass, replace
from math import isqrt
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.learners.regret import Momle, run, table_problem

#: One run costs about this many plain evaluations, since it seldom switches often.
RUN_COST = 36

#: K batches of b episodes at any radius. The printed K = sqrt(d T) is d times b.
SCHEDULES: dict[str, Any] = {
    "K": tc.Size(1, 4096),
    "b": tc.Size(1, 10**6),
    "beta": tc.Real(0.1, 1000, log=True),
}

#: The lambda of the repairs: a batch is bad if its squared errors add up to more.
BUDGETS = tc.Real(10, 10**4, log=True)

#: A class. Random laws are told apart at once, so they are drawn together as `spread` falls.
CLASSES: dict[str, Any] = {
    "models": tc.Size(2, 33),
    "policies": tc.Size(1, 32),
    "outcomes": tc.Size(2, 4),
    "shapes": tc.Simplex("models", "policies", "outcomes"),
    "spread": tc.Real(1e-4, 1, log=True),
    "returns": tc.Real(0, 1, shape=("outcomes",)),
}

#: Runs that can have a bad batch, which needs b spread^2 well above 1. The classes are those whose
#: exact Eluder count is cheap.
RUNS_WITH_BAD_BATCHES: dict[str, Any] = {
    **SCHEDULES,
    "b": tc.Size(100, 10**6),
    "beta": tc.Real(1, 1000, log=True),
    "budget": BUDGETS,
    **CLASSES,
    "models": tc.Size(2, 6),
    "policies": tc.Size(1, 5),
    "spread": tc.Real(lambda b: 5 / isqrt(b), 1, log=True),
}


def drawn_together(shapes: Array, spread: Number) -> Array:
    """Each law, moved towards the first. An outcome that the first rules out becomes rare."""
    return np.asarray(spread * shapes + (1 - spread) * shapes[0, 0])


@dataclass(frozen=True)
class Choices:
    """For each batch: the policy, the optimistic model, and the number of episodes of data."""

    policies: Array
    models: Array
    lengths: Array


def momle_choices(
    laws: Array,
    returns: Array,
    K: int,
    b: int,
    beta: float,
    m: int = 1,
    *,
    rng: np.random.Generator,
) -> Choices:
    """MOMLE for T = K b episodes, with its first warm-up forced."""
    problem = replace(table_problem(laws, returns), memory=m)
    history = run(Momle(batches=K, beta=beta), problem, K * b, rng).report
    return Choices(history.policies, history.models, history.lengths)


def optimist(chances: Array, values: Array, episodes: Number, beta: Number) -> int:
    """The model of Algorithm 1's lines 15 and 8, after episodes that all had one trajectory.

    `chances` and `values` hold each model's chance of that trajectory, and its best value. Unlike a
    simulation, this can be followed as the number of episodes grows without bound.
    """
    fits = {model: episodes * tc.log(p) for model, p in enumerate(chances) if p > 0}
    confidence_set = [model for model, fit in fits.items() if fit >= max(fits.values()) - beta]
    return max(confidence_set, key=lambda model: values[model])


def worst_regret(values: Array, T: int, choices: Choices) -> Number:
    """The policy regret, from the true values, if every warm-up episode costs all that it can."""
    gaps = values.max() - values[choices.policies]
    return gaps @ choices.lengths + (T - choices.lengths.sum())


def overestimates(values: Array, choices: Choices) -> Array:
    """(batches,): the optimistic value minus the true one, over the batch's episodes."""
    promised, earned = values[choices.models, choices.policies], values[0, choices.policies]
    return np.asarray(choices.lengths * (promised - earned))


def squared_errors(laws: Array) -> Array:
    """(models, policies): the squared distance of each law from the true one."""
    return np.asarray(abs(laws - laws[0]).sum(axis=-1) ** 2)


def bad_batches(errors: Array, budget: Number, choices: Choices) -> Array:
    """(batches,): whether the optimistic model's squared errors in the batch exceed `budget`."""
    in_batch = choices.lengths * errors[choices.models, choices.policies]
    return np.asarray(in_batch > budget, dtype=bool)


def bandits(wins: Array) -> dict[str, Any]:
    """An instance of `CLASSES`, from the chances (models, arms) of winning 1."""
    return {"shapes": np.stack([1 - wins, wins], axis=-1), "spread": 1, "returns": [0, 1]}


def overrated_arms(arms: int, gap: Number) -> dict[str, Any]:
    """The last arm is the best, by `gap` < 1. Each arm has a rival that rates it higher still.

    A rival lasts for about beta / (2 gap^2) episodes of its arm, or for one batch.
    """
    truth = (1 - gap) / 2 + gap * np.eye(arms)[-1]
    claimed = (1 + gap) / 2 + gap * (1 - gap) / 100
    return bandits(np.where(np.eye(1 + arms, arms, k=-1) > 0, claimed, truth))


def alternating_rivals(rivals: int, b: int, beta: Number) -> dict[str, Any]:
    """Two arms pay 0.99 for sure. The rivals hope for 1 from each in turn, and last a batch."""
    wins = np.zeros((1 + rivals, 2))
    for k in range(rivals):
        wins[1 + k, k % 2] = beta / (b * (k / 2 + 1 / 4))
    return bandits(wins) | {"returns": [0.99, 1], "b": b, "beta": beta}


def too_narrow_a_radius() -> dict[str, Any]:
    """One loss on the better arm rules out the truth for good, since the radius is too small."""
    return bandits(np.array([[0.5, 0.6], [0.5, 0.4]])) | {"K": 4096, "b": 1, "beta": 0.1}


def too_small_a_budget(b: int) -> dict[str, Any]:
    """A wide radius keeps a rival until its past errors are far above the budget."""
    return overrated_arms(2, 0.1) | {"K": 500, "b": b, "beta": 1000, "budget": 10}
