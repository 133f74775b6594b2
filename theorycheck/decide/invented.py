"""A family that comes as data, from the search or from stored results, and so is not trusted.

It meets the same limit check as an author's. But an author who lets a size pass its range says by
that what the claim means, and the search cannot.
"""

import math
from dataclasses import replace
from typing import Any

from theorycheck.arithmetic import exact
from theorycheck.arithmetic.quotients import Quotient, read_quotient
from theorycheck.claims.paper import Claim
from theorycheck.claims.ranges import open_ended
from theorycheck.claims.space import Space
from theorycheck.claims.variables import measure, sizes_named
from theorycheck.decide.limits import Divergence, find_limit
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Witness


def _entrywise(function: Any, value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _entrywise(function, part) for name, part in value.items()}
    if isinstance(value, list):
        return [_entrywise(function, part) for part in value]
    return function(value)


def _require_ranges(space: Space, formulas: Witness) -> None:
    """`Size(1, 3)` says something, whereas `Size(1, 1000)` only tells the search where to stop."""
    for name, size in space.sizes.items():
        formula = formulas.get(name)
        if not isinstance(formula, Quotient):
            raise InputError(f"the size {name} has no formula")
        if formula.degree and name not in open_ended(space):
            raise InputError(f"the family changes {name}, whose range is part of the claim")
        if not sizes_named(size.high) and measure(size.high, {}) < formula.limit < math.inf:
            raise InputError(f"{name} = {formula} is outside its range")


def along(claim: Claim, family: Witness) -> Claim:
    """The claim, with these formulas in k for its family. Raises InputError."""
    formulas = _entrywise(read_quotient, family)
    _require_ranges(claim.space, formulas)

    def member(k: Any) -> Any:
        return _entrywise(lambda formula: formula.at(exact(k)), formulas)

    return claim.derive(lambda original: replace(original, family=member))


def find_invented_limit(claim: Claim, family: Witness) -> Divergence:
    """A family that is no good refutes nothing, and is no fault of the claim's."""
    try:
        found = find_limit(along(claim, family))
        if found.certificate and found.certificate.limit:
            # What is stored is SymPy's form of the family, which `verify` must be able to read.
            along(claim, found.certificate.limit.instance)
    except InputError:
        return Divergence()
    return found


def with_family_of(claim: Claim, result: ClaimResult) -> Claim:
    """The claim with the family that a stored result speaks of. Raises InputError."""
    if result.limit and result.found_by == "search":
        return along(claim, result.limit.instance)
    return claim
