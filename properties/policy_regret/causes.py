"""The faults behind the verdicts, in the order in which a review should give them."""

from . import paper

paper.cause(
    "The likelihood cannot tell the world's error from the opponent's",
    r"""Proposition 3 bounds each, summed over the episodes, by $C(\alpha)\beta$. Let the
    class hold a slightly more optimistic copy of the truth, with the opponent's actions renamed.
    It fits the data and is chosen, while both sums grow linearly. Errors up to renaming fail
    too.""",
    weight="breaks",
    claims=[
        "proposition_3_world",
        "proposition_3_adversary",
        "proposition_3_renamed",
        "equation_25",
        "equation_26",
        "lemma_10",
        "proposition_4",
        "bad_batches",
    ],
    repair="measure errors in the visible law, not in $W$ and $G$ apart",
    repairs=["proposition_2_repaired", "proposition_4_repaired"],
)

paper.cause(
    "Definition 1 conditions on actions that the learner cannot force",
    r"""Theorem 1 claims regret polynomial in $H$ and $d_E$. A lock with $2^{H-2}$ secrets is
    2-step revealing, through an action that the opponent never takes. Our repaired operators give
    $d_E\le2(H-2)$, yet each wrong guess costs a batch. Section 4.4 also speaks of one-step
    revealing, which this lock does not meet.""",
    weight="breaks",
    claims=[
        "theorem_1",
        "theorem_1_on_a_bandit",
        "corollary_1",
        "lemma_11",
        "lemma_12",
        "world_lock_regret",
    ],
    given=["lock_facts", "guessing_facts"],
    repair="on finite classes, replace $d_E$ by the number of policies, which is exponential here",
    repairs="theorem_1_repaired",
)

paper.cause(
    "Lemma 1's operators need not exist at the stated size",
    """Size $O_A$ bounds the rank of the learner's trajectory law. An opponent that recalls earlier
    steps raises that rank, even in a revealing game. The appendix claims only a finite size, but
    its equation 4 ignores what the opponent alone sees.""",
    weight="breaks",
    claims=["factorisation", "decomposition", "equation_4"],
    repair="operators on the state and the opponent's history, of exponential size",
    repairs=["factorisation_repaired", "decomposition_repaired"],
)

paper.cause(
    "Revealing does not bound probabilities from below",
    r"""Lemma 9 and Lemma 6's proof bound a sum over observations by $C(\alpha)$ times an
    expectation. Let two opponents differ only after an observation of probability $p$: the sum is
    $2p$, and the expectation $2p^2$.""",
    weight="breaks",
    claims=["lemma_6", "lemma_9", "controlled_mass", "equation_17"],
    repair="keep the sum, which equation 23 does not bound",
    repairs=["lemma_6_repaired", "lemma_9_repaired"],
)

paper.cause(
    "Proposition 2 takes a realised likelihood for its mean",
    r"""It bounds the optimistic model's expected errors by $\beta$. A model that errs only in a
    rare branch fits the data until that branch is seen. Its squared errors then grow with $H$,
    and its KL divergence can be infinite.""",
    weight="repair",
    claims=["equation_21", "proposition_2_finite"],
    repair=r"drop the KL bound, and allow a factor $H$ or compare whole trajectories",
    repairs=["equation_21_repaired", "proposition_2_repaired"],
)

paper.cause(
    "Two steps towards the regret bound lose a factor",
    r"""Lemma 12 applies Cauchy-Schwarz to $TH$ terms and pays only $\sqrt{T}$, so its proof gives
    $H^{3/2}$ for $H$. Proposition 4 treats equation 28's second term as a constant, though it grows
    with the batches.""",
    weight="repair",
    claims=["lemma_12_cauchy_schwarz", "proposition_4_transport"],
)

paper.cause(
    "As worded, Definition 3 gives any class with a wrong model an infinite dimension",
    weight="minor",
    claims="two_constants_have_a_dimension",
    given="eluder_condition_repaired",
)
paper.cause(
    "Lemma 2 appears to need the whole class linear",
    weight="minor",
    claims="lemma_2_russo_van_roy",
    given="lemma_2_repaired",
)
paper.cause(
    "Algorithm 1 can skip its first warm-up",
    weight="minor",
    claims=["algorithm_1", "missing_warm_up"],
    given="algorithm_1_repaired",
)
paper.cause(
    "Remark 4 should use the model's own opponent",
    weight="minor",
    claims="remark_4",
    given="remark_4_repaired",
)
paper.cause(
    "Lemma 7 and Corollary 3 need the policy outside $G$",
    weight="minor",
    claims="lemma_7",
    given=["lemma_7_repaired", "corollary_3_repaired"],
)
paper.cause(
    "Lemma 8 omits the gap between beliefs",
    weight="minor",
    claims="lemma_8",
    given="lemma_8_repaired",
)
paper.cause(
    "Theorem 1's radius appears to need brackets, not a cover",
    weight="minor",
    claims="proposition_1_with_a_cover",
    given="proposition_1_with_brackets",
)
paper.cause(
    "Proposition 3's pseudo-inverse bound appears to depend on $S$",
    weight="minor",
    claims="pseudo_inverse_in_alpha_alone",
    given="pseudo_inverse_repaired",
)
paper.cause(
    "The note after Example 1 fails for ordinary policy distances",
    weight="minor",
    claims="lipschitz_weights",
)
paper.cause(
    "Theorem 2's construction needs rounding down",
    weight="minor",
    claims="lower_bound_construction",
    given="lower_bound_rounded",
)
