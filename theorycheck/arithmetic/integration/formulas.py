"""An integrand as formulas in its variables, one for each way through its branches."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from flint import arb, fmpq

from theorycheck.arithmetic.arrays import Array
from theorycheck.arithmetic.mode import Uncertifiable, Undefined
from theorycheck.arithmetic.scalar import Exact
from theorycheck.arithmetic.values import ZERO, Value

_FUNCTIONS = ("exp", "log", "sin", "cos", "atan", "tanh", "erf", "erfc", "gamma", "lgamma")
_MOST_RUNS = 3000


@dataclass(frozen=True, eq=False)
class Formula:
    operation: str
    operands: tuple[Formula, ...]
    #: A constant's value, a variable's axis, or a power's exponent.
    parameter: Any
    #: Above that of its operands.
    serial: int

    @cached_property
    def steps(self) -> list[Formula]:
        """Itself and all that it is made of, operands first."""
        found, waiting = {self}, [self]
        while waiting:
            new = set(waiting.pop().operands) - found
            found |= new
            waiting += new
        return sorted(found, key=lambda step: step.serial)

    @cached_property
    def axes(self) -> frozenset[int]:
        return frozenset(step.parameter for step in self.steps if step.operation == "variable")


class _Fork(BaseException):
    """A run has asked for a sign that its path does not give."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula


class _Path:
    """One run of the integrand, in which the signs that it asks for come out as given."""

    def __init__(self, integrand: Integrand, signs: tuple[int, ...]) -> None:
        self.formula, self._signs = integrand.formula, signs
        self._known: dict[Formula, int] = {}

    def sign(self, formula: Formula) -> int:
        if formula.operation == "negate":
            return -self.sign(formula.operands[0])
        if formula not in self._known:
            if len(self._known) == len(self._signs):
                raise _Fork(formula)
            self._known[formula] = self._signs[len(self._known)]
        return self._known[formula]

    def formula_of(self, x: Value) -> Formula:
        if type(x) in (fmpq, arb, float):
            return self.formula("constant", parameter=x)
        if type(x) is not Term or x.path is not self:
            raise Uncertifiable(
                "an integrand uses k, the variable of an outer integral, or a cached value"
            )
        return x.formula

    def term(self, operation: str, *operands: Value, parameter: Any = None) -> Term:
        formulas = map(self.formula_of, operands)
        return Term(self, self.formula(operation, *formulas, parameter=parameter))


@dataclass(eq=False)
class Term:
    """The value of an exact number that depends on a variable of integration."""

    path: _Path
    formula: Formula

    def __add__(self, other: Value) -> Value:
        addend = self.path.formula_of(other)
        if addend.operation == "negate" and addend.operands == (self.formula,):
            return ZERO
        return self if type(other) is fmpq and other == 0 else self.path.term("+", self, other)

    def __mul__(self, other: Value) -> Term:
        if self.path.formula_of(other) is self.formula:
            return self.path.term("square", self)
        return self.path.term("*", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Term:
        return self.path.term("negate", self)

    def __truediv__(self, other: Value) -> Value:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Value) -> Value:
        return self.path.term("inverse", self) * other

    def __pow__(self, exponent: Value | int) -> Any:
        """A whole exponent is positive here, and the base of any other is."""
        if type(exponent) in (fmpq, arb):
            return self.path.term("power", self, parameter=exponent)
        if type(exponent) is not int:
            return (self.log() * exponent).exp()
        if exponent == 1:
            return self
        even = (self * self) ** (exponent // 2)
        return even * self if exponent % 2 else even

    def __rpow__(self, base: arb) -> Any:
        return (self * base.log()).exp()

    def __getattr__(self, name: str) -> Callable[[], Term]:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in _FUNCTIONS:
            raise Uncertifiable(f"an integral through {name} has no enclosure")
        return partial(self.path.term, name, self)

    def sign(self) -> int:
        return self.path.sign(self.formula)

    def whole_part(self) -> int:
        """By doubling and then halving, so that each whole number is a short path."""

        def reaches(whole: int) -> bool:
            return bool((self + fmpq(-whole)).sign() >= 0)

        low, high = -1, 1
        while not reaches(low):
            low *= 2
        while reaches(high):
            high *= 2
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if reaches(middle) else (low, middle)
        return low

    def __str__(self) -> str:
        return "a function of the variable of integration"


class Integrand:
    """A function of some numbers that returns an array. It is run as its paths are asked for."""

    def __init__(self, function: Callable[..., Array], dimension: int) -> None:
        self._function, self._dimension = function, dimension
        self._formulas: dict[Any, Formula] = {}
        self._after: dict[tuple[int, ...], Formula | Array] = {}
        #: Known once a path has come to its end.
        self.shape: tuple[int, ...] | None = None

    def formula(self, operation: str, *operands: Formula, parameter: Any = None) -> Formula:
        """The same steps give the same object. Two balls may look alike and yet differ."""
        key = operation, operands, id(parameter) if type(parameter) is arb else str(parameter)
        new = Formula(operation, operands, parameter, len(self._formulas))
        return self._formulas.setdefault(key, new)

    def after(self, signs: tuple[int, ...]) -> Formula | Array:
        """The formula whose sign is asked for next, or else a flat array of those returned.

        Where the function is undefined, the array is empty.
        """
        if signs not in self._after:
            if len(self._after) >= _MOST_RUNS:
                raise Uncertifiable("an integrand has too many branches to be enclosed")
            self._after[signs] = self._run(_Path(self, signs))
        return self._after[signs]

    def _run(self, path: _Path) -> Formula | Array:
        axes = range(self._dimension)
        try:
            results = self._function(*(Exact(path.term("variable", parameter=i)) for i in axes))
        except _Fork as fork:
            return fork.formula
        except (Undefined, ZeroDivisionError, np.linalg.LinAlgError):
            return np.array([])
        except ValueError as error:
            if "math domain" not in str(error):
                raise
            return np.array([])
        if self.shape not in (None, results.shape):
            raise Uncertifiable("an integrand returns arrays of different shapes")
        self.shape = results.shape
        return np.array([path.formula_of(x.value) for x in results.flat])

    def returned(self, entry: int) -> set[Formula]:
        """At one place of the array, on the paths that have been run."""
        ends = (step for step in self._after.values() if not isinstance(step, Formula))
        return {formulas[entry] for formulas in ends if len(formulas)}
