"""Assumption 1: the norms of all features together are small."""

from . import paper

paper.note(
    "Assumption 1",
    """Integrals are sums, as Definition 26 has it for finite sets. A feature's product with the
    sum of mu over its next histories is 1, so Definition 4 gives it a norm of at least
    $1/\\sqrt{d}$. This assumption then forces d to be at least A times the root of the number of
    histories, which rules out a low rank. It also contradicts the constraint of equation 5: see
    the claims there.""",
    tex=r"\sum_\tau \left(\sum_a \|\phi(\tau, a)\|_2\right)^2 \le d",
    uses=["Definition 4 (embedding)"],
)
