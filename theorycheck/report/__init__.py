"""The report: HTML, PDF and a referee's note, from `Results` alone."""

from pathlib import Path

from theorycheck.results import Results


def write_report(results: Results, folder: Path) -> Path:
    """Write the report with its figures and scripts into `folder`. Returns the HTML file."""
    # Imported here so that `formulas` can be used without loading the typesetter.
    from theorycheck.report.output import write_all

    return write_all(results, folder)
