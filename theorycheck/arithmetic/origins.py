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
    order: list[Exact] = []
    seen: set[int] = set()
    # The way down from a root, and at each level the numbers that are still to be looked at.
    way, waiting = [], [iter(roots)]
    while True:
        for number in waiting[-1]:
            if id(number) not in seen:
                seen.add(id(number))
                way.append(number)
                waiting.append(iter(operands(number)))
                break
        else:
            if not way:
                return order
            order.append(way.pop())
            waiting.pop()
