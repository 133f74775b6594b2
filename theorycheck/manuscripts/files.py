"""A paper's bytes, and its text."""

import gzip
import io
import re
import zlib
from pathlib import Path

from bs4 import UnicodeDammit

from theorycheck.errors import InputError

#: Limits, in bytes: on a PDF, or an archive once unpacked; and on one file of text.
MOST_BYTES, MOST_TEXT = 200_000_000, 5_000_000

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def too_large(what: object, limit: int) -> InputError:
    return InputError(f"{what} is larger than the limit of {limit // 10**6} MB")


def read_bytes(file: Path, limit: int = MOST_BYTES) -> bytes:
    """A file's content, unpacked if it is gzipped."""
    try:
        if not file.is_file():
            raise InputError(f"{file}: no such file or folder")
        if file.stat().st_size > limit:
            raise too_large(file, limit)
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            content = stream.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file} is a damaged archive: {error}") from None
    if len(content) > limit:
        raise too_large(f"{file}, once unpacked,", limit)
    return content


def decoded(content: bytes, name: object) -> str:
    """With Unix line ends."""
    if not content:
        return ""
    if len(content) > MOST_TEXT:
        raise too_large(name, MOST_TEXT)
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    # Text from a PDF has a few control characters, where its formulas had large brackets.
    text, controls = _CONTROL.subn("", text)
    if controls > 2 + len(text) / 20:
        raise InputError(f"{name} is not a PDF, LaTeX, a tar or zip archive, or text")
    return text.replace("\r\n", "\n").replace("\r", "\n")
