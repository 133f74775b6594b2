"""The state of an exact run, and the ways in which one can stop short."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from flint import ctx

#: Working precisions in bits, tried in turn.
PRECISIONS = (160, 1024, 8192)
#: A longer trace would not make a script that anybody could read or store.
MAX_TRACED_OPERATIONS = 60_000


class ExactFailure(Exception):
    """An exact run stopped without an answer."""


class Uncertifiable(ExactFailure):
    """The code did something that has no exact meaning. The message says what to write instead."""


class Undecided(ExactFailure):
    """A ball was too wide to decide a comparison. More precision may help."""


class Undefined(ExactFailure):
    """The answer depends on an undefined number, such as 0/0."""


@dataclass
class Trace:
    """What a run decided along the way, kept to write a stand-alone script."""

    #: (comparison, left, right) for each comparison that steered the run, as it came out.
    decisions: list[tuple[str, Any, Any]] = field(default_factory=list)
    operations: int = 0

    def count_operation(self) -> None:
        self.operations += 1
        if self.operations > MAX_TRACED_OPERATIONS:
            raise Uncertifiable(f"the exact run takes over {MAX_TRACED_OPERATIONS:,} operations")


@dataclass
class Run:
    """One evaluation in exact arithmetic."""

    #: Whether two balls that agree to hundreds of bits may be taken as equal. A run that does so
    #: sets `assumed_tie`; it can then explain a float violation away, but never confirm one.
    allow_ties: bool = False
    assumed_tie: bool = False
    decided_by_ball: bool = False
    trace: Trace | None = None
    #: Along a family, turns a rational into a symbolic value, so that log 2 stays log 2.
    lift: Callable[[Any], Any] | None = None


_current: ContextVar[Run | None] = ContextVar("exact run", default=None)
current_run = _current.get


@contextmanager
def exact_mode(run: Run | None = None, precision: int = PRECISIONS[0]) -> Iterator[Run]:
    """Make `frac`, `log`, `zeros` and the rest exact even when they are given plain integers."""
    run = run or Run()
    token = _current.set(run)
    try:
        with ctx.workprec(precision):
            yield run
    finally:
        _current.reset(token)


@contextmanager
def float_mode() -> Iterator[None]:
    """Step out of an exact run, to run a simulation in floats."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)
