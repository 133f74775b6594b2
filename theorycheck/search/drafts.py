"""The plainer instances to try in the place of the best one so far."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.domains import Symmetric
from theorycheck.claims.space import Instance
from theorycheck.search import legibility, plainer
from theorycheck.search.moves import next_cap
from theorycheck.search.plainer import Formula
from theorycheck.search.work import Work

Changes = dict[str, Array]

_ROUND_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50, 64, 100, 200, 500, 1000)


@dataclass
class Draft:
    sizes: dict[str, int]
    arrays: dict[str, Array]
    #: The arrays that follow a formula, and so can follow it to another length.
    formulas: dict[str, Formula] = field(default_factory=dict)


class Drafter:
    """Whoever reads its steps replaces `best` whenever a draft is better."""

    def __init__(self, work: Work, start: Instance) -> None:
        self.work, self.space, self.domains = work, work.probe.space, work.probe.space.arrays
        arrays = {path: np.array(start[path], dtype=float) for path in self.domains}
        self.best = Draft({name: start[name] for name in self.space.sizes}, arrays)

    def steps(self) -> Iterator[Iterable[Draft]]:
        """Groups of rival drafts, boldest first. Each starts from the best draft of its time."""
        for path in self.domains:
            yield self._patterned(path)
        yield self._rotated()
        for name in self.space.sizes:
            yield self._resized(name)
        for paths in [list(self.domains)] * (len(self.domains) > 1) + [[p] for p in self.domains]:
            yield self._rounded(paths, plainer.COARSE)
            yield self._rounded(paths, plainer.FINE)
        for depth in range(1, max((x.ndim for x in self.best.arrays.values()), default=0) + 1):
            for path, values in self.best.arrays.items():
                for place in np.ndindex(values.shape[:depth]) if depth <= values.ndim else ():
                    yield self._with_block(path, place)
        for path, values in self.best.arrays.items():
            levels = np.unique(values).tolist()
            for level in sorted(levels, key=legibility.of_number, reverse=True):
                yield self._with_level(path, level, levels)

    def _changed(self, changes: Changes, sizes: dict[str, int] | None = None) -> Iterator[Draft]:
        """The best draft with some arrays replaced, if the domains admit them."""
        sizes = sizes or self.best.sizes
        formulas = {path: f for path, f in self.best.formulas.items() if path not in changes}
        options = [list(plainer.members(self.domains[p], x, sizes)) for p, x in changes.items()]
        for choice in range(max(map(len, options), default=1) if all(options) else 0):
            chosen = (each[min(choice, len(each) - 1)] for each in options)
            arrays = self.best.arrays | dict(zip(changes, chosen, strict=True))
            yield Draft(sizes, arrays, dict(formulas))

    def _siblings(self, path: str) -> list[str]:
        arrays = self.best.arrays
        return [p for p in arrays if p != path and arrays[p].shape == arrays[path].shape != ()]

    def _patterned(self, path: str) -> Iterator[Draft]:
        domain, values = self.domains[path], self.best.arrays[path]
        copies = [self.best.arrays[other] for other in self._siblings(path)]
        constants = plainer.constants(domain, values, self.best.sizes)
        for array in (*constants, *copies, *plainer.shapes(values)):
            yield from self._changed({path: array})
        for formula in plainer.formulas(domain, values):
            for draft in self._changed({path: formula(values.size).reshape(values.shape)}):
                # The formula has to survive being made exact.
                if all(map(_is_short, draft.arrays[path].ravel().tolist())):
                    draft.formulas[path] = formula
                    yield draft
                break

    def _rotated(self) -> Iterator[Draft]:
        """All symmetric matrices in the eigenbasis of one, which few claims can tell."""
        symmetric = {
            path: values
            for path, values in self.best.arrays.items()
            if isinstance(self.domains[path], Symmetric)
        }
        for values in symmetric.values():
            basis = np.linalg.eigh(values[(0,) * (values.ndim - 2)]).eigenvectors[:, ::-1]
            turned = {
                p: basis.T @ x @ basis for p, x in symmetric.items() if x.shape[-1] == len(basis)
            }
            turned = {p: np.where(abs(x + x.mT) < 1e-14, 0, x + x.mT) for p, x in turned.items()}
            scale = max(2, *(abs(x).max() for x in turned.values()))
            yield from self._changed({path: x / scale for path, x in turned.items()})

    def _resized(self, name: str) -> Iterator[Draft]:
        """A round size, or one less by leaving out any one index."""
        size = self.best.sizes[name]
        rounder = {int(float(f"{size:.{digits}e}")) for digits in (0, 1)}
        rounder |= {n for n in _ROUND_SIZES if n <= next_cap(size)}
        plans: list[tuple[int, int | None]] = [(n, None) for n in sorted(rounder - {size})]
        plans += [(size - 1, dropped) for dropped in [None, *range(min(size - 1, 24))]]
        for wanted, dropped in plans:
            layout = self.space.near(self.best.sizes | {name: wanted})
            if layout is None or layout.sizes == self.best.sizes:
                continue
            changes = {}
            for path, values in self.best.arrays.items():
                shape = self.space.shape(path, layout.sizes)
                if formula := self.best.formulas.get(path):
                    changes[path] = formula(math.prod(shape)).reshape(shape)
                elif shape != values.shape or not self.domains[path].is_continuous:
                    changes[path] = _cut(values, shape, dropped)
            for draft in self._changed(changes, layout.sizes):
                for path, formula in self.best.formulas.items():
                    values = draft.arrays[path]
                    is_sequence = values.size == max(values.shape) > 3
                    if is_sequence and all(map(_is_short, values.ravel().tolist())):
                        draft.formulas[path] = formula
                yield draft
                if self.best.formulas:
                    break

    def _rounded(self, paths: list[str], roundings: list[plainer.FloatRounding]) -> Iterator[Draft]:
        arrays, sizes = self.best.arrays, self.best.sizes
        paths = [p for p in paths if p not in self.best.formulas and not _is_plain(arrays[p])]
        for rounding in roundings if paths else ():
            options = []
            for path in paths:
                admitted = plainer.rounded_members(
                    self.domains[path], arrays[path], rounding, sizes
                )
                self.work.charge_numbers(50 + arrays[path].size)
                options.append(admitted or [arrays[path]])
            for choice in range(max(map(len, options))):
                chosen = (each[min(choice, len(each) - 1)] for each in options)
                changes = dict(zip(paths, chosen, strict=True))
                yield Draft(sizes, arrays | changes, self.best.formulas)

    def _with_block(self, path: str, place: tuple[int, ...]) -> Iterator[Draft]:
        """A plainer matrix, row or entry within an array, and within those that agree there."""
        arrays, domain = self.best.arrays, self.domains[path]
        block = np.asarray(arrays[path][place])
        if path in self.best.formulas or np.ptp(arrays[path]) == 0:
            return
        siblings = self._siblings(path)
        if _is_plain(block) and np.ptp(block) == 0 and (arrays[path] == block.flat[0]).mean() > 0.5:
            return
        before = (*place[:-1], place[-1] - 1)
        others = [np.zeros_like(block), np.ones_like(block), arrays[path][before]]
        others += [arrays[other][place] for other in siblings]
        if block.ndim and not _is_plain(block):
            others += plainer.shapes(block)
            others += [x for way in plainer.COARSE for x in plainer.rounded(domain, block, way)]
        twins = [other for other in siblings if np.allclose(arrays[other][place], block)]
        distinct = {np.asarray(x).tobytes(): x for x in others if (x != block).any()}
        for other, paths in product(distinct.values(), [[path], [path, *twins]][: 1 + bool(twins)]):
            changes = {each: arrays[each].copy() for each in paths}
            for each, values in changes.items():
                values[place] = other
                if isinstance(self.domains[each], Symmetric) and len(place) == values.ndim:
                    values.mT[place] = other
            yield from self._changed(changes)

    def _with_level(self, path: str, level: float, levels: list[float]) -> Iterator[Draft]:
        """All entries of one value, moved together."""
        values = self.best.arrays[path]
        if path in self.best.formulas or level in (0, 1) or not (values == level).any():
            return
        nearest = sorted(levels, key=lambda other: abs(other - level))[1:3]
        others = list(dict.fromkeys([*nearest, *plainer.numbers(level)]))
        if len(levels) > 4:
            others = [x for x in others if x in nearest or abs(x - level) < abs(level) / 4]
        for other in others:
            if other in nearest or legibility.of_number(other) <= legibility.of_number(level) + 0.5:
                yield from self._changed({path: np.where(values == level, other, values)})


def _is_short(x: float) -> bool:
    return legibility.fraction_of(x) is not None


def _is_plain(values: Array) -> bool:
    """Whether rounding has nothing to offer."""
    return bool((2 * values == np.round(2 * values)).all() and abs(values).max() <= 1)


def _cut(values: Array, shape: tuple[int, ...], dropped: int | None) -> Array:
    """The array in another shape: without one index, or cut or continued at its end."""
    for axis, (old, new) in enumerate(zip(values.shape, shape, strict=True)):
        kept = np.arange(new)
        if dropped is not None and new < old:
            kept += kept >= dropped
        values = values.take(np.minimum(kept, old - 1), axis)
    return values
