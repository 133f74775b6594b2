"""Repeat an exact run so that every number remembers its way back to the witness."""

import builtins
import keyword
import operator
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact, exact
from theorycheck.arithmetic.mode import PRECISIONS, Run, Trace, Uncertifiable, with_origin
from theorycheck.claims.space import Instance
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import attempt
from theorycheck.decide.statements import Question
from theorycheck.scripts import intervals

_RESERVED = {*vars(intervals), *keyword.kwlist, "main", "sides", "member", "lhs", "rhs"}
_RESERVED |= {name for name in vars(builtins) if name.islower()}


def _traced(name: str, operation: Callable[[int, int], Any], *, reflected: bool = False) -> Any:
    def method(self: int, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        left, right = (other, self) if reflected else (self, other)
        result = operation(int(left), int(right))
        is_whole = isinstance(result, int)
        return with_origin(result, name, exact(left), exact(right)) if is_whole else result

    return method


class Whole(int):
    """A size, a rank or a rounded number: an int to the claim, with an origin like an `Exact`.

    Loops, shapes and NumPy's integer arrays lose the origin. So a script also asserts the value of
    each size and each rank, and the comparisons that fix each rounding.
    """

    origin: tuple[Any, ...]

    __add__ = _traced("+", operator.add)
    __sub__ = _traced("-", operator.sub)
    __mul__ = _traced("*", operator.mul)
    __pow__ = _traced("power", operator.pow)
    __radd__ = _traced("+", operator.add, reflected=True)
    __rsub__ = _traced("-", operator.sub, reflected=True)
    __rmul__ = _traced("*", operator.mul, reflected=True)
    __rpow__ = _traced("power", operator.pow, reflected=True)

    def __neg__(self) -> int:
        return with_origin(-int(self), "negate", exact(self))


def _whole(value: int, origin: tuple[Any, ...]) -> int:
    if origin[0] == "floor" and not origin[1].origin:
        return value
    whole = Whole(value)
    whole.origin = origin
    if origin[0] == "rank":
        exact(whole).compare(exact(value))  # Leaves its value in the trace.
    return whole


def new_trace() -> Trace:
    return Trace(most_operations=60_000, keep_whole=_whole)


def names_for(instance: Instance) -> dict[str, str]:
    """Path -> its name in the script, which hides nothing else there."""
    names: dict[str, str] = {}
    for path in instance:
        name = re.sub(r"\W", "_", unicodedata.normalize("NFKC", path))
        name = name if name[:1].isalpha() else f"x{name}"
        while name in _RESERVED or name in names.values():
            name += "_"
        names[path] = name
    return names


def fixed_paths(question: Question) -> list[str]:
    """The plain sizes and the indices, which loops and shapes may follow without a trace."""
    arrays = question.claim.space.arrays
    return [
        path
        for path, value in question.instance.items()
        if isinstance(value, int) or (path in arrays and not arrays[path].is_continuous)
    ]


def _as_input(name: str, value: Any) -> Any:
    array: Any = np.array(value, dtype=object)
    for index in np.ndindex(array.shape):
        array[index] = Exact(array[index].value, ("input", name + "".join(f"[{i}]" for i in index)))
    return array[()]


def traced_run(question: Question, run: Run, status: str) -> Certificate:
    """The run again, with each number of the instance tied to its name. It must end in `status`."""
    instance, fixed = dict(question.instance), fixed_paths(question)
    for path, name in names_for(instance).items():
        if path not in fixed:
            instance[path] = _as_input(name, instance[path])
        elif path in question.claim.space.sizes:
            instance[path] = _whole(instance[path], ("input", name))
    certificate = attempt(replace(question, instance=instance), run, PRECISIONS[1])
    if certificate.status != status:
        raise Uncertifiable(certificate.why.rsplit("`: ", 1)[-1] or "the traced run did not finish")
    return certificate
