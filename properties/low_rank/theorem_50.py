"""Theorem 50: oracle-free OVI with predictive state representations."""

import theorycheck as tc

from . import paper
from .derivations import A, oracle_free_psr
from .exponents import covers, power

paper.note(
    "Theorem 50",
    "The statement cannot be run as printed. $Q$, $Q_A$, $r$ and $r_{PSR}$ are undefined, the "
    "sampling rule is left to another paper, and the bonus points to equation 7, which is about "
    "latent variables. Only the proof's algebra is tested, and nothing here refutes the stated "
    "number of episodes itself. The proof's own $\\alpha$ leads to $A^8$.",
    tex=r"N = \tilde{O}\left(\frac{H^{10} d^4 A^3 |\mathcal{S}|^2 \log|\mathcal{M}_\epsilon|}"
    r"{\varepsilon^2 \gamma^6}\right)",
)


@paper.claim(
    "Theorem 50 (exponents)",
    tex=r"N = \tilde{O}\left(A^6\right)",
    reading="best plea: the N that the proof ends with, and A for Q and Q_A",
    scope="step",
    uses=["Lemma 20"],
    sides=("the power of A that the proof gives", "the one that it ends with"),
    expect="refuted",
)
def theorem_50_exponents() -> list[tc.Relation]:
    """The proof gives a number of episodes that grows no faster than $A^6$, as its last line says.
    The statement has $A^3$, which is less still.

    $Q$ and $Q_A$ are read as $A$, and $r$ and $r_{PSR}$ as $d$, as in the bound that Appendix G
    quotes. Only the power of $A$ is compared. The term $H \\sqrt{n A t_N}$ of $\\alpha$ sets it.
    """
    return covers(A**6, A ** power(oracle_free_psr(), A))
