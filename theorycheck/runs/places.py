"""Which folder a run's results go to. A different question never replaces an earlier answer."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.results import Results
from theorycheck.runs.files import RESULTS_FILE, read_results, write_atomically
from theorycheck.runs.locks import locked
from theorycheck.runs.provenance import digest

#: Holds two hashes: of which paper the folder is about, and of what was asked of it.
_MARKER = Path(".work", "question")


def _paper_key(paper: str, out: Path) -> str:
    """`paper` is a bundled name or an absolute path. A project may move with its reports."""
    with suppress(ValueError):  # On Windows, another drive has no relative path.
        paper = os.path.relpath(paper, out.resolve()) if Path(paper).is_absolute() else paper
    return digest(Path(paper).as_posix())


def _marker_of(folder: Path) -> list[str] | None:
    try:
        return (folder / _MARKER).read_text("utf-8").split()
    except OSError:
        return None


def is_about(folder: Path, paper: str) -> bool:
    """Whether these results were made from the paper at this very path, as far as is known."""
    marker = _marker_of(folder)
    return marker is None or marker[:1] == [_paper_key(paper, folder.parent)]


@dataclass
class Question:
    """One paper, on all games or on one, with or without its supplied instances."""

    #: A bundled name, or an absolute path.
    paper: str
    #: The results' header, and the names of the paper's claims and studies.
    header: Results
    names: list[str]
    game_file: bytes | None = None

    def _marker(self, out: Path) -> list[str]:
        asked = self.header.game, self.game_file, self.header.horizon, self.header.search_only
        return [_paper_key(self.paper, out), digest(asked)]

    def _resembles(self, folder: Path) -> bool:
        """For a folder that has no marker, such as a clone's."""
        try:
            old, new = read_results(folder / RESULTS_FILE), self.header
        except InputError:
            return folder.name == self.header.paper
        asked = ("paper", "game", "horizon", "search_only")
        if any(getattr(old, name) != getattr(new, name) for name in asked):
            return False
        copy = folder / (new.game or "")
        if self.game_file is not None and not (
            copy.is_file() and copy.read_bytes() == self.game_file
        ):
            return False
        names = {result.name for results in (old.claims, old.studies) for result in results}
        is_revision = old.title == new.title and not names.isdisjoint(self.names)
        return old.source_hash == new.source_hash or is_revision

    def _is_asked_in(self, folder: Path) -> bool:
        marker = _marker_of(folder)
        return self._resembles(folder) if marker is None else marker == self._marker(folder.parent)

    def earlier_place(self, out: Path) -> Path | None:
        """The folder that already holds an answer to this question."""
        folders = sorted(out.iterdir()) if out.is_dir() else []
        ours = (each for each in folders if each.name.startswith(self.header.paper))
        return next((each for each in ours if each.is_dir() and self._is_asked_in(each)), None)

    def _new_names(self) -> Iterator[str]:
        name = self.header.paper
        yield name
        if self.header.game:
            name += "-on-" + re.sub(r"\W+", "-", Path(self.header.game).name.partition(".")[0])
        if self.header.search_only:
            name += "-search-only"
        yield name
        yield from (f"{name}-{number}" for number in count(2))

    def take_place(self, out: Path) -> Path:
        """Its earlier folder; or else the paper's name, with more words if that is taken."""
        candidates = [self.earlier_place(out)], (out / name for name in self._new_names())
        for folder in (each for group in candidates for each in group if each):
            with locked(folder, "results"):
                is_free = _marker_of(folder) is None and not (folder / RESULTS_FILE).exists()
                if is_free or self._is_asked_in(folder):
                    write_atomically(folder / _MARKER, " ".join(self._marker(out)).encode())
                    return folder
        raise AssertionError("there is no end to the names")
