"""Table 1: the numbers of episodes, side by side."""

import theorycheck as tc

from . import paper
from .exponents import A_L, C, H, N, covers, episodes_needed, inverse_epsilon, root

paper.note(
    "Table 1 (MLE, SDR, and LLVR with an oracle)",
    "These five entries repeat the numbers of episodes of the theorems, and stand or fall with "
    "them.",
    uses=["Theorem 14", "Theorem 21", "Theorem 23", "Theorem 24", "Theorem 33"],
)


@paper.claim(
    "Table 1 (exponents, LLVR, oracle-free)",
    tex=r"N = \tilde{O}\left(H^6 A^L C / \varepsilon^2\right)",
    scope="step",
    uses=["Theorem 40"],
    expect="refuted",
)
def table_1_exponents_llvr_oracle_free() -> list[tc.Relation]:
    """For a finite spectrum or exponential decay, the entry for LLVR without an oracle follows from
    terms (a) and (b) in the proof of Lemma 39.

    Only the algebra is checked, and $\\beta$ counts as a constant. The entry does follow from the
    lemma as stated. But its proof drops an $\\alpha^2$, and with that kept it gives $A^{2L}$. The
    table names no decay condition, and for polynomial decay Theorem 40 itself has the power
    $2 + 2 / \\beta$ where the table has 2.
    """
    squared_alpha = C + A_L
    bonuses = H * root(A_L * squared_alpha + H**2 * C)
    errors = H**3 * root(A_L + C)
    printed = H**6 * A_L * C * inverse_epsilon**2
    return covers(printed, episodes_needed((bonuses + errors) / root(N)))
