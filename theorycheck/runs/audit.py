"""One run of `check` on one paper: outline it, do what is missing, and store the results."""

import os
import tempfile
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from theorycheck.bundled import is_bundled
from theorycheck.errors import InputError
from theorycheck.results import Effort, Results
from theorycheck.runs.cluster import ClusterPool
from theorycheck.runs.inputs import read_inputs
from theorycheck.runs.jobs import Job
from theorycheck.runs.luggage import pack
from theorycheck.runs.messages import Assignment, Failure, Item, Outline, Result, Task
from theorycheck.runs.places import Question
from theorycheck.runs.provenance import origin_of, versions
from theorycheck.runs.schedule import LocalPool, Pool, run_jobs
from theorycheck.runs.store import Dated, Store
from theorycheck.runs.work import Work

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

    keywords: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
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
    resume: bool = False
    out: Path = Path("reports")

    def selectors_of(self, result: Result) -> list[str]:
        """Those of the `-k` and `--only` that select a result, as they were typed."""
        texts = result.name.casefold(), result.label.casefold()
        matching = [k for k in self.keywords if any(k.casefold() in text for text in texts)]
        return [f"-k {k!r}" for k in matching] + [f"--only {result.name!r}"] * (
            result.name in self.only
        )

    @property
    def selectors(self) -> list[str]:
        return [f"-k {k!r}" for k in self.keywords] + [f"--only {name!r}" for name in self.only]

    def selects(self, result: Result) -> bool:
        return bool(self.selectors_of(result)) or not self.selectors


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
    #: Where the results go, after `prepare`, and what `results.json` holds after `run`.
    folder: Path
    published: Results

    def __init__(self, paper: str, options: Options, scratch: Path) -> None:
        self.options, self._scratch = options, scratch
        self._jobs: list[Job] = []
        self._local = LocalPool(options.jobs)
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
            folder=str(Path.cwd()),
        )

    @property
    def selected(self) -> list[Item]:
        return [item for item in self.outline.items if self.options.selects(item.blank)]

    @property
    def results(self) -> list[Result]:
        """Those of the selected claims and studies that are finished."""
        return [job.result for job in self._jobs if job.result]

    @property
    def bad_inputs(self) -> list[str]:
        """The messages of claims that turned out to be malformed."""
        return [job.bad_input for job in self._jobs if job.bad_input]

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
        self.outline, options = reply, self.options
        for item in self.selected:
            if extra := item.missing_extra:
                raise InputError(
                    f"{item.blank.name} needs the {extra} extra. "
                    f"In theorycheck's folder, run: pip install '.[{extra}]'"
                )
        self._inputs = inputs = read_inputs(options.game, options.paper_options)
        header = reply.header
        header.versions, header.selection = (
            installed,
            ", ".join(options.keywords + options.only) or None,
        )
        header.game, header.options, header.data_hash = (
            inputs.game,
            inputs.options,
            inputs.data_hash,
        )
        self._fix_assignment()

    def _fix_assignment(self) -> None:
        """From here on, the workers see the paper and the game as they are now."""
        paper, game = self._assignment.paper, self._inputs.game
        if game in self._inputs.copies:
            copy = Path(tempfile.mkdtemp(dir=self._scratch), Path(game).name)
            copy.write_bytes(self._inputs.copies[game])
            game = str(copy)
        self._assignment = msgspec.structs.replace(
            self._assignment,
            paper=paper if is_bundled(paper) else str(Path(paper).resolve()),
            game=game,
            source_hash=self.outline.header.source_hash,
            sources=self.outline.sources,
        )

    def prepare(self, warn: Callable[[str], None], client: Any = None) -> None:
        """Find the results' folder, and take up the stored work that may be reused."""
        header, options, is_users = self.outline.header, self.options, self._assignment.is_users
        if self.outline.manuscript:
            # Its libraries take time to import, and most runs have no use for them.
            from theorycheck.manuscripts.quoting import quote_in

            quote_in(header, Path(self.outline.manuscript), warn)
        self._pool: Pool = self._local
        if client is not None:
            self._pool = ClusterPool(client, pack(self._assignment), self._local, warn)
        names, copies = [item.blank.name for item in self.outline.items], self._inputs.copies
        question = Question(self._assignment.paper, header, names, copies.get(header.game or ""))
        self.folder = question.take_place(options.out)
        if self.folder.name != header.paper:
            usual = options.out / header.paper
            warn(f"{usual} holds other results, so these go to {self.folder}")
        self._store = Store(self.folder, header, names, copies, not is_users, warn)
        work = Work(self.folder, origin_of(header))
        # Nothing can tell whether all that a user's paper reads is still the same.
        if is_users and not options.resume:
            work.forget(names)
        elif options.fresh:
            work.forget([item.blank.name for item in self.selected])

        def job_for(item: Item) -> Job:
            limit = options.time_limit or TIME_LIMITS[options.effort]
            return Job(item, work, limit, self._store.refutation_of(item.blank))

        self._jobs = [job_for(item) for item in self.selected]
        # The data may have changed under a refutation that this run would only carry over.
        left_out = (item for item in self.outline.items if not options.selects(item.blank))
        shown = (i for i in left_out if is_users and self._store.is_shown_as_refuted(i.blank.name))
        self._rechecks = [job_for(item).only_recheck() for item in shown]

    def run(self) -> Generator[Progress, None, None]:
        """Do what is missing. Close the iterator after use."""
        unpublished, next_publication = False, 0.0
        try:
            with closing(self._pool):
                for advanced in run_jobs(self._rechecks + self._jobs, self._assignment, self._pool):
                    changed = [job for job in advanced if job not in self._rechecks]
                    results = [job.result for job in changed if job.result is not None]
                    unpublished = unpublished or bool(results)
                    if unpublished and (start := time.monotonic()) >= next_publication:
                        self._publish()
                        next_publication = start + (time.monotonic() - start) / PUBLISHING_SHARE
                        unpublished = False
                    done = sum(job.fraction_done for job in self._jobs)
                    under_way = [(job.blank.name, *job.chunks) for job in changed if not job.result]
                    yield Progress(results, done, self._pool.size(), under_way)
            unpublished = True
        finally:
            if unpublished:
                self._publish()

    def _publish(self) -> None:
        finished = {j.blank.name: Dated(j.result, j.origin) for j in self._jobs if j.result}
        fallen = [j.blank.name for j in self._rechecks if j.result and not Dated(j.result).refutes]
        self.published = self._store.publish(finished, fallen)

    @property
    def removed_report(self) -> bool:
        return self._store.removed_report

    def close(self) -> None:
        self._local.close()

    def _why_not_loaded(self, failure: Failure) -> str:
        if failure.cause == "input":
            return failure.unstored
        last_words = failure.unstored.strip().rpartition("\n")[2]
        return f"{self._assignment.paper}: {failure.reason} {last_words}".strip()


def available_cores() -> int:
    """The cores that this process may use, which under SLURM or Docker are not all there are."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text("utf-8").split()
        return min(cores or 1, -(-int(quota) // int(period)))
    except (OSError, ValueError):
        return cores or 1
