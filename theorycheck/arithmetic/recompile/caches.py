"""Stand-ins for the caches of `functools`, which carry no number from one kind of run to another.

A number from a blurred run is too wide for any other. One from an ordinary run would hide its
origin from a traced run, and its logarithms from a run that reads them differently.
"""

import functools
from collections.abc import Callable
from typing import Any

from flint import ctx

from theorycheck.arithmetic.mode import Run, Uncertifiable, current_run

Function = Callable[..., Any]

#: The fields in which a run notes what happened in it. Any other field makes it a special run.
_NOTES = ("decided_by_ball", "has_rounded_data", "has_simulated", "left_floats", "took_logarithm")


def _is_ordinary(run: Run) -> bool:
    return not any(value for name, value in vars(run).items() if name not in _NOTES)


def _with_notes(function: Function, /, *arguments: Any, **options: Any) -> tuple[Any, list[str]]:
    """The function's result, and the notes that it left, which a later run must get too."""
    run = current_run() or Run()
    earlier = [name for name in _NOTES if getattr(run, name)]
    vars(run).update(dict.fromkeys(earlier, False))
    try:
        result = function(*arguments, **options)
        return result, [name for name in _NOTES if getattr(run, name)]
    finally:
        vars(run).update(dict.fromkeys(earlier, True))


class _Tables:
    """One for floats, one for ordinary runs at each precision, and one for the last special run."""

    def __init__(self, new_table: Callable[[], Function]) -> None:
        self.new_table = new_table
        self.clear()

    def clear(self) -> None:
        self.shared: dict[int | None, Function] = {}
        self.private: tuple[Run, Function] | None = None

    def of(self, run: Run | None) -> Function:
        if run is None or _is_ordinary(run):
            precision = ctx.prec if run else None
            if precision not in self.shared:
                self.shared[precision] = self.new_table()
            return self.shared[precision]
        private = self.private
        if private is None or private[0] is not run:
            private = self.private = run, self.new_table()
        return private[1]


def _cached(function: Function, maxsize: int | None = None, typed: bool = False) -> Function:
    noting = functools.partial(_with_notes, function)
    tables = _Tables(lambda: functools.lru_cache(maxsize, typed)(noting))

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            hash((*arguments, *options.values()))
        except Uncertifiable:  # A ball cannot be a key.
            return function(*arguments, **options)
        run = current_run()
        result, notes = tables.of(run)(*arguments, **options)
        for name in notes:
            setattr(run, name, True)
        return result

    call.cache_clear = tables.clear  # type: ignore[attr-defined]
    return call


def cache(function: Function, /) -> Function:
    return _cached(function)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Function:
    if callable(maxsize):
        return _cached(maxsize, 128, typed)
    return lambda function: _cached(function, maxsize, typed)


class CachedProperty:
    def __init__(self, func: Function) -> None:
        self.func = func

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        # Not under the property's own name, where Python would find it without asking.
        key = f"cache of {self.func.__qualname__} {id(self)}"
        if key not in vars(instance):
            vars(instance)[key] = _cached(lambda: self.func(instance))
        return vars(instance)[key]()


STANDINS: dict[Any, Function] = {
    functools.cache: cache,
    functools.lru_cache: lru_cache,
    functools.cached_property: CachedProperty,
}
