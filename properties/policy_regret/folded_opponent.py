"""The POMDP on (state, learner's history) that the opponent is folded into."""

from collections.abc import Callable

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import forced_law
from theorycheck.games.revealing import emission_matrix

from .settings import quotient


def given_history(joint: Array) -> Array:
    return quotient(joint.sum(axis=(1, 2), keepdims=True), joint.sum(axis=(1, 2, 3), keepdims=True))


def given_history_and_state(joint: Array) -> Array:
    return quotient(joint, joint.sum(axis=3, keepdims=True))


def augmented_law(
    game: POMG, policy: Policy, response: Policy, project: Callable[[Array], Array]
) -> Array:
    """The law of the learner's trajectory in the augmented POMDP.

    `project` turns the true law of (learner's history, s, o_A, b) into the opponent's rule.
    """
    mass = game.initial[None, :]
    for h in range(game.horizon):
        reach = forced_law(game, h) * response.weights(h)[:, None]
        acts = np.einsum("sop,jpb->jsob", game.emissions[h], response.step(h))
        rule = project(np.einsum("ijs,jsob->isob", reach, acts))
        emitted = mass[:, :, None, None] * emission_matrix(game, h).T[..., None] * rule
        mass = np.einsum("isob,sabt->ioat", emitted, game.transitions[h]).reshape(-1, game.states)
    return np.asarray(policy.weights() * mass.sum(axis=1))
