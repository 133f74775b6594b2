"""Helpers that a paper imports from elsewhere."""

import math

import numpy as np

THIRD = 1 / 3
WEIGHTS = np.zeros(3)
WEIGHTS[:] = 0.1, 0.2, 0.7


def entropy(p):
    return -sum(x * math.log(x) for x in p if x > 0)


def softmax(x):
    shifted = np.exp(x - x.max())
    return shifted / shifted.sum()


class Chain:
    def __init__(self, P):
        self.P = P

    def after(self, start, steps):
        return start @ np.linalg.matrix_power(self.P, steps)
