"""The variables and hypotheses that several results share."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.model_errors import Errors, model_errors
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.policies import uniform_policy
from theorycheck.games.revealing import emission_action_matrices
from theorycheck.instances.domains import policies, pomdps, pomgs, relays
from theorycheck.instances.rare_events import rare_event_pair
from theorycheck.instances.relays import Relay

Variables = dict[str, Any]

POMDPS = pomdps("S", "O", "A", "H", rewards_on=(), any_size=True)
GAMES = pomgs("S", ("O_A", "O_B"), ("A", "B"), "H", rewards_on=(), any_size=True)
POLICIES = policies("O_A", "A", "H")
RESPONSES = policies("O_B", "B", "H")

SIZES: Variables = {
    "S": tc.Size(1, 3),
    "O_A": tc.Size(1, 2),
    "O_B": tc.Size(1, 2),
    "A": tc.Size(1, 2),
    "B": tc.Size(1, 2),
    "H": tc.Size(1, 3),
}

#: A game, the learner's policy and the opponent's response to it.
ONE_MODEL: Variables = SIZES | {"game": GAMES, "policy": POLICIES, "response": RESPONSES}

#: The same, with a rival model of the game and of the response.
TWO_MODELS: Variables = ONE_MODEL | {"rival_game": GAMES, "rival_response": RESPONSES}

#: Two relay games, on which Lemma 1 holds as printed and alpha = 1.
TWO_RELAYS: Variables = {
    "S": tc.Size(2, 3),
    "A": tc.Size(1, 2),
    "H": tc.Size(2, 3),
    "truth": relays("S", "H", "A"),
    "rival": relays("S", "H", "A"),
    "policy": policies("S", "A", "H"),
}


def without(name: str, variables: Variables) -> Variables:
    return {other: value for other, value in variables.items() if other != name}


def on_relays(truth: Relay, rival: Relay) -> Variables:
    """Two relays of two states and two steps, as an instance of `TWO_RELAYS`."""
    sizes = {"S": 2, "A": 1, "H": 2}
    return sizes | {"truth": truth, "rival": rival, "policy": uniform_policy(2, 1, 2)}


def rare_relays(k: int) -> Variables:
    """Opponents that differ only in a first state of probability 1 / (k + 1)."""
    return on_relays(*rare_event_pair(1 / (k + 1)))


def on_games(truth: Relay, rival: Relay) -> Variables:
    """Two relays of two states, as an instance of `TWO_MODELS`."""
    H = len(truth.replies)
    sizes = {"S": 2, "O_A": 2, "O_B": 2, "A": 1, "B": 2, "H": H}
    models = {"game": truth.game, "response": truth.response}
    rivals = {"rival_game": rival.game, "rival_response": rival.response}
    return sizes | models | rivals | {"policy": uniform_policy(2, 1, H)}


def rare_games(k: int) -> Variables:
    """`rare_relays` as an instance of `TWO_MODELS`."""
    return on_games(*rare_event_pair(1 / (k + 1)))


def opposite_starts() -> Variables:
    """Two games of three steps that keep their first state, and differ only in that."""
    moves, replies = np.array([np.eye(2)] * 2), np.array([np.eye(2)] * 3)
    return on_games(*(Relay(start, moves, replies) for start in np.eye(2)))


def hidden_errors(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> Errors:
    """The rival's errors, in the coordinates that work for every game."""
    rival, truth = HiddenChannels(rival_game, rival_response), HiddenChannels(game, response)
    return model_errors(rival, truth, policy)


def assume_revealing(game: POMG, alpha: Number = 0.1, kappa: int = 1) -> None:
    """Definition 1, written without a singular value so that it is decided in rationals."""
    for M in emission_action_matrices(game, kappa):
        tc.assume(tc.psd(M.T @ M - alpha**2 * np.eye(game.states)))


def l1(x: Array) -> Number:
    """The sum of the absolute values of all entries."""
    return abs(x).sum()


def excess(lhs: Number, known_terms: Number) -> Number:
    """What is left of lhs for the term with the hidden constant to cover."""
    return tc.maximum(lhs - known_terms, 0)


def quotient(numerator: Array, denominator: Array) -> Array:
    """A conditional probability, taken as 0 where the condition has probability 0."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, 1))
