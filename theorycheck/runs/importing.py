"""Importing the paper inside a worker, always in the version that the run began with."""

import os
import random
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from theorycheck.claims.loading import is_bundled, load_paper
from theorycheck.claims.paper import Paper
from theorycheck.declarations import require_options_declared, set_options
from theorycheck.errors import InputError
from theorycheck.runs.messages import Assignment, Snapshot
from theorycheck.runs.provenance import unchanged
from theorycheck.runs.snapshots import unpack


class Importer:
    """Imports the user's own files while they match the run's snapshot, and else a copy of it.

    So a paper can be edited during a run, and a cluster needs no shared file system.
    """

    def __init__(self) -> None:
        self._copy: Path | None = None
        self._game: Path | None = None
        self._latest: Paper | None = None

    def root(self, snapshot: Snapshot) -> Path:
        """The folder that the paper was last imported from."""
        return self._copy or Path(snapshot.root)

    def load(self, assignment: Assignment) -> Paper:
        """A user's paper anew each time, so that no task sees what another left in its globals.

        The bundled papers never change their globals, and are too large to import for each task.
        """
        if self._latest is None or not is_bundled(assignment.paper):
            self._latest = self._import(assignment)
        return self._latest

    def _import(self, assignment: Assignment) -> Paper:
        # A paper may draw its constants from the global generators as it is imported.
        seed_global_generators(0)
        set_options(assignment.options)
        if assignment.snapshot is None:
            paper = load_paper(assignment.paper)
            require_options_declared(paper.name)
        else:
            paper = self._load_snapshot(assignment, assignment.snapshot)
        if assignment.game is None:
            return paper
        game = self._game_file(assignment) or assignment.game
        narrowed: Paper = resolve_name(assignment.narrowing)(paper, game, assignment.horizon)
        return narrowed

    def _load_snapshot(self, assignment: Assignment, snapshot: Snapshot) -> Paper:
        root = Path(snapshot.root)
        if self._copy is None and not assignment.remote and unchanged(root, snapshot.hashes):
            # A file may also have been added to the paper's folder.
            with suppress(InputError):
                paper = load_paper(assignment.paper)
                if paper.source_hash == snapshot.source_hash:
                    return paper
            seed_global_generators(0)
        self._copy = self._copy or unpack(snapshot, Path(assignment.scratch))
        if assignment.remote:
            os.chdir(self._copy)
        paper = load_paper(self._copy / snapshot.entry)
        if paper.source_hash != snapshot.source_hash:
            raise InputError(f"{snapshot.entry} changed while it was being read; check it again")
        return paper

    def _game_file(self, assignment: Assignment) -> Path | None:
        snapshot = assignment.snapshot
        if self._game is None and assignment.game and snapshot and snapshot.game is not None:
            self._game = Path(tempfile.mkdtemp(dir=assignment.scratch), Path(assignment.game).name)
            self._game.write_bytes(snapshot.game)
        return self._game


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


@contextmanager
def process_state_restored() -> Iterator[None]:
    """Undo the process-wide settings that a paper's code commonly changes."""
    environment, recursion_limit = dict(os.environ), sys.getrecursionlimit()
    streams = sys.stdin, sys.stdout, sys.stderr
    with chdir(Path.cwd()), warnings.catch_warnings(), np.errstate(), np.printoptions():
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
            sys.setrecursionlimit(recursion_limit)
            if dict(os.environ) != environment:
                os.environ.clear()
                os.environ.update(environment)
