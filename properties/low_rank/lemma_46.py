"""Lemma 46: offline optimism for CE."""

from . import paper

paper.note(
    "Lemma 46",
    r"""This is Lemma 45 with the best modification of the policy in place of a best response. It
    has the same $\alpha$ and the same proof, and so needs the same $C^2$ and factor $H$. The repair
    of Lemma 45 is checked for CE as well.""",
    tex=r"\bar v_i \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi}",
    uses=["Lemma 44", "Lemma 51", "Lemma 56"],
)
