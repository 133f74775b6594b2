"""What can truthfully be said about one claim. The entries and the review share these."""

import re

from theorycheck.findings.numbers import approximate, at_least, in_full, value_of
from theorycheck.findings.standing import Check, PaperResult, is_equation, verdict_of
from theorycheck.findings.words import count, listing, sentence
from theorycheck.results import ClaimResult, Sides, StudyResult, Trials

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
    "suspicious": "is in doubt, but not refuted",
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
    return f"A {'claim about' if _has_no_proof(claim) else 'proof step of'} {claim.label}"


def _has_no_proof(claim: ClaimResult) -> bool:
    return claim.label.startswith(("Algorithm", "Assumption", "Definition", "Example"))


def under(check: Check) -> str:
    """The reading, as a phrase. Its own words may be any, so they are quoted."""
    reading = check.reading.strip()
    if check.reading_kind == "printed":
        return "as printed"
    kind, _, detail = reading.partition(": ")
    phrases = {"best plea": "under the best plea", "repaired": "after the repair"}
    if kind.lower() in phrases:
        return phrases[kind.lower()] + f" “{detail}”" * bool(detail)
    return f"under the reading “{reading}”"


def headline(claim: ClaimResult) -> str:
    """A definition or an algorithm is neither true nor false: it works, or it does not."""
    is_construction = claim.scope == "step" and _has_no_proof(claim)
    if claim.verdict == "refuted" and is_construction:
        return f"{claim.label} does not work {under(claim)}."
    if claim.verdict == "suspicious":
        doubted = claim.label if is_construction else subject(claim)
        return f"{doubted} is in doubt {under(claim)}, but not refuted."
    return f"{subject(claim)} {_OUTCOMES[claim.verdict]} {under(claim)}."


def unmet_expectation(check: Check) -> str:
    """Nothing where the paper's file may have left `expect` at its default."""
    if check.expect in ("survived", "consistent", verdict_of(check)):
        return ""
    return f"The paper's file expects “{check.expect}”."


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
            if why := why_no_factor(sides):
                return f"No constant factor on the bound would do: {why}."
    if claim.best_constant is None or claim.best_constant <= 1:
        return unsettled
    factor = at_least(claim.best_constant, digits=3 if claim.best_constant > 1.1 else 8)
    needed = (
        "At the worst instance found, the side claimed larger would have to be multiplied by at "
        f"least {factor}"
    )
    if any(ladder.growing for ladder in claim.ladders):
        return f"{needed}, and the factor was still growing when the search stopped."
    return f"{needed}; the run does not settle whether some such factor would do."


def why_no_factor(sides: Sides) -> str:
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


def p_value(trials: Trials) -> str:
    return approximate(trials.p_value, 2) if trials.p_value > 0 else "less than 10⁻³⁰⁰"


def binomial_test(claim: ClaimResult) -> str:
    if claim.trials is None:
        return ""
    trials = claim.trials
    return (
        f"The instance was frozen, and {len(trials.failures):,} of "
        f"{count(trials.count, 'fresh trial')} then failed, where the claim allows a failure "
        f"probability of {in_full(trials.allowed, 3)} (p-value {p_value(trials)})."
    )


def pleas(claim: ClaimResult, result: PaperResult) -> str:
    """What became of the other readings, each by name."""
    others = result.relatives(claim, "printed", "qualified", "plea", "other")
    said = [other_reading(other, claim) for other in others if other.reading != claim.reading]
    return " ".join(dict.fromkeys(said))


def other_reading(other: ClaimResult, claim: ClaimResult) -> str:
    phrase = under(other)
    return f"{phrase[0].upper()}{phrase[1:]}, {_name(other, claim)} {outcome(other)}."


def _name(other: ClaimResult, claim: ClaimResult) -> str:
    """What to call `other` within a sentence about `claim`."""
    if (other.label, other.scope) == (claim.label, claim.scope):
        return "it"
    return re.sub(r"^A (?=proof step of|claim about)", "a ", subject(other))


def repairs(claim: ClaimResult, result: PaperResult) -> str:
    """What became of the repairs, in one sentence."""
    found = result.relatives(claim, "repaired")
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
