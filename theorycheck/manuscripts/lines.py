"""From printed lines to passages. A PDF says more about its lines than a text does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from theorycheck.manuscripts.citations import NUMBER
from theorycheck.manuscripts.heads import END_MARK, PROOF, head_of
from theorycheck.manuscripts.model import Passage, Region, Statement

#: A statement is cut off after this many lines.
MOST_LINES = 120

_ITEM = re.compile(
    r"[-\u2022\u2013\u25e6] |\(?(?:[ivx]+|[A-Za-z]|[A-Z]?\.?\d+(?:\.\d+)?)[.)] |\(\w{1,4}\)"
)
_FULL_STOP = re.compile(
    rf"[.!?][\"\u201d)\]*]*(?: ?\\\\| ?\\end\{{\w+\}}|\$| |\\q?quad|\\tag\{{\w+\}}|\({NUMBER}\))*$"
)
#: A line of a table of contents.
_CONTENTS = re.compile(r"(\. ?){5} ?\d+$|\t\d+$")
_GOES_ON = re.compile(
    r"(Then|Moreover|Furthermore|Further|In addition|In particular|Also|Here|If)\b"
)
_UNFINISHED = re.compile(r"(\b([a-z]{2,}|See|By|From|In|Using)(\^\d+)?|[,(\[])$")
_ASIDE = re.compile(r"(Remark|Example|Notation|Comment|Discussion)s?( \(.*\))?[.:]")
_CAPTION = re.compile(r"(Figure|Fig\.|Table|Algorithm) \d+([.:]| [A-Z])")


@dataclass
class Line:
    text: str
    page: int | None = None
    place: str = ""
    #: Whether more space than usual stands above it, or it starts a paragraph in another way.
    is_set_off: bool = False
    is_indented: bool = False
    #: How many of its first letters are bold, and how many are in the font of the first.
    bold: int = 0
    first_font: int = 0
    #: Whether its first word is in another font than the running text.
    stands_out: bool = False
    #: Whether its words are in italics. None for a formula, or where nothing tells.
    is_italic: bool | None = None
    is_display: bool = False
    #: The number that it bears as an equation.
    equation: str = ""
    #: Of a heading. 0 for any other line.
    level: int = 0
    #: Whether the box that ends a proof is drawn on it.
    has_box: bool = False
    region: Region | None = None
    #: Counts the columns of the whole paper.
    column: int = 0


def passages_of(lines: list[Line], line_end: str) -> list[Passage]:
    """`line_end` joins the lines of a statement where the next one is set off."""
    heads = _heads(lines)
    passages = [Passage("prose")]
    words: list[str] = []

    def start(*following: Passage) -> None:
        passages[-1].text += _run_on(words)
        passages.extend(following)
        words.clear()

    position = 0
    while position < len(lines):
        line = lines[position]
        if position in heads:
            body = _extent(lines, position, heads)
            start(Passage("statement", statement=_statement(body, line_end)), Passage("prose"))
            while lines[position] is not body[-1]:
                position += 1
        elif line.level:
            start(Passage("heading", line.text, line.level), Passage("prose"))
        else:
            if _opens_proof(lines, position):
                start(Passage("proof"))
            words.append(line.text)
            if line.has_box or END_MARK.search(line.text[-30:]):
                start(Passage("end"), Passage("prose"))
        position += 1
    start()
    return passages


def _run_on(lines: list[str]) -> str:
    """Without the hyphens of words that were broken."""
    return re.sub(r"(?<=[a-zA-Z][a-z])-\n(?=[a-z])", "", "\n".join(lines)).replace("\n", " ")


def _continues_sentence(lines: list[Line], position: int) -> bool:
    if position == 0 or lines[position].is_set_off or lines[position - 1].level:
        return False
    before = lines[position - 1]
    is_prose = not (before.is_display or before.has_box) and before.text.count(" ") > 1
    return is_prose and bool(_UNFINISHED.search(before.text[-30:]))


def _opens_proof(lines: list[Line], position: int) -> bool:
    line = lines[position]
    if not PROOF.match(line.text):
        return False
    return line.stands_out or not _continues_sentence(lines, position)


def _heads(lines: list[Line]) -> set[int]:
    """The lines that open a statement, and do not just start with a reference to one."""
    marked, unmarked = set(), set()
    for position, line in enumerate(lines):
        head = head_of(line.text) and head_of(
            " ".join(x.text for x in lines[position : position + 3])
        )
        if not head or _CONTENTS.search(line.text[-30:]):
            continue
        starts_sentence = head.is_closed or not re.match(r"[a-z,;)]|$", head.rest)
        runs_on = _continues_sentence(lines, position)
        before = lines[max(0, position - 1) : position]
        is_italic = any(each.is_italic for each in lines[position : position + 2])
        if line.text.startswith("\u25b6") and starts_sentence:  # The mark of LIPIcs.
            marked.add(position)
        elif line.bold >= head.length - 1:
            ends_here = line.bold <= head.length + 1 or line.first_font <= head.length + 1
            in_heading = runs_on and lines[position - 1].bold >= len(lines[position - 1].text) - 1
            is_word = ends_here and head.rest and not re.match(r"[a-z]{2}|[,;)]", head.rest)
            if (starts_sentence or is_word or (line.is_set_off and is_italic)) and not in_heading:
                marked.add(position)
        elif starts_sentence and not runs_on:
            is_styled = line.stands_out or is_italic
            if head.is_closed and is_styled and (line.is_set_off or _is_finished(before)):
                marked.add(position)
            else:
                unmarked.add(position)
    return marked if len(marked) > len(unmarked) else marked | unmarked


def _extent(lines: list[Line], start: int, heads: set[int]) -> list[Line]:
    """The lines of the statement that starts here, without any figure that interrupts it."""
    body = [lines[start]]
    in_float = False
    for position in range(start + 1, min(len(lines), start + MOST_LINES)):
        line = lines[position]
        if position in heads or line.level or _opens_proof(lines, position):
            break
        if line.is_set_off and _ASIDE.match(line.text):
            break
        slants = [each.is_italic for each in body if each.is_italic is not None]
        is_italic = sum(slants) > len(slants) / 2 or slants[1:2] == [True]
        is_finished = _is_finished(body)
        if is_italic and line.column != body[-1].column and not line.is_italic:
            in_float = in_float or (not is_finished and _has_caption(lines, position))
        if in_float and not (line.is_italic and not _CAPTION.match(line.text)):
            continue
        in_float = False
        after = lines[position + 1 : position + 2]
        if _CAPTION.match(line.text) or _starts_prose(line, body, is_italic, after):
            break
        if is_finished and line.column != body[-1].column and _has_caption(lines, position):
            break
        body.append(line)
        if line.has_box:
            break
    return body


def _is_finished(body: list[Line]) -> bool:
    """Whether a sentence has just ended. A display's full stop may be on any of its last lines."""
    for line in reversed(body[-4:]):
        head = head_of(line.text) if line is body[0] else None
        if _FULL_STOP.search((head.rest if head else line.text)[-60:]):
            return True
        if not (line.is_display and line.region):
            break
    return False


def _has_caption(lines: list[Line], start: int) -> bool:
    """Whether the column that starts here starts with a figure or a table."""
    for line in lines[start : start + MOST_LINES]:
        if _CAPTION.match(line.text):
            return line.column == lines[start].column
        if line.is_italic or (line.is_italic is False and len(line.text.split()) > 9):
            break
    return False


def _starts_prose(line: Line, body: list[Line], is_italic: bool, after: list[Line]) -> bool:
    """Whether the paper's running text takes up again at this line."""
    if line.is_display or line.is_italic or _ITEM.match(line.text):
        return False
    last, is_finished = body[-1], _is_finished(body)
    if is_italic and line.is_italic is False:
        return is_finished or (line.is_set_off and line.text[:1].isupper())
    if line.text[:1].islower() or (is_italic and any(each.is_italic for each in after)):
        return False
    if line.column != last.column:
        return is_finished or line.is_indented
    if last.is_display and not line.is_indented:
        return line.is_set_off and is_finished and not _GOES_ON.match(line.text)
    is_open = last.text.rstrip("$ ").endswith((":", ",")) and not last.is_display
    return line.is_set_off and (is_finished or (line.text[:1].isupper() and not is_open))


def _statement(body: list[Line], line_end: str) -> Statement:
    paragraphs: list[list[str]] = []
    for line in body:
        paragraphs += [[]] * (line.is_set_off or not paragraphs)
        paragraphs[-1].append(line.text)
    head = head_of(line_end.join(map(_run_on, paragraphs)))
    assert head
    return Statement(
        head.label,
        head.name,
        head.rest,
        page=body[0].page,
        place=body[0].place,
        regions=list(_regions(body)),
        equations=[line.equation for line in body if line.equation],
    )


def _regions(body: list[Line]) -> Iterator[Region]:
    for _, column in groupby(body, key=lambda line: line.column):
        if regions := [line.region for line in column if line.region]:
            pages, lefts, bottoms, rights, tops = zip(*regions, strict=True)
            yield Region(pages[0], min(lefts), min(bottoms), max(rights), max(tops))
