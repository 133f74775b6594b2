"""Stand-ins for `scipy.linalg`, whose parameters often differ from those of NumPy's namesakes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg

from theorycheck.arithmetic import eigenvectors, elimination, linalg, spectra
from theorycheck.arithmetic.arrays import Array, exact, to_float
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile import for_linalg
from theorycheck.arithmetic.recompile.adapters import Function, moving
from theorycheck.arithmetic.recompile.for_linalg import from_triangle, one_matrix
from theorycheck.arithmetic.recompile.for_ufuncs import ON_ENTRIES
from theorycheck.arithmetic.recompile.kinds import holds_reals
from theorycheck.arithmetic.scalar import Exact


def _of_eigenvalues(function: Callable[[Exact], Any]) -> Function:
    """The matrix function that applies `function` to each eigenvalue."""

    def real_valued(value: Exact) -> Any:
        if (image := function(value)).is_undefined and value < 0:
            raise Uncertifiable("this function of a matrix with a negative eigenvalue is complex")
        return image

    return lambda A: linalg.per_matrix(lambda M: spectra.matrix_function(real_valued, M), A)


def _fractional_matrix_power(A: Any, t: Any) -> Any:
    if exact(t).is_integer():
        return for_linalg.matrix_power(A, int(t))
    return _of_eigenvalues(lambda value: value**t)(A)


def _solve(a: Any, b: Any, *, assume_a: str | None = None) -> Any:
    if assume_a not in (None, "gen", "general", "sym", "symmetric", "pos", "positive definite"):
        raise TypeError(f"it cannot assume {assume_a!r}")
    matrix = one_matrix(a)
    if assume_a and not assume_a.startswith("gen"):
        matrix = from_triangle(matrix, lower=False)
    if assume_a and assume_a.startswith("pos"):
        elimination.cholesky(matrix)  # Raises unless it is positive definite.
    return linalg.solve(matrix, exact(b))


def _solve_triangular(a: Any, b: Any, *, lower: bool = False) -> Any:
    return linalg.solve(exact((np.tril if lower else np.triu)(one_matrix(a))), exact(b))


def _solve_sylvester(a: Any, b: Any, q: Any) -> Array:
    """X with A X + X B = Q."""
    a, b, q = map(one_matrix, (a, b, q))
    eye = elimination.identity
    system = np.kron(a, eye(len(b))) + np.kron(eye(len(a)), b.T)
    return linalg.solve(system, q.ravel()).reshape(q.shape)


def _solve_discrete_lyapunov(a: Any, q: Any) -> Array:
    """X with X = A X A' + Q."""
    a, q = one_matrix(a), one_matrix(q)
    return linalg.solve(elimination.identity(a.size) - np.kron(a, a), q.ravel()).reshape(q.shape)


def _pinv(a: Any, *, atol: Any = 0, rtol: Any = 0) -> Any:
    return for_linalg.truncated_inverse(one_matrix(a), rtol or 0, atol or 0)[0]


def _lstsq(a: Any, b: Any, cond: Any = None) -> tuple[Any, ...]:
    solution, residuals, rank, singular = for_linalg.lstsq(a, b, cond)
    is_one_number = np.ndim(b) == 1 and len(residuals) == 1
    return solution, residuals[0] if is_one_number else residuals, int(rank), singular


def _eigh(a: Any, *, lower: bool | None = None, eigvals_only: bool = False) -> Any:
    matrix = from_triangle(one_matrix(a), lower)
    if eigvals_only:
        return spectra.eigenvalues(matrix)
    guide = scipy.linalg.eigh(to_float(matrix), lower=lower is None or lower)[1]
    return eigenvectors.eigh(matrix, guide)


def _svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    found = for_linalg.svd(one_matrix(a), full_matrices, compute_uv)
    return tuple(found) if compute_uv else found


def _qr(a: Any, *, mode: str = "full") -> tuple[Array, ...]:
    if mode not in ("full", "economic"):
        raise TypeError(f"it has no mode {mode!r}")
    return tuple(for_linalg.qr(a, "complete" if mode == "full" else "reduced"))


def _norm(a: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    size = for_linalg.norm(a, ord, axis, keepdims)
    # These SciPy hands to BLAS or LAPACK, which give Python's floats.
    orders = {1: (None, 2), 2: (1, np.inf)}.get(np.ndim(a), ())
    is_python = holds_reals(a) and axis is None and not keepdims and ord in orders
    return size.as_python() if is_python else size


_MOVING = ("block_diag", "circulant", "hankel", "toeplitz")
_OF_EIGENVALUES = ("sqrt", "log", "sin", "cos", "sinh", "cosh", "tanh")

STANDINS: dict[str, Function] = {
    **{name: moving(getattr(scipy.linalg, name)) for name in _MOVING},
    **{name: for_linalg.STANDINS[name] for name in ("det", "inv", "eigvals")},
    **{f"{name}m": _of_eigenvalues(ON_ENTRIES[name]) for name in _OF_EIGENVALUES},
    "expm": lambda A: linalg.expm(exact(A)),
    "fractional_matrix_power": _fractional_matrix_power,
    "solve": _solve,
    "solve_triangular": _solve_triangular,
    "solve_sylvester": _solve_sylvester,
    "solve_continuous_lyapunov": lambda a, q: _solve_sylvester(a, one_matrix(a).T, q),
    "solve_discrete_lyapunov": _solve_discrete_lyapunov,
    "pinv": _pinv,
    "lstsq": _lstsq,
    "norm": _norm,
    "eig": lambda a: tuple(for_linalg.eig(a)),
    "eigh": _eigh,
    "eigvalsh": lambda a, *, lower=None: _eigh(a, lower=lower, eigvals_only=True),
    "svd": _svd,
    "svdvals": lambda a: linalg.singular_values(exact(a)),
    "cholesky": lambda a, lower=False: for_linalg.cholesky(a, upper=not lower),
    "qr": _qr,
}
