"""Recompiled copies of modules: the user's, and the library's."""

import __future__

import ast
import builtins
import inspect
import linecache
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from operator import attrgetter
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import WeakSet

import numpy as np

from theorycheck.anonymity import summary
from theorycheck.arithmetic.mode import PRECISIONS, Uncertifiable, exact_mode, float_mode
from theorycheck.arithmetic.recompile.library import is_library, take_on_members
from theorycheck.arithmetic.recompile.rewrite import RUNTIME, rewrite

#: The top-level package of every paper that the loader imports, bundled ones included.
PAPERS = "_theorycheck_paper"
#: A module's namespace keeps its copy under this name, and the copy's keeps the module's.
_COPY, _ORIGINAL = "__exact_copy__", "__exact_original__"
_FLAGS = __future__.annotations.compiler_flag

#: Whether the top level of the `__main__` script is being run again.
in_script: ContextVar[bool] = ContextVar("in script", default=False)
_users_copies: WeakSet[ModuleType] = WeakSet()


@cache
def _is_installed(filename: str) -> bool:
    file = Path(filename).resolve()
    roots = (Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[2])
    in_site = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return in_site or any(file.is_relative_to(root) for root in roots)


def is_users(namespace: Mapping[str, Any]) -> bool:
    """Whether a module's namespace belongs to a paper, a helper, a script or a notebook."""
    name, file = namespace.get("__name__") or "", namespace.get("__file__")
    if name.startswith(PAPERS):
        return True
    if is_library(name):
        return False
    if file is None:
        is_folder = "__path__" in namespace and not any(map(_is_installed, namespace["__path__"]))
        return name == "__main__" or is_folder
    return str(file).endswith(".py") and not _is_installed(file)


def source_of(filename: str) -> str:
    return "".join(linecache.getlines(filename))


@lru_cache(maxsize=512)
def compiled_statements(source: str, filename: str) -> list[tuple[ast.stmt, CodeType]]:
    return [
        (statement, compile(ast.Module([statement], []), filename, "exec", _FLAGS, True))
        for statement in rewrite(source, filename).body
    ]


def _import(
    name: str, namespace: Any = None, _: Any = None, names: Any = (), level: int = 0
) -> Any:
    return exact_value(builtins.__import__(name, namespace, None, names, level))


#: What every recompiled module starts with. The package adds the runtime.
COMMON_GLOBALS: dict[str, Any] = {"__builtins__": vars(builtins) | {"__import__": _import}}


def new_namespace(original: Mapping[str, Any]) -> dict[str, Any]:
    kept = ("__name__", "__file__", "__package__", "__path__", "__spec__")
    own = {name: original[name] for name in kept if name in original}
    return own | COMMON_GLOBALS | {_ORIGINAL: original}


def recompiled_module(original: dict[str, Any]) -> ModuleType:
    """Run a module's source again, exactly, given its namespace."""
    package = original["__name__"].rpartition(".")[0]
    if is_library(package):
        # A package goes first, as in an import: it may need names from a module that imports it.
        recompiled_module(vars(sys.modules[package]))
    if _COPY in original:
        copy: ModuleType = original[_COPY]
        return copy
    copy = original[_COPY] = ModuleType(original["__name__"])
    namespace = vars(copy)
    namespace.update(new_namespace(original), __lost__={})
    if not is_library(original["__name__"]):
        _users_copies.add(copy)

    def submodule(name: str) -> Any:
        if name in namespace["__lost__"]:
            raise Uncertifiable(namespace["__lost__"][name])
        if isinstance(original.get(name), ModuleType):
            return exact_value(original[name])
        raise AttributeError(name)

    namespace["__getattr__"] = submodule
    if namespace["__name__"] == "__main__":
        # Under another name, so that a script's main block does not run again.
        namespace["__name__"] = _COPY
        sys.modules[_COPY] = copy
    if filename := original.get("__file__"):
        is_script = in_script.get() or original["__name__"] == "__main__"
        token = in_script.set(is_script and not is_library(original["__name__"]))
        try:
            _execute(compiled_statements(source_of(filename), filename), namespace)
        finally:
            in_script.reset(token)
    return copy


def forget_users_copies() -> None:
    """Have the user's modules run again when they are next needed, with their state as new."""
    while _users_copies:
        vars(_users_copies.pop())[_ORIGINAL].pop(_COPY, None)


def _execute(statements: list[tuple[ast.stmt, CodeType]], namespace: dict[str, Any]) -> None:
    # Constants are computed once, so they get all the precision that a run may come to need.
    with exact_mode(precision=PRECISIONS[-1]):
        for statement, code in statements:
            try:
                exec(code, namespace)
                if isinstance(statement, ast.ClassDef) and is_library(namespace["__name__"]):
                    original = namespace[_ORIGINAL][statement.name]
                    take_on_members(original, namespace[statement.name])
                    namespace[statement.name] = original
            except Exception as error:
                for name in _put_in_doubt(statement, namespace, [node for node, _ in statements]):
                    namespace.pop(name, None)
                    namespace["__lost__"][name] = explain(error)


def _put_in_doubt(failed: ast.stmt, namespace: dict[str, Any], module: list[ast.stmt]) -> set[str]:
    """The names that a failed top-level statement would have bound, or might have changed."""
    if isinstance(failed, ast.FunctionDef | ast.ClassDef):
        return {failed.name}
    nodes = list(ast.walk(failed))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    reached = {name.id for name in names}
    if any(RUNTIME in getattr(namespace.get(name), "__globals__", ()) for name in reached):
        reached = {name for name in namespace if not name.startswith("__")}
        everything = (node for statement in module for node in ast.walk(statement))
        bound |= {
            name for node in everything if isinstance(node, ast.Global) for name in node.names
        }
    return bound | {name for name in reached if _is_mutable(namespace.get(name))}


def _is_mutable(x: Any) -> bool:
    return isinstance(x, np.ndarray | list | dict | set) or hasattr(type(x), RUNTIME)


def exact_value(x: Any) -> Any:
    if x is sys.modules[_package.__name__]:
        return _package
    if isinstance(x, ModuleType):
        return recompiled_module(vars(x)) if is_library(x.__name__) or is_users(vars(x)) else x
    return from_library(x)


def _package_attribute(name: str) -> Any:
    vars(_package)[name] = found = exact_value(getattr(sys.modules[_package.__name__], name))
    return found


#: Our own package as recompiled code sees it: `theorycheck.games` leads to a copy.
_package = ModuleType("theorycheck")
vars(_package)["__getattr__"] = _package_attribute


def from_library(x: Any) -> Any:
    """The copy of a top-level function of the library. Anything else comes back as it is.

    A class of the library is ready for exact runs after this, and so are its instances.
    """
    module = getattr(x, "__module__", None) or ""
    if not is_library(module):
        return x
    original = vars(sys.modules[module])
    copy, name = recompiled_module(original), getattr(x, "__qualname__", "")
    return getattr(copy, name) if original.get(name) is x else x


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def same_code(function: FunctionType, compiled: list[CodeType]) -> CodeType:
    """A function's code in another compilation of its file."""
    place = (function.__code__.co_qualname, function.__code__.co_firstlineno)
    codes = (code for top in compiled for code in nested_code(top))
    matches = [code for code in codes if (code.co_qualname, code.co_firstlineno) == place]
    if len(matches) != 1:
        raise Uncertifiable(
            f"the source of {function.__name__} cannot be found, and the exact run needs it; "
            "define it with `def` in a file or a notebook cell"
        )
    return matches[0]


def _plain_closure(function: FunctionType) -> FunctionType:
    """A function that the library made during an exact run, such as an opponent's reply."""
    file = function.__code__.co_filename
    code = same_code(function, [compile(source_of(file), file, "exec")])
    closure = [CellType(original_of(cell.cell_contents)) for cell in function.__closure__ or ()]
    namespace = function.__globals__[_ORIGINAL]
    return FunctionType(code, namespace, function.__name__, function.__defaults__, tuple(closure))


def original_of(function: Any) -> Any:
    """The float version of a function that may be recompiled."""
    if isinstance(function, partial):
        return partial(original_of(function.func), *function.args, **function.keywords)
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    if _ORIGINAL not in namespace:
        return function
    original, name = namespace[_ORIGINAL], function.__qualname__
    if name in original:
        return original[name]
    if not is_library(namespace["__name__"]):
        raise Uncertifiable(f"{function.__name__} runs in floats, so define it at the top level")
    if "<" in name:
        return _plain_closure(inspect.unwrap(function))
    with float_mode():
        member = attrgetter(name)(sys.modules[namespace["__name__"]])
    if isinstance(function, MethodType):
        return MethodType(getattr(member, "__func__", member), function.__self__)
    return member


def explain(error: BaseException) -> str:
    """Why an exact run stopped, with the user's last line that it reached."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if RUNTIME in frame.f_globals]
    cause = str(error) if isinstance(error, Uncertifiable) else summary(error)
    if not own:
        return cause
    lost = own[-1][0].f_globals.get("__lost__", {})
    if isinstance(error, NameError) and error.name in lost:
        return str(lost[error.name])
    users = [place for place in own if not is_library(place[0].f_globals.get("__name__", ""))]
    frame, line = (users or own)[-1]
    text = linecache.getline(frame.f_code.co_filename, line).strip()
    return f"{Path(frame.f_code.co_filename).name}:{line}: `{text}`: {cause}"
