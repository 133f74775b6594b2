"""A growing sum of positive semidefinite matrices, its volume and its potential."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

PROCESS = {"d": tc.Size(1, 4), "N": tc.Size(1, 6), "G": tc.PSD("N", "d")}
ANY_RIDGE = tc.Real(0.01, 100, log=True)


def growth_and_potential(G: Array, lambda_0: Number) -> tuple[Number, Number]:
    """log det M_N - log det M_0, and the sum of Tr(G_n M_{n-1}^-1). G: (N, d, d)."""
    M = lambda_0 * np.eye(G.shape[1]) + G.cumsum(axis=0)
    return tc.logdet(M[-1] / lambda_0), G.ravel() @ tc.inv(M - G).ravel()
