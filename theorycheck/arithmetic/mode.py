"""The state of an exact run, and the ways in which one can stop short."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from flint import ctx

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

#: Working precisions in bits, tried in turn.
PRECISIONS = (160, 1024, 8192)


class ExactFailure(Exception):
    """An exact run stopped without an answer."""


class Uncertifiable(ExactFailure):
    """The code did something that has no exact meaning. The message says what to write instead."""


class TooLong(Uncertifiable):
    """A traced run has passed its limit on operations."""


class Undecided(ExactFailure):
    """A ball was too wide to decide a comparison. More precision may help."""


class Undefined(ExactFailure):
    """The answer depends on an undefined number, such as 0/0."""


@dataclass
class Trace:
    """What a run decided along the way. In a traced run every number also keeps its origin."""

    most_operations: float = math.inf
    #: (comparison, left, right) for each comparison that steered the run, as it came out.
    decisions: list[tuple[str, Any, Any]] = field(default_factory=list)
    #: The numbers that were rounded to an int, which has no origin.
    rounded: list[Any] = field(default_factory=list)
    #: Turns an int and its origin into an int that keeps that origin.
    keep_whole: Callable[[int, tuple[Any, ...]], int] | None = None
    #: For a tape, which decides nothing: what to call in place of a `replaceable` function.
    shortcuts: dict[Any, Callable[..., Any]] = field(default_factory=dict)
    operations: int = 0

    def count_operation(self, count: int = 1) -> None:
        self.operations += count
        if self.operations > self.most_operations:
            raise TooLong(f"the exact run takes over {self.most_operations:,} operations")


@dataclass
class Run:
    """One evaluation in exact arithmetic."""

    #: Whether two balls that agree to hundreds of bits may be taken as equal. A run that does so
    #: sets `assumed_tie`; it can then explain a float violation away, but never confirm one.
    allow_ties: bool = False
    assumed_tie: bool = False
    decided_by_ball: bool = False
    took_logarithm: bool = False
    trace: Trace | None = None
    #: Along a family, turns a rational into a symbolic value, so that log 2 stays log 2.
    lift: Callable[[Any], Any] | None = None
    #: Takes each logarithm, and gives the number to go on with.
    read_logarithm: Callable[[Any], Any] | None = None
    #: A blurred run widens each number by what floats would lose, to show how far they can stray.
    blurred: bool = False
    #: Whether the run went where NumPy cannot follow: see `leave_floats`.
    left_floats: bool = False
    #: Whether it took in numbers that were already rounded. More precision cannot narrow those.
    has_rounded_data: bool = False
    #: Whether to take a simulation's floats, or a wide integral, at face value. That cannot refute.
    trusts_simulation: bool = False
    #: Whether it enclosed an integral, which more precision does not narrow either.
    has_integrated: bool = False
    #: Whether it stepped out to run a simulation in floats.
    has_simulated: bool = False
    #: Whether it stopped at a quantifier, for which floats have to find a point first.
    needs_findings: bool = False
    #: Whether it has such points. A cache must then keep its numbers from any other run.
    has_findings: bool = False


_current: ContextVar[Run | None] = ContextVar("exact run", default=None)
current_run = _current.get
_differentiating = ContextVar("differentiating", default=False)
is_differentiating = _differentiating.get


@dataclass
class Tally:
    """The calls that derivatives, integrals and quantifiers have made, for the search to charge."""

    calls: int = 0
    #: The inner searches among them, whose results are rough.
    searches: int = 0


tally = Tally()


def replaceable(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Marks a function that a tape records as one step, and not as the steps inside it."""

    @wraps(function)
    def call(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        run = current_run()
        chosen = run.trace.shortcuts.get(call, function) if run and run.trace else function
        return chosen(*arguments, **options)

    return call


def with_origin(whole: int, *origin: Any) -> int:
    """The same int. In a traced run, it remembers how it was found."""
    run = current_run()
    keep = run.trace.keep_whole if run and run.trace else None
    return keep(whole, origin) if keep else whole


def leave_floats() -> None:
    """Note that NumPy overflows here, or holds fewer digits than a blurred run allows for."""
    if run := current_run():
        run.left_floats = True


@contextmanager
def exact_mode(run: Run | None = None, precision: int = PRECISIONS[0]) -> Iterator[Run]:
    """Make `frac`, `log`, `zeros` and the rest exact even when they are given plain integers."""
    run = run or Run()
    token = _current.set(run)
    try:
        with ctx.workprec(precision):
            yield run
    except SystemError as error:
        # NumPy's argmax goes on to the next row after an error, and Python then wraps that error.
        cause: BaseException = error
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause.with_traceback(error.__traceback__) from None
    finally:
        _current.reset(token)


@contextmanager
def untraced() -> Iterator[None]:
    """Leave some steps out of the trace, if there is one."""
    run = current_run() or Run()
    trace, run.trace = run.trace, None
    try:
        yield
    finally:
        run.trace = trace


@contextmanager
def float_mode() -> Iterator[None]:
    """Step out of an exact run, to run a simulation in floats."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def differentiating() -> Iterator[None]:
    """A derivative looks in every direction, even where probabilities no longer sum to 1."""
    token = _differentiating.set(True)
    try:
        yield
    finally:
        _differentiating.reset(token)
