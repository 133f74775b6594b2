"""Worker processes as a run sees them: started on demand, watched, and replaced when they fail."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from typing import IO

import psutil

from theorycheck.anonymity import stack_in_dump
from theorycheck.runs.messages import (
    FORKS,
    IMPORTING,
    STARTING,
    WORKING,
    Assignment,
    Failure,
    Message,
    Process,
    Reply,
    SoFar,
    Task,
    out_of_memory,
)

#: One thread a worker: the workers already fill the cores, and threads reorder sums of floats.
WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "PJRT_NPROC": "1",
    # JAX would take most of a GPU's memory for the first worker.
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "PYTHONHASHSEED": "0",
    # What a claim prints is dropped, and must not fail for want of a character.
    "PYTHONIOENCODING": "utf-8:backslashreplace",
}
START_LIMIT = 300.0
WATCH_INTERVAL = 0.05


class Worker:
    """One child process, which performs one task at a time."""

    def __init__(self) -> None:
        self.tasks_done = 0
        #: The user's claim or study that has run in the process itself, and may have changed it.
        self.used_by: str | None = None
        self._guard = _start_guard()
        self._process = subprocess.Popen(
            # -P: a random.py in the user's folder must not stand in for the real one.
            [sys.executable, "-P", "-m", "theorycheck.runs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | WORKER_ENVIRONMENT,
            process_group=self._guard.pid if self._guard else None,
        )
        self._pid = self._process.pid
        self._assignment: Assignment | None = None
        self._messages: queue.Queue[Message | None] = queue.Queue()
        self._last_words: deque[bytes] = deque(maxlen=120)
        self._stopping = threading.Lock()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()
        self._overhearing = threading.Thread(
            target=self._overhear, args=[self._process.stderr], daemon=True
        )
        self._overhearing.start()

    def perform(self, assignment: Assignment, task: Task) -> Reply:
        """The worker's reply, or the failure that has ended the worker."""
        assert self._process.stdin is not None
        self._last_words.clear()
        news = None if assignment is self._assignment else assignment
        self._assignment = assignment
        if assignment.is_users and task.name and not FORKS:
            self.used_by = task.name
        # A dead worker is reported below, with the cause of its death.
        with suppress(OSError, ValueError):
            pickle.dump((news, task), self._process.stdin)
            self._process.stdin.flush()

        limits = {
            STARTING: START_LIMIT,
            IMPORTING: assignment.import_limit,
            WORKING: task.time_limit,
        }
        phase, began, so_far = STARTING, time.monotonic(), ""
        while not isinstance(message := self._next_message(began, limits[phase]), Reply):
            if isinstance(message, Process):
                self._pid = message.pid
            elif isinstance(message, SoFar):
                so_far = message.text
            else:
                phase, began = message, time.monotonic()
        self.tasks_done += 1
        if isinstance(message, Failure) and phase != WORKING and message.cause != "input":
            message.cause, message.reason = (
                "crash",
                f"{phase.capitalize()} failed. {message.reason}",
            )
        elif isinstance(message, Failure) and message.cause == "time":
            message.text = so_far
        return message

    def memory(self) -> int:
        try:
            return int(psutil.Process(self._pid).memory_info().rss)
        except psutil.Error:
            return 0

    def stop(self) -> None:
        """Kill the worker and whatever it started. Any thread may call this, more than once."""
        with self._stopping:
            if self._guard is not None:
                # Until it is waited for, the guard's number cannot be another group's.
                with self._guard, suppress(OSError):
                    os.killpg(self._guard.pid, signal.SIGKILL)
                self._guard = None
            self._process.kill()
            self._process.wait()
            assert self._process.stdin is not None
            with suppress(OSError):
                self._process.stdin.close()

    def _next_message(self, began: float, seconds: float) -> Message:
        assert self._assignment is not None
        while True:
            # Only Linux refuses the allocation itself, and even there not a shared mapping.
            if self.memory() > self._assignment.memory_limit:
                self.stop()
                return Failure(cause="crash", reason=out_of_memory(self._assignment.memory_limit))
            if time.monotonic() > began + seconds and self._messages.empty():
                self.stop()
                return Failure(cause="time", reason=f"It did not finish in {seconds:g} s.")
            with suppress(queue.Empty):
                message = self._messages.get(timeout=WATCH_INTERVAL)
                return self._crash() if message is None else message
            if self._process.poll() is not None:
                return self._crash()

    def _crash(self) -> Failure:
        # The pipe closes a moment before the exit status is known.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=1)
        self.stop()
        self._overhearing.join(timeout=1)
        status = self._process.returncode
        if status < 0:
            reason = f"The process was killed by signal {-status} ({signal.strsignal(-status)})."
        else:
            reason = f"The process exited with status {status}."
        said = b"".join(self._last_words.copy()).decode(errors="replace")
        own = said.partition("Fatal Python error")[0].strip()
        return Failure(cause="crash", reason=reason, details=stack_in_dump(said), unstored=own)

    def _listen(self, stream: IO[bytes]) -> None:
        with stream, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(stream))
        self._messages.put(None)

    def _overhear(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(2000):
                self._last_words.append(line)


class Workers:
    """As many workers for one paper as there are threads that call `perform` at once."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._closed = False
        self._lock = threading.Lock()

    def warm_up(self, count: int) -> None:
        """Start workers now, so that they import NumPy side by side."""
        while len(self._all) < count:
            self._idle.insert(0, self._start())

    def perform(self, assignment: Assignment, task: Task) -> Reply:
        with self._lock:
            self._idle.sort(key=lambda idle: idle.used_by == task.name)
            worker = self._idle.pop() if self._idle else None
        if worker and worker.used_by not in (None, task.name):
            self._retire(worker)
            worker = None
        worker = worker or self._start()
        reply = worker.perform(assignment, task)
        if isinstance(reply, Failure) and reply.cause == "crash" and worker.tasks_done > 1:
            # An earlier task may have done the damage, so only a new worker's crash counts.
            self._retire(worker)
            worker = self._start()
            reply = worker.perform(assignment, task)

        # Memory that one claim leaves behind must not be missing for the next.
        if isinstance(reply, Failure) or worker.memory() > assignment.memory_limit / 2:
            self._retire(worker)
        else:
            with self._lock:
                self._idle.append(worker)
        return reply

    def close(self) -> None:
        """Kill every worker, busy or not."""
        with self._lock:
            self._closed = True
            workers = list(self._all)
        for worker in workers:
            worker.stop()

    def _start(self) -> Worker:
        with self._lock:
            if self._closed:
                raise RuntimeError("the run has ended")
            worker = Worker()
            self._all.add(worker)
        return worker

    def _retire(self, worker: Worker) -> None:
        worker.stop()
        with self._lock:
            self._all.discard(worker)


def _start_guard() -> subprocess.Popen[bytes] | None:
    """A shell that leads a new process group, and kills that group when this process ends.

    It notices even `kill -9`, as the end of its input. A thread in the worker would not do: a
    claim that hangs in compiled code never lets that thread run.
    """
    if sys.platform == "win32":
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", "read line; kill -s KILL 0"], stdin=subprocess.PIPE, process_group=0
    )
