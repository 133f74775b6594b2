"""ReLU networks, and the few steps of training that all the learners share."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax

from theorycheck.arithmetic import Array
from theorycheck.errors import Diverged

Tree = TypeVar("Tree")

#: JAX compiles once for each shape, so data of any length go through in blocks of this many rows.
BLOCK = 256


class Network(eqx.Module):
    """Affine layers with ReLUs between them. Inputs may have any leading axes."""

    weights: list[jax.Array]
    biases: list[jax.Array]

    def __init__(self, widths: list[int], rng: np.random.Generator, last_gain: float = 1) -> None:
        """`widths` runs from the input to the output, so four of them make three layers."""
        gains = [np.sqrt(2)] * (len(widths) - 2) + [last_gain]
        self.weights = [
            jnp.asarray(rng.normal(0, gain / np.sqrt(shape[0]), size=shape))
            for gain, shape in zip(gains, pairwise(widths), strict=True)
        ]
        self.biases = [jnp.asarray(np.zeros(width)) for width in widths[1:]]

    def __call__(self, inputs: jax.Array) -> jax.Array:
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            inputs = jax.nn.relu(inputs @ weight + bias)
        return inputs @ self.weights[-1] + self.biases[-1]


def new_key(rng: np.random.Generator) -> jax.Array:
    return jax.random.key(rng.integers(2**31))


def descend(
    loss: Callable[[Tree], jax.Array],
    model: Tree,
    optimiser: optax.GradientTransformation,
    state: optax.OptState,
) -> tuple[Tree, optax.OptState]:
    """One step down the gradient: the new model, and the optimiser's new state."""
    updates, state = optimiser.update(jax.grad(loss)(model), state)
    return eqx.apply_updates(model, updates), state


def in_blocks(function: Callable[[Array], Any], rows: Array) -> Any:
    """`function(rows)` as NumPy arrays, for a compiled function that treats each row alone."""
    padded = np.pad(rows, [(0, -len(rows) % BLOCK), (0, 0)])
    blocks = [function(block) for block in np.split(padded, len(padded) // BLOCK)]
    return jax.tree.map(lambda *parts: np.concatenate(parts)[: len(rows)], *blocks)


def require_finite(tree: Any, what: str) -> None:
    """An argmax over NaN still picks an action, so a diverged run has to be looked for."""
    if not all(np.isfinite(np.asarray(leaf)).all() for leaf in jax.tree.leaves(tree)):
        raise Diverged(f"NaN or infinity in {what}")
