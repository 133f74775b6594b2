"""Finished work that a later run can take up: one file for each result and each chunk.

It lies in `.work/<hash of its origin>/`. A file is written the moment that its work is done, and
never changed in place.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from theorycheck.results import Origin
from theorycheck.runs.files import write_atomically
from theorycheck.runs.locks import locked
from theorycheck.runs.messages import Output
from theorycheck.runs.provenance import digest

#: Every edit of a paper makes a new origin, so only the latest few keep their work.
ORIGINS_KEPT = 8


class Work:
    def __init__(self, folder: Path, origin: Origin) -> None:
        self._folder, self._own = folder, folder / ".work" / digest(origin)
        with locked(folder, "results"):
            write_atomically(self._own.with_name(".gitignore"), b"*\n")
            self._own.mkdir(exist_ok=True)
            os.utime(self._own)
            origins = [each for each in self._own.parent.iterdir() if each.is_dir()]
            with suppress(OSError):
                origins.sort(key=lambda each: each.stat().st_mtime, reverse=True)
                for unused in origins[ORIGINS_KEPT:]:
                    shutil.rmtree(unused)

    def recall(self, name: str, chunk: int | None = None) -> Output | None:
        """A stored result or chunk, unless it is damaged."""
        try:
            return msgspec.json.decode(self._place(name, chunk).read_bytes(), type=Output)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def keep(self, name: str, output: Output, chunk: int | None = None) -> None:
        if not output.reusable:
            return
        with locked(self._folder, "results"):
            write_atomically(self._place(name, chunk), msgspec.json.encode(output))
            if chunk is None:
                shutil.rmtree(self._own / digest(name), ignore_errors=True)

    def forget(self, names: list[str]) -> None:
        with locked(self._folder, "results"):
            for name in names:
                self._place(name, None).unlink(missing_ok=True)
                shutil.rmtree(self._own / digest(name), ignore_errors=True)

    def _place(self, name: str, chunk: int | None) -> Path:
        # A claim's name can be any text, and some file systems ignore case.
        if chunk is None:
            return self._own / f"{digest(name)}.json"
        return self._own / digest(name) / f"{chunk}.json"
