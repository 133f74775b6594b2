"""A run as a dask worker sees it: a copy of the paper, and worker processes for its tasks."""

import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from theorycheck.errors import InputError
from theorycheck.runs.luggage import Luggage, unpack
from theorycheck.runs.messages import Reply, Task
from theorycheck.runs.processes import Workers
from theorycheck.runs.provenance import versions

#: Seconds after which a dask worker ends the processes of a run that has gone silent.
IDLE_LIMIT = 60.0


class _Visit:
    """One run's processes and files, inside one dask worker."""

    def __init__(self, run: str, luggage: Luggage, folder: str) -> None:
        self.workers = Workers()
        self.scratch = tempfile.TemporaryDirectory(dir=folder)
        self.assignment = unpack(luggage, Path(self.scratch.name).resolve())
        self.busy = 0
        self.last_used = time.monotonic()
        threading.Thread(target=self._end_when_idle, args=[run], daemon=True).start()

    def _end_when_idle(self, run: str) -> None:
        while _visits.get(run) is self:
            time.sleep(1)
            with _lock:
                if self.busy == 0 and time.monotonic() > self.last_used + IDLE_LIMIT:
                    end_run(run)


_visits: dict[str, _Visit] = {}
_lock = threading.RLock()


def begin_run(run: str, expected: dict[str, str], luggage: Luggage, dask_worker: Any) -> None:
    """Dask fills in `dask_worker`."""
    _require_same(versions(), expected)
    with _lock:
        if run not in _visits:
            _visits[run] = _Visit(run, luggage, dask_worker.local_directory)


def perform(run: str, task: Task) -> Reply | str:
    """What dask runs. A dask worker that lacks the luggage replies with its address."""
    from distributed import get_worker

    with _lock:
        if (visit := _visits.get(run)) is None:
            return str(get_worker().address)
        visit.busy += 1
    try:
        return visit.workers.perform(visit.assignment, task)
    finally:
        with _lock:
            visit.busy -= 1
            visit.last_used = time.monotonic()


def end_run(run: str) -> None:
    with _lock:
        if visit := _visits.pop(run, None):
            visit.workers.close()
            visit.scratch.cleanup()


def _require_same(theirs: dict[str, str], ours: dict[str, str]) -> None:
    """The results will name our versions, so those must be the ones that computed them."""
    for name in sorted(ours.keys() & theirs.keys()):
        if ours[name] != theirs[name]:
            raise InputError(
                f"a dask worker has {name} {theirs[name]}, but this machine has {ours[name]}; "
                "install the same versions on both"
            )
