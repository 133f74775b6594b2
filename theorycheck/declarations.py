"""What a paper's file can ask of the run: values from `check --set`, and optional packages."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, TypeVar

from theorycheck.errors import InputError

Value = TypeVar("Value", int, str)
Function = TypeVar("Function", bound=Callable[..., Any])

_given: dict[str, str] = {}
_declared: set[str] = set()


def option(name: str, default: Value) -> Value:
    """The value of `--set NAME=VALUE`: text or a positive integer, like the default.

    Call it at the top level of the paper's file.
    """
    _declared.add(name)
    if name not in _given:
        return default
    text = _given[name]
    if isinstance(default, str):
        return text
    if not text.isdecimal() or int(text) == 0:
        raise InputError(f"--set {name} needs a positive integer, not {text!r}")
    return int(text)


def set_options(given: dict[str, str]) -> None:
    """What `option` returns in the papers that are imported from now on."""
    _given.clear()
    _given.update(given)
    _declared.clear()


def require_options_declared(paper: str) -> None:
    """After the import: a misspelt name must not pass for the default."""
    if unknown := sorted(_given.keys() - _declared):
        known = f"; it has {', '.join(sorted(_declared))}" if _declared else ""
        raise InputError(f"--set {unknown[0]}: {paper} has no such option{known}")


def needs(*modules: str, extra: str) -> Callable[[Function], Function]:
    """Mark a study's function as using these modules, which come with an extra of theorycheck."""

    def mark(function: Function) -> Function:
        vars(function)["needs"] = (modules, extra)
        return function

    return mark


def missing_extra(function: Callable[..., Any]) -> str | None:
    """The extra that has to be installed before this function can run."""
    modules, extra = getattr(function, "needs", ((), None))
    return None if all(map(find_spec, modules)) else extra
