"""Any point of a domain, as unknown numbers, and the guards that say what is known of it."""

from itertools import combinations
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Exact, exact
from theorycheck.arithmetic.arrays import read_float
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.unknowns.paths import Path
from theorycheck.arithmetic.unknowns.terms import as_term, unknown
from theorycheck.claims.domains import PSD, Ball, Real, Simplex, Symmetric
from theorycheck.claims.relations import Rejected, Sides
from theorycheck.claims.space import Instance, Space
from theorycheck.claims.variables import ArrayDomain
from theorycheck.decide.entries import exact_sides


def require_order(path: Path, small: Exact, large: Exact, is_strict: bool = False) -> None:
    """Keep to the points at which small <= large, or small < large."""
    if small.is_symbolic or large.is_symbolic:
        path.require(as_term((large - small).value), is_strict)
    elif not (small < large if is_strict else small <= large):
        raise Rejected


def require_relation(path: Path, relation: Sides) -> None:
    lhs, rhs = exact_sides(relation)
    for pair in zip(lhs.flat, rhs.flat, strict=True):
        small, large = pair[::-1] if relation.is_reversed else pair
        require_order(path, small, large, relation.is_strict)
        if relation.comparison == "==":
            require_order(path, large, small)


def ends_of(domain: Real) -> list[Exact]:
    return [read_float(x) if isinstance(x, float) else exact(x) for x in (domain.low, domain.high)]


def _unknowns(path: Path, shape: tuple[int, ...], low: float, high: float) -> Array:
    terms = [unknown(low, high) for _ in np.ndindex(shape)]
    path.variables += terms
    return np.array([Exact(term) for term in terms]).reshape(shape)


def _reals(path: Path, domain: Real, shape: tuple[int, ...]) -> Array:
    low, high = ends_of(domain)
    span = as_term(low.value).span.low, as_term(high.value).span.high
    numbers = _unknowns(path, shape, *span)
    for x in numbers.flat:
        require_order(path, low, x, domain.open_low)
        require_order(path, x, high, domain.open_high)
    return numbers


def _matrices(path: Path, shape: tuple[int, ...], is_psd: bool) -> Array:
    """Minors of order 3 and more are left out, which only lets in more matrices."""
    matrices: Array = np.empty(shape, dtype=object)
    for M in matrices.reshape(-1, *shape[-2:]):
        np.fill_diagonal(M, _unknowns(path, shape[-1:], 0 if is_psd else -1, 1))
        for i, j in combinations(range(len(M)), 2):
            M[i, j] = M[j, i] = _unknowns(path, (), -1, 1)[()]
            if is_psd:
                require_order(path, M[i, j] ** 2, M[i, i] * M[j, j])
    return matrices


def _any_member(path: Path, domain: ArrayDomain, shape: tuple[int, ...]) -> Any:
    # A subclass may stand for another set.
    if type(domain) is Real:
        return _reals(path, domain, shape)
    if type(domain) in (Symmetric, PSD):
        return _matrices(path, shape, type(domain) is PSD)
    if type(domain) not in (Simplex, Ball):
        raise Uncertifiable(f"a {type(domain).__name__} cannot be cut into boxes")
    is_ball = type(domain) is Ball
    vectors = _unknowns(path, shape, -1 if is_ball else 0, 1)
    for vector in vectors.reshape(-1, shape[-1]):
        (path.balls if is_ball else path.simplices).append([x.value for x in vector])
        if is_ball:
            require_order(path, vector.dot(vector), exact(1))
    return vectors


def any_point(path: Path, space: Space, case: Instance) -> Instance:
    """The case, which gives the sizes and indices, with unknowns for every other variable."""
    return case | {
        name: _any_member(path, domain, space.shape(name, case))
        for name, domain in space.arrays.items()
        if domain.is_continuous
    }
