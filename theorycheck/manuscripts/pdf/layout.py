"""From runs of letters to the lines of the running text, without margins, headers or footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from theorycheck.manuscripts.citations import NUMBER
from theorycheck.manuscripts.heads import PROOF, head_of
from theorycheck.manuscripts.lines import Line
from theorycheck.manuscripts.model import Region
from theorycheck.manuscripts.pdf.glyphs import readable, with_accents
from theorycheck.manuscripts.pdf.runs import Run

_WORD = re.compile(r"[A-Za-z]{2,}")
_OPERATORS = {"max", "min", "log", "exp", "sup", "inf", "lim", "arg", "det", "tr", "ln", "def"}
_NUMBERED = re.compile(r"(?:(?i:appendix) )?((?:\d{1,2}|[A-Z]|[IVX]+)(?:\.\d+)*)[.:]? +\D")
_TAG = re.compile(rf"\(({NUMBER})\)")
_FOOTNOTE_MARK = re.compile(r"\^?[*\u2217\u2020\u2021\u22c6]+$")
_SMALL_CAPITALS = re.compile("(?i)csc|caps|sfcc")
_BACK_MATTER = re.compile(r"(?i)references|bibliography|acknowledge?ments?|appendix( [A-Z]+)?")


@dataclass
class Row:
    """The runs on one baseline of a column, with their subscripts and fractions."""

    page: int
    runs: list[Run]
    baseline: float
    size: float
    has_box: bool = False

    @cached_property
    def texts(self) -> list[str]:
        """Of each run, with ^ or _ where it steps into a superscript or a subscript."""
        texts: list[str] = []
        level, baseline = "", self.runs[0].baseline
        for run in self.runs:
            rise = (run.baseline - baseline) / self.size
            if run.size > 0.85 * self.size or abs(rise) < 0.1:
                mark, baseline = "", run.baseline if run.text[0].isalnum() else baseline
            else:
                mark = "^" if rise > 0 else "_"
                texts[-1] = texts[-1].rstrip()
            texts.append(mark * (mark != level) + readable(run.text, run.font.name))
            level = mark
        return texts

    @property
    def tag(self) -> str:
        """The number of an equation, which stands apart at either end."""
        parts, runs = [""], sorted(self.runs, key=lambda run: run.left)
        for before, run in pairwise([runs[0], *runs]):
            parts += [""] * (run.left - before.right > 0.8 * self.size)
            parts[-1] += run.text.strip()
        found = _TAG.fullmatch(parts[-1]) or _TAG.fullmatch(parts[0])
        return found[1] if found else ""

    @cached_property
    def text(self) -> str:
        return with_accents(" ".join("".join(self.texts).split()))

    @cached_property
    def region(self) -> Region:
        sides = zip(*((r.left, r.bottom, r.right, r.top) for r in self.runs), strict=True)
        left, bottom, right, top = sides
        return Region(self.page, min(left), min(bottom), max(right), max(top))

    @cached_property
    def words(self) -> list[tuple[str, Run]]:
        """Those of the text, and not of its formulas."""
        return [
            (word, run)
            for run in self.runs
            if not run.font.is_mathematics and run.size > 0.75 * self.size
            for word in _WORD.findall(run.text)
            if word not in _OPERATORS
        ]


def rows_of(runs: list[Run], boxes: list[tuple[float, float]], page: int) -> list[Row]:
    rows: list[Row] = []
    for run in _without_line_numbers(runs):
        row = rows[-1] if rows else None
        if row:
            drop, size = row.baseline - run.baseline, max(row.size, run.size)
            goes_back = run.left < row.runs[-1].right - size / 2
            if abs(drop) > 1.9 * size or (drop > 0.8 * size and goes_back):
                row = None
        if row is None:
            rows.append(Row(page, [run], run.baseline, run.size))
            continue
        row.runs.append(run)
        if run.size > 0.9 * row.size and run.text[:1].isalnum() and "EX" not in run.font.name:
            row.baseline, row.size = run.baseline, max(run.size, row.size)
    for x, y in boxes:
        before = [row for row in rows if row.region.right < x + 5 and row.region.top > y - 2]
        # Of two columns, the box is in the nearer.
        near = [row for row in before if row.region.bottom < y + 40]
        start = max((row.region.left for row in near if row.region.left < x - 150), default=0)
        if column := [row for row in near if row.region.right > start]:
            min(column, key=lambda row: row.baseline).has_box = True
    return rows


def _without_line_numbers(runs: list[Run]) -> list[Run]:
    """Those of a submission: numbers that count up, one under another."""
    stacks: dict[tuple[int, int], list[Run]] = defaultdict(list)
    for run in runs:
        if run.text.strip().isdecimal():
            stacks[round(run.left / 4), round(run.size)].append(run)
    margins = []
    for stack in stacks.values():
        steps = [int(b.text[:9]) - int(a.text[:9]) for a, b in pairwise(stack)]
        if max(steps.count(1), steps.count(5)) >= max(3, len(steps) / 2):
            margins.append(stack[0])
    return [
        run
        for run in runs
        if not run.text.strip().isdecimal()
        or not any(abs(run.left - m.left) < 9 and abs(run.size - m.size) < 0.3 for m in margins)
    ]


def _without_headers(pages: list[list[Row]]) -> list[list[Row]]:
    """A header or a footer stands apart at the edge of a page, and is on others there too."""

    def form(row: Row) -> tuple[str, int]:
        return re.sub(r"[\d\s]", "", row.text), round(row.baseline / 3)

    def outermost(rows: list[Row]) -> list[Row]:
        found = []
        for extreme in (min, max):
            edge = extreme((row.baseline for row in rows), default=0)
            near = [row for row in rows if abs(row.baseline - edge) < 1.5 * row.size]
            found += near * all(abs(row.baseline - edge) < 3 for row in near)
        return found

    seen = Counter(key for rows in pages for key in set(map(form, outermost(rows))))
    kept = []
    for rows in pages:
        repeated = {
            id(row)
            for row in outermost(rows)
            if row.text.isdecimal() or (seen[form(row)] >= 2 and not _opens_something(row))
        }
        kept.append([row for row in rows if id(row) not in repeated])
    return kept


def _opens_something(row: Row) -> bool:
    return bool(head_of(row.text) or PROOF.match(row.text))


def _columns(rows: list[Row], size: float) -> Iterator[list[Row]]:
    """A column ends where the text goes far up and to the right. Its footnotes are left out."""
    starts = [
        position
        for position, (above, row) in enumerate(pairwise(rows), 1)
        if row.baseline > above.baseline + 6 * size and row.region.left > above.region.left + 100
    ]
    for start, end in pairwise([0, *starts, len(rows)]):
        column = rows[start:end]
        small = list(takewhile(lambda row: row.size < 0.93 * size, reversed(column)))
        while small and len(small[-1].words) < 3:
            small.pop()
        if small and len(small) < len(column) and not any(map(_opens_something, small)):
            column = column[: -len(small)]
        if column:
            yield column


def title_of(rows: list[Row]) -> str:
    worded = [row for row in rows if row.words]
    largest = max((row.size for row in worded), default=0)
    title = " ".join(row.text for row in worded if row.size > largest - 0.1)
    return _FOOTNOTE_MARK.sub("", title)[:200]


def lines_of(pages: list[list[Row]]) -> list[Line]:
    pages = _without_headers(pages)
    fonts = Counter((run.font, round(run.size, 1)) for r in _all(pages) for _, run in r.words)
    upright = Counter({key: n for key, n in fonts.items() if not key[0].is_italic}) or fonts
    if not upright:
        return []
    (font, size), _ = upright.most_common(1)[0]
    columns = [column for rows in pages for column in _columns(rows, size)]
    drops = Counter(
        round(above.baseline - row.baseline, 1)
        for column in columns
        for above, row in pairwise(column)
        if len(above.words) > 4 and len(row.words) > 4 and above.region.right > row.region.right - 3
    )
    leading = min(drops.most_common(1)[0][0], 2.5 * size) if drops else 1.2 * size

    lines: list[Line] = []
    for number, column in enumerate(columns):
        lefts = Counter(round(row.region.left / 2) * 2 for row in column if len(row.words) > 3)
        margin = min((x for x, n in lefts.items() if n >= min(3, max(lefts.values()))), default=0)
        for above, row in zip([None, *column], column, strict=False):
            line = _line(row, size, margin)
            line.column = number
            first = row.runs[0].font
            # Capitals may be small ones, in the font of the text.
            line.stands_out = (first != font and not first.is_mathematics) or row.text[:4].isupper()
            if above:
                line.is_set_off = _is_set_off(row, above, line.is_indented, size, leading)
            elif lines:
                line.is_set_off = line.stands_out and not lines[-1].is_italic
            if above and lines[-1].level and _carries_on(line, row, above):
                lines[-1].text += " " + line.text
            else:
                lines.append(line)
    return lines


def _is_set_off(row: Row, above: Row, is_indented: bool, size: float, leading: float) -> bool:
    """A tall formula parts two baselines too, but leaves no white between their lines."""
    is_lower = above.baseline - row.baseline > leading + 0.15 * size
    has_white = above.region.bottom - row.region.top > leading - 0.85 * size
    return (is_lower and has_white) or (is_indented and above.region.left < row.region.left - 3)


def _all(pages: list[list[Row]]) -> Iterator[Row]:
    return (row for rows in pages for row in rows)


def _carries_on(line: Line, row: Row, above: Row) -> bool:
    """Whether this is the second line of a heading."""
    is_marked = line.bold >= len(line.text) - 1 or line.text.isupper()
    if not is_marked or _NUMBERED.match(line.text) or head_of(line.text):
        return False
    return abs(row.size - above.size) < 0.1 and above.baseline - row.baseline < 1.4 * row.size


def _length(row: Row, count: int) -> int:
    return len(" ".join("".join(row.texts[:count]).split()))


def _line(row: Row, size: float, margin: float) -> Line:
    line = Line(row.text, row.page, region=row.region, has_box=row.has_box, equation=row.tag)
    first = row.runs[0].font
    line.bold = _length(row, len(list(takewhile(lambda run: run.font.is_bold, row.runs))))
    line.first_font = _length(row, len(list(takewhile(lambda run: run.font == first, row.runs))))
    # Names in bold or in small capitals stay upright in an italic statement.
    fonts = [run.font for _, run in row.words if not _SMALL_CAPITALS.search(run.font.name)]
    slants = [font.is_italic for font in fonts if not font.is_bold]
    line.is_indented = 0.7 * size < row.region.left - margin < 2.6 * size
    is_centred = row.region.left > margin + 3.5 * size
    line.is_display = not row.words or ((is_centred or line.equation != "") and len(row.words) < 6)
    if slants and not line.is_display:
        share = sum(slants) / len(slants)
        line.is_italic = share > 0.5 if len(slants) > 2 or share == 1 else None
    line.level = _level(line, row, size)
    return line


def _level(line: Line, row: Row, size: float) -> int:
    if not row.words or head_of(line.text) or row.size < 0.85 * size:
        return 0
    is_large = row.words[0][1].size > 1.12 * size
    numbered = _NUMBERED.match(line.text)
    if not numbered:
        is_title = is_large and line.bold > 0 and not re.match(r"Proof\b(?! of)", line.text)
        return int(is_title or bool(_BACK_MATTER.fullmatch(line.text)))
    title, word_font = line.text[numbered.end() - 1 :], row.words[0][1].font
    is_whole = len(title) < 70 and title[-1] not in ".,;:" and title[0].isupper()
    is_marked = title.isupper() and len(title) > 5
    is_marked |= bool(_SMALL_CAPITALS.search(word_font.name))
    is_subsection = "." in numbered[1]
    is_bold = word_font.is_bold and (is_subsection or (is_whole and line.bold >= len(title)))
    is_titled = is_subsection and is_whole and (word_font.is_italic or PROOF.match(title))
    is_heading = is_large or is_bold or (is_marked and is_whole) or is_titled
    return numbered[1].count(".") + 1 if is_heading else 0
