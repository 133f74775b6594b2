"""The main figures, each with its conclusion, and the list of all figures."""

from collections.abc import Iterator

from theorycheck.findings import sentences
from theorycheck.findings.standing import Check, natural_order
from theorycheck.findings.words import listing, opening, sentence
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import (
    Figure,
    FigureList,
    Paragraph,
    Plate,
    Section,
    Span,
    Topic,
    parts_of,
)
from theorycheck.report.view.prose import paragraph, span_of
from theorycheck.results import FITTED, ClaimResult, StudyResult

MAX_STUDIES, MAX_CLAIMS = 15, 4

_OUTCOMES = {
    "consistent": "is consistent with",
    "inconsistent": "is inconsistent with",
    "no power": "does not settle",
}
_READINGS = {
    "printed": "as printed",
    "qualified": "as read here",
    "other": "as read here",
    "plea": "under the best plea",
    "repaired": "after repair",
}
_HOW_TO_READ = (
    "A study runs an algorithm and holds its curve against the claimed bound. A control is a "
    "learner or a bound that is known to be wrong: it must fail, or the study shows nothing. A "
    "baseline is only for comparison. Shaded bands and ranges in brackets are 95% intervals, and "
    "slopes are on log-log axes. A simulation is evidence, and neither proves nor refutes."
)
_ONLY_GROWTH = (
    "The bound hides a constant, so what counts is growth, and not which curve is higher."
)


def conclusion(study: StudyResult) -> str:
    reading = _READINGS[study.reading_kind]
    return f"The simulation {_OUTCOMES[study.outcome]} {study.label} {reading}."


def study_title(study: StudyResult) -> str:
    subjects = listing((each.name for each in study.series if each.role == "subject"), most=3)
    what = f"{study.y_label}, against {study.x_label}" + f", for {subjects}" * bool(subjects)
    label = study.label + " after repair" * (study.reading_kind == "repaired")
    return f"{label}: {what} ({study.outcome})"


def study_caption(study: StudyResult) -> str:
    return f"{conclusion(study)} {_ONLY_GROWTH * study.hides_a_constant}".strip()


def main_figures(sections: list[Section], context: Context) -> Iterator[Topic]:
    """The studies, those on the main results or against the paper first. Else a few claims."""
    figures = _by_check(sections, context)
    plots = [(check, found[-1]) for check, found in figures if found and found[-1].is_plot]
    plots.sort(key=lambda plot: _rank(plot[0], context))
    studies = [(check, figure) for check, figure in plots if isinstance(check, StudyResult)]
    chosen = studies[:MAX_STUDIES] or plots[:MAX_CLAIMS]
    plates = [Plate(figure, _caption(check, figure, context)) for check, figure in chosen]
    if plates:
        lead = [paragraph(_HOW_TO_READ, aside=True)] * bool(studies)
        yield Topic("main-figures", "The main figures", [*lead, *plates])


def figure_lists(sections: list[Section], context: Context) -> list[FigureList]:
    lists: dict[str, list[Span]] = {"Studies": [], "Witnesses and searches": []}
    for check, figures in _by_check(sections, context):
        heading = "Studies" if isinstance(check, StudyResult) else "Witnesses and searches"
        lists[heading] += [Span(figure.title, target=figure.anchor) for figure in figures]
    return [FigureList(heading, items) for heading, items in lists.items() if items]


def _by_check(sections: list[Section], context: Context) -> Iterator[tuple[Check, list[Figure]]]:
    checks: list[Check] = [*context.results.claims, *context.results.studies]
    anchored = {context.anchor(check): check for check in checks}
    for entry in (entry for section in sections for entry in section.entries):
        if entry.anchor in anchored:
            yield anchored[entry.anchor], list(parts_of(entry.outcome, Figure))


def _rank(check: Check, context: Context) -> tuple[object, ...]:
    result = context.audit.owner(check.label)
    is_main = result.label in context.review.main_results
    is_adverse = any(check is each for each in result.adverse)
    is_repair = check.reading_kind == "repaired"
    return not (is_main or is_adverse), is_repair, not is_main, natural_order(check.label)


def _caption(check: Check, figure: Figure, context: Context) -> list[Paragraph]:
    tested = [span_of(piece) for piece in opening(check.description)]
    tested = [Span("Tested: ", "emphasis"), *tested] if tested else []
    if isinstance(check, ClaimResult):
        lead = Span(sentences.headline(check), "strong", context.anchor(check))
        return [paragraph(lead, tested), paragraph(figure.caption, aside=True)]
    reading = [Span("Reading: ", "emphasis"), Span(f"“{check.reading}”.")]
    lead = Span(conclusion(check), "strong", context.anchor(check))
    fitted = f"Slopes are fitted from {check.facts.get(FITTED)}." * (FITTED in check.facts)
    return [
        paragraph(lead, tested, reading * (check.reading_kind != "printed")),
        paragraph(
            _ONLY_GROWTH * check.hides_a_constant, sentence(check.reason), fitted, aside=True
        ),
    ]
