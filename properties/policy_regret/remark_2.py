"""Remark 2: Definition 1 for a window of one step."""

from . import paper

paper.note(
    "Remark 2",
    "A window of one step holds no action, so this is Definition 1 written out. The claims take "
    "its observation to be the learner's own.",
    tex=r"M_h^{(1)} = \mathbb{O}_h",
    uses=["Definition 1"],
)
