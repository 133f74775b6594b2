"""Writes a report's files."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from theorycheck.findings import Review
from theorycheck.report.figures import save
from theorycheck.report.figures.drawing import printable
from theorycheck.report.files import MANIFEST, remove_report
from theorycheck.report.html_page import html_page
from theorycheck.report.markdown import referee_note
from theorycheck.report.typesetting import appendix_pdf, short_pdf
from theorycheck.report.view.build import build_report
from theorycheck.report.view.model import Figure, parts_of
from theorycheck.results import Results


def write_all(results: Results, folder: Path) -> Path:
    results = msgspec.convert(_printable(msgspec.to_builtins(_current(results))), Results)
    report = build_report(results)
    extras = {f"scripts/{name}": text for name, text in report.scripts.items()}
    for figure in parts_of(report, Figure):
        extras[f"figures/{figure.name}.svg"] = figure.svg
        extras[f"figures/{figure.name}.csv"] = figure.csv
    # The typesetter works outside Python, so the page can be written meanwhile.
    with ThreadPoolExecutor(1) as background:
        appendix = background.submit(appendix_pdf, report)
        page, pdf = html_page(report), short_pdf(report)
    texts = {
        "report.html": page,
        "referee.md": referee_note(Review(results)),
        **extras,
        MANIFEST: "\n".join(extras),
    }
    files = {"report.pdf": pdf, "appendix.pdf": appendix.result()}
    files |= {name: text.encode() for name, text in texts.items()}

    remove_report(folder)
    for name, content in files.items():
        save(folder / name, content)
    return folder / "report.html"


def _current(results: Results) -> Results:
    """A stored file may carry results of other source, which say nothing about this one."""
    stale = {n for n, old in results.carried_over.items() if old.source_hash != results.source_hash}
    return msgspec.structs.replace(
        results,
        claims=[claim for claim in results.claims if claim.name not in stale],
        studies=[study for study in results.studies if study.name not in stale],
        not_run=[*results.not_run, *sorted(stale)],
        carried_over={n: old for n, old in results.carried_over.items() if n not in stale},
    )


def _printable(value: Any) -> Any:
    """Plain data with the control characters in its text made visible."""
    if isinstance(value, dict):
        return {_printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value
