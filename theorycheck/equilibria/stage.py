"""`solve`: a compiled solver first, then slower and surer ones for the games that it failed on."""

from collections.abc import Iterator
from fractions import Fraction
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.arithmetic import Array, exact
from theorycheck.equilibria import rational
from theorycheck.equilibria.deviations import (
    deviation_count,
    deviation_gains,
    deviation_table,
    require_concept,
)
from theorycheck.errors import InputError

#: The most entries in the tableau of one correlated-equilibrium programme.
MAX_TABLEAU = 30_000_000
#: The most rows that are pivoted in fractions. A programme, being degenerate, gets a quarter.
MAX_EXACT_ROWS = 200


class SolverError(RuntimeError):
    """No method gave an answer that passed the check."""


def solve(payoffs: ArrayLike, concept: str = "ne") -> Array:
    """One equilibrium of each game: (games, players, A1, ..., An) -> (games, A1, ..., An).

    `concept` is "ne", "ce" or "cce". The last two give the equilibrium of greatest total payoff.
    A game's answer does not depend on the rest of the batch. Floats give an answer whose
    deviation gains have been checked; an object array of exact numbers gives an exact answer.
    """
    require_concept(concept)
    games = _as_games(payoffs)
    actions = games.shape[2:]
    if max(actions) == prod(actions):
        return _lone_choice(games)
    if concept != "ne":
        rows = deviation_count(actions, concept)
        if rows * (rows + prod(actions)) > MAX_TABLEAU:
            raise InputError(
                f"a {concept.upper()} of a game with actions {actions} needs a tableau of more "
                f"than {MAX_TABLEAU:,} entries, which is the limit"
            )
    if games.dtype == object:
        answers = [_solve_exactly(game, concept) for game in games]
        return np.array(answers, dtype=object).reshape(len(games), *actions)

    joints, solved = _solve_compiled(games, concept)
    for index in np.flatnonzero(~solved).tolist():
        joints[index] = _rescue(games[index], concept, index)
    return joints.reshape(len(games), *actions)


def _as_games(payoffs: ArrayLike) -> Array:
    try:
        games = np.asarray(payoffs)
    except ValueError as error:
        raise InputError(f"payoffs must be an array of real numbers: {error}") from None
    if games.dtype.kind not in "biufO":
        raise InputError(f"payoffs must be an array of real numbers, not of {games.dtype}")
    if games.dtype != object:
        games = np.ascontiguousarray(games, dtype=float)
    if games.ndim < 3 or games.shape[1] != games.ndim - 2 or 0 in games.shape[1:]:
        raise InputError(
            "payoffs must have shape (games, players, A1, ..., An), with one axis of at least "
            f"one action for each player, not {games.shape}"
        )
    if games.dtype == object:
        return _as_fractions(games)
    if not np.isfinite(games).all():
        game = np.argwhere(~np.isfinite(games))[0, 0]
        raise InputError(f"payoffs must be finite, but those of game {game} are not")
    return games


def _as_fractions(numbers: Array) -> Array:
    """Python's own numbers as fractions, so that dividing them does not round."""
    entries = [Fraction(x) if isinstance(x, int | float) else x for x in numbers.ravel().tolist()]
    return np.array(entries, dtype=object).reshape(numbers.shape)


def _lone_choice(games: Array) -> Array:
    """Only one player has a choice: of its best actions, the first of greatest total payoff."""
    actions = games.shape[2:]
    flat = games.reshape(*games.shape[:2], prod(actions))
    own = flat[:, np.argmax(actions)]
    totals = flat.sum(axis=1)
    if games.dtype == object:
        # An entry is never compared with itself, which a ball could not decide.
        ranked = [list(zip(*game, strict=True)) for game in zip(own, totals, strict=True)]
        best = np.array([max(range(prod(actions)), key=game.__getitem__) for game in ranked])
    else:
        best = np.where(own == own.max(axis=1, keepdims=True), totals, -np.inf).argmax(axis=1)
    chosen = (np.arange(prod(actions)) == best[:, None]).astype(int).reshape(len(games), *actions)
    return np.asarray(exact(chosen) if games.dtype == object else chosen.astype(float))


def _solve_compiled(games: Array, concept: str) -> tuple[Array, Array]:
    # Loading numba and quantecon takes seconds, so it waits for the first game.
    from theorycheck.equilibria import homotopy, kernels

    count, players, *sizes = games.shape
    flat, actions = games.reshape(count, players, prod(sizes)), np.array(sizes)
    # A read-only array would be compiled for separately.
    flat = np.require(flat, requirements="W")
    joints = np.empty((count, prod(sizes)))
    if concept != "ne":
        table = deviation_table(tuple(sizes), concept)
        return joints, kernels.simplex_correlated(flat, actions, *table, concept == "ce", joints)
    if players == 2:
        return joints, kernels.lemke_nash(flat, actions, joints)
    return joints, homotopy.path_nash(flat, actions, joints)


def _solve_exactly(game: Array, concept: str) -> Array:
    if concept != "ne":
        return rational.correlated(game, concept)
    if len(game) == 2:
        return rational.bimatrix_nash(game)
    joint = rational.pure_nash(game)
    if joint is None:
        raise SolverError(
            f"this game of {len(game)} players has no pure equilibrium, and its mixed ones may be "
            "irrational: solve it in floats"
        )
    return joint


def _rescue(game: Array, concept: str, index: int) -> Array:
    """The first answer of the slower methods that passes the check: (A,)."""
    from theorycheck.equilibria.kernels import TOLERANCE, accept

    regrets = rational.regrets(_as_fractions(game)).astype(float)
    flat, actions = regrets.reshape(len(game), -1), np.array(game.shape[1:])
    for joint in _slower_answers(game, regrets, concept):
        joint = joint.astype(float).ravel()
        if accept(flat, actions, joint, concept == "ce", TOLERANCE):
            return joint
    raise SolverError(f"no {concept.upper()} that passes the check was found for game {index}")


def _slower_answers(game: Array, regrets: Array, concept: str) -> Iterator[Array]:
    actions = game.shape[1:]
    if concept == "ne":
        if len(game) == 2 and sum(actions) <= MAX_EXACT_ROWS:
            yield _solve_exactly(_as_fractions(game), concept)
        return
    yield from _highs(game, regrets, concept)
    if deviation_count(actions, concept) + prod(actions) <= MAX_EXACT_ROWS // 4:
        yield _solve_exactly(_as_fractions(game), concept)
    # A Nash equilibrium is a correlated one too, though it may not have the greatest payoff.
    yield solve(game[None], "ne")[0]


def _highs(game: Array, regrets: Array, concept: str) -> Iterator[Array]:
    from scipy.optimize import linprog

    gains = deviation_gains(-regrets, concept)
    welfare = (game / (abs(game).max() or 1)).sum(axis=0).ravel()
    welfare = (welfare - welfare.min()) / (np.ptp(welfare) or 1)
    # HiGHS has absolute tolerances, and drops coefficients below 1e-9.
    for scale in (1e3, 1e6):
        result = linprog(
            -welfare,
            A_ub=gains * scale,
            b_ub=np.zeros(len(gains)),
            A_eq=np.ones((1, len(welfare))),
            b_eq=[1],
            options={"primal_feasibility_tolerance": 1e-10, "maxiter": 50 * sum(gains.shape)},
        )
        if result.success:
            yield result.x
