"""`Convex`, `Smooth` and `ConvexSet`: the domains whose values are functions and sets."""

import math
import numbers
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from theorycheck.arithmetic import Array, Exact, Number, exact, number, to_float
from theorycheck.arithmetic.arrays import read_float
from theorycheck.arithmetic.mode import Uncertifiable, current_run
from theorycheck.claims.classes.members import Hull, Interpolant, Member
from theorycheck.claims.classes.tables import FunctionLimits, Limits, SetLimits
from theorycheck.claims.reals import Real
from theorycheck.claims.relations import Rejected
from theorycheck.claims.variables import (
    ArrayDomain,
    Built,
    Domain,
    Extent,
    Rounding,
    Size,
    Sizes,
    require_extent,
    same_kind,
    spell,
)
from theorycheck.errors import InputError

#: The rows of a table that is drawn at random. A witness may have any number.
_ROWS = 5


class Column(ArrayDomain):
    """One part of a table. Any numbers belong to it: `reach` only tells a search where to look."""

    def __init__(self, shape: tuple[Extent, ...], reach: float) -> None:
        super().__init__(shape)
        self.reach = reach

    def describe(self) -> str:
        return f"numbers{self.of_shape()}"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        return same_kind(self.reach * (2 * cube - 1))

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return rounding(value)

    def problem(self, value: Array, sizes: Sizes) -> None:
        return None


def _spelled(parameter: Any) -> str:
    return parameter if isinstance(parameter, str) else f"{to_float(parameter):.12g}"


def _as_limit(x: Number, is_lower: bool) -> Number:
    """In an exact run an irrational limit moves inwards by a hair, to a rational."""
    if not current_run():
        return to_float(x)
    x = read_float(x) if isinstance(x, float) else exact(x)
    return exact(f"{to_float(x) * (1 + (2e-14 if is_lower else -2e-14)):.14e}") if x.is_ball else x


class MemberClass(Built):
    """Every member of a class. Each parameter is a number, the name of a variable, or None."""

    def __init__(self, dimension: Extent, columns: dict[str, float], **parameters: Any) -> None:
        kind = type(self).__name__
        require_extent(dimension, f"the dimension of {kind}", least=1)
        for role, x in parameters.items():
            is_number = isinstance(x, numbers.Real | Exact) and not isinstance(x, bool)
            if not (x is None or isinstance(x, str) or (is_number and 0 <= to_float(x) < math.inf)):
                raise InputError(
                    f"{kind}'s {role} must be a finite number of at least 0, or the name of a "
                    f"variable, not {x!r:.40}"
                )
        self.dimension, self.parameters = dimension, parameters
        parts = {
            name: Column((_ROWS,) if name == "values" else (_ROWS, dimension), reach)
            for name, reach in columns.items()
        }
        super().__init__(self._member, **parts)
        self.wanted_sizes = list(
            dict.fromkeys(x for x in parameters.values() if isinstance(x, str))
        )

    def sizes_named(self) -> list[str]:
        return self.parts["points"].sizes_named()

    def require_among(self, name: str, variables: Mapping[str, Domain]) -> None:
        """Check the names in its parameters against the variables of a forall."""
        for wanted in self.wanted_sizes:
            domain = variables.get(wanted)
            if not (isinstance(domain, Size) or getattr(domain, "shape", None) == ()):
                raise InputError(
                    f'the class of {name} names "{wanted}", which is not a size or a single '
                    "number of this forall"
                )

    def limits(self, values: Mapping[str, Any]) -> Limits | None:
        """The class where the variables have these values, or None if it is empty there."""
        found = dict.fromkeys(self.parameters)
        for role, x in self.parameters.items():
            if x is not None:
                is_named = isinstance(x, str)
                found[role] = limit = (
                    number(values[x]) if is_named else _as_limit(x, role == "strong")
                )
                if limit < 0:
                    return None
        return self._limits(**found)

    @abstractmethod
    def _limits(self, **parameters: Number) -> Limits | None: ...

    def table(self, name: str, instance: Mapping[str, Any]) -> list[Array]:
        return [instance[f"{name}.{part}"] for part in self.parts]

    def problem(self, name: str, instance: Mapping[str, Any]) -> str | None:
        """Why the variable's table in an exact instance is not a member's."""
        limits = self.limits(instance)
        return limits.problem(*self.table(name, instance)) if limits else "its class is empty"

    def mended(self, name: str, instance: Mapping[str, Any]) -> dict[str, Array]:
        """By path, the exact table of the member that floats make of this one."""
        table, limits = self.table(name, instance), self.limits(instance)
        columns = limits.mended(*table) if limits else table
        return {f"{name}.{part}": array for part, array in zip(self.parts, columns, strict=True)}

    def _member(self, *_: Any, **values: Any) -> Member:
        """A search may propose any table. An exact run takes only one that meets the conditions."""
        run, table = current_run(), [values[part] for part in self.parts]
        if run and run.trace and run.trace.shortcuts:
            raise Uncertifiable("it ranges over a class of functions or sets")
        limits = self.limits(values)
        if not limits or (run and limits.problem(*table)):
            raise Rejected
        table = table if run else list(limits.mended(*table))
        return Interpolant(limits, *table) if isinstance(limits, FunctionLimits) else Hull(*table)


def _function_columns(*sizes: Any) -> dict[str, float]:
    given = (float(to_float(x)) for x in sizes if isinstance(x, numbers.Real | Exact))
    steepness = next(given, 1.0)
    return {"points": 1.5, "gradients": steepness, "values": steepness / 2}


class Convex(MemberClass):
    """Every convex function on R^d that attains its minimum, within the limits that are given."""

    def __init__(
        self, dimension: Extent, smooth: Any = None, strong: Any = 0, lipschitz: Any = None
    ) -> None:
        strong = 0 if strong is None else strong
        columns = _function_columns(lipschitz, smooth)
        super().__init__(dimension, columns, smooth=smooth, strong=strong, lipschitz=lipschitz)
        self._is_strong = isinstance(strong, str) or to_float(strong) > 0
        if self._is_strong and lipschitz is not None:
            raise InputError(
                "Convex cannot take both strong and lipschitz: no strongly convex function is "
                "Lipschitz on all of R^d. To bound the gradients at the iterates, write "
                "tc.assume(tc.le(tc.norm(f.grad(x)), G))"
            )
        self._require_some_member({})

    def require_among(self, name: str, variables: Mapping[str, Domain]) -> None:
        super().require_among(name, variables)
        self._require_some_member(variables)

    def _require_some_member(self, variables: Mapping[str, Domain]) -> None:
        strong, smooth = self.parameters["strong"], self.parameters["smooth"]
        least, most = (variables.get(x) if isinstance(x, str) else x for x in (strong, smooth))
        least = least.low if isinstance(least, Real) else least
        most = most.high if isinstance(most, Real) else most
        are_known = all(isinstance(x, numbers.Real | Exact) for x in (least, most))
        if are_known and to_float(least) > to_float(most):
            raise InputError(
                f"Convex(smooth={_spelled(smooth)}, strong={_spelled(strong)}) is empty: "
                "strong is above smooth"
            )

    def describe(self) -> str:
        given = self.parameters | ({} if self._is_strong else {"strong": None})
        words = {"smooth": "smooth", "lipschitz": "Lipschitz", "strong": "strongly"}
        limits = [f"{_spelled(given[x])}-{words[x]}" for x in words if given[x] is not None]
        noun = " ".join(filter(None, [", ".join(limits), "convex function"]))
        return f"any {noun} on R^{spell(self.dimension)} that attains its minimum"

    def _limits(self, **parameters: Number) -> Limits | None:
        least, most = parameters["strong"], parameters["smooth"]
        if most is not None and least > most:
            return None
        return FunctionLimits(least, most, parameters["lipschitz"], has_minimizer=True)


class Smooth(MemberClass):
    """Every function on R^d whose gradient is L-Lipschitz, convex or not."""

    def __init__(self, dimension: Extent, L: Any) -> None:
        if L is None:
            raise InputError('Smooth needs its constant, as in Smooth("d", 1) or Smooth("d", "L")')
        super().__init__(dimension, _function_columns(L), smooth=L)

    def describe(self) -> str:
        smooth = _spelled(self.parameters["smooth"])
        return f"any {smooth}-smooth function on R^{spell(self.dimension)}, convex or not"

    def _limits(self, **parameters: Number) -> Limits:
        return FunctionLimits(-parameters["smooth"], parameters["smooth"], None, False)


class ConvexSet(MemberClass):
    """Every closed convex set in R^d that is not empty, of at most the diameter if one is given."""

    def __init__(self, dimension: Extent, diameter: Any = None) -> None:
        super().__init__(dimension, {"points": 1.0}, diameter=diameter)

    def describe(self) -> str:
        diameter = self.parameters["diameter"]
        limit = "" if diameter is None else f" of diameter at most {_spelled(diameter)}"
        return f"any closed convex set in R^{spell(self.dimension)}{limit}"

    def _limits(self, **parameters: Number) -> Limits:
        return SetLimits(parameters["diameter"])
