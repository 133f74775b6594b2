"""The locks by which two runs share an output folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from theorycheck.errors import InputError


@contextmanager
def locked(folder: Path, purpose: str) -> Iterator[None]:
    """Keep other runs waiting. The system releases the lock if its holder is killed."""
    try:
        (folder / ".work").mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".work" / f"{purpose}.lock"):
            yield
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
