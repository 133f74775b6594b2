"""Small runs of MOMLE, for claims that hold with probability 1 - delta.

A class is a table laws[model, policy, outcome] whose model 0 is the truth. An outcome stands for a
whole trajectory and `returns` for its reward over H, so the bounds are checked with H = 1.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.learners.regret import Momle, run, table_problem

from .regret_bounds import DELTA, law_radius, radius

#: One run of at most 8 batches costs about this many plain evaluations.
RUN_COST = 60

RUNS: dict[str, Any] = {
    "models": tc.Size(2, 4),
    "policies": tc.Size(1, 3),
    "outcomes": tc.Size(2, 3),
    "laws": tc.Simplex("models", "policies", "outcomes"),
    "returns": tc.Real(0, 1, shape=("outcomes",)),
    # Shorter runs have no bad batch, and their bounds exceed T.
    "K": tc.Size(4, 8),
    "b": tc.Size(100, 2000),
}


@dataclass(frozen=True)
class Choices:
    """For each batch: the policy, the optimistic model, the outcomes counted, any warm-up."""

    policies: Array
    models: Array
    counts: Array
    warm_ups: Array


def momle_choices(
    laws: Array,
    returns: Array,
    K: int,
    b: int,
    m: int = 1,
    delta: float = DELTA,
    *,
    rng: np.random.Generator,
) -> Choices:
    """MOMLE for T = K b episodes, with its first warm-up forced."""
    problem = replace(table_problem(laws, returns), memory=m)
    history = run(Momle(batches=K, delta=delta), problem, K * b, rng).report
    return Choices(history.policies, history.models, history.counts, history.warmed_up.astype(int))


def squared_errors(laws: Array) -> Array:
    """(models, policies): the squared distance of each law from the true one."""
    return np.asarray(abs(laws - laws[0]).sum(axis=-1) ** 2)


def allowed_error(laws: Array, K: int) -> Number:
    """lambda for these runs."""
    return law_radius(radius(len(laws), K), len(laws))


def overestimates(laws: Array, returns: Array, choices: Choices) -> Array:
    """(batches,): the optimistic value minus the true one."""
    values = laws @ returns
    return np.asarray(values[choices.models, choices.policies] - values[0, choices.policies])


def bad_batches(errors: Array, b: int, allowed: Number, choices: Choices) -> Array:
    """(batches,): whether the optimistic model's law is off by more than lambda over the batch."""
    return np.asarray(b * errors[choices.models, choices.policies] > allowed, dtype=bool)


def overrated_arms() -> list[dict[str, Any]]:
    """Three arms, each with a rival that says it always pays. In truth only the last one may."""
    instances = []
    for last_arm, b in ((0, 2000), (0.9, 2000), (0.9, 100)):
        wins = np.maximum(np.eye(4, 3, k=-1), np.array([0, 0, last_arm]))
        laws = np.stack([1 - wins, wins], axis=-1)
        instances.append({"laws": laws, "returns": [0, 1], "K": 8, "b": b})
    return instances
