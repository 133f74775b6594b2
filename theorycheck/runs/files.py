"""Finding, reading and writing `results.json`."""

import os
import uuid
from pathlib import Path
from typing import Any

import msgspec

from theorycheck.arithmetic.text import MAX_DEPTH, TOO_DEEP, PastLimit, require_small_exponent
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
        results = msgspec.json.decode(content, type=Results)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except RecursionError:
        raise InputError(f"{file} is damaged: {TOO_DEEP}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} is damaged, or is not a results file: {error}") from None
    for claim in results.claims:
        for part in ("witness", "sides", "worst", "limit", "trials"):
            _require_within_limits(getattr(claim, part), f"{file}: in {claim.name!r}, {part}")
    return results


def _require_within_limits(stored: Any, place: str, depth: int = 0) -> None:
    """Stored numbers are checked here once, for every command that goes on to use them."""
    if isinstance(stored, msgspec.Struct):
        stored = msgspec.structs.asdict(stored)
    if isinstance(stored, str):
        try:
            require_small_exponent(stored)
        except PastLimit as error:
            raise InputError(f"{place}: {error}") from None
    elif isinstance(stored, list | dict) and depth + 1 >= MAX_DEPTH:
        raise InputError(f"{place:.300}: {TOO_DEEP}")
    elif isinstance(stored, list):
        for item in stored:
            _require_within_limits(item, place, depth + 1)
    elif isinstance(stored, dict):
        for key, item in stored.items():
            _require_within_limits(item, f"{place}.{repr(key)[1:-1]}", depth + 1)


def write_results(file: Path, results: Results) -> None:
    """Write a results file atomically, with one line for each field of each claim and study."""
    data = msgspec.to_builtins(results)
    for result in (*data["claims"], *data["studies"]):
        result.pop("unstored", None)
    write_atomically(file, _lay_out(data, depth=0) + b"\n")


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
