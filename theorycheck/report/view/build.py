"""Puts the report together."""

from theorycheck.findings.review import CAUTION
from theorycheck.findings.words import count
from theorycheck.report.view import matter, summary
from theorycheck.report.view.context import Context
from theorycheck.report.view.entries import section
from theorycheck.report.view.model import Report
from theorycheck.report.view.referee import findings
from theorycheck.results import Results


def build_report(results: Results) -> Report:
    context = Context(results)
    checks = count(len(results.claims), "claim")
    if results.studies:
        checks += f" and {count(len(results.studies), 'study', 'studies')}"
    groups = summary.groups(context)
    return Report(
        title=results.title.strip() or results.paper,
        subtitle=f"{checks}, run at {results.effort} effort with seed {results.seed}",
        counts=context.review.counts,
        caveats=context.review.caveats,
        findings=findings(context),
        caution=f"{context.review.transcription} {CAUTION}",
        groups=groups,
        key=summary.key(groups),
        front=list(matter.front(context)),
        sections=[section(r, context) for r in context.audit.results.values() if not r.is_empty],
        back=list(matter.back(results)),
        scripts={context.script_name(c): c.script for c in results.claims if c.script},
    )
