"""Plots and diagrams, as SVG in one style. Each comes with its data as CSV."""

from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.report.figures.studies import study_plot
from theorycheck.results import Finding


def write_figure(finding: Finding, path: Path) -> Path:
    """Save a finding's plot and its data, as `path` with .svg and .csv. Returns the SVG file."""
    drawing = study_plot(finding)
    save(path.with_suffix(".csv"), drawing.csv.encode())
    save(path.with_suffix(".svg"), drawing.svg.encode())
    return path.with_suffix(".svg")


def save(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
