"""Lemma 18: optimism for CE."""

from . import paper

paper.note(
    "Lemma 18",
    "For one player a CE is a best policy, so the runs that refute Lemma 17 refute this lemma too. "
    "They are not run again here, so the table of verdicts does not count it as refuted. Its proof "
    "also ends with the same step, from sums over the episodes to their terms. Lemma 17's repair "
    "covers it, and is run with two players and a CE as equation 12 of Theorem 21.",
    tex=r"\bar v_i^n \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi^n}",
    uses=[
        "Algorithm 1 (uniform actions)",
        "Lemma 16",
        "Lemma 17 (partial sums)",
        "Lemma 51",
        "Lemma 56",
    ],
)
