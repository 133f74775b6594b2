"""Games of two steps for Lemmas 15 and 16, and the quantities in their bounds.

The game has steps 0 and 1, so each sum has a single term: the one for h = 0 is undefined. Arrays
are indexed by (o_0, a_0, o_1, a_1), and an axis that they ignore has size 1.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors

MODEL = tc.Built(Factors, features=tc.Simplex("O", "A", "d"), emissions=tc.Simplex("d", "O"))
DATA = {
    "O": tc.Size(1, 3),
    "A": tc.Size(2, 4),
    "d": tc.Size(1, 4),
    "n": tc.Size(1, 10**6),
    "ridge": tc.Real(1, 1000, log=True),
    "start": tc.Simplex("O"),
    "data_rule": tc.Simplex("O", "A"),
    "truth": MODEL,
}
#: The function g and the policy's rule at step 1 read the whole history, or the observation alone.
HISTORY = {
    "g": tc.Real(-4, 4, shape=("O", "A", "O", "A")),
    "second_rule": tc.Simplex("O", "A", "O", "A"),
}
MARKOV = {"g": tc.Real(-4, 4, shape=("O", "A")), "second_rule": tc.Simplex("O", "A")}

ONE_OBSERVATION = {"features": [[[1], [1]]], "emissions": [[1]]}
#: The data never play action 1 first, the policy always does, and g remembers it.
UNTRIED_ACTION = {
    "n": 99,
    "ridge": 1,
    "start": [1],
    "data_rule": [[1, 0]],
    "first_rule": [[0, 1]],
    "truth": ONE_OBSERVATION,
    "g": [[[[0, 0]], [[1, 1]]]],
    "second_rule": [[[[1, 0]], [[1, 0]]]],
}


def mean_of(g: Array, pairs: Array, law: Array, rule: Number) -> Number:
    """E g, when (o_0, a_0) has the law `pairs`, o_1 follows `law` and a_1 follows `rule`."""
    return pairs.ravel() @ (law * (rule * g).sum(axis=-1)).sum(axis=-1).ravel()


def mean_uncertainty(phi: Array, pairs: Array, rho: Array, n: int, ridge: Number) -> Number:
    """The mean over `pairs` of the norm of phi in the inverse of its covariance under rho."""
    rows = phi.reshape(rho.size, -1)
    covariance = n * rows.T @ (rho.reshape(-1, 1) * rows) + ridge * np.eye(rows.shape[1])
    return pairs.ravel() @ tc.sqrt(((rows @ tc.inv(covariance)) * rows).sum(axis=1))
