"""`theorycheck check`."""

import math
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, get_args

import click

from theorycheck.bundled import BUNDLED, is_bundled
from theorycheck.cli._findings import print_findings, print_paths
from theorycheck.cli._options import name_value_pairs
from theorycheck.cli._progress import (
    is_expected,
    outcome_of,
    print_verdicts,
    progress_display,
    say,
)
from theorycheck.errors import InputError
from theorycheck.results import Effort
from theorycheck.runs.audit import TIME_LIMITS, Audit, Options, available_cores
from theorycheck.runs.cluster import connect
from theorycheck.runs.reporting import write_reports

UNEXPECTED, ERROR = 1, 3
#: Workers started before it is known how much work there is.
EAGER_WORKERS = 4


class Amount(click.FloatRange):
    """A positive number. NaN would pass click's own range test."""

    def convert(self, value: Any, param: Any, ctx: Any) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number", param, ctx)
        return number


@click.command("check", context_settings={"show_default": True})
@click.argument("papers", nargs=-1, metavar="[PAPER]...")
@click.option(
    "-k",
    "keywords",
    multiple=True,
    metavar="TEXT",
    help="Only claims with TEXT in their name or label. Several -k and --only add up.",
)
@click.option(
    "--only", multiple=True, metavar="NAME", help="Only the claim or study with exactly this name."
)
@click.option(
    "--effort",
    type=click.Choice(get_args(Effort)),
    default=Options.effort,
    help="How many instances to try.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    default=Options.seed,
    metavar="N",
    help="One seed gives the same results everywhere.",
)
@click.option("--search-only", is_flag=True, help="Ignore the claims' examples and families.")
@click.option("--game", metavar="FILE", help="Run the claims about games on this game.")
@click.option("--horizon", type=click.IntRange(1), metavar="H", help="The horizon for --game.")
@click.option(
    "--set",
    "paper_options",
    multiple=True,
    callback=name_value_pairs,
    metavar="NAME=VALUE",
    help="One of the paper's own options. May be repeated.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    default=available_cores,
    show_default="all cores",
    metavar="N",
    help="Worker processes.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask.distributed cluster.")
@click.option(
    "--time-limit",
    type=Amount(0, min_open=True),
    show_default=", ".join(f"{effort} {limit:g}" for effort, limit in TIME_LIMITS.items()),
    metavar="SECONDS",
    help="For each claim, and for each task of a study.",
)
@click.option(
    "--memory-limit",
    type=Amount(0.5, 1e6),
    default=Options.memory_limit,
    metavar="GB",
    help="For each worker process.",
)
@click.option("--resume", is_flag=True, help="Reuse stored work, to finish an interrupted run.")
@click.option("--fresh", is_flag=True, help="Redo a bundled paper's stored work.")
@click.option("--no-report", is_flag=True, help="Write results.json only.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Options.out,
    metavar="DIR",
    help="Each paper gets a folder in DIR.",
)
def command(papers: tuple[str, ...], scheduler: str | None, no_report: bool, **given: Any) -> None:
    """Check a paper's claims and write its report.

    PAPER is a bundled name (policy-regret, low-rank), a .py file or a folder. With none, both
    bundled papers are checked. A paper of your own is computed afresh, unless you --resume.

    \b
    Exit status: 0  every verdict is as expected
                 1  some verdict is not
                 2  bad usage or input
                 3  a claim or study ended in an error
    """
    options = Options(narrowing="theorycheck.instances.own_game:narrow", **given)
    if options.horizon is not None and options.game is None:
        raise click.UsageError("--horizon needs --game")
    if options.fresh and options.resume:
        raise click.UsageError("--fresh and --resume exclude each other")

    with ExitStack() as stack:
        client = stack.enter_context(closing(connect(scheduler))) if scheduler else None
        audits = _load(papers or BUNDLED, options, stack, local=client is None)
        for audit in audits:
            audit.prepare(say, client)
        for audit in audits:
            _run(audit)

    for audit in audits:
        if audit.results:
            print_verdicts(audit.outline.header.title, audit.results)
        if kept := audit.published.carried_over.keys() - {each.name for each in audit.results}:
            click.echo(f"Kept from an earlier run, and not searched now: {len(kept)} more.")
        if no_report and audit.removed_report:
            click.echo("The earlier report is removed; `theorycheck report` writes a new one.")

    has_reports = False
    try:
        if not no_report:
            say("Writing the report" + "s" * (len(audits) > 1))
            write_reports([audit.folder for audit in audits], options.jobs)
            has_reports = True
    finally:
        for audit in audits:
            print_findings(audit.published)
            print_paths(audit.folder, has_report=has_reports)

    if bad_inputs := [message for audit in audits for message in audit.bad_inputs]:
        raise InputError("\n".join(dict.fromkeys(bad_inputs)))
    results = [result for audit in audits for result in audit.results]
    if any(outcome_of(result) == "error" for result in results):
        raise SystemExit(ERROR)
    if not all(is_expected(result) for result in results):
        raise SystemExit(UNEXPECTED)


def _load(papers: tuple[str, ...], options: Options, stack: ExitStack, local: bool) -> list[Audit]:
    """Import every paper before checking any, so that bad input is refused at once."""
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="theorycheck-")))
    audits: list[Audit] = []
    for paper in {p if is_bundled(p) else Path(p).resolve(): p for p in papers}.values():
        audit = stack.enter_context(closing(Audit(paper, options, scratch)))
        audit.load(min(options.jobs, EAGER_WORKERS) - 1 if local and not audits else 0)
        audits.append(audit)

    blanks = [item.blank for audit in audits for item in audit.selected]
    used = {selector for blank in blanks for selector in options.selectors_of(blank)}
    if unused := [selector for selector in options.selectors if selector not in used]:
        raise InputError(
            f"{unused[0]} matches no claim or study in {', '.join(papers)}; "
            "`theorycheck list` shows their names and labels"
        )
    return [audit for audit in audits if audit.selected or not options.selectors]


def _run(audit: Audit) -> None:
    display = progress_display(audit.outline.header.paper, len(audit.selected), len(audit.results))
    try:
        with display as show, closing(audit.run()) as steps:
            for progress in steps:
                show(progress)
    except (KeyboardInterrupt, InputError):
        instead = " in place of --fresh" * audit.options.fresh
        say(f"To do only what is missing, run the same command with --resume{instead}.")
        raise
