"""What the opponent can infer about the learner's next action, and how steeply it reacts to that.

The learner is player 0 of a two-player game and the opponent is player 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from theorycheck.arithmetic import Array, Number, frac
from theorycheck.errors import InputError
from theorycheck.games.kernels import require_room
from theorycheck.games.laws import forced_law, require_fit
from theorycheck.games.opponents import Block, Opponent
from theorycheck.games.policies import Policy
from theorycheck.games.pomg import POMG


@dataclass(frozen=True)
class Posterior:
    """Rows and columns are the opponent's histories and observations, as in its policy's table."""

    #: (m, histories, O_B, A): each remembered policy's action law, averaged over what the learner
    #: may have seen. Uniform where `chance` is 0.
    predictive: Array
    #: (histories, O_B): the probability of the opponent's observations, its actions being forced.
    chance: Array


def posterior_predictive(game: POMG, block: Block) -> Posterior:
    """The opponent's forecast of the action of each policy in a block, while block[-1] is played.

    The opponent's own policy is no argument: it multiplies all the learner's histories that go
    with one of the opponent's by the same factor, which cancels in the posterior.
    """
    if game.players != 2:
        raise InputError(f"a posterior predictive needs a game of 2 players, not {game.players}")
    A = game.actions[0]
    for policy in block:
        require_fit(policy, "the learner's policy", game, game.observations[0], A)
    joints = []
    # The last step comes first, so that a tree too large is refused before any work.
    for h in reversed(range(game.horizon)):
        reach = forced_law(game, h) * block[-1].weights(h)[:, None, None]
        require_room(reach[..., 0].size * game.emissions[h, 0].size, "a posterior")
        seen = np.tensordot(reach, game.emissions[h], 1)  # (N_A, N_B, O_A, O_B)
        joints.append([np.tensordot(seen, pi.step(h), ([0, 2], [0, 1])) for pi in block])
    joint = np.concatenate(joints[::-1], axis=1)
    chance = joint[-1].sum(axis=-1)
    possible = (chance > 0)[..., None]
    predictive = frac(np.where(possible, joint, 1), np.where(possible, chance[..., None], A))
    return Posterior(predictive, chance)


def mean_posterior(game: POMG, block: Block) -> Array:
    """The block's mean forecast, (histories, O_B, A): features for a linear opponent."""
    return np.asarray(frac(posterior_predictive(game, block).predictive.sum(axis=0), len(block)))


def response_gaps(
    game: POMG, opponent: Opponent, blocks: Sequence[Block], *, forced: bool = False
) -> tuple[Array, Array]:
    """How far the responses differ and how far the forecasts do, in l1.

    Both arrays have an entry for each pair of blocks and each history and observation of the
    opponent that is possible under both. With `forced`, a history also counts as possible if only
    the opponent's own choices rule it out.
    """
    views = []
    for block in blocks:
        posterior, response = posterior_predictive(game, block), opponent.react(block)
        possible = posterior.chance > 0
        if not forced:
            own = np.concatenate([response.weights(h) for h in range(game.horizon)])
            possible = possible & (own > 0)[:, None]
        views.append((response.table, posterior.predictive, possible))
    responses, forecasts = [], []
    for (g, S, possible), (other_g, other_S, also_possible) in combinations(views, 2):
        both = possible & also_possible
        responses.extend(abs(g[both] - other_g[both]).sum(axis=-1))
        forecasts.extend(abs(S[:, both] - other_S[:, both]).sum(axis=-1).max(axis=0))
    return np.array(responses), np.array(forecasts)


def lipschitz_constant(
    game: POMG, opponent: Opponent, policies: Sequence[Policy], *, forced: bool = False
) -> Number | None:
    """The least L with |response gap| <= L |forecast gap| on a finite class; None if none will do.

    Use exact numbers: in floats a gap of 0 cannot be told from rounding.
    """
    blocks = list(product(policies, repeat=opponent.memory))
    responses, forecasts = response_gaps(game, opponent, blocks, forced=forced)
    reacts = responses > 0
    if (forecasts[reacts] == 0).any():
        return None
    return max(frac(responses[reacts], forecasts[reacts]), default=0)
