"""The claim that an exact run calls."""

from copy import copy as shallow_copy
from dataclasses import replace
from functools import lru_cache, wraps
from typing import Any

from theorycheck.arithmetic.recompile import modules
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.claims.classes.domains import MemberClass
from theorycheck.claims.paper import DECLARED, Claim
from theorycheck.claims.reals import Between
from theorycheck.claims.space import Space
from theorycheck.claims.variables import Built, Domain


def _function(function: Any) -> Any:
    """Recompiled when it is called, so that a failure to do so is the exact run's to report."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        return resolve(function)(*arguments, **options)

    return call


def _domain(domain: Domain) -> Domain:
    if isinstance(domain, Between):
        domain = shallow_copy(domain)
        domain.low, domain.high = (
            _function(x) if callable(x) else x for x in (domain.low, domain.high)
        )
    if not isinstance(domain, Built) or isinstance(domain, MemberClass):
        return domain
    parts = {name: _domain(part) for name, part in domain.parts.items()}
    return Built(_function(domain.build), **parts)


def _declared_again(claim: Claim) -> Claim:
    """The claim as its file declares it when run exactly. A notebook's has no file to run."""
    if not (claim.home.get("__file__") and modules.is_users(claim.home)):
        return claim
    declared = vars(modules.recompiled_module(claim.home)).get(DECLARED, [])
    namesakes = [each for each in claim.home[DECLARED] if each.place == claim.place]
    copies: list[Claim] = [each for each in declared if each.place == claim.place]
    return copies[namesakes.index(claim)] if len(copies) == len(namesakes) else claim


@lru_cache(maxsize=8)
def recompiled(claim: Claim) -> Claim:
    """The claim with its function, its family and the builders of its variables made exact."""
    if claim.derived_from:
        original, derive = claim.derived_from
        return derive(recompiled(original))
    copy = _declared_again(claim)
    return replace(
        copy,
        function=_function(copy.function),
        space=Space({name: _domain(domain) for name, domain in copy.space.variables.items()}),
        family=_function(copy.family) if copy.family else None,
    )


class UsersState:
    """What recompiled code keeps from one run to the next, such as a dict of earlier results."""

    #: Whether it has been handed the value of an inner search, which no certificate backs.
    may_hold_findings = False

    @classmethod
    def clear_of_findings(cls) -> None:
        if cls.may_hold_findings:
            modules.forget_users_copies()
            recompiled.cache_clear()
            cls.may_hold_findings = False
