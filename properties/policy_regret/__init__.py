"""Policy Regret Minimization in Partially Observable Markov Games: one file for each result."""

import theorycheck as tc

CONVENTIONS = r"""
Norms are $\ell_1$, and $\tilde{O}$ may hide logarithms and powers of $1/\alpha$. Bounds in $d_E$
use the Eluder dimension of Russo and Van Roy. Results that need Lemma 1 are checked where its
operators exist.

A star marks the true model. The learner is player 0 and the opponent player 1. Formulas count
steps from 1, as the paper does; witnesses count everything from 0.

A constant written $C(\alpha)$ may be any function of the revealing parameter, and $\tilde O$ may
hide logarithms and powers of $1/\alpha$. Where it matters, a best plea lets them hide more.

Under Definition 3 as printed, a class with a wrong model has no finite Eluder dimension, so every
bound in $d_E$ would be empty. Such bounds are read with the dimension of Russo and Van Roy, which
the proof of Lemma 2 also uses.

The operators $W$ and $G$ of Lemma 1 do not exist in general at the printed shapes. So that later
results do not fail for that reason alone, their printed forms are checked on relay games, where
all of Lemma 1 holds as printed, with $\alpha = 1$: both players see the state, and the opponent's
action fixes the law of the next one. A relay is given by `initial`, by `moves` (step, opponent's
action, next state) and by `replies` (step, state, opponent's action). In the supplied relays the
learner has one action, so it does not matter whether its policy is inside $G$.

Repairs are checked on general games, with operators on the pair (opponent's history, state):
$W$ emits and moves under every pair of actions, and $G$ weighs the actions. Unless a claim says
otherwise, the opponent plays one fixed policy, so Assumption 1 holds with $m = 1$ and $L = 0$.
"""

paper = tc.Paper(
    "Policy Regret Minimization in Partially Observable Markov Games",
    conventions=CONVENTIONS.strip(),
    transcribed_by="a language model",
    main_results=["Theorem 1", "Corollary 1", "Theorem 2"],
    symbols={"budget": r"\lambda", "policy": r"\pi", "response": r"\mu"},
    statements=[
        "Assumption 1",
        "Remark 1",
        "Example 1",
        "Definition 1",
        "Remark 2",
        "Algorithm 1",
        "Remark 3",
        "Lemma 1",
        "Definition 2",
        "Definition 3",
        "Example 2",
        "Lemma 2",
        "Theorem 1",
        "Corollary 1",
        "Lemma 3",
        "Proposition 1",
        "Corollary 2",
        "Lemma 4",
        "Remark 4",
        "Lemma 5",
        "Lemma 6",
        "Lemma 7",
        "Proposition 2",
        "Corollary 3",
        "Lemma 8",
        "Lemma 9",
        "Proposition 3",
        "Lemma 10",
        "Proposition 4",
        "Lemma 11",
        "Lemma 12",
        "Theorem 2",
    ],
)
