"""Eigenvalues and matrix functions in exact arithmetic, on object arrays of `Exact`."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from flint import acb_mat, arb, arb_mat, ctx

from theorycheck.arithmetic import elimination, values
from theorycheck.arithmetic.arrays import Array, elementwise, exact, to_float
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.mode import Uncertifiable, Undecided, Undefined, replaceable
from theorycheck.arithmetic.scalar import Exact, derive

#: Past this order the characteristic polynomial is slow, and a checked float answer stands in.
LARGEST_FACTORED = 40

root_of_square = elementwise(Exact.root_of_square)


def require_numbers(matrix: Array) -> None:
    if any(entry.is_symbolic for entry in matrix.flat):
        raise Uncertifiable(
            "a matrix that depends on k, or varies under an integral, has no eigenvalues here; "
            "use tc.psd"
        )
    if not all(entry.is_finite for entry in matrix.flat):
        raise Undefined("a matrix has an infinite or undefined entry")


def is_symmetric(matrix: Array) -> bool:
    """Whether the matrix equals its transpose, as far as its balls can tell."""
    elimination.require_square(matrix)
    require_numbers(matrix)
    gaps = (
        values.subtract(a.value, b.value) for a, b in zip(matrix.flat, matrix.T.flat, strict=True)
    )
    return all(gap.contains(0) if type(gap) is arb else gap == 0 for gap in gaps)


def _roots(matrix: Any) -> list[tuple[Any, Any]]:
    """(real part, imaginary part) of a rational matrix's eigenvalues; rational ones stay so."""
    roots = []
    for factor, multiplicity in matrix.charpoly().factor()[1]:
        if factor.degree() == 1:
            simple = [(-factor[0] / factor[1], arb(0))]
        elif factor.degree() == 2 and (gap := 4 * factor[0] * factor[2] - factor[1] ** 2) > 0:
            real, imag = -factor[1] / (2 * factor[2]), values.sqrt(gap) / (2 * factor[2])
            simple = [(real, imag), (real, -imag)]
        else:
            simple = [(root.real, root.imag) for root, _ in factor.complex_roots()]
        roots += [root for root in simple for _ in range(multiplicity)]
    return sorted(roots, key=lambda root: values.midpoint(root[0]))


def _balls(matrix: Array) -> Any:
    return arb_mat([[arb(entry.value) for entry in row] for row in matrix])


def _size(matrix: Any) -> arb:
    """An upper bound on the operator norm of a ball matrix."""
    return sum((entry.abs_upper() ** 2 for entry in matrix.entries()), arb(0)).sqrt().upper()


def _approximate_eigh(matrix: Array) -> tuple[list[arb], Any]:
    """Eigenvalues and a matrix of eigenvectors, with no guarantee."""
    if len(matrix) > LARGEST_FACTORED:
        estimates, vectors = np.linalg.eigh(to_float(matrix))
        return [arb(value) for value in estimates.tolist()], arb_mat(vectors.tolist())
    import mpmath

    with mpmath.workprec(ctx.prec):
        centres = [[mpmath.mpf(arb(entry.value).mid()) for entry in row] for row in matrix]
        spectrum, basis = mpmath.eigsy(mpmath.matrix(centres))
        return [arb(value) for value in spectrum], arb_mat(basis.tolist())


def _enclosed_eigenvalues(matrix: Array) -> list[arb]:
    """Enclosures from M = V D V' + E, by the inequalities of Weyl and Ostrowski."""
    (estimates, basis), n = _approximate_eigh(matrix), len(matrix)
    diagonal = arb_mat([[estimates[i] * int(i == j) for j in range(n)] for i in range(n)])
    residual = _size(_balls(matrix) - basis * diagonal * basis.transpose())
    skew = _size(basis.transpose() * basis - arb_mat(np.eye(n).tolist()))
    return [value * arb(1, skew) + arb(0, residual) for value in sorted(estimates)]


@replaceable
def eigenvalues(matrix: Array) -> Array:
    """The eigenvalues of a symmetric (n, n) matrix, ascending, shape (n,)."""
    if not is_symmetric(matrix):
        raise Uncertifiable("the matrix is not symmetric; use np.linalg.eigvals")
    matrix, n = elimination.as_lapack_sees(matrix), len(matrix)
    if n == 1:
        return np.asarray(matrix[0].copy())
    if n <= LARGEST_FACTORED and all(entry.is_rational for entry in matrix.flat):
        found = [real for real, _ in _roots(elimination.rational_matrix(matrix))]
    else:
        found = _enclosed_eigenvalues(matrix)
    entries = tuple(matrix.flat)
    return np.array([derive(value, "eigenvalue", i, entries) for i, value in enumerate(found)])


def _isolated_roots(matrix: Array) -> list[tuple[Any, Any]]:
    """(real part, imaginary part) of the eigenvalues of a matrix of balls, if all are simple."""
    failure = Undecided("the eigenvalues of a matrix that is not symmetric are too close together")
    try:
        roots = acb_mat(_balls(matrix)).eig()
    except ValueError:
        raise failure from None
    # Each ball holds one eigenvalue. If its mirror image meets no other, that one is real.
    for root in roots:
        if root.imag.contains(0) and sum(map(root.conjugate().overlaps, roots)) > 1:
            raise failure
    upper = [(root.real, root.imag) for root in roots if root.imag > 0]
    real = [(root.real, arb(0)) for root in roots if root.imag.contains(0)]
    return sorted(real + upper, key=lambda root: values.midpoint(root[0]))


@replaceable
def general_eigenvalues(matrix: Array) -> Array:
    """The eigenvalues of any square matrix, as `Exact` or `Complex`, by rising real part."""
    if is_symmetric(matrix):
        return eigenvalues(matrix)
    matrix = elimination.as_lapack_sees(matrix)
    if all(entry.is_rational for entry in matrix.flat):
        roots = _roots(elimination.rational_matrix(matrix))
    else:
        roots = _isolated_roots(matrix)
    found: list[Any] = []
    for real, imag in roots:
        x, y = (derive(part, "eigenvalue of a non-symmetric matrix") for part in (real, imag))
        if imag == 0:
            found.append(x)
        elif imag > 0:
            upper = Complex(x, y)
            found += [upper, upper.conjugate()]
    return np.array(found)


@replaceable
def singular_values(matrix: Array) -> Array:
    """Descending, shape (min(m, n),)."""
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    return np.asarray(root_of_square(eigenvalues(elimination.product(tall.T, tall)))[::-1])


def eigenspaces(matrix: Array) -> list[tuple[Exact, int, Array]]:
    """(eigenvalue, multiplicity, projector) for each distinct eigenvalue, ascending."""
    spectrum = general_eigenvalues(matrix)
    is_real = not any(isinstance(value, Complex) for value in spectrum)
    if not is_symmetric(matrix) and not (is_real and (spectrum[1:] != spectrum[:-1]).all()):
        raise Uncertifiable(
            "eigenvectors and matrix functions need a matrix that is symmetric or has distinct "
            "real eigenvalues; use np.linalg.eigvals or np.linalg.solve"
        )
    groups = [[spectrum[0]]]
    for previous, value in pairwise(spectrum):
        if value == previous:
            groups[-1].append(value)
        else:
            groups.append([value])
    identity, spaces = elimination.identity(len(matrix)), []
    for group in groups:
        projector = identity
        for other in groups:
            if other is not group:
                projector = projector @ (matrix - other[0] * identity) / (group[0] - other[0])
        spaces.append((group[0], len(group), projector))
    return spaces


@replaceable
def matrix_function(function: Callable[[Exact], Any], matrix: Array) -> Array:
    """Apply a function to the eigenvalues."""
    return np.asarray(sum(function(value) * space for value, _, space in eigenspaces(matrix)))


def sqrtm(matrix: Array) -> Array:
    if not is_symmetric(matrix):
        raise ValueError("sqrtm needs a symmetric matrix")
    return matrix_function(Exact.sqrt, matrix)


@replaceable
def expm(matrix: Array) -> Array:
    require_numbers(matrix)
    if all(entry.is_rational and entry.value == 0 for entry in matrix.flat):
        return elimination.identity(len(matrix))
    entries = _balls(matrix).exp().entries()
    if not all(entry.is_finite() for entry in entries):
        raise Undecided("a ball grew too wide")
    return np.reshape(exact([derive(entry, "expm") for entry in entries]), matrix.shape)
