"""Plainer arrays to try in the place of a given one. All of it is in floats."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array, exact_mode, to_float
from theorycheck.claims.domains import PSD, Ball, Index, Real, Simplex, Symmetric
from theorycheck.claims.reals import Between
from theorycheck.claims.variables import ArrayDomain, Sizes
from theorycheck.claims.witnesses import faithfully

#: A length n -> (n,) entries.
Formula = Callable[[int], Array]
FloatRounding = Callable[[Array], Array]

_SLACK = 1e-15
#: Of any other domain, only its own `snap` can make a member.
_KNOWN = (Real, Between, Index, Simplex, Ball, Symmetric, PSD)


def _on_grid(denominator: int, values: Array) -> Array:
    return np.asarray(np.round(values * denominator) / denominator)


def _to_digits(digits: int, values: Array) -> Array:
    rounded = [float(f"{x:.{digits - 1}e}") for x in np.ravel(values).tolist()]
    return np.reshape(rounded, np.shape(values))


def _to_powers_of_ten(values: Array) -> Array:
    exponents = np.round(np.log10(np.maximum(abs(values), 1e-300)))
    return _to_digits(1, np.sign(values) * 10.0**exponents)


COARSE: list[FloatRounding] = [
    *(partial(_on_grid, denominator) for denominator in (1, 2, 3, 4, 5, 10)),
    _to_powers_of_ten,
    partial(_to_digits, 1),
]
FINE: list[FloatRounding] = [
    *(partial(_on_grid, n) for n in (6, 8, 12, 16, 20, 25, 30, 40, 50, 100, 200, 1000, 10_000)),
    *(partial(_to_digits, digits) for digits in (2, 3, 4, 6, 9)),
]


def members(domain: ArrayDomain, values: Array, sizes: Sizes) -> Iterator[Array]:
    """The array, mended if it can be, so that the claim never runs outside its domain."""
    values = np.asarray(values + 0.0)
    if type(domain) not in _KNOWN or not np.isfinite(values).all():
        return
    if isinstance(domain, Between):
        yield values  # `Claim.run` holds it to its bounds.
    elif isinstance(domain, Real | Index):
        ends = domain.decode(np.array([0.0, 1.0]), sizes)
        is_whole = domain.is_continuous or (values == values.round()).all()
        if is_whole and ends[0] <= values.min() and values.max() <= ends[1]:
            yield values
    elif isinstance(domain, Simplex):
        yield from _laws(values) if values.min() >= 0 else ()
    elif isinstance(domain, Ball):
        if (values * values).sum(axis=-1).max() <= 1 + _SLACK:
            yield values
    elif isinstance(domain, Symmetric) and abs(values).max() <= 1 and (values == values.mT).all():
        least = np.linalg.eigvalsh(values).min() if isinstance(domain, PSD) else 0
        if least >= -_SLACK:
            yield values


def _laws(weights: Array) -> Iterator[Array]:
    """Rows that do not sum to 1 are rescaled, or else their largest entry makes up for it."""
    totals = weights.sum(axis=-1, keepdims=True)
    is_off = abs(totals - 1) > _SLACK
    if not is_off.any():
        yield weights
        return
    filled = weights + (totals == 0)
    yield np.where(is_off, filled / filled.sum(axis=-1, keepdims=True), weights)
    if totals.min() > 0 and totals.max() < 2:
        is_mended = is_off & (_spikes(weights) > 0)
        mended = np.where(is_mended, np.round(weights + 1 - totals, 15), weights)
        yield from [mended] if mended.min() >= 0 else []


def _spikes(values: Array) -> Array:
    """The sign of each row's largest entry in its place, and 0 elsewhere."""
    is_largest = np.arange(values.shape[-1]) == abs(values).argmax(axis=-1)[..., None]
    return np.asarray(np.sign(values) * is_largest)


def _scaled(domain: ArrayDomain, values: Array) -> Array:
    """With a largest entry of 1. Many claims are homogeneous, and a law is its weights."""
    axis = -1 if isinstance(domain, Simplex) else None
    return np.asarray(values / np.maximum(abs(values).max(axis=axis, keepdims=True), 1e-300))


def _on_sphere(vectors: Array, rounding: FloatRounding) -> Array:
    """Rational unit vectors, by stereographic projection. Shorter rows are only rounded."""
    pole = _spikes(vectors)
    plane = rounding(vectors * (pole == 0) / (1 + abs(vectors).max(axis=-1, keepdims=True)))
    square = (plane * plane).sum(axis=-1, keepdims=True)
    is_long = (rounding(vectors) ** 2).sum(axis=-1, keepdims=True) > 1
    return np.where(is_long, (2 * plane + pole * (1 - square)) / (1 + square), rounding(vectors))


def _triangular_factors(matrices: Array) -> Array:
    """(..., d, d) -> F with F F' the matrix, by Cholesky's steps from the largest pivot."""
    columns, rest = [], matrices
    for _ in range(matrices.shape[-1]):
        diagonal = np.diagonal(rest, axis1=-2, axis2=-1)
        pivot = diagonal.max(axis=-1, keepdims=True)
        column = (rest @ abs(_spikes(diagonal))[..., None])[..., 0]
        columns.append(column * (pivot > 1e-13) / np.sqrt(np.maximum(pivot, 1e-13)))
        rest = rest - columns[-1][..., :, None] * columns[-1][..., None, :]
    return np.stack(columns, axis=-1)


def rounded(domain: ArrayDomain, values: Array, rounding: FloatRounding) -> Iterator[Array]:
    """As it is and rescaled, and then in ways that stay within a curved domain."""
    if not domain.is_continuous:
        yield values
        return
    yield rounding(values)
    if values.size > 1:
        yield rounding(_scaled(domain, values))
    if isinstance(domain, Ball) and values.ndim:
        yield _on_sphere(values, rounding)
    if isinstance(domain, PSD) and values.ndim > 1:
        for matrices in (_scaled(domain, values), values):
            factors = rounding(_triangular_factors(matrices))
            products = _to_digits(15, np.round(factors @ factors.mT, 15))
            yield products / max(products.max(), 1)


def rounded_members(
    domain: ArrayDomain, values: Array, rounding: FloatRounding, sizes: Sizes
) -> list[Array]:
    if type(domain) in _KNOWN:
        return [x for way in rounded(domain, values, rounding) for x in members(domain, way, sizes)]
    with exact_mode():
        return [np.asarray(to_float(domain.snap(values, lambda x: faithfully(rounding(x)))))]


def constants(domain: ArrayDomain, values: Array, sizes: Sizes) -> Iterator[Array]:
    levels = [0.0, 1.0]
    if isinstance(domain, Real):
        ends = domain.decode(np.array([0.0, 0.5, 1.0]), sizes)
        levels += [0.5, 0.25, 0.1, -1.0, *_to_digits(12, ends), float(_to_digits(1, values.mean()))]
    return (np.full(values.shape, level) for level in levels)


def numbers(x: float) -> Iterator[float]:
    """Round numbers, near and far. A tiny one may do as well at any power of ten."""
    yield from (0.0, 1.0, -1.0, 2.0, 10.0, 0.5, 1 / 3, 0.25, 0.2, 0.75, 2 / 3)
    yield from (float(rounding(np.array(x))) for rounding in COARSE + FINE)
    for denominator in (1, 10, 100, 1000):
        # The nearest may lie on the wrong side of a threshold.
        yield from (side(x * denominator) / denominator for side in (math.floor, math.ceil))
    for power in range(1, 13):
        yield from (float(f"1e-{power}"), float("0." + "9" * power))


def _two_levels(values: Array) -> Iterator[Array]:
    """The entries above and below the mean, each at a round level of their own."""
    is_high = values > values.mean()
    if is_high.any() and not is_high.all():
        yield is_high * 1.0
        levels = np.where(is_high, values[is_high].mean(), values[~is_high].mean())
        yield _to_digits(1, levels)
        yield _to_digits(1, levels / abs(levels).max())


def _matrices(values: Array) -> Iterator[Array]:
    """For (..., rows, columns): the identity, a cycle, equal rows, and rank one."""
    rows, columns = values.shape[-2:]
    for shift in (0, 1) if rows == columns else ():
        yield np.broadcast_to(np.roll(np.eye(rows), shift, axis=1), values.shape)
    for row in (0, -1):
        yield np.broadcast_to(values[..., [row], :], values.shape)
    if values.ndim == 2 and values.any():
        i, j = np.unravel_index(abs(values).argmax(), values.shape)
        for denominator in (1, 2):
            left, right = values[:, j] / abs(values[i, j]), values[i] / values[i, j]
            yield np.outer(_on_grid(denominator, left), _on_grid(denominator, right))


def shapes(values: Array) -> Iterator[Array]:
    """Spikes, signs, steps and special matrices that resemble the array."""
    if values.size < 2:
        return
    yield _spikes(values)
    yield _spikes(values.ravel()).reshape(values.shape)
    yield np.sign(values)
    yield from _two_levels(values)
    if values.ndim > 1:
        yield from _matrices(values)
    else:
        yield from (np.sort(values)[::-1], np.sort(values))
        for count in (2, 4, 8) if values.size > 16 else ():
            yield from ((np.arange(values.size) < count) * level for level in (1 / 2, 1 / 4))


def _power_law(power: float, n: int) -> Array:
    values = np.arange(1.0, n + 1) ** -power
    return values if power % 1 == 0 else np.round(values, 2 if n <= 200 else 4)


def _geometric(ratio: float, n: int) -> Array:
    return np.asarray(ratio ** np.arange(n))


def _line(first: float, last: float, n: int) -> Array:
    steps = np.arange(n)
    return np.asarray((first * steps[::-1] + last * steps) / max(n - 1, 1))


def _placed(profile: Formula, scale: float, direction: int, n: int) -> Array:
    return scale * profile(n)[::direction]


def formulas(domain: ArrayDomain, values: Array) -> Iterator[Formula]:
    """Sequences for an array with one long axis, whose ends go the same way as its own."""
    if values.size < 4 or values.size != max(values.shape) or not domain.is_continuous:
        return
    entries = values.ravel()
    half = len(entries) // 2
    direction = 1 if abs(entries[:half]).sum() >= abs(entries[-half:]).sum() else -1
    profiles: list[Formula] = [partial(_power_law, power) for power in (1, 2)]
    profiles += [partial(_geometric, ratio) for ratio in (1 / 2, -1, 1 / 4, 1 / 10)]
    profiles += [partial(_line, 1, 0), partial(_line, 1, -1), lambda n: _line(1, 1 / n, n)]
    scales = [1.0]
    if not isinstance(domain, Simplex):
        # Rescaling would spoil its rounding.
        yield partial(_placed, partial(_power_law, 0.5), 1, direction)
        scales.append(float(_to_digits(1, entries[abs(entries).argmax()])))
    for scale in dict.fromkeys(scales):
        yield from (partial(_placed, profile, scale, direction) for profile in profiles)
