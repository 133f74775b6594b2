"""Theorem 33: the oracle-based algorithm with LLVR returns an approximate equilibrium."""

import theorycheck as tc

from . import paper
from .guessing import ONE_TRY_AT_A_TIME, episodes_to_guess

RATE = (
    r"N = \tilde{O}\left(\varepsilon^{-2} \log\frac{H|\mathcal{M}|}{\delta\varepsilon}\right)"
    r" \implies \mathrm{gap}(\hat\pi) \le \varepsilon"
)


@paper.claim(
    "Theorem 33",
    tex=RATE,
    reading="best plea: uniform actions, or any other learner",
    uses=["Lemma 12", "Lemma 56"],
    sides=("the episodes that any learner needs", "a bound on the theorem's N"),
    family=lambda k: {"K": 2 * k},
    argued=ONE_TRY_AT_A_TIME,
    expect="suspicious",
    cost=10,
)
@tc.forall(K=tc.Size(2, 10**6))
def theorem_33_plea(K: int) -> tc.Relation:
    """With LLVR and an oracle, the number of episodes grows only with the logarithm of the number
    of models. In the test, one of $K$ actions secretly pays 1, and the left side is the number of
    episodes that any learner needs for a gap below 1/2 with probability 9/10.

    There are two latents, and the class has a model for each action. The theorem's $N$ has no $A$.
    The right side outgrows every power of $\\log K$.
    """
    return tc.lesssim(episodes_to_guess(K, delta=1 / 10), K**0.25)


paper.note(
    "Theorem 33 (as Algorithm 1 is printed)",
    "This is the oracle-based half of Theorem 10, whose entry has the counterexample and the "
    "repair. The table of verdicts counts that refutation once, under Theorem 10. The proof "
    "repeats that of Lemma 12: it takes an error on the data for an error under every policy, and "
    "it leaves out the size of the values.",
    tex=RATE,
)
