"""For each finding, a paragraph that can be pasted into a review."""

from collections.abc import Iterator

from theorycheck.report.numbers import slope_text
from theorycheck.report.view import evidence, sentences
from theorycheck.report.view.context import Context
from theorycheck.report.view.entries import script_words
from theorycheck.report.view.model import Block, Span, Topic
from theorycheck.report.view.prose import (
    Words,
    claimed,
    first_paragraph,
    formula,
    listing,
    math,
    paragraph,
    paragraphs,
    sentence,
    strong,
)
from theorycheck.report.view.standing import PaperResult, reading_of
from theorycheck.report.view.tables import inline, varying
from theorycheck.results import ClaimResult, StudyResult

_FINDINGS = ("refuted", "suspicious", "vacuous")
_EARLIER = "This comes from an earlier run, and was not checked again."


def referee_topics(context: Context) -> Iterator[Topic]:
    """Worst first, as in the table of verdicts."""
    for result in context.audit.worst_first():
        found = [claim for claim in result.claims if claim.verdict in _FINDINGS]
        found.sort(key=lambda c: (_FINDINGS.index(c.verdict), reading_of(c) != "printed"))
        for claim in found:
            step = ", proof step" if claim.scope == "step" else ""
            heading = f"{claim.label}{step}, {claim.reading}: {claim.verdict}"
            yield Topic(context.anchor(claim), heading, list(_claim(claim, result, context)))
        for study in result.studies:
            if study.outcome == "inconsistent":
                heading = f"{study.label}, {study.reading}: study inconsistent"
                yield Topic(context.anchor(study), heading, [_study(study, context)])


def _claim(claim: ClaimResult, result: PaperResult, context: Context) -> Iterator[Block]:
    is_refuted = claim.verdict == "refuted"
    is_repair = reading_of(claim) == "repaired"
    yield paragraph(
        strong(sentences.headline(claim)),
        claimed(first_paragraph(claim.description)),
        [Span("In symbols, the claim is "), math(claim.tex), Span(".")] if claim.tex else "",
        *_instance(claim),
        sentences.binomial_test(claim),
        _limit(claim),
        sentences.EVIDENCE[claim.evidence]
        if is_refuted and claim.evidence
        else sentences.reason(claim),
        " ".join(claim.remarks) * is_refuted,
        _EARLIER * (claim.name in context.results.carried_over and not is_refuted),
        sentences.constant(claim) if claim.verdict != "vacuous" else "",
        sentences.ONLY_A_STEP * (is_refuted and claim.scope == "step"),
        "" if is_repair else sentences.pleas(claim, result),
        *([] if is_repair else _repairs(claim, result)),
        sentences.dependents(result) if claim in result.refutations else "",
        _remarks(claim.description),
        _conventions(context),
        script_words(claim, context),
    )
    if claim.witness and inline(claim.witness) is None:
        yield from evidence.values("The instance", claim.witness)


def _instance(claim: ClaimResult) -> Iterator[str]:
    if claim.witness:
        written = inline(claim.witness)
        yield f"Take {written}." if written else "Take the instance tabulated below."
        if claim.pattern:
            yield f"In words: {claim.pattern}."
    sides = sentences.sides_of(claim)
    if sides is not None:
        in_trial = claim.trials is not None and sides == claim.trials.first_failure
        lead = "In one failed trial" if in_trial else "Then" if claim.witness else "Here"
        yield f"{lead} {sentences.both_sides(claim, sides)}."
        if quantities := inline(sides.quantities):
            yield f"Along the way, {quantities}."


def _limit(claim: ClaimResult) -> list[Span]:
    if claim.limit is None:
        return []
    written = inline(varying(claim.limit.instance))
    family = f"the family with {written}" if written else "a family, given in the report"
    ratio = (
        math(claim.limit.ratio_tex) if formula(claim.limit.ratio_tex) else Span(claim.limit.ratio)
    )
    lead = f"This is the member k = {claim.limit.k} of {family}, along which the ratio is "
    return [Span(lead), ratio, Span(".")]


def _repairs(claim: ClaimResult, result: PaperResult) -> Iterator[Words]:
    for repair in sentences.relatives(claim, result, "repaired"):
        if repair.verdict != "survived":
            yield sentences.headline(repair)
            continue
        where = f" in {repair.label}" * (repair.label != claim.label)
        lead = Span(f"{sentences.opening(repair)}, no counterexample was found{where}")
        to = [Span(" to "), math(repair.tex)] if repair.tex and repair.tex != claim.tex else []
        yield [lead, *to, Span(", though the search left it untested" * repair.is_untested + ".")]


def _remarks(description: str) -> list[Span]:
    """What a description says after its first paragraph, which states the claim."""
    later = paragraph(*(each.spans for each in paragraphs(description)[1:]))
    return claimed(later.spans, "Remarks")


def _conventions(context: Context) -> list[Span]:
    """Their first paragraph: the note opens with all of them."""
    spans = first_paragraph(context.results.conventions)
    return [Span("Conventions: "), *spans] if spans else []


def _study(study: StudyResult, context: Context) -> Block:
    slopes = [f"{s.name} {slope_text(s)}" for s in study.series if s.slope is not None]
    return paragraph(
        strong(sentences.inconsistency(study)),
        claimed(first_paragraph(study.description), "Study"),
        sentence(study.reason),
        f"The log-log slopes of {study.y_label} in {study.x_label} are {listing(slopes)}."
        * bool(slopes),
        "A simulation at finite sizes is evidence, not a refutation.",
        _remarks(study.description),
        _conventions(context),
    )
