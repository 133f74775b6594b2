"""Take every way through a function whose branches depend on unknown numbers."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from theorycheck.arithmetic.mode import Uncertifiable

T = TypeVar("T")


class Unsettled(Uncertifiable):
    """The answer differs within what is known of a number, and no path is being followed."""


class Guard(NamedTuple):
    """A term that is at least 0, or above 0 if it is strict."""

    term: Any
    is_strict: bool


@dataclass
class Path:
    """One way through the function, and what holds at each point that takes it."""

    #: The choices to repeat. Each new one starts at its first option.
    choices: list[int] = field(default_factory=list)
    #: How many options each choice so far had.
    options: list[int] = field(default_factory=list)
    answers: dict[Hashable, Any] = field(default_factory=dict)
    guards: list[Guard] = field(default_factory=list)
    #: The unknowns that range over a domain, and the groups that sum to 1 or lie in a unit ball.
    variables: list[Any] = field(default_factory=list)
    simplices: list[list[Any]] = field(default_factory=list)
    balls: list[list[Any]] = field(default_factory=list)
    _takes_limits: bool = False

    def choose(self, options: Sequence[T]) -> T:
        if len(self.options) == len(self.choices):
            self.choices.append(0)
        self.options.append(len(options))
        return options[self.choices[len(self.options) - 1]]

    def answer(self, question: Hashable, options: Sequence[T]) -> T:
        """As `choose`, but a question that comes again gets the same answer."""
        if question not in self.answers:
            self.answers[question] = self.choose(options)
        found: T = self.answers[question]
        return found

    def require(self, term: Any, is_strict: bool = False) -> None:
        self.guards.append(Guard(term, is_strict and not self._takes_limits))

    def _lists(self) -> list[list[Any]]:
        return [self.variables, self.guards, self.simplices, self.balls]

    def marks(self) -> list[int]:
        """How many variables, guards and groups there are so far."""
        return [len(each) for each in self._lists()]

    def forget(self, marks: list[int]) -> None:
        """Drop those that came after the marks."""
        for each, mark in zip(self._lists(), marks, strict=True):
            del each[mark:]

    @contextmanager
    def taking_limits(self) -> Iterator[None]:
        """For the point of a supremum, which may be only a limit of points that take this path."""
        before, self._takes_limits = (self._takes_limits, dict(self.answers)), True
        try:
            yield
        finally:
            self._takes_limits, self.answers = before


_current: ContextVar[Path | None] = ContextVar("path", default=None)
current_path = _current.get


def required_path() -> Path:
    if (path := current_path()) is None:
        raise Unsettled("it depends on more than is certified of an inner value")
    return path


def every_path(action: Callable[[Path], T]) -> Iterator[tuple[Path, T]]:
    """Run the action once for each sequence of choices."""
    choices: list[int] = []
    while True:
        path = Path(choices)
        token = _current.set(path)
        try:
            result = action(path)
        finally:
            _current.reset(token)
        yield path, result
        unfinished = [i for i, count in enumerate(path.options) if choices[i] + 1 < count]
        if not unfinished:
            return
        choices = [*choices[: unfinished[-1]], choices[unfinished[-1]] + 1]
