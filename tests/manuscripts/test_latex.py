"""LaTeX papers. The expected numbers are those that pdfLaTeX prints for the same documents."""

import pytest

from theorycheck.formulas import problem_with
from theorycheck.manuscripts import read_manuscript
from theorycheck.manuscripts.formula import formula_of

AMS = r"""
\usepackage{amsmath,amssymb,amsthm}
\newtheorem{theorem}{Theorem}[section]
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{claim}[theorem]{Claim}
\newtheorem{remark}[theorem]{Remark}
\newtheorem{assumption}{Assumption}
"""


@pytest.fixture
def read(tmp_path):
    def read(body, preamble=AMS, kind="{article}", files=None):
        for name, text in (files or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        main = rf"\documentclass{kind}" + f"\n{preamble}\n\\begin{{document}}\n{body}\n"
        (tmp_path / "main.tex").write_text(main + "\\end{document}\n", "utf-8")
        return read_manuscript(tmp_path / "main.tex")

    return read


def labels(manuscript):
    return [each.label for each in manuscript.statements]


def uses(manuscript):
    return {each.label: each.uses for each in manuscript.statements if each.uses}


def stated(*names):
    return "\n".join(rf"\begin{{{n}}}\label{{{n}{i}}} So. \end{{{n}}}" for i, n in enumerate(names))


def test_shared_counters_sections_and_the_appendix(read):
    body = rf"""\section{{One}} {stated("lemma", "remark", "theorem", "assumption")}
    \section*{{Aside}} \begin{{lemma}} So. \end{{lemma}}
    \section{{Two}} \begin{{lemma}} So. \end{{lemma}}
    \begin{{appendix}} \section{{More}} \section{{Last}} \begin{{lemma}} So. \end{{lemma}}
    \end{{appendix}}"""
    assert labels(read(body)) == [
        "Lemma 1.1", "Theorem 1.3", "Assumption 1", "Lemma 1.4", "Lemma 2.1", "Lemma B.1",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "preamble", "expected"),
    [
        ("{llncs}", "", ["Lemma 1", "Theorem 1", "Lemma 2"]),
        ("[envcountsame]{llncs}", "", ["Lemma 1", "Theorem 2", "Lemma 3"]),
        ("[envcountsect]{llncs}", "", ["Lemma 1.1", "Theorem 1.1", "Lemma 1.2"]),
        ("{jmlr}", "", ["Lemma 1", "Theorem 2", "Lemma 3"]),
        ("[anon]{colt2024}", "", ["Lemma 1", "Theorem 2", "Lemma 3"]),
        ("{article}", r"\usepackage{jmlr2e}", ["Lemma 1", "Theorem 2", "Lemma 3"]),
        (
            "{article}",
            r"\usepackage{amsthm,thmtools}\declaretheorem[numberwithin=section]{theorem}"
            r"\declaretheorem[name=Lemma, sibling=theorem]{lemma}",
            ["Lemma 1.1", "Theorem 1.2", "Lemma 1.3"],
        ),
        (
            "{article}",
            r"\usepackage{aliascnt}\newtheorem{theorem}{Theorem}\newaliascnt{lemma}{theorem}"
            r"\newtheorem{lemma}[lemma]{Lemma}\aliascntresetthe{lemma}",
            ["Lemma 1", "Theorem 2", "Lemma 3"],
        ),
        (
            "{article}",
            r"\usepackage{amsmath}\newtheorem{theorem}{Theorem}\newtheorem{lemma}{Lemma}"
            r"\numberwithin{lemma}{section}\renewcommand{\thetheorem}{S\Roman{theorem}}"
            r"\renewcommand{\thetheorem}{S\arabic{theorem}}\setcounter{theorem}{4}",
            ["Lemma 1.1", "Theorem S5", "Lemma 1.2"],
        ),
    ],
)
def test_classes_and_declarations(read, kind, preamble, expected):
    manuscript = read(r"\section{One}" + stated("lemma", "theorem", "lemma"), preamble, kind)
    assert (labels(manuscript), manuscript.doubts) == (expected, [])


@pytest.mark.parametrize(("option", "label"), [("[within]", "Lemma 1.1"), ("", "Lemma 1")])
def test_a_style_file_with_an_option(read, option, label):
    style = r"""\newif\if@within \DeclareOption{within}{\@withintrue} \ProcessOptions\relax
    \if@within \newtheorem{lem}{Lemma}[section] \else \newtheorem{lem}{Lemma} \fi
    \renewcommand\section{\@startsection{section}{1}{0pt}{1ex}{1ex}{\bfseries}}"""
    preamble = rf"\usepackage{option}{{own}}"
    found = read(r"\section{One}" + stated("lem"), preamble, files={"own.sty": style})
    assert labels(found) == [label]


def test_an_unknown_class_is_a_doubt(read):
    manuscript = read(stated("lemma", "lemma"), "", "{journal}")
    assert labels(manuscript) == ["Lemma 1", "Lemma 2"]
    assert "No file declares lemma" in manuscript.doubts[0]


def test_what_is_not_printed_is_not_counted(read):
    lemma = r"\begin{lemma} Hidden. \end{lemma}"
    preamble = AMS + r"\usepackage{comment}\newif\iflong\longfalse\newcommand{\cut}[1]{}"
    body = rf"""\section{{One}} 50\% % {lemma}
\iffalse $a \iff b$ \ifx a b \fi {lemma} \fi \iflong {lemma} \else \fi \cut{{{lemma}}}
\begin{{comment}}
{lemma}
\end{{comment}}
\begin{{verbatim}}{lemma}\end{{verbatim}} \verb|\iffalse|
\begin{{lemma}} Shown. \end{{lemma}} \end{{document}} {lemma}"""
    assert [(s.label, s.text) for s in read(body, preamble).statements] == [("Lemma 1.1", "Shown.")]


def test_restated_results_and_distant_proofs(read):
    preamble = AMS + r"\usepackage{thmtools,thm-restate,cleveref}"
    body = r"""\section{One}
    \begin{restatable}[Main]{theorem}{mainthm}\label{main} It holds. \end{restatable}
    \begin{lemma}\label{a} So. \end{lemma} \begin{lemma}\label{b} So. \end{lemma}
    \begin{lemma}\label{c} So. \end{lemma} \begin{lemma}\label{d} So. \end{lemma}
    \appendix \section{Proofs}
    \mainthm* \begin{proof} By \cref{a,b}. \end{proof}
    \begin{proof}[Proof of \Cref{a}, given Lemma~\ref{c}] Clear. \end{proof}
    \subsection{Proof of Lemma \ref{b}} We use Lemma~\ref{d}.
    \subsection{Discussion} Compare Lemma~\ref{a}.

    \noindent\textbf{Proof of Lemma~\ref{c}.} By Lemma~\ref{d}. \qed

    Unlike Theorem~\ref{main}.
    {\renewcommand{\thetheorem}{\ref{d}} \begin{lemma} So. \end{lemma}}
    \addtocounter{theorem}{-1} \begin{proof} By \cref{last}. \end{proof}
    \begin{lemma}\label{last} So. \end{lemma}"""
    manuscript = read(body, preamble)
    assert (manuscript.statements[0].name, manuscript.statements[0].text) == ("Main", "It holds.")
    assert uses(manuscript) == {
        "Theorem 1.1": ["Lemma 1.2", "Lemma 1.3"],
        "Lemma 1.2": ["Lemma 1.4"],
        "Lemma 1.3": ["Lemma 1.5"],
        "Lemma 1.4": ["Lemma 1.5"],
        "Lemma 1.5": ["Lemma A.1"],
    }
    assert len(manuscript.statements) == 6


def test_sections_that_only_hint_at_their_result(read):
    body = r"""\section{One} \begin{lemma}\label{a} So. \end{lemma} \begin{lemma}\label{b} So.
    \end{lemma} \begin{theorem} So. \end{theorem} \section{Proof of the main theorem} By \ref{b}.
    \section{Lemma \ref{b}} \begin{proof} By \ref{a}. \end{proof}
    \section{Other matters} \begin{proof} By \ref{b}. \end{proof} \begin{lemma}\label{c} So.
    \end{lemma} \section{Analysis} We now prove Lemma~\ref{c}. \subsection{Steps} By \ref{a}."""
    assert uses(read(body)) == {
        "Lemma 1.2": ["Lemma 1.1"],
        "Theorem 1.3": ["Lemma 1.2"],
        "Lemma 4.1": ["Lemma 1.1"],
    }


def test_ways_to_cite(read):
    preamble = AMS.replace("[section]", "") + r"\newcommand{\lem}[1]{Lemma~\ref{lem:#1}}"
    body = r"""\begin{equation}\label{free} x \end{equation}
    \begin{lemma} \begin{align} a \nonumber \\ b \label{inner} \end{align} \end{lemma}
    \begin{lemma}\label{lem:two} With \eqref{inner} in Figure~\ref{f}. \end{lemma}
    \begin{figure} \caption{A plot.} \label{f} \end{figure}
    \begin{lemma} So. \end{lemma}
    \begin{assumption}\begin{enumerate}\item\label{item} So.\end{enumerate}\end{assumption}
    \begin{theorem} So. \end{theorem} \begin{remark} Hm. \end{remark}
    \begin{proof} By \eqref{free}, \eqref{inner}, \ref{item}, Lemma 3 in \cite{x} and
    \cite[Lemma 3]{x}, \begin{align} a \tag{by \lem{two}} \end{align} \end{proof}"""
    manuscript = read(body, preamble)
    assert uses(manuscript) == {"Theorem 4": ["Lemma 1", "Lemma 2", "Assumption 1"]}
    assert manuscript.statements[1].text == "With (2) in Figure 1."


def test_results_inside_a_proof(read):
    body = r"""\section{One} \begin{lemma}\label{a} So. \end{lemma}
    \begin{lemma}\label{b} So. \end{lemma} \begin{theorem} So. \end{theorem}
    \begin{proof} \begin{claim} So. \end{claim} \begin{proof} By \ref{a}. \end{proof}
    \begin{lemma} So. \end{lemma} \begin{proof} By \ref{b}. \end{proof} \end{proof}"""
    manuscript = read(body)
    assert uses(manuscript) == {
        "Theorem 1.3": ["Lemma 1.1", "Lemma 1.5"],
        "Lemma 1.5": ["Lemma 1.2"],
    }
    assert manuscript.left_out == ["Claim 1.4"]


def test_files_and_places(read, tmp_path):
    files = {"parts/a.tex": "\n\n" + stated("lemma") + r"\input parts/b", "parts/b.tex": "Text"}
    manuscript = read(r"\section{One}\include{parts/a}", files=files)
    assert [(s.label, s.place, s.page) for s in manuscript.statements] == [
        ("Lemma 1.1", "parts/a.tex:3", None)
    ]
    assert read_manuscript(tmp_path).statements == manuscript.statements


def test_macros_and_wording(read):
    preamble = (
        AMS
        + r"""\usepackage{mathtools} \title{On \emph{norms}\thanks{A grant.}}
    \newcommand{\R}{\mathbb{R}} \DeclarePairedDelimiter{\norm}{\lVert}{\rVert}
    \DeclareMathOperator{\tr}{tr} \newcommand{\E}[2][x]{E_{#1}[#2]} \newcommand{\unused}{u}
    \let\oldphi\phi \renewcommand{\phi}{\hat\oldphi}
    \def\each#1{\ifx\each#1\else\expandafter\def\csname c#1\endcsname{\mathcal{#1}}%
    \expandafter\each\fi} \each AB\each"""
    )
    body = r"""\section{One} \begin{lemma}[H\"older--type] Let $x \in \R^d$ be
    ``small''.\footnote{No.}
    \begin{equation}\label{e} \norm*{x} \le \tr \cB + \E{\phi}. \end{equation} \end{lemma}"""
    manuscript = read(body, preamble)
    (lemma,) = manuscript.statements
    formula = r"\left\lVert x\right\rVert \le \operatorname{tr} \mathcal{B} + E_{x}[\hat\phi]"
    assert (manuscript.title, lemma.name) == ("On norms", "Hölder\u2013type")
    assert lemma.text == f"Let $x \\in \\mathbb{{R}}^d$ be “small”.\n\n$${formula}.$$"
    assert formula_of(lemma.text) == formula
    assert manuscript.macros == {
        r"\E": "E_{x}[#1]",
        r"\R": r"\mathbb{R}",
        r"\cB": r"\mathcal{B}",
        r"\norm": r"\left\lVert#1\right\rVert",
        r"\oldphi": r"\phi",
        r"\tr": r"\operatorname{tr}",
    }


@pytest.mark.parametrize(
    ("statement", "formula"),
    [
        ("Let $a > 0$. Then $b$ is 50% more.", r"\text{Then } b \text{ is 50\% more.}"),
        ("Both\n\n$$a = b,$$\n\nand\n\n$${c \\over d} . \\quad (3)$$", r"a = b \\ {c \over d}"),
        (r"$$\left\{ a \right.$$", r"\left\{ a \right."),
        ("$$\\unheardof{a}$$", None),
        ("Words alone.", None),
    ],
)
def test_the_formula_typesets_or_there_is_none(statement, formula):
    assert formula_of(statement) == formula
    assert not (formula and problem_with(formula))


@pytest.mark.parametrize(
    ("between", "owner"),
    [
        (
            r"We are ready to prove our main result, \cref{t}. \begin{proof}",
            "Theorem 1.1",
        ),
        (r"We now turn to the proof of \cref{t}. \begin{proof}", "Theorem 1.1"),
        (r"\begin{laterproof}{Theorem~\ref{t}}", "Theorem 1.1"),
        (r"\section{Proof of the upper bound (Theorem \ref{t})} \begin{proof}", "Theorem 1.1"),
        (r"We use this to prove Theorem~\ref{t}. \begin{proof}", "Lemma 1.3"),
        (r"Now we could prove \cref{t}. But the lemma comes first. \begin{proof}", "Lemma 1.3"),
    ],
)
def test_the_words_before_a_proof_may_name_what_it_proves(read, between, owner):
    body = r"""\section{One} \begin{theorem}\label{t} So. \end{theorem}
    \begin{lemma}\label{a} So. \end{lemma} \begin{lemma} So. \end{lemma} """
    later = r"\newenvironment{laterproof}[1]{\trivlist\item[\hskip\labelsep{\bf Proof of #1.}]}{}"
    ending = r"\end{laterproof}" if "laterproof" in between else r"\end{proof}"
    manuscript = read(body + between + r" By \ref{a}. " + ending, AMS + later)
    assert uses(manuscript) == {owner: ["Lemma 1.2"]}


@pytest.mark.parametrize(
    ("package", "written", "formula"),
    [
        ("braket", r"$\Set{x | x > 0}$", r"\left\{x | x > 0\right\}"),
        ("breqn", r"$a \hiderel{=} b \condition{if so}$", r"a = b ,\quad\text{if so}"),
        ("colonequals", r"$a \colonequals b$", r"a \coloneqq b"),
        ("acronym", r"\acp{MDP} $M$", r"\text{MDPs } M"),
        ("amsmath", r"$a,\enskip b$", r"a,\; b"),
        ("amsmath", r"$\texttt{\textsc{Next}}(v)$", r"\textsc{Next}(v)"),
    ],
)
def test_the_notation_of_a_package(read, package, written, formula):
    body = rf"\section{{One}} \begin{{lemma}} {written} \end{{lemma}}"
    (lemma,) = read(body, AMS + rf"\usepackage{{{package}}}").statements
    assert formula_of(lemma.text) == formula
