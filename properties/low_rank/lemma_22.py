"""Lemma 22: the l2 norm of the values, under Assumption 1."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, windows
from theorycheck.instances.domains import pomdps

from . import paper
from .equilibrium_notions import ANYTHING

USES = ["Assumption 1", "Definition 4 (embedding)"]

paper.note(
    "Lemma 22",
    """The printed bound follows from the sharper one that is checked, and is too slack for a search
    to test any part of it. It holds because Assumption 1 forces a large d. The paper's proof is
    another: it bounds the squared norm, and takes Q to be linear in the feature, which
    Definition 4 does not give.""",
    tex=r"\|V^\pi_{h,i}\|_2 \le 2d + 2H^2 d^2",
    uses=USES,
)


def always_paid() -> list[dict[str, Any]]:
    """One state and one observation, where both actions pay 1 at both steps."""
    game = {
        "initial": [1],
        "joint_emissions": np.ones((2, 1, 1)),
        "transitions": np.ones((2, 1, 2, 1)),
        "rewards": np.ones((1, 2, 1, 1, 2)),
    }
    return [{"S": 1, "O": 1, "A": 2, "H": 2, "d": d, "game": game} for d in (1, 3)]


@paper.claim(
    "Lemma 22",
    tex=r"\|V^\pi_{h,i}\|_2 \le (H + 1)\, d / A",
    reading="sharpened to the order H d, which implies the printed bound",
    uses=USES,
    examples=always_paid,
    cost=20,
)
@tc.forall(
    S=tc.Size(1, 3),
    O=tc.Size(1, 3),
    A=tc.Size(2, 3),
    H=tc.Size(2, 3),
    game=pomdps("S", "O", "A", "H", rewards_on=ANYTHING, any_size=True),
    d=tc.Size(1, 100),
)
def lemma_22_sharpened(game: POMG, d: int) -> tc.Relation:
    """Under Assumption 1, the l2 norm of any policy's values, over all histories of a step, is at
    most $(H + 1) d / A$.

    The hypothesis is Assumption 1 for features of norm $1/\\sqrt{d}$, the shortest that
    Definition 4 allows. The optimal policy has the largest value at every history, so it stands
    for all policies.
    """
    tree = windows.window_game(game, game.horizon)
    H, A, histories = game.horizon - 1, game.actions[0], max(map(len, tree.labels))
    tc.assume(tc.le(histories * A**2 / d, d))
    values = windows.state_values(tree, windows.equilibrium(tree))
    return tc.le(np.array([tc.norm(V[0]) for V in values]), (H + 1) * d / A)
