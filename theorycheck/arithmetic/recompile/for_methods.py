"""Stand-ins for the methods and attributes of arrays and of NumPy's scalars."""

from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic.arrays import Array
from theorycheck.arithmetic.complexes import Complex
from theorycheck.arithmetic.recompile import for_creation, for_numpy, for_reductions, kinds
from theorycheck.arithmetic.recompile.adapters import Function, Standin, moving
from theorycheck.arithmetic.recompile.for_ufuncs import UFUNCS
from theorycheck.arithmetic.scalar import Exact

_FUNCTIONS = for_creation.STANDINS | for_numpy.STANDINS | for_reductions.STANDINS

#: `x.name(...)` is `np.name(x, ...)` for these, and for no others.
_SAME_AS_FUNCTION = """
    all any argmax argmin argpartition argsort astype clip cumprod cumsum diagonal dot max mean min
    nonzero prod ravel repeat round searchsorted squeeze std sum swapaxes take trace var
""".split()  # noqa: SIM905
_MOVING = ("compress", "copy", "fill", "flatten", "put", "reshape", "transpose")


def _in_place(name: str) -> Function:
    def standin(array: Array, *arguments: Any, **options: Any) -> None:
        array[...] = _FUNCTIONS[name](array, *arguments, **options)

    return standin


def _conjugate(array: Array) -> Any:
    return UFUNCS["conjugate"](array) if Complex in map(type, array.flat) else array


#: Each takes the array first.
METHODS: dict[str, Function] = {
    **{name: _FUNCTIONS[name] for name in _SAME_AS_FUNCTION},
    **{name: moving(getattr(np.ndarray, name)) for name in _MOVING},
    "sort": _in_place("sort"),
    "partition": _in_place("partition"),
    "conj": _conjugate,
    "conjugate": _conjugate,
    "item": lambda array, *index: kinds.as_python(array.item(*index)),
    "tolist": lambda array: kinds.as_python(array.tolist()),
}


def bound(owner: Any, name: str) -> Standin | None:
    """The stand-in for a method of an array or a scalar, if there is one."""
    if name not in METHODS:
        return None
    if isinstance(owner, np.ndarray):
        return Standin(f"ndarray.{name}", partial(METHODS[name], owner))

    def of_scalar(*arguments: Any, **options: Any) -> Any:
        # NumPy calls an array's method, and gives a scalar back wherever it can.
        result = METHODS[name](kinds.as_array(owner), *arguments, **options)
        return result[()] if isinstance(result, np.ndarray) else result

    return Standin(f"ndarray.{name}", of_scalar)


class _Joiner:
    """`np.r_` or `np.c_`."""

    def __init__(self, real: Any) -> None:
        self.join = Standin("np.r_ or np.c_", moving(real.__getitem__))

    def __getitem__(self, parts: Any) -> Any:
        return self.join(parts)


def attribute(owner: Any, name: str) -> Any:
    """`owner.name`."""
    if type(owner) in (Exact, Complex, int) and not hasattr(owner, name):
        # In floats this was a NumPy scalar, which has the attributes of an array.
        found = bound(owner, name) or getattr(np.asarray(owner), name)
        return found[()] if isinstance(found, np.ndarray) else found
    if name in ("real", "imag") and isinstance(owner, np.ndarray):
        return _FUNCTIONS[name](owner)
    found = getattr(owner, name)
    if found is np.r_ or found is np.c_:
        return _Joiner(found)
    return found if type(found) is tuple else kinds.without_floats(found)


def dtype_in_floats(owner: Any) -> Any:
    """`owner.dtype`, as a float run has it."""
    return np.dtype(float) if kinds.holds_reals(owner) else attribute(owner, "dtype")
