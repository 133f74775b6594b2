"""Finding, reading and writing `results.json`."""

import os
import uuid
from pathlib import Path
from typing import Any

import msgspec

from theorycheck.errors import InputError
from theorycheck.results import FORMAT, Results

RESULTS_FILE = "results.json"


class _Header(msgspec.Struct):
    """The one field that every format, past or future, has."""

    format: int


def find_results(path: Path) -> list[Path]:
    """The results files that `path` names: a file, the folder that holds one, or its parent."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder")
    if (path / RESULTS_FILE).is_file():
        return [path / RESULTS_FILE]
    found = sorted(path.glob(f"*/{RESULTS_FILE}"))
    if not found:
        raise InputError(
            f"{path}: no {RESULTS_FILE} here or one folder down; `theorycheck check` writes one"
        )
    return found


def read_results(file: Path) -> Results:
    """Read a results file. One that is damaged, or in a newer format, is an `InputError`."""
    try:
        content = file.read_bytes()
        version = msgspec.json.decode(content, type=_Header).format
        if version > FORMAT:
            raise InputError(
                f"{file} is in results format {version}, newer than format {FORMAT}, which this "
                "theorycheck reads; upgrade theorycheck"
            )
        if version < 1:
            raise InputError(f"{file} is damaged: there is no results format {version}")
        return msgspec.json.decode(content, type=Results)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{file} is damaged, or is not a results file: {error}") from None


def write_results(file: Path, results: Results) -> None:
    """Write a results file atomically, with one line for each field of each claim and study."""
    write_atomically(file, _lay_out(msgspec.to_builtins(results), depth=0) + b"\n")


def write_atomically(file: Path, content: bytes) -> None:
    """Whatever happens meanwhile, `file` holds either its old content or all of the new."""
    draft = file.with_name(f".{file.name}.{uuid.uuid4().hex}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None


def _lay_out(value: Any, depth: int) -> bytes:
    """JSON that diffs well and stays small: witnesses and point clouds take one line each."""
    if isinstance(value, dict) and depth <= 2:
        brackets = b"{}"
        lines = [
            msgspec.json.encode(key) + b": " + _lay_out(item, depth + 1)
            for key, item in value.items()
        ]
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        brackets = b"[]"
        lines = [_lay_out(item, depth + 1) for item in value]
    else:
        return msgspec.json.encode(value)
    if not lines:
        return brackets
    margin = b"\n" + b" " * depth
    body = b",".join(margin + b" " + line for line in lines)
    return brackets[:1] + body + margin + brackets[1:]
