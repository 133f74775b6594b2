"""Textbook results on discounted MDPs, and slips that are easy to make in them.

Rewards lie in [0, 1]. The formulas are from memory, and their truth is model-labelled.
"""

import numpy as np

import theorycheck as tc
from theorycheck.instances.domains import mdps

paper = tc.Paper("Discounted MDPs", macros={r"\supnorm": r"\|#1\|_\infty", r"\T": r"\mathcal{T}"})

MDP = {"S": tc.Size(1, 3), "A": tc.Size(1, 3), "M": mdps("S", "A"), "gamma": tc.Real(0, 0.99)}
VALUES = tc.Real(0, lambda gamma: 1 / (1 - gamma), shape="S")
POLICY = tc.Simplex("S", "A")


def sup_norm(v):
    return abs(v).max()


def advantages(M, pi, gamma):
    return M.action_values(pi, gamma) - M.values(pi, gamma)[:, None]


@paper.claim("Contraction", tex=r"\supnorm{\T u - \T v} \le \gamma \supnorm{u - v}")
@tc.forall(**MDP, u=VALUES, v=VALUES)
def contraction(M, gamma, u, v):
    return tc.le(sup_norm(M.bellman(u, gamma) - M.bellman(v, gamma)), gamma * sup_norm(u - v))


@paper.claim("Contraction", reading="a slip: in the 2-norm", expect="refuted")
@tc.forall(**MDP, u=VALUES, v=VALUES)
def contraction_in_the_wrong_norm(M, gamma, u, v):
    return tc.le(tc.norm(M.bellman(u, gamma) - M.bellman(v, gamma)), gamma * tc.norm(u - v))


@paper.claim("Optimality", tex=r"\T V^* = V^* \ge V^\pi")
@tc.forall(**MDP, pi=POLICY)
def optimality(M, gamma, pi):
    best = M.optimal_values(gamma)
    return [tc.eq(M.bellman(best, gamma), best), tc.ge(best, M.values(pi, gamma))]


@paper.claim("Value iteration", tex=r"\supnorm{\T^k v - V^*} \le \gamma^k / (1 - \gamma)")
@tc.forall(**MDP, v=VALUES, k=tc.Size(0, 5))
def value_iteration(M, gamma, v, k):
    for _ in range(k):
        v = M.bellman(v, gamma)
    return tc.le(sup_norm(v - M.optimal_values(gamma)), gamma**k / (1 - gamma))


@paper.claim("Greedy loss", tex=r"V^* - V^{\pi_v} \le 2 \gamma \supnorm{v - V^*} / (1 - \gamma)")
@tc.forall(**MDP, v=VALUES)
def greedy_loss(M, gamma, v):
    best = M.optimal_values(gamma)
    loss = best - M.values(M.greedy(v, gamma), gamma)
    return tc.le(loss, 2 * gamma * sup_norm(v - best) / (1 - gamma))


@paper.claim("Greedy loss", reading="a slip: without the 2", expect="refuted")
@tc.forall(**MDP, v=VALUES)
def greedy_loss_without_the_two(M, gamma, v):
    best = M.optimal_values(gamma)
    loss = best - M.values(M.greedy(v, gamma), gamma)
    return tc.le(loss, gamma * sup_norm(v - best) / (1 - gamma))


@paper.claim("Policy improvement", tex=r"V^{\pi'} \ge \T V^\pi \ge V^\pi")
@tc.forall(**MDP, pi=POLICY)
def policy_improvement(M, gamma, pi):
    v = M.values(pi, gamma)
    step = M.bellman(v, gamma)
    return [tc.ge(M.values(M.greedy(v, gamma), gamma), step), tc.ge(step, v)]


@paper.claim("Optimal policies", tex=r"V^\pi = V^* \iff A^\pi \le 0")
@tc.forall(**MDP, pi=POLICY)
def no_advantage_is_optimal(M, gamma, pi):
    is_optimal = tc.eq(M.values(pi, gamma), M.optimal_values(gamma))
    return tc.iff(is_optimal, tc.le(advantages(M, pi, gamma), 0))


@paper.claim("Optimal policies", reading="a slip: optimal from the start only", expect="refuted")
@tc.forall(**MDP, pi=POLICY)
def optimal_from_the_start(M, gamma, pi):
    is_optimal = tc.eq(M.initial @ M.values(pi, gamma), M.initial @ M.optimal_values(gamma))
    return tc.iff(is_optimal, tc.le(advantages(M, pi, gamma), 0))


@paper.claim("Occupancy", tex=r"(1 - \gamma) J(\pi) = \sum_{s,a} d^\pi(s) \pi(a|s) r(s,a)")
@tc.forall(**MDP, pi=POLICY)
def value_from_occupancy(M, gamma, pi):
    mean_reward = M.occupancy(pi, gamma) @ (pi * M.rewards).sum(axis=1)
    return tc.eq((1 - gamma) * M.initial @ M.values(pi, gamma), mean_reward)


@paper.claim("Performance difference")
@tc.forall(**MDP, old=POLICY, new=POLICY)
def performance_difference(M, gamma, old, new):
    gain = M.occupancy(new, gamma) @ (new * advantages(M, old, gamma)).sum(axis=1)
    return tc.eq(M.initial @ (M.values(new, gamma) - M.values(old, gamma)), gain / (1 - gamma))


def softmax(theta):
    return np.exp(theta) / np.exp(theta).sum(axis=1, keepdims=True)


@paper.claim(
    "Policy gradient",
    tex=r"\partial J / \partial \theta_{sa} = d(s) \pi(a|s) A(s,a) / (1 - \gamma)",
)
@tc.forall(**MDP, theta=tc.Real(-3, 3, shape=("S", "A")))
def policy_gradient(M, gamma, theta):
    gradient = tc.grad(lambda t: M.initial @ M.values(softmax(t), gamma))(theta)
    pi = softmax(theta)
    visits = M.occupancy(pi, gamma)[:, None] * pi / (1 - gamma)
    return tc.eq(gradient, visits * advantages(M, pi, gamma))


@paper.claim("Policy gradient", reading="a slip: Q in place of the advantage", expect="refuted")
@tc.forall(**MDP, theta=tc.Real(-3, 3, shape=("S", "A")))
def policy_gradient_with_q(M, gamma, theta):
    gradient = tc.grad(lambda t: M.initial @ M.values(softmax(t), gamma))(theta)
    pi = softmax(theta)
    visits = M.occupancy(pi, gamma)[:, None] * pi / (1 - gamma)
    return tc.eq(gradient, visits * M.action_values(pi, gamma))


@paper.claim("Occupancy shift")
@tc.forall(**MDP, old=POLICY, new=POLICY)
def occupancy_shift(M, gamma, old, new):
    d = M.occupancy(old, gamma)
    return tc.le(tc.tv(M.occupancy(new, gamma), d), gamma / (1 - gamma) * d @ tc.tv(new, old))


@paper.claim("Occupancy shift", reading="a slip: without the horizon", expect="refuted")
@tc.forall(**MDP, old=POLICY, new=POLICY)
def occupancy_shift_without_the_horizon(M, gamma, old, new):
    shift = tc.tv(M.occupancy(new, gamma), M.occupancy(old, gamma))
    return tc.le(shift, 10 * tc.tv(new, old).max())


DESIGNS = {"d": tc.Size(2, 3), "n": tc.Size("d", 5), "A": tc.Ball("n", "d")}


def variances(A, pi):
    """(n,): a' V^-1 a for each row a of A (n, d), where V is the mean of a a' under pi."""
    return np.diag(A @ np.linalg.solve(A.T @ np.diag(pi) @ A, A.T))


@paper.claim("Kiefer-Wolfowitz", tex=r"\exists \pi\ \forall a: \|a\|^2_{V(\pi)^{-1}} \le d")
@tc.forall(**DESIGNS)
def kiefer_wolfowitz(A, n, d):
    """Some design over features that span the space has no variance above d."""
    tc.assume(tc.rank(A) == d)
    return tc.exists(lambda pi: tc.le(variances(A, pi), d), pi=tc.Simplex(n))


@paper.claim("Kiefer-Wolfowitz", reading="with the norm's bound for its square", expect="refuted")
@tc.forall(**DESIGNS)
def kiefer_wolfowitz_with_a_root(A, n, d):
    tc.assume(tc.rank(A) == d)
    return tc.exists(lambda pi: tc.le(variances(A, pi), np.sqrt(d)), pi=tc.Simplex(n))
