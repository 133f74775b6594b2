"""A paper's output folder: `results.json`, and the finished work that a later run can reuse.

Work is kept in `.work/<hash of its origin>/`, one file for each result and for each chunk of an
unfinished one. A file is written the moment that its work is done, and never changed in place.
"""

import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import msgspec

from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Results, StudyResult
from theorycheck.runs.files import RESULTS_FILE, read_results, write_atomically, write_results
from theorycheck.runs.locks import locked
from theorycheck.runs.messages import Outline, Output, Result
from theorycheck.runs.provenance import digest, origin_of, unchanged

#: Every edit of a paper makes a new origin, so only the latest few keep their work.
ORIGINS_KEPT = 8


class Store:
    """Every write holds the folder's lock, so that two runs can share the folder."""

    def __init__(self, folder: Path, outline: Outline, warn: Callable[[str], None]) -> None:
        self._file = folder / RESULTS_FILE
        self._header = outline.header
        self._names = [item.blank.name for item in outline.items]
        self._root = Path(outline.snapshot.root)
        self._origin = origin_of(outline.header)
        self._work = folder / ".work" / digest(self._origin)
        self._game = outline.snapshot.game
        self._warn = warn
        with self._locked():
            self._tidy()

    def recall(self, name: str, chunk: int | None = None) -> Output | None:
        """A stored result or chunk, unless it is damaged or a file that it read has changed."""
        try:
            output = msgspec.json.decode(self._place(name, chunk).read_bytes(), type=Output)
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        return output if unchanged(self._root, output.inputs) else None

    def keep(self, name: str, output: Output, chunk: int | None = None) -> None:
        if not output.reusable:
            return
        with self._locked():
            write_atomically(self._place(name, chunk), msgspec.json.encode(output))
            if chunk is None:
                shutil.rmtree(self._work / digest(name), ignore_errors=True)

    def forget(self, name: str) -> None:
        with self._locked():
            self._place(name, None).unlink(missing_ok=True)
            shutil.rmtree(self._work / digest(name), ignore_errors=True)

    def publish(self, finished: dict[str, Result]) -> Results:
        """Put these into `results.json`, which keeps what it has for the paper's other claims."""
        with self._locked():
            results = self._merged(finished, self._published())
            if self._game is not None and results.game is not None:
                write_atomically(self._file.parent / results.game, self._game)
            write_results(self._file, results)
        return results

    def _merged(self, finished: dict[str, Result], earlier: Results | None) -> Results:
        found: dict[str, Result] = {}
        carried_over = {}
        # A verdict on one game says nothing about another, or about all games.
        if earlier is not None and _game_of(earlier) == _game_of(self._header):
            results: list[Result] = [*earlier.claims, *earlier.studies]
            found = {result.name: result for result in results}
            for name in self._names:
                origin = earlier.carried_over.get(name) or origin_of(earlier)
                if name in found and name not in finished and origin != self._origin:
                    carried_over[name] = origin
        found |= finished
        in_order = [found[name] for name in self._names if name in found]
        not_run = [name for name in self._names if name not in found]
        return msgspec.structs.replace(
            self._header,
            claims=[result for result in in_order if isinstance(result, ClaimResult)],
            studies=[result for result in in_order if isinstance(result, StudyResult)],
            selection=self._header.selection if not_run else None,
            not_run=not_run,
            carried_over=carried_over,
        )

    def _published(self) -> Results | None:
        if not self._file.is_file():
            return None
        try:
            return read_results(self._file)
        except InputError as error:
            aside = self._file.replace(self._file.with_suffix(".unreadable"))
            self._warn(f"{error}. It is now {aside.name}.")
            return None

    def _locked(self) -> AbstractContextManager[None]:
        return locked(self._file.parent, "results")

    def _place(self, name: str, chunk: int | None) -> Path:
        # A claim's name can be any text, and some file systems ignore case.
        if chunk is None:
            return self._work / f"{digest(name)}.json"
        return self._work / digest(name) / f"{chunk}.json"

    def _tidy(self) -> None:
        """Remove drafts that a killed run left, and the work of origins long unused."""
        for draft in self._file.parent.glob(f".{RESULTS_FILE}.*.tmp"):
            draft.unlink()
        write_atomically(self._work.with_name(".gitignore"), b"*\n")
        self._work.mkdir(exist_ok=True)
        os.utime(self._work)
        origins = [folder for folder in self._work.parent.iterdir() if folder.is_dir()]
        with suppress(OSError):
            origins.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
            for folder in origins[ORIGINS_KEPT:]:
                shutil.rmtree(folder)


def _game_of(results: Results) -> tuple[str | None, int | None]:
    return results.game, results.horizon
