"""Text or Markdown that was taken from a PDF."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from theorycheck.manuscripts.citations import NUMBER
from theorycheck.manuscripts.heads import PROOF, head_of
from theorycheck.manuscripts.lines import Line, passages_of
from theorycheck.manuscripts.model import Manuscript
from theorycheck.manuscripts.proofs import linked

_FORMULA = re.compile(r"(\$\$.*?\$\$|\$[^$]+\$)")
_EMPHASIS = re.compile(
    r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)_{1,2}(?=\w)|(?<=[^\s_])_{1,2}(?!\w|\{)"
)
_NUMBERED = re.compile(r"(?:(?i:appendix) )?((?:\d{1,2}|[A-Z])(?:\.\d+)*)[.:]?\s+[A-Z][A-Za-z]")
_TAG = re.compile(rf"(?:[.,] +|  |quad *)\(({NUMBER})\)[ $]*$|\\tag\{{({NUMBER})\}}")
_LONGEST_HEADING, _LONGEST_DISPLAY = 100, 5000


def read_text(text: str, name: str) -> Manuscript:
    lines = list(_lines(text, name))
    title = next((line.text for line in lines if len(line.text.split()) > 1), "")
    passages = passages_of(lines, "\n\n")
    return Manuscript(title[:200], linked(passages), has_latex="$" in text)


def _without_line_numbers(rows: list[str]) -> list[str]:
    """A submission's margin counts its lines."""
    numbers = [re.match(r"\f?\s*(\d{1,4})(?:\s|$)", row) for row in rows]
    values = [int(found[1]) for found in numbers if found]
    in_step = sum(b == a + 1 for a, b in pairwise(values))
    if in_step < max(5, len(list(filter(None, rows))) / 5):
        return rows
    return [re.sub(r"^(\f?)\s*\d{1,4}(\s|$)", r"\1", row) for row in rows]


def _lines(text: str, name: str) -> Iterator[Line]:
    text = re.sub("[\ufb00-\ufb06\u00a0]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(r"\\\[|\\\]", "$$", re.sub(r"\\\(|\\\)", "$", text.replace("\\\\[", "\\\\ [")))
    rows = _without_line_numbers(text.split("\n"))
    width = median([len(row) for row in rows if len(row) > 30] or [0])
    has_pages, page, previous, display = "\f" in text, 1, "", ""
    for number, row in enumerate(rows, 1):
        page += row.count("\f")
        row = re.sub(r"^(>\s*)+", "", row.strip())
        # A display may run over several rows, but not over an empty one.
        if row and (display + row).count("$$") % 2 and len(display) < _LONGEST_DISPLAY:
            display += row + " "
            continue
        row, display = (display + row).strip(), ""
        if row and not row.isdecimal():
            line = _line(row)
            ends_paragraph = previous.endswith(".") and len(previous) < 0.8 * width
            line.is_set_off = not previous or ends_paragraph or "$$" in previous[-2:] + row[:2]
            line.is_set_off |= width > 150
            line.page, line.place = page if has_pages else None, f"{name}:{number}"
            yield line
        previous = row


def _line(row: str) -> Line:
    hashes = len(row) - len(row.lstrip("#"))
    row = row.lstrip("# ")
    pieces = _FORMULA.split(row)
    pieces[::2] = [re.sub(r"\s+(?<!\t)", " ", _EMPHASIS.sub("", words)) for words in pieces[::2]]
    text = "".join(pieces)
    line = Line(text, is_display=text.startswith("$$"))
    if tag := _TAG.search(row[-80:]):
        line.equation = tag[1] or tag[2]
    if bold := re.match(r"(\*\*|__)(.+?)\1", row):
        line.bold = len(bold[2])
    if row.startswith("*") and not bold and not row.startswith("* "):
        line.is_italic = True
    numbered = _NUMBERED.match(text)
    if head_of(text):
        line.bold = len(text) if hashes else line.bold
    elif hashes and not re.fullmatch(r"(?i)proof\W*", text):
        line.level = hashes
    elif numbered and len(text) < _LONGEST_HEADING and "$" not in text and text[-1] not in ".,;:":
        title = text[numbered.end() - 2 :]
        is_heading = text.isupper() or PROOF.match(title) or "." in numbered[1]
        is_section = re.fullmatch(r"\d+ +[A-Za-z][-:,A-Za-z ]+", text)  # No line of an algorithm.
        if is_heading or is_section:
            line.level = numbered[1].count(".") + 1
    return line
