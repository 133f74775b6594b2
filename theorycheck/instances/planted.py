"""Games and model classes planted to break what random low-rank games never test.

Each has one player, works in every arithmetic, and has features that are laws on a few latents.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array, Number, eye, frac, number, ones, sqrt, zeros
from theorycheck.errors import InputError
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.kernels import require_room
from theorycheck.games.policies import point_masses
from theorycheck.games.windows import WindowGame

BAD, GOOD, RARE = range(3)


@dataclass(frozen=True, eq=False)
class Planted:
    """A game, and for each step a class of models that holds its true law."""

    game: WindowGame
    models: Sequence[Factors]


def trap(bait: Number | None = None, chance: Number | None = None) -> Planted:
    """Action 0 pays `bait` (1/4) and leads to BAD. Action 1 leads to GOOD with `chance` (1/2).

    GOOD pays 1. In model 1 both actions lead to BAD, so they share a feature and a bonus. After
    one unlucky try of action 1 that model is the likelier, and action 0 never contradicts it.
    """
    bait = frac(1, 4) if bait is None else bait
    chance = frac(1, 2) if chance is None else chance
    truth = Factors(np.stack([_coin(0), _coin(chance)])[None], eye(2))
    wrong = Factors(point_masses(np.array([[BAD, BAD]]), 2), eye(2))
    rewards = np.array([[bait, number(0)]])
    return Planted(_two_steps(ones(1), rewards, truth.law), [class_of([truth, wrong])])


def whitened_trap() -> Planted:
    """A trap in two equally likely contexts, where both models' features have second moment I / 2.

    Latent 0 leads to BAD, and latent 1 to GOOD half of the time. Action 0 pays 1/4, and its latent
    is the context. Action 1 has the other latent in truth, and the same one in model 1.
    """
    emissions = np.stack([_coin(0), _coin(frac(1, 2))])
    truth = Factors(point_masses(np.array([[0, 1], [1, 0]]), 2), emissions)
    wrong = Factors(point_masses(np.array([[0, 0], [1, 1]]), 2), emissions)
    rewards = frac(np.array([[1, 0], [1, 0]]), 4)
    return Planted(_two_steps(ones(2) / 2, rewards, truth.law), [class_of([truth, wrong])])


def ambush(rare: Number) -> Planted:
    """Two equally likely contexts. Context 0 leads to GOOD, and context 1 to BAD.

    Action 0 pays 1/4 in both, and any outcome is replaced by RARE with chance `rare`. Model 1
    doubles that chance, and says that action 1 leads from context 1 to GOOD. It becomes the
    likelier at an early RARE, and its untried action then has a feature that the data cover well.
    """
    models = []
    for chance, hidden in ((rare, BAD), (2 * rare, GOOD)):
        latents = point_masses(np.array([[GOOD, GOOD], [BAD, hidden]]), 2)
        models.append(Factors(latents, np.hstack([eye(2) * (1 - chance), ones((2, 1)) * chance])))
    rewards = frac(np.array([[1, 0], [1, 0]]), 4)
    return Planted(_two_steps(ones(2) / 2, rewards, models[0].law), [class_of(models)])


def arms(count: int, secret: int) -> Planted:
    """Of `count` actions only the `secret` one leads to GOOD. Model j says that it is action j."""
    _require_secret(secret, count)
    is_secret = np.arange(count)[:, None] == np.arange(count)  # (models, actions)
    features = point_masses(is_secret[:, None, :], 2)
    models = Factors(features, np.broadcast_to(eye(2), (count, 2, 2)))
    return Planted(_two_steps(ones(1), zeros((1, count)), features[secret]), [models])


def lock(length: int, secret: int) -> Planted:
    """`length` binary actions spell a code, and only the `secret` one ends in GOOD.

    Nothing is observed before the end, so a window is the actions so far, read as a number. The
    last step's class has a model for each code.
    """
    _require_secret(secret, 2**length)
    codes, laws, models, successors = 2**length, [], [], []
    for h in range(length - 1):
        nothing = Factors(point_masses(np.full((2**h, 2), BAD), 2), eye(2))
        laws.append(nothing.law)
        models.append(class_of([nothing]))
        successors.append(np.repeat(np.arange(2 ** (h + 1)), 2).reshape(2**h, 2, 2))
    features = point_masses(np.eye(codes, dtype=int).reshape(codes, codes // 2, 2), 2)
    game = WindowGame(
        actions=(2,),
        initial=ones(1),
        rewards=[*(zeros((1, 2**h, 2)) for h in range(length)), _prize(2, 2)],
        law=[*laws, features[secret]],
        successor=[*successors, _observed(features[secret])],
    )
    return Planted(game, [*models, Factors(features, np.broadcast_to(eye(2), (codes, 2, 2)))])


def chain(horizon: int, episodes: Number, lean: int = 1) -> Planted:
    """One action. The player gets 1 for each step in GOOD, which it leaves with chance 1 / horizon.

    Each step has a second model, whose chance is off by `lean` times 1.5 standard errors of that
    many episodes. The errors all point one way, so the value is off by about H^1.5 / sqrt(n).
    """
    hazard = frac(1, horizon)
    shift = lean * frac(3, 2) * sqrt(hazard / episodes)
    truth, wrong = (
        Factors(np.stack([_coin(0), _coin(1 - chance)])[:, None], eye(2))
        for chance in (hazard, hazard + shift)
    )
    game = WindowGame(
        actions=(1,),
        initial=_coin(1),
        rewards=[_prize(2, 1)] * horizon,
        law=[truth.law] * (horizon - 1),
        successor=[_observed(truth.law)] * (horizon - 1),
    )
    return Planted(game, [class_of([truth, wrong])] * (horizon - 1))


def detour(horizon: int, rank: int, actions: int, signal: Number, pay: Number) -> Planted:
    """Action 0 has a latent for each observation, and all other actions share latent 0 and `pay`.

    A latent shows itself with chance `signal`, and else a uniform observation. All observations
    but 0 pay 1/2, so action 0 gains about signal / 2. In the wrong models, which come first, it has
    the shared latent too: always, or with a chance of 1/10 or 1/100.
    """
    own = np.arange(rank)[:, None] * (np.arange(actions) == 0)
    features, shared = point_masses(own, rank), point_masses(0 * own, rank)
    emissions = (1 - signal) / rank + signal * eye(rank)
    chances = (1, frac(1, 10), frac(1, 100), 0)
    models = [Factors((1 - each) * features + each * shared, emissions) for each in chances]
    rewards = frac(np.sign(np.arange(rank))[:, None], 2) + pay * np.sign(np.arange(actions))
    law = models[-1].law
    game = WindowGame(
        actions=(actions,),
        initial=ones(rank) / rank,
        rewards=[rewards[None]] * horizon,
        law=[law] * (horizon - 1),
        successor=[_observed(law)] * (horizon - 1),
    )
    return Planted(game, [class_of(models)] * (horizon - 1))


def _require_secret(secret: int, count: int) -> None:
    if count < 2 or not 0 <= secret < count:
        raise InputError(f"a secret must be one of 2 or more choices, not {secret} of {count}")
    require_room(2 * count**2, "the class of models")


def _two_steps(initial: Array, rewards: Array, law: Array) -> WindowGame:
    """A first step with rewards (X, A) and a law (X, A, O), and a second that pays for GOOD."""
    _, A, O = law.shape
    return WindowGame((A,), initial, [rewards[None], _prize(O, A)], [law], [_observed(law)])


def _coin(chance: Number) -> Array:
    """The law on (BAD, GOOD)."""
    return np.asarray(number([1 - chance, chance]))


def _prize(observations: int, actions: int) -> Array:
    rewards = zeros((1, observations, actions))
    rewards[0, GOOD] = number(1)
    return rewards


def _observed(law: Array) -> Array:
    """The successors when the next window is the next observation."""
    return np.broadcast_to(np.arange(law.shape[-1]), law.shape)
