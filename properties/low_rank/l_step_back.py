"""L-decodable games for the L-step-back lemmas, and the quantities in their bounds.

A window holds the last L observations and the actions between them. The next latent is the last
L - 1 observations with a fresh symbol, whose law depends on the last L observations and the action,
and which emits the next observation. In general no shorter window would decode the state.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from .latent_kernels import BlockKernel


@dataclass(frozen=True)
class Register:
    """symbols: (O ** L, A, O), the law of the fresh symbol. emissions: (O, O)."""

    L: int
    symbols: Array
    emissions: Array

    @cached_property
    def contexts(self) -> Array:
        """(windows,): each window's observations, as a row of `symbols`."""
        count, A, O = self.symbols.shape
        observations = np.arange(count).reshape((O, 1) * (self.L - 1) + (O,))
        return np.broadcast_to(observations, (O, A) * (self.L - 1) + (O,)).ravel()

    @cached_property
    def law(self) -> Array:
        """(windows, A, O): the law of the next observation."""
        return np.asarray((self.symbols @ self.emissions)[self.contexts])

    @cached_property
    def features(self) -> Array:
        """(windows * A, O ** L): the law of the next latent."""
        count, _, O = self.symbols.shape
        remembered = count // O
        kept = np.eye(remembered)[np.arange(count) % remembered]
        latents = kept[:, None, :, None] * self.symbols[:, :, None]
        return np.asarray(latents[self.contexts].reshape(-1, count))

    def roll(self, pairs: Array, rule: Array) -> list[Array]:
        """The law of a window and its action, (windows, A), now and after each of L steps."""
        _, A, O = self.symbols.shape
        laws = [pairs]
        for _ in range(self.L):
            windows = (laws[-1][:, :, None] * self.law).reshape(O * A, -1).sum(axis=0)
            laws.append(windows[:, None] * rule)
        return laws


@dataclass(frozen=True)
class Problem:
    """What all four lemmas quantify over. The policy plays `rule`, from the law `start`."""

    n: int
    ridge: Number
    kernel: BlockKernel
    truth: Register
    start: Array
    rule: Array
    g: Array

    @property
    def first_pairs(self) -> Array:
        return np.asarray(self.start[:, None] * self.rule)

    @property
    def uniform(self) -> Array:
        return np.asarray(np.ones(self.rule.shape) / self.rule.shape[1])

    def mean_of_g(self, model: Register, pairs: Array) -> Number:
        """L steps after the law `pairs`, under the policy."""
        return model.roll(pairs, self.rule)[-1].ravel() @ self.g.ravel()

    def mean_uncertainty(self, model: Register, pairs: Array, data: Array) -> Number:
        """Over `pairs`, of the norm of the feature in the inverse of its covariance on `data`."""
        norms = self.kernel.uncertainty(model.features, self.n * data.ravel(), self.ridge)
        return pairs.ravel() @ norms

    def mean_square(self, data: Array, explore: Array) -> Number:
        """Of g, L steps of the rule `explore` after the law `data`."""
        return self.truth.roll(data, explore)[-1].ravel() @ self.g.ravel() ** 2

    def squared_error(self, model: Register, data: Array, explore: Array) -> Number:
        """The least zeta that Lemma 51 could give, at those L steps."""
        errors = abs(model.law - self.truth.law).sum(axis=-1).ravel() ** 2
        return max(pairs.ravel() @ errors for pairs in self.truth.roll(data, explore)[:-1])


def windows(L: int, O: int, A: int) -> int:
    return int((O * A) ** (L - 1) * O)


def unit_trace(spectrum: Array, copies: Number) -> BlockKernel:
    return BlockKernel(spectrum / spectrum.sum(), copies)


def in_proportion(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


#: The longer the window, the fewer observations and actions fit in it.
MOST_ACTIONS = {1: 8, 2: 3, 3: 2}
SIZES = {
    "L": tc.Size(1, 3),
    "O": tc.Size(2, lambda L: 3 if L < 3 else 2),
    "A": tc.Size(2, lambda L: MOST_ACTIONS[L]),
    "copies": tc.Size(1, 256),
}
KERNEL = tc.Built(unit_trace, spectrum=tc.Real(1, 100, shape=(lambda L, O: O**L,), log=True))
REGISTER = tc.Built(
    Register, symbols=tc.Simplex(lambda L, O: O**L, "A", "O"), emissions=tc.Simplex("O", "O")
)
PROBLEM = {
    **SIZES,
    "n": tc.Size(1, 10**6),
    "problem": tc.Built(
        Problem,
        ridge=tc.Real(1, 100, log=True),
        kernel=KERNEL,
        truth=REGISTER,
        start=tc.Simplex(windows),
        rule=tc.Simplex(windows, "A"),
        g=tc.Real(-4, 4, shape=(windows, "A")),
    ),
}
ONLINE = {**PROBLEM, "data_rule": tc.Simplex(windows, "A")}
#: The behaviour policy gives every action some chance, so that omega is finite.
OFFLINE = {
    **PROBLEM,
    "data_windows": tc.Simplex(windows),
    "behaviour": tc.Built(in_proportion, weights=tc.Real(0.001, 1, shape=(windows, "A"), log=True)),
}


def untried_action() -> dict[str, Any]:
    """L = 1. Each action shows its own observation, and g marks the one the policy leads to."""
    moves = {"symbols": [np.eye(2)] * 2, "emissions": np.eye(2)}
    problem = {
        "ridge": 10,
        "kernel": {"spectrum": [1, 1]},
        "truth": moves,
        "start": [1, 0],
        "rule": [[0, 1]] * 2,
        "g": [[0, 0], [4, 4]],
    }
    return {"L": 1, "O": 2, "A": 2, "n": 1, "copies": 256, "problem": problem}


def showing_ones(after_10: Number = 0, after_00: Number = 0) -> dict[str, Any]:
    """L = 2. The observations go 0, 1, 1, 0, 0, 0, ..., but for the given chances of a further 1.

    The second chance comes with action 1 only, so uniform data see half of it.
    """
    ones = np.array([[0, after_00], [1, 1], [after_10, after_10], [0, 0]])
    return {"symbols": np.stack([1 - ones, ones], axis=-1), "emissions": np.eye(2)}


#: Laws of the window (o, a, o), for L = 2.
AT_01, AT_10 = np.eye(8)[[1, 4]]
#: A learned model whose errors at two steps add up, and are equally large on uniform data.
FALSE_ONES = showing_ones(0.01, 0.014)


def marked_actions(start: Array, mark: Number) -> dict[str, Any]:
    """The policy plays action 1. g is `mark` at two such actions and 4 at any observation 1."""
    g = np.full((2, 2, 2, 2), 4.0)
    g[0, :, 0] = [[0, 0], [0, mark]]
    problem = {
        "ridge": 1,
        "kernel": {"spectrum": np.ones(4)},
        "truth": showing_ones(),
        "start": start,
        "rule": [[0, 1]] * 8,
        "g": g.reshape(8, 2),
    }
    return {"L": 2, "O": 2, "A": 2, "n": 10**6, "copies": 1, "problem": problem}


def one_good_sequence(L: int, A: int) -> dict[str, Any]:
    """Every observation is 0. g marks L plays of the last action, and the policy makes them."""
    count, last_action = windows(L, 2, A), np.eye(A)[-1]
    g = np.zeros((2, A) * L)
    g[(0, A - 1) * L] = 1
    problem = {
        "ridge": 1,
        "kernel": {"spectrum": np.ones(2**L)},
        "truth": {"symbols": np.tile([1, 0], (2**L, A, 1)), "emissions": np.eye(2)},
        "start": np.eye(count)[0],
        "rule": np.tile(last_action, (count, 1)),
        "g": g.reshape(count, A),
    }
    return {"L": L, "O": 2, "A": A, "n": 10**6, "copies": 1, "problem": problem}


def hard_for_the_truth() -> list[dict[str, Any]]:
    """With few data, and with many at the largest A of each L. Each term is needed in one."""
    return [untried_action(), *(one_good_sequence(L, A) for L, A in MOST_ACTIONS.items())]


def online(instance: dict[str, Any]) -> dict[str, Any]:
    """With data whose own policy plays action 0."""
    count = len(instance["problem"]["start"])
    return {**instance, "data_rule": np.tile(np.eye(instance["A"])[0], (count, 1))}


def offline(instance: dict[str, Any]) -> dict[str, Any]:
    """With data that start as the policy does, and play uniformly."""
    start = instance["problem"]["start"]
    uniform = {"weights": np.ones((len(start), instance["A"]))}
    return {**instance, "data_windows": start, "behaviour": uniform}
