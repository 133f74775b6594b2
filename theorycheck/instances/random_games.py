"""Random games and policies in floats, for simulations. Claims use `domains` instead."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.kernels import require_room
from theorycheck.games.policies import Policy, history_count
from theorycheck.games.pomg import POMG
from theorycheck.games.revealing import revealing_alpha


def random_game(
    rng: np.random.Generator,
    states: int,
    observations: Sequence[int],
    actions: Sequence[int],
    horizon: int,
    *,
    alpha: float | None = None,
    kappa: int = 1,
) -> POMG:
    """A game with uniformly random kernels, which pays each player for its own observation.

    With `alpha`, the emissions are sharpened or blurred until `revealing_alpha(game, kappa)` is
    that number.
    """
    n, shape = len(actions), (horizon, states)
    rewards = np.empty((n, horizon, 1, *observations, *[1] * n))
    for i, count in enumerate(observations):
        own = [count if axis == i else 1 for axis in range(2 * n)]
        rewards[i] = rng.random((horizon, 1, *own))
    game = POMG(
        initial=_rows(rng, states),
        emissions=_rows(rng, *shape, prod(observations)).reshape(*shape, *observations),
        transitions=_rows(rng, *shape, *actions, states),
        rewards=rewards,
    )
    return game if alpha is None else _with_alpha(game, alpha, kappa)


def random_policy(
    rng: np.random.Generator, observations: int, actions: int, horizon: int
) -> Policy:
    """A policy with a uniformly random rule at every history."""
    rows = history_count(observations, actions, horizon)
    require_room(rows * observations * actions, "a policy")
    return Policy(_rows(rng, rows, observations, actions))


def _rows(rng: np.random.Generator, *shape: int) -> Array:
    return rng.dirichlet(np.ones(shape[-1]), size=shape[:-1])


def _with_alpha(game: POMG, alpha: float, kappa: int) -> POMG:
    from scipy.optimize import brentq

    # Player 0 is told the state, as far as its alphabet allows; the others see what they saw.
    O = game.observations[0]
    told = np.eye(O)[np.arange(game.states) % O].reshape(game.states, O, *[1] * (game.players - 1))
    sharp = told * game.emissions.sum(axis=2, keepdims=True)
    blind = game.emissions.mean(axis=1, keepdims=True)

    def along(t: float) -> POMG:
        """From blind at -1, through the game itself, to sharp at 1."""
        end = sharp if t > 0 else blind
        return replace(game, emissions=(1 - abs(t)) * game.emissions + abs(t) * end)

    least, most = (float(revealing_alpha(along(t), kappa)) for t in (-1, 1))
    if np.isclose(alpha, most, rtol=1e-12, atol=0):
        return along(1)
    if not least < alpha < most:
        raise InputError(
            f"alpha = {alpha} is out of reach: with {game.states} states, {O} observations and "
            f"kappa = {kappa} it must lie in ({round(least, 12):g}, {most:g}]"
        )
    return along(brentq(lambda t: revealing_alpha(along(t), kappa) - alpha, -1, 1, xtol=1e-14))
