"""Recompile one function, where its module cannot be run again: a notebook's, or a closure."""

import re
import sys
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import is_exact
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile.library import is_library
from theorycheck.arithmetic.recompile.modules import (
    PAPERS,
    compiled_statements,
    exact_value,
    is_users,
    nested_code,
    new_namespace,
    recompiled_module,
    same_code,
    source_of,
)
from theorycheck.arithmetic.recompile.rewrite import RUNTIME


def _holds_floats(x: Any) -> bool:
    if isinstance(x, list | tuple | set | dict):
        return any(map(_holds_floats, x.values() if isinstance(x, dict) else x))
    if isinstance(x, float | np.floating | np.ndarray) and not is_exact(x):
        return np.asarray(x).dtype.kind not in "iub"
    return not isinstance(x, type) and is_users(vars(sys.modules[type(x).__module__]))


def _inherited(name: str, x: Any) -> Any:
    """A value that a lone function takes from outside. How a float was made is no longer known."""
    if _holds_floats(x):
        raise Uncertifiable(
            f"{name} was computed in floats outside the function; define it inside, or build it "
            "from integers or fractions.Fraction"
        )
    return exact_value(x)


def _constant_in_cells(name: str, notebook: dict[str, Any]) -> CodeType | None:
    """The exact form of `name = 0.45` or `name = 1 / 3`, if that is how a notebook last set it."""
    if type(notebook[name]) is not float:
        return None
    cells = notebook.get("In", [])
    lines = [line for cell in cells for line in cell.splitlines()]
    settings = [line for line in lines if re.match(rf"\s*{name}\s*[-+*/]*=", line)]
    plain = re.fullmatch(rf"{name} *=([-+*/(). \deE]+)(#.*)?", settings[-1]) if settings else None
    if plain and eval(plain[1].strip(), {}) == notebook[name]:
        return compiled_statements(plain[0], "<cell>")[0][1]
    return None


def recompiled_function(function: FunctionType) -> FunctionType:
    original = function.__code__
    statements = compiled_statements(source_of(original.co_filename), original.co_filename)
    code = same_code(function, [top for _, top in statements])
    namespace = new_namespace(function.__globals__)
    module = function.__globals__["__name__"]
    if is_library(module) or (function.__globals__.get("__file__") and module.startswith(PAPERS)):
        namespace = vars(recompiled_module(function.__globals__))
    else:
        used = {name for inner in nested_code(code) for name in inner.co_names} - {RUNTIME}
        for name in used & function.__globals__.keys():
            if code_of_constant := _constant_in_cells(name, function.__globals__):
                exec(code_of_constant, namespace)
            else:
                namespace[name] = _inherited(name, function.__globals__[name])
    cells = dict(zip(original.co_freevars, function.__closure__ or (), strict=True))
    closure = [CellType(_inherited(name, cells[name].cell_contents)) for name in code.co_freevars]
    copy = FunctionType(code, namespace, function.__name__, None, tuple(closure))
    copy.__defaults__ = _inherited("a default argument", function.__defaults__)
    copy.__kwdefaults__ = _inherited("a default argument", function.__kwdefaults__)
    return copy
