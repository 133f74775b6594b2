"""Writes a report's files."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from theorycheck.report.figures import save
from theorycheck.report.figures.drawing import printable
from theorycheck.report.html_page import html_page
from theorycheck.report.markdown import referee_note
from theorycheck.report.typesetting import pdf_document
from theorycheck.report.view.build import build_report
from theorycheck.report.view.model import Figure, parts_of
from theorycheck.results import Results

#: Lists the figures and scripts of the last report, so that the next can remove those gone stale.
MANIFEST = ".report-files"


def write_all(results: Results, folder: Path) -> Path:
    report = build_report(msgspec.convert(_printable(msgspec.to_builtins(results)), Results))
    extras = {f"scripts/{name}": text for name, text in report.scripts.items()}
    for figure in parts_of(report, Figure):
        extras[f"figures/{figure.name}.svg"] = figure.svg
        extras[f"figures/{figure.name}.csv"] = figure.csv
    # The typesetter works outside Python, so the page can be written meanwhile.
    with ThreadPoolExecutor(1) as background:
        pdf, page = background.submit(pdf_document, report), html_page(report)
    texts = {
        "report.html": page,
        "referee.md": referee_note(report),
        **extras,
        MANIFEST: "\n".join(extras),
    }
    files = {"report.pdf": pdf.result()} | {n: text.encode() for n, text in texts.items()}

    for file in _earlier_files(folder):
        file.unlink()
    for name, content in files.items():
        save(folder / name, content)
    return folder / "report.html"


def _earlier_files(folder: Path) -> Iterator[Path]:
    """The manifest only picks among these two folders' files: it cannot name any other."""
    if (folder / MANIFEST).is_file():
        listed = (folder / MANIFEST).read_text("utf-8", errors="replace").split()
        for file in [*folder.glob("figures/*"), *folder.glob("scripts/*")]:
            if file.relative_to(folder).as_posix() in listed:
                yield file


def _printable(value: Any) -> Any:
    """Plain data with the control characters in its text made visible."""
    if isinstance(value, dict):
        return {_printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value
