"""Theorem 14: the oracle-based algorithm with MLE returns an approximate equilibrium."""

import sympy

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.ovi import parameters

from . import exponents, paper
from .guessing import ONE_TRY_AT_A_TIME, episodes_to_guess
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    returned_gap,
    stays_on_action_0_by_induction,
)

#: The proof repeats that of Lemma 12.
USES = ["Lemma 12", "Lemma 51"]
RATE = (
    r"N = \tilde{O}\left(\varepsilon^{-2} \log\frac{H|\mathcal{M}|}{\delta\varepsilon}\right)"
    r" \implies \mathrm{gap}(\hat\pi) \le \varepsilon"
)


@paper.claim(
    "Theorem 14",
    tex=RATE,
    reading="best plea: uniform actions, or any other learner",
    uses=USES,
    sides=("the episodes that any learner needs", "$K^{1/4}$"),
    family=lambda k: {"K": 2 * k},
    argued=ONE_TRY_AT_A_TIME,
    expect="suspicious",
    cost=10,
)
@tc.forall(K=tc.Size(2, 10**6))
def theorem_14_plea(K: int) -> tc.Relation:
    """Even with uniform actions, the number of episodes that the oracle-based algorithm needs grows
    only with the logarithm of the number of models. In the test, one of $K$ actions secretly pays
    1, and the left side is the number of episodes that any learner needs for a gap below 1/2 with
    probability 9/10.

    The game has two steps and rank 2, and the class has a model for each action. The theorem's $N$
    has no $A$. The right side outgrows every power of $\\log K$.
    """
    return tc.lesssim(episodes_to_guess(K, delta=1 / 10), K**0.25)


@paper.claim("Theorem 14", tex=RATE, uses=USES, family=along_n, expect="refuted", cost=40)
@EPISODES
def theorem_14(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-based algorithm returns a policy whose gap falls
    to 0 at the stated rate. In the test, action 0 pays 1/4 and action 1 wins 1 half of the time;
    one vain try of action 1 keeps the algorithm on action 0 for good. The right side is only
    $N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$.

    After that try, the likeliest model says that action 1 never wins, and gives both actions one
    feature. That such runs stay on action 0, and would return it, is checked by induction, on the
    algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=True))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=True)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")


@paper.claim("Theorem 14 (exponents)", tex=RATE, scope="step", uses=USES, expect="refuted")
def theorem_14_exponents() -> list[tc.Relation]:
    """Up to logarithms, the printed number of episodes follows from Lemma 12's gap
    $\\|V\\| / \\sqrt{N}$, for values of at most $H$.

    The proof repeats that of Lemma 12 and leaves out the norm of the values, as do those of
    Theorems 23 and 33. Each step pays up to 1, and the oracle-free bounds show their $H$, so it is
    no hidden constant. Only the algebra is checked, and a further $H^2$ would not make the theorem
    true.
    """
    H = sympy.Symbol("H", positive=True)
    derived = exponents.episodes_needed(H / exponents.root(exponents.N))
    return exponents.covers(exponents.inverse_epsilon**2, derived)


paper.note(
    "Theorem 14 (repair)",
    "No repair keeps this rate: an oracle for the values saves computation, not samples, and the "
    "number of episodes must grow with the number of actions. The repair of Theorem 21 needs no "
    "oracle, and that of Lemma 12 says what coverage the returned equilibrium would need.",
)
