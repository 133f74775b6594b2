"""What a call in rewritten code reaches: a stand-in, recompiled code, or a refusal."""

from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import exact
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile import modules, standins
from theorycheck.arithmetic.recompile.operators import without_floats
from theorycheck.arithmetic.recompile.rewrite import RUNTIME

#: Packages whose functions compute nothing in floats unless they are handed floats.
_TRUSTED = {"abc", "bisect", "builtins", "collections", "copy", "dataclasses", "enum", "fractions"}
_TRUSTED |= {"functools", "heapq", "itertools", "operator", "re", "sympy", "typing", "warnings"}
#: So are these, for a claim that reads a file or keeps a log. A script's top level is run again
#: without them, or it would overwrite its own output.
_WITH_EFFECTS = {"csv", "genericpath", "io", "json", "logging", "nt", "ntpath", "os", "pathlib"}
_WITH_EFFECTS |= {"posix", "posixpath", "sys", "time"}
#: These look at their caller's frame or at a class's identity, so they cannot be wrapped.
_UNWRAPPED = (super, locals, globals, vars, type, issubclass, property, staticmethod, classmethod)


def _module_of(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    module = getattr(function, "__module__", None) or type(owner or function).__module__
    return str(module).lstrip("_")


def _is_recompiled(function: Any) -> bool:
    if isinstance(function, MethodType):
        return _is_recompiled(function.__func__)
    if isinstance(function, FunctionType):
        return RUNTIME in function.__globals__
    return isinstance(getattr(function, RUNTIME, None), ModuleType)


def resolve(function: Any) -> Any:
    """The callable that stands for `function` in an exact run."""
    if _is_recompiled(function) or any(function is plain for plain in _UNWRAPPED):
        return function
    if standin := standins.find(function):
        return _passing_exact_callbacks(standin) if standin in standins.HIGHER_ORDER else standin
    if isinstance(function, FunctionType) and modules.is_users(function.__globals__):
        return modules.recompiled_function(function)
    if _is_recompiled(getattr(function, "__wrapped__", None)):
        return function
    module = _module_of(function)
    package, _, submodule = module.partition(".")
    if package == "theorycheck" and not submodule.startswith(
        ("checking", "decide", "search", "runs", "cli")
    ):
        return _library(function)
    is_record = isinstance(function, type) and issubclass(function, tuple)
    is_trusted = package in _TRUSTED or (package in _WITH_EFFECTS and not modules.in_script.get())
    if is_record or (is_trusted and function not in (eval, exec)):
        return _passing_exact_callbacks(function)
    return _refusal(function, module)


def _library(function: Callable[..., Any]) -> Callable[..., Any]:
    """Our own code is free of floats, as long as it cannot divide one plain int by another."""

    def call(*arguments: Any, **options: Any) -> Any:
        for x in (*arguments, *options.values()):
            if isinstance(x, np.ndarray) and x.dtype == object and x.flags.writeable:
                is_whole = [isinstance(entry, int | np.integer | np.bool_) for entry in x.flat]
                plain = np.array(is_whole, bool).reshape(x.shape)
                x[plain] = exact(x[plain])
        return without_floats(function(*arguments, **options))

    return call


def _passing_exact_callbacks(function: Callable[..., Any]) -> Callable[..., Any]:
    """For `map(math.log, xs)` and its like, where the call is not written in the source."""

    def exactly(x: Any) -> Any:
        is_function = callable(x) and not isinstance(x, type) and _module_of(x)[:5] != "sympy"
        return resolve(x) if is_function or x is float or x is int else x

    def call(*arguments: Any, **options: Any) -> Any:
        options = {name: exactly(x) for name, x in options.items()}
        return without_floats(function(*map(exactly, arguments), **options))

    return call


def _refusal(function: Any, module: str) -> Callable[..., Any]:
    name = getattr(function, "__name__", type(function).__name__)
    if module.startswith("scipy.stats") and hasattr(getattr(function, "__self__", None), "name"):
        name = f"{function.__self__.name}.{name}"
    name = f"{module.partition('._')[0]}.{name}"
    if "random" in module:
        advice = (
            "make the value a variable of tc.forall, or draw it in a trial of tc.with_probability"
        )
    else:
        advice = "write it out with NumPy's or theorycheck's own functions"

    def refuse(*arguments: Any, **options: Any) -> None:
        raise Uncertifiable(f"{name} has no exact form; {advice}")

    return refuse
