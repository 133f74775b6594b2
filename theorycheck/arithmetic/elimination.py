"""Exact linear algebra by elimination, on object arrays of `Exact`."""

from typing import Any

import numpy as np
from flint import fmpq_mat

from theorycheck.arithmetic.arrays import Array, elementwise, exact
from theorycheck.arithmetic.mode import current_run, replaceable, untraced, with_origin
from theorycheck.arithmetic.scalar import Exact
from theorycheck.arithmetic.values import ZERO, blurred, midpoint


def identity(n: int) -> Array:
    return np.asarray(exact(np.eye(n, dtype=int)))


def rational_matrix(matrix: Array) -> Any:
    """FLINT's matrix of the entries, with each ball replaced by its centre."""
    rows, columns = matrix.shape
    return fmpq_mat(rows, columns, [midpoint(entry.value) for entry in matrix.flat])


def _in_flint(matrix: Array) -> Any:
    """The matrix as FLINT's own, which is far quicker, unless its steps have to be seen."""
    run = current_run()
    if (run and (run.trace or run.blurred)) or not all(entry.is_rational for entry in matrix.flat):
        return None
    return rational_matrix(matrix)


def as_lapack_sees(matrix: Array) -> Array:
    """In a blurred run, each entry is off by a share of the largest, as in a factorisation."""
    run = current_run()
    if not (run and run.blurred and all(entry.is_finite for entry in matrix.flat)):
        return matrix
    size = max((abs(midpoint(entry.value)) for entry in matrix.flat), default=ZERO)
    blur = elementwise(lambda entry: Exact(blurred(entry.value, size), entry.origin))
    return np.asarray(blur(matrix))


def _from_flint(matrix: Any) -> Array:
    return np.reshape(exact(matrix.entries()), (matrix.nrows(), matrix.ncols()))


@replaceable
def product(left: Array, right: Array) -> Array:
    """(m, k) by (k, n)."""
    fast_left, fast_right = _in_flint(left), _in_flint(right)
    if fast_left is None or fast_right is None:
        return left @ right
    return _from_flint(fast_left * fast_right)


def _pivot_row(column: Array, first: int) -> int | None:
    """The row from `first` on with the largest nonzero entry; large pivots keep balls narrow."""

    def size(row: int) -> float:
        return 0 if column[row].is_symbolic else abs(column[row].approximately())

    rows = sorted(range(first, len(column)), key=size, reverse=True)
    return next((row for row in rows if column[row] != 0), None)


def _row_reduce(matrix: Array) -> tuple[Array, list[int], Exact]:
    """The reduced row echelon form, its pivot columns, and the signed product of the pivots."""
    reduced, scale = as_lapack_sees(matrix).copy(), exact(1)
    columns: list[int] = []
    for column in range(matrix.shape[1]):
        top = len(columns)
        row = _pivot_row(reduced[:, column], top)
        if row is None:
            continue
        if row != top:
            reduced[[top, row]] = reduced[[row, top]]
            scale = -scale
        pivot, rest = reduced[top, column], slice(column + 1, None)
        scale = scale * pivot
        reduced[top, rest] = reduced[top, rest] / pivot
        others = np.arange(len(reduced)) != top
        reduced[others, rest] -= np.outer(reduced[others, column], reduced[top, rest])
        reduced[:, column] = exact(~others)
        columns.append(column)
    return reduced, columns, scale


def require_square(matrix: Array) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        raise np.linalg.LinAlgError(f"a square matrix is needed, not one of shape {matrix.shape}")


@replaceable
def det(matrix: Array) -> Exact:
    require_square(matrix)
    if (fast := _in_flint(matrix)) is not None:
        return Exact(fast.det())
    _, columns, scale = _row_reduce(matrix)
    return scale if len(columns) == len(matrix) else Exact(ZERO)


def rank(matrix: Array) -> int:
    with untraced():  # A script does its own elimination.
        fast = _in_flint(matrix)
        found = len(_row_reduce(matrix)[1]) if fast is None else int(fast.rank())
    return with_origin(found, "rank", matrix.shape[1], tuple(matrix.flat))


@replaceable
def solve(matrix: Array, right: Array) -> Array:
    """(n, n) and (n,) or (n, k)."""
    require_square(matrix)
    n, targets = len(matrix), right.reshape(len(right), -1)
    fast, fast_targets = _in_flint(matrix), _in_flint(targets)
    if fast is not None and fast_targets is not None and fast.rank() == n:
        return _from_flint(fast.solve(fast_targets)).reshape(right.shape)
    reduced, columns, _ = _row_reduce(np.hstack([matrix, targets]))
    if columns != list(range(n)):
        raise np.linalg.LinAlgError("Singular matrix")
    return reduced[:, n:].reshape(right.shape)


def inv(matrix: Array) -> Array:
    return solve(matrix, identity(len(matrix)))


def pinv(matrix: Array) -> Array:
    """From a full-rank factorisation M = C R, as R' (C' M R')^-1 C'."""
    reduced, columns, _ = _row_reduce(matrix)
    if not columns:
        return matrix.T.copy()
    left, right = matrix[:, columns], reduced[: len(columns)]
    return product(right.T, solve(product(product(left.T, matrix), right.T), left.T))


def pivoted_squares(matrix: Array) -> tuple[Array, Array]:
    """Unit lower triangular L and pivots d with M = L diag(d) L', for a symmetric matrix.

    M is positive semidefinite exactly when no pivot is negative. A zero pivot above a column
    that is not zero also rules that out, and is reported as a negative one.
    """
    n = len(matrix)
    rest, lower, pivots = matrix.copy(), identity(n), np.asarray(exact([0] * n))
    for i in range(n):
        column = rest[i + 1 :, i]
        if rest[i, i] == 0:
            pivots[i] = pivots[i] - (column * column).sum()
            continue
        pivots[i] = rest[i, i]
        lower[i + 1 :, i] = column / pivots[i]
        rest[i + 1 :, i + 1 :] -= np.outer(lower[i + 1 :, i], column)
    return lower, pivots


def is_psd(matrix: Array) -> bool:
    """Whether a symmetric matrix is positive semidefinite."""
    if (fast := _in_flint(matrix)) is None:
        return all(pivot >= 0 for pivot in pivoted_squares(matrix)[1])
    # The eigenvalues are real, and det(x + M) has no positive root if no coefficient is negative.
    return all(coefficient >= 0 for coefficient in (-fast).charpoly().coeffs())


def cholesky(matrix: Array) -> Array:
    lower, pivots = pivoted_squares(matrix)
    if not all(pivot > 0 for pivot in pivots):
        raise np.linalg.LinAlgError("Matrix is not positive definite")
    return lower * np.sqrt(pivots)


def orthonormal_basis(columns: Array, count: int) -> Array:
    """`count` orthonormal vectors in the span of the columns, taking the longest first."""
    basis = np.empty((len(columns), count), dtype=object)
    for i in range(count):
        squares = (columns * columns).sum(axis=0)
        longest = int(np.argmax([square.approximately() for square in squares]))
        column, square = columns[:, longest], squares[longest]
        basis[:, i] = column / square.sqrt()
        columns = columns - np.outer(column, column @ columns / square)
    return basis
