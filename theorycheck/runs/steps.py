"""What a worker does for each task. Nowhere else does a run execute a paper's code."""

import time
import traceback
import zlib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import msgspec

from theorycheck.checking import Settings, blank_result, check_chunk, chunk_count, merge_chunks
from theorycheck.claims.loading import is_bundled
from theorycheck.claims.paper import Claim, Paper, Study
from theorycheck.declarations import missing_extra
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Results, Verdict
from theorycheck.runs import studies
from theorycheck.runs.anonymity import anonymous_data, anonymous_message
from theorycheck.runs.importing import Importer, process_state_restored, seed_global_generators
from theorycheck.runs.messages import (
    IMPORTING,
    STARTING,
    WORKING,
    Assignment,
    Failure,
    Item,
    Outline,
    Output,
    Reply,
    Result,
    Task,
    out_of_memory,
)
from theorycheck.runs.provenance import digest
from theorycheck.runs.snapshots import FileWatch, hashes_of, take_snapshot

S = TypeVar("S", bound=msgspec.Struct)


class Performer:
    """Performs the tasks of one assignment, each as if it were the first."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._settings = Settings(assignment.effort, assignment.seed, assignment.search_only)
        self._importer = Importer()
        self._watch = FileWatch()
        self._folders: list[Path] = []

    def perform(self, task: Task, announce: Callable[[str], None]) -> Reply:
        try:
            with process_state_restored():
                return self._perform(task, announce)
        except InputError as error:
            # While the paper is outlined nothing is stored, and its path helps the user.
            message = str(error) if task.step == "outline" else self._anonymous(str(error))
            return Failure(cause="input", reason=message)
        except MemoryError:
            return Failure(cause="crash", reason=out_of_memory(self._assignment.memory_limit))
        except BaseException as error:  # Even sys.exit() ends only this task.
            reason = traceback.format_exception_only(error)[-1].strip()
            return Failure(
                cause="exception",
                reason=self._anonymous(f"Its code raised {reason}"),
                details=self._anonymous(traceback.format_exc()),
            )

    def _perform(self, task: Task, announce: Callable[[str], None]) -> Reply:
        if task.step == "merge":
            announce(WORKING)
            chunks = [msgspec.json.decode(chunk, type=ClaimResult) for chunk in task.chunks]
            result = merge_chunks(chunks)
            if self._assignment.game is not None:
                result.expect = _expected_on_one_game(result)
            return self._output(result)

        announce(IMPORTING)
        self._watch.reset()
        paper = self._importer.load(self._assignment)
        home = paper.path if paper.path.is_dir() else paper.path.parent
        self._folders = [home]
        if task.step == "outline":
            return self._outline(paper, home)

        items: list[Claim | Study] = [*paper.claims, *paper.studies]
        item = next(item for item in items if item.name == task.name)
        if isinstance(item, Claim) and item.space.variables:
            # The search would import these itself, out of the time of whichever claim is first.
            announce(STARTING)
            import_module("hypothesis")
            import_module("scipy.optimize")

        announce(WORKING)
        start = time.monotonic()
        self._watch.reset()
        seed_global_generators(zlib.crc32(f"{self._settings.seed} {task.index}".encode()))
        if isinstance(item, Claim):
            output = self._output(check_chunk(item, self._settings, task.index))
        else:
            output = self._study_step(item, task)

        assert self._assignment.snapshot is not None
        inputs = self._watch.inputs(home) - set(paper.sources)
        output.inputs = hashes_of(inputs, self._importer.root(self._assignment.snapshot))
        output.seconds = time.monotonic() - start
        return output

    def _study_step(self, study: Study, task: Task) -> Output:
        plan, seed = study.function(self._settings.effort), self._settings.seed
        if task.step == "plan":
            return Output(text=str(len(plan.tasks)))
        if task.step == "chunk":
            return Output(text=studies.run_task(study, plan, seed, task.index))
        return self._output(studies.conclude(study, plan, seed, list(task.chunks)))

    def _outline(self, paper: Paper, home: Path) -> Outline:
        files = {*paper.sources, *self._watch.inputs(home)}
        snapshot = take_snapshot(paper.path, files, paper.source_hash)
        data = hashes_of(files - set(paper.sources), Path(snapshot.root))
        game = self._assignment.game
        if game is not None and Path(game).is_file():
            snapshot.game = Path(game).read_bytes()
            data["--game"] = digest(snapshot.game)
            game = f"game/{Path(game).name}"

        given = self._assignment.paper
        header = Results(
            paper=paper.name,
            argument=given if is_bundled(given) else paper.path.name,
            title=paper.title,
            conventions=paper.conventions,
            statements=list(paper.statements),
            seed=self._settings.seed,
            effort=self._settings.effort,
            search_only=self._settings.search_only,
            source_hash=paper.source_hash,
            data_hash=digest(data) if data else "",
            game=game,
            horizon=self._assignment.horizon,
            options=self._assignment.options,
            claims=[],
            studies=[],
            notes=list(paper.notes),
        )
        items = [
            Item(
                blank=self._storable(blank_result(claim, "error", "")),
                chunk_count=chunk_count(claim, self._settings),
            )
            for claim in paper.claims
        ]
        items += [
            Item(
                blank=self._storable(studies.blank_study(study)),
                chunk_count=None,
                missing_extra=missing_extra(study.function),
            )
            for study in paper.studies
        ]
        # The tasks that follow in this worker run on the snapshot, as those in the others do.
        self._assignment.snapshot = snapshot
        return Outline(header=self._storable(header), items=items, snapshot=snapshot)

    def _output(self, result: Result) -> Output:
        verdict = result.verdict if isinstance(result, ClaimResult) else None
        return Output(
            text=msgspec.json.encode(self._storable(result)).decode(),
            decisive=verdict in ("refuted", "error"),
            reusable=verdict != "error",
        )

    def _storable(self, value: S) -> S:
        """Anonymous, and certain to read back from a results file."""
        plain = msgspec.json.decode(msgspec.json.encode(value, enc_hook=studies.plain))
        return msgspec.convert(anonymous_data(plain, self._folders), type(value))

    def _anonymous(self, message: str) -> str:
        return anonymous_message(message, self._folders)


def _expected_on_one_game(result: ClaimResult) -> Verdict:
    """`expect` is about all games. One game need not show a flaw, or meet the hypotheses."""
    violations = ("refuted", "suspicious")
    if result.verdict in violations and result.expect not in violations:
        return result.expect
    return result.expect if result.verdict == "error" else result.verdict
