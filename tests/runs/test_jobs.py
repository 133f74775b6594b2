"""The order in which chunks come back must not matter."""

import itertools

import msgspec
import pytest

from theorycheck.results import ClaimResult, Results
from theorycheck.runs.jobs import Job
from theorycheck.runs.messages import Failure, Item, Output
from theorycheck.runs.provenance import origin_of
from theorycheck.runs.work import Work

ITEM = Item(blank=ClaimResult(name="a", label="Lemma 1", verdict="error"), chunk_count=3)
HEADER = Results(paper="notes", title="Notes", claims=[], studies=[], versions={"numpy": "2"})
REPLIES = {
    "s": Output(text="s", seconds=4),
    "r": Output(text="r", decisive=True),
    "t": Failure(cause="time", reason="", text="t"),
    "c": Failure(cause="crash", reason="crashed"),
}


def work(folder, **changes):
    return Work(folder, origin_of(msgspec.structs.replace(HEADER, **changes)))


@pytest.mark.parametrize(
    ("chunks", "expected"),
    [("sss", "sss"), ("srs", "sr"), ("rtc", "r"), ("str", "str"), ("sct", "error")],
)
def test_the_first_chunk_that_settles_the_matter_decides(tmp_path, chunks, expected):
    for number, order in enumerate(itertools.permutations(range(3))):
        job = Job(ITEM, work(tmp_path / str(number)), time_limit=100)
        tasks = [job.next_task() for _ in chunks]
        for index in order:
            job.receive(tasks[index], REPLIES[chunks[index]])
        outcome = job.result.verdict if job.result else "".join(job.next_task().chunks)
        assert outcome == expected


def test_chunks_share_the_time_limit_and_a_later_run_takes_up_the_rest(tmp_path):
    job = Job(ITEM, work(tmp_path), time_limit=7)
    limits = []
    while (task := job.next_task()).step == "chunk":
        limits.append(task.time_limit)
        job.receive(task, REPLIES["s"])
    assert limits == [7, 3]
    assert (task.step, task.chunks, task.ran_out_after) == ("merge", ("s", "s"), 7)
    assert Job(ITEM, work(tmp_path), time_limit=7).next_task().index == 2


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"effort": "quick"},
        {"search_only": True},
        {"source_hash": "other"},
        {"data_hash": "other"},
        {"versions": {"numpy": "3"}},
        {"game": "tiger"},
        {"horizon": 2},
    ],
    ids=str,
)
def test_work_is_recalled_only_for_the_same_origin(tmp_path, change):
    work(tmp_path).keep("a", REPLIES["s"])
    assert work(tmp_path, **change).recall("a") is None
    assert work(tmp_path).recall("a") == REPLIES["s"]


def test_work_from_old_versions_of_a_paper_does_not_pile_up(tmp_path):
    for version in range(20):
        work(tmp_path, source_hash=str(version)).keep("a", REPLIES["s"])
    assert len(list(tmp_path.glob(".work/*/*.json"))) == 8
    assert work(tmp_path, source_hash="19").recall("a") == REPLIES["s"]
