"""Kernels on LLVR's latent space, and the constants that Assumptions 2 and 5 give them."""

from dataclasses import dataclass

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number


@dataclass(frozen=True)
class BlockKernel:
    """Latents in blocks of `copies` alike, and a kernel with the eigenvalue nu[z] on block z.

    The eigenfunctions are the blocks' indicators, so the trace is the sum of nu. A law over the
    blocks stands for the law over latents that is uniform within each block. The
    kernel is semidefinite, as a finite spectrum requires, and is inverted on its range.
    """

    nu: Array
    copies: Number

    def squared_norm(self, p: Array) -> Number:
        """Of laws (..., blocks), in the kernel's Hilbert space. Assumption 5 keeps it below 1."""
        return (p**2 / self.nu).sum(axis=-1) / self.copies

    @property
    def C(self) -> Number:
        """The least constant of Assumption 5: the norm of the function 1."""
        return tc.sqrt(self.copies * (1 / self.nu).sum())

    def uncertainty(self, p: Array, counts: Array, ridge: Number) -> Array:
        """The norm of each law p (K, blocks) in the inverse of sum counts p p' + ridge / T_K."""
        covariance = p.T @ (counts[:, None] * p) + np.diag(ridge * self.copies / self.nu)
        return np.asarray(tc.sqrt(((p @ tc.inv(covariance)) * p).sum(axis=1)))
