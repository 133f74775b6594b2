"""`theorycheck compare`."""

from pathlib import Path

import click

from theorycheck.cli._terminal import one_line, print_table
from theorycheck.results import Results
from theorycheck.runs.comparison import changed_findings, changed_settings, paired_papers


@click.command("compare")
@click.argument("a", type=click.Path(path_type=Path))
@click.argument("b", type=click.Path(path_type=Path))
def command(a: Path, b: Path) -> None:
    """List the verdicts and slopes that differ between two runs.

    A and B are each a results.json, the folder that holds one, or its parent. The exit status is
    0 whether or not anything differs.
    """
    for number, (before, after) in enumerate(paired_papers(a, b)):
        if number > 0:
            click.echo()
        if before and after:
            _print_changes(before, after)
        elif before:
            click.echo(f"{one_line(before.paper)}: only in {a}")
        elif after:
            click.echo(f"{one_line(after.paper)}: only in {b}")


def _print_changes(before: Results, after: Results) -> None:
    names = dict.fromkeys([before.paper, after.paper])
    click.secho(one_line(" -> ".join(names)), bold=True)
    for difference in changed_settings(before, after):
        click.echo(f"  {one_line(difference)}")
    rows = [
        [
            change.label,
            change.name if change.series is None else f"{change.name}: slope of {change.series}",
            change.before,
            change.after,
            change.remark,
        ]
        for change in changed_findings(before, after)
    ]
    if rows:
        print_table(["Result", "Claim or study", "Before", "After", ""], rows)
    else:
        click.echo("No verdict or slope changed.")
