"""Whether a violation is only what a solver inside the claim left over when it stopped.

The claim is run in floats with a larger count of steps, or a smaller tolerance. If it then runs
longer and the two sides close in on each other, the statement may well be true.
"""

import linecache
import sys
from contextlib import suppress
from dataclasses import replace
from types import CellType, CodeType, FunctionType
from typing import Any

from theorycheck.arithmetic.recompile.modules import is_users, nested_code
from theorycheck.checking.mutants.hypotheses import at_most_lines
from theorycheck.checking.mutants.watching import Endless
from theorycheck.claims import witnesses
from theorycheck.claims.floats import real_floats
from theorycheck.claims.relations import Rejected, as_list
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.plain_run import in_numpy
from theorycheck.search.probe import counting_lines

#: Numbers in the code that may be a solver's settings, and how much finer they are made.
_FEWEST_STEPS, _LARGEST_TOLERANCE, _FINER = 30, 0.05, 30
#: No solver is blamed for more than this share of the sides' size, or of 1.
_MOST_LEFT_OVER = 0.1
_MOST_SETTINGS, _MOST_LINES = 8, 500_000


class _Refined:
    """Copies of the user's functions, in which the chosen settings are finer."""

    def __init__(self, chosen: list[float]) -> None:
        self.chosen = chosen
        #: All the numbers in the copies that may be settings.
        self.met: dict[float, None] = {}
        self._copies: dict[FunctionType, FunctionType] = {}

    def _range(self, *ends: int) -> range:
        """Only a `for` statement goes on for longer: a table of that size might fill the memory."""
        steps, caller = range(*ends), sys._getframe(1)
        line = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
        is_chosen = len(steps) in self.chosen or steps.stop in self.chosen
        if is_chosen and line.lstrip().startswith("for ") and " in range(" in line:
            return range(steps.start, steps.stop * _FINER, steps.step)
        return steps

    def of(self, x: Any) -> Any:
        if isinstance(x, CodeType):
            return x.replace(co_consts=tuple(map(self.of, x.co_consts)))
        if type(x) is FunctionType and is_users(x.__globals__):
            return self._copies.get(x) or self._copy(x)
        is_tolerance = type(x) is float and 0 < x <= _LARGEST_TOLERANCE
        if is_tolerance or (type(x) is int and x >= _FEWEST_STEPS):
            self.met[x] = None
        return x / _FINER if is_tolerance and x in self.chosen else x

    def _copy(self, function: FunctionType) -> FunctionType:
        code, closure = function.__code__, function.__closure__ or ()
        namespace = {"range": self._range} | function.__globals__
        cells = tuple(CellType() for _ in closure)
        self._copies[function] = copy = FunctionType(self.of(code), namespace, closure=cells)
        copy.__defaults__ = tuple(map(self.of, function.__defaults__ or ()))
        copy.__kwdefaults__ = {k: self.of(x) for k, x in (function.__kwdefaults__ or {}).items()}
        for cell, original in zip(cells, closure, strict=True):
            cell.cell_contents = self.of(original.cell_contents)
        names = (name for each in nested_code(code) for name in each.co_names)
        namespace |= {name: self.of(namespace[name]) for name in names if name in namespace}
        return copy


def _gap(refutation: Certificate, refined: _Refined) -> tuple[float, int] | None:
    """By how much the failing relation fails in floats, and the lines that the run takes."""
    claim, instance = refutation.question.claim, refutation.question.instance
    with suppress(Exception, Rejected, Endless), in_numpy():
        copy = replace(claim, function=refined.of(claim.function))

        def run() -> Any:
            stated = as_list(copy.run(witnesses.in_floats(claim.space, instance)))
            return stated[refutation.closest.part]

        with at_most_lines(_MOST_LINES):
            relation = run()
        small, large = map(real_floats, relation.ordered())
        gaps = abs(small - large) if relation.comparison == "==" else small - large
        return float(gaps.max()), counting_lines(run)[1]
    return None


def coarse_settings(refutation: Certificate) -> list[float]:
    """The counts of steps and the tolerances that account for the violation, if any do."""
    entry, question, as_written = refutation.closest, refutation.question, _Refined([])
    if entry.relation.is_hidden or not (found := _gap(refutation, as_written)):
        return []
    gap, lines = found
    if not 0 < gap < _MOST_LEFT_OVER * max(abs(entry.rhs.approximately()), 1):
        return []
    sizes = [question.instance[name] for name in question.claim.space.sizes]
    settings = [x for x in as_written.met if x not in sizes]
    longest = lines
    for chosen in [[x] for x in settings[:_MOST_SETTINGS]] + [settings] * (len(settings) > 1):
        finer = _gap(refutation, _Refined(chosen))
        if finer and finer[1] > (lines if len(chosen) == 1 else longest):
            if abs(finer[0]) < gap / 4:
                return chosen
            # Together, the settings must make it run longer than any one does.
            longest = max(longest, finer[1])
    return []
