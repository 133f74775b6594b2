"""Corollary 2: the truth is feasible in every planning step."""

from . import paper

paper.note(
    "Corollary 2",
    "It restates the event of Proposition 1, so there is nothing further to check.",
    tex=r"\xi^* \in \mathcal C_j(\beta) \quad \forall j \le K",
    uses=["Proposition 1"],
)
