"""Our own code that claims call, such as games and learners, is recompiled like the user's.

Its classes alone are not replaced by their copies, since one object may pass from an exact run
into a simulation in floats. Each class takes on its copy's members for as long as a run lasts.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from types import CellType, FunctionType
from typing import Any, ParamSpec, TypeVar

from theorycheck.arithmetic.mode import current_run, float_mode

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

#: The parts that are written for exact numbers, or compute nothing. Claims call them as they are.
NATIVE = {"arithmetic", "claims", "declarations", "errors", "results"}
#: The parts that run claims, and that no claim may call.
_MACHINERY = {"checking", "cli", "decide", "formulas", "pytest_plugin", "report", "runs"}
_MACHINERY |= {"anonymity", "bundled", "compiling", "scripts", "search", "tape", "worth"}
_MACHINERY |= {"findings", "manuscripts"}


def part_of(module: str) -> str | None:
    """ "games" for "theorycheck.games.laws", and None for a module that is not ours."""
    package, _, inner = module.partition(".")
    return inner.partition(".")[0] if package == "theorycheck" and inner else None


def is_library(module: str) -> bool:
    """Any part that is not named above, so that a new one is under guard from the start."""
    part = part_of(module)
    return part is not None and part not in NATIVE and part not in _MACHINERY


def in_floats(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Marks a function of the library that is not recompiled: an exact run steps out to call it.

    It is for reading a file, or for proposing something that the caller then checks exactly.
    The run still refuses any float that comes back.
    """

    @wraps(function)
    def call(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        with float_mode():
            return function(*arguments, **options)

    return call


def runs_in_floats(function: Any) -> bool:
    return getattr(function, "__globals__", None) is globals()


class _Member:
    """An attribute of a class: the recompiled one in an exact run, and otherwise the plain one."""

    def __init__(self, plain: Any, exact: Any) -> None:
        self.plain, self.exact = plain, exact

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return (self.exact if current_run() else self.plain).__get__(instance, owner)


def _property(plain: Any, exact: Any) -> property:
    """As `_Member`, but it can be set, and it is quicker: floats read a game's sizes often."""
    get_plain, get_exact = plain.fget, exact.fget
    return property(
        lambda self: get_exact(self) if current_run() else get_plain(self),
        lambda self, value: (exact if current_run() else plain).__set__(self, value),
        lambda self: (exact if current_run() else plain).__delete__(self),
        plain.__doc__,
    )


def _cells(member: Any) -> Iterator[CellType]:
    """The closures of a method, or of the functions inside a property or a decorator."""
    if isinstance(member, FunctionType):
        yield from member.__closure__ or ()
    for name in ("__wrapped__", "fget", "fset", "fdel", "func"):
        if inner := getattr(member, name, None):
            yield from _cells(inner)


def take_on_members(original: type, copy: type) -> None:
    """Give a class the methods, properties and numbers of its recompiled copy, for exact runs."""
    for name, exact in vars(copy).items():
        plain = vars(original).get(name)
        if isinstance(plain, property):
            setattr(original, name, _property(plain, exact))
        elif isinstance(plain, cached_property | staticmethod | classmethod) or _is_method(plain):
            setattr(original, name, _Member(plain, exact))
        elif type(plain) in (int, float):
            setattr(original, name, _Member(staticmethod(plain), staticmethod(exact)))  # type: ignore[arg-type]
        else:
            continue
        # This is where `super()` finds its class.
        for cell in _cells(exact):
            if cell.cell_contents is copy:
                cell.cell_contents = original


def _is_method(member: Any) -> bool:
    return isinstance(member, FunctionType) or hasattr(member, "__wrapped__")
