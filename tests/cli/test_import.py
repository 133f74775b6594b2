"""`theorycheck import`: the file that it writes, and what it does with a revised paper."""

import json
from pathlib import Path

import pytest
import typst
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.claims.loading import load_paper
from theorycheck.cli import main
from theorycheck.manuscripts import Manuscript, Statement, claims_file

SQUARES = r"""\begin{lemma}[Squares]\label{sq} For $x \in \R$, \[ x^2 \ge 0. \] \end{lemma}"""
SUMS = r"""\begin{lemma}\label{sum} For all real $x$ and $y$, \[ 2xy \le x^2 + y^2. \] \end{lemma}
\begin{proof} By Lemma~\ref{sq}. \end{proof}"""
MAIN = (
    r"""\begin{theorem} Means are in order. \end{theorem} \begin{proof} By \ref{sum}. \end{proof}"""
)
CUBES = r"""\begin{lemma} A cube keeps the sign of its root. \end{lemma}"""
CLAIM = """
@paper.claim("Lemma 2")
@tc.forall(x=tc.Real(-1, 1), y=tc.Real(-1, 1))
def sums(x, y):
    return tc.le(2 * x * y, x**2 + y**2)
"""


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def write_paper(*results, name="paper.tex", title="Means"):
    opening = rf"\documentclass{{llncs}}\def\R{{\mathbb{{R}}}}\title{{{title}}}\begin{{document}}"
    Path(name).write_text("\n".join([opening, *results, r"\end{document}"]), "utf-8")


def claims():
    return Path("claims.py").read_text("utf-8")


@pytest.fixture
def imported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_paper(SQUARES, SUMS, MAIN)
    return run("import", "paper.tex")


def test_json_writes_no_file(imported):
    Path("claims.py").unlink()
    first, _, last = json.loads(run("import", "paper.tex", "--json").stdout)
    assert first == {
        "label": "Lemma 1",
        "name": "Squares",
        "statement": "For $x \\in \\mathbb{R}$,\n\n$$x^2 \\ge 0.$$",
        "page": None,
        "uses": [],
    }
    assert last["uses"] == ["Lemma 2"] and not Path("claims.py").exists()


def test_the_file_and_where_to_begin(imported):
    assert imported.output.partition("rest on:\n")[2].splitlines()[:2] == [
        "  Lemma 1 (Squares), paper.tex:2, carries 2: Lemma 2, Theorem 1",
        "  Lemma 2, paper.tex:3, carries 1: Theorem 1",
    ]
    paper = load_paper("claims.py")
    assert (paper.title, paper.macros) == ("Means", {r"\R": r"\mathbb{R}"})
    assert paper.statements == ["Lemma 1", "Lemma 2", "Theorem 1"]
    assert [(stub.tex, stub.uses) for stub in paper.stubs.values()] == [
        (r"x^2 \ge 0", []),
        (r"2xy \le x^2 + y^2", ["Lemma 1"]),
        (None, ["Lemma 2"]),
    ]
    assert run("list", "claims.py").output.count("[not yet checked]") == 3


def test_stubs_run_at_once_and_have_no_verdict(imported):
    checked = run("check", "claims.py", "--jobs", "1", "--no-report")
    assert checked.exit_code == 0 and "Theorem 1 is not yet checked" in checked.output
    assert "survived" not in checked.output + Path("reports/claims/results.json").read_text("utf-8")


def test_only_the_printed_reading_takes_the_stubs_formula(imported):
    repair = CLAIM.replace('"Lemma 2"', '"Lemma 2", reading="repaired"')
    Path("claims.py").write_text(claims() + CLAIM + repair, "utf-8")
    assert [claim.tex for claim in load_paper("claims.py").claims] == [r"2xy \le x^2 + y^2", None]


def test_the_same_paper_again_changes_nothing(imported):
    before = claims()
    assert "nothing to add" in run("import", "paper.tex").output and claims() == before


@pytest.mark.parametrize("content", ["precious = 1\n", "def broken(:\n", None])
def test_another_file_is_left_alone(imported, content):
    if content:
        Path("claims.py").write_text(content, "utf-8")
    before = claims()
    write_paper(CUBES, name="other.tex", title="Cubes")
    refused = run("import", "other.tex")
    assert refused.exit_code == 2 and "left as it is" in refused.output and claims() == before


def test_a_revised_paper(imported):
    Path("claims.py").write_text(before := (claims() + CLAIM).replace("paper", "work"), "utf-8")
    write_paper(SQUARES, CUBES, SUMS.replace("2xy", "3xy"), MAIN, name="second.tex")
    assert run("import", "second.tex").output.splitlines()[:3] == [
        'Changed: Lemma 3: "$$2xy" is now "$$3xy"',
        "Renumbered: Lemma 2 is now Lemma 3",
        "New: Lemma 2",
    ]
    assert claims().startswith(before) and claims().count(".stub(") == 4
    paper = load_paper("claims.py")
    assert paper.statements == ["Lemma 1", "Lemma 2", "Lemma 3", "Theorem 1"]
    assert (paper.claims[0].label, paper.stubs["Theorem 1"].uses) == ("Lemma 3", ["Lemma 3"])

    once = claims()
    assert "Changed: Lemma 3" in run("import", "second.tex").output and claims() == once


def test_a_removed_result_gives_up_its_label(imported):
    write_paper(SUMS, MAIN)
    assert "No longer in the paper: Lemma 1" in run("import", "paper.tex").output
    assert list(load_paper("claims.py").stubs) == ["Former Lemma 1", "Lemma 1", "Theorem 1"]
    assert "nothing to add" in run("import", "paper.tex").output


AWKWARD = [
    '"""',
    "'''",
    '"',
    "\\",
    "\\\n",
    "\n\n",
    "\r",
    "\0",
    "\u2028",
    "{x}",
    ")",
    "é",
    " word " * 9,
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(AWKWARD), max_size=12).map("".join))
def test_the_papers_text_stays_text(text):
    manuscript = Manuscript(text, [Statement("Lemma 1", text, text)], macros={r"\a": text})
    namespace = {}
    exec(claims_file.whole_file(manuscript, text), namespace)
    paper = namespace["paper"]
    printed = paper.printed["Lemma 1"]
    assert [paper.title, paper.source, paper.macros[r"\a"], printed.name] == [text] * 4
    assert printed.text.split() == text.split()


def test_a_pdf_is_no_revision_of_latex(imported):
    before = claims()
    Path("paper.pdf").write_bytes(typst.compile(b"*Theorem 1.* _Means are in order._"))
    result = run("import", "paper.pdf")
    assert result.exit_code == 2 and "compared only with a PDF" in result.output
    assert claims() == before
