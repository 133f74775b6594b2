"""From a paper, as a PDF, LaTeX or text, to its numbered results. Nothing in it is ever run."""

import re
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.manuscripts.files import decoded, read_bytes
from theorycheck.manuscripts.latex import project, read_latex
from theorycheck.manuscripts.model import KINDS, MINOR_KINDS, Manuscript, Statement
from theorycheck.manuscripts.pdf import read_pdf
from theorycheck.manuscripts.plain import read_text

__all__ = ["Manuscript", "Statement", "read_manuscript"]

_LATEX = re.compile(r"^[ \t]*\\(documentclass|begin\{document\})", re.MULTILINE)


def read_manuscript(path: Path) -> Manuscript:
    """Raises `InputError` for one that cannot be read, or that has no numbered result."""
    manuscript = _read(path)
    found = manuscript.statements
    manuscript.statements = [each for each in found if each.kind in KINDS]
    manuscript.left_out = [each.label for each in found if each.kind in MINOR_KINDS]
    manuscript.title = manuscript.title or path.resolve().name.partition(".")[0]
    if not manuscript.statements:
        kinds = f"{', '.join(KINDS[:-1])} or {KINDS[-1]}".lower()
        raise InputError(f"{path} has no numbered result: no {kinds} with a number was found")
    return manuscript


def _read(path: Path) -> Manuscript:
    """By content, since arXiv's downloads may have no suffix."""
    if path.is_dir():
        return read_latex(project.from_path(path))
    content = read_bytes(path)
    if project.is_archive(content):
        return read_latex(project.from_archive(content, path))
    if b"%PDF-" in content[:1024] or path.suffix.lower() == ".pdf":
        return read_pdf(content, path)
    text = decoded(content, path)
    suffix = path.suffix.lower()
    if suffix == ".tex" or (suffix != ".md" and _LATEX.search(text)):
        return read_latex(project.from_path(path))
    return read_text(text, path.name)
