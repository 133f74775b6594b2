"""Games whose next observation has a low-rank law: block, L-decodable and latent-variable ones.

All observations are shared. The builder works in every arithmetic; the generators give floats.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, number, zeros
from theorycheck.errors import InputError
from theorycheck.games.eigendecay import Eigendecay
from theorycheck.games.factors import Factors
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG
from theorycheck.games.structure import decoding_depth
from theorycheck.games.windows import WindowGame


@dataclass(frozen=True, eq=False)
class LowRankGame:
    """A game whose state is a register of the last L of O observations, so X = O ** L.

    The register starts filled with zeros.

    initial:    (O,), the law of the first observation
    factors[h]: features (X, A, d) and emissions (d, O), for each of H - 1 steps
    rewards:    (n, H, O, A), paid for the latest observation and the joint action
    """

    actions: tuple[int, ...]
    initial: Array
    factors: Sequence[Factors]
    rewards: Array
    L: int = 1

    @cached_property
    def windows(self) -> WindowGame:
        """The game on its registers, to plan on."""
        _, H, O, A = self.rewards.shape
        registers = np.array(list(product(range(O), repeat=self.L)))
        X = len(registers)
        shifted = (np.arange(X)[:, None, None] * O + np.arange(O)) % X
        return WindowGame(
            self.actions,
            np.concatenate([self.initial, zeros(X - O)]),
            rewards=[self.rewards[:, h, registers[:, -1]] for h in range(H)],
            law=[step.law for step in self.factors],
            successor=[np.broadcast_to(shifted, (X, A, O))] * (H - 1),
            labels=[registers] * H,
        )

    @cached_property
    def pomg(self) -> POMG:
        """The game with the register as its hidden state. Player 0 gets the joint observation."""
        game, (n, H, O, _) = self.windows, self.rewards.shape
        X = len(game.initial)
        arrives = game.successor[0][..., None] == np.arange(X)
        laws = [*game.law, game.law[-1]]
        transitions = np.stack([(law[..., None] * arrives).sum(axis=2) for law in laws])
        shown = number((game.labels[0][:, -1:] == np.arange(O)).astype(int))
        observations = (O, *[1] * (n - 1))
        return POMG(
            game.initial,
            np.broadcast_to(shown, (H, X, O)).reshape(H, X, *observations),
            transitions.reshape(H, X, *self.actions, X),
            self.rewards.reshape(n, H, 1, *observations, *self.actions),
        )


def low_rank_game(
    rng: np.random.Generator,
    *,
    rank: int = 3,
    observations: int = 6,
    actions: Sequence[int] = (2, 2),
    horizon: int = 3,
) -> LowRankGame:
    """Features and emission rows drawn from simplices, so that both norm bounds hold."""
    return _drawn(rng, rank, observations, actions, horizon, L=1)


def decodable_game(
    rng: np.random.Generator,
    *,
    L: int = 2,
    rank: int = 2,
    observations: int = 2,
    actions: Sequence[int] = (2, 2),
    horizon: int = 4,
) -> LowRankGame:
    """A low-rank game that L observations decode and L - 1 do not, as checked on its beliefs."""
    game = _drawn(rng, rank, observations, actions, horizon, L)
    if (least := decoding_depth(game.pomg)) != L:
        raise InputError(
            f"with {observations} observations and {horizon} steps, a window of {least} decodes "
            f"the game, so it cannot need L = {L}"
        )
    return game


def block_game(
    rng: np.random.Generator,
    *,
    states: int = 3,
    observations_each: int = 2,
    actions: Sequence[int] = (2, 2),
    horizon: int = 3,
    zero_sum: bool = False,
) -> LowRankGame:
    """Each observation belongs to one latent state, on which the laws and the rewards depend.

    With `zero_sum` there are two players, and the second gets 1 less the first one's reward.
    """
    _require_sizes(states, states * observations_each, actions, horizon, 1)
    if zero_sum and len(actions) != 2:
        raise InputError(f"a zero-sum game has 2 players, not {len(actions)}")
    decoder, A = np.repeat(np.arange(states), observations_each), prod(actions)

    def emissions() -> Array:
        within = _simplex(rng, states, observations_each).ravel()
        return np.asarray((decoder == np.arange(states)[:, None]) * within)

    factors = [
        Factors(_simplex(rng, states, A, states)[decoder], emissions()) for _ in range(horizon - 1)
    ]
    rewards = rng.random((len(actions), horizon, states, A))[:, :, decoder]
    if zero_sum:
        rewards[1] = 1 - rewards[0]
    return LowRankGame(tuple(actions), emissions().mean(axis=0), factors, rewards)


def eigendecay_game(
    rng: np.random.Generator,
    decay: Eigendecay,
    *,
    latents: int = 32,
    observations: int = 6,
    actions: Sequence[int] = (2, 2),
    horizon: int = 3,
) -> tuple[LowRankGame, Array]:
    """A latent-variable game, and a diagonal kernel in whose norm each p(. | x, a) is at most 1.

    The kernel is twice the spectrum, cut off at `latents` or at its last positive eigenvalue. Keep
    the cut far above the effective dimension, or every regime looks finite.
    """
    _require_sizes(1, observations, actions, horizon, 1)
    spectrum = decay.eigenvalues(latents)
    spectrum = spectrum[spectrum > 1e-200]
    Z, A = len(spectrum), prod(actions)

    def priors() -> Array:
        # sqrt(spectrum) times a unit vector, half of whose squared length is on the first latent.
        squares = (np.eye(Z)[0] + rng.dirichlet(np.full(Z, 1 / 3), size=(observations, A))) / 2
        weights = np.sqrt(spectrum * squares)
        return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

    factors = [Factors(priors(), _simplex(rng, Z, observations)) for _ in range(horizon - 1)]
    rewards = rng.random((len(actions), horizon, observations, A))
    return LowRankGame(tuple(actions), _simplex(rng, observations), factors, rewards), 2 * spectrum


def _drawn(
    rng: np.random.Generator, rank: int, O: int, actions: Sequence[int], horizon: int, L: int
) -> LowRankGame:
    _require_sizes(rank, O, actions, horizon, L)
    A = prod(actions)
    factors = [
        Factors(_simplex(rng, O**L, A, rank), _simplex(rng, rank, O)) for _ in range(horizon - 1)
    ]
    rewards = rng.random((len(actions), horizon, O, A))
    return LowRankGame(tuple(actions), _simplex(rng, O), factors, rewards, L)


def _require_sizes(rank: int, O: int, actions: Sequence[int], horizon: int, L: int) -> None:
    if not 1 <= rank <= O:
        raise InputError(f"the rank must be from 1 to the {O} observations, not {rank}")
    if horizon < 2 or not 1 <= L <= horizon:
        raise InputError(f"a game needs 2 steps or more, and L from 1 to that: not {horizon}, {L}")
    if min(actions, default=0) < 1:
        raise InputError(f"every player needs an action, not {tuple(actions)}")
    require_room(horizon * O ** (2 * L) * prod(actions), "the game")


def _simplex(rng: np.random.Generator, *shape: int) -> Array:
    return rng.dirichlet(np.ones(shape[-1]), size=shape[:-1])
