"""Nothing is lost, nothing is done twice, and nothing stale is reused."""

import random
import sys
import time

import pytest

from theorycheck.runs.files import read_results

TWO_CLAIMS = """
    import helper

    @paper.claim("Lemma 1")
    def first():
        mark("first")
        return tc.le(1, helper.BOUND)

    @paper.claim("Lemma 2")
    def second():
        mark("second")
        return tc.le(1, int(Path(__file__).with_name("bound.txt").read_text()))
"""

MANY = """
    def add_claim(name):
        @paper.claim("Lemma 1", name=name)
        def claim():
            mark(name)
            return tc.le(0, 1)

    for number in range(20):
        add_claim(f"claim_{number}")

    def task(rng):
        mark("task")
        time.sleep(0.05)
        return rng.random()

    @paper.study("Theorem 1")
    def long_study(effort):
        return Plan([task] * 20, one_curve)
"""


def write_two_claims(desk):
    desk.write(TWO_CLAIMS)
    desk.write("BOUND = 2", name="helper.py", preamble="")
    (desk.folder / "bound.txt").write_text("2")


def redone(desk, *options, **settings):
    """Which of the two claims a run executes."""
    before = {name: len(desk.marks(name)) for name in ("first", "second")}
    desk.check(*options, **settings)
    return [name for name, count in before.items() if len(desk.marks(name)) > count]


def test_a_users_paper_is_computed_afresh_unless_it_is_resumed(desk):
    write_two_claims(desk)
    assert redone(desk) == ["first", "second"]
    stored = desk.file().read_bytes()
    assert redone(desk, "--resume") == []
    assert desk.file().read_bytes() == stored

    (desk.folder / "bound.txt").write_text("0")
    assert redone(desk) == ["first", "second"]
    assert desk.verdicts() == {"first": "survived", "second": "refuted"}
    desk.write("BOUND = 3", name="helper.py", preamble="")
    assert redone(desk, "--resume") == ["first", "second"]


def test_resuming_takes_up_nothing_from_before_the_last_fresh_run(desk):
    write_two_claims(desk)
    desk.check()
    (desk.folder / "bound.txt").write_text("0")
    desk.check("-k", "first")
    assert list(desk.results()["carried_over"]) == ["second"]
    assert redone(desk, "--resume") == ["second"]


def test_a_bundled_paper_resumes_by_itself(desk):
    options = {"paper": "policy-regret"}
    assert "reused" not in desk.check("--only", "lemma_5", **options)[1]
    assert "1 reused" in desk.check("--only", "lemma_5", **options)[1]
    assert "reused" not in desk.check("--only", "lemma_5", "--fresh", **options)[1]


def test_k_with_another_seed_keeps_the_other_results_and_says_where_they_are_from(desk):
    write_two_claims(desk)
    desk.check()
    assert redone(desk, "-k", "first", "--seed", 5) == ["first"]
    results = desk.results()
    assert list(desk.verdicts()) == ["first", "second"]
    assert results["seed"] == 5
    assert {name: origin["seed"] for name, origin in results["carried_over"].items()} == {
        "second": 0
    }

    assert redone(desk, "--seed", 5, "--resume") == ["second"]
    assert desk.results()["carried_over"] == {}


def test_a_time_out_and_an_error_are_tried_again(desk):
    desk.write("""
        @paper.claim("Lemma 1")
        def slow():
            wait_while("trouble")
            return tc.le(0, 1)

        @paper.claim("Lemma 2")
        def flaky():
            assert not (SIGNALS / "trouble").exists()
            return tc.le(0, 1)
    """)
    (desk.signals / "trouble").touch()
    desk.check("--time-limit", 2)
    assert desk.verdicts() == {"slow": "inconclusive", "flaky": "error"}
    (desk.signals / "trouble").unlink()
    assert desk.check("--resume")[0] == 0


def test_runs_killed_at_random_moments_add_up_to_one_whole_run(desk):
    desk.write(MANY)
    desk.check("--out", "whole")

    def work_done():
        return sum(len(desk.marks(log.name)) for log in desk.signals.iterdir())

    whole, one_claim = work_done(), len(desk.marks("claim_0"))
    for log in desk.signals.iterdir():
        log.unlink()

    moments = random.Random(0)
    kills, published = 6, {}
    for _ in range(kills):
        target = work_done() + moments.randint(1, 7)
        run = desk.start("--resume")
        desk.wait_until(lambda: work_done() >= target or run.poll() is not None)  # noqa: B023
        time.sleep(moments.uniform(0, 0.03))
        run.kill()
        run.wait()
        if desk.file().exists():
            claims = {claim.name: claim for claim in read_results(desk.file()).claims}
            assert published.items() <= claims.items()
            published = claims

    assert desk.check("--resume")[0] == 0
    assert desk.file().read_bytes() == desk.file(out="whole").read_bytes()
    # A kill can cost the one task under way, and no more.
    assert whole <= work_done() <= whole + one_claim * kills


def test_two_runs_into_one_folder_both_leave_their_results(desk):
    desk.write(MANY)
    runs = [desk.start("-k", "claim_1"), desk.start("-k", "lemma", "--seed", 1), desk.start()]
    assert [desk.finish(run)[0] for run in runs] == [0, 0, 0]
    results = read_results(desk.file())
    assert (len(results.claims), len(results.studies), results.not_run) == (20, 1, [])


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_failed_write_leaves_the_earlier_results_intact(desk):
    import resource

    desk.write(MANY)
    desk.check("-k", "claim_1")
    earlier = desk.file().read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(earlier), len(earlier)))

    status, output = desk.check(preexec_fn=fill_the_disk)
    assert status == 2
    assert "cannot write" in output
    assert desk.file().read_bytes() == earlier
    assert sorted(path.name for path in desk.file().parent.iterdir()) == [".work", "results.json"]
    assert desk.check()[0] == 0


def test_damaged_files_are_rebuilt_rather_than_trusted(desk):
    write_two_claims(desk)
    desk.check()
    whole = desk.file().read_bytes()
    desk.file().write_bytes(whole[:100])
    next(desk.file().parent.glob(".work/*/*.json")).write_text("{")

    assert len(redone(desk, "--resume")) == 1
    assert desk.file().read_bytes() == whole
    assert desk.file().with_suffix(".unreadable").read_bytes() == whole[:100]
