"""Definition 25 and equation 16: what moment matching preserves, and what it does not."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import forced_law
from theorycheck.games.markov import MDP
from theorycheck.games.policies import deterministic_policy
from theorycheck.games.structure import is_decodable
from theorycheck.instances.domains import mdps, policies, pomdps

from . import paper

GAME = {
    "S": tc.Size(1, 3),
    "O": tc.Size(1, 2),
    "A": tc.Size(2, 3),
    "game": pomdps("S", "O", "A", "H", rewards_on=(), any_size=True),
    "policy": policies("O", "A", "H"),
}


def last_window(game: POMG, policy: Policy, L: int) -> tuple[Array, Array]:
    """The joint law of the past and the last L-window, under the policy and under its match.

    Both have shape (pasts, windows). Inside the window the matching policy sees the states,
    observations and actions since the window began, and averages the policy over the past.
    """
    first = game.horizon - L
    start = forced_law(game, first) * policy.weights(first)[:, None]
    # Axes: the past, the window so far, its earlier states, and the state.
    true = matched = start[:, None, None, :]
    for h in range(first, game.horizon - 1):
        pasts, windows = true.shape[:2]
        rule = policy.step(h).reshape(pasts, windows, 1, 1, policy.observations, -1)
        emission = game.emissions[h][:, :, None]
        true = true[..., None, None] * emission * rule
        pooled = true.sum(axis=0)
        chance = pooled.sum(axis=-1, keepdims=True)
        chi = pooled / np.where(chance == 0, 1, chance)
        matched = matched[..., None, None] * emission * chi
        true, matched = (move(mass, game.transitions[h]) for mass in (true, matched))
    true, matched = (mass.sum(axis=2) @ game.emissions[-1] for mass in (true, matched))
    return true.reshape(len(true), -1), matched.reshape(len(true), -1)


def move(mass: Array, transitions: Array) -> Array:
    """From (pasts, windows, paths, S, O, A) to (pasts, longer windows, longer paths, S)."""
    pasts, _, paths, S, _, _ = mass.shape
    moved = mass[..., None] * transitions[:, None]
    return np.asarray(moved.transpose(0, 1, 4, 5, 2, 3, 6).reshape(pasts, -1, paths * S, S))


@paper.claim(
    "Definition 25",
    tex=r"d^{\pi}_{P,h}(x_h) = d^{\tilde\pi^h}_{P,h}(x_h)",
    reading="as printed, with one more symbol of each kind in the policy's domain",
    cost=10,
)
@tc.forall(**GAME, H=tc.Size(3, 4), L=tc.Size(2, 3))
def definition_25(game: POMG, policy: Policy, L: int) -> tc.Relation:
    """Replacing the last actions of a policy by those of its moment matching policy leaves the law
    of the last window as it was.

    The exponents in the definition's domain are one too small for its own formula, which is what is
    run. The players' joint observation and action are those of a single player here. Neither
    decodability nor a short memory is needed.
    """
    tc.assume(tc.le(L, game.horizon))
    true, matched = last_window(game, policy, L)
    return tc.eq(true.sum(axis=0), matched.sum(axis=0))


def repeat_the_last_observation() -> list[dict[str, object]]:
    """One state shows fair coins, and the policy plays the coin of the step before."""
    game = {
        "initial": [1],
        "joint_emissions": [[[0.5, 0.5]]] * 3,
        "transitions": [[[[1], [1]]]] * 3,
    }
    policy = deterministic_policy(2, 2, 3, lambda history, _: history[-1][0] if history else 0)
    return [{"S": 1, "O": 2, "A": 2, "H": 3, "game": game, "policy": policy}]


@paper.claim(
    "Equation 16",
    tex=r"\mathbb{P}^\pi(\tau^L_{h+L} \mid \tau^L_h, a_h)"
    r" = \left\langle p(\cdot \mid \tau^L_h, a_h), \mathbb{P}^{\chi_\pi}(\tau^L_{h+L} \mid \cdot)"
    r" \right\rangle",
    reading="as printed, with the next state as the latent",
    uses=["Definition 9 (decoder)", "Definition 25"],
    examples=repeat_the_last_observation,
    expect="refuted",
    cost=10,
)
@tc.forall(**GAME, H=tc.Size(3, 3))
def equation_16(game: POMG, policy: Policy) -> tc.Relation:
    """In a 2-decodable game, given a window and its action, the window two steps later has the same
    law under a 2-step policy as under its moment matching policy.

    The latent is the next state, and h = 0. Both sides are multiplied by the chance of the first
    window and its action. The next action may depend on that window, which the latent forgets. The
    equation would hold if the latent held the whole window, but then it would compress nothing.
    """
    tc.assume(is_decodable(game, 2))
    return tc.eq(*last_window(game, policy, game.horizon - 1))


@paper.claim(
    "Equation 16",
    tex=r"\mathbb{E}_\pi \left[\mathbb{P}^\pi(\tau^L_{h+L} \mid \tau^L_h, a_h)\right]"
    r" = \mathbb{E}_\pi \left\langle p(\cdot \mid \tau^L_h, a_h),"
    r" \mathbb{P}^{\chi_\pi}(\tau^L_{h+L} \mid \cdot) \right\rangle",
    reading="repaired: averaged over the policy's own windows",
    uses=["Definition 25"],
    examples=repeat_the_last_observation,
    cost=8,
)
@tc.forall(**GAME, H=tc.Size(3, 3))
def equation_16_repaired(game: POMG, policy: Policy) -> tc.Relation:
    """Averaged over the policy's own first window and action, the two sides of equation 16 agree.
    That is all that the L-step-back lemmas need.
    """
    true, matched = last_window(game, policy, game.horizon - 1)
    return tc.eq(true.sum(axis=0), matched.sum(axis=0))


@paper.claim(
    "Equation 16 (linear Q)",
    tex=r"Q_h^\pi(\tau_h^L, a) = \left\langle p(\cdot \mid \tau_h^L, a), \tilde\omega_h^\pi"
    r" \right\rangle",
    reading="as printed, with the next state as the latent",
    scope="step",
    uses=["Equation 16"],
    expect="refuted",
    cost=3,
)
@tc.forall(
    S=tc.Size(1, 3), A=tc.Size(2, 3), process=mdps("S", "A"), later=tc.Real(0, 1, shape=("S",))
)
def linear_q(process: MDP, later: Array) -> tc.Relation:
    """The Q function is linear in the law of the next latent, as Appendix C concludes from equation
    16: adding it as a column to the matrix of those laws does not raise the rank.

    The state is observed, so L = 1. The latent is the next state, and `later` is its value. Even
    then the immediate reward need not be linear. The algorithm knows it and can do without.
    """
    features = process.transitions.reshape(-1, len(later))
    Q = process.rewards.ravel() + features @ later
    return tc.eq(tc.rank(np.concatenate([features, Q[:, None]], axis=1)), tc.rank(features))
