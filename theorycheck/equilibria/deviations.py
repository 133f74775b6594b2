"""What a player gains by deviating from a joint distribution. Works in every arithmetic."""

from functools import cache
from itertools import permutations
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError

CONCEPTS = ("ne", "ce", "cce")


def require_concept(concept: str) -> None:
    if concept not in CONCEPTS:
        raise InputError(f"unknown concept {concept!r}: expected one of {', '.join(CONCEPTS)}")


def expected_payoffs(payoffs: Array, joint: Array) -> Array:
    """(games, players, A1, ..., An) and (games, A1, ..., An) -> (games, players)."""
    weighted = payoffs * joint[:, None]
    return np.asarray(weighted.sum(axis=tuple(range(2, payoffs.ndim))))


def stage_gaps(payoffs: Array, joint: Array, concept: str = "ne") -> Array:
    """Each player's largest gain from deviating alone: (games, players).

    For "ce" the deviation may depend on the player's own recommended action. For "ne" and "cce"
    it may not, so under correlation the gain can be negative.
    """
    require_concept(concept)
    games, players, *actions = payoffs.shape
    gaps = []
    for player, count in enumerate(actions):
        own_first = (games, count, prod(actions) // count)
        payoff = np.moveaxis(payoffs[:, player], 1 + player, 1).reshape(own_first)
        weight = np.moveaxis(joint, 1 + player, 1).reshape(own_first)
        earned = weight @ payoff.swapaxes(1, 2)  # (games, recommended, played)
        gain = earned - earned.diagonal(axis1=1, axis2=2)[..., None]
        if concept == "ce":
            gaps.append(gain.max(axis=2).sum(axis=1))
        else:
            gaps.append(gain.sum(axis=1).max(axis=1))
    return np.stack(gaps, axis=1).reshape(games, players)


def deviation_count(actions: tuple[int, ...], concept: str) -> int:
    return sum(count * (count - 1) if concept == "ce" else count for count in actions)


@cache
def deviation_table(actions: tuple[int, ...], concept: str) -> tuple[Array, Array]:
    """Who makes each deviation (rows,), and the profile it turns each profile into (rows, A)."""
    profiles = np.arange(prod(actions))
    deviators, outcomes = [], []
    for player, own in enumerate(np.unravel_index(profiles, actions)):
        choices = range(actions[player])
        if concept == "ce":
            rules = [np.where(own == told, new, own) for told, new in permutations(choices, 2)]
        else:
            rules = [np.full_like(own, new) for new in choices]
        stride = prod(actions[player + 1 :])
        outcomes += [profiles + (played - own) * stride for played in rules]
        deviators += [player] * len(rules)
    shape = (len(deviators), len(profiles))
    return np.array(deviators, dtype=np.int64), np.array(outcomes, dtype=np.int64).reshape(shape)


def deviation_gains(payoffs: Array, concept: str) -> Array:
    """For one game, the matrix G of shape (rows, A) whose equilibria are the x with G x <= 0."""
    deviators, outcomes = deviation_table(payoffs.shape[1:], concept)
    flat = payoffs.reshape(len(payoffs), -1)
    return np.asarray(flat[deviators[:, None], outcomes] - flat[deviators])
