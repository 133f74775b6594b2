"""Lemma 1, part 2: each operator is an adversary channel times a world channel."""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.policies import point_masses, uniform_policy

from . import paper
from .settings import GAMES, ONE_MODEL, TWO_MODELS, Variables, assume_revealing

USES = ["Assumption 1", "Definition 1", "Equation 4"]
SPLIT = r"J_h^{\xi,\pi}(o,a) = G_h^{\Phi,\pi}(o,a) \, W_h^\theta"


def nine_worlds() -> list[Variables]:
    """Each world but the last reaches state 1 from one pair of a state and an action."""
    reaches_one = np.arange(9)[:, None, None] == np.arange(8).reshape(2, 4)
    return [{"worlds": 9, "A": 4, "moves": point_masses(reaches_one, 2)}]


def observed_world(moves: Array) -> POMG:
    """Two steps from a fair bit, in full view, against an opponent with one action."""
    return POMG(
        initial=np.array([0.5, 0.5]),
        emissions=np.array([np.eye(2)] * 2)[..., None],
        transitions=np.array([moves] * 2)[:, :, :, None],
        rewards=np.zeros((1,) * 7),
    )


@paper.claim(
    "Lemma 1 (part 2)",
    tex=SPLIT + r", \quad G, W \in \mathbb{R}^{O_A \times O_A}",
    sides=("the rank", "$O_A^3$"),
    uses=USES,
    examples=nine_worlds,
    expect="refuted",
    cost=30,
)
@tc.forall(worlds=tc.Size(1, 12), A=tc.Size(1, 6), moves=tc.Simplex("worlds", 2, "A", 2))
def decomposition(A: int, moves: Array) -> tc.Relation:
    """Each operator is $G W$, where the $O_A \\times O_A$ matrix $W$ depends on the world alone and
    $G$ does not. If so, the laws of two-step worlds under one policy and one opponent span at most
    $O_A^3$ dimensions. Larger channels do exist.

    With $G$ fixed, the law $\\mathbf{1}^\\top G_2 W_2 G_1 W_1 q_0$ is linear in the products of an
    entry of $W_2$ and one of $W_1 q_0$. A larger rank rules out every choice of coordinates and
    signs. The worlds are fully observed, with $O_A = 2$, and differ only in their transitions.
    """
    profile = [uniform_policy(2, A, 2), uniform_policy(1, 1, 2)]
    laws = np.array([player_law(observed_world(world), profile) for world in moves])
    return tc.le(tc.rank(laws), 2**3)


@paper.claim(
    "Lemma 1 (part 2)",
    tex=r"T^\theta = T^{\theta'}"
    r" \Rightarrow \mathbb{P}^\pi_{\theta,\Phi} = \mathbb{P}^\pi_{\theta',\Phi}",
    reading="with the channels that the appendix builds, in any dimension",
    scope="step",
    uses=USES,
    expect="refuted",
    cost=15,
)
@tc.forall(**ONE_MODEL | {"S": tc.Size(1, 2), "O_A": tc.Size("S", 2)}, emissions_from=GAMES)
def decomposition_of_the_appendix(
    game: POMG, emissions_from: POMG, policy: Policy, response: Policy
) -> tc.Relation:
    """The world channel of the appendix holds only the transitions, and its adversary channel is
    free of the world. If so, two revealing worlds that differ only in their emissions have the
    same law.

    Equation 9 puts the emission kernel, which is part of the world, into the adversary channel. A
    failure is minor: moving the emission into the world channel mends it.
    """
    other = replace(game, emissions=emissions_from.emissions)
    assume_revealing(game)
    assume_revealing(other)
    return tc.eq(player_law(game, [policy, response]), player_law(other, [policy, response]))


@paper.claim(
    "Lemma 1 (part 2)",
    tex=SPLIT,
    reading="repaired: rectangular channels, with the emission in the world channel",
    uses=["Assumption 1"],
    cost=15,
)
@tc.forall(**TWO_MODELS)
def decomposition_repaired(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """On the state and the opponent's history the operators split into two channels, one of the
    world alone and one of the opponent alone. Their entries are products of probabilities.

    To test that, $W$ is taken from a model with the wrong opponent and $G$ from one with the wrong
    world. Their product must still give the true law.
    """
    W = HiddenChannels(game, rival_response).world
    G = HiddenChannels(rival_game, response).adversary
    states = game.initial[None, :]
    for h in range(game.horizon):
        advanced = G(h, W(h, states))
        states = advanced.reshape(-1, advanced.shape[-1])
    law = policy.weights() * states.sum(axis=1)
    return tc.eq(player_law(game, [policy, response]), law)
