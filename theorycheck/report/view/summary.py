"""The first page: the counts, the findings that matter most, and a row for each result."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from theorycheck.report.view import sentences
from theorycheck.report.view.badges import cell
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Badge, Group, Paragraph, Row, Span, parts_of
from theorycheck.report.view.prose import (
    abbreviated,
    claimed,
    count,
    first_paragraph,
    listing,
    paragraph,
    strong,
    unique,
)
from theorycheck.report.view.standing import PaperResult, Standing, reading_of, worst
from theorycheck.results import ClaimResult, Results

MAX_FINDINGS = 5
#: Related theorems tend to fail together, and must not crowd out the lemmas that they fail by.
MAX_THEOREMS = 2

CAUTION = (
    "“Survived” is not a proof: it means only that the search described with the claim found no "
    "counterexample. Every verdict is on a claim as transcribed here, under its named reading."
)

#: What the sentence of counts says of one result, and of several.
_PHRASES = {
    Standing.REFUTED: ("is refuted as printed", "are refuted as printed"),
    Standing.READING: ("is refuted under a named reading", "are refuted under a named reading"),
    Standing.STEP: ("has a refuted proof step", "have a refuted proof step"),
    Standing.SUSPICIOUS: ("is suspicious", "are suspicious"),
    Standing.INCONSISTENT: ("is inconsistent with a study", "are inconsistent with a study"),
    Standing.ERROR: ("has a check that ended in an error", "have a check that ended in an error"),
    Standing.VACUOUS: ("is vacuous", "are vacuous"),
    Standing.DEPENDS: ("merely depends on something refuted", "merely depend on something refuted"),
    Standing.INCONCLUSIVE: ("is inconclusive", "are inconclusive"),
    Standing.UNTESTED: ("survived but is untested", "survived but are untested"),
    Standing.SURVIVED: ("survived", "survived"),
    Standing.INDIRECT: ("was checked only indirectly", "were checked only indirectly"),
    Standing.NOTE: ("has only a note", "have only a note"),
    Standing.UNCHECKED: ("has no check", "have no check"),
    Standing.NOT_RUN: ("has no check in this run", "have no check in this run"),
}


def counts(context: Context) -> str:
    """Each result is counted once, under the worst that is known of it."""
    tally = Counter(result.standing for result in context.audit.worst_first())
    if not tally:
        return "This run has no results."
    parts = [f"{n} {_PHRASES[standing][n > 1]}" for standing, n in tally.items()]
    return f"Of {count(tally.total(), 'result')}, {listing(parts)}."


def caveats(results: Results) -> Iterator[str]:
    if results.not_run or results.selection:
        limited = f" It was limited to “{results.selection}”." if results.selection else ""
        missing = count(len(results.not_run), "claim or study has", "claims and studies have")
        lacking = f" {missing} no result yet." if results.not_run else ""
        yield f"This is a partial run, and the counts cover only what was run.{limited}{lacking}"
    if results.game:
        yield f"Only claims about games were run, and only on the game “{results.game}”."
    if results.search_only:
        yield (
            "This run used the search alone, without the supplied examples and families, so a "
            "claim with a known counterexample may have survived it."
        )
    if results.carried_over:
        kept = count(len(results.carried_over), "check comes", "checks come")
        yield (
            f"{kept} from an earlier run, as the entries say. That search was not repeated, so it "
            "saw any data that the claims read as they were then."
        )


def findings(context: Context) -> list[Paragraph]:
    """The theorems in trouble, and the results on which most others depend. Worst first."""
    order = list(Standing)
    troubled = [r for r in context.audit.worst_first() if _leading_claim(r) or _failed_study(r)]
    troubled.sort(key=lambda r: (order.index(r.standing), _is_excused(r), -len(r.carries)))
    theorems = [r for r in troubled if r.label.startswith("Theorem")]
    theorems.sort(key=lambda r: r.standing is Standing.STEP)
    others = [r for r in troubled if r not in theorems]
    ranked = theorems[:MAX_THEOREMS] + others + theorems[MAX_THEOREMS:]
    chosen = sorted(ranked[:MAX_FINDINGS], key=lambda r: order.index(r.standing))
    return [_finding(result, context) for result in chosen]


def _leading_claim(result: PaperResult) -> ClaimResult | None:
    doubtful = [c for v in ("suspicious", "vacuous") for c in result.telling if c.verdict == v]
    return next(iter(result.refutations + doubtful), None)


def _failed_study(result: PaperResult) -> list[Span]:
    for study in result.studies:
        if study.outcome == "inconsistent" and reading_of(study) != "repaired":
            headline = strong(sentences.inconsistency(study))
            return paragraph(headline, claimed(first_paragraph(study.description), "Study")).spans
    return []


def _is_excused(result: PaperResult) -> bool:
    """Whether the author has a reading under which the claim survives."""
    claim = _leading_claim(result)
    pleas = sentences.relatives(claim, result, "plea") if claim else []
    return any(plea.verdict == "survived" for plea in pleas)


def _finding(result: PaperResult, context: Context) -> Paragraph:
    claim = _leading_claim(result)
    if claim is None:
        return paragraph(_failed_study(result))
    return paragraph(
        Span(sentences.headline(claim), "strong", context.anchor(claim)),
        claimed(first_paragraph(claim.description)),
        sentences.gist(claim),
        sentences.pleas_in_brief(claim, result),
        sentences.repairs(claim, result),
        sentences.dependents(result),
    )


def groups(context: Context) -> list[Group]:
    return [
        Group(standing.words.capitalize(), standing.tone, [_row(r, context) for r in members])
        for standing, members in groupby(context.audit.worst_first(), lambda r: r.standing)
    ]


def key(groups: list[Group]) -> str:
    """Only the marks that the table uses."""
    badges = "".join(badge.text for badge in parts_of(groups, Badge))
    marks = {
        "Each column gives the worst verdict; 2/3 means two claims of three.": "/" in badges,
        "† As printed, with a qualification that the entry names.": "†" in badges,
        "Refuted premises are what the proof uses, directly or not: the nearest, and how many "
        "more.": any(row.rests_on for row in parts_of(groups, Row)),
    }
    return " ".join(words for words, is_used in marks.items() if is_used)


def _row(result: PaperResult, context: Context) -> Row:
    tags: list[str] = [claim.verdict for claim in result.claims]
    extra = {"study": result.studies, "note": result.notes, "no check": result.is_empty}
    return Row(
        label=result.label,
        anchor=context.sections.get(result.label, ""),
        printed=cell(result, "printed"),
        other=cell(result, "plea", "other"),
        repaired=cell(result, "repaired"),
        evidence=_evidence(result),
        rests_on=_premises(result.rests_on),
        tags=unique(tags + [tag for tag, present in extra.items() if present]),
    )


def _premises(refuted: list[str]) -> str:
    """The nearest, and how many more."""
    if not refuted:
        return ""
    nearest = abbreviated(refuted[0])
    if nearest.endswith("…") and " (" in nearest:
        nearest = nearest.partition(" (")[0] + " (part)"
    return nearest + f" +{len(refuted) - 1}" * (len(refuted) > 1)


def _evidence(result: PaperResult) -> str:
    """The grade of what decides the result's standing."""
    if result.refutations:
        scope = result.refutations[0].scope
        deciding = [claim for claim in result.refutations if claim.scope == scope]
        printed = [claim for claim in deciding if reading_of(claim) == "printed"]
        return ", ".join(unique(claim.evidence or "" for claim in printed or deciding))
    claims = result.telling or result.claims
    if result.standing is Standing.INCONSISTENT or not claims:
        return "study" if any(not study.error for study in result.studies) else ""
    return ", ".join(unique(_grade(claim) for claim in claims if claim.verdict == worst(claims)))


def _grade(claim: ClaimResult) -> str:
    """What a verdict short of a refutation rests on."""
    grades = {
        "": claim.verdict == "error",
        "partly prose": claim.limit,
        "symbolic": claim.proof,
        "exhaustive": claim.exhaustive,
    }
    return next((grade for grade, applies in grades.items() if applies), "search")
