"""Theorem 23: the oracle-based algorithm with SDR returns an approximate equilibrium."""

from . import paper

paper.note(
    "Theorem 23",
    "This is the oracle-based half of Theorem 7, which is refuted there under a named reading. The "
    "table of verdicts counts that once, under Theorem 7. Its proof repeats that of Lemma 12. Of "
    "Lemma 22's norm H d it keeps the d and drops the H, as that of Theorem 14 does.",
    tex=r"N = \tilde{O}\left(d^2 \varepsilon^{-2} \log\frac{H|\mathcal{M}|}{\delta\varepsilon}"
    r"\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon",
    uses=["Lemma 12", "Lemma 22", "Lemma 52", "Equation 5"],
)
