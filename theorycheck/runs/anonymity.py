"""Taking the machine and its user out of what is stored, because reviews are blind."""

import getpass
import re
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from theorycheck.runs.provenance import LIBRARY

#: Accounts and hosts that identify nobody. Hiding them would only garble "square root".
COMMON_NAMES = {"", "root", "user", "admin", "localhost"}

#: Fields of a result that hold what some code said when it failed.
MESSAGE_FIELDS = {"traceback", "error", "no_script", "no_exact_run"}


def _path_pattern(start: str) -> re.Pattern[str]:
    """A path ends at a space, unless it stands in quotes."""
    quoted = rf"""(?P<quoted>(?<=['"])(?:{start})[\w.][^'"\n]*(?=['"]))"""
    bare = rf"""(?<![\w.)\]}}/\\])(?:{start})[^\s'",;:()\[\]<>]+"""
    return re.compile(f"{quoted}|{bare}")


_PATH = _path_pattern(r"/|[A-Z]:[\\/]+(?=Users[\\/])")
# Other Windows paths look too much like LaTeX, as in P:\Omega, to be sought outside messages.
_WINDOWS_PATH = _path_pattern(r"[A-Za-z]:[\\/]+|\\\\+(?=[\w.-]+\\)")


def anonymous_data(value: Any, folders: Iterable[Path] = ()) -> Any:
    """JSON data without absolute paths, and with `anonymous_message` applied to its messages."""
    if isinstance(value, str):
        return without_paths(value, folders)
    if isinstance(value, list | tuple):
        return [anonymous_data(item, folders) for item in value]
    if not isinstance(value, dict):
        return value
    failed = value.get("verdict") in ("error", "suspicious") or value.get("no_exact_run")
    cleaned = {}
    for key, item in value.items():
        is_message = key in MESSAGE_FIELDS or (failed and key == "reason")
        if is_message and isinstance(item, str):
            cleaned[key] = anonymous_message(item, folders)
        else:
            cleaned[key] = anonymous_data(item, folders)
    return cleaned


def anonymous_message(text: str, folders: Iterable[Path] = ()) -> str:
    """An error message or traceback without paths, user name, host name or memory addresses."""
    text = _WINDOWS_PATH.sub(_last_name, without_paths(text, folders))
    for name, stand_in in _private_names():
        text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", stand_in, text, flags=re.I)
    # Addresses differ from run to run, and results should not.
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def without_paths(text: str, folders: Iterable[Path] = ()) -> str:
    """Make paths relative to `folders` or to the import path; cut any other to its last name."""
    text = text.replace("file:///", "file: /")
    if not _PATH.search(text):
        return text
    # An unquoted path with a space in it can only be recognised by its known beginning.
    home = Path("~").expanduser()
    known = [*folders, LIBRARY.parent, *map(Path, sys.path)]
    for folder in sorted(known, key=lambda folder: len(str(folder)), reverse=True):
        # Relative to a folder above the home folder, a path would spell out the user's name.
        if folder.is_absolute() and folder not in home.parents:
            start = rf"(?<![\w.]){re.escape(str(folder))}"
            text = re.sub(rf"{start}[\\/]", "", text)
            text = re.sub(rf"{start}(?![\w.-])", ".", text)
    return _PATH.sub(_last_name, text)


def _last_name(match: re.Match[str]) -> str:
    path = match.group()
    names = [name for name in re.split(r"[\\/]", path) if name]
    surely_a_path = match["quoted"] or not path.startswith("/")
    if len(names) < 2 or not (surely_a_path or _is_top_folder(names[0])):
        return path  # Mathematics, such as |x| /n/2.
    if Path(path) == Path("~").expanduser() or names[-2:-1] in (["home"], ["Users"]):
        return "~"
    return f".../{names[-1]}"


def _is_top_folder(name: str) -> bool:
    with suppress(OSError, ValueError):
        return name in ("home", "Users") or (name[0].isalpha() and Path("/", name).is_dir())
    return False


def _private_names() -> list[tuple[str, str]]:
    host = socket.gethostname()
    names = [(host, "<host>"), (host.split(".")[0], "<host>")]
    with suppress(OSError, KeyError):  # A container may run under an account with no name.
        names.append((getpass.getuser(), "<user>"))
    return [(name, stand_in) for name, stand_in in names if name.lower() not in COMMON_NAMES]
