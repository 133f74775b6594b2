"""A team's environment, and the battles that a shared policy fights in it, many at a time."""

from functools import partial
from typing import Any, NamedTuple, Protocol

import jax
import jax.numpy as jnp
import numpy as np

from theorycheck.learners.neural.networks import Network, new_key


class View(NamedTuple):
    """Each agent's observation (n, D) and legal actions (n, A), and the critic's state (W,)."""

    observations: jax.Array
    legal: jax.Array
    state: jax.Array


class Position(NamedTuple):
    """The environment's own data, and what can be seen of it."""

    world: Any
    view: View


class Feedback(NamedTuple):
    """The team's reward for a step, whether the battle is over, and whether it is won."""

    reward: jax.Array
    over: jax.Array
    won: jax.Array


class Environment(Protocol):
    """Pure JAX functions of one battle, which must end within finitely many steps."""

    def start(self, key: jax.Array) -> Position: ...

    def step(self, key: jax.Array, world: Any, actions: jax.Array) -> tuple[Position, Feedback]: ...


class Rollout(NamedTuple):
    """The leading axes are (steps, battles). `following` is the next state, before any restart."""

    view: View
    actions: jax.Array
    feedback: Feedback
    following: jax.Array


def log_policy(actor: Network, view: View) -> jax.Array:
    """Each agent's log-probabilities (..., n, A), from its own observation alone."""
    return jax.nn.log_softmax(jnp.where(view.legal, actor(view.observations), -1e9))


@partial(jax.jit, static_argnames=("environment", "battles"))
def start(environment: Environment, battles: int, key: jax.Array) -> Position:
    return jax.vmap(environment.start)(jax.random.split(key, battles))


@partial(jax.jit, static_argnames=("environment", "steps"))
def roll_out(
    environment: Environment,
    steps: int,
    actor: Network,
    positions: Position,
    restarts: Position,
    greedy: bool,
    key: jax.Array,
) -> tuple[Position, Rollout]:
    """Play on from each of `positions`. A battle that ends gives way to its one of `restarts`."""

    def advance(position: Position, restart: Position, key: jax.Array) -> tuple[Position, Rollout]:
        choice_key, step_key = jax.random.split(key)
        logits = log_policy(actor, position.view)
        drawn = jax.random.categorical(choice_key, logits)
        actions = jnp.where(greedy, logits.argmax(axis=-1), drawn)
        reached, feedback = environment.step(step_key, position.world, actions)
        onward = jax.tree.map(partial(jnp.where, feedback.over), restart, reached)
        return onward, Rollout(position.view, actions, feedback, reached.view.state)

    def advance_all(positions: Position, keys: jax.Array) -> tuple[Position, Rollout]:
        return jax.vmap(advance)(positions, restarts, keys)

    keys = jax.random.split(key, (steps, len(positions.view.state)))
    return jax.lax.scan(advance_all, positions, keys)


def win_rate(
    environment: Environment, actor: Network, battles: int, steps: int, rng: np.random.Generator
) -> float:
    """The share of new battles won by the likeliest actions, played `steps` steps at a time.

    Each battle is fought to its end. Counting those that end within some time would favour
    the short ones.
    """
    positions = first = start(environment, battles, new_key(rng))
    running, wins = np.ones(battles, dtype=bool), 0
    while running.any():
        key = new_key(rng)
        positions, rollout = roll_out(environment, steps, actor, positions, first, True, key)
        feedback = jax.tree.map(np.asarray, rollout.feedback)
        for over, won in zip(feedback.over, feedback.won, strict=True):
            wins += (running & over & won).sum()
            running &= ~over
    return float(wins / battles)
