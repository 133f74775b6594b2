"""What `check` shows while it runs, on stderr, and its table of verdicts, on stdout."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from theorycheck.cli._terminal import coloured, one_line, print_table
from theorycheck.compiling import is_compiled
from theorycheck.formulas import problem_with
from theorycheck.results import WORST_FIRST, ClaimResult
from theorycheck.runs.audit import Progress
from theorycheck.runs.comparison import verdict_text
from theorycheck.runs.messages import Result
from theorycheck.worth import mutants_in_words

ORDER = [*WORST_FIRST, "inconsistent", "no power", "consistent"]
#: After this many seconds without a line, a finished chunk is worth one.
LONG_SILENCE = 10.0
_FEW_SURVIVORS = 20
#: Of more claims and studies than this, only the unexpected ones are listed.
MOST_LISTED = 30


def outcome_of(result: Result) -> str:
    """A claim's verdict or a study's outcome; "error" for a study that could not finish."""
    return result.verdict if isinstance(result, ClaimResult) else verdict_text(result)


def _is_untested(result: Result) -> bool:
    return isinstance(result, ClaimResult) and result.is_untested


def _shown(result: Result) -> str:
    return verdict_text(result) + " (untested)" * _is_untested(result)


def is_expected(result: Result) -> bool:
    return outcome_of(result) == result.expect


def say(text: str) -> None:
    click.echo(one_line(text), err=True)


@contextmanager
def progress_display(title: str, total: int, reused: int) -> Iterator[Callable[[Progress], None]]:
    """Lines for the results as they arrive and, on a terminal, a bar below them."""
    stored = f", {reused} reused from an earlier run" if reused else ""
    say(f"{title}: {total} to check{stored}")
    if total > reused and not is_compiled("_ascend"):
        say("The first search after an install is compiled, which takes about 20 s.")
    count, had_workers, last_line = reused, True, time.monotonic()

    def show(progress: Progress) -> None:
        nonlocal count, had_workers, last_line
        if had_workers and not progress.workers:
            write("The cluster has no workers. Waiting for one; `dask worker ADDRESS` starts one.")
        had_workers = progress.workers > 0
        for result in progress.just_finished:
            count += 1
            is_due = time.monotonic() > last_line + LONG_SILENCE
            if total > MOST_LISTED and is_expected(result) and not is_due:
                continue
            what = one_line(f"{result.label}, {result.name}")
            write(f"[{count}/{total}] {what}: {coloured(_shown(result))}")
            last_line = time.monotonic()
        for name, done, needed in progress.advanced:
            if done > 0 and time.monotonic() > last_line + LONG_SILENCE:
                write(one_line(f"{name}: part {done} of {needed}"))
                last_line = time.monotonic()
        advance(progress.done)

    with _bar(total) as (write, advance):
        yield show


def print_verdicts(title: str, results: list[Result]) -> None:
    """The table, worst first; what the survivors are worth; what is unexpected; and the counts."""
    results = sorted(results, key=lambda result: ORDER.index(outcome_of(result)))
    click.echo()
    click.secho(one_line(title), bold=True)
    header = ["Verdict", "Result", "Name", "Evaluations", "Reading"]
    unexpected = [result for result in results if not is_expected(result)]
    listed = results if len(results) <= MOST_LISTED else unexpected
    if listed:
        print_table(header, [_row(result) for result in listed])
    _print_worth(listed)

    for result in unexpected:
        click.echo()
        where = f"{result.label}, {result.name} ({result.place})"
        click.secho(one_line(f"{where}: {outcome_of(result)}"), bold=True)
        for line in _explanation(result):
            click.echo(f"  {line}")

    for result in results:
        if problem := result.tex and problem_with(result.tex):
            advice = "declare it in Paper(macros=...)"
            click.echo(
                one_line(f"{result.place}: its formula is shown as source: {problem}; {advice}.")
            )

    counts = Counter(outcome_of(result) for result in results)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    if untested := sum(map(_is_untested, results)):
        tally = tally.replace(" survived", f" survived ({untested} untested)")
    ending = f"{len(unexpected)} not as expected (*)" if unexpected else "all as expected"
    click.echo(f"\n{tally}; {ending}.")


def _print_worth(results: list[Result]) -> None:
    """Of many survivors, only those with a part that was never needed."""
    claims = [each for each in results if isinstance(each, ClaimResult) and is_expected(each)]
    survivors = [claim for claim in claims if claim.mutants]
    if len(survivors) > _FEW_SURVIVORS:
        survivors = [claim for claim in survivors if not all(m.caught for m in claim.mutants)]
    for claim in survivors:
        click.echo()
        name = click.style(one_line(f"{claim.label}, {claim.name}:"), bold=True)
        click.echo(f"{name} Survived. {one_line(mutants_in_words(claim))}")


def _row(result: Result) -> list[str]:
    label, evaluations = result.label, "study"
    if isinstance(result, ClaimResult):
        evaluations = f"{result.evaluations:,}"
        if result.scope == "step":
            label += " [step]"
    mark = "" if is_expected(result) else " *"
    return [_shown(result) + mark, label, result.name, evaluations, result.reading]


def _explanation(result: Result) -> Iterator[str]:
    yield one_line(result.reason)
    if result.unstored not in result.reason:
        yield one_line(result.unstored.strip()[-1000:])
    if isinstance(result, ClaimResult) and result.witness:
        values = ", ".join(f"{name} = {value}" for name, value in result.witness.items())
        yield _shortened("at " + one_line(values).replace("'", ""))
        if result.pattern:
            yield one_line(f"Pattern: {result.pattern}.")
    if result.expect not in ("survived", "consistent"):
        yield f"The paper's file expects: {result.expect}"


def _shortened(text: str, width: int = 300) -> str:
    return text if len(text) <= width else text[:width] + " ... (all of it is in results.json)"


@contextmanager
def _bar(total: int) -> Iterator[tuple[Callable[[str], None], Callable[[float], None]]]:
    """A function that writes a line, and one that moves the bar."""
    if not sys.stderr.isatty():
        yield (lambda line: click.echo(line, err=True)), (lambda done: None)
        return

    from rich import progress
    from rich.console import Console
    from rich.text import Text

    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield (
            lambda line: bar.console.print(Text.from_ansi(line)),
            lambda done: bar.update(task, completed=done),
        )
