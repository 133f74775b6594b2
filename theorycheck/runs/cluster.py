"""Running tasks on dask.distributed. Each dask thread hands its task to a worker process."""

import asyncio
import logging
import math
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import msgspec

from theorycheck.errors import InputError
from theorycheck.runs.luggage import Luggage
from theorycheck.runs.messages import Assignment, Failure, Output, Reply, Task
from theorycheck.runs.provenance import versions
from theorycheck.runs.schedule import LocalPool
from theorycheck.runs.visits import begin_run, end_run, perform

T = TypeVar("T")

CONNECT_LIMIT = 5.0
#: Seconds between looks at the cluster, which may grow and shrink during a run.
SIZE_INTERVAL = 1.0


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
    async def ask_version() -> str:
        security = dask.Security().get_connection_args("client")
        async with dask.core.rpc(address, connection_args=security) as scheduler:
            return str((await scheduler.versions())["packages"]["distributed"])

    try:
        theirs = asyncio.run(asyncio.wait_for(ask_version(), CONNECT_LIMIT))
        if theirs == dask.__version__:
            return dask.Client(address, timeout=2 * CONNECT_LIMIT, set_as_default=False)
    except Exception as error:  # Whatever else listens there can make dask raise anything.
        cause = "" if isinstance(error, TimeoutError) else f" ({type(error).__name__}: {error})"
        raise InputError(
            f"cannot reach a dask scheduler at {address}{cause}; start one with `dask scheduler`"
        ) from None
    raise InputError(
        f"the scheduler at {address} has dask's distributed {theirs}, but this machine has "
        f"{dask.__version__}; install the same version on both"
    )


class ClusterPool:
    """One paper's tasks on a cluster. Dask repeats a task whose dask worker has died."""

    def __init__(
        self,
        client: Any,
        luggage: Luggage,
        local: LocalPool,
        warn: Callable[[str], None],
    ) -> None:
        self._client, self._luggage, self._local, self._warn = client, luggage, local, warn
        self._executor = client.get_executor(pure=False)
        self._run = uuid.uuid4().hex
        self._address = client.scheduler.address
        #: When each task was sent, and when each dask worker got the luggage.
        self._sent: dict[Future[Any], tuple[Task, float]] = {}
        self._supplied: dict[str, float] = {}
        self._fingerprints: dict[str, list[float] | None] = {}
        self._has_warned = False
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
        task.wants_fingerprint = assignment.is_users and task.step in ("chunk", "recheck")
        future: Future[Reply] = self._executor.submit(perform, self._run, task)
        self._sent[future] = task, time.monotonic()
        return future

    def reply(self, future: Future[Reply]) -> Reply | Future[Reply]:
        if future not in self._sent:
            return future.result()
        task, sent = self._sent.pop(future)
        reply = self._outcome(future.result)
        if isinstance(reply, str):
            if self._supplied.get(reply, -math.inf) < sent:
                self._outcome(partial(self._supply, reply))
            return self.submit(self._luggage.assignment, task)
        if self._is_as_here(task, reply):
            return reply
        # The paper may need a file, a package or a variable that only this machine has.
        if not self._has_warned:
            self._warn(f"{task.name} fails or differs on the cluster. Such tasks are run here.")
        self._has_warned, task.wants_fingerprint = True, False
        return self._local.submit(self._luggage.assignment, task)

    def _is_as_here(self, task: Task, reply: Reply) -> bool:
        """Whether the task did not fail, and its claim gives the numbers that it gives here."""
        if not isinstance(reply, Output):
            return isinstance(reply, Failure) and reply.cause == "time"
        if not reply.reusable and task.step != "merge":
            return False
        if not reply.fingerprint:
            return True
        if task.name not in self._fingerprints:
            asked = msgspec.structs.replace(task, step="fingerprint")
            here = self._local.submit(self._luggage.assignment, asked).result()
            self._fingerprints[task.name] = here.fingerprint if isinstance(here, Output) else None
        # If the claim cannot run here at all, the cluster's answer is the only one.
        ours, theirs = self._fingerprints[task.name] or reply.fingerprint, reply.fingerprint
        is_close = partial(math.isclose, rel_tol=1e-6, abs_tol=1e-9)
        return len(ours) == len(theirs) and all(map(is_close, ours, theirs))

    def _supply(self, worker: str) -> None:
        with suppress(OSError):  # It may have died meanwhile.
            self._client.run(begin_run, self._run, versions(), self._luggage, workers=[worker])
        self._supplied[worker] = time.monotonic()

    def _outcome(self, action: Callable[[], T]) -> T | Failure:
        from distributed import KilledWorker

        try:
            return action()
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
        return InputError(f"lost the dask scheduler at {self._address}")
