"""The report: HTML, PDF and a referee's note, from `Results` alone.

Its parts are imported on first use, since every run loads this package and some write no report.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from theorycheck.results import Finding, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def write_report(results: Results, folder: Path) -> Path:
    """Write the report with its figures and scripts into `folder`. Returns the HTML file."""
    from theorycheck.report.output import write_all

    return write_all(results, folder)


def study_figure(study: Finding, axes: Axes | None = None) -> Figure:
    """A study's plot as a matplotlib figure in your own style: a new one, or the one of `axes`."""
    from matplotlib.figure import Figure

    from theorycheck.report.figures.studies import draw_study

    if axes is None:
        axes = Figure(layout="constrained").add_subplot()
    draw_study(study, axes)
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure
