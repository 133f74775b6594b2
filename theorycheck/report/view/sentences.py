"""What can truthfully be said about one claim. The entries and the referee's note share these."""

import re

from theorycheck.report.numbers import approximate, at_least, in_full, told_apart, value_of
from theorycheck.report.view.prose import count, listing, sentence
from theorycheck.report.view.standing import PaperResult, Reading, is_equation, reading_of
from theorycheck.results import WORST_FIRST, ClaimResult, Sides, StudyResult

RELATIONS = {"<=": "≤", "<": "<", ">=": "≥", ">": ">", "==": "=", "lesssim": "≲"}

EVIDENCE = {
    "exact": "This was computed in exact rational arithmetic.",
    "interval": "This was computed in interval arithmetic, with rigorous error bounds.",
    "limit": "SymPy shows that the ratio of the two sides diverges along a family of instances.",
    "statistical": "The evidence is statistical: an exact binomial test on fresh trials.",
}

MAX_POWERS = 5

ONLY_A_STEP = "This refutes a step of the argument, not the result that it is meant to prove."

_OUTCOMES = {
    "refuted": "is refuted",
    "suspicious": "is suspicious, but not refuted",
    "error": "could not be checked, because of an error",
    "vacuous": "is vacuous",
    "inconclusive": "is undecided",
    "survived": "survived",
}


def outcome(claim: ClaimResult) -> str:
    return _OUTCOMES[claim.verdict] + ", but is untested" * claim.is_untested


def subject(claim: ClaimResult) -> str:
    """What a verdict on this claim is a verdict on."""
    if claim.scope == "statement":
        return claim.label
    if is_equation(claim.label):
        return f"{claim.label}, a proof step,"
    return f"A proof step of {claim.label}"


def under(check: ClaimResult | StudyResult) -> str:
    """The reading, as a phrase."""
    reading = check.reading.strip()
    if reading_of(check) == "printed":
        return "a" + reading[1:]
    kind, _, detail = reading.partition(": ")
    phrases = {"best plea": "under the best plea", "repaired": "after repair"}
    if kind.lower() in phrases:
        return phrases[kind.lower()] + f" ({detail})" * bool(detail)
    return f"under the reading “{reading}”"


def opening(claim: ClaimResult) -> str:
    """The reading, as the start of a sentence."""
    phrase = under(claim)
    return phrase[0].upper() + phrase[1:]


def headline(claim: ClaimResult) -> str:
    if claim.verdict == "suspicious":
        return f"{subject(claim)} is suspicious {under(claim)}, but not refuted."
    return f"{subject(claim)} {_OUTCOMES[claim.verdict]} {under(claim)}."


def verdict(claim: ClaimResult) -> str:
    """For an entry, whose heading has named the claim and its reading."""
    about = " on this step" if claim.scope == "step" else ""
    caveat = (
        ", not refuted" * (claim.verdict == "suspicious") + ", but untested" * claim.is_untested
    )
    return f"Verdict{about}: {claim.verdict}{caveat}."


def sides_of(claim: ClaimResult) -> Sides | None:
    return claim.sides or (claim.trials.first_failure if claim.trials else None)


def is_about_chance(claim: ClaimResult) -> bool:
    """Whether its sides are the probability of an event, over all outcomes, and the one claimed."""
    is_enumerated = claim.kind == "probability" and claim.trials is None
    return is_enumerated and claim.sides is not None and claim.sides.relation == ">="


def both_sides(claim: ClaimResult, sides: Sides) -> str:
    """As a clause, without a full stop."""
    left, right = told_apart(sides.lhs, sides.rhs)
    if is_about_chance(claim):
        return f"the event has probability {left}, where the claim needs at least {right}"
    needed = f"left {RELATIONS[sides.relation]} right".replace("≲", "≤ a constant times")
    text = f"the left side is {left} and the right side is {right}, where the claim needs {needed}"
    return text + (f" ({where(sides)})" if where(sides) else "")


def where(sides: Sides) -> str:
    """Which relation of several the sides belong to, and which entry of its arrays."""
    places = [f"relation {sides.part + 1}"] if sides.part else []
    if sides.entry:
        places.append(f"entry [{', '.join(map(str, sides.entry))}]")
    return ", ".join(places)


def constant(claim: ClaimResult) -> str:
    """Whether a changed constant would do. Only for a claim that is refuted or suspicious."""
    unsettled = "The run does not settle whether a changed constant would do."
    if claim.limit is not None:
        proviso = ", if the step that is argued in prose holds" * (claim.verdict != "refuted")
        return f"No constant would do{proviso}: the ratio of the two sides is unbounded."
    if claim.kind == "probability":
        # The sides and their ratio are probabilities, not the bound inside the event.
        return unsettled
    if claim.verdict == "refuted":
        if claim.witness == {}:
            return "The claim has no variables, so these two numbers decide it."
        if claim.sides is not None and claim.sides.relation == "==":
            return "The claim is an identity, so there is no bound to loosen."
        for sides in filter(None, [claim.sides, claim.worst.sides if claim.worst else None]):
            if why := _why_no_factor(sides):
                return f"No constant factor on the bound would do: {why}."
    if claim.best_constant is None or claim.best_constant <= 1:
        return unsettled
    factor = at_least(claim.best_constant, digits=3 if claim.best_constant > 1.1 else 8)
    needed = f"The side claimed larger would have to be multiplied by at least {factor}"
    if any(ladder.growing for ladder in claim.ladders):
        return f"{needed}, and the factor was still growing when the search stopped."
    return f"{needed}; the run does not settle whether some such factor would do."


def _why_no_factor(sides: Sides) -> str:
    is_reversed = sides.relation in (">=", ">")
    small, large = (sides.rhs, sides.lhs) if is_reversed else (sides.lhs, sides.rhs)
    if small == "inf":
        return "the side claimed smaller is infinite"
    smaller, larger = value_of(small), value_of(large)
    # An enclosure around zero might be positive, so zero must be exact.
    if smaller and smaller > 0 and (large == "0" or (larger and larger < 0)):
        return "the side claimed smaller is positive where the other is not"
    return ""


def reason(claim: ClaimResult) -> str:
    """The checker's reason, less what the entry goes on to say in full."""
    if claim.verdict == "refuted" and claim.trials is not None:
        return " ".join([binomial_test(claim), *claim.remarks])
    if claim.verdict == "refuted" and claim.limit is not None:
        return " ".join(claim.remarks)
    text = claim.reason
    if claim.limit is not None:
        text = text.replace(f" is {claim.limit.ratio}, which", "")
    for found in claim.power:
        text = re.sub(rf"; (relation \d+: )?{re.escape(found.summary)}(?=\.)", "", text)
    return sentence(text.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ").replace(" == ", " = "))


def binomial_test(claim: ClaimResult) -> str:
    if claim.trials is None:
        return ""
    trials = claim.trials
    p_value = approximate(trials.p_value, 2) if trials.p_value > 0 else "below 10⁻³⁰⁰"
    return (
        f"The instance was frozen, and {len(trials.failures):,} of "
        f"{count(trials.count, 'fresh trial')} then failed, where the claim allows a failure "
        f"probability of {in_full(trials.allowed, 3)} (p-value {p_value})."
    )


def relatives(claim: ClaimResult, result: PaperResult, *readings: Reading) -> list[ClaimResult]:
    """The claims that read the same statement or step in another way.

    Those with the same label, or failing that those about the whole result or a part of it.
    """
    others = [c for c in result.claims if c is not claim and reading_of(c) in readings]
    same = [c for c in others if c.label == claim.label]
    near = same or [c for c in others if result.label in (c.label, claim.label)]
    return [c for c in near if c.scope == claim.scope] or near


def pleas(claim: ClaimResult, result: PaperResult) -> str:
    """What became of the other readings, each by name."""
    said = []
    for other in relatives(claim, result, "printed", "plea", "other"):
        if other.reading != claim.reading:
            said.append(f"{opening(other)}, {_name(other, claim)} {outcome(other)}.")
    return " ".join(dict.fromkeys(said))


def pleas_in_brief(claim: ClaimResult, result: PaperResult) -> str:
    """Only the author's pleas for this very statement, and the one that fared best."""
    found = [plea for plea in relatives(claim, result, "plea") if plea.scope == claim.scope]
    if not found or reading_of(claim) == "plea":
        return ""
    best = max(found, key=lambda plea: WORST_FIRST.index(plea.verdict))
    if best.verdict == claim.verdict == "suspicious":
        return "It stays suspicious under the best plea."
    if best.verdict != "refuted":
        lead = f"But {under(best)}" if best.verdict == "survived" else opening(best)
        return f"{lead}, {_name(best, claim)} {outcome(best)}."
    return f"It is refuted under {'the best plea' if len(found) == 1 else 'every plea tried'} too."


def _name(other: ClaimResult, claim: ClaimResult) -> str:
    """What to call `other` within a sentence about `claim`."""
    if (other.label, other.scope) == (claim.label, claim.scope):
        return "it"
    return subject(other).replace("A proof step", "a proof step", 1)


def repairs(claim: ClaimResult, result: PaperResult) -> str:
    """What became of the repairs, in one sentence."""
    found = relatives(claim, result, "repaired")
    if len(found) == 1:
        what = (
            "version" if _name(found[0], claim) == "it" else f"version of {_name(found[0], claim)}"
        )
        return f"A repaired {what} {outcome(found[0])}."
    verdicts = [repair.verdict for repair in found]
    if verdicts and set(verdicts) == {"survived"}:
        untested = sum(repair.is_untested for repair in found)
        caveat = f", {untested} of them untested" * bool(untested)
        subject = "Both" if len(found) == 2 else f"All {len(found)}"
        return f"{subject} repaired versions survived{caveat}."
    tally = listing(f"{verdicts.count(v)} came out “{v}”" for v in dict.fromkeys(verdicts))
    return f"Of the repaired versions, {tally}." if found else ""


def power(claim: ClaimResult) -> str:
    """Relations that are alike share a sentence. Of many, the weakest are given."""
    alike: dict[str, list[str]] = {}
    for found in sorted(claim.power, key=lambda p: 1 if p.ratio is None else p.ratio):
        alike.setdefault(found.summary, []).append(str(found.part + 1))
    said = []
    for summary, parts in list(alike.items())[:MAX_POWERS]:
        which = f"relation{'s' * (len(parts) > 1)} {listing(sorted(parts, key=int), most=6)}: "
        text = sentence(which * (len(claim.power) > 1) + summary)
        said.append(text[:1].upper() + text[1:])
    return " ".join(said) + " The others are in results.json." * (len(alike) > MAX_POWERS)


def coverage(claim: ClaimResult) -> str:
    """What became of the instances tried."""
    counts = claim.counts
    if not claim.evaluations or (counts.valid == 1 and not claim.domains and not counts.trials):
        return ""
    said = [f"{count(claim.evaluations, 'evaluation')}."]
    kinds = {
        "met the hypotheses": counts.valid,
        "did not": counts.rejected,
        "gave no number": counts.undefined,
    }
    if tried := sum(kinds.values()):
        shares = listing(f"{n:,} {words}" for words, n in kinds.items() if n or "met" in words)
        if counts.valid == tried > 1:
            shares = "all met the hypotheses"
        said = [f"Of {count(tried, 'instance')} tried, {shares}."]
    if counts.trials:
        said.append(f"Random trials: {counts.trials:,}.")
    if counts.rounding:
        said.append(f"Violations in floating point put down to rounding: {counts.rounding:,}.")
    if counts.unexamined:
        said.append(f"Violations in floating point left unexamined: {counts.unexamined:,}.")
    if counts.exact_runs:
        said.append(f"Exact runs: {counts.exact_runs:,}.")
    if claim.slack is not None and claim.verdict != "refuted":
        said.append(f"Smallest relative slack: {approximate(claim.slack, 2)}.")
    return " ".join(said)


def inconsistency(study: StudyResult) -> str:
    return f"A simulation study is inconsistent with {study.label} {under(study)}."


def gist(claim: ClaimResult) -> str:
    """The evidence in one sentence, for the first page."""
    if claim.limit is not None:
        proviso = ", by an argument that is partly prose" * (claim.verdict != "refuted")
        return f"Along a family of instances the ratio of its sides is unbounded{proviso}."
    if claim.verdict != "refuted" or claim.sides is None or claim.trials is not None:
        return reason(claim)
    shown = told_apart(claim.sides.lhs, claim.sides.rhs, brief=True)
    left, right = (side.removeprefix("≈ ") for side in shown)
    if is_about_chance(claim):
        actual, stated = (side.replace("≈", "about") for side in shown)
        return f"On the counterexample it holds with probability {actual}, not {stated}."
    if claim.sides.relation == "lesssim":
        said = f"its left side is {left} and its right side is {right}"
    else:
        said = f"it would need {left} {RELATIONS[claim.sides.relation]} {right}"
    return f"On the counterexample {said}{' (rounded)' * ((left, right) != shown)}."


def dependents(result: PaperResult) -> str:
    """They depend on some refuted claim of the result, though not always on the same one."""
    if not result.carries:
        return ""
    who = listing(result.carries) if len(result.carries) < 3 else f"{len(result.carries)} results"
    verb = "depends" if len(result.carries) == 1 else "depend"
    is_whole = all((c.label, c.scope) == (result.label, "statement") for c in result.refutations)
    return f"{who} {verb} on {'' if is_whole else 'what is refuted in '}{result.label}."
