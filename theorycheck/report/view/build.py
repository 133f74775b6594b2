"""Puts the report together."""

from theorycheck.findings.review import CAUTION
from theorycheck.findings.words import count
from theorycheck.report.view import gallery, matter, verdicts
from theorycheck.report.view.context import Context
from theorycheck.report.view.entries import section
from theorycheck.report.view.model import Report
from theorycheck.report.view.referee import findings
from theorycheck.report.view.sources import helpers
from theorycheck.results import Results


def build_report(results: Results) -> Report:
    context = Context(results)
    groups = verdicts.groups(context)
    sections = [section(r, context) for r in context.audit.results.values() if not r.is_empty]
    return Report(
        title=context.review.title,
        subtitle=_scope(context),
        counts=context.review.counts,
        coverage=context.review.coverage,
        caveats=context.review.caveats,
        findings=list(findings(context)),
        transcription=context.review.transcription,
        caution=CAUTION,
        groups=groups,
        key=verdicts.key(groups),
        front=[
            *matter.graph(context),
            *gallery.main_figures(sections, context),
            *matter.conventions(results),
            matter.terms(),
        ],
        figures=gallery.figure_lists(sections, context),
        sections=sections,
        helpers=helpers(results),
        back=[matter.run(results)],
        scripts={context.script_name(c): c.script for c in results.claims if c.script},
    )


def _scope(context: Context) -> str:
    results = context.results
    checks = count(len(results.claims), "claim")
    if results.studies:
        checks += f" and {count(len(results.studies), 'simulation study', 'simulation studies')}"
    return (
        f"This run has {checks} on {count(len(context.audit.results), 'result')}, at "
        f"{results.effort} effort with seed {results.seed}. A result is a theorem, lemma or other "
        "item of the paper. A claim is its statement or a step of its proof, written as code under "
        "one reading: as printed, repaired, or the best plea that its authors could make."
    )
