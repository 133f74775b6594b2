"""Decodability and ranks: how far a game is from a low-rank Markov game. Every arithmetic."""

from math import prod

import numpy as np

from theorycheck.arithmetic import Array, rank
from theorycheck.games.forward import moved, observed
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import window_beliefs


def is_decodable(game: POMG, length: int) -> bool:
    """Whether the step and the last `length` joint observations and actions fix the belief."""
    return sum(1 for _ in window_beliefs(game, length)) == game.horizon


def decoding_depth(game: POMG) -> int:
    """The least L for which the game is L-decodable. L = H, the whole history, always works."""
    shorter = (length for length in range(1, game.horizon) if is_decodable(game, length))
    return next(shorter, game.horizon)


def transition_ranks(game: POMG) -> list[int]:
    """For each step but the last, the rank of the matrix P(next state | state, joint action)."""
    return [int(rank(moves.reshape(-1, game.states))) for moves in game.transitions[:-1]]


def observation_ranks(game: POMG) -> list[int]:
    """For each step but the last, the rank of P(next joint observation | history, joint action).

    The rows are the histories that can occur. Their beliefs span a space of at most S dimensions,
    so a few of them stand for all, whatever the horizon.
    """
    S, O = game.states, prod(game.observations)
    ranks, predicted = [], game.initial[None, :]
    for h in range(game.horizon - 1):
        require_room(len(predicted) * S * max(O, prod(game.actions)), "a rank", exact=game.exact)
        beliefs = _spanning(observed(game, h, predicted).reshape(-1, S))
        predicted = _spanning(moved(game, h, beliefs).reshape(-1, S))
        ranks.append(int(rank(predicted @ game.emissions[h + 1].reshape(S, O))))
    return ranks


def history_ranks(game: POMG) -> list[int]:
    """For each step but the last, the rank of P(next history | history, joint action).

    No two rows share a next history, so it is the number of rows: the histories that can occur,
    times the joint actions. They are counted by the set of states that each leaves possible.
    """
    S, O, A = game.states, prod(game.observations), prod(game.actions)
    ranks = []
    supports, counts = (game.initial != 0)[None, :], np.ones(1, dtype=object)
    for h in range(game.horizon - 1):
        require_room(len(supports) * O * A * S, "counting the histories")
        possible = supports[:, None, :] & (game.joint_emissions[h].T != 0)
        parent, o = np.nonzero(possible.any(axis=-1))
        following = possible[parent, o] @ (game.transitions[h].reshape(S, -1) != 0)
        supports, same = np.unique(following.reshape(-1, S), axis=0, return_inverse=True)
        inherited, counts = np.repeat(counts[parent], A), np.zeros(len(supports), dtype=object)
        np.add.at(counts, same, inherited)
        ranks.append(int(counts.sum()))
    return ranks


def _spanning(weights: Array) -> Array:
    """Some rows of a nonnegative matrix that span the rest, scaled to sum to 1."""
    rows = weights[weights.sum(axis=1) != 0]
    rows = rows / rows.sum(axis=1, keepdims=True)
    kept, left = [], rows
    for _ in range(rank(rows)):
        row, column = np.unravel_index(abs(left).argmax(), left.shape)
        kept.append(row)
        left = left - left[:, column, None] * (left[row] / left[row, column])
    return np.asarray(rows[kept])
