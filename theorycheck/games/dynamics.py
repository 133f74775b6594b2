"""A model's kernels as sparse matrices of floats, for planning."""

import numpy as np
from scipy.sparse import csr_array

from theorycheck.arithmetic import Array
from theorycheck.games.formats import Model


class Dynamics:
    """Weights over the states, for N histories at once, go forward by every action at once."""

    def __init__(self, model: Model) -> None:
        A, S, O = self.shape = model.sensing.shape
        self.start, self.rewards = model.start.astype(float), model.rewards.astype(float)

        moves, chances = model.moves, model.moves.chances.astype(float)
        action, state = np.divmod(moves.rows, S)
        self._back = csr_array((chances, (moves.rows, moves.outcomes)), (A * S, S))
        self._forward = csr_array((chances, (action * S + moves.outcomes, state)), (A * S, S))
        if model.is_mdp:
            return
        sensing, chances = model.sensing, model.sensing.chances.astype(float)
        action, state = np.divmod(sensing.rows, S)
        events = action * O + sensing.outcomes
        self._observe = csr_array((chances, (events, sensing.rows)), (A * O, A * S))
        self._likelihoods = csr_array((chances, (events, state)), (A * O, S))

    def expected(self, values: Array) -> Array:
        """The mean of a function of the next state: (S,) -> (A, S)."""
        return np.asarray(self._back @ values).reshape(self.rewards.shape)

    def predicted(self, weights: Array) -> Array:
        """The weights of the next state after each action: (N, S) -> (N, A, S)."""
        return np.asarray(self._forward @ weights.T).T.reshape(-1, *self.rewards.shape)

    def observed(self, predicted: Array) -> Array:
        """The weights of the next observation: (N, A, S) -> (N, A, O)."""
        flat = predicted.reshape(len(predicted), -1)
        return np.asarray(self._observe @ flat.T).T.reshape(*predicted.shape[:2], -1)

    def likelihoods(self, actions: Array, observations: Array) -> Array:
        """Each observation's chance after its action, in each next state: (N,), (N,) -> (N, S)."""
        return np.asarray(self._likelihoods[actions * self.shape[2] + observations].toarray())
