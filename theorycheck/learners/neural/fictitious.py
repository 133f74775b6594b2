"""DQN with fictitious self-play, in its neural form: a network also holds the average policy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from theorycheck.arithmetic import Array
from theorycheck.games.noisy_blocks import ReactivePolicy, Simulator, Transitions
from theorycheck.learners.neural.networks import Network, descend, in_blocks, require_finite
from theorycheck.learners.neural.replay import minibatches, remember, schedule


@dataclass(frozen=True)
class FictitiousDQN:
    """The settings. The paper gives none, so the first five started as LLVR's in Table 3."""

    buffer: int = 100_000
    batch: int = 256
    hidden: int = 32
    optimiser: Literal["sgd", "adam"] = "sgd"
    learning_rate: float = 0.01

    #: The chance of a uniform action, in training.
    exploration: float = 0.1
    #: Otherwise, the chance of the best response and not of the average policy.
    anticipation: float = 0.1
    update_every: int = 25
    #: Gradient steps on each network, at each update.
    updates: int = 25

    def policies(
        self, game: Simulator, checkpoints: Sequence[int], rng: np.random.Generator
    ) -> Iterator[ReactivePolicy]:
        """After each checkpoint's episodes, the two players' average policies."""
        players = [Player(game, side, self, rng) for side in (0, 1)]
        played = 0
        for n in schedule(checkpoints, self.update_every):
            behaviour = _joint_policy(players, self.anticipation, self.exploration)
            episodes = game.play(behaviour, n - played, rng)
            for player in players:
                player.learn(episodes, rng)
            played = n
            if n in checkpoints:
                yield _joint_policy(players, anticipation=0, exploration=0)

    def descent(self) -> optax.GradientTransformation:
        return {"sgd": optax.sgd, "adam": optax.adam}[self.optimiser](self.learning_rate)


class Networks(NamedTuple):
    """One player at one step: the action values of its best response, and its average policy."""

    values: Network
    average: Network


class Player:
    """One side's networks and memories. It knows only its own actions and rewards."""

    def __init__(
        self, game: Simulator, side: int, settings: FictitiousDQN, rng: np.random.Generator
    ) -> None:
        self._game, self._side, self._settings = game, side, settings
        widths = [game.dimension, settings.hidden, settings.hidden, game.actions[side]]
        self.networks = [
            Networks(Network(widths, rng, 0.1), Network(widths, rng, 0.1))
            for _ in range(game.horizon)
        ]
        self._states = [settings.descent().init(networks) for networks in self.networks]
        self._experience: Transitions | None = None
        #: Every observation so far, with the action that was the best response to it at the time.
        self._responses: Transitions | None = None

    def learn(self, episodes: Transitions, rng: np.random.Generator) -> None:
        """Remember the episodes, and train each step's networks, from the last step back."""
        settings = self._settings
        own = episodes._replace(
            actions=np.unravel_index(episodes.actions, self._game.actions)[self._side],
            rewards=1 - episodes.rewards if self._side else episodes.rewards,
        )
        self._experience = remember(self._experience, own, settings.buffer)
        pairs = zip(self.networks, episodes.observations, strict=True)
        greedy = [_outputs(networks, seen)[0].argmax(axis=-1) for networks, seen in pairs]
        self._responses = remember(self._responses, own._replace(actions=np.stack(greedy)))

        # The next step's network is the target network: it stands still while this one trains.
        target = None
        for h in reversed(range(self._game.horizon)):
            batches = [
                minibatches(memory, h, settings.updates, settings.batch, rng)
                for memory in (self._experience, self._responses)
            ]
            learner = self.networks[h], self._states[h]
            self.networks[h], self._states[h] = _train(learner, target, *batches, settings)
            target = self.networks[h].values
        require_finite(self.networks, "a player's networks")


def _joint_policy(players: list[Player], anticipation: float, exploration: float) -> ReactivePolicy:
    """The players' present policies. Later training does not change the result."""
    frozen = [tuple(player.networks) for player in players]

    def mixture(networks: Networks, observations: Array) -> Array:
        values, average = _outputs(networks, observations)
        actions = values.shape[1]
        greedy = np.eye(actions)[values.argmax(axis=1)]
        intended = anticipation * greedy + (1 - anticipation) * average
        return np.asarray((1 - exploration) * intended + exploration / actions)

    def policy(step: int, observations: Array) -> Array:
        first, second = (mixture(networks[step], observations) for networks in frozen)
        return np.asarray(first[:, :, None] * second[:, None, :])

    return policy


def _outputs(networks: Networks, observations: Array) -> tuple[Array, Array]:
    """The action values and the average policy: (N, actions) each."""
    values, average = in_blocks(partial(_forward, networks), observations)
    require_finite((values, average), "a player's networks")
    return values, average


@jax.jit
def _forward(networks: Networks, observations: jax.Array) -> tuple[jax.Array, jax.Array]:
    return networks.values(observations), jax.nn.softmax(networks.average(observations))


@partial(jax.jit, static_argnames="settings")
def _train(
    learner: tuple[Networks, optax.OptState],
    target: Network | None,
    experience: Transitions,
    responses: Transitions,
    settings: FictitiousDQN,
) -> tuple[Networks, optax.OptState]:
    """For each pair of batches, one step of Q-learning and one of imitating the responses."""

    def update(
        learner: tuple[Networks, optax.OptState], batches: tuple[Transitions, Transitions]
    ) -> tuple[tuple[Networks, optax.OptState], None]:
        seen, shown = jax.tree.map(jnp.asarray, batches)
        later = 0 if target is None else target(seen.following).max(axis=-1)

        def loss(networks: Networks) -> jax.Array:
            values = networks.values(seen.observations)
            chosen = (values * jax.nn.one_hot(seen.actions, values.shape[-1])).sum(axis=-1)
            logits = networks.average(shown.observations)
            imitation = optax.softmax_cross_entropy_with_integer_labels(logits, shown.actions)
            return jnp.mean((chosen - seen.rewards - later) ** 2 + imitation)

        return descend(loss, learner[0], settings.descent(), learner[1]), None

    return jax.lax.scan(update, learner, (experience, responses))[0]
