"""Algorithm 1's likelihoods on a finite class, drawn so that a short run can be enumerated.

A class is a table laws[model, policy, outcome] whose model 0 is the truth. An outcome stands for a
whole trajectory, and the opponent has settled whenever data is collected.
"""

import numpy as np
from numpy.typing import ArrayLike

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from .settings import Variables

#: A class, and K batches of b episodes.
FINITE_CLASSES: Variables = {
    "models": tc.Size(2, 12),
    "policies": tc.Size(1, 3),
    "outcomes": tc.Size(2, 12),
    "laws": tc.Simplex("models", "policies", "outcomes"),
    "returns": tc.Real(0, 1, shape=("outcomes",)),
    "K": tc.Size(1, 12),
    "b": tc.Size(1, 10**6),
}


def log_likelihoods(laws: Array, counts: Array) -> Array:
    """(models, outcomes) -> (models,). Outcomes that never came are left out, as 0 log 0 is 0."""
    seen = np.flatnonzero(counts)
    return np.asarray((tc.log(laws[:, seen]) * counts[seen]).sum(axis=1))


def optimistic_run(
    draw: tc.Draw, laws: Array, returns: Array, K: int, b: int, beta: Number
) -> tuple[list[int], Array]:
    """The policy of each batch, and the log-likelihoods after each: (K,) and (K, models)."""
    values = laws @ returns
    L, played, totals = np.zeros(len(laws)), [], []
    for _ in range(K):
        policy = int(values[L.max() - beta <= L].max(axis=0).argmax())
        L = L + log_likelihoods(laws[:, policy], draw.multinomial(b, laws[0, policy]))
        played.append(policy)
        totals.append(L)
    return played, np.array(totals)


def one_batch(laws: ArrayLike, b: int) -> Variables:
    """A class of one policy, from laws (models, outcomes), as an instance of `FINITE_CLASSES`."""
    table = np.array(laws)
    return {"laws": table[:, None], "returns": np.zeros(table.shape[1]), "K": 1, "b": b}


def lucky_guessers(chance: Number) -> Variables:
    """Ten rivals each stake all on their own outcome, which has this true chance."""
    return one_batch(np.array([[chance] * 10 + [1 - 10 * chance], *np.eye(10, 11)]), b=1)
