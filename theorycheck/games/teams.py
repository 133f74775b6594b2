"""The optimal value of a small Dec-POMDP, over the histories that can occur, in floats.

An agent decides at a node: a history (a, o, ..., a, o) of its own that some play of the others
makes possible. A node and an action make a sequence, numbered node * actions + action.
"""

from dataclasses import dataclass, field
from math import prod

import numpy as np
from scipy.sparse import csr_array

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.dynamics import Dynamics
from theorycheck.games.formats import Model
from theorycheck.games.kernels import MAX_ENTRIES

#: The most additions in the search over a team's policies: about a minute.
MAX_TEAM_WORK = 20_000_000_000


@dataclass
class _Tree:
    """One agent's nodes. Its policies are numbered, and choose only at nodes that they reach."""

    actions: int
    observations: int
    #: For each step, the sequence that each node follows, in order.
    parents: list[Array] = field(default_factory=lambda: [np.zeros(1, dtype=int)])

    def sequences(self, h: int) -> int:
        return len(self.parents[h]) * self.actions

    def grow(self, nodes: Array, actions: Array, observations: Array) -> Array:
        """Add a step, and return the node that each of these continuations leads to."""
        histories = (nodes * self.actions + actions) * self.observations + observations
        distinct, new_nodes = np.unique(histories, return_inverse=True)
        self.parents.append(distinct // self.observations)
        return new_nodes

    def most_reached(self) -> int:
        """A bound on the nodes that one policy reaches at the last step."""
        branching = prod(int(np.bincount(parents).max()) for parents in self.parents)
        return min(branching, len(self.parents[-1]))

    def continuations(self) -> list[Array]:
        """For each step, the ways to play on after each sequence: (nodes, actions), in floats."""
        ways = [np.ones((len(parents), self.actions)) for parents in self.parents]
        with np.errstate(over="ignore"):
            for h in reversed(range(1, len(ways))):
                np.multiply.at(ways[h - 1].reshape(-1), self.parents[h], ways[h].sum(axis=1))
        return ways

    def policies(self) -> float:
        return sum(self.continuations()[0][0].tolist(), 0.0)

    def played(self, numbers: Array) -> list[Array]:
        """For each step, whether each of these policies plays each sequence: (P, sequences).

        At a node, each action has a range of numbers. The offset within that range has one digit
        for each node that follows, which is the policy's number there. -1 stands for not reached.
        """
        plans, offsets = [], numbers[:, None]
        for parents, counted in zip(self.parents, self.continuations(), strict=True):
            ways = counted.astype(int)
            totals, inherited = ways.sum(axis=1), offsets[:, parents]
            digits = np.where(inherited < 0, -1, inherited // _strides(parents, totals) % totals)
            offsets = digits[:, :, None] - (ways.cumsum(axis=1) - ways)
            offsets = np.where(offsets < ways, offsets, -1).reshape(len(numbers), -1)
            plans.append(offsets >= 0)
        return plans


def _strides(parents: Array, totals: Array) -> Array:
    """The place value of each node's digit, among the nodes that follow the same sequence."""
    strides = np.ones(len(parents), dtype=int)
    for node in np.flatnonzero(parents[1:] == parents[:-1]) + 1:
        strides[node] = strides[node - 1] * totals[node - 1]
    return strides


def team_value(model: Model, horizon: int, discount: float) -> float:
    """Try every deterministic policy of all agents but one, who replies by backward induction."""
    trees = list(map(_Tree, model.actions, model.observations))
    steps = _unfold(model, trees, horizon)
    order = _replier_last(trees)
    payoffs = [_by_sequence(trees, h, *step, order) * discount**h for h, step in enumerate(steps)]
    *others, replier = (trees[i] for i in order)
    counts = [int(tree.policies()) for tree in others]

    best, batch = -np.inf, max(1, 1_000_000 // max(payoffs[-1].shape))
    for first in range(0, prod(counts), batch):
        numbers = np.arange(first, min(first + batch, prod(counts)))
        plans = list(map(_Tree.played, others, np.unravel_index(numbers, counts)))
        later = np.zeros(1)
        for h in reversed(range(horizon)):
            worth = _jointly([plan[h] for plan in plans]) @ payoffs[h] + later
            values = worth.reshape(len(numbers), -1, replier.actions).max(axis=-1)
            later = np.zeros((len(numbers), replier.sequences(h - 1) if h else 1))
            followed, eldest = np.unique(replier.parents[h], return_index=True)
            later[:, followed] = np.add.reduceat(values, eldest, axis=1)
        best = max(best, later.max())
    return float(best)


def _unfold(model: Model, trees: list[_Tree], horizon: int) -> list[tuple[list[Array], Array]]:
    """Grow the trees. For each step, describe the N joint histories that can occur.

    That is each agent's node, (N,), and the chance times each joint action's reward, (N, A).
    """
    dynamics = Dynamics(model)
    A, S, O = dynamics.shape
    weights, nodes = dynamics.start[None, :], [np.zeros(1, dtype=int)] * len(trees)
    steps = [(nodes, weights @ dynamics.rewards.T)]

    def require(is_within: bool, need: str) -> None:
        if not is_within:
            raise InputError(
                f"a horizon of {horizon} is past the limit for this model, which is "
                f"{len(steps)}: {need}"
            )

    too_large = f"its histories would need more than {MAX_ENTRIES:,} numbers"
    too_slow = f"trying the agents' policies would take more than {MAX_TEAM_WORK:,} additions"
    for h in range(1, horizon):
        require(len(weights) * A * max(S, O) <= MAX_ENTRIES, too_large)
        predicted = dynamics.predicted(weights)
        history, a, o = np.nonzero(dynamics.observed(predicted))
        require(len(history) * max(A, S) <= MAX_ENTRIES, too_large)
        actions, seen = np.unravel_index(a, model.actions), np.unravel_index(o, model.observations)
        nodes = list(map(_Tree.grow, trees, (own[history] for own in nodes), actions, seen))
        require(_work(trees) <= MAX_TEAM_WORK, too_slow)
        require(prod(tree.sequences(h) for tree in trees) <= MAX_ENTRIES, too_large)
        weights = predicted[history, a] * dynamics.likelihoods(a, o)
        steps.append((nodes, weights @ dynamics.rewards.T))
    return steps


def _replier_last(trees: list[_Tree]) -> list[int]:
    return sorted(range(len(trees)), key=lambda i: trees[i].policies())


def _work(trees: list[_Tree]) -> float:
    *others, replier = (trees[i] for i in _replier_last(trees))
    additions = prod(tree.most_reached() for tree in others) * replier.sequences(-1)
    plan_size = prod(tree.sequences(-1) for tree in others)
    return prod(tree.policies() for tree in others) * max(additions, plan_size)


def _by_sequence(
    trees: list[_Tree], h: int, nodes: list[Array], paid: Array, order: list[int]
) -> Array:
    """A step's payoffs, with columns for the last agent's sequences and rows for the others'."""
    actions = np.unravel_index(np.arange(paid.shape[1]), [tree.actions for tree in trees])
    table = np.zeros([trees[i].sequences(h) for i in order])
    table[tuple(nodes[i][:, None] * trees[i].actions + actions[i] for i in order)] = paid
    return table.reshape(-1, table.shape[-1])


def _jointly(plans: list[Array]) -> csr_array:
    """Whether each joint policy plays each combination of the agents' sequences: (P, rows)."""
    joint, *rest = plans
    for plan in rest:
        joint = (joint[:, :, None] & plan[:, None, :]).reshape(len(plan), -1)
    return csr_array(joint)
