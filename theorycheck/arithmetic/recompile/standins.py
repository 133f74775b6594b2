"""The allowlist: which exact function stands for which of NumPy's, `math`'s or SciPy's."""

import math
import operator
import statistics
import sys
from functools import cache
from typing import Any

import numpy as np

from theorycheck.arithmetic.recompile import (
    for_creation,
    for_integrate,
    for_linalg,
    for_methods,
    for_numpy,
    for_polynomial,
    for_python,
    for_reductions,
    for_special,
    for_statistics,
    for_ufuncs,
)
from theorycheck.arithmetic.recompile.adapters import Function, Standin, with_out

UFUNC_METHODS = ("reduce", "accumulate", "outer", "at")
#: SciPy is slow to import, and a claim that calls it has imported it already.
SCIPY = ("scipy.integrate", "scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats")


def _named(module: Any, functions: dict[str, Any]) -> dict[Any, Standin]:
    return {
        operator.attrgetter(name)(module): Standin(f"{module.__name__}.{name}", function)
        for name, function in functions.items()
    }


def _builtin(functions: dict[Any, Function]) -> dict[Any, Standin]:
    return {
        real: Standin(real.__name__, function, np.dtype(real) if real in (float, int) else None)
        for real, function in functions.items()
    }


_HIGHER_ORDER = _named(np, for_creation.HIGHER_ORDER) | _builtin(for_python.HIGHER_ORDER)
#: The names of the stand-ins that take a function, which must itself be made exact.
HIGHER_ORDER = {standin.name for standin in _HIGHER_ORDER.values()} | {"scipy.integrate.quad"}


def _of_scipy(name: str) -> dict[str, Any]:
    if name == "scipy.linalg":
        from theorycheck.arithmetic.recompile import for_scipy_linalg

        return for_scipy_linalg.STANDINS
    if name == "scipy.optimize":
        from theorycheck.arithmetic.recompile import for_linprog

        return for_linprog.STANDINS
    if name == "scipy.integrate":
        return for_integrate.STANDINS
    if name == "scipy.stats":
        return for_statistics.SCIPY
    return for_special.STANDINS | {
        ufunc: for_ufuncs.from_entries(getattr(sys.modules[name], ufunc), on_entries)
        for ufunc, on_entries in for_special.ON_ENTRIES.items()
    }


@cache
def table(imported: tuple[str, ...] = SCIPY) -> dict[Any, Standin]:
    """From each real function to its stand-in, given the parts of SciPy that are imported."""
    found = _HIGHER_ORDER | _builtin(for_python.BUILTINS)
    found |= _named(np, for_creation.STANDINS | for_numpy.STANDINS | for_reductions.STANDINS)
    found |= _named(np, for_ufuncs.UFUNCS)
    found |= _named(np.linalg, for_linalg.STANDINS)
    found |= _named(np.polynomial, for_polynomial.STANDINS)
    found |= _named(math, for_python.MATH) | _named(operator, for_python.OPERATOR)
    found |= _named(statistics, for_statistics.PYTHON)
    for name in imported:
        found |= _named(sys.modules[name], _of_scipy(name))
    return found


def find(function: Any) -> Standin | None:
    """The stand-in for a function or a bound method, if there is one."""
    if isinstance(function, Standin):
        return function
    owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
    if isinstance(owner, np.ndarray | np.generic):
        return for_methods.bound(owner, name)
    if isinstance(owner, np.ufunc):
        ufunc = getattr(find(owner), "function", None)
        if not isinstance(ufunc, for_ufuncs.Ufunc) or name not in UFUNC_METHODS:
            return None
        return Standin(f"ufunc.{name}", with_out(getattr(ufunc, name)))
    if getattr(type(function), "__hash__", None) is None:
        return None
    return table(tuple(name for name in SCIPY if name in sys.modules)).get(function)
