"""Tell a bound's own logarithms from those inside an entropy or a divergence.

Both are read off the computation of a traced run.
"""

import math
from collections.abc import Callable, Collection, Iterator

from theorycheck.arithmetic import Exact, exact
from theorycheck.arithmetic.origins import in_order, operands, operation
from theorycheck.decide.entries import sign_of_difference

_SUMS, _PRODUCTS = ("+", "-", "negate"), ("*", "/", "negate")


def _parts(number: Exact, operations: tuple[str, ...]) -> list[Exact]:
    """The terms of a sum, or the factors of a product, however it is bracketed."""
    parts, seen, stack = [], set(), [number]
    while stack:
        number = stack.pop()
        if id(number) in seen:
            continue
        seen.add(id(number))
        if operation(number) in operations:
            stack += operands(number)
        else:
            parts.append(number)
    return parts


def _inputs(*numbers: Exact) -> set[int]:
    """By value, which a number shares with its copies."""
    return {id(x.value) for x in in_order(numbers) if not operands(x)}


def _weights(term: Exact, with_logarithms: set[int]) -> list[Exact]:
    """The factors that multiply the logarithms of a term."""
    weights = []
    while operation(term) in _PRODUCTS and id(term) in with_logarithms:
        if operation(term) == "*":
            weight, term = sorted(operands(term), key=lambda x: id(x) in with_logarithms)
            weights += [] if id(weight) in with_logarithms else _parts(weight, ("*",))
        else:
            term = operands(term)[0]
    return weights


def _is_law(weights: list[Exact]) -> bool:
    """Also several laws, as in p log p - p log q, or the difference of two."""
    if len(weights) < 2 or any(sign_of_difference(abs(x), exact(1)) == 1 for x in weights):
        return False
    mass = sum(map(abs, weights), exact(0))
    is_whole = any(not sign_of_difference(mass, exact(n)) for n in range(1, len(weights)))
    return is_whole or not sign_of_difference(sum(weights, exact(0)), exact(0))


def _counts_something(term: Exact, sizes: Collection[str]) -> bool:
    """Whether a size goes into one of its logarithms, as in the rate p log(T p)."""
    arguments = [operands(x)[0] for x in in_order([term]) if operation(x) == "log"]
    inputs = (x for x in in_order(filter(operands, arguments)) if not operands(x))
    return any(str(x) in sizes for x in inputs)


def _means(terms: list[Exact], with_logarithms: set[int], sizes: Collection[str]) -> set[int]:
    """Those terms of a sum that are c p log(...), where p is a law that occurs in one of them."""
    terms = [term for term in terms if not _counts_something(term, sizes)]
    factors = {id(term): _weights(term, with_logarithms) for term in terms}
    law: set[int] = set()
    for term in terms:
        inner = [x for x in _parts(term, _PRODUCTS) if id(x) in with_logarithms]
        law |= _inputs(*factors[id(term)]) & _inputs(*inner)
    shares = {key: [x for x in found if law & _inputs(x)] for key, found in factors.items()}
    weights = {key: math.prod(found, start=exact(1)) for key, found in shares.items() if found}
    return set(weights) if _is_law(list(weights.values())) else set()


def own_logarithms(
    bounds: list[Exact], is_logarithm: Callable[[Exact], bool], sizes: Collection[str]
) -> Iterator[Exact]:
    """The logarithms in some bounds, but for those under a mean.

    An int has no origin, so `sizes` has the values of the instance's sizes, as text.
    """
    with_logarithms: set[int] = set()
    for number in in_order(bounds):
        if is_logarithm(number) or not with_logarithms.isdisjoint(map(id, operands(number))):
            with_logarithms.add(id(number))
    seen, stack = set(), list(bounds)
    while stack:
        number = stack.pop()
        if id(number) in with_logarithms and id(number) not in seen:
            seen.add(id(number))
            terms = _parts(number, _SUMS)
            means = _means(terms, with_logarithms, sizes)
            yield from filter(is_logarithm, terms)
            stack += [x for term in terms if id(term) not in means for x in operands(term)]
