"""What a worker does for each task. Nowhere else does a run execute a paper's code."""

import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from theorycheck import anonymity, checking
from theorycheck.checking.samples import fingerprint
from theorycheck.claims.paper import Claim, Paper, Study
from theorycheck.declarations import missing_extra
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Results, Verdict
from theorycheck.runs import studies
from theorycheck.runs.importing import import_paper, seed_global_generators
from theorycheck.runs.messages import (
    IMPORTING,
    WORKING,
    Assignment,
    Failure,
    Item,
    Message,
    Outline,
    Output,
    Reply,
    Result,
    SoFar,
    Task,
    out_of_memory,
)

S = TypeVar("S", bound=msgspec.Struct)
Say = Callable[[Message], None]


def _plain(value: S) -> S:
    """Certain to read back from a results file."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=studies.plain), type=type(value))


def _text(result: Result) -> str:
    return msgspec.json.encode(_plain(result)).decode()


def _output(result: Result) -> Output:
    verdict = result.verdict if isinstance(result, ClaimResult) else None
    decisive = verdict in ("refuted", "error")
    return Output(text=_text(result), decisive=decisive, reusable=verdict != "error")


def _claim_results(task: Task) -> list[ClaimResult]:
    return [msgspec.json.decode(chunk, type=ClaimResult) for chunk in task.chunks]


class Performer:
    """Performs the tasks of one assignment."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._settings = checking.Settings(
            assignment.effort, assignment.seed, assignment.search_only
        )
        self._paper: Paper | None = None

    def perform(self, task: Task, say: Say) -> Reply:
        try:
            return self._merge(task, say) if task.step == "merge" else self._on_paper(task, say)
        except InputError as error:
            return Failure(
                cause="input", reason=anonymity.storable(str(error)), unstored=str(error)
            )
        except MemoryError:
            return Failure(cause="crash", reason=out_of_memory(self._assignment.memory_limit))
        except BaseException as error:  # Even sys.exit() ends only this task.
            return Failure(
                cause="exception",
                reason=f"Its code raised {anonymity.summary(error)}",
                details=anonymity.stack_of(error, without=[Path(__file__).parent]),
                unstored=anonymity.in_full(error),
            )

    def _merge(self, task: Task, say: Say) -> Output:
        say(WORKING)
        result = checking.merge_chunks(_claim_results(task))
        if task.ran_out_after is not None:
            result = checking.cut_short(result, task.ran_out_after)
        output = self._verdict(result, keeps_expect=task.ran_out_after is not None)
        output.reusable = output.reusable and task.ran_out_after is None
        return output

    def _verdict(self, result: ClaimResult, keeps_expect: bool = False) -> Output:
        if self._assignment.game is not None and not keeps_expect:
            result.expect = _expected_on_one_game(result)
        return _output(result)

    def _on_paper(self, task: Task, say: Say) -> Reply:
        say(IMPORTING)
        # The bundled papers never change their globals, and are too large to import for each task.
        if self._paper is None or self._assignment.is_users:
            self._paper = import_paper(self._assignment)
        if task.step == "outline":
            return self._outline(self._paper)

        entry = next(entry for entry in self._paper.entries if entry.name == task.name)
        say(WORKING)
        start = time.monotonic()
        seed_global_generators(zlib.crc32(f"{self._settings.seed} {task.index}".encode()))
        if isinstance(entry, Claim):
            output = self._claim_step(entry, task, say)
            if task.wants_fingerprint:
                seed_global_generators(0)
                output.fingerprint = fingerprint(entry)
        else:
            output = self._study_step(entry, task)
        output.seconds = time.monotonic() - start
        return output

    def _claim_step(self, claim: Claim, task: Task, say: Say) -> Output:
        if task.step == "fingerprint":
            return Output(text="")
        if task.step == "recheck":
            return self._verdict(checking.with_stored_witness(claim, *_claim_results(task)))

        def progress(result: ClaimResult) -> None:
            say(SoFar(text=_text(result)))

        return _output(checking.check_chunk(claim, self._settings, task.index, progress))

    def _study_step(self, study: Study, task: Task) -> Output:
        plan, seed = studies.plan_of(study, self._settings.effort), self._settings.seed
        if task.step == "plan":
            return Output(text=str(len(plan.tasks)))
        if task.step == "chunk":
            return Output(text=studies.run_task(study, plan, seed, task.index))
        return _output(studies.conclude(study, plan, seed, list(task.chunks)))

    def _outline(self, paper: Paper) -> Outline:
        assignment = self._assignment
        helpers = paper.helpers()
        named = {entry.name: helpers.of(entry.function) for entry in paper.entries}
        header = Results(
            paper=paper.name,
            argument=paper.path.name if assignment.is_users else assignment.paper,
            title=paper.title,
            conventions=paper.conventions,
            statements=list(paper.statements),
            main_results=paper.main_results,
            causes=paper.declared_causes,
            symbols=dict(paper.symbols),
            transcribed_by=paper.transcribed_by,
            seed=assignment.seed,
            effort=assignment.effort,
            search_only=assignment.search_only,
            source_hash=paper.source_hash,
            horizon=assignment.horizon,
            claims=[],
            studies=[],
            notes=list(paper.notes),
            helpers=named,
            listings=helpers.listings,
            stubs=list(paper.stubs.values()),
            printed=list(paper.printed.values()),
        )
        items = [
            Item(
                blank=_plain(checking.blank_result(claim, "error", "")),
                chunk_count=checking.chunk_count(claim, self._settings),
            )
            for claim in paper.claims
        ]
        items += [
            Item(
                blank=_plain(studies.blank_study(study)),
                chunk_count=None,
                missing_extra=missing_extra(study.function),
            )
            for study in paper.studies
        ]
        sources = {str(file): text for file, text in paper.sources.items() if assignment.is_users}
        folder = paper.path if paper.path.is_dir() else paper.path.parent
        manuscript = str(folder / paper.source) if paper.source else ""
        return Outline(header=_plain(header), items=items, sources=sources, manuscript=manuscript)


def _expected_on_one_game(result: ClaimResult) -> Verdict:
    """`expect` is about all games. One game need not show a flaw, or meet the hypotheses."""
    violations = ("refuted", "suspicious")
    if result.verdict in violations and result.expect not in violations:
        return result.expect
    return result.expect if result.verdict == "error" else result.verdict
