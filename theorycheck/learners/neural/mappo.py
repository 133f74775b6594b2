"""MAPPO, and REPMAPPO: the same, with a learned latent representation as the critic's input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from theorycheck.learners.neural.latent import LatentModel
from theorycheck.learners.neural.networks import Network, descend, new_key, require_finite
from theorycheck.learners.neural.teams import (
    Environment,
    Rollout,
    View,
    log_policy,
    roll_out,
    start,
    win_rate,
)


@dataclass(frozen=True)
class MAPPO:
    """The settings; `representation` makes it REPMAPPO. The next six are the paper's Table 3."""

    representation: bool = False

    gae_lambda: float = 0.95
    discount: float = 0.99
    latents: int = 64
    tau: float = 0.01
    hidden: int = 64
    learning_rate: float = 5e-4

    #: An iteration plays this many battles side by side, for this many steps.
    battles: int = 64
    steps: int = 32
    epochs: int = 4
    minibatches: int = 4
    clip: float = 0.2
    entropy_bonus: float = 0.01
    largest_gradient: float = 10.0
    #: An evaluation fights this many times `battles`.
    evaluation_rounds: int = 4

    @property
    def steps_per_iteration(self) -> int:
        return self.battles * self.steps

    def win_rates(
        self, environment: Environment, checkpoints: Sequence[int], rng: np.random.Generator
    ) -> Iterator[float]:
        """Train, and evaluate after each of these increasing numbers of iterations."""
        training, evaluation = rng.spawn(2)
        positions = start(environment, self.battles, new_key(training))
        learner = untrained(positions.view, self, training)
        for iterations in np.diff([0, *checkpoints]):
            for _ in range(iterations):
                restarts = start(environment, self.battles, new_key(training))
                actor, key = learner.actor, new_key(training)
                positions, rollout = roll_out(
                    environment, self.steps, actor, positions, restarts, False, key
                )
                learner = improve(learner, rollout, positions.view, new_key(training), self)
                require_finite(learner, "the networks")
            rates = [
                win_rate(environment, learner.actor, self.battles, self.steps, evaluation)
                for _ in range(self.evaluation_rounds)
            ]
            yield float(np.mean(rates))

    def descent(self) -> optax.GradientTransformation:
        clip = optax.clip_by_global_norm(self.largest_gradient)
        return optax.chain(clip, optax.adam(self.learning_rate, eps=1e-5))


class Representation(NamedTuple):
    """The latent model, its optimiser's state, and the slow copy that the critic reads."""

    model: LatentModel
    state: optax.OptState
    target: LatentModel


class Learner(NamedTuple):
    """The agents' shared actor and the team's critic, each with its optimiser's state."""

    actor: Network
    actor_state: optax.OptState
    critic: Network
    critic_state: optax.OptState
    representation: Representation | None


class Batch(NamedTuple):
    """Steps of a rollout, with what was worked out for them before the update began."""

    rollout: Rollout
    log_chances: jax.Array
    critic_inputs: jax.Array
    advantages: jax.Array
    returns: jax.Array


def untrained(view: View, settings: MAPPO, rng: np.random.Generator) -> Learner:
    """Networks that fit the shapes of `view`."""
    agents, actions = view.legal.shape[-2:]
    W, hidden, init = view.state.shape[-1], [settings.hidden] * 2, settings.descent().init
    actor = Network([view.observations.shape[-1], *hidden, actions], rng, last_gain=0.01)
    critic = Network([W + settings.latents * settings.representation, *hidden, 1], rng, 0.1)
    representation = None
    if settings.representation:
        model = LatentModel(W + agents * actions, settings.latents, W + 1, hidden, rng)
        representation = Representation(model, init(model), target=model)
    return Learner(actor, init(actor), critic, init(critic), representation)


@partial(jax.jit, static_argnames="settings")
def improve(
    learner: Learner, rollout: Rollout, last: View, key: jax.Array, settings: MAPPO
) -> Learner:
    """A few epochs of PPO on a rollout that ended at the views `last`."""
    inputs = critic_inputs(learner, rollout.view)
    values = learner.critic(inputs)[..., 0]
    final = learner.critic(critic_inputs(learner, last))[..., 0]
    gains = advantages(rollout.feedback.reward, rollout.feedback.over, values, final, settings)
    log_chances = _chosen(log_policy(learner.actor, rollout.view), rollout.actions)
    scaled = (gains - gains.mean()) / (gains.std() + 1e-8)
    whole = Batch(rollout, log_chances, inputs, scaled, gains + values)
    rows = jax.tree.map(lambda part: part.reshape(values.size, *part.shape[2:]), whole)

    def update(learner: Learner, draw: tuple[jax.Array, jax.Array]) -> tuple[Learner, None]:
        chosen, key = draw
        return _update(learner, jax.tree.map(lambda part: part[chosen], rows), key, settings), None

    order_key, noise_key = jax.random.split(key)
    epochs = jnp.tile(jnp.arange(values.size), (settings.epochs, 1))
    orders = jax.random.permutation(order_key, epochs, axis=1, independent=True)
    orders = orders.reshape(settings.epochs * settings.minibatches, -1)
    return jax.lax.scan(update, learner, (orders, jax.random.split(noise_key, len(orders))))[0]


def critic_inputs(learner: Learner, view: View) -> jax.Array:
    """The state, and in REPMAPPO the mean of the target's p(z | state, actions).

    The actions enter as the policy's probabilities. A critic that saw those played would take
    their effect out of the advantage.
    """
    if learner.representation is None:
        return view.state
    contexts = _contexts(view.state, jnp.exp(log_policy(learner.actor, view)))
    return jnp.concatenate([view.state, learner.representation.target.prior(contexts).mean], -1)


def advantages(
    rewards: jax.Array, over: jax.Array, values: jax.Array, final: jax.Array, settings: MAPPO
) -> jax.Array:
    """Generalised advantage estimates (steps, battles). `final` is the value at the end."""
    discounts = settings.discount * ~over
    surprises = rewards + discounts * jnp.concatenate([values[1:], final[None]]) - values

    def back(later: jax.Array, step: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
        surprise, discount = step
        advantage = surprise + settings.gae_lambda * discount * later
        return advantage, advantage

    return jax.lax.scan(back, jnp.zeros_like(final), (surprises, discounts), reverse=True)[1]


def _update(learner: Learner, batch: Batch, key: jax.Array, settings: MAPPO) -> Learner:
    """One gradient step on each network."""
    view = batch.rollout.view

    def actor_loss(actor: Network) -> jax.Array:
        logs = log_policy(actor, view)
        ratios = jnp.exp(_chosen(logs, batch.rollout.actions) - batch.log_chances)
        clipped = ratios.clip(1 - settings.clip, 1 + settings.clip)
        gains = jnp.minimum(ratios * batch.advantages[:, None], clipped * batch.advantages[:, None])
        entropies = -(jnp.exp(logs) * logs).sum(axis=-1)
        # A dead agent has one legal action, and should not dilute the mean.
        choosing = view.legal.sum(axis=-1) > 1
        return -(gains + settings.entropy_bonus * entropies).mean(where=choosing)

    def critic_loss(critic: Network) -> jax.Array:
        return ((critic(batch.critic_inputs)[:, 0] - batch.returns) ** 2).mean() / 2

    representation = learner.representation
    if representation is not None:
        representation = _represent(representation, batch.rollout, key, settings)
    return Learner(
        *descend(actor_loss, learner.actor, settings.descent(), learner.actor_state),
        *descend(critic_loss, learner.critic, settings.descent(), learner.critic_state),
        representation,
    )


def _represent(
    known: Representation, rollout: Rollout, key: jax.Array, settings: MAPPO
) -> Representation:
    """One step up the ELBO of the next state and the reward, and a soft update of the target."""
    # This model is larger than the actor and the critic, so all its epochs cost one of theirs.
    rollout = jax.tree.map(lambda part: part[:: settings.epochs], rollout)
    played = jax.nn.one_hot(rollout.actions, rollout.view.legal.shape[-1])
    contexts = _contexts(rollout.view.state, played)
    outcomes = jnp.concatenate([rollout.following, rollout.feedback.reward[:, None]], axis=-1)

    def loss(model: LatentModel) -> jax.Array:
        return -model.elbo(contexts, outcomes, key)

    model, state = descend(loss, known.model, settings.descent(), known.state)
    return Representation(model, state, optax.incremental_update(model, known.target, settings.tau))


def _contexts(states: jax.Array, actions: jax.Array) -> jax.Array:
    """States (..., W) beside each agent's weights on its actions (..., n, A)."""
    return jnp.concatenate([states, actions.reshape(*states.shape[:-1], -1)], axis=-1)


def _chosen(logs: jax.Array, actions: jax.Array) -> jax.Array:
    return (logs * jax.nn.one_hot(actions, logs.shape[-1])).sum(axis=-1)
