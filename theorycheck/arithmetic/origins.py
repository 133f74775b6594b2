"""Walk the computation behind the numbers of a traced run."""

from collections.abc import Iterable

from theorycheck.arithmetic.scalar import Exact


def operation(number: Exact) -> str | None:
    return number.origin[0] if number.origin else None


def operands(number: Exact) -> list[Exact]:
    found = []
    for part in number.origin or ():
        if type(part) is Exact:
            found.append(part)
        elif isinstance(part, tuple):
            found += [x for x in part if type(x) is Exact]
    return found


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
            stack.append((number, True))
            stack += [(x, False) for x in reversed(operands(number)) if id(x) not in seen]
    return order
