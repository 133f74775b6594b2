"""`theorycheck report`: the report from stored results."""

import tempfile
from pathlib import Path

import click

from theorycheck.errors import InputError
from theorycheck.report import write_report
from theorycheck.report.files import PAGES
from theorycheck.results import Results
from theorycheck.runs.files import find_results, read_results


def _write(results: Results, folder: Path) -> Path:
    try:
        # Typesetting takes seconds, so first see whether anything can be written here.
        tempfile.TemporaryFile(dir=folder).close()
        return write_report(results, folder)
    except OSError as error:
        raise InputError(
            f"cannot write the report in {folder}: {error.strerror}. Copy the folder to a place "
            "where you can write, and run `report` there."
        ) from None


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Write the HTML and PDF report from stored results.

    DIR is the folder that holds a results.json, or its parent. The report, its appendix,
    referee.md, the figures and the stand-alone scripts are written beside each results file.
    No claim is run.
    """
    # All are read first, so that a damaged one stops the command before it writes anything.
    stored = {file: read_results(file) for file in find_results(folder)}
    for file, results in stored.items():
        page = _write(results, file.parent)
        for name in PAGES:
            click.echo(page.with_name(name))
