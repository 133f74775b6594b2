"""Stand-ins for `numpy.linalg`."""

from collections import namedtuple
from functools import partial, reduce
from typing import Any

import numpy as np

from theorycheck.arithmetic import eigenvectors, elimination, linalg, spectra
from theorycheck.arithmetic.arrays import Array, exact, to_float
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.functions import log
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile import kinds
from theorycheck.arithmetic.recompile.adapters import Function
from theorycheck.arithmetic.recompile.for_ufuncs import UFUNCS
from theorycheck.arithmetic.recompile.operators import operate

Eigh = namedtuple("Eigh", ["eigenvalues", "eigenvectors"])
Slogdet = namedtuple("Slogdet", ["sign", "logabsdet"])
Svd = namedtuple("Svd", ["U", "S", "Vh"])
Qr = namedtuple("Qr", ["Q", "R"])


def one_matrix(a: Any) -> Array:
    matrix = np.asarray(exact(a))
    if matrix.ndim < 2:
        raise np.linalg.LinAlgError(f"a matrix is needed, not an array of shape {matrix.shape}")
    if matrix.ndim > 2:
        raise TypeError("it takes one matrix at a time")
    return matrix


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = kinds.as_array(x)
    # A vector may hold complex eigenvalues.
    x = np.asarray(exact(abs(x) if x.ndim == 1 and Complex in map(type, x) else x))
    if ord is None:
        size = spectra.root_of_square(np.sum(x * x, axis=axis))
    else:
        size = linalg.norm(x, ord, axis)
    if not keepdims:
        return size
    return np.expand_dims(np.asarray(size), tuple(range(x.ndim)) if axis is None else axis)


def _vector_norm(x: Any, /, *, axis: int | None = None, ord: Any = 2) -> Any:
    if isinstance(axis, tuple):
        raise TypeError("it takes one axis")
    return norm(np.ravel(exact(x)) if axis is None else x, ord, axis)


def _slogdet(a: Any) -> Slogdet:
    determinant = linalg.det(exact(a))
    return Slogdet(UFUNCS["sign"](determinant), log(abs(determinant)))


def matrix_power(a: Any, n: int) -> Any:
    a = kinds.as_array(a)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise np.linalg.LinAlgError(f"a square matrix is needed, not an array of shape {a.shape}")
    if n < 0:
        return matrix_power(linalg.inv(exact(a)), -n)
    if n == 0:
        return kinds.as_type(np.broadcast_to(np.eye(a.shape[-1], dtype=int), a.shape), a.dtype)
    if n == 1:
        return a
    power = matrix_power(operate("matmul", a, a), n >> 1)
    return operate("matmul", power, a) if n & 1 else power


def from_triangle(a: Any, lower: bool | None) -> Array:
    """The symmetric matrices that LAPACK reads from one triangle.

    With none named, a matrix that is not symmetric is a slip, and is refused.
    """
    if lower is not None:
        half = np.asarray(exact(a)) if lower else np.asarray(exact(a)).mT
        return np.where(np.tri(half.shape[-1], dtype=bool), half, half.mT)
    if not np.all(linalg.per_matrix(spectra.is_symmetric, a)):
        raise Uncertifiable("the matrix is not symmetric; use np.linalg.eigvals")
    return np.asarray(exact(a))


def _is_lower(UPLO: str | None) -> bool | None:
    return None if UPLO is None else bool(("U", "L").index(str.upper(UPLO)))


def _eigh(a: Any, UPLO: str | None = None) -> Eigh:
    lower = _is_lower(UPLO)
    matrix = one_matrix(from_triangle(a, lower))
    guide = np.linalg.eigh(to_float(matrix), "U" if lower is False else "L").eigenvectors
    return Eigh(*eigenvectors.eigh(matrix, guide))


def eigvals(a: Any) -> Any:
    def of_one(matrix: Array) -> Array:
        spectrum = spectra.general_eigenvalues(matrix)
        return spectrum[eigenvectors.order_like(spectrum, np.linalg.eigvals(to_float(matrix)))]

    return linalg.per_matrix(of_one, a)


def eig(a: Any) -> Eigh:
    matrix = one_matrix(a)
    ascending = spectra.general_eigenvalues(matrix)
    estimates, guide = np.linalg.eig(to_float(matrix))
    order = eigenvectors.order_like(ascending, estimates)
    spectrum, vectors = eigenvectors.eigh(matrix, guide.real[:, np.argsort(order)])
    return Eigh(spectrum[order], vectors[:, order])


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if not compute_uv:
        return linalg.singular_values(exact(a))
    matrix = one_matrix(a)
    spectra.require_numbers(matrix)
    guide = np.linalg.svd(to_float(matrix))
    left, singular, right = eigenvectors.svd(matrix, guide.U, guide.Vh)
    kept = None if full_matrices else len(singular)
    return Svd(left[:, :kept], singular, right[:kept])


def qr(a: Any, mode: str = "reduced") -> Any:
    """Householder reflections, with LAPACK's choice of signs."""
    if mode not in ("reduced", "complete", "r"):
        raise TypeError(f"it has no mode {mode!r}")
    upper = one_matrix(a)
    basis = elimination.identity(len(upper))
    for i in range(min(upper.shape)):
        mirror = upper[i:, i].copy()
        if all(entry == 0 for entry in mirror[1:]):
            continue
        length = linalg.norm(mirror)
        mirror[0] += length if mirror[0] >= 0 else -length
        scaled = 2 * mirror / (mirror @ mirror)
        upper[i:] -= np.outer(scaled, mirror @ upper[i:])
        basis[:, i:] -= np.outer(basis[:, i:] @ mirror, scaled)
    kept = None if mode == "complete" else min(upper.shape)
    triangle = exact(np.triu(upper[:kept]))
    return triangle if mode == "r" else Qr(basis[:, :kept], triangle)


def _cond(x: Any, p: Any = None) -> Any:
    if p is None or p == 2:
        singular = linalg.singular_values(exact(x))
        return singular[..., 0] / singular[..., -1]
    return norm(x, p, (-2, -1)) * norm(linalg.inv(exact(x)), p, (-2, -1))


def truncated_inverse(matrix: Array, share: Any, floor: Any = 0) -> tuple[Array, int]:
    """The pseudo-inverse and the rank, without the singular values that are at most `floor` plus
    `share` times the largest. NumPy's default share stands for 0, as it only allows for rounding.
    """
    inverse, rank = elimination.pinv(matrix), elimination.rank(matrix)
    if not (share or floor):
        return inverse, rank
    singular = spectra.singular_values(matrix)
    kept = min(rank, int(np.count_nonzero(singular > floor + share * singular[0])))
    if kept == rank:
        return inverse, rank
    # The squares of the singular values that are kept lie above this.
    between = (singular[kept - 1] ** 2 + singular[kept] ** 2) / 2 if kept else np.inf
    projector = spectra.matrix_function(lambda x: exact(x > between), matrix.T @ matrix)
    return projector @ inverse, kept


def _pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    a = from_triangle(a, lower=True) if hermitian else a
    share = rtol if rcond is None else rcond
    return linalg.per_matrix(lambda matrix: truncated_inverse(matrix, share)[0], a)


def lstsq(a: Any, b: Any, rcond: Any = None) -> tuple[Any, ...]:
    matrix, targets = one_matrix(a), exact(b)
    # LAPACK takes any other value to mean its default.
    inverse, rank = truncated_inverse(matrix, rcond if rcond and 0 < rcond < 1 else 0)
    solution = inverse @ targets
    squares = np.atleast_1d(((matrix @ solution - targets) ** 2).sum(axis=0))
    has_residuals = rank == matrix.shape[1] < matrix.shape[0]
    residuals = squares if has_residuals else squares[:0]
    return solution, residuals, np.int32(rank), spectra.singular_values(matrix)


def _matrix_rank(A: Any, tol: Any = None, *, rtol: Any = None) -> Any:
    A = exact(A)
    if np.ndim(A) < 2:
        return int(np.any(A != 0))
    if tol is None and rtol is None:
        return np.intp(linalg.rank(A))
    singular = linalg.singular_values(A)
    bound = exact(rtol) * singular[..., 0] if tol is None else exact(tol)
    return np.count_nonzero(singular > np.expand_dims(bound, -1), axis=-1)


def cholesky(a: Any, /, *, upper: bool = False) -> Any:
    factor = linalg.per_matrix(elimination.cholesky, from_triangle(a, lower=not upper))
    return factor.mT if upper else factor


STANDINS: dict[str, Function] = {
    "det": lambda a: linalg.det(exact(a)),
    "slogdet": _slogdet,
    "inv": lambda a: linalg.inv(exact(a)),
    "pinv": _pinv,
    "solve": lambda a, b: linalg.solve(exact(a), exact(b)),
    "lstsq": lstsq,
    "norm": norm,
    "vector_norm": _vector_norm,
    "matrix_norm": lambda x, /, *, keepdims=False, ord="fro": norm(x, ord, (-2, -1), keepdims),
    "cond": _cond,
    "matrix_rank": _matrix_rank,
    "matrix_power": matrix_power,
    "multi_dot": lambda arrays: reduce(partial(operate, "matmul"), map(kinds.as_array, arrays)),
    "eigvalsh": lambda a, UPLO=None: linalg.eigenvalues(from_triangle(a, _is_lower(UPLO))),
    "eigh": _eigh,
    "eigvals": eigvals,
    "eig": eig,
    "svd": svd,
    "svdvals": lambda x, /: linalg.singular_values(exact(x)),
    "cholesky": cholesky,
    "qr": qr,
}
