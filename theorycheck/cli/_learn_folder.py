"""Where `learn` puts a result, so that it replaces only an answer to the same question."""

import hashlib
import json
from pathlib import Path
from typing import Any

from theorycheck.errors import InputError

RESULT_FILE = "curve.json"


def file_digest(file: Path) -> str:
    """A file is known by its content: two may share a name, and one may have been edited."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file}: cannot read the file: {error.strerror}") from None


def folder_for(question: dict[str, Any], usual: Path) -> Path:
    """The usual folder, unless it holds another answer or this question already has its own."""
    tag = hashlib.sha256(json.dumps(question, sort_keys=True).encode()).hexdigest()[:10]
    own = usual.with_name(f"{usual.name}-{tag}")
    return usual if _is_free_for(question, usual) and not own.exists() else own


def _is_free_for(question: dict[str, Any], folder: Path) -> bool:
    try:
        return bool(json.loads((folder / RESULT_FILE).read_bytes())["question"] == question)
    except FileNotFoundError:
        return not any(folder.glob("curve.*"))
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        # It is damaged, or does not record its question: either way it is not ours to replace.
        return False
