"""Errors as they are stored. Reviews are blind, so only parts that cannot hold a path are kept.

What an author wrote, such as a formula or a line of source, is never changed.
"""

import getpass
import re
import socket
import traceback
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

#: Accounts and hosts that identify nobody. Hiding them would only garble "square root".
_COMMON_NAMES = {"", "root", "user", "admin", "localhost"}
_WITHHELD = "(the message may hold a path, so it is not stored)"
#: The slashes that no path has: that of a fraction, and the operator by itself.
_ARITHMETIC = re.compile(r"(?<=\d)/(?=\d)|(?<= )//?(?=[ :])")
#: Any other last name may be a folder's, such as "ada.lovelace".
_DATA_FILES = {".csv", ".db", ".json", ".mat", ".npy", ".npz", ".pkl", ".py", ".sqlite", ".txt"}
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (\S+)$', re.MULTILINE)


def _private_names() -> list[tuple[str, str]]:
    host = socket.gethostname()
    names = [(host, "<host>"), (host.split(".")[0], "<host>")]
    with suppress(OSError, KeyError):  # A container may run under an account with no name.
        names.append((getpass.getuser(), "<user>"))
    return [(name, stand_in) for name, stand_in in names if name.lower() not in _COMMON_NAMES]


def storable(message: str) -> str:
    """A message whole or not at all, since nothing says where a path in it begins or ends."""
    if re.search(r"[/\\]", _ARITHMETIC.sub("", message)):
        return _WITHHELD
    for name, stand_in in _private_names():
        message = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", stand_in, message, flags=re.I)
    # Addresses differ from run to run, and results should not.
    return re.sub(r" at 0x[0-9a-fA-F]+", "", message)


def summary(error: BaseException) -> str:
    """The error's type and message. Of a data file that cannot be read, its name alone."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        file = Path(str(error.filename))
        is_file = file.suffix.lower() in _DATA_FILES
        message = f"{error.strerror}: {file.name}" if is_file else error.strerror
    return f"{type(error).__name__}: {storable(message)}".removesuffix(": ")


def in_full(error: BaseException) -> str:
    """For the terminal: the whole message, if `summary` leaves some of it out."""
    whole = f"{type(error).__name__}: {error}".removesuffix(": ")
    return "" if whole == summary(error) else whole


def _frame(file: str, line: object, function: str) -> str:
    return f'  File "{Path(file).name}", line {line}, in {function}'


def stack_of(error: BaseException, without: Iterable[Path] = ()) -> str:
    """A traceback that names files without their folders, and skips the frames in some folders."""
    frames, skipped = traceback.extract_tb(error.__traceback__), set(without)
    lines = ["Traceback (most recent call last):"]
    for frame in frames:
        if Path(frame.filename).parent not in skipped or frame is frames[-1]:
            lines += [_frame(frame.filename, frame.lineno, frame.name), f"    {frame.line}"]
    return "\n".join([*lines, summary(error)])


def stack_in_dump(last_words: str) -> str:
    """The frames that `faulthandler` listed among whatever else a dying process wrote."""
    frames = [_frame(*found) for found in reversed(_DUMPED_FRAME.findall(last_words))]
    return "\n".join(["Traceback (most recent call last):", *frames]) if frames else ""
