"""Each theorem's exponents, and Table 1, derived again by SymPy from the lemma that it cites.

These claims take the cited lemma on trust and test only the algebra.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from . import derivations as proofs
from .derivations import A_L, A, C, C_star, H, beta, d, omega_L
from .exponents import N, Order, exponent_claim, inverse_epsilon, power, root

SQUARE = inverse_epsilon**2
#: The beta of polynomial decay.
DECAY = 2
POLYNOMIAL = proofs.polynomial_factor(DECAY)
LLVR_BASE = H**3 * root(A_L * C) * inverse_epsilon
TRUST = "Only the algebra is checked. The source is taken on trust, even where it is refuted."


@dataclass(frozen=True)
class Rate:
    """A printed number of episodes, its derivation, and the repair if it needs one."""

    source: str
    uses: list[str]
    printed: Order
    derived: Callable[[], Order]
    repaired: Order | None = None
    remark: str = ""

    def add(self, result: str, part: str = "", quotes: Sequence[str] = ()) -> None:
        label = f"{result} (exponents, {part})" if part else f"{result} (exponents)"
        name = f"{result} exponents {part}".strip().lower().replace(" ", "_").replace("-", "_")
        name = name.replace(",", "")
        add = partial(exponent_claim, label, derived=self.derived, uses=[*self.uses, *quotes])
        statement = f"number of episodes follows from {self.source}, up to logarithms.\n\n{TRUST}"
        add(
            name,
            f"The printed {statement} {self.remark}".strip(),
            printed=self.printed,
            expect="survived" if self.repaired is None else "refuted",
        )
        if self.repaired is not None:
            add(
                f"{name}_repaired",
                f"The corrected {statement}",
                printed=self.repaired,
                reading="repaired",
            )


ORACLE = Rate(
    r"Lemma 12's gap $\|V\| / \sqrt{N}$, for values of at most H",
    ["Lemma 12", "Lemma 51"],
    SQUARE,
    lambda: proofs.oracle_based(H),
    repaired=H**2 * SQUARE,
    remark="The proof repeats that of Lemma 12 and leaves out the norm of the values. Each step "
    "pays up to 1, and the oracle-free bounds show their H, so it is no hidden constant.",
)
ORACLE_SDR = Rate(
    "Lemma 12, with the norm H d that the proof of Lemma 22 gives",
    ["Lemma 12", "Lemma 22", "Lemma 52"],
    d**2 * SQUARE,
    lambda: proofs.oracle_based(root(d + H**2 * d**2)),
    repaired=H**2 * d**2 * SQUARE,
    remark="The proof keeps the d of Lemma 22 and drops its H.",
)
MLE = Rate(
    r"Lemma 20's bound $H^3 d^2 A \sqrt{N}$ on the sum of N certificates",
    ["Lemma 20", "Lemma 55"],
    H**6 * d**4 * A**2 * SQUARE,
    proofs.oracle_free_mle,
)
SDR = Rate(
    "the proof of Lemma 20, with the larger alpha of SDR",
    ["Lemma 20", "Lemma 22"],
    H**6 * d**4 * A**2 * SQUARE,
    proofs.oracle_free_sdr,
    repaired=H**6 * d**6 * A**2 * SQUARE,
    remark=r"The summed certificates are $(H d \sqrt{A} + H^2 \sqrt{d})\,\alpha \sqrt{N}$, and "
    r"alpha is now $H d \sqrt{d^2 + A}$. The proof quotes the bound for an alpha d times smaller.",
)
FINITE = Rate(
    "Lemma 39 for a finite spectrum",
    ["Lemma 39"],
    beta * LLVR_BASE,
    lambda: proofs.oracle_free_llvr(beta),
    repaired=(beta * LLVR_BASE) ** 2,
    remark=r"The mean certificate is $H^3 \beta \sqrt{A^L C / N}$. The printed number is the "
    "square root of the one that brings it down to epsilon.",
)

ORACLE.add("Theorem 6", "oracle-based")
MLE.add("Theorem 6", "oracle-free")
ORACLE_SDR.add("Theorem 7", "oracle-based")
SDR.add("Theorem 7", "oracle-free")
ORACLE.add("Theorem 10", "oracle-based")
Rate(
    f"Lemma 39, here for polynomial decay with beta = {DECAY}",
    ["Lemma 39"],
    LLVR_BASE**3,
    lambda: proofs.oracle_free_llvr(POLYNOMIAL),
    remark="The theorem says only that N is a polynomial, in epsilon where it means 1 / epsilon. "
    "This is the polynomial of Theorem 40.",
).add("Theorem 10", "oracle-free")
ORACLE.add("Theorem 14")
MLE.add("Theorem 21")
ORACLE_SDR.add("Theorem 23")
SDR.add("Theorem 24")
ORACLE.add("Theorem 33")
FINITE.add("Theorem 40", "finite spectrum")
Rate(
    "Lemma 39 for polynomial decay with beta = 4",
    ["Lemma 39"],
    LLVR_BASE**2 * root(LLVR_BASE),
    lambda: proofs.oracle_free_llvr(proofs.polynomial_factor(4)),
).add("Theorem 40", "polynomial decay")
Rate(
    "Lemma 39 for exponential decay", ["Lemma 39"], LLVR_BASE**2, lambda: proofs.oracle_free_llvr(1)
).add("Theorem 40", "exponential decay")

ORACLE.add("Table 1", "MLE and LLVR, oracle-based", ["Theorem 14", "Theorem 33"])
ORACLE_SDR.add("Table 1", "SDR, oracle-based", ["Theorem 23"])
MLE.add("Table 1", "MLE, oracle-free", ["Theorem 21"])
SDR.add("Table 1", "SDR, oracle-free", ["Theorem 24"])
Rate(
    "Lemma 39 for a finite spectrum or exponential decay",
    ["Lemma 39"],
    LLVR_BASE**2,
    lambda: proofs.oracle_free_llvr(1),
    remark="The table shows no constant of the kernel, so beta counts as hidden. The entry has the "
    "square that Theorem 40 lacks for a finite spectrum.",
).add("Table 1", "LLVR, oracle-free", ["Theorem 40"])
Rate(
    f"Lemma 39 for polynomial decay with beta = {DECAY}",
    ["Lemma 39"],
    LLVR_BASE**2,
    lambda: proofs.oracle_free_llvr(POLYNOMIAL),
    repaired=LLVR_BASE**3,
    remark="The table names no decay condition, and Theorem 40 has the power 2 + 2 / beta here.",
).add("Table 1", "LLVR, oracle-free, polynomial decay", ["Theorem 40"])

exponent_claim(
    "Lemma 20 (exponents)",
    "lemma_20_exponents",
    "The bound on the summed certificates follows from the last display of its proof.",
    quantity=r"\sum_n \Delta^n",
    printed=H**3 * d**2 * A * root(N),
    derived=lambda: proofs.summed_certificates(H * proofs.MLE_ALPHA),
    uses=["Lemma 53", "Lemma 54"],
)


def add_latent_chain(
    result: str, quantity: str, stated: Callable[[Order], Order], scale: Order, breadth: Order
) -> None:
    """Lemmas 39 and 48, and the theorems that repeat Lemma 48, against the display before."""
    name = result.lower().replace(" ", "_") + "_exponents"
    source = "Lemma 39, with the root of N that it lost" if result == "Lemma 39" else "Lemma 48"
    statement = f"follows from the penultimate display in the proof of {source}."
    add = partial(exponent_claim, quantity=quantity, uses=["Lemma 48"] * ("Theorem" in result))
    add(
        f"{result} (exponents, finite spectrum)",
        f"{name}_finite",
        f"The bound for a finite spectrum {statement}\n\nUp to logarithms, exponential decay is "
        "the case beta = 1.",
        printed=stated(beta),
        derived=lambda: scale * proofs.latent_chain(beta, beta, breadth),
    )
    add = partial(
        add,
        f"{result} (exponents, polynomial decay)",
        derived=lambda: scale * proofs.latent_chain(POLYNOMIAL, POLYNOMIAL**2, breadth),
    )
    add(
        f"{name}_polynomial",
        f"The bound for polynomial decay with beta = {DECAY} {statement}\n\nThe root of lambda "
        "alone uses up the printed power of N, and the display has a further factor.",
        printed=stated(POLYNOMIAL),
        expect="refuted",
    )
    add(
        f"{name}_polynomial_repaired",
        f"With the power 3 / (4 (1 + beta)) of N, the bound for polynomial decay {statement}",
        printed=stated(POLYNOMIAL * root(POLYNOMIAL)),
        reading="repaired",
    )


add_latent_chain("Lemma 39", r"\sum_n \Delta^n", proofs.lemma_39, root(N), A_L)
for result in ("Lemma 48", "Theorem 41", "Theorem 49"):
    quantity = r"\Delta" if result == "Lemma 48" else r"\varepsilon"
    add_latent_chain(result, quantity, proofs.lemma_48, root(C_star), omega_L)


def add_theorem_50(suffix: str, actions_power: int, where: str, **claim: str) -> None:
    exponent_claim(
        "Theorem 50 (exponents)",
        f"theorem_50_exponents{suffix}",
        f"The proof gives a number of episodes that grows with the number of joint actions no "
        f"faster than its power {actions_power}, {where}.\n\nQ and Q_A are read as A, and r and "
        "r_PSR as d, as in the bound that Appendix G quotes. Only the power of A is compared. The "
        "term H sqrt(n A t_N) of alpha sets it.",
        printed=A**actions_power,
        derived=lambda: A ** power(proofs.oracle_free_psr(), A),
        uses=["Lemma 20"],
        **claim,
    )


add_theorem_50(
    "", 3, "as in the statement", reading="as printed, with A for Q and Q_A", expect="refuted"
)
add_theorem_50(
    "_of_the_proof",
    6,
    "as in its last line",
    reading="best plea: the proof's own N",
    expect="refuted",
)
add_theorem_50("_repaired", 8, "which its alpha calls for", reading="repaired")
