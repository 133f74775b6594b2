"""`theorycheck report`: the report from stored results."""

from pathlib import Path

import click

from theorycheck.report import write_report
from theorycheck.runs.files import find_results, read_results


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Write the HTML and PDF report from stored results.

    DIR is the folder that holds a results.json, or its parent. The report, referee.md, the figures
    and the stand-alone scripts are written beside each results file. No claim is run.
    """
    # All are read first, so that a damaged one stops the command before it writes anything.
    stored = {file: read_results(file) for file in find_results(folder)}
    for file, results in stored.items():
        page = write_report(results, file.parent)
        for path in (page, page.with_suffix(".pdf"), page.with_name("referee.md")):
            click.echo(path)
