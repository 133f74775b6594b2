"""An audit of "Optimistic Value Iteration with Representation Learning for Low-Rank POMGs"."""

import theorycheck as tc

CONVENTIONS = """\
A policy's gap is the most that one player gains by deviating. By default, $d$ is the rank of the \
next observation's law.

Steps run from 0 to H and each pays at most 1. Where H is a size of a searched game, it counts the \
steps, and so is one more. A is the number of joint actions. A game with one player stands for a \
game whose other players have a single action. Integrals over finite sets are sums, as \
Definition 26 has it.

O, Theta and the sign for "less than up to a constant" hide absolute constants, and O with a tilde \
also hides logarithms. A claim that fixes such a constant says so in its reading, and its verdict \
holds for that constant only. “Unit constants” sets them all to 1.

Definition 4 can be read in several ways. Unless a claim says otherwise, d is the observation \
rank: the law of the next observation is linear in a feature of dimension d. The "repaired \
setting" also shares all observations among the players, takes uniform actions where the proofs \
need them, and keeps the factor H in the bonus."""

# The paper numbers lemmas, theorems, definitions and remarks with one counter.
THEOREMS = [6, 7, 10, 14, 21, 23, 24, 29, 33, 40, 41, 49, 50]
LEMMAS = [5, 12, 13, *range(15, 21), 22, *range(34, 40), *range(42, 49), *range(51, 57)]

paper = tc.Paper(
    "Optimistic Value Iteration with Representation Learning for Low-Rank POMGs",
    conventions=CONVENTIONS,
    transcribed_by="a language model",
    main_results=["Lemma 5", "Theorem 6", "Theorem 7", "Theorem 10"],
    symbols={"ridge": r"\lambda", "epsilon": r"\varepsilon", "policy": r"\pi", "C_star": "C^*"},
    statements=[
        f"Theorem {number}" if number in THEOREMS else f"Lemma {number}"
        for number in sorted(THEOREMS + LEMMAS)
    ],
)
