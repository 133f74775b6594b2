"""Opponents that are linear in their forecast of the learner's action, and their channels.

They meet Assumption 1 with L = `steepness` <= 1.
"""

from functools import partial

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.opponents import Opponent, linear_opponent
from theorycheck.games.policies import open_loop_policy
from theorycheck.games.posterior import mean_posterior

from .settings import GAMES, POLICIES, SIZES, Variables

#: Two policies, and the matrix of a linear opponent with one feature for each learner's action.
TWO_POLICIES: Variables = SIZES | {
    "H": tc.Size(1, 2),
    "game": GAMES,
    "pi": POLICIES,
    "nu": POLICIES,
    "Phi_columns": tc.Simplex("A", "B"),
}


def forecasting_opponent(game: POMG, Phi_columns: Array, memory: int = 1) -> Opponent:
    """The linear opponent whose weights are its mean forecast of the learner's action."""
    return linear_opponent(Phi_columns.T, partial(mean_posterior, game), memory)


def steepness(Phi_columns: Array) -> Number:
    """The largest total variation between two columns: Dobrushin's coefficient, at most 1."""
    return tc.tv(Phi_columns[:, None], Phi_columns[None, :]).max()


def channel_input(S: int, O_A: int, O_B: int, A: int, B: int, H: int) -> int:
    """The dimension of the vectors on which the last step's adversary channel acts."""
    return int((O_B * B) ** H * O_A * A * S)


def channel(game: POMG, Phi_columns: Array, policy: Policy, v: Array) -> Array:
    """G(o, a) v at the last step, without the learner's action probabilities: (O_A, A, d)."""
    response = forecasting_opponent(game, Phi_columns).steady(policy)
    return np.asarray(HiddenChannels(game, response).adversary(game.horizon - 1, v[None, :])[0])


def forecast_gap(game: POMG, pi: Policy, nu: Policy) -> Number:
    """Delta, at the opponent's history where it is largest."""
    return abs(mean_posterior(game, (pi,)) - mean_posterior(game, (nu,))).sum(axis=-1).max()


#: The same, with a vector of mass 1 for the last step's adversary channel to act on.
ANY_STEP: Variables = TWO_POLICIES | {"v": tc.Simplex(channel_input)}


def opposite_actions() -> Variables:
    """Two policies of one step, each sure of another action. Only action 1 moves the opponent."""
    sizes = {"S": 1, "O_A": 1, "O_B": 1, "A": 2, "B": 2, "H": 1}
    game = POMG(np.ones(1), np.ones((1,) * 4), np.ones((1, 1, 2, 2, 1)), np.zeros((1,) * 7))
    policies = {"pi": open_loop_policy(1, 2, [1]), "nu": open_loop_policy(1, 2, [0])}
    opponent = {"Phi_columns": [[0.5, 0.5], [1, 0]], "v": np.full(4, 0.25)}
    return sizes | policies | opponent | {"game": game}
