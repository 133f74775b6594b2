"""False claims whose counterexamples are rare, and hide behind easy cases of equality.

Most were once conjectured or printed. They test the search: nothing is supplied. The formulas are
from memory, and the claims and their truth are model-labelled.
"""

import itertools
import math

import numpy as np

import theorycheck as tc

paper = tc.Paper("Deep violations")


@paper.claim("S1", expect="refuted")
@tc.forall(n=tc.Size(2, 6), d=tc.Size(1, 6), A=tc.PSD("n", "d"))
def shuffled_products(n, d, A):
    """The arithmetic-geometric mean inequality for matrices. It fails from five of them on."""
    # For each subset, as a bit mask: the sum of its products in all orders.
    sums = {0: np.eye(d)}
    for subset in range(1, 2**n):
        members = [i for i in range(n) if subset & 2**i]
        sums[subset] = sum(sums[subset - 2**i] @ A[i] for i in members)
    return tc.le(tc.norm(sums[2**n - 1] / math.factorial(n)), tc.norm(A.mean(axis=0)) ** n)


@paper.claim("S2", expect="refuted")
@tc.forall(d=tc.Size(2, 4), n=tc.Size(1, 6), m=tc.Size(1, 6), A=tc.PSD("d"), B=tc.PSD("d"))
def mean_trace_of_words(d, n, m, A, B):
    """Among the words with n letters A and m letters B, the sorted one has a trace above the mean.

    It fails only for matrices whose entries span several powers of ten.
    """
    power = np.linalg.matrix_power
    words = [power(B, j) for j in range(m + 1)]
    for _ in range(n):
        words[0] = words[0] @ A
        for j in range(1, m + 1):
            words[j] = words[j] @ A + words[j - 1] @ B
    return tc.le(np.trace(words[m]) / math.comb(n + m, n), np.trace(power(A, n) @ power(B, m)))


@paper.claim("S3", expect="refuted")
@tc.forall(n=tc.Size(2, 5), A=tc.PSD("n"), q=tc.Real(0, 1), block=tc.Index(2, shape=("n",)))
def q_permanent(n, A, q, block):
    """The q-permanent is at least that of the matrix cut down to two diagonal blocks."""

    def term(order):
        inversions = sum(a > b for a, b in itertools.combinations(order, 2))
        return q**inversions * np.prod(A[range(n), order])

    orders = [list(order) for order in itertools.permutations(range(n))]
    within = [order for order in orders if (block[order] == block).all()]
    return tc.ge(sum(map(term, orders)), sum(map(term, within)))


@paper.claim("S4", expect="refuted")
@tc.forall(n=tc.Size(3, 20), x=tc.Real(0, 1, shape=("n",)))
def shapiro(n, x):
    """Shapiro's cyclic inequality. It fails at even n from 14 on, by under 0.04%."""
    return tc.ge((x / (np.roll(x, -1) + np.roll(x, -2))).sum(), n / 2)


@paper.claim("S5", expect="refuted")
@tc.forall(n=tc.Size(1, 32), A=tc.Real(-1, 1, shape=("n", "n")))
def causal_mask(A):
    """Masking the upper triangle raises the operator norm by at most half."""
    return tc.le(tc.norm(np.tril(A)), 1.5 * tc.norm(A))


@paper.claim("D1", expect="refuted")
@tc.forall(n=tc.Size(3, 12), x=tc.Real(0, 100, shape=("n",), open="low"))
def cyclic_differences(x):
    """A cyclic sum of relative differences is not negative. It fails from n = 10 on."""
    following = np.roll(x, -1)
    return tc.ge(((x - following) / (following + np.roll(x, -2))).sum(), 0)


@paper.claim("D2", expect="refuted")
@tc.forall(p=tc.Simplex(16))
def ingleton(p):
    """Ingleton's inequality, for the entropies of four bits."""

    def H(names):
        others = tuple(axis for axis, name in enumerate("abcd") if name not in names)
        law = p.reshape(2, 2, 2, 2).sum(axis=others).ravel()
        return -tc.kl(law, np.ones(len(law)))

    pairs = H("ab") + H("ac") + H("ad") + H("bc") + H("bd")
    return tc.le(H("a") + H("b") + H("cd") + H("abc") + H("abd"), pairs)


@paper.claim("D3", expect="refuted")
@tc.forall(n=tc.Size(2, 8), W=tc.Real(0, 1, shape=("n", "n")))
def counting_walks(n, W):
    """In a weighted graph, walks of lengths 1 and 2 are together no more than those of length 3."""
    A = W + W.T
    degrees = A.sum(axis=1)
    return tc.le(degrees.sum() * (degrees @ degrees), n * (degrees @ A @ degrees))


@paper.claim("D4", expect="refuted")
@tc.forall(d=tc.Size(1, 8), A=tc.Symmetric("d"), B=tc.Symmetric("d"))
def absolute_value_is_lipschitz(A, B):
    """|A| moves at most 1.3 times as far as A does, in the operator norm."""
    return tc.le(tc.norm(tc.sqrtm(A @ A) - tc.sqrtm(B @ B)), 1.3 * tc.norm(A - B))


@paper.claim("D5", expect="refuted")
@tc.forall(d=tc.Size(1, 6), x=tc.Real(-1, 1, shape=(3, "d")))
def hlawka(x):
    """Hlawka's inequality in the 2.8-norm. It holds for every p from 1 to 2."""
    singles, pairs = tc.norm(x, 2.8, axis=1), tc.norm(x + np.roll(x, 1, axis=0), 2.8, axis=1)
    return tc.le(pairs.sum(), singles.sum() + tc.norm(x.sum(axis=0), 2.8))


@paper.claim("D6", expect="refuted")
@tc.forall(d=tc.Size(1, 4), A=tc.PSD("d"), B=tc.PSD("d"))
def power_is_convex(A, B):
    """The power 2.02 is operator convex, as the square is."""

    def power(M):
        values, vectors = np.linalg.eigh(M)
        return vectors * np.maximum(values, 0) ** 2.02 @ vectors.T

    return tc.psd(power(A) + power(B) - 2 * power((A + B) / 2))


@paper.claim("D7", expect="refuted")
@tc.forall(d=tc.Size(2, 5), A=tc.PSD("d"), x=tc.Ball("d"))
def kantorovich(d, A, x):
    """Kantorovich's inequality for eigenvalues from 1/4 to 1, with 1.55 for 1.5625."""
    tc.assume([tc.psd(A - np.eye(d) / 4), tc.psd(np.eye(d) - A)])
    return tc.le((x @ A @ x) * (x @ tc.solve(A, x)), 1.55 * (x @ x) ** 2)


@paper.claim("D8", expect="refuted")
@tc.forall(
    S=tc.Size(1, 6),
    P=tc.Simplex("S", "S"),
    Q=tc.Simplex("S", "S"),
    r=tc.Real(0, 1, shape=("S",)),
    gamma=tc.Real(0, 1, open=True),
)
def simulation_lemma(S, P, Q, r, gamma):
    """The simulation lemma, with 0.99 for 1. Only nearly equal chains show it."""
    V, W = (tc.solve(np.eye(S) - gamma * M, r) for M in (P, Q))
    return tc.le(abs(V - W).max(), 0.99 * gamma * tc.tv(P, Q).max() / (1 - gamma) ** 2)


@paper.claim("D9", expect="refuted")
@tc.forall(T=tc.Size(1, 1000), a=tc.Real(0, 1000, shape=("T",), open="low"))
def adagrad_sum(a):
    """The AdaGrad sum, with 1.97 for 2."""
    return tc.le((a / np.sqrt(a.cumsum())).sum(), 1.97 * np.sqrt(a.sum()))


@paper.claim("D10", expect="refuted")
@tc.forall(n=tc.Size(1, 5), M=tc.Real(-1, 1, shape=("n", "n")), u=tc.Ball(2, "n", 2))
def grothendieck(n, M, u):
    """Grothendieck's inequality in the plane, with 1.4 for the root of 2."""
    signs = np.array(list(itertools.product([-1, 1], repeat=n)))
    return tc.le((M * (u[0] @ u[1].T)).sum(), 1.4 * abs(signs @ M).sum(axis=1).max())
