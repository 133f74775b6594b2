"""Run a paper under pytest: one test for each claim and study, which passes if `expect` is met.

This module loads in every pytest run, so it imports the rest of theorycheck only when needed,
and must load under any version of pytest. Papers are collected from pytest 7 on.
"""

from __future__ import annotations

import ast
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from theorycheck.errors import InputError

if TYPE_CHECKING:
    from theorycheck.claims.paper import Claim, Paper, Study

PYTEST = int(pytest.__version__.partition(".")[0])

if TYPE_CHECKING or PYTEST >= 8:
    from pytest import Directory
else:
    from pytest import File as Directory


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("theorycheck")
    group.addoption("--theorycheck-effort", choices=("quick", "standard", "thorough"))
    group.addoption("--theorycheck-seed", type=int, default=0)
    parser.addini("theorycheck_effort", "The effort for claims and studies.", default="standard")


def pytest_configure(config: pytest.Config) -> None:
    if PYTEST >= 7:
        config.pluginmanager.register(Papers())


def _declares_paper(file: Path) -> bool:
    """Whether a file assigns a `Paper(...)` at its top level. It is not imported to find out."""
    source = file.read_bytes() if file.suffix == ".py" and file.is_file() else b""
    if b"theorycheck" not in source or b"Paper(" not in source:
        return False
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return False
    values = (node.value for node in statements if isinstance(node, ast.Assign | ast.AnnAssign))
    calls = (ast.unparse(value.func) for value in values if isinstance(value, ast.Call))
    return any(call.rpartition(".")[2] == "Paper" for call in calls)


class Papers:
    """The hooks that find papers."""

    @pytest.hookimpl(optionalhook=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> PaperFolder | None:
        if _declares_paper(path / "__init__.py"):
            return PaperFolder.from_parent(parent, path=path)
        return None

    # The old style of wrapper, which is the only one before pluggy 1.1.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo or not _declares_paper(file_path):
            return
        paper: pytest.Collector
        if file_path.name == "__init__.py":
            # Before pytest 8, a package is met as this file.
            paper = PaperFolder.from_parent(parent, path=file_path.parent)
        else:
            paper = PaperFile.from_parent(parent, path=file_path)
        # Pytest would also import a file that was named on the command line, to no purpose.
        is_test_file = file_path.stem.startswith("test_") or file_path.stem.endswith("_test")
        outcome.force_result([*(outcome.get_result() if is_test_file else []), paper])


def _load(collector: pytest.Collector) -> Paper:
    from theorycheck.claims.loading import load_paper

    try:
        return load_paper(collector.path)
    except InputError as error:
        raise collector.CollectError(str(error)) from None


class PaperFolder(Directory):
    def collect(self) -> Iterator[pytest.Collector]:
        paper = _load(self)
        by_file: dict[str, list[Claim | Study]] = {}
        for entry in paper.entries:
            by_file.setdefault(entry.place.rpartition(":")[0], []).append(entry)
        for name, entries in by_file.items():
            file = PaperFile.from_parent(self, path=self.path / name)
            file.loaded = (paper, entries)
            yield file


class PaperFile(pytest.File):
    #: Set for a file of a folder, which is imported as a whole.
    loaded: tuple[Paper, list[Claim | Study]] | None = None

    def collect(self) -> Iterator[pytest.Item]:
        paper, entries = self.loaded or (_load(self), None)
        for entry in entries or paper.entries:
            yield Check.from_parent(self, name=entry.name, paper=paper, entry=entry)


class Check(pytest.Item):
    def __init__(self, *, paper: Paper, entry: Claim | Study, **options: Any) -> None:
        super().__init__(**options)
        self.paper, self.entry = paper, entry
        self.extra_keyword_matches.add(entry.label.replace(" ", "_"))

    def _run(self) -> tuple[str, str]:
        from theorycheck.checking import check
        from theorycheck.claims.loading import activate
        from theorycheck.claims.paper import Claim
        from theorycheck.runs.studies import run_study

        config = self.config
        effort = config.getoption("theorycheck_effort") or config.getini("theorycheck_effort")
        seed = config.getoption("theorycheck_seed")
        activate(self.paper)
        if not isinstance(self.entry, Claim):
            study = run_study(self.entry, effort, seed)
            return study.outcome, study.reason
        result = check(self.entry, effort=effort, seed=seed)
        witness = result.witness and f"Witness: {result.witness}"
        details = [result.reason, witness, result.traceback, result.unstored]
        return result.verdict, "\n".join(str(line) for line in details if line)

    def runtest(self) -> None:
        try:
            verdict, details = self._run()
        except InputError as error:
            verdict, details = "bad input", str(error)
        if verdict != self.entry.expect:
            headline = f"{self.entry.label}: {verdict}, but expected {self.entry.expect}."
            pytest.fail(f"{headline}\n{details}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        line = int(self.entry.place.rpartition(":")[2]) - 1
        return self.path, line, f"{self.entry.label} ({self.entry.reading})"
