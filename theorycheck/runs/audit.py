"""One run of `check` on one paper: outline it, do what is missing, and store the results."""

import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from theorycheck.errors import InputError
from theorycheck.results import Effort, Results
from theorycheck.runs.cluster import ClusterPool
from theorycheck.runs.jobs import Job, decode_result
from theorycheck.runs.messages import Assignment, Failure, Item, Outline, Result, Task
from theorycheck.runs.provenance import versions
from theorycheck.runs.schedule import LocalPool, Pool, run_jobs
from theorycheck.runs.store import Store

#: Seconds for a claim, far above what the bundled ones need, so that only a hang meets it.
TIME_LIMITS: dict[Effort, float] = {"quick": 120, "standard": 900, "thorough": 7200}
IMPORT_LIMIT = 60.0
#: Importing a large package takes seconds, however quick the claims are meant to be.
LEAST_IMPORT_LIMIT = 10.0
#: `results.json` is rewritten whole, so it may take only this share of the time.
PUBLISHING_SHARE = 0.02


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `theorycheck check`."""

    keyword: str | None = None
    only: str | None = None
    effort: Effort = "standard"
    seed: int = 0
    search_only: bool = False
    game: str | None = None
    horizon: int | None = None
    #: As in `Assignment`. A run itself knows nothing about games.
    narrowing: str = ""
    #: From `--set`.
    paper_options: dict[str, str] = field(default_factory=dict)
    jobs: int = 1
    time_limit: float | None = None
    #: In GB.
    memory_limit: float = 4.0
    fresh: bool = False
    out: Path = Path("reports")

    def selects(self, result: Result) -> bool:
        if self.only is not None and self.only != result.name:
            return False
        keyword = (self.keyword or "").casefold()
        return keyword in result.name.casefold() or keyword in result.label.casefold()


@dataclass(frozen=True)
class Progress:
    """How far a run has come."""

    just_finished: list[Result]
    #: How many claims and studies are done, counting the finished part of those under way.
    done: float
    workers: int
    #: Name, chunks done and their total, for the unfinished work that has just advanced.
    advanced: list[tuple[str, int, int]]


class Audit:
    """Close it after use, to end its worker processes."""

    outline: Outline
    #: What `results.json` holds after `run`.
    published: Results

    def __init__(self, paper: str, options: Options, scratch: Path) -> None:
        self.options = options
        self.finished: dict[str, Result] = {}
        #: The messages of claims that turned out to be malformed.
        self.bad_inputs: list[str] = []
        self._local = LocalPool(options.jobs)
        self._time_limit = options.time_limit or TIME_LIMITS[options.effort]
        self._assignment = Assignment(
            paper=paper,
            game=options.game,
            horizon=options.horizon,
            narrowing=options.narrowing,
            options=options.paper_options,
            effort=options.effort,
            seed=options.seed,
            search_only=options.search_only,
            import_limit=max(options.time_limit or IMPORT_LIMIT, LEAST_IMPORT_LIMIT),
            memory_limit=int(options.memory_limit * 1e9),
            scratch=str(scratch),
        )

    @property
    def folder(self) -> Path:
        return self.options.out / self.outline.header.paper

    @property
    def selected(self) -> list[Item]:
        return [item for item in self.outline.items if self.options.selects(item.blank)]

    @property
    def results(self) -> list[Result]:
        """Those of the selected claims and studies that are finished."""
        names = (item.blank.name for item in self.selected)
        return [self.finished[name] for name in names if name in self.finished]

    def load(self, spare_workers: int = 0) -> None:
        """Have a worker import the paper. A paper that cannot be imported is an `InputError`."""
        self._local.workers.warm_up(1 + spare_workers)
        task = Task(step="outline", time_limit=self._assignment.import_limit)
        future = self._local.submit(self._assignment, task)
        installed = versions()
        reply = future.result()
        if isinstance(reply, Failure):
            raise InputError(self._why_not_loaded(reply))
        assert isinstance(reply, Outline)
        reply.header.versions = installed
        reply.header.selection = self.options.only or self.options.keyword
        self.outline = reply
        for item in self.selected:
            if extra := item.missing_extra:
                raise InputError(
                    f"{item.blank.name} needs the {extra} extra. "
                    f"In theorycheck's folder, run: pip install '.[{extra}]'"
                )
        self._assignment = msgspec.structs.replace(self._assignment, snapshot=reply.snapshot)

    def resume(self, warn: Callable[[str], None]) -> None:
        """Take up the work that earlier runs have stored."""
        self._store = Store(self.folder, self.outline, warn)
        for item in self.outline.items:
            name = item.blank.name
            if self.options.fresh and self.options.selects(item.blank):
                self._store.forget(name)
            elif output := self._store.recall(name):
                self.finished[name] = decode_result(item.blank, output)

    def run(self, client: Any = None) -> Generator[Progress, None, None]:
        """Do what is missing, here or through a dask client. Close the iterator after use."""
        missing = [item for item in self.selected if item.blank.name not in self.finished]
        jobs = [Job(item, self._store, self._time_limit) for item in missing]
        reused = len(self.selected) - len(jobs)
        pool: Pool = self._local
        if client is not None:
            self._local.close()
            pool = ClusterPool(client, self.outline.header.versions)

        unpublished, next_publication = False, 0.0
        try:
            with closing(pool):
                for changed in run_jobs(jobs, self._assignment, pool):
                    results = [job.result for job in changed if job.result is not None]
                    self.finished |= {result.name: result for result in results}
                    self.bad_inputs += [job.bad_input for job in changed if job.bad_input]
                    unpublished = unpublished or bool(results)
                    if unpublished and (start := time.monotonic()) >= next_publication:
                        self._store.publish(self.finished)
                        next_publication = start + (time.monotonic() - start) / PUBLISHING_SHARE
                        unpublished = False
                    done = reused + sum(job.fraction_done for job in jobs)
                    advanced = [(job.blank.name, *job.chunks) for job in changed if not job.result]
                    yield Progress(results, done, pool.size(), advanced)
            unpublished = True
        finally:
            if unpublished:
                self.published = self._store.publish(self.finished)

    def close(self) -> None:
        self._local.close()

    def _why_not_loaded(self, failure: Failure) -> str:
        if failure.cause == "input":
            return failure.reason
        last_words = failure.details.strip().rpartition("\n")[2]
        return f"{self._assignment.paper}: {failure.reason} {last_words}".strip()


def available_cores() -> int:
    """The cores that this process may use, which under SLURM or Docker are not all there are."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text("utf-8").split()
        return min(cores or 1, -(-int(quota) // int(period)))
    except (OSError, ValueError):
        return cores or 1
