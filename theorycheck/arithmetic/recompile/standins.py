"""The allowlist: which exact function stands for which of NumPy's, `math`'s or SciPy's."""

import math
import operator
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from theorycheck.arithmetic.recompile import (
    for_linalg,
    for_numpy,
    for_python,
    for_statistics,
    for_ufuncs,
)
from theorycheck.arithmetic.recompile.operators import operate, without_floats, without_overflow

Function = Callable[..., Any]

#: Stand-ins that take a function, which must itself be made exact.
HIGHER_ORDER = (
    for_python.largest,
    for_python.smallest,
    for_python.accumulate,
    for_numpy.vectorize,
    for_numpy.apply_along_axis,
)

_OPERATORS = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow")
#: Array methods that change the array, or that have no function of the same name.
_PLAIN_METHODS = ("copy", "fill", "flatten", "item", "reshape", "sort", "tolist", "transpose")


def _rearranging(function: Function) -> Function:
    return lambda *arguments, **options: without_floats(function(*arguments, **options))


def _named(module: Any, table: dict[str, Function]) -> dict[Any, Function]:
    """Leaves out the names that this version of the module does not have."""
    present = (name for name in table if hasattr(module, name.partition(".")[0]))
    return {operator.attrgetter(name)(module): table[name] for name in present}


@cache
def _table(imported: tuple[str, ...]) -> dict[Any, Function]:
    table: dict[Any, Function] = {}
    for name in for_numpy.REARRANGING:
        table[getattr(np, name)] = _rearranging(getattr(np, name))
    for name in for_numpy.SUMS_AND_PRODUCTS:
        table[getattr(np, name)] = without_overflow(getattr(np, name))
    table |= _named(np, for_numpy.STANDINS | for_ufuncs.STANDINS)
    table |= _named(np.linalg, for_linalg.NUMPY)
    table |= _named(math, for_python.MATH)
    table |= _named(operator, {name: partial(operate, name) for name in _OPERATORS})
    table |= for_python.BUILTINS
    for name in imported:
        table |= _named(sys.modules[name], _IF_IMPORTED[name])
    return table


_IF_IMPORTED = {
    "scipy.linalg": for_linalg.SCIPY,
    "scipy.special": for_ufuncs.SCIPY_SPECIAL,
    "scipy.stats": for_statistics.SCIPY,
    "statistics": for_statistics.PYTHON,
}


def find(function: Any) -> Function | None:
    """The stand-in for a function or a bound method, if there is one."""
    owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
    if isinstance(owner, np.ndarray | np.generic):
        if name in _PLAIN_METHODS:
            return _rearranging(function)
        standin = for_numpy.astype if name == "astype" else find(getattr(np, name, None))
        return partial(standin, owner) if standin else None
    if isinstance(owner, np.ufunc):
        return for_ufuncs.method(owner, name)
    if getattr(type(function), "__hash__", None) is None:
        return None
    # SciPy is slow to import, and a claim that calls it has imported it already.
    return _table(tuple(name for name in _IF_IMPORTED if name in sys.modules)).get(function)
