"""Pairs that nearly agree: a second array, model or policy that is the first, slightly changed.

Bounds on a difference fail where it is small, and two independent draws never are close.
"""

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Layout, Slot

Noise = np.random.Generator


def siblings(layout: Layout, slot: Slot) -> list[Slot]:
    """The earlier arrays of its kind and shape, or those of them that are the same part."""
    alike = [
        other
        for other in layout.slots[: layout.slots.index(slot)]
        if other.shape == slot.shape and type(other.domain) is type(slot.domain)
    ]
    part = slot.path.partition(".")[2]
    return [other for other in alike if other.path.partition(".")[2] == part] or alike


def _renamed(noise: Noise, arrays: Array, order: Array) -> Array:
    """(batch, *shape), with the axes that have the order's length in that order: all, or some."""
    axes = [axis for axis in range(1, arrays.ndim) if arrays.shape[axis] == len(order)]
    for axis in axes if noise.random() < 0.5 else [a for a in axes if noise.random() < 0.6]:
        arrays = arrays.take(order, axis)
    return arrays


def _changed(noise: Noise, copies: Array, own: Array) -> Array:
    """Move one entry, one row or all of (batch, *shape) part of the way to the own draw."""
    count, length = len(copies), copies.shape[-1] if copies.ndim > 1 else 1
    entries = np.arange(copies[0].size)
    picked, kind = noise.choice(entries, (count, 1)), noise.integers(5, size=(count, 1))
    # The other kinds leave this array as it is, for another one to differ.
    is_moved = (kind == 0) & (entries == picked)
    is_moved |= (kind == 1) & (entries // length == picked // length) | (kind == 2)
    shares = 0.1 ** (noise.choice([0, 1, 3, 6], (count, 1)) * noise.random((count, 1)))
    # Scaling keeps a rare event rare, and a zero zero.
    targets = np.where(noise.random((count, 1)) < 0.3, 0, own.reshape(count, -1))
    flat = copies.reshape(count, -1)
    return np.asarray(flat + is_moved * shares * (targets - flat))


def paired(noise: Noise, layout: Layout, cubes: Array, share: float = 0.4) -> Array:
    """Turn about this share of (batch, dimension) points into pairs, in place."""
    followers = [(slot, alike) for slot in layout.slots if (alike := siblings(layout, slot))]
    chosen = np.flatnonzero(noise.random(len(cubes)) < share * bool(followers))
    lengths = [n for slot, _ in followers for n in slot.shape if n > 1]
    for rows in np.array_split(chosen, min(len(chosen), 4)) if len(chosen) else []:
        is_renaming = lengths and noise.random() < 0.3
        order = noise.permutation(noise.choice(lengths)) if is_renaming else np.arange(0)
        for slot, alike in followers:
            if noise.random() < 0.85:
                leader = alike[0 if noise.random() < 0.6 else noise.integers(len(alike))]
                copies = _renamed(noise, cubes[rows, leader.span].reshape(-1, *slot.shape), order)
                cubes[rows, slot.span] = _changed(noise, copies, cubes[rows, slot.span])
    return cubes
