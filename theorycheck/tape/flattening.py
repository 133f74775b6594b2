"""From the origins of a traced run's numbers to the rows of a tape."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from theorycheck.arithmetic import Exact
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.origins import in_order, operands
from theorycheck.tape.operations import Op
from theorycheck.tape.rows import Rows

_SAME_NAME = "maximum minimum select abs sqrt floor exp log sin cos atan tanh erf erfc lgamma"


def _writers(rows: Rows) -> dict[str, Callable[..., int]]:
    """By the name in an origin. Each takes the origin's operands, with rows for numbers."""
    step = rows.step

    def relative_entropy(p: int, q: int) -> int:
        product = rows.multiply(p, step(Op.LOG, step(Op.DIVIDE, p, q)))
        return step(Op.SELECT, p, product, rows.zero)

    def on_matrix(operation: Op, entries: list[int]) -> int:
        order = math.isqrt(len(entries))
        return rows.on_list(operation, entries, order, len(entries) + order)

    return {name: partial(step, Op[name.upper()]) for name in _SAME_NAME.split()} | {
        "+": rows.add,
        "-": rows.subtract,
        "*": rows.multiply,
        "/": partial(step, Op.DIVIDE),
        "power": rows.power,
        "negate": partial(step, Op.SUBTRACT, rows.zero),
        "root_of_square": lambda x: step(Op.SQRT, step(Op.MAXIMUM, x, rows.zero)),
        "gamma": lambda x: step(Op.EXP, step(Op.LGAMMA, x)),
        "relative_entropy": relative_entropy,
        "has_sign": rows.has_sign,
        "dot": rows.dot,
        "invert": partial(on_matrix, Op.INVERT),
        "eigh": partial(on_matrix, Op.EIGH),
        "result": lambda first, place: first + place,
    }


def flatten(rows: Rows, numbers: Iterable[Exact]) -> Callable[[Any], Any]:
    """Write the steps behind these numbers. Gives the function that finds each one's row."""
    writers = _writers(rows)
    #: By id, the rows of the numbers that depend on an input. Any other is a constant.
    variables: dict[int, Any] = {}

    def row_of(x: Any) -> Any:
        if (row := variables.get(id(x))) is not None:
            return row
        if type(x) is tuple:
            return list(map(row_of, x))
        return rows.constant(x.approximately()) if type(x) is Exact else x

    for number in in_order(numbers):
        name, *parts = number.origin or ("constant",)
        if name == "input":
            variables[id(number)] = parts[0]
        elif name != "rank" and not variables.keys().isdisjoint(map(id, operands(number))):
            if name not in writers:
                raise Uncertifiable(f"a tape has no step for {name}")
            variables[id(number)] = writers[name](*map(row_of, parts))
    return row_of
