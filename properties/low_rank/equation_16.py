"""Equation 16: the law of a later window is linear in the law of the next latent."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.markov import MDP
from theorycheck.games.policies import deterministic_policy
from theorycheck.games.structure import is_decodable
from theorycheck.instances.domains import mdps

from . import paper
from .moment_matching import GAME, last_window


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
    sides=("a window's chance under the policy", "its chance under the matching policy"),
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
    Averaged over the first window it is the claim on Definition 25, which survives, and that is all
    that the L-step-back lemmas need. So the point is minor.
    """
    tc.assume(is_decodable(game, 2))
    return tc.eq(*last_window(game, policy, game.horizon - 1))


@paper.claim(
    "Equation 16 (linear Q)",
    tex=r"Q_h^\pi(\tau_h^L, a) = \left\langle p(\cdot \mid \tau_h^L, a), \tilde\omega_h^\pi"
    r" \right\rangle",
    sides=("the rank with $Q$", "the rank without it"),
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
    then the immediate reward need not be linear. This is a minor point: Algorithm 1 knows the
    reward, and adds it apart.
    """
    features = process.transitions.reshape(-1, len(later))
    Q = process.rewards.ravel() + features @ later
    return tc.eq(tc.rank(np.concatenate([features, Q[:, None]], axis=1)), tc.rank(features))
