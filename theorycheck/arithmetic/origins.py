"""Walk the computation behind the numbers of a traced run."""

from collections.abc import Iterable

from theorycheck.arithmetic.scalar import Exact


def operation(number: Exact) -> str | None:
    return number.origin[0] if number.origin else None


def operands(number: Exact) -> list[Exact]:
    parts = number.origin[1:] if number.origin else ()
    flat = [x for part in parts for x in (part if isinstance(part, tuple) else [part])]
    return [x for x in flat if isinstance(x, Exact)]


def in_order(roots: Iterable[Exact]) -> list[Exact]:
    """Every number that the roots were computed from, operands first."""
    order, seen = [], set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        number, is_ready = stack.pop()
        if is_ready:
            order.append(number)
        elif id(number) not in seen:
            seen.add(id(number))
            stack += [(number, True), *((x, False) for x in reversed(operands(number)))]
    return order
