"""How one side of a relation was computed, and what it would have been after a slip."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck import arithmetic
from theorycheck.checking.mutants.sites import Site, Slip

ROOTS = {math.sqrt, np.sqrt, arithmetic.sqrt}
POWERS = {operator.pow, pow, math.pow, np.power}
LOGARITHMS = {math.log, math.log2, math.log10, math.log1p, arithmetic.log}
LOGARITHMS |= {np.log, np.log2, np.log10, np.log1p}
#: A bound goes on inside these. Any other function gives a quantity, which is not taken apart.
TRANSPARENT: set[Any] = ROOTS | POWERS | LOGARITHMS | {math.exp, np.exp, arithmetic.exp}
TRANSPARENT |= {min, max, np.minimum, np.maximum, arithmetic.minimum, arithmetic.maximum}
TRANSPARENT |= {math.ceil, math.floor, np.ceil, np.floor, arithmetic.ceil, arithmetic.floor}
TRANSPARENT |= {sum, np.sum, math.prod, float, int, np.array, np.asarray, arithmetic.frac}

#: How to read a logarithm's value.
Reading = Callable[[Any], Any]


@dataclass(slots=True, eq=False)
class Formula:
    value: Any
    function: Callable[..., Any] | None = None
    operands: tuple["Formula", ...] = ()
    site: Site | None = None
    #: One bit for each site that went into it, and for those whose operands were not kept.
    bits: int = 0
    lost: int = 0
    size: int = 1

    def steps(self) -> Iterator["Formula"]:
        """From the whole to its parts."""
        found = [self]
        for formula in found:
            found += formula.operands
            yield formula

    def dropping(self, part: "Formula") -> Slip | None:
        """The nearest slip that drops one of its steps, with whatever is around that."""
        waiting: list[tuple[Formula, Slip | None]] = [(self, None)]
        for formula, slip in waiting:
            if formula is part:
                return slip
            drops = formula.site.drops if formula.site and formula.site.operator else {}
            waiting += [(each, drops.get(i, slip)) for i, each in enumerate(formula.operands)]
        return None

    @property
    def has_logarithm(self) -> bool:
        return any(step.function in LOGARITHMS for step in self.steps())

    def slips(self) -> Iterator[tuple[Slip, Any]]:
        """Those of its last step, each with the value that is dropped or raised to a power."""
        if self.site is None or any(slip.text == "0" for slip in self.site.drops.values()):
            return
        if self.site.operator or self.function is statement:
            for index, slip in self.site.drops.items():
                if (slip.kind, slip.text) != ("factor", "1"):
                    yield slip, self.operands[index].value
        if self.site.power and self.lowered_power() is not None:
            yield self.site.power, self.operands[0].value

    def lowered_power(self) -> float | None:
        """The next exponent down, for a power of a size, or a square or more of any number."""
        if self.function in ROOTS:
            exponent = 0.5
        elif self.function in POWERS and np.ndim(self.operands[1].value) == 0:
            exponent = float(self.operands[1].value)
        else:
            return None
        base = self.operands[0].value
        if not (isinstance(base, int | np.integer) or (exponent >= 2 and np.ndim(base) == 0)):
            return None
        if exponent >= 2:
            return exponent - 1
        usual = [each for each in (0.5, 1.0) if each < exponent]
        return max(usual, default=exponent / 2 if exponent > 0 else 2 * exponent)

    def without(self, slip: Slip, site: Site, bit: int, reading: Reading | None = None) -> Any:
        """Its value after the slip at this site, which has this bit."""
        if self.function is None or not (self.bits & bit or reading):
            return self.value
        values = [each.without(slip, site, bit, reading) for each in self.operands]
        if self.site is site and slip.kind == "power" and self.lowered_power() is not None:
            return np.float64(values[0]) ** (self.lowered_power() or 0)
        for index, dropped in site.drops.items() if self.site is site else ():
            if dropped == slip:
                values[index] = np.full(np.shape(values[index]), float(slip.kind == "factor"))[()]
        if self.function in POWERS:
            # Whole numbers could grow for ever, where floats overflow.
            values[0] = values[0] * 1.0
        value = self.function(*values)
        return reading(value) if reading and self.function in LOGARITHMS else value


def statement(other_side: Any, bound: Any) -> Any:
    """The step for a bound that is a size and nothing else."""
    return bound


def listed(*items: Any) -> list[Any]:
    return list(items)
