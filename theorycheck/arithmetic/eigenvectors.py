"""Exact eigenvectors and singular vectors.

Their order and signs are a matter of choice. Each function here follows a guide, which is what
LAPACK found in floats, so that an exact run makes the same choices as a float run.
"""

from typing import Any

import numpy as np

from theorycheck.arithmetic import elimination, spectra
from theorycheck.arithmetic.arrays import Array, exact, to_float
from theorycheck.arithmetic.mode import replaceable


def order_like(spectrum: Array, guide: Array) -> list[int]:
    """For each eigenvalue of the guide (n,), the index of its own in `spectrum` (n,)."""
    left = {
        i: complex(x.real.approximately(), x.imag.approximately()) for i, x in enumerate(spectrum)
    }
    order = []
    for wanted in guide:
        distances = {i: abs(value - wanted) for i, value in left.items()}
        order.append(min(distances, key=distances.__getitem__))
        del left[order[-1]]
    return order


def _basis_like(projector: Array, guide: Array) -> Array:
    """An orthonormal basis (n, k) of the projector's range, near the guide's columns (n, k)."""
    basis = elimination.orthonormal_basis(projector, guide.shape[1])
    rotation = to_float(basis).T @ guide
    if abs(np.linalg.det(rotation)) < 0.5:  # Floats could not tell this space from another.
        return basis
    if len(rotation) == 1:
        return basis if rotation.item() > 0 else -basis
    nearby = basis @ exact(np.rint(rotation * 2**48).astype(np.int64))
    for i in range(len(rotation)):
        column = nearby[:, i] - nearby[:, :i] @ (nearby[:, i] @ nearby[:, :i])
        nearby[:, i] = column / (column @ column).sqrt()
    return np.asarray(nearby)


@replaceable
def eigh(matrix: Array, guide: Array) -> tuple[Array, Array]:
    """Eigenvalues (n,), ascending, and unit eigenvectors as columns (n, n), as in the guide."""
    spectrum: list[Any] = []
    bases = []
    for value, count, projector in spectra.eigenspaces(matrix):
        bases.append(_basis_like(projector, guide[:, len(spectrum) : len(spectrum) + count]))
        spectrum += [value] * count
    return np.array(spectrum), np.hstack(bases)


def svd(matrix: Array, left_guide: Array, right_guide: Array) -> tuple[Array, Array, Array]:
    """U (m, m), the singular values, and V' (n, n), given the same U and V' in floats."""
    squares, right = eigh(matrix.T @ matrix, right_guide[::-1].T)
    singular, right = spectra.root_of_square(squares[::-1])[: min(matrix.shape)], right[:, ::-1]
    rank = elimination.rank(matrix)
    left = matrix @ right[:, :rank] / singular[:rank]
    if rank < len(matrix):
        unreached = elimination.identity(len(matrix)) - left @ left.T
        left = np.hstack([left, _basis_like(unreached, left_guide[:, rank:])])
    return left, singular, right.T
