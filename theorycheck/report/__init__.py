"""The report: HTML, PDF and a referee's note, from `Results` alone."""

from pathlib import Path

from theorycheck.report.figures.studies import study_figure
from theorycheck.results import Results

__all__ = ["study_figure", "write_report"]


def write_report(results: Results, folder: Path) -> Path:
    """Write the report with its figures and scripts into `folder`. Returns the HTML file."""
    # Imported here so that a command that writes no report need not load the templates.
    from theorycheck.report.output import write_all

    return write_all(results, folder)
