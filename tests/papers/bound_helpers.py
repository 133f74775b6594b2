"""Bounds that the claims of `with_mutants` compute in another module."""

import numpy as np


def width(n, delta):
    deviation = np.sqrt(np.log(1 / delta) / (2 * n))
    return deviation + 1 / n**2


class Budget:
    def __init__(self, H):
        self.H = H

    def total(self, T):
        bound = self.H**2 * T
        bound += 3 * T
        return bound, "unused"
