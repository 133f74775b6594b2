"""The faults behind the verdicts, in the order in which a review should give them."""

from . import paper

paper.cause(
    "Algorithm 1 omits the uniform actions that its proofs use",
    """Let one action pay 1/4, and another win 1 half of the time. In at least a quarter of runs, an
    unlucky first try selects a model that gives both one feature. The better action is never tried
    again, so the gap stays 1/4.""",
    weight="breaks",
    claims=[
        "theorem_6_oracle_free",
        "theorem_6_oracle_based",
        "theorem_7_oracle_free",
        "theorem_7_oracle_based",
        "theorem_10_oracle_free",
        "theorem_10_oracle_based",
        "theorem_14",
        "theorem_21",
        "lemma_13_mean",
        "lemma_17",
        "lemma_19",
        "lemma_36",
        "algorithm_1_uniform_actions",
    ],
    repair="""for Theorem 21, uniform actions, shared Markov observations and a factor $H$ in the
    bonus""",
    repairs="theorem_21_repaired",
)

paper.cause(
    "Lemma 12 turns an error on the data into an error for every policy",
    r"""It bounds the gap by $\sqrt{\zeta_n}$. An action tried once adds only $1/n$ to $\zeta_n$,
    yet misjudging it can cost 1/4. Even with uniform actions, one good arm among $K$ appears to
    need about $K$ episodes, where Theorem 14 allows $\log{K}$.""",
    weight="breaks",
    claims=["lemma_12", "lemma_5_oracle_based", "theorem_14_plea", "theorem_33_plea"],
    repair="a coverage coefficient, summed over the steps",
    repairs="lemma_12_repaired",
)

paper.cause(
    "Definition 4 appears to force an exponential rank",
    """Its normalisation seems to make $d$ at least a quarter of the number of history-action pairs.
    With the next observation's rank instead, Lemmas 15 and 16 fail in the form needed, and a
    combination lock appears to defeat Theorem 21.""",
    weight="breaks",
    claims=["definition_4", "theorem_21_plea", "lemma_15_used", "lemma_16_used"],
    repair="for Lemma 15, Markov policies and test functions",
    repairs="lemma_15_repaired",
)

paper.cause(
    "The planner and the deviator use what a player cannot see",
    """Definition 3's deviator reads the state, so in a blind guess every policy has CE gap 1/2.
    Equation 1 plans on the joint history, so it names a coin that only another player sees.""",
    weight="breaks",
    claims=["equation_1", "definition_3", "l_step_equilibrium"],
    repair="shared observations, and deviations that read the history",
    repairs=["equation_1_shared", "definition_3_repaired"],
)

paper.cause(
    "The true model does not minimise equation 5",
    """Lemma 52 claims an error of order $1/n$, but a blurred model can win on every data set. With
    two actions, and integrals as sums, no model meets both the equation's constraint and
    Assumption 1.""",
    weight="breaks",
    claims=["lemma_52", "equation_5_target", "equation_5_constraint"],
    given="constraint_excludes_assumption_1",
    repair="least squares on the next observation",
    repairs="lemma_52_repaired",
)

paper.cause(
    "Four bounds are empty, and the LLVR rates need correcting",
    r"""Those of Lemmas 13 and 48 and Theorems 41 and 49 grow with the sample size. Lemma 39's
    proof drops $\alpha^2$; restoring it turns Table 1's $A^L$ into $A^{2L}$. Nor does the power for
    polynomial decay follow.""",
    weight="repair",
    claims=[
        "lemma_39_many_actions",
        "lemma_39_squared_bonus",
        "theorem_40_many_actions",
        "table_1_exponents_llvr_oracle_free",
        "lemma_39_polynomial",
        "lemma_39_exponents_polynomial",
        "lemma_13",
        "lemma_48",
        "theorem_41",
        "theorem_49",
    ],
)

# Apart from the cause above, or Theorems 6 and 7 would seem to rest on Lemma 39.
paper.cause(
    "Theorem 24's proof gives $d^6$ for $d^4$, and Theorem 14's a further $H^2$",
    weight="minor",
    claims=["theorem_24_exponents", "theorem_14_exponents"],
)
paper.cause(
    "Assumption 5 needs a squared norm",
    weight="minor",
    claims=["assumption_5_squared", "lemma_34"],
    given="lemma_34_repaired",
)
paper.cause(
    "Theorem 40's finite-spectrum $N$ lacks a square",
    weight="minor",
    claims=["theorem_40_exponents_finite_spectrum", "theorem_40_finite"],
)
paper.cause("Theorem 50's powers of $A$ disagree", weight="minor", claims="theorem_50_exponents")
paper.cause(
    r"Theorem 21's $\alpha_n$ appears to lack a factor $H$", weight="minor", claims="optimism_in_H"
)
paper.cause("Lemma 17's proof misuses partial sums", weight="minor", claims="lemma_17_partial_sums")
paper.cause(
    "Lemmas 15, 16, 53 and 54 have small slips",
    weight="minor",
    claims=["lemma_15_literal", "lemma_16_markov", "lemma_53", "lemma_54"],
    given=["lemma_15", "lemma_16_repaired", "lemma_53_large_ridge", "lemma_54_repaired"],
)
paper.cause(
    "Equation 6 needs $L>1$",
    weight="minor",
    claims="equation_6_short_future",
    given="equation_6_repaired",
)
paper.cause("Equation 7 lacks an inverse", weight="minor", claims="equation_7")
paper.cause(
    "Equation 16 must average over windows",
    weight="minor",
    claims=["equation_16", "linear_q"],
    given="definition_25",
)
paper.cause(
    "Appendix F's gradient has the wrong sign",
    weight="minor",
    claims="elbo_gradient",
    given="elbo_gradient_repaired",
)
paper.cause(
    "Theorem 29 appears to need compactness",
    weight="minor",
    claims="theorem_29",
    given="theorem_29_repaired",
)
paper.cause("Statewise best responses need not exist", weight="minor", claims="definition_1")
