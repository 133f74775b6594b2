"""`new`, `list`, `show`, `try` and `verify`, and the pytest plugin, as a newcomer meets them."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from theorycheck.cli import main


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("newcomer")
    assert run("new", folder / "claims.py").exit_code == 0
    options = ["--effort", "quick", "--no-report", "--jobs", "1", "--out", folder / "reports"]
    assert run("check", folder / "claims.py", *options).exit_code == 0
    return folder


@pytest.fixture
def inside(checked, monkeypatch):
    monkeypatch.chdir(checked)


def test_the_starter_has_one_claim_of_each_kind(checked):
    claims = json.loads((checked / "reports/claims/results.json").read_text())["claims"]
    kinds = [claim["kind"] for claim in claims]
    assert kinds == ["identity", "inequality", "hidden constant", "probability"]


def test_new_overwrites_nothing(inside):
    result = run("new")
    assert result.exit_code == 2 and "claims.py: File exists" in result.output


def test_list(inside):
    assert "adagrad_sum  Lemma 3 [as printed]" in run("list", "claims.py").output


def test_show(inside):
    output = run("show", "claims.py", "Lemma 2").output
    for expected in (
        r"2 \log(1 + u)",
        "def logarithm(u):",
        "a number in [0, 10]",
        "refuted (interval)",
    ):
        assert expected in output
    assert "the nearest are variance" in run("show", "claims.py", "varience").output


@pytest.mark.parametrize(
    ("words", "status", "expected"),
    [
        ("variance p=29/50,21/50 x=1,0", 0, "left  = 609/2500"),
        ("variance p=1 x=0.5", 0, "holds"),
        ("logarithm u=3", 0, "logarithm = [1.3862943611198906188"),
        ("logarithm u=3", 0, "counterexample (interval"),
        ("logarithm u=0.5", 0, "do not meet the claim's hypotheses"),
        ("adagrad_sum a=1/4", 0, "needs a constant of 1 or more"),
        ("hoeffding n=2 p=1/2 delta=1/2", 0, "left  = 3/4"),
        ("variance p=1/2,1/3 x=1,0", 2, "a row sums to 5/6"),
        ("variance p=1/2,1/2", 2, "x has no value"),
        ("variance p=[1 x=1", 2, "cannot read 'p=[1'"),
        ("logarithm u=1/0", 2, "finite numbers"),
    ],
)
def test_try(inside, words, status, expected):
    result = run("try", "claims.py", *words.split())
    assert result.exit_code == status and expected in result.output


def test_verify(inside, checked, tmp_path):
    assert run("verify", "reports", "claims.py").exit_code == 0
    results = json.loads((checked / "reports/claims/results.json").read_text())
    for witness in ({"u": "2"}, {"u": "11"}, {"u": "9.5"}, {}):
        results["claims"][1]["witness"] = witness
        (tmp_path / "results.json").write_text(json.dumps(results))
        assert run("verify", tmp_path, "claims.py").exit_code == 1


def test_verify_says_when_the_source_differs(checked, tmp_path):
    (tmp_path / "claims.py").write_text((checked / "claims.py").read_text() + "# edited\n")
    result = run("verify", checked / "reports", tmp_path / "claims.py")
    assert result.exit_code == 0 and "source differs" in result.output


def test_verify_runs_no_code_that_a_results_file_names(checked, tmp_path):
    planted = tmp_path / "planted.py"
    planted.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    results = json.loads((checked / "reports/claims/results.json").read_text())
    (tmp_path / "results.json").write_text(
        json.dumps(results | {"paper": str(planted), "argument": str(planted)})
    )
    assert run("verify", tmp_path).exit_code == 2
    assert not (tmp_path / "ran").exists()


def test_the_pytest_plugin_runs_a_users_paper(checked, tmp_path):
    source = (checked / "claims.py").read_text()
    (tmp_path / "claims.py").write_text(source.replace(', expect="refuted"', ""))
    command = [sys.executable, "-m", "pytest", "--theorycheck-effort", "quick", "-k", "not Lemma_4"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "1 failed, 2 passed, 1 deselected" in finished.stdout
    assert "Lemma 2: refuted, but expected survived." in finished.stdout
