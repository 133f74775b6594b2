"""Statements with "there exists", a supremum or an infimum inside, each with a likely slip.

The claims and their truth are model-labelled.
"""

import numpy as np

import theorycheck as tc

paper = tc.Paper("Quantifiers")

games = tc.forall(m=tc.Size(2, 4), n=tc.Size(2, 4), A=tc.Real(-1, 1, shape=("m", "n")))
vectors = tc.forall(d=tc.Size(1, 6), v=tc.Real(-1, 1, shape="d"))


@paper.claim("Minimax", tex=r"\max_p \min_q p^\top A q = \min_q \max_p p^\top A q")
@games
def minimax(A, m, n):
    lower = tc.sup(lambda p: tc.inf(lambda q: p @ A @ q, q=tc.Simplex(n)), p=tc.Simplex(m))
    upper = tc.inf(lambda q: tc.sup(lambda p: p @ A @ q, p=tc.Simplex(m)), q=tc.Simplex(n))
    return tc.eq(lower, upper)


@paper.claim("Minimax", reading="with a pure strategy for the first player", expect="refuted")
@games
def minimax_without_mixing(A, m, n):
    lower = tc.sup(lambda i: tc.inf(lambda q: A[i] @ q, q=tc.Simplex(n)), i=tc.Index(m))
    upper = tc.inf(lambda q: tc.sup(lambda p: p @ A @ q, p=tc.Simplex(m)), q=tc.Simplex(n))
    return tc.eq(lower, upper)


@paper.claim("Dual norm", tex=r"\sup_{\|x\|_\infty \le 1} v^\top x = \|v\|_1")
@vectors
def dual_norm(v, d):
    return tc.eq(tc.sup(lambda x: v @ x, x=tc.Real(-1, 1, shape=d)), abs(v).sum())


@paper.claim("Dual norm", reading="over the Euclidean ball", expect="refuted")
@vectors
def dual_norm_of_the_wrong_ball(v, d):
    return tc.eq(tc.sup(lambda x: v @ x, x=tc.Ball(d)), abs(v).sum())


laws = tc.forall(n=tc.Size(2, 4), q=tc.Simplex("n"), f=tc.Real(-2, 2, shape="n"))


@paper.claim("Gibbs", tex=r"\log E_q e^f = \sup_p E_p f - \mathrm{KL}(p\|q)")
@laws
def gibbs(q, f, n):
    """The variational principle of Donsker and Varadhan."""
    return tc.eq(np.log(q @ np.exp(f)), tc.sup(lambda p: p @ f - tc.kl(p, q), p=tc.Simplex(n)))


@paper.claim("Gibbs", reading="with the divergence doubled", expect="refuted")
@laws
def gibbs_at_another_temperature(q, f, n):
    best = tc.sup(lambda p: p @ f - 2 * tc.kl(p, q), p=tc.Simplex(n))
    return tc.le(np.log(q @ np.exp(f)), best)


tuning = tc.forall(a=tc.Real(0.1, 10), b=tc.Real(0.1, 10))


@paper.claim("Step size", tex=r"\exists \eta > 0: a / \eta + b \eta \le 2 \sqrt{ab}")
@tuning
def tuned_step(a, b):
    """Only the irrational step $\\sqrt{a / b}$ will do."""
    return tc.exists(lambda eta: tc.le(a / eta + b * eta, 2 * np.sqrt(a * b)), eta=tc.Real(0, 10))


@paper.claim("Step size", reading="with the 2 under the root", expect="refuted")
@tuning
def tuned_step_too_well(a, b):
    return tc.exists(lambda eta: tc.le(a / eta + b * eta, np.sqrt(2 * a * b)), eta=tc.Real(0, 10))
