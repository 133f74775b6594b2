"""Equilibria of a game whose payoffs are known exactly, such as one from a file.

Floats cannot tell 1e16 from 1e16 + 1, so here they only propose. A candidate is accepted by its
exact gains from deviating.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product
from math import prod
from operator import ge

import numpy as np
from flint import fmpq, fmpq_mat

from theorycheck.arithmetic import Array
from theorycheck.equilibria import rational, refining
from theorycheck.equilibria.deviations import require_concept
from theorycheck.equilibria.stage import MAX_EXACT_ROWS, SolverError, solve

#: An irrational equilibrium may leave this share of a player's least difference of payoffs.
IRRATIONAL_SLACK = fmpq(1, 10**20)
#: How many supports are tried for three or more players, when floats point to none that works.
MAX_SUPPORTS = 1_000


def checked_equilibrium(payoffs: Array, concept: str = "ne") -> Array:
    """(players, A1, ..., An) -> (A1, ..., An), both of FLINT rationals.

    Nobody gains anything by deviating, except in a Nash equilibrium of three or more players.
    """
    require_concept(concept)
    players, *actions = payoffs.shape
    allowed = [fmpq(0)] * players
    if concept == "ne" and players > 2:
        allowed = [IRRATIONAL_SLACK * _least_difference(payoffs[i], i) for i in range(players)]
    if max(actions) == payoffs[0].size:
        candidates = iter([_lone_choice(payoffs)])
    else:
        candidates = _nash(payoffs) if concept == "ne" else _correlated(payoffs, concept)
    for joint in candidates:
        is_law = joint.min() >= 0 and joint.sum() == 1
        if is_law and all(map(ge, allowed, exact_gaps(payoffs, joint, concept))):
            return joint
    raise SolverError(f"no {concept.upper()} that holds for the exact payoffs was found")


def exact_gaps(payoffs: Array, joint: Array, concept: str) -> Iterator[fmpq]:
    """As `stage_gaps` for one game, with FLINT's matrices, which are far quicker at fractions."""
    for player, payoff in enumerate(payoffs):
        paid, weight = (
            fmpq_mat(np.moveaxis(table, player, 0).reshape(joint.shape[player], -1).tolist())
            for table in (payoff, joint)
        )
        earned = np.array((weight * paid.transpose()).tolist())  # (recommended, played)
        gain = earned - earned.diagonal()[:, None]
        yield gain.max(axis=1).sum() if concept == "ce" else gain.sum(axis=0).max()


def _least_difference(payoff: Array, player: int) -> fmpq:
    """Between two of the player's actions, against the same actions of the others."""
    steps = np.diff(np.sort(payoff, axis=player), axis=player)
    return fmpq(min(steps[steps.astype(bool)], default=0))


def _lone_choice(payoffs: Array) -> Array:
    """Of the best actions of the one player who has a choice, the first of greatest total."""
    own = payoffs[np.argmax(payoffs.shape[1:])]
    ranks = list(zip(own.ravel(), np.ravel(payoffs.sum(axis=0)), strict=True))
    joint = np.full(own.shape, fmpq(0))
    joint.flat[ranks.index(max(ranks))] = fmpq(1)
    return joint


def _guesses(payoffs: Array, concept: str) -> Iterator[Array]:
    """Float answers. Subtracting before rounding keeps the differences that decide the game."""
    lowest = payoffs.min(axis=tuple(range(1, payoffs.ndim)), keepdims=True)
    for same_game in (payoffs - lowest, -rational.regrets(payoffs)):
        with suppress(SolverError):
            yield solve(same_game.astype(float)[None], concept)[0]


def _correlated(payoffs: Array, concept: str) -> Iterator[Array]:
    for guess in _guesses(payoffs, concept):
        yield from refining.correlated(payoffs, concept, guess, MAX_EXACT_ROWS // 3)
    # A Nash equilibrium is a correlated one too, though it may not have the greatest payoff.
    yield from _nash(payoffs)


def _nash(payoffs: Array) -> Iterator[Array]:
    players, *actions = payoffs.shape
    if players > 2 and (pure := rational.pure_nash(payoffs)) is not None:
        yield pure
    for guess in _guesses(payoffs, "ne"):
        if players == 2:
            yield refining.bimatrix_vertex(payoffs, guess)
        else:
            yield from refining.newton(payoffs, guess)
    yield from _nash_without_dominated(payoffs)
    if players == 2 and sum(actions) <= MAX_EXACT_ROWS:
        yield rational.bimatrix_nash(payoffs)
    elif players > 2:
        for guess in islice(_uniform_on_supports(actions), MAX_SUPPORTS):
            yield from refining.newton(payoffs, guess, exact_steps=True)


def _uniform_on_supports(actions: list[int]) -> Iterator[Array]:
    """Small supports first. One player cannot be kept indifferent by fewer choices than its own."""
    for sizes in sorted(product(*(range(1, count + 1) for count in actions)), key=sum):
        if 2 * (max(sizes) - 1) <= sum(sizes) - len(sizes):
            for supports in product(*map(combinations, map(range, actions), sizes)):
                guess = np.zeros(actions)
                guess[np.ix_(*supports)] = 1 / prod(sizes)
                yield guess


def _nash_without_dominated(payoffs: Array) -> Iterator[Array]:
    """Equilibria stay so when dominated actions return, and those may hold the huge payoffs."""
    kept = [_undominated(payoff, player) for player, payoff in enumerate(payoffs)]
    smaller = np.stack([payoff[np.ix_(*kept)] for payoff in payoffs])
    choosers = [player for player, own in enumerate(kept) if len(own) > 1] or [0]
    if smaller.shape == payoffs.shape and len(choosers) == len(payoffs):
        return
    game = smaller[choosers].reshape(len(choosers), *(len(kept[i]) for i in choosers))
    with suppress(SolverError):
        joint = np.full(payoffs.shape[1:], fmpq(0))
        joint[np.ix_(*kept)] = checked_equilibrium(game).reshape(smaller.shape[1:])
        yield joint


def _undominated(payoff: Array, player: int) -> list[int]:
    """The actions left when, one by one, those go that another is always at least as good as."""
    rows = np.moveaxis(payoff, player, 0).reshape(payoff.shape[player], -1)
    kept = list(range(len(rows)))
    for action in reversed(range(len(rows))):
        rivals = (rows[other] for other in kept if other != action)
        if any(all(map(ge, rival, rows[action])) for rival in rivals):
            kept.remove(action)
    return kept
