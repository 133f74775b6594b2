"""A paper's own LaTeX macros."""

import pytest
from click.testing import CliRunner

import theorycheck as tc
from theorycheck.cli import main
from theorycheck.formulas import TexError
from theorycheck.formulas.macros import expand

MACROS = {
    r"\R": r"\mathbb{R}",
    r"\ip": r"\langle#1,#2\rangle",
    r"\sq": r"\ip{#1}{#1}",
    r"\e": r"\ell",
}


@pytest.mark.parametrize(
    ("tex", "expanded"),
    [
        (r"\R^d \Rightarrow \\R", r"\mathbb{R}^d \Rightarrow \\R"),
        (r"\ip xy z", r"\langle x,y\rangle z"),
        (r"\sq{\e_{1}}x", r"\langle\ell_{1},\ell_{1}\rangle x"),
    ],
)
def test_expansion(tex, expanded):
    assert expand(tex, MACROS) == expanded


@pytest.mark.parametrize("body", [r"\a", r"\a\a", r"x" * 999 + r"\a"])
def test_a_macro_that_never_ends_is_refused(body):
    with pytest.raises(TexError, match="never ends"):
        expand(r"\a", {r"\a": body})


def test_formulas_and_docstrings_are_written_out():
    paper = tc.Paper("Test", macros={"trans": r"\top"}, conventions=r"$A^\trans$, not \trans")

    @paper.claim("Test", tex=r"x^\trans x")
    def square():
        r"""About $x^\trans$."""

    assert (square.tex, square.description) == (r"x^\top x", r"About $x^\top$.")
    assert paper.conventions == r"$A^\top$, not \trans"


def test_a_claim_with_an_unknown_macro_is_still_checked(tmp_path):
    (file := tmp_path / "claims.py").write_text(
        "import theorycheck as tc\n"
        "paper = tc.Paper('Test')\n"
        "@paper.claim('Lemma 1', tex=r'x^\\trans x')\n"
        "def one():\n"
        "    return tc.le(0, 1)\n"
    )
    finished = CliRunner().invoke(main, ["check", str(file), "--out", str(tmp_path / "out")])
    assert finished.exit_code == 0, finished.output
    assert "claims.py:3: its formula is shown as source: unknown command \\trans" in finished.output
    assert "x^\\trans x" in (tmp_path / "out/claims/report.html").read_text("utf-8")
