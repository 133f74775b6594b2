"""Stand-ins for `numpy.linalg` and `scipy.linalg`."""

from collections import namedtuple
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from theorycheck.arithmetic import elimination, linalg, spectra
from theorycheck.arithmetic.arrays import exact, to_float
from theorycheck.arithmetic.functions import log
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile import for_ufuncs
from theorycheck.arithmetic.recompile.operators import operate

Eigh = namedtuple("Eigh", ["eigenvalues", "eigenvectors"])
Eig = namedtuple("Eig", ["eigenvalues", "eigenvectors"])
Slogdet = namedtuple("Slogdet", ["sign", "logabsdet"])
Svd = namedtuple("Svd", ["U", "S", "Vh"])
Qr = namedtuple("Qr", ["Q", "R"])


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = np.asarray(exact(x))
    if ord is None:
        size = spectra.root_of_square((x * x).sum(axis=axis))
    else:
        size = linalg.norm(x, ord, axis)
    if not keepdims:
        return size
    return np.expand_dims(np.asarray(size), tuple(range(x.ndim)) if axis is None else axis)


def _slogdet(matrix: Any) -> Slogdet:
    determinant = linalg.det(matrix)
    return Slogdet(for_ufuncs.STANDINS["sign"](determinant), log(abs(determinant)))


def _matrix_power(matrix: Any, n: int) -> Any:
    return np.linalg.matrix_power(linalg.inv(matrix) if n < 0 else exact(matrix), abs(n))


def _eigh(matrix: Any) -> Eigh:
    return Eigh(*spectra.eigh(exact(matrix)))


def _eig(matrix: Any) -> Eig:
    matrix = exact(matrix)
    if spectra.is_symmetric(matrix):
        return Eig(*spectra.eigh(matrix))
    spectrum, identity = spectra.general_eigenvalues(matrix), elimination.identity(len(matrix))
    is_real = not any(isinstance(x, spectra.Complex) for x in spectrum)
    if not is_real or (spectrum[1:] == spectrum[:-1]).any():
        raise Uncertifiable("eigenvectors need distinct real eigenvalues; use np.linalg.solve")
    vectors = []
    for i in range(len(matrix)):
        # By Cayley and Hamilton, each column of this product is a multiple of the eigenvector.
        columns = reduce(np.matmul, [matrix - other * identity for other in np.delete(spectrum, i)])
        longest = columns[:, np.abs(to_float(columns)).sum(axis=0).argmax()]
        vectors.append(longest / linalg.norm(longest))
    return Eig(spectrum, np.column_stack(vectors))


def _svd(matrix: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if not compute_uv:
        return linalg.singular_values(matrix)
    left, singular, right = spectra.svd(exact(matrix))
    kept = None if full_matrices else len(singular)
    return Svd(left[:, :kept], singular, right[:kept])


def _qr(matrix: Any) -> Qr:
    """Householder reflections, with LAPACK's choice of signs."""
    upper = exact(matrix)
    rows, kept = len(upper), min(upper.shape)
    basis = elimination.identity(rows)
    for i in range(kept):
        mirror = upper[i:, i].copy()
        if all(entry == 0 for entry in mirror[1:]):
            continue
        length = linalg.norm(mirror)
        mirror[0] += length if mirror[0] >= 0 else -length
        scaled = 2 * mirror / (mirror @ mirror)
        upper[i:] -= np.outer(scaled, mirror @ upper[i:])
        basis[:, i:] -= np.outer(basis[:, i:] @ mirror, scaled)
    return Qr(basis[:, :kept], np.triu(upper[:kept]))


def _cond(matrix: Any) -> Any:
    singular = linalg.singular_values(matrix)
    return singular[..., 0] / singular[..., -1]


def _lstsq(matrix: Any, targets: Any, rcond: None = None) -> tuple[Any, ...]:
    matrix, targets = exact(matrix), exact(targets)
    solution, rank = linalg.pinv(matrix) @ targets, linalg.rank(matrix)
    squares = np.atleast_1d(((matrix @ solution - targets) ** 2).sum(axis=0))
    has_residuals = rank == matrix.shape[1] < matrix.shape[0]
    return solution, squares if has_residuals else squares[:0], rank, linalg.singular_values(matrix)


def _rank(matrix: Any, tol: Any = None) -> Any:
    if tol is None:
        return linalg.rank(matrix)
    return np.count_nonzero(linalg.singular_values(matrix) > tol, axis=-1)


def _cholesky(matrix: Any, lower: bool) -> Any:
    factor = linalg.per_matrix(elimination.cholesky, matrix)
    return factor if lower else factor.mT


_SHARED: dict[str, Callable[..., Any]] = {
    "det": linalg.det,
    "inv": linalg.inv,
    "pinv": linalg.pinv,
    "solve": linalg.solve,
    "norm": _norm,
    "eigvalsh": linalg.eigenvalues,
    "eigvals": partial(linalg.per_matrix, spectra.general_eigenvalues),
    "eig": _eig,
    "eigh": _eigh,
    "svd": _svd,
    "svdvals": linalg.singular_values,
}

NUMPY: dict[str, Callable[..., Any]] = _SHARED | {
    "slogdet": _slogdet,
    "matrix_rank": _rank,
    "matrix_power": _matrix_power,
    "multi_dot": lambda matrices: reduce(partial(operate, "matmul"), matrices),
    "cholesky": partial(_cholesky, lower=True),
    "cond": _cond,
    "lstsq": _lstsq,
    "qr": _qr,
}

SCIPY: dict[str, Callable[..., Any]] = _SHARED | {
    "expm": linalg.expm,
    "sqrtm": linalg.sqrtm,
    "logm": partial(linalg.per_matrix, partial(spectra.matrix_function, log)),
    "cholesky": lambda matrix, lower=False: _cholesky(matrix, lower),
}
