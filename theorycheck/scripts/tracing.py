"""Repeat an exact run so that every number remembers its way back to the witness."""

import builtins
import keyword
import re
import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact
from theorycheck.arithmetic.mode import PRECISIONS, Run, Trace, Uncertifiable
from theorycheck.arithmetic.wholes import traced_whole
from theorycheck.claims.space import Instance
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import attempt
from theorycheck.decide.statements import Question
from theorycheck.scripts import intervals

_RESERVED = {*vars(intervals), *keyword.kwlist, "main", "sides", "member", "lhs", "rhs"}
_RESERVED |= {name for name in vars(builtins) if name.islower()}


def new_trace() -> Trace:
    return Trace(most_operations=60_000, keep_whole=traced_whole)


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
            instance[path] = traced_whole(instance[path], ("input", name))
    certificate = attempt(replace(question, instance=instance), run, PRECISIONS[1])
    if certificate.status != status:
        raise Uncertifiable(certificate.why.rsplit("`: ", 1)[-1] or "the traced run did not finish")
    return certificate
