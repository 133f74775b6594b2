"""The mutants of a bound: which slips count, and the relation that each one leaves."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from theorycheck.checking.mutants.formulas import Formula
from theorycheck.checking.mutants.sites import Site, Slip
from theorycheck.checking.mutants.watching import Watch
from theorycheck.claims.floats import real_floats
from theorycheck.claims.relations import Sides, psd

#: A claim has at most this many: those nearest to the outermost sums and products.
_MOST_CHANGES = 48
#: As the judge does, a bound with a hidden constant gets the best of these for its logarithms.
_READINGS = (
    lambda x: np.maximum(x, 1),
    lambda x: np.where(x > 0, np.maximum(x, 1), np.minimum(x, -1)),
)


@dataclass(eq=False)
class Change:
    """A slip in a bound, and what it has done at the instances so far."""

    slip: Slip
    site: Site
    #: What it dropped at first, and whether it has always dropped that.
    dropped: Any
    #: The slip that drops the term or the factor which this one is part of.
    inside: Slip | None
    #: For a power: the exponent that it leaves.
    exponent: float | None
    is_constant: bool = True
    is_hidden: bool = False
    #: 1 if it has made the claim stronger, -1 if weaker, and 0 if it has left it as it was.
    effects: set[int] = field(default_factory=set)

    @property
    def is_fair(self) -> bool:
        """Whether a search could hope to catch it, as none can where a bound only gets larger."""
        if self.is_hidden and self.is_constant and self.slip.kind != "term":
            return False
        return 1 in self.effects or self.effects == {0}

    def note_effect(self, relation: Sides, changed: Sides) -> None:
        if 1 in self.effects:
            return
        before, after = _room(relation), _room(changed)
        noise = 1e-9 * (abs(real_floats(relation.rhs)) + abs(before)) + 1e-13
        effects = {1: after < before - noise, -1: after > before + noise, 0: after == before}
        self.effects.update([each for each, where in effects.items() if np.any(where)][:1])


def _room(relation: Sides) -> Any:
    small, large = map(real_floats, relation.ordered())
    return -abs(large - small) if relation.comparison == "==" else large - small


class Changes:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.found: dict[Slip, Change] = {}

    def _has_size(self, side: Formula) -> bool:
        slips = (each for step in side.steps() for each in step.slips())
        return any(
            slip.text in self.watch.sizes or (slip.kind == "power" and isinstance(base, int))
            for slip, base in slips
        )

    def _bounds(self, relation: Sides) -> list[tuple[str, Formula, int]]:
        """The sides that are a bound, each with the bits of the sites that count on it.

        A helper that both sides call defines a quantity, and is no part of the bound.
        """
        formulas = self.watch.stated.get(relation, [])
        if len(formulas) < 2:
            return [("matrix", each, each.bits) for each in formulas]
        left, right = formulas
        is_number = type(right.value) in (int, float) and not right.bits
        is_quantity = not is_number and not any(any(step.slips()) for step in right.steps())
        # As in le(a - b, 0), and in ge(H * sqrt(T), regret).
        is_moved = is_number and right.value == 0
        is_swapped = relation.is_reversed and (is_quantity or self._has_size(left))
        sides = [("rhs", right, right.bits & ~left.bits)]
        return sides + [("lhs", left, left.bits & ~right.bits)] * (is_moved or is_swapped)

    def of(self, relation: Sides) -> Iterator[tuple[Change, str, Formula]]:
        """Those that apply to a relation of the latest run, with the side that each changes."""
        for name, side, bits in self._bounds(relation):
            seen = set()
            for step in side.steps():
                if not (step.site and self.watch.bits[step.site] & bits & ~side.lost):
                    continue
                for slip, value in step.slips():
                    if slip not in self.found and len(self.found) < _MOST_CHANGES:
                        inside, exponent = side.dropping(step), step.lowered_power()
                        self.found[slip] = Change(slip, step.site, value, inside, exponent)
                    change = self.found.get(slip)
                    if change and change.site is step.site and change not in seen:
                        seen.add(change)
                        if relation.is_hidden and change.is_constant:
                            change.is_hidden = True
                            change.is_constant = np.array_equal(value, change.dropped)
                        yield change, name, side

    def applied(self, relation: Sides, change: Change, name: str, side: Formula) -> Sides:
        """Raises whatever the changed formula does."""
        arguments = change.slip, change.site, self.watch.bits[change.site]
        value = side.without(*arguments)
        changed = psd(value) if name == "matrix" else replace(relation, **{name: value})
        assert isinstance(changed, Sides)
        if relation.is_hidden and name == "rhs" and side.has_logarithm:
            readings = (side.without(*arguments, reading) for reading in _READINGS)
            changed.rhs = reduce(np.fmax, readings, value)
        return changed
