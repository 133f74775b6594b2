"""A result in the paper's own words, for the reader to hold a claim against."""

import base64
import binascii
import struct

from theorycheck.findings.words import split_paragraphs
from theorycheck.formulas.prose import parts_of
from theorycheck.report.view.model import Block, Paragraph, Quote, Span
from theorycheck.report.view.prose import formula, math
from theorycheck.results import Printed

_CHANGED = "The paper has changed this statement since it was imported."


def quote(printed: Printed | None) -> Quote | None:
    if printed is None or not (printed.text or printed.picture):
        return None
    where = f"page {printed.page}" if printed.page else printed.place
    caption = f"{printed.label} in the paper" + f", {where}" * bool(where)
    found = Quote(caption, warning=_CHANGED * printed.has_changed, text=printed.text)
    if height := _height(printed):
        found.picture = f"data:image/png;base64,{printed.picture}"
        found.width, found.height = printed.width, height
    else:
        found.blocks = [block for part in split_paragraphs(printed.text) for block in _set(part)]
        if printed.name:
            found.blocks.insert(0, *_set(f"({printed.name})")[:1])
    return found


def _height(printed: Printed) -> float:
    """In points, or 0 if there is no picture. Stored results may hold anything in its place."""
    try:
        png = base64.b64decode(printed.picture, validate=True)
        width, height = struct.unpack_from(">II", png, 16)
    except (binascii.Error, struct.error, ValueError):
        return 0
    is_sound = png.startswith(b"\x89PNG") and width and printed.width > 0
    return float(printed.width * height / width) if is_sound else 0


def _set(paragraph: str) -> list[Block]:
    blocks: list[Block] = []
    for part in parts_of(" ".join(paragraph.split())):
        if part.kind == "display":
            blocks += formula(part.text)
            continue
        if not (blocks and isinstance(last := blocks[-1], Paragraph)):
            blocks.append(last := Paragraph([]))
        last.spans.append(math(part.text) if part.kind == "inline" else Span(part.text))
    return blocks
