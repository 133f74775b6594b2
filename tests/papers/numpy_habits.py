"""Claims that lean on how NumPy treats masks, complex numbers, lists and updates in place."""

from functools import partial

import numpy as np
from scipy.linalg import fractional_matrix_power

import theorycheck as tc
from theorycheck.instances.domains import mdps

paper = tc.Paper("Habits of NumPy")

vectors = tc.forall(n=tc.Size(2, 6), x=tc.Real(-1, 1, shape="n"), y=tc.Real(-1, 1, shape="n"))


@paper.claim("Masks")
@vectors
def union_bound(x, y):
    A, B = x > 0, y > 0
    return tc.le(abs(x)[np.maximum(A, B)].sum(), abs(x)[A].sum() + abs(x)[B].sum())


@paper.claim("Masks")
@vectors
def support_of_a_sum(x, y):
    return tc.le(np.count_nonzero(x + y), np.logical_or(x, y).sum())


@paper.claim("Masks", examples=[{"k": 2, "P": [[0.5, 0.5], [0.5, 0.5]]}])
@tc.forall(S=tc.Size(2, 4), k=tc.Size(1, 4), P=tc.Simplex("S", "S"))
def reachable_states(S, P, k):
    return tc.le(np.linalg.matrix_power(P > 0, k).sum(axis=1), S)


@paper.claim("Complex eigenvalues")
@tc.forall(a=tc.Real(-1, 1))
def frequency_of_a_rotation(a):
    return tc.eq(np.linalg.eigvals(np.array([[0, a], [-a, 0]])).imag.max(), abs(a))


@paper.claim("A list against a number")
@vectors
def a_maximiser_exists(x, y):
    scores = [a * b for a, b in zip(x, y, strict=True)]
    return tc.ge(len(np.flatnonzero(scores == np.max(scores))), 1)


@paper.claim("Updates in place")
@tc.forall(T=tc.Size(1, 6), start=tc.Real(-1, 1), step=tc.Real(0, 1))
def path_of_gradient_descent(T, start, step):
    w, path = start.copy(), []
    for _ in range(T):
        path.append(w)
        w -= step * w
    return tc.eq(np.array(path), start * (1 - step) ** np.arange(T))


@paper.claim("Updates in place", examples=[{"x": [1, 0], "y": [0, 0]}])
@vectors
def partition_as_a_method(x):
    x.partition(-1)
    return tc.eq(x[-1], x.max())


@paper.claim("Keywords", examples=[{"A": [[1, 0], [0, 0.01]], "b": [0, 1]}])
@tc.forall(d=tc.Size(1, 3), A=tc.Real(-1, 1, shape=("d", "d")), b=tc.Ball("d"))
def truncated_least_squares(A, b):
    x = np.linalg.lstsq(A, b, rcond=0.1)[0]
    return tc.le(0.1 * np.linalg.norm(A, 2) * np.linalg.norm(x), np.linalg.norm(b))


@paper.claim("Keywords", expect="refuted")
@vectors
def a_dtype_that_is_bound_early(n, x):
    return tc.le(partial(np.ones, dtype=float)(n) @ x, 1)


@paper.claim("An irrational law in the library", expect="refuted")
@tc.forall(M=mdps(2, 2), logits=tc.Real(0.1, 3, shape=(2, 2)))
def values_are_small(M, logits):
    tc.assume(tc.gt(logits[0, 0], logits[0, 1]))
    policy = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return tc.le(M.values(policy, 0.5), 0.5)


@paper.claim("Complex eigenvalues", expect="refuted")
@tc.forall(A=tc.Real(-1, 1, shape=(2, 2)), x=tc.Ball(2))
def a_positive_spectrum_gives_a_positive_form(A, x):
    spectrum = np.linalg.eigvals(A)
    tc.assume(np.all(np.isreal(spectrum)))
    tc.assume(tc.gt(spectrum.real, 0))
    return tc.ge(x @ A @ x, 0)


@paper.claim("Complex eigenvalues", expect="refuted")
@tc.forall(P=tc.Simplex(3, 3))
def a_chain_has_a_real_spectrum(P):
    return tc.eq(np.linalg.eigvals(P).imag, 0)


@paper.claim("Matrix functions", expect="refuted")
@tc.forall(A=tc.PSD(2), D=tc.PSD(2))
def the_power_three_halves_is_monotone(A, D):
    A = A + np.eye(2) / 10
    return tc.psd(fractional_matrix_power(A + D, 1.5) - fractional_matrix_power(A, 1.5))
