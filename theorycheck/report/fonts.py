"""The fonts that come with typst. The system's would make a report differ between machines."""

import re
from functools import cache

import typst

_MARK = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]"
#: A character with its accents, which must all come from one font, or any other beyond ASCII.
_UNUSUAL = re.compile(f".{_MARK}+|[^\x00-\x7f]")


@cache
def embedded_fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


def legible(text: str) -> str:
    """With code points, such as [U+4E2D], for what would be set as an empty box."""
    return text if text.isascii() else _UNUSUAL.sub(lambda found: _shown(found[0]), text)


@cache
def _shown(characters: str) -> str:
    # typst draws the box without a word, except in PDF/A, which forbids it.
    try:
        typst.compile(
            b"#sys.inputs.text",
            font_paths=embedded_fonts(),
            sys_inputs={"text": characters},
            format="pdf",
            pdf_standards="a-2b",
            timestamp=0,
        )
    except typst.TypstError:
        return "".join(c if c.isascii() else f"[U+{ord(c):04X}]" for c in characters)
    return characters
