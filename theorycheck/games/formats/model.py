"""A POMDP or Dec-POMDP in the timing of its file, and the POMG that it amounts to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.recompile.library import in_floats
from theorycheck.games.formats.source import convert
from theorycheck.games.formats.sparse import Kernel
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG


@dataclass(frozen=True, eq=False)
class Model:
    """The agents act first, and then observe the state that their joint action led to.

    The arrays hold rationals. Joint actions and observations are flat, first agent outermost.

    start:   (S,)
    moves:   (A, S, S)
    sensing: (A, S, O), the law of the observation given the action and the next state
    rewards: (A, S), the expected reward that all agents share; minus the cost if `is_cost`
    """

    actions: tuple[int, ...]
    observations: tuple[int, ...]
    start: Array
    moves: Kernel
    sensing: Kernel
    rewards: Array
    discount: float
    is_cost: bool
    #: Whether the file's rewards depend on the next state or observation, and so were averaged.
    rewards_averaged: bool
    #: Whether the agent sees every state, and so also the one before its first action.
    is_mdp: bool

    @cached_property
    def transitions(self) -> Array:
        return self.moves.dense("the transitions")

    @cached_property
    def sensors(self) -> Array:
        return self.sensing.dense("the observations")

    @cached_property
    def copies(self) -> Array:
        """(A, S): the POMG's state for each state of the model and the action that led to it.

        A POMG's emissions depend on the state alone. So a state gets one copy for each different
        way of being observed, and its first copy keeps its own number.
        """
        numbers: dict[tuple[int, str], int] = {}
        copies = np.empty(self.rewards.shape, dtype=int)
        for action, state in np.ndindex(copies.shape):
            sensor = str(self.sensors[action, state].tolist())
            copies[action, state] = numbers.setdefault((state, sensor), len(numbers))
        return copies

    @in_floats
    def to_pomg(self, horizon: int, exact: bool = False) -> POMG:
        """The same game, undiscounted, for `horizon` actions.

        In a POMG the players observe before they act. So at step 0 everyone gets observation 0
        whatever the state, which tells them nothing. Only an MDP shows its first state.
        """
        (A, S, O), n = self.sensing.shape, len(self.actions)
        transitions = self.transitions
        _, first = np.unique(self.copies, return_index=True)
        last_action, original = np.divmod(first, S)
        size = len(original)
        require_room(horizon * size * max(A * size, O), f"{horizon} steps of the game", exact=exact)

        initial = np.zeros(size, dtype=object)
        initial[:S] = self.start
        sensing = np.zeros((2, size, O), dtype=object)
        sensing[0, :, 0], sensing[1] = 1, self.sensors[last_action, original]
        emissions = convert(sensing, exact)[np.arange(horizon).clip(int(self.is_mdp), 1)]
        moves = np.zeros((size, A, size), dtype=object)
        for action in range(A):
            moves[:, action, self.copies[action]] = transitions[action, original]
        moves = convert(moves, exact).reshape(size, *self.actions, size)
        paid = convert(self.rewards.T[original], exact)
        return POMG(
            convert(initial, exact),
            emissions.reshape(horizon, size, *self.observations),
            np.broadcast_to(moves, (horizon, *moves.shape)),
            paid.reshape(1, 1, size, *[1] * n, *self.actions),
        )
