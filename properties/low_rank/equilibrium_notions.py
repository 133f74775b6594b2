"""Small games, and what a player earns in them when it sees more or less."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, laws, windows
from theorycheck.games.gaps import best_deviation
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.domains import pomdps, pomgs

#: What the paper's rewards depend on. A claim that holds beyond that can run on more users' games.
SEEN = ("observation", "action")
ANYTHING = ("state", *SEEN)
SIZES = {"S": tc.Size(1, 3), "O": tc.Size(1, 2), "A": tc.Size(2, 3), "H": tc.Size(2, 3)}
ONE_PLAYER = {**SIZES, "game": pomdps("S", "O", "A", "H", rewards_on=SEEN, any_size=True)}
TWO_PLAYERS = {
    "S": tc.Size(1, 3),
    "H": tc.Size(1, 2),
    "O_1": tc.Size(1, 2),
    "O_2": tc.Size(1, 2),
    "A_1": tc.Size(2, 3),
    "A_2": tc.Size(1, 2),
    "game": pomgs("S", ["O_1", "O_2"], ["A_1", "A_2"], "H", rewards_on=ANYTHING, any_size=True),
}

#: The next state is 1 if the action names the state, and otherwise 0.
SCORE = np.eye(2)[[[1, 0], [0, 1]]]
#: A fair hidden bit is guessed at step 0, and the score is shown and paid at step 1.
BLIND_GUESS = {
    "S": 2,
    "O": 2,
    "A": 2,
    "H": 2,
    "game": {
        "initial": [0.5, 0.5],
        "joint_emissions": [[[1, 0], [1, 0]], np.eye(2)],
        "transitions": [SCORE, SCORE],
        "rewards": np.array([0, 0, 0, 0, 0, 0, 1, 1]).reshape(1, 2, 1, 2, 2),
    },
}


def best_private_value(game: POMG) -> Number:
    """The most that the first player can get from its own history, when no other has a choice."""
    anything = [
        uniform_policy(O, A, game.horizon)
        for O, A in zip(game.observations, game.actions, strict=True)
    ]
    return best_deviation(game, anything, 0).value


def best_value(game: windows.WindowGame) -> Number:
    """The first player's value under backward induction."""
    return windows.values(game, windows.equilibrium(game))[0]


def deviations_and_values(game: POMG, length: int, concept: str) -> tuple[Array, Array]:
    """Each player's best deviation and its value, when each stage game on windows is solved.

    The deviator sees the whole joint history.
    """
    planned = windows.window_game(game, length)
    policy = windows.history_policy(game, planned, windows.equilibrium(planned, concept))
    best = [best_deviation(game, policy, i, concept, "joint").value for i in range(game.players)]
    return np.array(best), laws.values(game, policy)
