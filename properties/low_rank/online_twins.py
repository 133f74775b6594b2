"""Lemmas 5, 13 and 39 and Theorem 40 on runs of Algorithm 1, by the checks of their twins."""

from functools import partial
from typing import Any

import theorycheck as tc
from theorycheck.equilibria import CONCEPTS

from . import paper, repaired_runs, trap
from .guarantees import BY_LLVR, BY_MLE, FULL, POLYNOMIAL, Guarantee

for label in ("Lemma 5 (oracle-free)", "Lemma 13"):
    lemma = Guarantee(label, BY_MLE, False, FULL, ("Lemma 17", "Lemma 18", "Lemma 19", "Lemma 20"))
    trap.add_guarantee(
        lemma, reading="best plea: the bound divided by N", name=f"{lemma.name}_mean"
    )
    repaired_runs.add_guarantee(lemma)

# A finite spectrum meets the other two decay conditions as well, so one game serves all three.
theorem_40 = Guarantee(
    "Theorem 40", BY_LLVR, False, POLYNOMIAL, ("Lemma 36", "Lemma 37", "Lemma 38", "Lemma 39")
)
trap.add_guarantee(theorem_40)
repaired_runs.add_guarantee(theorem_40)


@repaired_runs.declare(
    "Lemma 39 (finite spectrum)",
    tex=r"\sum_{n=1}^N \Delta^n \le N \cdot " + BY_LLVR.accuracy_tex,
    reading=BY_LLVR.repaired_reading(),
    uses=["Lemma 34", "Lemma 51", "Lemma 56"],
)
@repaired_runs.problems(BY_LLVR, CONCEPTS)
def lemma_39_finite_repaired(**problem: Any) -> tc.Relation:
    """With the uniform actions that the proof needs and $C^2$ for C, the certificates of N
    iterations add up to at most the bound, with probability $1 - \\delta$. The model is learned.
    """
    agent = repaired_runs.repaired_agent(BY_LLVR, CONCEPTS, problem)
    trial = partial(repaired_runs.certificates_sum_slowly, agent, BY_LLVR.accuracy)
    return tc.with_probability(1 - problem["delta"], trial)


paper.note(
    "Theorem 50",
    "The statement cannot be run as printed. Q, Q_A, r and r_PSR are undefined, the sampling rule "
    "is left to another paper, and the bonus points to equation 7, which is about latent "
    "variables. The claims read Q and Q_A as A, and r and r_PSR as d, and test the algebra. "
    "Nothing here refutes the stated number of episodes itself.",
    tex=r"N = \tilde{O}\left(\frac{H^{10} d^4 A^3 |\mathcal{S}|^2 \log|\mathcal{M}_\epsilon|}"
    r"{\varepsilon^2 \gamma^6}\right)",
)
