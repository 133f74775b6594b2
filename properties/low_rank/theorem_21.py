"""Theorem 21: the oracle-free algorithm with MLE returns an approximate equilibrium."""

from typing import Any

import sympy

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.windows import gaps
from theorycheck.learners.ovi import parameters

from . import exponents, paper
from .guessing import ONE_TRY_AT_A_TIME, episodes_to_guess
from .lured_runs import LURES, gap_of_a_run, lure_example, lured_agent
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    returned_gap,
    stays_on_action_0_by_induction,
)
from .whole_runs import PROBLEMS, choices, gap_examples, repaired_agent, replayed

USES = ["Lemma 17", "Lemma 18", "Lemma 19", "Lemma 20", "Lemma 55"]
RATE = (
    r"N = \tilde{O}\left(H^6 d^4 A^2 \varepsilon^{-2} \log\frac{HdA|\mathcal{M}|}"
    r"{\delta\varepsilon}\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon"
)


@paper.claim("Theorem 21", tex=RATE, uses=USES, family=along_n, expect="refuted", cost=40)
@EPISODES
def theorem_21(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the oracle-free algorithm returns a policy whose gap falls to
    0 at the stated rate. In the test, action 0 pays 1/4 and action 1 wins 1 half of the time; one
    vain try of action 1 keeps the algorithm on action 0 for good. The right side is only
    $N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$.

    The game has two steps and one player, so NE, CE and CCE agree. The class holds the truth and a
    model in which action 1 never wins, and in which both actions have one feature. The check takes
    the runs whose first, uniform, episode tries action 1 in vain, and requires them to be likelier
    than $\\delta$. That they stay on action 0 is checked by induction, on the algorithm's own code
    with symbols for $n$, $\\alpha$ and $\\lambda$: after that episode and any $n$ more of action 0,
    it plays and would return action 0, whose outcome is certain.

    The rank is 2. Padded with zeros to rank 32, which changes only constants, the game also meets
    Definition 4 with its norm bound summed over all histories.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=False)
    return tc.lesssim(returned_gap(agent, plan), N**-0.25, depends_on="delta")


@paper.claim(
    "Theorem 21",
    tex=RATE,
    reading="best plea: uniform actions, and d is the observation rank",
    uses=USES,
    sides=("the episodes that any learner needs", "a bound on the theorem's N"),
    family=lambda k: {"length": k},
    argued=ONE_TRY_AT_A_TIME,
    expect="suspicious",
    cost=10,
)
@tc.forall(length=tc.Size(1, 512))
def theorem_21_plea(length: int) -> tc.Relation:
    """Even with uniform actions, a number of episodes that is polynomial in $H$ suffices for every
    game whose next observation has a law of rank $d$ given the whole history. In the test, binary
    actions spell a code and only one code pays; the left side is the number of episodes that any
    learner needs for a gap below 1/2 with probability 9/10.

    Nothing is observed until the end. So $d$ and $A$ are 2, $H$ is `length` + 1, and there is a
    model for each code. The right side outgrows every power of $H$ and of $\\log |\\mathcal{M}|$.
    The repair rules this game out, since no short window determines its next observation.
    """
    return tc.lesssim(episodes_to_guess(2**length, delta=1 / 10), 2 ** (length / 2))


@paper.claim("Theorem 21 (exponents)", tex=RATE, scope="step", uses=["Lemma 20", "Lemma 55"])
def theorem_21_exponents() -> list[tc.Relation]:
    """Up to logarithms, the printed number of episodes brings the mean of Lemma 20's certificates
    down to $\\varepsilon$.

    Only the algebra is checked.
    """
    H, d, A = sympy.symbols("H d A", positive=True)
    N = exponents.N
    derived = exponents.episodes_needed(H**3 * d**2 * A * exponents.root(N) / N)
    return exponents.covers(H**6 * d**4 * A**2 * exponents.inverse_epsilon**2, derived)


@paper.claim(
    "Theorem 21",
    tex=r"\mathrm{gap}(\hat\pi) \le H^3 d^2 A \log(HN|\mathcal{M}|/\delta) / \sqrt{N}",
    reading="repaired: uniform actions, shared Markov observations, H in alpha; unit constants",
    examples=lambda: [
        lure_example(H=8, A=16, decades=10),
        lure_example(d=16, decades=10),
        lure_example(A=256, decades=10),
        lure_example(A=16, log_models=10**4, decades=12),
    ],
    cost=48,
)
@tc.forall(H=tc.Size(2, 8), decades=tc.Size(8, 14), **LURES)
def theorem_21_repaired(
    H: int,
    d: int,
    A: int,
    decades: int,
    log_models: int,
    signal: Number,
    lure: Number,
    delta: Number,
) -> tc.Relation:
    """With uniform actions and the factor $H$ in $\\alpha$, in a game whose latest observation
    determines the law of the next, with probability $1 - \\delta$, the gap after $N$ iterations is
    within the bound. An iteration takes $H - 1$ episodes, one for each step's uniform action.

    The games are made to be hard. One action has a feature of its own in each context, which
    uniform actions seldom cover, and the others pay just less than its bonus makes up for. The gap
    then grows as $H^2$, $d^{3/2}$ and $A$. So no game here needs the third power of $H$, and the
    second power of $d$ would be missed only at a rank near a thousand.
    """
    N = 10**decades
    agent = lured_agent(H, d, A, N, log_models, signal, lure, delta)
    bound = H**3 * d**2 * A * agent.sizes.confidence(N) / tc.sqrt(N)

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.le(draw.simulate(gap_of_a_run, agent), bound, trivial=H)

    return tc.with_probability(1 - delta, trial)


@paper.claim(
    "Theorem 21 (equation 12)",
    tex=r"\mathrm{gap}(\pi^n) \le \bar v_i^n - \underline{v}_i^n",
    reading="repaired: uniform actions, shared Markov observations, H in alpha; unit constants",
    scope="step",
    examples=gap_examples,
    cost=48,
)
@PROBLEMS
def theorem_21_certificate_repaired(**problem: Any) -> tc.Relation:
    """With uniform actions and the factor $H$ in $\\alpha$, with probability $1 - \\delta$, no
    player gains more by deviating than its optimistic value less its pessimistic one, at any plan.

    This is what Lemmas 17 to 19 are for, on whole runs with two players. `concept` picks from NE,
    CE and CCE. The class holds the truth and its mixtures with a `rival` model on eight scales. A
    run has 10^`decades` iterations, and plans three times.
    """
    agent = repaired_agent(problem)

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        relations = []
        for choice in draw.simulate(choices, agent):
            known, policy = replayed(agent, choice)
            upper, lower = known.upper_and_lower(policy)
            relations.append(tc.le(gaps(agent.game, policy, agent.concept), upper - lower))
        return relations

    return tc.with_probability(1 - problem["delta"], trial)
