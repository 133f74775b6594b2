"""The matrix steps of a replay. Every array ends in an axis of lanes, one for each point."""

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import inner


@inner
def _gathered(values: Array, listed: Array, n: int) -> Array:
    """(n, n, lanes)."""
    matrix = np.zeros((n, n, values.shape[1]))
    for entry in range(n * n):
        for lane in range(values.shape[1]):
            matrix[entry // n, entry % n, lane] = values[listed[entry], lane]
    return matrix


@inner
def _identity(out: Array, n: int) -> Array:
    """Fill the first rows of `out`, and give them as (n, n, lanes)."""
    for entry in range(n * n):
        for lane in range(out.shape[1]):
            out[entry, lane] = entry // n == entry % n
    return out[: n * n].reshape(n, n, out.shape[1])


@inner
def invert(values: Array, listed: Array, n: int, out: Array) -> None:
    """Gauss-Jordan elimination, in which each lane has its own pivots."""
    lanes = values.shape[1]
    matrix, inverse, determinant = _gathered(values, listed, n), _identity(out, n), out[n * n]
    factor = np.zeros(lanes)
    for lane in range(lanes):
        determinant[lane] = 1
    for k in range(n):
        for lane in range(lanes):
            pivot = k
            for i in range(k + 1, n):
                if abs(matrix[i, k, lane]) > abs(matrix[pivot, k, lane]):
                    pivot = i
            if pivot != k:
                for j in range(n):
                    for rows in (matrix, inverse):
                        kept = rows[k, j, lane]
                        rows[k, j, lane], rows[pivot, j, lane] = rows[pivot, j, lane], kept
                determinant[lane] *= -1
            if determinant[lane] != 0:
                determinant[lane] *= matrix[k, k, lane]
            factor[lane] = 1 / matrix[k, k, lane]
        for j in range(n):
            for lane in range(lanes):
                matrix[k, j, lane] *= factor[lane]
                inverse[k, j, lane] *= factor[lane]
        for i in range(n):
            if i == k:
                continue
            for lane in range(lanes):
                factor[lane] = matrix[i, k, lane]
            for j in range(n):
                for lane in range(lanes):
                    matrix[i, j, lane] -= factor[lane] * matrix[k, j, lane]
                    inverse[i, j, lane] -= factor[lane] * inverse[k, j, lane]


@inner
def _is_diagonal(matrix: Array) -> bool:
    for p in range(len(matrix)):
        for q in range(p):
            for lane in range(matrix.shape[2]):
                size = abs(matrix[p, p, lane]) + abs(matrix[q, q, lane])
                if abs(matrix[p, q, lane]) > 1e-16 * size:
                    return False
    return True


@inner
def eigh(values: Array, listed: Array, n: int, out: Array) -> None:
    """Jacobi's rotations, which are the same steps in every lane."""
    lanes = values.shape[1]
    matrix, vectors, spectrum = _gathered(values, listed, n), _identity(out, n), out[n * n :]
    cos, sin = np.zeros(lanes), np.zeros(lanes)
    for _ in range(12):
        if _is_diagonal(matrix):
            break
        for p in range(n):
            for q in range(p):
                for lane in range(lanes):
                    off, half = matrix[p, q, lane], (matrix[q, q, lane] - matrix[p, p, lane]) / 2
                    length = abs(half) + np.sqrt(half * half + off * off)
                    tan = (off if half >= 0 else -off) / length if length > 1e-150 else 0.0
                    cos[lane] = 1 / np.sqrt(1 + tan * tan)
                    sin[lane] = tan * cos[lane]
                    matrix[p, p, lane] -= tan * off
                    matrix[q, q, lane] += tan * off
                    matrix[p, q, lane] = 0
                for k in range(n):
                    for lane in range(lanes):
                        x, y = vectors[k, p, lane], vectors[k, q, lane]
                        vectors[k, p, lane] = cos[lane] * x - sin[lane] * y
                        vectors[k, q, lane] = sin[lane] * x + cos[lane] * y
                    if k == p or k == q:  # noqa: SIM109
                        continue
                    # Only the lower triangle is kept up to date.
                    a, b, c, d = max(k, p), min(k, p), max(k, q), min(k, q)
                    for lane in range(lanes):
                        x, y = matrix[a, b, lane], matrix[c, d, lane]
                        matrix[a, b, lane] = cos[lane] * x - sin[lane] * y
                        matrix[c, d, lane] = sin[lane] * x + cos[lane] * y
    for lane in range(lanes):
        for i in range(n):
            spectrum[i, lane] = matrix[i, i, lane]
            for j in range(i, 0, -1):
                if not spectrum[j, lane] < spectrum[j - 1, lane]:
                    break
                spectrum[j, lane], spectrum[j - 1, lane] = spectrum[j - 1, lane], spectrum[j, lane]
                for k in range(n):
                    kept = vectors[k, j, lane]
                    vectors[k, j, lane], vectors[k, j - 1, lane] = vectors[k, j - 1, lane], kept


@inner
def _product(left: Array, right: Array) -> Array:
    """left' right."""
    n, _, lanes = left.shape
    total = np.zeros((n, n, lanes))
    for i in range(n):
        for j in range(n):
            for k in range(n):
                for lane in range(lanes):
                    total[i, j, lane] += left[k, i, lane] * right[k, j, lane]
    return total


@inner
def _transposed(matrix: Array) -> Array:
    n, _, lanes = matrix.shape
    flipped = np.zeros((n, n, lanes))
    for i in range(n):
        for j in range(n):
            for lane in range(lanes):
                flipped[i, j, lane] = matrix[j, i, lane]
    return flipped


@inner
def invert_back(out: Array, slopes: Array, n: int) -> Array:
    """The slopes (n, n, lanes) in the matrix, from those in its inverse and its determinant."""
    lanes = out.shape[1]
    inverse, middle = out[: n * n].reshape(n, n, lanes), slopes[: n * n].reshape(n, n, lanes)
    middle = _product(inverse, middle)
    for i in range(n):
        for j in range(n):
            for lane in range(lanes):
                through_determinant = slopes[n * n, lane] * out[n * n, lane] if i == j else 0.0
                middle[i, j, lane] = through_determinant - middle[i, j, lane]
    return _product(_transposed(middle), _transposed(inverse))  # type: ignore[no-any-return]


@inner
def eigh_back(out: Array, slopes: Array, n: int) -> Array:
    """The slopes (n, n, lanes) in the matrix, from those in its eigenvectors and eigenvalues."""
    lanes = out.shape[1]
    vectors, middle = out[: n * n].reshape(n, n, lanes), slopes[: n * n].reshape(n, n, lanes)
    middle = _product(vectors, middle)
    for i in range(n):
        for lane in range(lanes):
            middle[i, i, lane] = slopes[n * n + i, lane]
        for j in range(i):
            for lane in range(lanes):
                gap = out[n * n + i, lane] - out[n * n + j, lane]
                turn = (middle[j, i, lane] - middle[i, j, lane]) / (2 * gap) if gap > 0 else 0.0
                middle[i, j, lane] = middle[j, i, lane] = turn
    rows = _transposed(vectors)
    return _product(rows, _product(middle, rows))  # type: ignore[no-any-return]
