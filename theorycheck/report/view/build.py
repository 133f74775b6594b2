"""Puts the report together."""

from theorycheck.report.view import matter, summary
from theorycheck.report.view.context import Context
from theorycheck.report.view.entries import section
from theorycheck.report.view.model import Report
from theorycheck.report.view.prose import count
from theorycheck.report.view.referee import referee_topics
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
        counts=summary.counts(context),
        caveats=list(summary.caveats(results)),
        findings=summary.findings(context),
        caution=summary.CAUTION,
        groups=groups,
        key=summary.key(groups),
        front=list(matter.front(context)),
        sections=[section(r, context) for r in context.audit.results.values() if not r.is_empty],
        back=list(matter.back(results)),
        referee=list(referee_topics(context)),
        scripts={context.script_name(c): c.script for c in results.claims if c.script},
    )
