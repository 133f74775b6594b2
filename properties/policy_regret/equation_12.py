"""Equation 12: an operator's error splits into the adversary's and the world's."""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .equation_11 import noncommuting

WORLDS = tc.Real(-1, 1, shape=("middle", "d"))
ADVERSARIES = tc.Real(-1, 1, shape=("d", "middle"))


def split_sides(G: Any, G_true: Any, W: Any, W_true: Any) -> tuple[Any, Any]:
    """Both sides of equation 12, for anything that has `@`."""
    return G @ W - G_true @ W_true, (G - G_true) @ W_true + G @ (W - W_true)


def split_in_symbols() -> Any:
    """The identity holds for noncommuting symbols, so for operators of any size."""
    lhs, rhs = split_sides(*noncommuting("G G_true W W_true"))
    return (lhs - rhs)[0]


@paper.claim(
    "Equation 12",
    tex=r"J^\xi - J^{\xi^*} = (G^{\Phi} - G^{\Phi^*}) W^{\theta^*}"
    r" + G^{\Phi} (W^\theta - W^{\theta^*})",
    scope="step",
    proof=split_in_symbols,
    cost=10,
)
@tc.forall(
    d=tc.Size(1, 4),
    middle=tc.Size(1, 4),
    G=ADVERSARIES,
    G_true=ADVERSARIES,
    W=WORLDS,
    W_true=WORLDS,
)
def equation_12(G: Array, G_true: Array, W: Array, W_true: Array) -> tc.Relation:
    """The error of a product $G W$ is an adversary term plus a world term."""
    return tc.eq(*split_sides(G, G_true, W, W_true))
