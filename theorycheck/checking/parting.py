"""Find the line at which the exact run and the plain run part, to tell the claim's author."""

import linecache
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Exact, to_float
from theorycheck.arithmetic.mode import ExactFailure
from theorycheck.arithmetic.recompile.modules import is_users
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import attempt
from theorycheck.decide.plain_run import NoSides, plain_run

_MOST_LINES, _MOST_ENTRIES = 2000, 500


@dataclass
class _Change:
    """A variable of the user's took a new value."""

    variable: tuple[str, str]
    value: Array
    file: str
    line: int


def _in_floats(x: Any) -> Array | None:
    if isinstance(x, int | float | Exact | np.generic | np.ndarray | list):
        with suppress(TypeError, ValueError, OverflowError, ExactFailure):
            array = np.asarray(x)
            return np.array(to_float(array)) if array.size <= _MOST_ENTRIES else None
    return None


def _are_close(a: Array, b: Array) -> bool:
    size = np.max(np.abs(a), initial=1e-9, where=np.isfinite(a))
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-6 * size, equal_nan=True)


class _Watcher:
    """Notes what each of the user's lines does to the numbers in its function."""

    def __init__(self, action: Callable[[], object]) -> None:
        self.changes: list[_Change] = []
        #: The last of the user's lines that ran in the claim's own function.
        self.last_line: tuple[str, int] | None = None
        self._values: dict[tuple[str, str], Array] = {}
        self._lines: dict[FrameType, int] = {}
        self._count = 0
        previous = sys.gettrace()
        sys.settrace(self._enter)
        try:
            with suppress(NoSides, ExactFailure):
                action()
        finally:
            sys.settrace(previous)

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._step if is_users(frame.f_globals) else None

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        file, line = frame.f_code.co_filename, self._lines.get(frame, frame.f_lineno)
        self._lines[frame], self.last_line = frame.f_lineno, (file, frame.f_lineno)
        self._count += 1
        for name, x in frame.f_locals.items() if self._count <= _MOST_LINES else ():
            variable, value = (frame.f_code.co_qualname, name), _in_floats(x)
            known = self._values.get(variable)
            if value is not None and (known is None or not _are_close(known, value)):
                self._values[variable] = value
                self.changes.append(_Change(variable, value, file, line))
        return self._step


def _place(file: str, line: int) -> str:
    return f"{Path(file).name}:{line}: `{linecache.getline(file, line).strip()}`"


def _shown(value: Array) -> str:
    text = np.array2string(value, threshold=6, separator=", ", formatter={"all": "{:.6g}".format})
    return " ".join(text.split())


def where_they_part(certificate: Certificate) -> str:
    """The first variable that differs between the runs, or else the line that ends the claim."""
    question, run = certificate.question, replace(certificate.run)
    exact = _Watcher(lambda: attempt(question, run, certificate.precision))
    plain = _Watcher(lambda: plain_run(question))
    in_numpy = defaultdict(list)
    for change in plain.changes:
        in_numpy[change.variable].append(change.value)
    for change in exact.changes:
        values = in_numpy[change.variable]
        if values and not _are_close(change.value, other := values.pop(0)):
            return (
                f"{_place(change.file, change.line)}, where {change.variable[1]} is "
                f"{_shown(change.value)} exactly and {_shown(other)} in NumPy"
            )
    return _place(*plain.last_line) if plain.last_line else question.claim.place
