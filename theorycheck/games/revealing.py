"""How much the observations reveal about the state, and the signed operators built on that."""

from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, Number, pinv, rank, sigma_min
from theorycheck.errors import InputError
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG


def emission_matrix(game: POMG, h: int, player: int | None = 0) -> Array:
    """P(o | s) at step h, of shape (O, S): one player's observation, or for None the joint one."""
    others = () if player is None else tuple(1 + i for i in range(game.players) if i != player)
    return np.asarray(game.emissions[h].sum(axis=others)).reshape(game.states, -1).T


def emission_action_matrix(game: POMG, h: int, kappa: int = 1, player: int | None = 0) -> Array:
    """The probability of the kappa observations from step h on, given the state and forced actions.

    Shape (O ** kappa * A ** (kappa - 1), S), with A the number of joint actions. Rows are the
    windows (o_h, a_h, ..., o_{h+kappa-1}), numbered like histories.
    """
    if kappa < 1 or not 0 <= h <= game.horizon - kappa:
        raise InputError(f"{kappa} steps from step {h} do not fit a horizon of {game.horizon}")
    S, A = game.states, prod(game.actions)
    matrix = emission_matrix(game, h + kappa - 1, player)
    entries = matrix.size * (len(matrix) * A) ** (kappa - 1)
    require_room(entries, "the emission-action matrix", exact=game.exact)
    for step in reversed(range(h, h + kappa - 1)):
        later = matrix @ game.transitions[step].reshape(S, A, S).transpose(1, 2, 0)
        matrix = (emission_matrix(game, step, player)[:, None, None, :] * later).reshape(-1, S)
    return matrix


def emission_action_matrices(game: POMG, kappa: int = 1, player: int | None = 0) -> list[Array]:
    """The emission-action matrix of every window of kappa steps."""
    starts = range(max(1, game.horizon - kappa + 1))  # A window too long is refused at step 0.
    return [emission_action_matrix(game, h, kappa, player) for h in starts]


def revealing_alpha(game: POMG, kappa: int = 1, player: int | None = 0) -> Number:
    """The largest alpha for which the game is (kappa, alpha)-weakly revealing; 0 if for none."""
    return min(sigma_min(matrix) for matrix in emission_action_matrices(game, kappa, player))


@dataclass(frozen=True)
class ObservableOperators:
    """A POMDP in the coordinates of its windows: a vector holds the chance of each next window.

    These operators can be identified from data, but have negative entries.
    """

    #: (R,), with R the number of windows.
    initial: Array
    #: H - kappa arrays of shape (O, A, R, R).
    operators: list[Array]

    def push(self, vectors: Array, start: int = 0, stop: int | None = None) -> Array:
        """Apply operators[start:stop] along every (o, a, ...): (K, R) -> (K * N, R)."""
        for operator in self.operators[start:stop]:
            vectors = np.tensordot(vectors, operator, (1, 3)).reshape(-1, len(self.initial))
        return vectors

    def law(self) -> Array:
        """P(o_0, ..., o_{H-1}) under forced actions, over (o_0, a_0, ..., o_{H-1}), flat."""
        return self.push(self.initial[None, :]).reshape(-1)


def observable_operators(game: POMG, kappa: int = 1) -> ObservableOperators:
    """B_h(o, a) = M_{h+1} T_h(a) diag(P(o | s)) M_h^+, for a one-player game that is revealing."""
    if game.players != 1:
        raise InputError(f"observable operators need a game of 1 player, not {game.players}")
    windows = emission_action_matrices(game, kappa)
    operators = []
    for h, window in enumerate(windows[:-1]):
        if rank(window) < game.states:
            raise InputError(f"the {kappa}-step window at step {h} does not reveal the state")
        entries = game.observations[0] * game.actions[0] * len(window) ** 2
        require_room(entries, "an observable operator", exact=game.exact)
        moved = windows[h + 1] @ game.transitions[h].transpose(1, 2, 0)
        operators.append((moved * emission_matrix(game, h)[:, None, None, :]) @ pinv(window))
    return ObservableOperators(windows[0] @ game.initial, operators)
