"""Table 1: the numbers of episodes, side by side."""

import theorycheck as tc

from . import paper
from .derivations import A_L, C, H, latent_chain, lemma_39, polynomial_factor
from .exponents import N, covers, episodes_needed, inverse_epsilon, root

LLVR_ENTRY = r"N = \tilde{O}\left(H^6 A^L C / \varepsilon^2\right)"

paper.note(
    "Table 1 (MLE, SDR, and LLVR with an oracle)",
    "These five entries repeat the numbers of episodes of the theorems, and stand or fall with "
    "them.",
    uses=["Theorem 14", "Theorem 21", "Theorem 23", "Theorem 24", "Theorem 33"],
)


@paper.claim(
    "Table 1 (exponents, LLVR, oracle-free)",
    tex=LLVR_ENTRY,
    scope="step",
    uses=["Theorem 40"],
    expect="refuted",
)
def table_1_exponents_llvr_oracle_free() -> list[tc.Relation]:
    """For a finite spectrum or exponential decay, the entry for LLVR without an oracle follows from
    the proof of Lemma 39.

    Only the algebra is checked, and $\\beta$ counts as a constant. The entry does follow from the
    lemma as stated. But its proof drops an $\\alpha^2$, and with that kept it gives $A^{2L}$.
    """
    printed = H**6 * A_L * C * inverse_epsilon**2
    mean_certificate = latent_chain(factor=1, ridge=1, breadth=A_L) / root(N)
    return covers(printed, episodes_needed(mean_certificate))


@paper.claim(
    "Table 1 (exponents, LLVR, oracle-free, polynomial decay)",
    tex=LLVR_ENTRY,
    scope="step",
    uses=["Theorem 40"],
    expect="refuted",
)
def table_1_exponents_llvr_oracle_free_polynomial_decay() -> list[tc.Relation]:
    """For polynomial decay with $\\beta = 2$, the same entry follows from Lemma 39 as stated.

    Only the algebra is checked. The table names no decay condition, and Theorem 40 has the power
    $2 + 2 / \\beta$ here, where the table has 2.
    """
    printed = H**6 * A_L * C * inverse_epsilon**2
    return covers(printed, episodes_needed(lemma_39(polynomial_factor(2)) / N))
