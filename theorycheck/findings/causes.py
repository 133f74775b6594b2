"""The few causes behind the verdicts: those that the paper's file declares, and then the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from theorycheck.findings.costs import Cost, cost_of
from theorycheck.findings.standing import Audit, Check, PaperResult, verdict_of
from theorycheck.results import ClaimResult, DeclaredCause, Results, Weight

#: A "doubt" is a derived cause in which nothing is refuted.
GRAVEST_FIRST = ("breaks", "repair", "doubt", "minor")


@dataclass(frozen=True, eq=False)
class Cause:
    title: str
    weight: Weight | Literal["doubt"]
    #: The claims and studies that it accounts for. The first is the one to show.
    checks: list[Check]
    #: The results whose proofs use what is refuted here.
    dependants: list[str]
    declared: DeclaredCause | None = None


def checks_by_name(results: Results) -> dict[str, Check]:
    checks: list[Check] = [*results.claims, *results.studies]
    return {check.name: check for check in checks}


def holds(declared: DeclaredCause, checks: dict[str, Check]) -> bool:
    """Whether these results have every verdict that its text rests on."""
    found = {name: verdict_of(checks[name]) for name in declared.rests_on if name in checks}
    is_grounded = bool(declared.claims) and all(name in found for name in declared.claims)
    return is_grounded and found == declared.rests_on


def causes_of(results: Results, audit: Audit, main: list[str]) -> list[Cause]:
    """Gravest first. Within a weight the declared ones lead, in their own order."""
    declared = list(_declared(results, audit))
    causes = declared + _derived(audit, main, declared)
    return sorted(causes, key=lambda cause: GRAVEST_FIRST.index(cause.weight))


def _declared(results: Results, audit: Audit) -> Iterator[Cause]:
    """Each also takes the other readings of its claims, unless another cause names them."""
    checks = checks_by_name(results)
    taken = {name for declared in results.causes for name in declared.claims}
    for declared in results.causes:
        if not holds(declared, checks):
            continue
        own = [checks[name] for name in declared.claims]
        for label in [check.label for check in own]:
            more = [
                c for c in audit.owner(label).adverse if c.label == label and c.name not in taken
            ]
            taken.update(check.name for check in more)
            own += more
        yield Cause(declared.title, declared.weight, own, audit.dependants(own), declared)


def _derived(audit: Audit, main: list[str], declared: list[Cause]) -> list[Cause]:
    """A cause for each result in trouble that uses nothing refuted. It takes those that do."""
    explained = {id(check) for cause in declared for check in cause.checks}
    left = {
        label: found
        for label, result in audit.results.items()
        if (found := [check for check in result.adverse if id(check) not in explained])
    }
    beyond = {label: audit.dependants(checks) for label, checks in left.items()}
    roots: list[str] = []
    # Whatever a result uses has more dependants than it has, or as many within a cycle.
    for label in sorted(left, key=lambda label: -len(beyond[label])):
        if not any(label in beyond[root] for root in roots):
            roots.append(label)

    causes = []
    for label in roots:
        cost = _cost(left[label], audit.results[label])
        # A wrong constant does not account for other faults in the results that use it.
        users = [] if cost is Cost.CONSTANT else beyond[label]
        roots += [user for user in beyond[label] if user in left and user not in users + roots]
        checks = left[label] + [check for user in users for check in left.get(user, [])]
        doubts = [check for check in checks if verdict_of(check) != "refuted"]
        at_stake = [each for each in main if each == label or each in beyond[label]]
        if cost is Cost.CONSTANT and doubts:  # Nor for a doubt about its own result.
            checks = [check for check in checks if verdict_of(check) == "refuted"]
            doubt = Cause(label, "doubt", doubts, dependants=[])
            causes.append(((int(label in main), 0, Cost.UNKNOWN), doubt))
        cause = Cause(label, _weight(checks[0], cost, at_stake), checks, beyond[label])
        causes.append(((len(at_stake), len(beyond[label]), cost), cause))
    return [cause for _, cause in sorted(causes, key=lambda pair: pair[0], reverse=True)]


def _cost(checks: list[Check], result: PaperResult) -> Cost:
    """Of the dearest fault."""
    refuted = [c for c in checks if isinstance(c, ClaimResult) and c.verdict == "refuted"]
    return max((cost_of(claim, result) for claim in refuted), default=Cost.UNKNOWN)


def _weight(lead: Check, cost: Cost, at_stake: list[str]) -> Weight | Literal["doubt"]:
    if verdict_of(lead) != "refuted":
        return "doubt"
    if cost is Cost.CONSTANT:
        return "minor"
    # Whether a plea saves the proofs that use the claim is more than the verdicts say.
    return "breaks" if at_stake and cost is not Cost.PLEA else "repair"
