"""Equation 21 of Proposition 2: the squared errors of the predictions, summed over all steps.

The game is a fully observed chain. Its first step enters a side branch with chance `entry`, and
otherwise it stays outside for good. Inside, every step tosses a coin, and heads pays 1. The class
is the truth and a rival whose coin is better, so the optimist picks the rival while it is kept.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .confidence_sets import log_likelihoods
from .regret_bounds import DELTA, radius
from .settings import Variables

EQUATION_21 = (
    r"\sum_{i} \sum_{h=1}^H \mathbb E \|p_{\xi^*}(\cdot|\tau_{h-1}) - p_{\xi_j}(\cdot|\tau_{h-1})"
    r"\|_1^2 \le 2 \beta"
)

OUTSIDE, TAILS, HEADS = range(3)

BRANCHES: Variables = {
    "H": tc.Size(2, 40),
    "n": tc.Size(1, 4),
    "entry": tc.Real(0, 1),
    "p": tc.Real(0, 1),
    "q": tc.Real("p", 1, open="low"),
}


def rare_branch(H: int) -> Variables:
    return {"H": H, "n": 2, "entry": 0.5, "p": 0.25, "q": 0.75}


def chains(entry: Number, p: Number, q: Number) -> tuple[Array, Array]:
    """The first state's law in both models, and the truth's and rival's moves: (3,), (2, 3, 3)."""
    start = np.array([1 - entry, entry * (1 - p), entry * p])
    return start, np.array([[[1, 0, 0], [0, 1 - x, x], [0, 1 - x, x]] for x in (p, q)])


def squared_errors(moves: Array) -> Array:
    """(3,): the squared distance between the two laws of the next state, after each state."""
    return np.asarray(abs(moves[0] - moves[1]).sum(axis=1) ** 2)


def error_of_an_episode(start: Array, moves: Array, H: int) -> Number:
    """The rival's squared errors along an episode of the truth, in the mean."""
    law, visits = start, np.zeros(3)
    for _ in range(H - 1):
        law, visits = law @ moves[0], visits + law
    return visits @ squared_errors(moves)


def drawn_log_likelihoods(draw: tc.Draw, moves: Array, entry: Number, n: int, H: int) -> Array:
    """(2,): both models' fit to n episodes, without the first states, on which they agree."""
    tosses = (H - 1) * draw.binomial(n, entry)
    return log_likelihoods(moves[:, HEADS], draw.multinomial(tosses, moves[0, HEADS]))


@paper.claim(
    "Proposition 2 (equation 21)",
    tex=EQUATION_21,
    uses=["Proposition 1", "Proposition 2 (equation 20)"],
    family=lambda k: rare_branch(k + 1),
    expect="refuted",
    cost=10,
)
@tc.forall(**BRANCHES)
def equation_21(H: int, n: int, entry: Number, p: Number, q: Number) -> tc.Relation:
    r"""With probability 0.95, the optimistic model's squared errors in the next observation's law,
    summed over the $n$ past episodes and their $H$ steps, are at most $2 \beta$, for some value of
    the constant $c$ in $\beta$. A failure is no matter of constants: a factor $H$ is lost.

    The class is two models that differ only in a side branch, where every step tosses a coin that
    pays; the rival's coin is the better one. Only runs that never enter the branch count. They
    leave the two likelihoods equal, so the optimist picks the rival whatever the radius. If the
    branch has chance $1/n$, such runs have chance at least 1/4 for $n \ge 2$.

    The first state's law is stationary, which is checked as a hypothesis. So each of the $H - 1$
    moves adds the same error, while $\beta$ does not depend on $H$.
    """
    start, moves = chains(entry, p, q)
    tc.assume(tc.eq(start @ moves[0], start))
    error_of_a_move = start @ squared_errors(moves)

    def trial(draw: tc.Draw) -> tc.Relation:
        tc.assume(draw.binomial(n, start[OUTSIDE]) == n)
        return tc.lesssim(n * (H - 1) * error_of_a_move, 2 * radius(models=2, K=2))

    return tc.with_probability(1 - DELTA, trial)


@paper.claim(
    "Proposition 2 (equation 21)",
    tex=EQUATION_21,
    reading="with c = 1, step by step and on all runs",
    uses=["Proposition 1", "Proposition 2 (equation 20)"],
    examples=[rare_branch(20)],
    expect="refuted",
    cost=20,
)
@tc.forall(**BRANCHES)
def equation_21_step_by_step(H: int, n: int, entry: Number, p: Number, q: Number) -> tc.Relation:
    r"""With probability 0.95, the optimistic model's squared errors in the next observation's law,
    summed over the $n$ past episodes and their $H$ steps, are at most $2 \beta$ with $c = 1$.

    The class is two models that differ only in the coin of a side branch. Here the data are
    drawn, the confidence set is built from them, and the sum is taken one step at a time. Runs in
    which the truth has left the set are excused.
    """
    start, moves = chains(entry, p, q)
    beta, error = radius(models=2, K=2), error_of_an_episode(start, moves, H)

    def trial(draw: tc.Draw) -> tc.Relation:
        true_fit, rival_fit = drawn_log_likelihoods(draw, moves, entry, n, H)
        tc.assume(tc.ge(true_fit, rival_fit - beta))
        is_rival_chosen = rival_fit >= true_fit - beta
        return tc.le(n * error if is_rival_chosen else 0, 2 * beta)

    return tc.with_probability(1 - DELTA, trial)


def kept_rivals() -> list[Variables]:
    """Opposite coins in a branch that may go unseen, and a wrong coin that a wide radius keeps."""
    opposite = {"H": 40, "p": 0, "q": 1, "beta": 0}
    return [
        opposite | {"n": 1, "entry": 0.6, "delta": 0.35},
        opposite | {"n": 4, "entry": 0.64, "delta": 0.016},
        opposite | {"n": 8, "entry": 0.5, "delta": 0.003},
        {"H": 2, "n": 220, "entry": 1, "p": 0.3, "q": 0.7, "beta": 100, "delta": 0.3},
    ]


@paper.claim(
    "Proposition 2 (equation 21)",
    tex=EQUATION_21.replace(r"2 \beta", r"16 H \left(\beta + 2 \log(|\Xi| / \delta)\right)"),
    reading="repaired: a factor H, and larger constants",
    examples=kept_rivals,
    cost=20,
)
@tc.forall(
    **BRANCHES | {"n": tc.Size(1, 10**6)},
    beta=tc.Real(0, 100),
    delta=tc.Real(0.001, 1, open="high"),
)
def equation_21_repaired(
    H: int, n: int, entry: Number, p: Number, q: Number, beta: Number, delta: Number
) -> tc.Relation:
    r"""For any radius, with probability $1 - \delta$ a model in the confidence set has squared
    errors in the next observation's law that add up to at most $H$ times the order of $\beta$.

    This is what the usual argument through the Hellinger distance gives, used once for each step.
    It is checked on classes of two models that differ only in the coin of a side branch, where the
    constants have room to spare.
    """
    start, moves = chains(entry, p, q)
    error = error_of_an_episode(start, moves, H)
    bound = 16 * H * (beta + 2 * tc.log(len(moves) / delta))

    def trial(draw: tc.Draw) -> tc.Relation:
        true_fit, rival_fit = drawn_log_likelihoods(draw, moves, entry, n, H)
        is_rival_kept = rival_fit >= true_fit - beta
        return tc.le(n * error if is_rival_kept else 0, bound)

    return tc.with_probability(1 - delta, trial)
