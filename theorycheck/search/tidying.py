"""From a violation in floats to one that a person can check.

A descent on the work of checking: the numbers to read, times the digits to carry. It moves in the
values themselves and not in the cube, since that is where a pattern shows.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from theorycheck.arithmetic import Array, exact, exact_mode
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance
from theorycheck.search import legibility
from theorycheck.search.drafts import Draft, Drafter
from theorycheck.search.work import Work

#: Floats -> the relative margin by which the claim fails there, or None.
Margin = Callable[[Instance], float | None]


class Tidier:
    """Holds the plainest violation so far. `confirm`, if given, must pass each step too."""

    def __init__(
        self,
        work: Work,
        start: Instance,
        margin: Margin,
        confirm: Callable[[Instance], bool] | None = None,
    ) -> None:
        self.work, self.margin, self.confirm = work, margin, confirm
        self.drafter = Drafter(work, start)
        self._margins: dict[int, float | None] = {}
        self._costs: dict[int, float] = {}
        self._stop = math.inf
        #: The work of checking the best draft.
        self.effort = self._effort(self.drafter.best, self._cost(self.drafter.best))

    @property
    def is_easy(self) -> bool:
        """Whether the best draft takes little more work than any instance of its size."""
        return (
            self.effort < 10 + sum(values.size for values in self.drafter.best.arrays.values()) / 2
        )

    def tidy(self, budget: float) -> None:
        """Go through the steps until a round gains little, or the budget is spent."""
        self._stop, before = self.work.deadline(budget), None
        while before is None or self.effort < 0.95 * before:
            before = self.effort
            for drafts in self.drafter.steps():
                if self.work.probe.spent > self._stop:
                    return
                self._take_best(drafts)

    def instance(self, draft: Draft | None = None) -> Instance:
        """The exact instance that a draft stands for."""
        draft = draft or self.drafter.best
        instance: Instance = dict(draft.sizes)
        with exact_mode():
            for path, declared in self.work.probe.exact_space.arrays.items():
                values, domain = draft.arrays[path], declared.given(instance)
                fractions = [legibility.fraction_of(x) for x in values.ravel().tolist()]
                if None not in fractions:
                    array = np.asarray(exact(np.array(fractions).reshape(values.shape)))
                    if not domain.problem(array, instance):
                        instance[path] = array[()]
                        continue
                instance[path] = domain.snap(values, witnesses.faithfully)
        return witnesses.with_members(self.work.probe.exact_space, instance)

    def _cost(self, draft: Draft) -> float:
        cost = 1 + sum(map(legibility.of_size, draft.sizes.values()))
        earlier: dict[tuple[int, ...], list[Array]] = {}
        for path, values in draft.arrays.items():
            alike = earlier.setdefault(values.shape, []) if values.size > 2 else []
            if path in draft.formulas:
                cost += legibility.of_formula(values)
            else:
                key = _key([values, *alike])
                if key not in self._costs:
                    self.work.charge_numbers(30 + values.size / 2)
                    self._costs[key] = legibility.of_array(values, alike)
                cost += self._costs[key]
            alike.append(values)
        return cost

    def _effort(self, draft: Draft, cost: float) -> float:
        if (key := _identity(draft)) not in self._margins:
            floats = witnesses.with_indices(self.work.probe.space, draft.sizes | draft.arrays)
            self._margins[key] = self.margin(floats)
        margin = self._margins[key]
        return cost * legibility.for_margin(margin) if margin else math.inf

    def _take_best(self, drafts: Iterable[Draft]) -> None:
        costed = []
        for draft in drafts:
            if self.work.probe.spent > self._stop:
                break
            self.work.charge_numbers(20)
            costed.append((self._cost(draft), draft))
        for cost, draft in sorted(costed, key=lambda pair: pair[0]):
            if cost >= self.effort - 1e-9 or self.work.probe.spent > self._stop:
                return
            effort = self._effort(draft, cost)
            if effort >= self.effort - 1e-9:
                continue
            if self.confirm is None or self.confirm(self.instance(draft)):
                self.drafter.best, self.effort = draft, effort
            else:
                self._margins[_identity(draft)] = None


def _identity(draft: Draft) -> int:
    return _key([np.array(list(draft.sizes.values()), float), *draft.arrays.values()])


def _key(arrays: list[Array]) -> int:
    return hash(tuple((x.shape, x.tobytes()) for x in arrays))
