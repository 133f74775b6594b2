"""A section for each result, with an entry for each of its claims, studies and notes."""

from collections.abc import Iterator

from theorycheck.findings import sentences
from theorycheck.findings.numbers import approximate, slope_text
from theorycheck.findings.standing import Check, PaperResult, is_partial, natural_order, verdict_of
from theorycheck.findings.words import count, plain, sentence
from theorycheck.report.figures.studies import study_plot
from theorycheck.report.view import evidence, gallery, matter, sources
from theorycheck.report.view.badges import claim_badge, standing_badge, study_badge
from theorycheck.report.view.commands import replay_command
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import (
    Badge,
    Block,
    Code,
    Entry,
    Figure,
    Paragraph,
    Section,
    Span,
    Table,
    Tables,
    parts_of,
)
from theorycheck.report.view.prose import formula, paragraph, paragraphs, rich, strong
from theorycheck.report.view.quotes import quote
from theorycheck.results import ClaimResult, Note, Stub, StudyResult

_READINGS = ("printed", "qualified", "other", "plea", "repaired")
_FINDINGS = ("refuted", "suspicious", "vacuous", "inconsistent")


def section(result: PaperResult, context: Context) -> Section:
    """Notes come first, since they fix the reading. Each repair follows what it repairs."""
    printed = {claim.label for claim in result.claims if result.column_of(claim) == "printed"}
    claims = sorted(
        result.claims,
        key=lambda claim: (
            claim.label not in printed,
            natural_order(claim.label),
            _READINGS.index(claim.reading_kind),
        ),
    )
    entries = [
        *(_note(note, context) for note in result.notes),
        *(_claim(claim, result, context) for claim in claims),
        *(_study(study, context) for study in result.studies),
    ] or [_stub(stub, context) for stub in result.stubs]
    quoted = quote(context.printed.get(result.label))
    for entry in entries:
        entry.printed = quoted
    return Section(
        anchor=context.sections[result.label],
        label=result.label,
        badge=standing_badge(result),
        summary=list(_dependencies(result, context)),
        entries=entries,
    )


def _dependencies(result: PaperResult, context: Context) -> Iterator[Paragraph]:
    users = count(len(result.dependants), "result")
    lists = {
        "Uses ": result.uses,
        "Refuted among what it uses, directly or not: ": result.rests_on,
        f"What is refuted here is used, directly or not, by {users}: ": result.dependants,
    }
    said = [
        [Span(lead), *context.links(items), Span(".")] for lead, items in lists.items() if items
    ]
    if said:
        yield paragraph(*said, aside=True)


def _note(note: Note, context: Context) -> Entry:
    return Entry(
        anchor=context.names.make(f"{note.label} note"),
        label=note.label,
        badge=Badge("note, not a check", "none"),
        statement=[*formula(note.tex), *paragraphs(note.text)],
    )


def _stub(stub: Stub, context: Context) -> Entry:
    words = "This run has no claim about it." if is_partial(context.results) else "It has no claim."
    return Entry(
        anchor=context.names.make(f"{stub.label} stub"),
        label=stub.label,
        badge=Badge("not yet checked", "none"),
        statement=[*formula(stub.tex), paragraph(words, aside=True)],
    )


def _claim(claim: ClaimResult, result: PaperResult, context: Context) -> Entry:
    entry = _entry(claim, claim_badge(claim), list(_claim_outcome(claim, result, context)), context)
    entry.script = context.script_name(claim) if claim.script else ""
    for figure in parts_of(entry, Figure):
        what = figure.caption.partition(". ")[0].partition(": ")[0]
        figure.title = f"{claim.label} ({claim.name}). {sentence(what)}"
    return entry


def _entry(check: Check, badge: Badge, outcome: list[Block], context: Context) -> Entry:
    return Entry(
        anchor=context.anchor(check),
        label=check.label,
        badge=badge,
        statement=[*formula(check.tex), *paragraphs(check.description)],
        reading=Span(check.reading, target=matter.anchor_for_readings(context.results)),
        source=sources.source(check),
        helpers=sources.links_to_helpers(check, context.results),
        outcome=[*outcome, *_reproduction(check, context)],
        copy=plain(context.review.paragraph(check)) if verdict_of(check) in _FINDINGS else "",
    )


def _claim_outcome(claim: ClaimResult, result: PaperResult, context: Context) -> Iterator[Block]:
    is_step = claim.scope == "step" and claim.verdict == "refuted"
    yield paragraph(
        strong(sentences.verdict(claim)),
        rich(sentences.reason(claim)) if claim.mutants else sentences.reason(claim),
        sentences.EVIDENCE[claim.evidence] if claim.evidence else "",
        sentences.ONLY_A_STEP * is_step,
        sentences.unmet_expectation(claim),
    )
    if claim.proof:
        yield paragraph(strong("Checked symbolically."), sentence(claim.proof))
    yield from evidence.witness(claim, context)
    if claim.traceback:
        yield Code("Traceback", claim.traceback.rstrip())
    yield from evidence.constants(claim, context)
    yield from evidence.search(claim, context)
    if claim.verdict in ("refuted", "suspicious", "vacuous") and claim.reading_kind != "repaired":
        if pleas := sentences.pleas(claim, result):
            yield paragraph(strong("Other readings."), pleas)
        found = result.relatives(claim, "repaired")
        links = [Span(repair.name, "code", context.anchor(repair)) for repair in found]
        said = sentences.repairs(claim, result) or "This run has none for it."
        yield paragraph(strong("Repair."), said, *links)


def _study(study: StudyResult, context: Context) -> Entry:
    return _entry(study, study_badge(study), list(_study_outcome(study, context)), context)


def _study_outcome(study: StudyResult, context: Context) -> Iterator[Block]:
    yield paragraph(
        strong("The study did not finish." if study.error else f"Outcome: {study.outcome}."),
        sentence(study.reason),
        sentences.unmet_expectation(study),
    )
    if study.error:
        yield Code("Error", study.error.rstrip())
    if study.series or study.bounds:
        name, caption = context.anchor(study), gallery.study_caption(study)
        figure = context.figure(name, caption, study_plot(study), is_plot=True)
        figure.title = gallery.study_title(study)
        yield figure
    if study.series:
        yield Tables("", [_curves_table(study)])
    if study.facts:
        facts = "; ".join(f"{name} = {value}" for name, value in study.facts.items())
        yield paragraph(strong("Settings."), sentence(facts))


def _curves_table(study: StudyResult) -> Table:
    if all(s.slope is None and s.constant is None for s in study.series):
        # No rate is at stake, so what counts is where each curve ends.
        ends = [
            [s.name, s.role, *map(approximate, s.mean[-1:] + s.low[-1:] + s.high[-1:])]
            for s in study.series
            if s.mean and s.low and s.high
        ]
        return Table("", ["curve", "role", "last mean", "band from", "to"], ends, stubs=2)
    head = ["curve", "role", "log-log slope (interval)", "constant on the bound"]
    rows = [
        [s.name, s.role, slope_text(s), "" if s.constant is None else approximate(s.constant)]
        for s in study.series
    ]
    return Table("", head, rows, stubs=1, numeric=False)


def _reproduction(check: ClaimResult | StudyResult, context: Context) -> Iterator[Block]:
    if isinstance(check, ClaimResult) and (script := script_words(check, context)):
        yield paragraph(strong("Stand-alone check."), script)
    if origin := context.results.carried_over.get(check.name):
        yield paragraph(
            strong("From an earlier run."),
            f"That run had effort {origin.effort} and seed {origin.seed}.",
        )
    yield Code("Replay", replay_command(check, context.results))
    if context.results.data_hash:
        yield paragraph("A path in it that starts with game/ or set/ lies beside results.json.")


def script_words(claim: ClaimResult, context: Context) -> list[Span]:
    """Where the stand-alone script is, or why there is none."""
    if claim.script:
        source = "members of the family at growing k" if claim.limit else "the witness"
        words = f" recomputes the comparison from {source}, with the standard library alone."
        if claim.limit:
            words += " Finitely many k illustrate the limit and do not prove it."
        return [Span(f"python scripts/{context.script_name(claim)}", "code"), Span(words)]
    if claim.no_script:
        return [Span(f"There is no stand-alone script: {sentence(claim.no_script)}")]
    return [Span("There is no stand-alone script.")] if claim.verdict == "refuted" else []
