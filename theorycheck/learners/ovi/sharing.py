"""What the players must share to carry out a policy that was planned on joint windows."""

from functools import reduce

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.windows import Rules, WindowGame

TOLERANCE = 1e-9


def needs_shared_observations(
    game: WindowGame, observations: tuple[int, ...], policy: Rules
) -> bool:
    """Whether some player acts differently in two windows in which it saw and did the same.

    `game` comes from `window_game`, and `observations` counts each player's own.
    """
    for labels, rule in zip(game.labels, policy, strict=True):
        seen = np.unravel_index(labels[:, ::2], observations)
        done = np.unravel_index(labels[:, 1::2], game.actions)
        for own_seen, own_done, law in zip(seen, done, _marginals(game, rule), strict=True):
            views = np.hstack([own_seen, own_done])
            _, first, same = np.unique(views, axis=0, return_index=True, return_inverse=True)
            if abs(law - law[first[same]]).max() > TOLERANCE:
                return True
    return False


def needs_shared_randomness(game: WindowGame, policy: Rules) -> bool:
    """Whether the players' actions are correlated in some window."""

    def outer(left: Array, right: Array) -> Array:
        return np.asarray(left[:, :, None] * right[:, None, :]).reshape(len(left), -1)

    return any(
        abs(rule - reduce(outer, _marginals(game, rule))).max() > TOLERANCE for rule in policy
    )


def _marginals(game: WindowGame, rule: Array) -> list[Array]:
    """Each player's own law of actions, (X, A_i)."""
    joint = rule.reshape(-1, *game.actions)
    return [
        np.moveaxis(joint, player + 1, 1).reshape(len(rule), count, -1).sum(axis=-1)
        for player, count in enumerate(game.actions)
    ]
