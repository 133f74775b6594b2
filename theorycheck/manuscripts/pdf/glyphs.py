"""The letters of TeX's fonts, where a PDF gives their positions and not their meaning."""

import re
import unicodedata
from functools import cache

#: A pattern for the font's name, the letters as they come out, and what they are.
_FONTS = [
    ("(?i)msam|txsya|pxsya", "\x03\x04\x06.&,IJ", "□■♦≲≳≜▶◀"),
    ("(?i)cmmi|MathItalic", "\x0f`", "ϵℓ"),
    (
        "(?i)cmb?sy|MathSymbols",
        "\x0f\x10\x16\x17\x1c\x1d\x1f06khibcdeut>",
        "•≍⪯⪰≪≫≻\u2032/‖⟨⟩⌊⌋⌈⌉⊓⊔\u22a4",
    ),
    ("(?i)cmex|MathExtension", "PXQYRZpqrs\x00\x01\x10\x11\x12\x13", "∑∑∏∏∫∫√√√√()()()"),
]
_LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x15": "-"}
_LIGATURES |= {
    chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
#: TeX's older fonts draw an accent and then its letter.
_ACCENTS = dict(zip("\u00a8\u00b4\u02c7\u02dd", "\u0308\u0301\u030c\u030b", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}]) ?([A-Za-z\u0131])")


def with_accents(text: str) -> str:
    def letter(found: re.Match[str]) -> str:
        return unicodedata.normalize("NFC", found[2].replace("\u0131", "i") + _ACCENTS[found[1]])

    return _ACCENTED.sub(letter, text)


@cache
def _table(font: str) -> dict[int, int] | dict[int, str]:
    for pattern, positions, letters in _FONTS:
        if re.search(pattern, font):
            return str.maketrans(positions, letters)
    return str.maketrans(_LIGATURES)


def readable(text: str, font: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return "".join(filter(str.isprintable, whole.replace("\xa0", " ").translate(_table(font))))
