"""Papers as files and folders, and what is said about a malformed one."""

import decimal
import textwrap

import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper

HEADER = "import numpy as np\nimport theorycheck as tc\npaper = tc.Paper('P')\n"


def write(folder, body, name="notes.py", header=HEADER):
    file = folder / name
    file.write_text(header + textwrap.dedent(body).lstrip("\n"), encoding="utf-8")
    return file


def claim(options="", variables="x=tc.Real(0, 1)", returns="tc.le(x, 1)"):
    """Lines 4 to 7 of a file."""
    return f"@paper.claim('L'{options})\n@tc.forall({variables})\ndef f(x):\n    return {returns}\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "notes.py holds no claims"),
        ("def broken(:\n", "notes.py:4: failed to import: SyntaxError"),
        ("import not_a_module\n", "notes.py:4: failed to import: ModuleNotFoundError"),
        ("raise SystemExit(0)\n", "notes.py:4: failed to import: SystemExit"),
        (claim(returns="x <= 1"), "notes.py:4: claim f: it returns a bool"),
        (claim(returns="None"), "notes.py:4: claim f: it returns None"),
        (claim(returns="tc.le(0, x) and tc.le(x, 1)"), "notes.py:7: claim f: a relation has no"),
        (claim(variables="y=tc.Real(0, 1)"), "notes.py:4: the argument x of f has no domain"),
        (claim(variables="x=tc.Simplex('n')"), 'notes.py:5: x names "n", which is not a Size'),
        (claim(variables="x=(0, 1)"), "notes.py:5: x=.0, 1. is not a domain"),
        (claim(variables="x=tc.Size(5, 2)"), r"notes.py:5: Size\(5, 2\) is empty"),
        (claim(variables="x=tc.Real(1, 1, open=True)"), r"notes.py:5: Real\(1, 1\) is empty"),
        (claim(variables="x=tc.Real(0, np.inf)"), "notes.py:5: .* needs finite bounds"),
        (claim(variables="x=tc.Real(0, 1, log=True)"), "notes.py:5: .* lower bound above 0"),
        (claim(variables="n=tc.Size(1, 2), x=tc.Size(3, 'n')"), "notes.py:5: no choice of the"),
        (
            claim(variables="n=tc.Size(1, 'x'), x=tc.Size(1, 'n')"),
            "notes.py:5: .* bound each other",
        ),
        (claim(", examples=[{'x': 2}]"), "notes.py:4: claim f: example 1: x is outside its domain"),
        (claim(", examples=[{'y': 0}]"), "notes.py:4: claim f: example 1: y is not one of the"),
        (claim(", uses=['Lemma 9']"), 'notes.py:4: uses names "Lemma 9", an unknown label'),
        (claim(r", tex=r'x^a^b'"), r"notes.py:4: the LaTeX .*double superscript"),
        (claim(", expect='true'"), "notes.py:4: expect must be one of"),
        (claim(returns="tc.lesssim(x, x, depends_on=['y'])"), 'notes.py:4: .* names "y"'),
        (claim(", family=lambda k: {'x': 1 + k}", returns="tc.lesssim(x, x)"), "no member of the"),
    ],
)
def test_bad_input_is_named_with_its_place(tmp_path, body, message):
    with pytest.raises(tc.InputError, match=message):
        tc.check(load_paper(write(tmp_path, body)), effort="quick")


def test_an_unknown_paper():
    with pytest.raises(tc.InputError, match=r"unknown paper lowrank.*low-rank"):
        load_paper("lowrank")


def test_a_file_as_windows_saves_it(tmp_path):
    text = HEADER + "# é\n" + claim(returns="tc.le(len('é') * 0.5 * x, 0.25)")
    file = tmp_path / "my notes.v2.py"
    file.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").rstrip().encode())
    [result] = tc.check(load_paper(file), effort="quick")
    assert (result.verdict, result.sides.lhs, result.sides.rhs) == ("refuted", "1/2", "1/4")


def test_two_papers_keep_their_own_helpers(tmp_path):
    papers = []
    for name, bound in (("a", 0.5), ("b", 1.0)):
        (folder := tmp_path / name).mkdir()
        write(folder, f"BOUND = {bound}\n", "helpers.py", header="")
        body = "import helpers\n" + claim(returns="tc.le(x, helpers.BOUND)")
        papers.append(load_paper(write(folder, body)))
    assert [tc.check(paper, effort="quick")[0].verdict for paper in papers] == [
        "refuted",
        "survived",
    ]
    assert papers[0].source_hash != papers[1].source_hash


def test_a_folder_is_read_in_natural_order(tmp_path):
    write(tmp_path, "", "__init__.py")
    for name in ("lemma_10", "lemma_2"):
        header = "import theorycheck as tc\nfrom . import paper\n"
        write(tmp_path, claim(f", name='{name}'"), f"{name}.py", header)
    assert [claim.name for claim in load_paper(tmp_path).claims] == ["lemma_2", "lemma_10"]


def test_an_edit_during_the_run_does_not_reach_the_exact_run(tmp_path):
    paper = load_paper(write(tmp_path, claim(returns="tc.le(x, 0.5)")))
    write(tmp_path, claim(returns="tc.le(x, 0.7)"))
    assert tc.check(paper, effort="quick")[0].sides.rhs == "1/2"


def test_claims_made_in_a_loop_keep_their_own_constants(tmp_path):
    body = """
        for c in (0.1 + 0.2, 0.2):
            @paper.claim(f"L {c}")
            @tc.forall(x=tc.Real(0, 0.3))
            def f(x, c=c):
                return tc.lt(x, c)
    """
    results = tc.check(load_paper(write(tmp_path, body)), effort="quick")
    assert [(result.name, result.sides.rhs) for result in results] == [
        ("f", "3/10"),
        ("f_2", "1/5"),
    ]


@pytest.mark.parametrize(
    "setup",
    [
        "W = np.ones(1)\nW[0] = np.random.rand() + 1\n",
        "W = np.ones(1)\ndef fill():\n    W[0] = np.random.rand() + 1\nfill()\n",
    ],
)
def test_a_constant_that_the_exact_run_could_not_finish_is_not_used(tmp_path, setup):
    body = setup + claim(returns="tc.le(x + 2, W[0])")
    [result] = tc.check(load_paper(write(tmp_path, body)), effort="quick")
    assert result.verdict == "suspicious"
    assert "W[0] = np.random.rand() + 1" in result.reason


CLAIM = """
import theorycheck as tc
paper = tc.Paper("P")
@paper.claim("L")
def late():
    import {0}
    return tc.le(0, {0}.BOUND)
"""


def test_a_helper_that_would_lose_to_an_installed_module_is_refused(tmp_path):
    (tmp_path / "statistics.py").write_text("BOUND = 1")
    (tmp_path / "notes.py").write_text(CLAIM.format("statistics"))
    with pytest.raises(tc.InputError, match=r"notes.py:6: `import statistics`.*rename"):
        load_paper(tmp_path / "notes.py")
    (tmp_path / "notes.py").write_text(CLAIM.format("math"))
    assert load_paper(tmp_path / "notes.py").claims


def test_a_helper_imported_inside_a_claim_belongs_to_its_paper(tmp_path):
    papers = []
    for bound in (1, -1):
        (tmp_path / "late_helper.py").write_text(f"BOUND = {bound}")
        (tmp_path / "notes.py").write_text(CLAIM.format("late_helper"))
        papers.append(load_paper(tmp_path / "notes.py"))
    assert papers[0].source_hash != papers[1].source_hash
    assert [tc.check(paper)[0].verdict for paper in papers] == ["survived", "refuted"]


@pytest.mark.parametrize("line", [1, 4])
def test_a_latin_1_byte_is_reported_with_its_line(tmp_path, line):
    (tmp_path / "notes.py").write_bytes(b"\n" * (line - 1) + "# H\xf6lder\n".encode("latin-1"))
    with pytest.raises(tc.InputError, match=f"notes.py:{line}: the byte 0xf6 is not UTF-8"):
        load_paper(tmp_path / "notes.py")


def test_one_claims_precision_does_not_reach_the_next():
    def vandal():
        decimal.getcontext().prec = 2
        return tc.le(0, 1)

    tc.check(tc.Paper("P").claim("L")(vandal))
    assert decimal.getcontext().prec > 2
