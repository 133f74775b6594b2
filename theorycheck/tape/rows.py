"""Write the steps of a tape, each only once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.tape.operations import Op


class Rows:
    """Each method gives the row that holds its result."""

    def __init__(self, inputs: int) -> None:
        self.count = inputs
        self.steps: list[tuple[int, ...]] = []
        self.lists: list[int] = []
        self.constants: dict[int, float] = {}
        self._known: dict[Any, int] = {}
        self.zero, self.one = self.constant(0), self.constant(1)

    def _new(self, key: Any, rows: int = 1) -> int:
        self._known[key] = self.count
        self.count += rows
        return self._known[key]

    def constant(self, value: float) -> int:
        if value not in self._known:
            self.constants[self._new(value)] = value
        return self._known[value]

    def step(self, operation: Op, a: int, b: int = 0, c: int = 0) -> int:
        key = operation, a, b, c
        if key not in self._known:
            self.steps.append((operation, self._new(key), a, b, c))
        return self._known[key]

    def on_list(self, operation: Op, listed: Sequence[int], length: int, results: int = 1) -> int:
        key = operation, tuple(listed)
        if key not in self._known:
            self.steps.append((operation, self._new(key, results), len(self.lists), length, 0))
            self.lists += listed
        return self._known[key]

    def add(self, a: int, b: int) -> int:
        return b if a == self.zero else a if b == self.zero else self.step(Op.ADD, a, b)

    def subtract(self, a: int, b: int) -> int:
        return a if b == self.zero else self.step(Op.SUBTRACT, a, b)

    def multiply(self, a: int, b: int) -> int:
        if self.zero in (a, b):
            return self.zero
        return b if a == self.one else a if b == self.one else self.step(Op.MULTIPLY, a, b)

    def dot(self, left: Sequence[int], right: Sequence[int]) -> int:
        pairs = [pair for pair in zip(left, right, strict=True) if self.zero not in pair]
        if len(pairs) < 2:
            return self.multiply(*pairs[0]) if pairs else self.zero
        return self.on_list(Op.DOT, [row for pair in pairs for row in pair], len(pairs))

    def power(self, base: int, exponent: int) -> int:
        fixed = self.constants.get(exponent)
        if fixed == 0.5:
            return self.step(Op.SQRT, base)
        if fixed is None or fixed not in range(65):
            return self.step(Op.POWER, base, exponent)
        if fixed == 0:
            return self.one
        root = self.power(base, self.constant(fixed // 2))
        return self.multiply(self.multiply(root, root), base if fixed % 2 else self.one)

    def clip(self, x: int, low: int, high: int) -> int:
        return self.step(Op.MINIMUM, self.step(Op.MAXIMUM, x, low), high)

    def has_sign(self, a: int, b: int, signs: Sequence[int] = (0,)) -> int:
        """1 where the sign of a - b is one of these, and otherwise 0."""
        counted = set(signs) if 0 not in signs else {-1, 1} - set(signs)
        found = self.zero
        for sign in sorted(counted):
            found = self.add(found, self.step(Op.LESS, *((a, b) if sign < 0 else (b, a))))
        return self.subtract(self.one, found) if 0 in signs else found

    def ufuncs(self) -> dict[Any, Callable[..., int]]:
        return {
            np.add: self.add,
            np.subtract: self.subtract,
            np.multiply: self.multiply,
            np.square: lambda x: self.multiply(x, x),
            np.divide: partial(self.step, Op.DIVIDE),
            np.power: self.power,
            np.sqrt: partial(self.step, Op.SQRT),
            np.maximum: partial(self.step, Op.MAXIMUM),
            np.equal: self.has_sign,
        }


class Wires(np.ndarray):
    """An array of rows. Arithmetic on it writes steps, which records how a domain decodes."""

    rows: Rows

    @classmethod
    def of(cls, rows: Rows, numbers: Any) -> "Wires":
        wires = np.asarray(numbers, dtype=int).view(cls)
        wires.rows = rows
        return wires

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, Wires):
            self.rows = source.rows

    def _numbers(self, x: Any) -> Array:
        constants = np.frompyfunc(self.rows.constant, 1, 1)
        return np.asarray(x if isinstance(x, Wires) else constants(x), dtype=object)

    def __array_ufunc__(self, ufunc: Any, method: str, *data: Any, **options: Any) -> "Wires":
        operands = [self._numbers(x) for x in data]
        if ufunc is np.matmul:
            dots = np.vectorize(self.rows.dot, signature="(k),(k)->()")
            left, right = operands[0][..., None, :], operands[1].mT[..., None, :, :]
            return Wires.of(self.rows, dots(left, right))
        write = self.rows.clip if ufunc.__name__ == "clip" else self.rows.ufuncs()[ufunc]
        kept = {name: options[name] for name in options.keys() & {"axis", "keepdims"}}
        apply = getattr(np.frompyfunc(write, ufunc.nin, 1), method)
        return Wires.of(self.rows, apply(*operands, **kept))
