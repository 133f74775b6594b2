"""Example 2, the linear world."""

from . import paper

paper.note(
    "Example 2",
    "The vector has length $O_A^\\kappa$ here and $O_A$ in Lemma 1. The example binds only the "
    "true world, not the class, and $W^* = I$ always fits it. The repaired Lemma 2 takes the "
    "whole class to be linear in the same known weights.",
    tex=r"q_h^{\mathrm{mid},*}(\pi,\tau_{A,h-1}) = W^* u_h^\pi(\tau_{A,h-1})",
    uses=["Lemma 1"],
)
