"""Run a claim without one of its hypotheses, which may be all that makes it end."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from theorycheck.arithmetic.recompile.modules import is_users
from theorycheck.checking.mutants.sites import Slip
from theorycheck.checking.mutants.watching import Endless
from theorycheck.claims.relations import amended
from theorycheck.claims.space import Instance

T = TypeVar("T")

#: The user's lines that one step of a search may take without a hypothesis.
_LINES_OF_A_STEP = 100_000


@contextmanager
def waiving(slip: Slip) -> Iterator[None]:
    """Skip this hypothesis, in floats and in exact runs alike."""

    def amend(hypothesis: Any) -> Any:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("theorycheck."):
            frame = frame.f_back
        first, last = slip.lines
        if frame.f_code.co_filename != slip.file or not first <= frame.f_lineno <= last:
            return hypothesis
        if slip.item is None:
            return []
        return [each for item, each in enumerate(hypothesis) if item != slip.item]

    token = amended.set(amend)
    try:
        yield
    finally:
        amended.reset(token)


@contextmanager
def at_most_lines(limit: float) -> Iterator[None]:
    """End a run that passes so many of the user's lines, in a simulation too."""
    lines = 0

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > limit:
            raise Endless
        return count

    previous = sys.gettrace()
    sys.settrace(lambda frame, event, argument: count if is_users(frame.f_globals) else None)
    try:
        yield
    finally:
        sys.settrace(previous)


def found_without(slip: Slip, search: Iterator[T]) -> Iterator[T]:
    """What a search yields if its own runs of the claim skip this hypothesis."""
    while True:
        found = None
        with suppress(Endless), waiving(slip), at_most_lines(_LINES_OF_A_STEP):
            found = next(search, None)
        if found is None:
            return
        yield found


def one_step_past(sizes: dict[str, int]) -> dict[str, int]:
    """By 1 for as long as the cost might be exponential in a size."""
    return {name: size + 1 if size < 24 else 2 * size for name, size in sizes.items()}


def is_within(sizes: Instance, limits: dict[str, int]) -> bool:
    return all(sizes[name] <= limit for name, limit in limits.items())
