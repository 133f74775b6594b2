"""Running tasks on dask.distributed. Each dask thread hands its task to a worker process."""

import asyncio
import logging
import tempfile
import threading
import time
import uuid
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

import msgspec

from theorycheck.errors import InputError
from theorycheck.runs.messages import Assignment, Failure, Reply, Task
from theorycheck.runs.processes import Workers
from theorycheck.runs.provenance import versions

CONNECT_LIMIT = 5.0
#: Seconds between looks at the cluster, which may grow and shrink during a run.
SIZE_INTERVAL = 1.0
#: Seconds after which a dask worker ends the processes of a run that has gone silent.
IDLE_LIMIT = 60.0


def connect(address: str) -> Any:
    """A dask client. Close it after use."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs the cluster extra. "
            "In theorycheck's folder, run: pip install '.[cluster]'"
        ) from None
    # Every failure that matters gets a message of ours; dask would add tracebacks.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL + 1)
    dask: Any = distributed
    try:
        dask.comm.get_address_host_port(address)
    except (ValueError, NotImplementedError):
        raise InputError(
            f"--scheduler {address}: expected an address such as tcp://127.0.0.1:8786"
        ) from None

    # A client would wait for ever at a port that is open but silent, as a dashboard's is.
    async def shake_hands() -> None:
        channel = await dask.comm.connect(address, **dask.Security().get_connection_args("client"))
        await channel.close()

    try:
        asyncio.run(asyncio.wait_for(shake_hands(), CONNECT_LIMIT))
        return dask.Client(address, timeout=2 * CONNECT_LIMIT, set_as_default=False)
    except Exception as error:  # Whatever else listens there can make dask raise anything.
        cause = "" if isinstance(error, TimeoutError) else f" ({type(error).__name__}: {error})"
        raise InputError(
            f"cannot reach a dask scheduler at {address}{cause}; start one with `dask scheduler`"
        ) from None


class ClusterPool:
    """One paper's tasks on a cluster. Dask repeats a task whose dask worker has died."""

    def __init__(self, client: Any, expected_versions: dict[str, str]) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._versions = expected_versions
        self._run = uuid.uuid4().hex
        self._address = client.scheduler.address
        self._size = 0
        self._next_look = 0.0

    def size(self) -> int:
        if time.monotonic() > self._next_look:
            try:
                threads = self._client.sync(
                    self._client.scheduler.ncores, callback_timeout=4 * CONNECT_LIMIT
                )
            except (OSError, AttributeError, RuntimeError):
                raise self._lost() from None
            self._size = sum(threads.values())
            self._next_look = time.monotonic() + SIZE_INTERVAL
        return self._size

    def submit(self, assignment: Assignment, task: Task) -> Future[Reply]:
        if self._client.status != "running":
            raise self._lost()
        remote = msgspec.structs.replace(assignment, remote=True)
        future: Future[Reply] = self._executor.submit(
            perform, self._run, self._versions, remote, task
        )
        return future

    def reply(self, future: Future[Reply]) -> Reply:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return Failure(cause="crash", reason="Every dask worker that was given it died.")
        except CancelledError:
            raise self._lost() from None
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"the cluster could not run a task ({type(error).__name__}: {error}); its "
                "scheduler and workers need the same theorycheck as this machine"
            ) from None

    def close(self) -> None:
        # A dask worker that cannot be told now will notice the silence.
        with suppress(Exception):
            self._executor.shutdown(wait=False)
            self._client.run(end_run, self._run, on_error="ignore", callback_timeout=1)

    def _lost(self) -> InputError:
        return InputError(
            f"lost the dask scheduler at {self._address}; the same command will do what is missing"
        )


class _Visit:
    """One run's processes and files, inside one dask worker."""

    def __init__(self, run: str) -> None:
        from distributed import get_worker

        self.workers = Workers()
        self.scratch = tempfile.TemporaryDirectory(dir=get_worker().local_directory)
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


def perform(run: str, expected: dict[str, str], assignment: Assignment, task: Task) -> Reply:
    """The function that dask runs."""
    with _lock:
        if run not in _visits:
            _require_same(versions(), expected)
            _visits[run] = _Visit(run)
        visit = _visits[run]
        visit.busy += 1
    try:
        here = msgspec.structs.replace(assignment, scratch=visit.scratch.name)
        return visit.workers.perform(here, task)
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
