"""The faults behind the verdicts, in the order in which a review should give them."""

from . import paper

VARIANTS = ("oracle_free", "oracle_based")

paper.cause(
    "Algorithm 1 omits the uniform actions that its proofs use",
    """The theorems promise a vanishing gap. Let one action pay 1/4, and another win 1 half of the
    time. In a quarter of the runs, an unlucky first try selects a model that gives both one
    feature. The better action is never tried again, and the gap stays 1/4.""",
    weight="breaks",
    claims=[
        *(f"theorem_{number}_{variant}" for number in (6, 7, 10) for variant in VARIANTS),
        *(f"theorem_{number}" for number in (14, 21, 23, 24, 33, 40)),
        *(f"lemma_{number}" for number in (17, 18, 19, 36, 37, 38)),
        "lemma_5_oracle_free_mean",
        "lemma_13_mean",
    ],
    repair="""for Theorem 21, uniform actions, shared observations, short memory and a factor $H$ in
    the bonus""",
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
    """The paper says that $d$ stays small, but we argue that its normalisation makes $d$ at least a
    quarter of the number of history-action pairs. With the rank of the next observation instead,
    Lemmas 15 and 16 fail as the proofs use them, and a combination lock appears to defeat
    Theorem 21.""",
    weight="breaks",
    claims=[
        "definition_4",
        "theorem_21_plea",
        *(f"lemma_{number}_{form}" for number in (15, 16) for form in ("used", "literal")),
    ],
    repair="for Lemma 15, Markov policies and test functions",
    repairs="lemma_15_repaired",
)

paper.cause(
    "The planner and the deviator use what a player cannot see",
    """Equation 1 plans on the joint history: guessing a coin that only another player sees, it
    beats every real player. Definition 3's deviator reads the state, so in a blind
    guess every policy has a CE gap of 1/2.""",
    weight="breaks",
    claims=["equation_1", "definition_3", "l_step_equilibrium"],
    repair="shared observations, and deviations that read the history",
    repairs=["equation_1_shared", "definition_3_repaired"],
)

paper.cause(
    "The true model does not minimise equation 5",
    """Lemma 52 claims an error of order $1/n$. Where both actions surely give the same
    observation, the objective prefers a blurred model on every data set.""",
    weight="breaks",
    claims=["lemma_52", "equation_5_target"],
    repair="least squares on the next observation",
    repairs="lemma_52_repaired",
)

EXPONENTS = [
    *(f"theorem_{number}_exponents_oracle_based" for number in (6, 7, 10)),
    "theorem_7_exponents_oracle_free",
    *(f"theorem_{number}_exponents" for number in (14, 23, 24, 33, 50)),
    "theorem_40_exponents_finite_spectrum",
    *(f"{result}_exponents_polynomial" for result in ("lemma_39", "lemma_48")),
    *(f"{result}_exponents_polynomial" for result in ("theorem_41", "theorem_49")),
    *(f"table_1_exponents_sdr_{variant}" for variant in VARIANTS),
    "table_1_exponents_mle_and_llvr_oracle_based",
    "table_1_exponents_llvr_oracle_free_polynomial_decay",
]

paper.cause(
    "Several bounds are empty, or do not follow from their proofs",
    r"""Those of Lemmas 13 and 48 and Theorems 41 and 49 grow with the sample size. The proofs give
    $d^6$ for Theorem 24's $d^4$, the square of Theorem 40's finite-spectrum $N$, a worse power for
    polynomial decay, and a further $H^2$ in the oracle-based rates.""",
    weight="repair",
    claims=[
        *("lemma_13", "lemma_5_oracle_free", "lemma_48", "theorem_41", "theorem_49"),
        *("theorem_40_finite", "lemma_39_polynomial", *EXPONENTS),
    ],
)

paper.cause(
    "Lemmas 34 to 38 and 43 to 47 need $C^2$ for $C$",
    weight="minor",
    claims=[
        *(f"lemma_{number}" for number in (34, 35, 43, 44, 45, 46, 47)),
        *(f"lemma_{number}_any_constants" for number in (36, 37, 38)),
    ],
    given=["lemma_34_repaired", "lemma_45_repaired"],
)
paper.cause(
    r"Theorem 21's $\alpha_n$ appears to lack a factor $H$", weight="minor", claims="optimism_in_H"
)
paper.cause(
    "Lemma 54 has a stray factor 2", weight="minor", claims="lemma_54", given="lemma_54_repaired"
)
paper.cause(
    r"Lemma 53 fails for small $\lambda_0$",
    weight="minor",
    claims="lemma_53",
    given="lemma_53_large_ridge",
)
paper.cause(
    "Appendix F's gradient has the wrong sign",
    weight="minor",
    claims="elbo_gradient",
    given="elbo_gradient_repaired",
)
paper.cause(
    "Equation 16 must be averaged over windows",
    weight="minor",
    claims=["equation_16", "linear_q"],
    given="equation_16_repaired",
)
paper.cause(
    "Theorem 29 appears to need compactness",
    weight="minor",
    claims="theorem_29",
    given="theorem_29_repaired",
)
paper.cause(
    "Best responses and exact CCEs need the initial distribution",
    weight="minor",
    claims=["definition_1", "definition_2"],
    given=["definition_1_repaired", "definition_2_repaired"],
)
