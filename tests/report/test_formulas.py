import random
import re
import subprocess
import sys

import pytest

from theorycheck.formulas import break_up, problem_with, read, vocabulary
from theorycheck.report.typesetting import pictures_of

ACCEPTED = [
    r"\mathrm{KL}(p\|q) \ge 2\,\mathrm{TV}(p,q)^2",
    r"\begin{aligned} a &= \operatorname*{arg\,max}_x f(x) \\[2pt] &\le \tfrac12 \end{aligned}",
    r"\mathbb{1}\{x' \ne y_h''\} \lVert x \rVert_{\Sigma^{-1}} \Bigl( \frac ab \Bigr)",
    r"f = \begin{cases} 1 & \text{if $x > 0$} \\ 0 & \text{otherwise} \end{cases}",
    r"\sum_{\substack{i<j \\ k}} \binom{n}{2} \sqrt[3]{x} \xrightarrow{n} \underbrace{a}_{b}",
    r"\left. \frac{d}{dx} \right|_0 \Pr\left[ A \middle| B \right] \not\preceq {\rm d}x \pmod 2",
    r"\begin{array}{cc} 1 & 2 \\ 3 \end{array} \begin{pmatrix} \end{pmatrix} {}^a \tag{3}",
    r"$a &= b \\ &= c$",
    "x ≤ β + 1",
]


def pieces(tex):
    return [piece for line in break_up(read(tex)) for clause in line for piece in clause]


def glyphs(tex):
    """The outlines that typst draws for a formula, in order."""
    pictures = pictures_of([(piece, True) for piece in pieces(tex)])
    outlines = dict(re.findall(r'id="(\w+)" d="([^"]*)"', pictures.glyphs))
    return [outlines[name] for name in re.findall(r'href="#(\w+)"', "".join(pictures.pieces))]


@pytest.mark.parametrize("tex", ACCEPTED)
def test_common_latex_is_accepted_and_drawn(tex):
    assert problem_with(tex) is None
    assert len(glyphs(tex)) >= 4


@pytest.mark.parametrize(
    ("tex", "complaint"),
    [
        (r"\KL(p, q)", r"unknown command \KL"),
        (r"\input{secret}", r"unknown command \input"),
        (r"\frac{a}{b", "unbalanced braces"),
        (r"a}", "unbalanced braces"),
        (r"\frac{a}", "lacks an argument"),
        (r"x^", "lacks an argument"),
        (r"x^a^b", "double superscript"),
        (r"x_a_b", "double subscript"),
        (r"\left( x", r"no \right"),
        (r"x \right)", r"no \left"),
        (r"\left x \right)", "needs a delimiter"),
        (r"\begin{tikzcd} a \end{tikzcd}", "unknown environment"),
        (r"\begin{cases} a \end{matrix}", "is closed by"),
        (r"\text{all \alpha}", r"\alpha inside \text"),
        (r"95% \le x", "comment"),
        (r"for all $x$", "dollars"),
        ("\frac{a}{b}", "raw string"),
        ("\tau", "raw string"),
        ("{" * 50 + "}" * 50, "nested"),
        ("x" * 6000, "longer"),
    ],
)
def test_what_would_be_set_wrongly_is_refused(tex, complaint):
    assert complaint in problem_with(tex)


def test_scripts_and_arguments_take_one_token_as_in_tex():
    assert read(r"x^12") == [[["attach", "x", None, "1"], "2"]]
    assert read(r"\frac12a") == [[["frac", "1", "2"], "a"]]
    assert read(r"x^a_b") == read(r"x_b^a") == [[["attach", "x", "b", "a"]]]


def test_commands_draw_the_characters_that_they_name():
    assert (
        glyphs(r"\mathbb{1}") == glyphs("\N{MATHEMATICAL DOUBLE-STRUCK DIGIT ONE}") != glyphs("1")
    )
    assert glyphs(r"\lVert \epsilon \rVert \not\le") == glyphs("‖ϵ‖≰")
    assert glyphs(r"\operatorname*{max}") == glyphs(r"\max") != glyphs("max")


def test_what_means_something_to_typst_is_only_drawn():
    assert len(glyphs(r"a/b")) == 3
    assert len(glyphs(r"pi")) == 2
    assert len(glyphs(r'\text{\#panic("x")}')) == len('#panic("x")')


def test_a_formula_wraps_only_outside_brackets():
    assert len(pieces(r"a + b \le c")) == 3
    assert len(pieces(r"(a + b) |c - d| \|e + f\|_1 \bigl[g + h\bigr]")) == 1
    assert len(pieces(r"x := -1")) == 1
    assert [len(line) for line in break_up(read(r"a, \quad b \\ c"))] == [2, 1]


def test_wrapping_loses_nothing():
    tex = r"a + b \le c \text{ for all } x - 1"
    assert glyphs(tex) == glyphs("{" + tex + "}")


def test_typst_sets_whatever_the_reader_accepts():
    tables = [getattr(vocabulary, name) for name in vars(vocabulary) if name.isupper()]
    commands = sorted(word for table in tables for word in table if re.match(r"\\.", word))
    others = [*"{}{}{}^_'&()|.x1", r"\\", r"\left(", r"\right.", r"\middle|", r"\sqrt", r"\not"]
    others += [r"\substack{}", r"\begin{cases}", r"\end{cases}", r"\sum", r"\limits", r"\mathop"]
    rng = random.Random(0)
    formulas = [command + "{x}{y}" for command in commands]
    formulas += [r"\frac{1}{" * 11 + "x" + "}" * 11, r"\left(" * 11 + "x" + r"\right)^2" * 11]
    for _ in range(3000):
        words = [rng.choice(commands if rng.random() < 0.3 else others) for _ in range(5)]
        formulas.append(" ".join(words))
    accepted = [piece for tex in formulas if problem_with(tex) is None for piece in pieces(tex)]
    assert len(accepted) > 200
    assert len(pictures_of([(piece, True) for piece in accepted]).pieces) == len(accepted)


def test_checking_a_formula_loads_no_typesetter():
    code = "import sys, theorycheck.formulas; print({'typst', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
