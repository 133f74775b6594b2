"""Theorem 50: oracle-free OVI with predictive state representations."""

import theorycheck as tc

from . import paper
from .exponents import A, N, covers, episodes_needed, power, root

paper.note(
    "Theorem 50",
    "The statement cannot be run as printed. $Q$, $Q_A$, $r$ and $r_{PSR}$ are undefined, the "
    "sampling rule is left to another paper, and the bonus points to equation 7, which is about "
    "latent variables. Only the proof's algebra is tested, and nothing here refutes the stated "
    "number of episodes itself. The statement has $A^3$, where the proof ends with $A^6$.",
    tex=r"N = \tilde{O}\left(\frac{H^{10} d^4 A^3 |\mathcal{S}|^2 \log|\mathcal{M}_\epsilon|}"
    r"{\varepsilon^2 \gamma^6}\right)",
)


@paper.claim(
    "Theorem 50 (exponents)",
    tex=r"N = \tilde{O}\left(A^6\right)",
    reading="A for the undefined Q and Q_A, as in the bound that Appendix G quotes",
    scope="step",
    uses=["Lemma 20"],
    sides=("the power of A that the proof gives", "the one that it ends with"),
    expect="refuted",
)
def theorem_50_exponents() -> list[tc.Relation]:
    """The proof's bound on the summed certificates gives a number of episodes that grows no faster
    than $A^6$, as its last line says. The statement has $A^3$, which is less still.

    Only the power of $A$ is compared, so the other sizes are 1. The term $H \\sqrt{n A t_N}$ of
    $\\alpha$ sets it. With 1 for $Q$ and $Q_A$, the power would be 5.
    """
    Q = Q_A = A
    t_N = (1 + Q_A**2) * Q_A**4 / N
    ridge = Q * A
    alpha = A * ridge + A + ridge + root(N * A * t_N)
    bonuses = root(N) * root(A * alpha**2 + ridge) + root(N * A) * alpha
    errors = root(N) * alpha + N * root(A * t_N)
    return covers(A**6, A ** power(episodes_needed((bonuses + errors) / N), A))
