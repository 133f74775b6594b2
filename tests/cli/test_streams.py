"""Neither the encoding of the output nor its reader changes what a command does."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from theorycheck.cli import main

PAPER = """
import theorycheck as tc

paper = tc.Paper("On ε")


@paper.claim("Lemma ε", expect="refuted")
@tc.forall(x=tc.Real(0, 1))
def larger_ε(x):
    print("ε")
    return tc.ge(x * x, x)
"""
CHECK = ["check", "notes.py", "--effort", "quick", "--jobs", "1"]
COMMAND = [sys.executable, "-m", "theorycheck"]


@pytest.fixture(autouse=True)
def beside_a_paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.py").write_text(PAPER, encoding="utf-8")


@pytest.fixture
def unread():
    """A pipe whose reader has gone."""
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_a_character_that_the_encoding_lacks_is_escaped():
    for arguments in (
        [*CHECK, "--no-report"],
        ["list", "notes.py"],
        ["show", "notes.py", "larger_ε"],
        ["try", "notes.py", "larger_ε", "x=1/2"],
        ["verify", "reports", "notes.py"],
    ):
        result = CliRunner(charset="cp1252").invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == CliRunner().invoke(main, arguments).exit_code < 2
        assert r"\u03b5" in result.stdout


def test_a_check_that_nobody_reads_writes_its_report(unread, tmp_path):
    assert subprocess.call([*COMMAND, *CHECK], stdout=unread, stderr=unread) == 0
    assert (tmp_path / "reports/notes/report.pdf").is_file()


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["list", "absent.py"], 2)])
def test_a_closed_pipe_leaves_the_status(arguments, status, encoding, unread, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    assert subprocess.call([*COMMAND, *arguments], stdout=unread, stderr=unread) == status


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_streams_may_be_closed_from_the_start(tmp_path):
    assert subprocess.call(["sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND, *CHECK]) == 0
    assert (tmp_path / "reports/notes/report.pdf").is_file()


@pytest.mark.parametrize(("value", "is_styled"), [("1", False), ("", True)])
def test_no_color(value, is_styled):
    result = CliRunner(env={"NO_COLOR": value}).invoke(main, ["list", "notes.py"], color=True)
    assert result.exit_code == 0
    assert ("\x1b[" in result.output) == is_styled


@pytest.mark.skipif(sys.platform != "linux", reason="writes to /dev/full")
def test_output_that_cannot_be_written_is_an_error_after_the_work(tmp_path):
    with open("/dev/full", "w", encoding="utf-8") as full:  # noqa: PTH123
        finished = subprocess.run([*COMMAND, *CHECK], stdout=full, stderr=subprocess.PIPE)
    assert finished.returncode == 2 and b"cannot write the output" in finished.stderr
    assert (tmp_path / "reports/notes/report.pdf").is_file()
