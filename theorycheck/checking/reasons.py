"""Why a verdict was given, in a sentence or two."""

import math
from fractions import Fraction

from theorycheck.arithmetic import exact_mode
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import entries_of
from theorycheck.results import ClaimResult, Ladder, Sides, Witness
from theorycheck.search.growth import ALONG, EXPLODING, INVENTED, NEARING, VANISHING
from theorycheck.worth import mutants_in_words

SIMULATED = (
    "The trials' simulation ran in floats only, so a slip of rounding in it is not ruled out."
)


def approximate(text: str) -> float:
    """The float nearest to a stored number."""
    centre = text.strip("[]").split("+/-")[0].strip() or "0"
    return float(Fraction(centre)) if "/" in centre else float(centre)


def _shown(sides: Sides) -> tuple[str, str]:
    """Both sides: short fractions as they are, and others with enough digits to differ."""
    pair = (sides.lhs, sides.rhs)
    digits = next(
        (n for n in range(5, 17) if len({f"{approximate(side):.{n}g}" for side in pair}) == 2), 5
    )
    left, right = (
        side
        if len(side) <= 15 + 15 * side.isdigit() and "[" not in side
        else f"{approximate(side):.{digits}g}"
        for side in pair
    )
    return left, right


def _is_tiny(sides: Sides) -> bool:
    left, right = approximate(sides.lhs), approximate(sides.rhs)
    is_slight = left * right == 0 or math.isclose(left, right, rel_tol=1e-6)
    return sides.lhs != sides.rhs and is_slight and abs(left - right) < 1e-9 and abs(left) < 1e9


def beyond_range(size: str, end: int) -> str:
    return (
        f"The family leaves the declared range of {size}, which ends at {end:,}: the verdict is "
        f"about the claim for every larger {size} too."
    )


def if_range_is_meant(size: str) -> str:
    return f'If that end is part of the statement, write depends_on="{size}".'


def at_edge(witness: Witness) -> str:
    scalars = {name: x for name, x in witness.items() if isinstance(x, int | str)}
    place = ", ".join(f"{name} = {approximate(str(x)):.10g}" for name, x in scalars.items())
    where = f" at {place}" if place and len(scalars) == len(witness) else " at some instances"
    return (
        f"Remark: a logarithm in the bound falls below 1{where}. Read to the letter, the bound "
        "fails or needs a large constant there; the verdict reads its logarithms as at least 1."
    )


def for_inner_search(certificates: list[str]) -> str:
    shown = "The sides are those at the best inner points found"
    if not certificates:
        return f"{shown}, and better points could not undo the violation."
    methods = " and ".join(certificates)
    return f"{shown}. That no other points undo the violation was certified by {methods}."


def for_coarse_solver(settings: list[float]) -> str:
    numbers = " and ".join(f"{x:g}" for x in settings)
    return (
        f"But the violation fades when an iteration in the claim's code, which stops at {numbers}, "
        "runs on. If that is a solver, state the claim with tc.exists, tc.sup or tc.inf; if the "
        "number is part of the statement, make it a variable."
    )


def for_compound(certificate: Certificate) -> str:
    """How an `any_of`, `iff` or `exists` fails, as a clause."""
    entry = certificate.closest
    if (first_side := entry.relation.first_side) is not None:
        with exact_mode(certificate.run, certificate.precision):
            [first] = entries_of(first_side)
        holding, failing = ("second", "first") if first.fails else ("first", "second")
        return f"the {holding} side of the equivalence holds, and the {failing} does not"
    miss = entry.lhs.approximately()
    how = f"misses by {miss:.5g}" if miss else "has a tie in a strict inequality"
    return f"none of the alternatives holds, and the nearest one found {how}"


def for_refutation(result: ClaimResult) -> str:
    return " ".join([_what_refutes(result), *result.remarks])


def _what_refutes(result: ClaimResult) -> str:
    if result.trials:
        trials = result.trials
        return (
            f"At the witness, {len(trials.failures):,} of {trials.count:,} fresh trials fail, each "
            f"replayed exactly, where a share of {approximate(trials.allowed):.3g} may "
            f"(p = {trials.p_value:.1g})."
        )
    if result.limit:
        words = "".join(ladder.family for ladder in result.ladders)
        which = f"{words} Along this family" if words else "Along the supplied family"
        return (
            f"{which} the ratio of the two sides is {result.limit.ratio}, which tends to infinity "
            "with k, so no constant will do."
        )
    assert result.sides is not None and result.worst is not None
    if result.sides.in_words:
        return f"At the witness {result.sides.in_words}."
    left, right = _shown(result.sides)
    if result.sides.relation == "lesssim":
        return (
            f"At the witness the left side is {left} and the right is {right}: no constant will do."
        )
    if result.kind == "probability":
        return f"At the witness the event has probability {left}, not {right} or more as claimed."
    means = ", in expectation" if result.kind == "expectation" else ""
    reason = f"At the witness the claim reads {left} {result.sides.relation} {right}{means}."
    if _is_tiny(result.worst.sides):
        reason += (
            " The violation is tiny: make sure that it does not come from a guard such as + 1e-12, "
            "a rounded constant or a truncated iteration in the claim's code."
        )
    return reason


def for_dispute(difference: str, place: str) -> str:
    return (
        f"The two runs disagree, so neither is believed: {difference}. They part at {place}. "
        "A tie or an overflow can do that, and so can a fault in theorycheck's exact form of a "
        "function on that line."
    )


def for_suspicion(ladder: Ladder | None, obstacle: str) -> str:
    if ladder is None:
        return f"Floats show a violation that could not be certified: {obstacle}."
    growth = {
        ALONG: "along the supplied family",
        INVENTED: "along a family",
        NEARING: "with each tenfold step towards one point",
        VANISHING: "as the right side vanishes",
        EXPLODING: "as the left side grows",
    }.get(ladder.variable, f"as {ladder.variable} doubles")
    held = f", with {ladder.fixed} held fixed" if ladder.fixed else ""
    recent = ", ".join(f"{ratio:.3g}" for ratio in ladder.ratios[-5:])
    reason = (
        f"The ratio of the two sides keeps growing {growth}{held}: {recent}. That is no "
        "refutation, since a ratio that converges slowly looks the same over a finite range."
    )
    if ladder.family:
        reason += f" {ladder.family}"
    if ladder.variable in (ALONG, INVENTED):
        reason += " SymPy could not follow the family for all k at once."
    return reason


def for_coverage(result: ClaimResult) -> str:
    """For the verdicts that found nothing: survived, vacuous and inconclusive."""
    counts = result.counts
    if result.verdict == "inconclusive":
        return (
            f"Too few different instances met the hypotheses: of {result.evaluations:,} tried, "
            f"{counts.rejected:,} were rejected and {counts.undefined:,} were undefined."
        )
    if result.verdict == "vacuous":
        return f"In {counts.valid:,} instances the bound never beat the one that holds for free."
    reason = f"No counterexample in {counts.valid:,} instances"
    if result.exhaustive:
        reason = "No counterexample at any instance of the finite domain"
        reason = reason if result.domains else "The one instance is no counterexample"
    if result.power:
        weakest = min(result.power, key=lambda power: 1 if power.ratio is None else power.ratio)
        which = f"relation {weakest.part + 1}: " if len(result.power) > 1 else ""
        reason += f"; {which}{weakest.summary}"
    rising = sorted({each.variable for each in result.ladders if each.rising} & set(result.ranges))
    if rising:
        reason += (
            f". The ratio was still rising at the largest {' and '.join(rising)}, so the claim may "
        )
        reason += "fail beyond: widen that range"
    reason = f"{reason}. {mutants_in_words(result)}".rstrip()
    if result.domains and not result.mutants and result.kind != "identity":
        reason += " It has no mutants, since no term, factor or hypothesis was found to drop."
    if result.kind == "hidden constant" and not result.ladders and result.domains:
        reason += " No size spans five doublings, so growth with the sizes was not tested."
    if result.remarks:
        reason = " ".join([reason, *result.remarks])
    elif counts.unexamined:
        reason += f" {counts.unexamined:,} float violations were left unexamined."
        if counts.undefined:
            reason += " Instances with an undefined side, such as x/0, were skipped."
    reason = " ".join([reason, *result.gaps])
    if result.no_tape:
        reason += f" It was searched point by point, which is slower, since {result.no_tape}."
    if result.no_exact_run:
        reason += f" An exact run could not finish: {result.no_exact_run}."
    return reason
