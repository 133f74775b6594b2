"""By how much a claim fails at the witness that is shown, and at no other."""

from decimal import Decimal

from theorycheck.findings.numbers import approximate, quotient, told_apart, value_of
from theorycheck.findings.sentences import RELATIONS, is_about_chance, sides_of, why_no_factor
from theorycheck.findings.words import Text, Words, count, joined, marked
from theorycheck.results import ClaimResult, Sides

#: Below this ratio, a margin is said as a percentage.
_NARROW = 2
#: Another instance is worth a mention if its ratio is this many times as large.
_NOTABLY = Decimal("1.05")


def _ratio(sides: Sides) -> Decimal | None:
    """The side claimed smaller over the other, if both are positive."""
    left, right = value_of(sides.lhs), value_of(sides.rhs)
    if left is None or right is None or min(left, right) <= 0:
        return None
    return quotient(right, left) if sides.relation in (">=", ">") else quotient(left, right)


def margin(claim: ClaimResult) -> str:
    """As a clause, or nothing where the two sides speak for themselves."""
    sides = sides_of(claim)
    if sides is None or is_about_chance(claim) or sides.relation == "==":
        return ""
    if why_no_factor(sides):
        return "which no constant factor mends"
    ratio = _ratio(sides)
    if ratio is None or ratio <= 1:
        return ""
    if ratio < _NARROW:
        return f"a miss of {approximate(100 * (ratio - 1), 2)}%"
    return f"a miss by a factor of {approximate(ratio)}"


def elsewhere(claim: ClaimResult) -> str:
    """What the worst instance adds. Its numbers would be taken for those of the witness."""
    if not (claim.worst and claim.sides) or why_no_factor(claim.sides):
        return ""
    if claim.kind == "probability" or claim.sides.relation == "==":
        return ""
    if why_no_factor(claim.worst.sides):
        return "At another instance, no constant factor would do."
    here, there = _ratio(claim.sides), _ratio(claim.worst.sides)
    is_wider = here and there and quotient(there, here) > _NOTABLY
    return "The report has an instance that misses by more." if is_wider else ""


def failure(claim: ClaimResult, subject: Words = "it") -> Text:
    """How a claim fails at its witness, as a clause: both sides, and the margin."""
    if trials := claim.trials:
        return joined(
            subject,
            f"failed in {len(trials.failures):,} of {count(trials.count, 'fresh trial')}, where "
            f"it allows a failure probability of {_brief(trials.allowed)}",
        )
    if claim.sides is None:
        return []
    if claim.sides.in_words:
        return joined(claim.sides.in_words)
    shown = told_apart(claim.sides.lhs, claim.sides.rhs, brief=True)
    about_left, about_right = (side.replace("≈", "about") for side in shown)
    if is_about_chance(claim):
        return joined(subject, f"holds with probability {about_left}, not {about_right}")
    left, right = (side.removeprefix("≈ ") for side in shown)
    rounded = " (rounded)" * ((left, right) != shown)
    if claim.side_names and claim.sides.part == 0:
        first, second = map(marked, claim.side_names)
        sides = joined(first, f"is {about_left} and", second, f"is {about_right}")
    elif claim.limit is not None:
        sides = joined(f"the two sides are {left} and {right}{rounded}")
    else:
        relation = RELATIONS[claim.sides.relation]
        sides = joined(subject, f"would need {left} {relation} {right}{rounded}")
    # One member of a family shows no margin: the constant might be larger.
    return joined(sides, margin(claim) * (claim.limit is None), between=", ")


def _brief(number: str) -> str:
    return told_apart(number, number, brief=True)[0].replace("≈", "about")
