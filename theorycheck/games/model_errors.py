"""How a model's operators differ from the true ones, along the histories that the truth reaches.

Norms are l1, and a star marks the truth. Here the learner's action probability is a factor of G
and so of J, which makes 1' J(o, a) q the conditional probability of (o, a).
"""

from dataclasses import dataclass, fields

import numpy as np

from theorycheck.arithmetic import Array, Number, frac
from theorycheck.games.operators import Channels, advance
from theorycheck.games.policies import Policy


@dataclass(frozen=True)
class Errors:
    """One row for each of the K learner histories, of length 0 to H - 1, that the truth reaches.

    q* and q are the normalised state vectors of the truth and the model after the history.
    """

    #: (K,): the step that comes next, the history's index, and its true probability.
    step: Array
    history: Array
    chance: Array
    #: (K, O_A, A): the law of the next (o, a). The model's is 0 where it rules the history out.
    true_next: Array
    model_next: Array
    #: (K,): |q - q*|, with q = 0 where the model rules the history out.
    belief: Array
    #: (K,): |(W - W*) q*|
    world: Array
    #: (K, O_A, A): |(G - G*)(o, a) W* q*|
    adversary: Array
    #: (K,): the sum over (o, a) of |(J - J*)(o, a) q*|
    operator: Array

    @property
    def prediction(self) -> Array:
        """(K,): the distance between the two laws of the next (o, a)."""
        return np.asarray(abs(self.true_next - self.model_next).sum(axis=(1, 2)))

    @property
    def defined(self) -> Array:
        """(K,): whether the model too gives the history a positive probability."""
        return np.asarray(self.model_next.sum(axis=(1, 2)) > 0)

    def over_next(self, quantity: Array) -> Array:
        """The true conditional mean over the next (o, a): (K, O_A, A) -> (K,)."""
        return np.asarray((self.true_next * quantity).sum(axis=(1, 2)))

    def over_episode(self, quantity: Array) -> Number:
        """The true expectation of the sum over the steps of one episode: (K,) -> a number."""
        return (self.chance * quantity).sum()


def model_errors(model: Channels, truth: Channels, policy: Policy) -> Errors:
    """Compare two factorisations in the same coordinates, while the learner plays `policy`."""
    true_states, model_states = truth.initial[None, :], model.initial[None, :]
    history = np.zeros(1, dtype=int)
    layers = []
    for h in range(policy.horizon):
        chance = true_states.sum(axis=-1)
        q_true, q_model = _normalised(true_states), _normalised(model_states)
        own = policy.step(h)[history][..., None]
        middle, model_middle = truth.world(h, q_true), model.world(h, q_true)
        true_next = own * truth.adversary(h, middle)
        model_next = own * advance(model, h, q_model)
        layer = Errors(
            step=np.full(len(history), h),
            history=history,
            chance=chance,
            true_next=true_next.sum(axis=-1),
            model_next=model_next.sum(axis=-1),
            belief=abs(q_model - q_true).sum(axis=-1),
            world=abs(model_middle - middle).sum(axis=-1),
            adversary=abs(own * model.adversary(h, middle) - true_next).sum(axis=-1),
            operator=abs(own * model.adversary(h, model_middle) - true_next).sum(axis=(1, 2, 3)),
        )
        layers.append(layer)
        row, o, a = np.nonzero(layer.true_next > 0)
        history = (history[row] * policy.observations + o) * policy.actions + a
        true_states = chance[row, None] * true_next[row, o, a]
        model_states = model_next[row, o, a]
    columns = ([getattr(layer, field.name) for layer in layers] for field in fields(Errors))
    return Errors(*map(np.concatenate, columns))


def _normalised(states: Array) -> Array:
    totals = states.sum(axis=-1, keepdims=True)
    return np.asarray(frac(states, np.where(totals > 0, totals, 1)))
