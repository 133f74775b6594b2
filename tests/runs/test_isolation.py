"""Whatever one claim does to its process, the others get their verdicts."""

import signal
import sys

import pytest
from click.testing import CliRunner

from theorycheck.cli import main
from theorycheck.runs import processes

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

UNRULY = """
    print("printing while imported")

    @paper.claim("Lemma 1")
    def hangs():
        return tc.le(sum(range(10**15)), 0)

    @paper.claim("Lemma 2")
    def raises():
        raise KeyError("no such thing")

    @paper.claim("Lemma 3")
    def exits():
        sys.exit(0)

    @paper.claim("Lemma 4")
    def crashes():
        import ctypes
        ctypes.string_at(0)

    @paper.claim("Lemma 5")
    def fills_memory():
        return tc.le(len(b"x" * 2_000_000_000), 3_000_000_000)

    @paper.claim("Lemma 6")
    def reads_stdin():
        return tc.le(int(input()), 1)

    @paper.claim("Lemma 7")
    def prints():
        print("noise \\N{GREEK SMALL LETTER EPSILON}" * 100_000)
        os.write(1, b"below Python")
        os.write(2, b"noise" * 100_000)
        return tc.le(0, 1)

    @paper.claim("Lemma 8", expect="refuted")
    @tc.forall(x=tc.Real(0, 1))
    def false(x):
        return tc.le(x, x * x)

    @paper.study("Theorem 1")
    def failing_study(effort):
        return Plan([lambda rng: 1.0, lambda rng: [][0]], one_curve)

    @paper.study("Theorem 2")
    def study_with_nan(effort):
        return Plan([lambda rng: np.nan], one_curve)

    @paper.study("Theorem 3")
    def good_study(effort):
        return Plan([lambda rng: 1.0], one_curve)
"""

HANGS_WITH_A_CHILD = """
    @paper.claim("Lemma 1")
    def first():
        return tc.le(0, 1)

    @paper.claim("Lemma 2")
    def stuck():
        import subprocess
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        mark("stuck")
        return tc.le(sum(range(10**15)), 0)
"""


def test_unruly_claims_spoil_only_their_own_verdicts(desk):
    desk.write(UNRULY)
    desk.environment |= {"PYTHONIOENCODING": "cp1252"}
    status, _ = desk.check("--time-limit", 6, "--memory-limit", 1, jobs=2)

    assert status == 3
    assert desk.verdicts() == {
        "hangs": "inconclusive",
        "raises": "error",
        "exits": "error",
        "crashes": "error",
        "fills_memory": "error",
        "reads_stdin": "error",
        "prints": "survived",
        "false": "refuted",
    }
    claims = desk.claims()
    assert "time limit of 6 s" in claims["hangs"]["reason"]
    assert "no such thing" in claims["raises"]["traceback"]
    assert "in crashes" in claims["crashes"]["traceback"]
    assert "memory" in claims["fills_memory"]["reason"].lower()
    errors = [study["error"] for study in desk.results()["studies"]]
    assert "IndexError" in errors[0]
    assert "mean" in errors[1]
    assert errors[2] is None
    assert desk.processes() == []


@posix_only
def test_memory_that_the_system_does_not_count_is_limited_too(desk):
    desk.write("""
        @paper.claim("Lemma 1")
        def maps():
            import mmap
            shared = mmap.mmap(-1, 900_000_000)
            shared[::4096] = bytes(len(shared[::4096]))
            time.sleep(600)
    """)
    assert desk.check("--memory-limit", 0.7)[0] == 3
    assert "memory limit of 0.7 GB" in desk.claims()["maps"]["reason"]


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_run_leaves_its_results_and_no_process(desk, name, status):
    desk.write(HANGS_WITH_A_CHILD)
    # A shell that runs the tests in the background would have them ignore Ctrl-C.
    run = desk.start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    desk.wait_until(lambda: desk.marks("stuck") and desk.file().exists())
    assert len(desk.processes()) >= 3

    run.send_signal(getattr(signal, name))

    exit_status, output = desk.finish(run)
    assert exit_status == status and ("--resume" in output) == (name == "SIGINT")
    desk.wait_until(lambda: not desk.processes(), seconds=10)
    assert desk.verdicts() == {"first": "survived"}
    assert desk.results()["not_run"] == ["stuck"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [("time.sleep(600)", "did not finish"), ("os._exit(7)", "status 7"), ("sys.exit()", "exit")],
)
def test_a_paper_that_never_finishes_importing_is_bad_input(desk, code, cause):
    desk.write(code)
    status, output = desk.check("--time-limit", 1)
    assert status == 2
    assert "notes.py" in output
    assert cause in output.lower()


def test_a_claim_cannot_see_what_an_earlier_one_changed(desk):
    desk.write("""
        import decimal
        BOUND = [1]

        @paper.claim("Lemma 1")
        def vandal():
            BOUND[0] = -1
            os.environ["VANDAL"] = "was here"
            os.chdir("/")
            decimal.getcontext().prec = 2
            np.pi = 3
            import lazy
            lazy.SEEN.append(1)
            return tc.le(0, 1)

        @paper.claim("Lemma 2")
        def victim():
            assert "VANDAL" not in os.environ and Path("notes.py").exists()
            assert os.environ["OPENBLAS_NUM_THREADS"] == "1"
            import lazy
            assert decimal.getcontext().prec > 2 and np.pi > 3 and not lazy.SEEN
            return tc.le(0, BOUND[0])
    """)
    desk.write("SEEN = []", name="lazy.py", preamble="")
    assert desk.check()[0] == 0


def test_a_paper_edited_during_the_run_is_checked_as_it_was(desk):
    source = """
        @paper.claim("Lemma 1")
        def first():
            mark("first")
            wait_while("editing")
            return tc.le(0, 1)

        @paper.claim("Lemma 2")
        def second():
            return tc.le(0, BOUND)
    """
    desk.write(source.replace("BOUND", "1"))
    (desk.signals / "editing").touch()
    run = desk.start()
    desk.wait_until(lambda: desk.marks("first"))
    desk.write(source.replace("BOUND", "-1"))
    (desk.signals / "editing").unlink()

    assert desk.finish(run)[0] == 0
    assert desk.verdicts()["second"] == "survived"


def test_without_fork_each_claim_gets_a_worker_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(processes, "FORKS", False)
    started = []
    start = processes.Worker.__init__
    monkeypatch.setattr(processes.Worker, "__init__", lambda self: started.append(start(self)))
    claim = '@paper.claim("L")\ndef {}():\n    return tc.le(0, 1)\n'
    source = 'import theorycheck as tc\npaper = tc.Paper("P")\n' + "".join(map(claim.format, "abc"))
    (tmp_path / "notes.py").write_text(source)
    result = CliRunner().invoke(main, ["check", "notes.py", "--jobs", "1", "--no-report"])
    assert (result.exit_code, len(started)) == (0, 3)


def test_a_time_out_keeps_what_was_found(desk):
    desk.write("""
        import itertools
        calls = itertools.count()

        def slow_after(count):
            if next(calls) >= count:
                time.sleep(600)

        @paper.claim("Lemma 1")
        @tc.forall(x=tc.Real(0, 1))
        def while_shrinking(x):
            slow_after(8)
            return tc.le(x, x * x)

        @paper.claim("Lemma 2")
        @tc.forall(x=tc.Real(0, 1))
        def before_the_exact_run(x):
            slow_after(1)
            return tc.le(x, x * x)

        @paper.claim("Lemma 3")
        @tc.forall(x=tc.Real(0, 1))
        def true(x):
            slow_after(3)
            return tc.le(x * x, x)
    """)
    desk.check("--time-limit", 3, jobs=3)
    assert list(desk.verdicts().values()) == ["refuted", "suspicious", "inconclusive"]
    for claim in desk.claims().values():
        assert claim["evaluations"] > 0 and "time limit of 3 s" in claim["reason"]
