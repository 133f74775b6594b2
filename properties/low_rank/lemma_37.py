"""Lemma 37: optimism for CE, with LLVR."""

from . import paper

paper.note(
    "Lemma 37",
    "The optimistic value of a CE is said to be at least that of its best modification. For one "
    "player a CE is an NE, so the run that refutes Lemma 36 refutes this lemma too. It is not run "
    "again here, so the table of verdicts does not count the lemma as refuted. The proof has the "
    "same $\\alpha$, with $C$ for $C^2$ and without $H$. The repair of Lemma 36 is checked for CE "
    "as well.",
    tex=r"\bar v_i^n \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi^n}",
    uses=["Algorithm 1 (uniform actions)", "Lemma 35", "Lemma 51", "Lemma 56"],
)
