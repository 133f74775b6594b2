"""From an equilibrium in floats to one in rationals. Each result is only a candidate.

Payoffs are (players, A1, ..., An) and hold FLINT rationals. A guess is (A1, ..., An), in floats.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import fmpq, fmpq_mat

from theorycheck.arithmetic import Array
from theorycheck.equilibria import rational
from theorycheck.equilibria.deviations import deviation_gains

#: In a guess, a smaller chance is taken to be 0, and so is a smaller gain on a scale of 1.
NEGLIGIBLE = 1e-10
#: A few are enough at a regular equilibrium, but near a double root each only halves the error.
NEWTON_STEPS = 100
#: Newton's points are rounded to so many bits, and given up on when a chance passes `FAR_OFF`.
POINT_BITS, FAR_OFF = 1024, 100

as_rationals = np.frompyfunc(lambda x: fmpq(*x.as_integer_ratio()), 1, 1)
_simplest = np.frompyfunc(lambda x: Fraction(x).limit_denominator(10**6), 1, 1)


def marginals(joint: Array) -> list[Array]:
    return [np.moveaxis(joint, i, 0).reshape(A, -1).sum(axis=1) for i, A in enumerate(joint.shape)]


def product(strategies: list[Array]) -> Array:
    return np.asarray(reduce(np.multiply.outer, strategies))


def bimatrix_vertex(payoffs: Array, guess: Array) -> Array:
    """Strategies with the guess's supports that make its best replies exactly as good."""
    strategies = []
    for own, losses in zip(marginals(guess), _opponents_losses(payoffs), strict=True):
        best = np.argmin(losses.astype(float) @ own)
        strategies.append(vertex(losses[best] - losses, own))
    return product(strategies)


def _opponents_losses(payoffs: Array) -> tuple[Array, Array]:
    """For each player, the other's regrets: (the other's actions, its own)."""
    row, column = rational.regrets(payoffs)
    return column.T, row


def vertex(gains: Array, guess: Array) -> Array:
    """A distribution near a flat guess, with its zeros, at which its gains of about 0 are 0."""
    support, tight = _active(gains, guess)
    equations = [[*row, 0] for row in gains[np.ix_(tight, support)]] + [[1] * (len(support) + 1)]
    reduced, rank = fmpq_mat(equations).rref()
    # Where the equations leave a choice, the guess makes it.
    chances = as_rationals(_simplest(guess[support]))
    for equation in np.array(reduced.tolist()[:rank]):
        row, total = equation[:-1], equation[-1]
        for pivot in np.flatnonzero(row)[:1]:
            chances[pivot] += total - row @ chances
    point = np.full(len(guess), fmpq(0))
    point[support] = chances
    return point


def _active(gains: Array, guess: Array) -> tuple[Array, Array]:
    """The guess's support, and the deviations that touch it and gain about nothing."""
    support = np.flatnonzero(guess > NEGLIGIBLE)
    touching = gains[:, support]
    is_tight = abs(touching.astype(float) @ guess[support]) < NEGLIGIBLE
    return support, np.flatnonzero(is_tight & touching.astype(bool).any(axis=1))


def correlated(payoffs: Array, concept: str, guess: Array, most: int) -> Iterator[Array]:
    """First the equilibrium of greatest total payoff, if `most` rows of pivoting find it."""
    gains = deviation_gains(-rational.regrets(payoffs), concept)
    welfare = payoffs.sum(axis=0).ravel()
    welfare = welfare - welfare.min() + 1
    profiles, deviations = _active(gains, guess.ravel())
    # Solve the part of the programme that seems to matter, and add what proves it wrong.
    while len(profiles) + len(deviations) <= most:
        limits = gains[np.ix_(deviations, profiles)]
        chances, prices = rational.best_distribution(welfare[profiles], limits)
        gained = gains[:, profiles] @ chances
        surplus = welfare - prices[:-1] @ gains[deviations] - prices[-1]
        if gained.max() > 0:
            deviations = np.append(deviations, gained.argmax())
        elif surplus.max() > 0:
            profiles = np.append(profiles, surplus.argmax())
        else:
            joint = np.full(guess.shape, fmpq(0))
            joint.flat[profiles] = chances
            yield joint
            break
    yield vertex(gains, guess.ravel()).reshape(guess.shape)


def newton(payoffs: Array, guess: Array, *, exact_steps: bool = False) -> Iterator[Array]:
    """Strategies on the guess's supports that leave each player ever closer to indifference.

    Steps in floats suit a good guess, even among a continuum of equilibria: the residuals are
    exact, so the accuracy has no limit. Exact steps also see differences that floats lose.
    """
    supports = [np.flatnonzero(own > NEGLIGIBLE) for own in marginals(guess)]
    regrets = np.stack([regret[np.ix_(*supports)] for regret in rational.regrets(payoffs)])
    ends = np.cumsum(list(map(len, supports)))[:-1]

    def joints(point: Array) -> Iterator[Array]:
        if point.min() > 0:
            full = np.full(guess.shape, fmpq(0))
            full[np.ix_(*supports)] = product([own / own.sum() for own in np.split(point, ends)])
            yield full

    start = np.concatenate(marginals(guess[np.ix_(*supports)]))
    point = as_rationals(_simplest(start))
    yield from joints(point)
    point = point if exact_steps else as_rationals(start)
    for _ in range(NEWTON_STEPS):
        try:
            step = (_exact_step if exact_steps else _float_step)(regrets, point, ends)
        except ZeroDivisionError:
            return
        point = _shortened(point - step)
        if not step.any() or abs(point).max() > FAR_OFF:
            return
        yield from joints(point)


def _jacobian(regrets: Array, point: Array, ends: Array) -> Array:
    """The residuals are affine in each coordinate, so a unit step gives the derivative."""
    moved = [_residuals(regrets, x, ends) for x in point + np.eye(len(point), dtype=int)]
    return np.asarray((moved - _residuals(regrets, point, ends)).T)


def _float_step(regrets: Array, point: Array, ends: Array) -> Array:
    residuals = _residuals(regrets, point, ends)
    size = abs(residuals).max() or 1
    jacobian = _jacobian(regrets.astype(float), point.astype(float), ends)
    step = np.linalg.lstsq(jacobian, (residuals / size).astype(float))[0]
    return np.asarray(as_rationals(step) * size)


def _exact_step(regrets: Array, point: Array, ends: Array) -> Array:
    residuals = fmpq_mat(_residuals(regrets, point, ends)[:, None].tolist())
    return np.array(fmpq_mat(_jacobian(regrets, point, ends).tolist()).solve(residuals).entries())


def _shortened(point: Array) -> Array:
    whole = 2**POINT_BITS
    return np.array(
        [x if x.height_bits() <= POINT_BITS else fmpq((x * whole).floor(), whole) for x in point]
    )


def _residuals(regrets: Array, point: Array, ends: Array) -> Array:
    """How far each strategy is from summing to 1, and its actions from being equally good."""
    strategies, parts = np.split(point, ends), []
    for i, own in enumerate(strategies):
        others = product(strategies[:i] + strategies[i + 1 :]).ravel()
        losses = np.moveaxis(regrets[i], i, 0).reshape(len(own), -1) @ others
        parts += [[own.sum() - 1], losses[1:] - losses[0]]
    return np.concatenate(parts)
