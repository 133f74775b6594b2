"""Batches of graded points. Real counterexamples have exact zeros, and span many powers of ten."""

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Layout, Slot
from theorycheck.search.pairs import Noise, paired

#: (batch, *shape of one array).
Shape = tuple[int, ...]


def _each(noise: Noise, shape: Shape, options: list[float]) -> Array:
    """One of the options for each array of the batch, ready to broadcast."""
    chosen = noise.integers(len(options), size=(shape[0],) + (1,) * (len(shape) - 1))
    return np.array(options)[chosen]


def _along(noise: Noise, shape: Shape, axis: int) -> Array:
    """Uniform numbers that vary along one axis of each array."""
    return noise.random([n if i in (0, axis) else 1 for i, n in enumerate(shape)])


def _entries(noise: Noise, shape: Shape) -> Array:
    """Uniform, positive, or of size 1; some matrices of low rank, and some orthogonal."""
    entries, kind = noise.uniform(-1, 1, shape), _each(noise, shape, [0, 0, 0, 1, 2, 3])
    entries = np.where(kind == 1, abs(entries), np.where(kind == 2, np.sign(entries), entries))
    entries = np.where(kind == 3, np.round(2 * entries) / 2, entries)
    if len(shape) > 2 and min(shape[-2:]) > 1:
        few = noise.random(shape[0]) < 0.12
        left, _, right = np.linalg.svd(entries[few], full_matrices=False)
        kept = np.arange(min(shape[-2:])) < _each(noise, left.shape, [1, 2, np.inf, np.inf])
        entries[few] = (left * kept) @ right
    return entries


def _support(noise: Noise, shape: Shape) -> Array:
    """Every entry, a random share of them, one in each row, or the first few columns."""
    draws, kind = noise.random(shape), _each(noise, shape, [0, 0, 0, 0, 1, 1, 2, 2, 3])
    is_kept = draws >= (kind == 1) * _each(noise, shape, [0.3, 0.5, 0.7])
    if len(shape) > 2:
        is_kept &= (kind != 2) | (draws == draws.max(axis=-1, keepdims=True))
        is_kept &= (kind != 3) | (np.arange(shape[-1]) < _each(noise, shape, [1, 2]))
    return np.asarray(is_kept)


def _envelope(noise: Noise, shape: Shape) -> Array:
    """Scales for the rows, the columns or the single entries: spread out, or on two levels."""
    decades = _each(noise, shape, [0, 0, 1, 2, 2, 3, 5])
    has_two_levels = _each(noise, shape, [0, 1]) == 1
    envelope = np.ones(shape)
    for axis in range(1, len(shape)):
        draws = _along(noise, shape, axis)
        depths = np.where(has_two_levels, draws > 0.4, draws)
        depths -= depths.min(axis=axis, keepdims=True)
        envelope *= 0.1 ** (decades * depths * _each(noise, shape, [0, 1]))
    if len(shape) > 2:
        few = noise.random(shape[0]) < 0.2
        envelope[few] *= 0.1 ** (decades[few] * noise.random(envelope[few].shape))
    return envelope


def _parameters(noise: Noise, count: int) -> Array:
    """Single numbers: anywhere, at an end, or close to one."""
    kind, uniform = noise.integers(8, size=count), noise.random(count)
    tiny = 0.1 ** (uniform * noise.choice([2, 4, 9], count))
    size = np.choose(
        kind, [uniform, uniform, uniform, tiny, tiny, 1 - tiny, 1 - tiny, uniform > 0.4]
    )
    return np.asarray(np.where(noise.random(count) < 0.6, size, -size))


def _arrays(noise: Noise, shape: Shape) -> Array:
    """Drawing is slow, so a large batch combines factors from small pools."""
    count, *own = shape
    pooled = min(count, 48 + count // 16)
    arrays = np.ones(shape)
    for factor in (_entries, _support, _envelope):
        pool = factor(noise, (pooled, *own))
        arrays *= pool if pooled == count else pool.take(noise.integers(pooled, size=count), 0)
    return arrays


def _coordinates(noise: Noise, slot: Slot, count: int) -> Array:
    """(count, size of the slot)."""
    shape = (count, *slot.shape)
    pattern = _arrays(noise, shape) if slot.shape else _parameters(noise, count)
    if slot.domain.unit < 1:
        # A wide range is also searched as the narrow ones inside it would be.
        pattern *= slot.domain.unit ** (3 * _along(noise, shape, 0) - 1).clip(0, 1)
    return slot.domain.place(pattern).reshape(count, -1)


def graded(noise: Noise, layout: Layout, count: int) -> Array:
    """(count, dimension)."""
    cubes = np.empty((count, layout.dimension))
    for slot in layout.slots:
        cubes[:, slot.span] = _coordinates(noise, slot, count)
    return paired(noise, layout, cubes.clip(0, 1, out=cubes))
