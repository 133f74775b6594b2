"""Equation 3: a correlated equilibrium of the stage game at each joint history."""

from . import paper

paper.note(
    "Equation 3",
    """A stage game at a joint history has no hidden state for a modification to read, so here it
    reads the history and the recommended action. The repair of Definition 3 runs this equation,
    with a mediator who sees the joint history, and checks that the result is an exact CE.""",
    tex=r"\max_{\omega_{h,i}} \left(\mathbb{D}_{\omega_{h,i} \circ \pi_h} Q_{h,i}\right)(\tau_h)"
    r" \le \left(\mathbb{D}_{\pi_h} Q_{h,i}\right)(\tau_h)",
)
