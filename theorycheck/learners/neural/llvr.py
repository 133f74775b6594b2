"""OVI-OF-LLVR on continuous observations: the ELBO, random features, and least squares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Literal

import jax
import jax.numpy as jnp
import numpy as np
import optax

from theorycheck.arithmetic import Array
from theorycheck.equilibria import solve
from theorycheck.games.noisy_blocks import ReactivePolicy, Simulator, Transitions
from theorycheck.learners.neural.latent import LatentModel
from theorycheck.learners.neural.networks import descend, in_blocks, new_key, require_finite
from theorycheck.learners.neural.replay import minibatches, remember, schedule
from theorycheck.learners.ovi.gaussian import RandomFeatures
from theorycheck.learners.ovi.loop import Round, run


@dataclass(frozen=True)
class LLVR:
    """The settings. Those down to `warm_up` are in the paper's Table 3."""

    buffer: int = 100_000
    batch: int = 256
    latents: int = 32
    hidden: int = 32
    optimiser: Literal["sgd", "adam"] = "sgd"
    learning_rate: float = 0.01
    alpha: float = 0.1
    ridge: float = 1.0
    #: Episodes of uniform play before any plan is followed.
    warm_up: int = 10

    features: int = 128
    replan_every: int = 125
    #: Gradient steps on each step's model, before each plan.
    updates: int = 125
    largest_gradient: float = np.inf

    def rounds(
        self, game: Simulator, checkpoints: Sequence[int], rng: np.random.Generator
    ) -> Iterator[Round["Plan"]]:
        """After each checkpoint's episodes, the latest plan and the one of least certificate."""
        episodes = schedule(checkpoints, self.replan_every, also=[self.warm_up])
        return (each for each in run(Agent(game, self), episodes, rng) if each.n in checkpoints)

    def descent(self) -> optax.GradientTransformation:
        rule = {"sgd": optax.sgd, "adam": optax.adam}[self.optimiser]
        clip = optax.clip_by_global_norm(self.largest_gradient)
        return optax.chain(clip, rule(self.learning_rate))


@dataclass(frozen=True, eq=False)
class Representation:
    """One step's latent model, with its optimiser's state and the random features of its z."""

    model: LatentModel
    state: optax.OptState
    basis: RandomFeatures
    joint_actions: int

    def features(self, observations: Array) -> Array:
        """The features' exact mean under p(z | o, a), for every joint action: (N, A, K)."""
        prior = in_blocks(partial(_priors, self.model, self.joint_actions), observations)
        require_finite(prior, "the latent model")
        features = self.basis.mean(*(part.reshape(-1, part.shape[-1]) for part in prior))
        return features.reshape(len(observations), self.joint_actions, -1)


@dataclass(frozen=True, eq=False)
class Stage:
    """One step's action values. An axis of length 4 holds both players' upper, then lower, values.

    weights (K, 4) and offsets (4,) are the regression; whitening (K, K) times a feature has the
    length of its bonus.
    """

    representation: Representation
    weights: Array
    offsets: Array
    whitening: Array
    actions: tuple[int, int]
    largest_bonus: float

    def solve(self, features: Array) -> tuple[Array, Array]:
        """Features (N, A, K) to an equilibrium (N, A1, A2) of the upper values, and V (N, 4)."""
        N, A, K = features.shape
        rows = features.reshape(N * A, K)
        bonus = np.minimum(np.linalg.norm(rows @ self.whitening, axis=1), self.largest_bonus)
        worth = rows @ self.weights + self.offsets + np.outer(bonus, [1, 1, -1, -1])
        worth = worth.reshape(N, *self.actions, 4)
        policy = solve(np.moveaxis(worth[..., :2], -1, 1))
        return policy, np.einsum("nab,nabv->nv", policy, worth)


@dataclass(frozen=True, eq=False)
class Plan:
    """An optimistic policy, and the most by which a player's upper and lower values differ."""

    episodes: int
    stages: Sequence[Stage]
    certificate: float

    def policy(self, step: int, observations: Array) -> Array:
        stage = self.stages[step]
        return stage.solve(stage.representation.features(observations))[0]


@dataclass(frozen=True)
class Agent:
    """The two halves of an iteration of `ovi.run`."""

    game: Simulator
    settings: LLVR

    def play(
        self, data: Transitions | None, plan: Plan | None, episodes: int, rng: np.random.Generator
    ) -> Transitions:
        policy: ReactivePolicy = self.game.uniform
        if plan is not None and plan.episodes >= self.settings.warm_up:
            policy = plan.policy
        return remember(data, self.game.play(policy, episodes, rng), self.settings.buffer)

    def replan(
        self, data: Transitions, n: int, plan: Plan | None, rng: np.random.Generator
    ) -> Plan:
        stages: list[Stage] = []
        # An episode's next observation is its observation at the next step, so rows line up.
        later = np.zeros((data.actions.shape[1], 4))
        for h in reversed(range(self.game.horizon)):
            known = self._untrained(rng) if plan is None else plan.stages[h].representation
            representation = self._trained(known, data, h, rng)
            features = representation.features(data.observations[h])
            played = features[np.arange(len(features)), data.actions[h]]
            rewards = np.column_stack([data.rewards[h], 1 - data.rewards[h]] * 2)
            stages.insert(0, self._regress(representation, played, rewards + later))
            _, later = stages[0].solve(features)
        upper, lower = later.mean(axis=0).reshape(2, 2)
        return Plan(n, stages, float((upper - lower).max()))

    def _untrained(self, rng: np.random.Generator) -> Representation:
        settings, D, A = self.settings, self.game.dimension, prod(self.game.actions)
        model = LatentModel(D + A, settings.latents, D + 1, [settings.hidden] * 2, rng)
        basis = RandomFeatures.draw(settings.latents, settings.features, rng)
        return Representation(model, settings.descent().init(model), basis, A)

    def _trained(
        self, known: Representation, data: Transitions, step: int, rng: np.random.Generator
    ) -> Representation:
        settings, A = self.settings, known.joint_actions
        batches = minibatches(data, step, settings.updates, settings.batch, rng)
        model, state = _ascend(known.model, known.state, batches, new_key(rng), A, settings)
        return Representation(model, state, known.basis, A)

    def _regress(self, representation: Representation, played: Array, targets: Array) -> Stage:
        """Ridge regression of the centred targets (N, 4) on the features played (N, K)."""
        played = played.astype(float)
        gram = played.T @ played + self.settings.ridge * np.eye(played.shape[1])
        offsets = targets.mean(axis=0)
        weights = np.linalg.solve(gram, played.T @ (targets - offsets))
        whitening = self.settings.alpha * np.linalg.cholesky(np.linalg.inv(gram))
        weights, whitening = weights.astype(np.float32), whitening.astype(np.float32)
        game = self.game
        return Stage(representation, weights, offsets, whitening, game.actions, game.horizon)


def _contexts(observations: jax.Array, actions: jax.Array, count: int) -> jax.Array:
    return jnp.concatenate([observations, jax.nn.one_hot(actions, count)], axis=-1)


@partial(jax.jit, static_argnames="count")
def _priors(model: LatentModel, count: int, observations: jax.Array) -> tuple[jax.Array, jax.Array]:
    """The means and deviations of p(z | o, a) for each of `count` joint actions: (N, A, Z) each."""
    N, D = observations.shape
    repeated = jnp.broadcast_to(observations[:, None], (N, count, D))
    return model.prior(_contexts(repeated, jnp.broadcast_to(jnp.arange(count), (N, count)), count))


@partial(jax.jit, static_argnames=("count", "settings"))
def _ascend(
    model: LatentModel,
    state: optax.OptState,
    batches: Transitions,
    key: jax.Array,
    count: int,
    settings: LLVR,
) -> tuple[LatentModel, optax.OptState]:
    """One step up the ELBO for each batch. The outcome is the next observation and the reward."""
    contexts = _contexts(jnp.asarray(batches.observations), jnp.asarray(batches.actions), count)
    outcomes = jnp.concatenate([batches.following, batches.rewards[..., None]], axis=-1)

    def update(
        learner: tuple[LatentModel, optax.OptState], batch: tuple[jax.Array, jax.Array, jax.Array]
    ) -> tuple[tuple[LatentModel, optax.OptState], None]:
        model, state = learner
        return descend(lambda model: -model.elbo(*batch), model, settings.descent(), state), None

    keys = jax.random.split(key, len(contexts))
    return jax.lax.scan(update, (model, state), (contexts, outcomes, keys))[0]
