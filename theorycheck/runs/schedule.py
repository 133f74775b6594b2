"""Keeping every worker busy until each job has its result."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol

from theorycheck.runs.jobs import Job
from theorycheck.runs.messages import Assignment, Outline, Reply, Task
from theorycheck.runs.processes import Workers

TICK = 0.1


class Pool(Protocol):
    """Somewhere to run one paper's tasks."""

    def size(self) -> int:
        """How many tasks can run at once just now."""

    def submit(self, assignment: Assignment, task: Task) -> Future[Reply]: ...

    def reply(self, future: Future[Reply]) -> Reply | Future[Reply]:
        """What became of a task that is done, or its next attempt."""

    def close(self) -> None:
        """End whatever still runs."""


class LocalPool:
    """Worker processes on this machine, each watched by a thread."""

    def __init__(self, size: int) -> None:
        self.workers = Workers()
        self._size = size
        self._threads = ThreadPoolExecutor(size)

    def size(self) -> int:
        return self._size

    def submit(self, assignment: Assignment, task: Task) -> Future[Reply]:
        return self._threads.submit(self.workers.perform, assignment, task)

    def reply(self, future: Future[Reply]) -> Reply:
        return future.result()

    def close(self) -> None:
        self.workers.close()
        self._threads.shutdown(cancel_futures=True)


def run_jobs(jobs: list[Job], assignment: Assignment, pool: Pool) -> Iterator[list[Job]]:
    """Run the jobs. Every tick or sooner, yield those that have advanced or finished."""
    waiting = [job for job in jobs if job.result is None]
    running: dict[Future[Reply], tuple[Job, Task]] = {}
    while waiting:
        while len(running) < pool.size() and (chosen := _choose(waiting)):
            running[pool.submit(assignment, chosen[1])] = chosen
        # A future that never finishes makes this a pause even when a cluster has no workers.
        idle: Future[Reply] = Future()
        done, _ = wait([*running, idle], timeout=TICK, return_when=FIRST_COMPLETED)
        answered = {running[future][0] for future in done}
        for future in done:
            job, task = running.pop(future)
            if isinstance(reply := pool.reply(future), Future):
                running[reply] = job, task
            else:
                assert not isinstance(reply, Outline)
                job.receive(task, reply)
        changed = [job for job in waiting if job in answered or job.result is not None]
        waiting = [job for job in waiting if job.result is None]
        yield changed


def _choose(jobs: list[Job]) -> tuple[Job, Task] | None:
    """The first task in the paper's order, but one that may be wasted only if there is no other."""
    for risky in (False, True):
        for job in jobs:
            if job.may_end_early == risky and (task := job.next_task()):
                return job, task
    return None
