"""Linear algebra that works in every arithmetic. Leading axes are a stack of matrices."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from theorycheck.arithmetic import elimination, spectra
from theorycheck.arithmetic.arrays import Array, Number, exact, to_float, wants_exact
from theorycheck.arithmetic.functions import exact_maximum, exact_minimum, log

#: In floats, singular values below this share of the largest count as zero.
_FLOAT_RANK_TOLERANCE = 1e-13


def per_matrix(function: Callable[[Array], Any], matrices: Any) -> Any:
    """Apply an exact function of one matrix to each matrix of a stack (..., m, n)."""
    stack = np.asarray(exact(matrices))
    if stack.ndim < 2:
        raise np.linalg.LinAlgError(f"a matrix is needed, not an array of shape {stack.shape}")
    if stack.ndim == 2:
        return function(stack)
    return np.array([per_matrix(function, inner) for inner in stack])


def _dispatch(in_exact: Callable[[Array], Any], in_floats: Callable[[Any], Any], M: Any) -> Any:
    return per_matrix(in_exact, M) if wants_exact(M) else in_floats(to_float(M))


def det(M: Number) -> Number:
    return _dispatch(elimination.det, np.linalg.det, M)


def _float_logdet(M: Array) -> Number:
    sign, magnitude = np.linalg.slogdet(M)
    return np.where(sign < 0, np.nan, magnitude)[()]


def logdet(M: Number) -> Number:
    return _dispatch(lambda matrix: log(elimination.det(matrix)), _float_logdet, M)


def inv(M: Number) -> Array:
    return np.asarray(_dispatch(elimination.inv, np.linalg.inv, M))


def solve(M: Number, b: Number) -> Array:
    """x with M x = b, for b of shape (n,) or (..., n, k)."""
    if not wants_exact(M, b):
        return np.linalg.solve(to_float(M), to_float(b))
    if np.ndim(M) == 2 and np.ndim(b) <= 2:
        return elimination.solve(exact(M), exact(b))
    return np.asarray(inv(exact(M)) @ exact(b))


def pinv(M: Number) -> Array:
    def in_floats(matrix: Array) -> Array:
        return np.linalg.pinv(matrix, rtol=_FLOAT_RANK_TOLERANCE)

    return np.asarray(_dispatch(elimination.pinv, in_floats, M))


def rank(M: Number) -> Any:
    def in_floats(matrix: Array) -> Any:
        return np.linalg.matrix_rank(matrix, rtol=_FLOAT_RANK_TOLERANCE)

    return _dispatch(elimination.rank, in_floats, M)


def singular_values(M: Number) -> Array:
    """Descending."""
    return np.asarray(_dispatch(spectra.singular_values, np.linalg.svdvals, M))


def sigma_min(M: Number) -> Number:
    """The least |M x| over unit vectors x, so 0 without full column rank."""
    smallest = singular_values(M)[..., -1][()]
    rows, columns = np.shape(M)[-2:]
    return smallest if rows >= columns else 0 * smallest


def eigenvalues(M: Number) -> Array:
    """The eigenvalues of a symmetric matrix, ascending."""
    return np.asarray(_dispatch(spectra.eigenvalues, np.linalg.eigvalsh, M))


def _looks_symmetric(M: Array) -> bool:
    return not np.abs(M - M.mT).max() > 1e-9 * np.abs(M).max()


def eig_min(M: Number) -> Number:
    """The smallest eigenvalue; the smallest real part, if the matrix is not symmetric."""

    def in_exact(matrix: Array) -> Number:
        if spectra.is_symmetric(matrix):
            return spectra.eigenvalues(matrix)[0]
        return exact_minimum.reduce([x.real for x in spectra.general_eigenvalues(matrix)])

    def in_floats(matrix: Array) -> Number:
        spectrum = np.linalg.eigvalsh if _looks_symmetric(matrix) else np.linalg.eigvals
        return spectrum(matrix).real.min(axis=-1)

    return _dispatch(in_exact, in_floats, M)


def expm(M: Number) -> Array:
    from scipy.linalg import expm as in_floats

    return np.asarray(_dispatch(spectra.expm, in_floats, M))


def _float_sqrtm(M: Array) -> Array:
    if not _looks_symmetric(M):
        raise ValueError("sqrtm needs a symmetric matrix")
    spectrum, vectors = np.linalg.eigh(M)
    # Rounding leaves a zero eigenvalue near 1e-16, whose root would be a visible 1e-8.
    noise = 1e-14 * np.abs(spectrum).max(axis=-1, keepdims=True)
    roots = np.sqrt(np.where(np.abs(spectrum) <= noise, 0, spectrum))
    return np.asarray((vectors * roots[..., None, :]) @ vectors.mT)


def sqrtm(M: Number) -> Array:
    """The positive semidefinite square root of a positive semidefinite matrix."""
    return np.asarray(_dispatch(spectra.sqrtm, _float_sqrtm, M))


def norm(x: Number, ord: Any = 2, axis: int | tuple[int, int] | None = None) -> Number:
    """A vector's p-norm, or a matrix's operator norm; also "fro" and "nuc", as in NumPy."""
    if np.ndim(x) == 0:
        return abs(exact(x) if wants_exact(x) else x)
    if not wants_exact(x):
        return np.linalg.norm(to_float(x), ord, axis)
    x = exact(x)
    axes = tuple(range(x.ndim)) if axis is None else tuple(np.atleast_1d(axis))
    x = np.moveaxis(x, axes, range(-len(axes), 0))
    if len(axes) == 1:
        return _vector_norm(x, ord)
    if len(axes) == 2:
        return per_matrix(lambda matrix: _matrix_norm(matrix, ord), x)
    raise ValueError(f"a norm needs a vector or a matrix, not an array of shape {x.shape}")


def _vector_norm(x: Array, ord: Any) -> Number:
    """Over the last axis."""
    order = exact(ord)
    if order == 2:
        return spectra.root_of_square((x * x).sum(axis=-1))
    if order == 0:
        return exact(np.count_nonzero(x != 0, axis=-1))
    if not order.is_finite:
        return (exact_maximum if order > 0 else exact_minimum).reduce(abs(x), axis=-1)
    return (abs(x) ** order).sum(axis=-1) ** (1 / order)


def _matrix_norm(matrix: Array, ord: Any) -> Number:
    if ord == "fro":
        return _vector_norm(matrix.ravel(), 2)
    if ord == "nuc":
        return spectra.singular_values(matrix).sum()
    order = exact(ord)
    if abs(order) == 2:
        return spectra.singular_values(matrix)[0 if order > 0 else -1]
    if abs(order) not in (1, math.inf):
        raise ValueError(f"{ord} is not the order of a matrix norm")
    sums = abs(matrix).sum(axis=0 if abs(order) == 1 else 1)
    return (exact_maximum if order > 0 else exact_minimum).reduce(sums)
