import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from theorycheck.cli import COMMANDS, main

PAPER = """
import theorycheck as tc

paper = tc.Paper("Squares [bold]\\x1b[31m")


@paper.claim("Lemma 1")
@tc.forall(x=tc.Real(0, 1))
def smaller(x):
    return tc.le(x * x, x)


@paper.claim("Lemma 2", expect="refuted")
@tc.forall(x=tc.Real(0, 1))
def larger(x):
    return tc.ge(x * x, x)
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(source, *arguments):
    Path("notes.py").write_text(source)
    command = ["check", "--effort", "quick", "--jobs", "1", *arguments]
    return CliRunner().invoke(main, command, catch_exceptions=False)


def test_a_run_shows_progress_and_ends_with_the_verdicts_and_the_report():
    result = check(PAPER, "notes.py", "--seed", "3")

    assert result.exit_code == 0
    assert "[2/2] Lemma 2, larger: refuted (exact)" in result.stderr
    table, ending = result.stdout.split("Findings on")
    assert "1. Lemma 2 is refuted as printed." in ending
    assert "referee.md" in ending
    rows = [line.split()[0] for line in table.splitlines() if "Lemma" in line]
    assert rows == ["refuted", "survived"]
    assert "Squares [bold]" in result.stdout
    assert "\x1b" not in result.stdout
    assert str(Path("reports/notes/report.html")) in result.stdout.splitlines()[-1]
    assert Path("reports/notes/report.pdf").read_bytes().startswith(b"%PDF")

    results = json.loads(Path("reports/notes/results.json").read_text())
    assert (results["seed"], results["effort"], results["argument"]) == (3, "quick", "notes.py")
    assert results["source_hash"]
    assert "numpy" in results["versions"]


@pytest.mark.parametrize(
    ("old", "new"), [(', expect="refuted"', ""), ('"Lemma 1"', '"Lemma 1", expect="refuted"')]
)
def test_an_unexpected_verdict_of_either_kind_exits_with_1(old, new):
    result = check(PAPER.replace(old, new), "notes.py", "--no-report")
    assert result.exit_code == 1
    assert "1 not as expected" in result.stdout
    assert not Path("reports/notes/report.html").exists()


def test_of_many_claims_only_the_unexpected_are_listed():
    many = """
for n in range(3, 33):
    paper.claim(f"Fact {n}", name=f"fact_{n}")(lambda: tc.le(0, 1))
paper.cause("Squares shrink", weight="repair", claims=larger)
paper.cause("Squares grow", weight="repair", claims=smaller)
"""
    result = check(PAPER.replace(', expect="refuted"', "") + many, "notes.py", "--no-report")
    assert "Fact" not in result.stdout
    assert "Lemma 2, larger (notes.py" in result.stdout
    assert "1. Squares shrink." in result.stdout
    assert (
        "“Squares grow” is not shown: smaller came out “survived”, not “refuted”." in result.stdout
    )


def test_an_error_outranks_an_unexpected_verdict():
    source = PAPER.replace(', expect="refuted"', "").replace("tc.le(x * x, x)", "missing")
    result = check(source, "notes.py", "--no-report")
    assert result.exit_code == 3
    assert "missing" in result.stdout


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        (PAPER, ["no-such-paper"], "no-such-paper"),
        (PAPER, ["notes.py", "-k", "Lemma 9"], "-k 'Lemma 9' matches no claim"),
        (PAPER, ["notes.py", "--time-limit", "nan"], "--time-limit"),
        (PAPER, ["notes.py", "--horizon", "2"], "needs --game"),
        (PAPER, ["notes.py", "--out", "notes.py/reports"], "cannot write"),
        ("def broken(:", ["notes.py"], "notes.py:1"),
        ("import theorycheck as tc\npaper = tc.Paper('Empty')", ["notes.py"], "no claims"),
        (PAPER.replace("Real(0, 1)", "Real(1, 0)"), ["notes.py"], "notes.py:8"),
    ],
    ids=["paper", "-k", "nan", "horizon", "out", "syntax", "empty", "domain"],
)
def test_bad_input_gets_a_short_message(source, arguments, message):
    result = check(source, *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert len(result.stderr) < 400


def test_help_lists_every_command_without_importing_any():
    code = (
        "import sys; from theorycheck.cli import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "assert not {'numpy', 'rich', 'theorycheck.cli.check'} & set(sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout
    assert all(f"\n  {name} ".encode() in output for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_exists(name):
    assert CliRunner().invoke(main, [name, "--help"]).exit_code == 0


WITH_OPTIONS = """
import theorycheck as tc
from theorycheck.declarations import needs, option

paper = tc.Paper("Options")
BOUND = option("bound", 1)


@paper.claim("Lemma 1")
def small():
    return tc.le(2, BOUND)


@paper.study("Figure 1")
@needs("no_such_module", extra="neural")
def trained(effort): ...
"""


def test_a_papers_option_reaches_it_and_is_recorded():
    arguments = ["notes.py", "--no-report", "-k", "small"]
    assert "refuted (exact)" in check(WITH_OPTIONS, *arguments).stdout
    assert check(WITH_OPTIONS, *arguments, "--set", "bound=3").exit_code == 0
    assert json.loads(Path("reports/notes/results.json").read_text())["options"] == {"bound": "3"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "pip install '.[neural]'"),
        (["--set", "bond=3"], "no such option; it has bound"),
        (["--set", "bound=-3"], "positive integer"),
        (["--set", "bound"], "NAME=VALUE"),
    ],
)
def test_a_missing_extra_or_a_bad_option_is_refused_before_any_work(arguments, message):
    result = check(WITH_OPTIONS, "notes.py", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not Path("reports").exists()


def test_a_claim_that_turns_out_malformed_exits_with_2_after_the_others_have_run():
    result = check(PAPER.replace("tc.le(x * x, x)", "x * x <= x"), "notes.py")
    assert result.exit_code == 2
    assert "Error: notes.py:7" in result.stderr
    claims = json.loads(Path("reports/notes/results.json").read_text())["claims"]
    assert [claim["verdict"] for claim in claims] == ["error", "refuted"]


def test_on_one_game_a_false_claim_may_survive_and_the_game_is_kept_for_verify():
    source = """
import theorycheck as tc
from theorycheck.instances.domains import pomdps

paper = tc.Paper("Games")


@paper.claim("Lemma 1", expect="refuted")
@tc.forall(S=tc.Size(1, 3), game=pomdps("S", 1, 1, 1))
def at_most_two_states(game):
    return tc.le(game.states, 2)
"""
    game = "discount: 1\nvalues: reward\nstates: 2\nactions: 1\nobservations: 1\n"
    Path("coin.pomdp").write_text(game + "T: * uniform\nO: * uniform\nR: * : * : * : * 1\n")
    result = check(source, "notes.py", "--game", "coin.pomdp", "--horizon", "1", "--no-report")
    assert result.exit_code == 0
    results = json.loads(Path("reports/notes/results.json").read_text())
    assert results["claims"][0]["verdict"] == "survived"
    assert Path("reports/notes", results["game"]).read_text() == Path("coin.pomdp").read_text()


def test_what_a_survivor_is_worth_is_said_everywhere():
    source = PAPER.replace("return tc.le(x * x, x)", "tc.assume(x < 0.5); return tc.le(2 * x, 1)")
    source = source.replace(', expect="refuted"', "").replace("ge(x * x, x)", "le(x, 7 + abs(x))")
    printed = check(source, "notes.py").stdout
    shown = CliRunner().invoke(main, ["show", "notes.py", "smaller"]).stdout
    page = Path("reports/notes/report.html").read_text("utf-8")

    assert "survived (untested)" in printed and "2 survived (1 untested)" in printed
    for text in (printed, shown):
        assert "would have caught the loss of the hypothesis `x < 0.5`" in text
    assert "at x=1" in shown
    assert "<code>x &lt; 0.5</code>" in page and "Needed hypotheses" in page
    assert "survived, untested" in page
