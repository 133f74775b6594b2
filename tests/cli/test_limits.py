"""Input that would take hours, gigabytes or the whole stack ends with status 2 and its place."""

import errno
import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from theorycheck.arithmetic import exact
from theorycheck.cli import main
from theorycheck.games.formats import BUNDLED

HUGE = "1e999999999"
PAPER = """
import theorycheck as tc

paper = tc.Paper("Limits")


@paper.claim("Lemma 1", expect="refuted")
@tc.forall(n=tc.Size(1, 3), x=tc.Real(0, 10))
def small(n, x):
    return tc.le(x, n)
"""
#: A hidden bit and a noisy hint of it at each step: no short window fixes the belief.
HINTS = {
    "format": "pomg-1",
    "horizon": 2,
    "initial": [0.5, 0.5],
    "emissions": [[["2/3", "1/3"], ["1/3", "2/3"]]],
    "transitions": [[[[1, 0], [1, 0]], [[0, 1], [0, 1]]]],
    "rewards": [[[[[1, 0]], [[0, 1]]]]],
}


def nested(depth):
    return "[" * depth + "1" + "]" * depth


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def refusal(*arguments):
    outcome = run(*arguments)
    assert outcome.exit_code == 2, outcome.output
    assert len(outcome.stderr) < 600
    return outcome.stderr


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "limits.py").write_text(PAPER)
    options = ["--effort", "quick", "--no-report", "--jobs", "1", "--out", folder / "reports"]
    assert run("check", folder / "limits.py", *options).exit_code == 0
    return folder


@pytest.fixture
def inside(checked, tmp_path, monkeypatch):
    shutil.copytree(checked, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("text", ["-.5e3", "+2/6", "1.", "007", "1E-10000", " 1_000 ", "0.250e+01"])
def test_number_text_means_what_it_does_to_python(text):
    assert exact(text).as_fraction() == Fraction(text)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["n=1", f"x={HUGE}"], f"x: the exponent of '{HUGE}' is past the limit of 10,000"),
        (["n=1", "x=1e-" + "9" * 5000], "x: the exponent of '1e-999"),
        ([f"n={HUGE}", "x=1"], "the size n: the exponent"),
        (["n=1e9999", "x=1"], "is not from 1 to 3"),
        (["n=1", f"x={nested(900)}"], "x: lists are nested past the limit"),
        ([f"n={nested(5000)}", "x=1"], "n: lists are nested past the limit"),
        (["n=1", f"x={nested(50)}"], "x has shape"),
        (["n=1", "x=1", "x.y.z=2"], "cannot read 'x.y.z=2'"),
    ],
    ids=range(8),
)
def test_try(words, message, inside):
    assert message in refusal("try", "limits.py", "small", *words)


@pytest.mark.parametrize(
    ("part", "key", "text", "message"),
    [
        ("witness", "x", f'"{HUGE}"', "in 'small', witness.x: the exponent"),
        ("witness", "n", f'"{HUGE}"', "in 'small', witness.n: the exponent"),
        ("witness", "x", HUGE, "out of range"),
        ("sides", "lhs", f'"-{HUGE}"', "in 'small', sides.lhs: the exponent"),
        ("witness", "x", nested(900), "nested past the limit"),
        ("witness", "x", nested(100_000), "nested past the limit"),
    ],
    ids=range(6),
)
def test_stored_results(part, key, text, message, inside):
    file = Path("reports/limits/results.json")
    results = json.loads(file.read_text())
    results["claims"][0][part][key] = "HERE"
    file.write_text(json.dumps(results).replace('"HERE"', text))
    for line in (
        "verify reports limits.py",
        "report reports",
        "show limits.py small",
        "compare reports reports",
    ):
        complaint = refusal(*line.split())
        assert str(file) in complaint
        assert message in complaint


@pytest.mark.parametrize(
    ("text", "message"),
    [(HUGE, "limit of 10,000"), (nested(900), "nested"), (nested(100_000), "nested")],
    ids=range(3),
)
def test_game_files(text, message, tmp_path):
    game = tmp_path / "game.json"
    game.write_text(json.dumps(HINTS | {"initial": ["HERE", 0]}).replace('"HERE"', text))
    assert "game.json, line 1: " in refusal("solve", game)
    assert message in refusal("solve", game)


@pytest.mark.parametrize("name", ["tiger", "dectiger", "chicken"])
def test_a_huge_exponent_in_the_other_formats(name, tmp_path):
    game = tmp_path / BUNDLED[name].name
    game.write_text(f"{BUNDLED[name].read_text().rstrip()} {HUGE}")
    assert f"the exponent of '{HUGE}'" in refusal("solve", game)


@pytest.mark.parametrize("depth", [900, 100_000])
def test_data_sets(depth, tmp_path):
    data = tmp_path / "data.json"
    data.write_text(f'{{"format": 1, "transitions": {nested(depth)}}}')
    complaint = refusal("learn", "tiger", "--algorithm", "offline", "--data", data)
    assert "data.json: not a data set" in complaint


@pytest.mark.parametrize(
    "line",
    [
        "solve",
        "learn --algorithm mle",
        "learn --algorithm momle",
        "check policy-regret --jobs 1 --game",
    ],
)
def test_a_long_horizon(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hints.json").write_text(json.dumps(HINTS))
    assert "a shorter" in refusal(*line.split(), "hints.json", "--horizon", 30)


def test_report_in_a_read_only_folder(inside, monkeypatch):
    def denied(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", denied)
    complaint = refusal("report", "reports")
    assert f"cannot write the report in {Path('reports/limits')}: Permission denied" in complaint
