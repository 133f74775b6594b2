"""What PDFium finds on a page: runs of letters in one font, and small drawn boxes."""

import ctypes
import math
import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|medi(?!um)|-bd|cmb|cmssbx|(sf|ec)[bs][xi]|T[BZ]I?$")
_ITALIC = re.compile(r"(?i)ital|obli|slant|cm(bx)?(ti|sl)|(sf|ec)(ti|sl|bi)|-(\w*It|\w+I)$|TB?I$")
_MATHEMATICS = re.compile(
    r"(?i)math|cm(mi|b?sy|ex)|ms[ab]m|symbol|eu[frse][mbx]|rsfs|[tp]x(b?mi|b?sy|ex)|stmary|wasy"
    r"|dsrom|bbm|bbold|mt(mi|sy|ex|2)|lasy|esint"
)
#: The sides of the box that ends a proof, in points.
_LEAST_SIDE, _MOST_SIDE = 3.5, 10
_MOST_OBJECTS = 20_000


class Font(NamedTuple):
    name: str
    is_bold: bool
    is_italic: bool
    is_mathematics: bool


@dataclass(slots=True)
class Run:
    text: str
    font: Font
    size: float
    baseline: float
    left: float
    bottom: float
    right: float
    top: float


@cache
def _font(name: str) -> Font:
    name = name.rpartition("+")[2].removesuffix("-Identity-H")
    found = (bool(pattern.search(name)) for pattern in (_BOLD, _ITALIC, _MATHEMATICS))
    return Font(name, *found)


def runs_of(text_page: Any) -> list[Run]:
    """In the order in which they were drawn, which for LaTeX is the order of reading."""
    runs: list[Run] = []
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    name, matrix = ctypes.create_string_buffer(200), pdfium.FS_MATRIX()
    run, current = None, None
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        if code in (10, 13, 32):
            if run and not run.text.endswith(" "):
                run.text += " "
            continue
        pdfium.FPDFText_GetCharBox(text_page, index, left, right, bottom, top)
        drawn = bytes(pdfium.FPDFText_GetTextObject(text_page, index))
        # A wide gap may be all that parts a number in the margin from its line.
        if drawn != current or (run and left.value - run.right > run.size):
            current, run = drawn, None
            pdfium.FPDFText_GetMatrix(text_page, index, matrix)
            if abs(matrix.b) < abs(matrix.a):  # Not a stamp up the margin.
                pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
                pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
                size = pdfium.FPDFText_GetFontSize(text_page, index) * math.hypot(
                    matrix.a, matrix.b
                )
                font = _font(name.value.decode("latin-1"))
                run = Run("", font, size, y.value, left.value, bottom.value, right.value, top.value)
                runs.append(run)
        if run:
            is_hyphen = code in (2, 0xFFFE) and pdfium.FPDFText_IsHyphen(text_page, index)
            run.text += "-" if is_hyphen else chr(min(code, 0x10FFFF))
            run.right = right.value
            if bottom.value < run.bottom:
                run.bottom = bottom.value
            if top.value > run.top:
                run.top = top.value
    return runs


def boxes_of(page: Any) -> list[tuple[float, float]]:
    """The middles of small squares, filled or made of four rules, such as end a proof."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    boxes = []
    last_x = last_y = math.inf  # The last upright rule.
    for index in range(min(pdfium.FPDFPage_CountObjects(page), _MOST_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page, index)
        if pdfium.FPDFPageObj_GetType(drawn) != pdfium.FPDF_PAGEOBJ_PATH:
            continue
        pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
        width, height = right.value - left.value, top.value - bottom.value
        x, y = left.value + width / 2, bottom.value + height / 2
        if not _LEAST_SIDE < height < _MOST_SIDE:
            continue
        if abs(width - height) < 2 or (abs(y - last_y) < 0.1 and abs(x - last_x - height) < 2.5):
            boxes.append((x, y))
        if width < 1.5:
            last_x, last_y = x, y
    return boxes
