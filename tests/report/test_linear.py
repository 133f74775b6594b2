"""Formulas for a terminal."""

import pytest

from theorycheck.formulas import in_one_line


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"\lambda_0 \le C^2", "λ₀≤C²"),
        (r"\sqrt{S} A", "√S A"),
        (r"\sqrt{SA}", "√(SA)"),
        (r"d_E T", "d_E T"),
        (r"2^{H+2}", "2^(H+2)"),
        (r"x_i^n", "x_i^n"),
        (r"\frac{a+b}{2} c", "((a+b)/2)c"),
        (r"O(\log n)", "O(log n)"),
        (r"\mathrm{KL}(p_t, q)", "KL(p_t,q)"),
    ],
)
def test_a_formula_in_one_line(tex, line):
    assert in_one_line(tex) == line


@pytest.mark.parametrize("tex", [r"\begin{pmatrix} a & b \end{pmatrix}", r"\unknown", "{"])
def test_what_a_line_cannot_show_stays_latex(tex):
    assert in_one_line(tex) == f"${tex}$"
