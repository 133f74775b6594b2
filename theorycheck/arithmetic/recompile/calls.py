"""What a call in rewritten code reaches: a stand-in, recompiled code, or a refusal."""

import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile import caches, library, modules, standins
from theorycheck.arithmetic.recompile.adapters import Standin
from theorycheck.arithmetic.recompile.lone_functions import recompiled_function
from theorycheck.arithmetic.recompile.operators import without_floats
from theorycheck.arithmetic.recompile.rewrite import RUNTIME

#: Packages whose functions compute nothing in floats unless they are handed floats.
_TRUSTED = {"abc", "bisect", "builtins", "collections", "copy", "dataclasses", "enum", "fractions"}
_TRUSTED |= {"functools", "heapq", "itertools", "operator", "re", "sympy", "typing", "warnings"}
_TRUSTED |= {"contextvars", "inspect"}
#: So are these, for a claim that reads a file or keeps a log. A script's top level is run again
#: without them, or it would overwrite its own output.
_WITH_EFFECTS = {"csv", "genericpath", "io", "json", "logging", "nt", "ntpath", "os", "pathlib"}
_WITH_EFFECTS |= {"posix", "posixpath", "sys", "time"}
#: These look at their caller's frame or at a class's identity, so they cannot be wrapped.
_UNWRAPPED = (super, locals, globals, vars, type, issubclass, property, staticmethod, classmethod)

#: By id, each permanent function that has been resolved, and what stands for it.
_known: dict[int, tuple[Any, Any]] = {}


def _module_of(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    kind = type(function if owner is None else owner)
    return str(getattr(function, "__module__", None) or kind.__module__).lstrip("_")


def _is_recompiled(function: Any) -> bool:
    if type(function) is MethodType:
        function = function.__func__
    if type(function) is FunctionType:
        return RUNTIME in function.__globals__
    return isinstance(getattr(function, RUNTIME, None), ModuleType)


def resolve(function: Any) -> Any:
    """The callable that stands for `function` in an exact run."""
    if known := _known.get(id(function)):
        return known[1]
    if _is_recompiled(function):
        return function
    module = _module_of(function)
    resolved = _resolve(function, module)
    if _is_permanent(function, module):
        _known[id(function)] = function, resolved
    return resolved


def _is_permanent(function: Any, module: str) -> bool:
    """Whether it is a top-level name of a package, and stands for the same in every run."""
    namespace = getattr(sys.modules.get(module), "__dict__", {})
    if namespace.get(getattr(function, "__name__", None)) is not function:
        return False
    return module.partition(".")[0] not in _WITH_EFFECTS and not modules.is_users(namespace)


def _resolve(function: Any, module: str) -> Any:
    if isinstance(function, Standin):
        return function
    if function is library.in_floats:
        return modules.original_of
    if library.part_of(module) in library.NATIVE or library.runs_in_floats(function):
        return lambda *arguments, **options: without_floats(function(*arguments, **options))
    if library.is_library(module):
        return _from_library(function, module)
    if standin := standins.find(function):
        takes_function = standin.name in standins.HIGHER_ORDER
        return _passing_exact_callbacks(standin) if takes_function else standin
    if any(function is plain for plain in _UNWRAPPED):
        return function
    if isinstance(function, FunctionType) and modules.is_users(function.__globals__):
        return recompiled_function(function)
    if _is_recompiled(getattr(function, "__wrapped__", None)):
        return function
    if isinstance(function, partial):
        return resolve(partial)(function.func, *function.args, **function.keywords)
    if module == "functools":
        function = caches.STANDINS.get(function, function)
    package = module.partition(".")[0]
    is_record = isinstance(function, type) and issubclass(function, tuple)
    is_trusted = package in _TRUSTED or (package in _WITH_EFFECTS and not modules.in_script.get())
    if is_record or (is_trusted and function not in (eval, exec)):
        return _passing_exact_callbacks(function)
    return _refusal(function, module)


def _from_library(function: Any, module: str) -> Any:
    if isinstance(function, MethodType):
        return MethodType(resolve(function.__func__), function.__self__)
    if _is_recompiled(getattr(function, "__wrapped__", None)):
        return function
    copy = modules.from_library(function)
    # A class at the top level, or an instance of one, has its exact members by now.
    owner = function if isinstance(function, type) else type(function)
    if copy is not function or vars(sys.modules[module]).get(owner.__name__) is owner:
        return copy
    if isinstance(function, FunctionType) and library.is_library(function.__globals__["__name__"]):
        return recompiled_function(function)
    return _refusal(function, module)


def _passing_exact_callbacks(function: Callable[..., Any]) -> Callable[..., Any]:
    """For `map(math.log, xs)` and its like, where the call is not written in the source."""

    def exactly(x: Any) -> Any:
        is_function = callable(x) and not isinstance(x, type)
        # Their expressions and types can be called, but are passed as data.
        is_function = is_function and not _module_of(x).startswith(("sympy", "typing"))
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
