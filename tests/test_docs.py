"""The code in the tutorial, the reference and the README runs, and prints what they say."""

import linecache
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import theorycheck as tc
from theorycheck.bundled import BUNDLED
from theorycheck.claims.loading import load_paper

ROOT = Path(__file__).parents[1]


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def output_of(command, folder):
    program, *arguments = shlex.split(command)
    if program == "cat":
        return (folder / arguments[0]).read_text("utf-8")
    start = [sys.executable] + ["-m", program] * (program != "python")
    finished = subprocess.run(start + arguments, cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def test_the_tutorial(tmp_path):
    shutil.copy(ROOT / "examples/bandits.tex", tmp_path)
    for language, text in blocks("docs/tutorial.md"):
        if language == "python":
            with (tmp_path / "notes.py").open("a", encoding="utf-8") as notes:
                notes.write("\n\n" + text)
        for command, line in re.findall(r"^\$ (.*)\n(.*)", text, re.MULTILINE):
            assert line in output_of(command, tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        "docs/reference.md",
        "docs/quantifiers.md",
        "docs/calculus.md",
        "docs/classes.md",
        "docs/reviews.md",
        "README.md",
    ],
)
def test_claims_on_a_page_meet_their_expectations(page, tmp_path):
    source = "\n\n".join(text for language, text in blocks(page) if language == "python")
    (tmp_path / "page.py").write_text(source, "utf-8")
    results = tc.check(load_paper(tmp_path / "page.py"), effort="quick")
    assert [result.verdict for result in results] == [result.expect for result in results]


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


@pytest.mark.parametrize("name", BUNDLED)
def test_an_audits_page_agrees_with_the_reference_results(name):
    page = runpy.run_path(ROOT / "docs/audit_pages.py")["page"]
    assert (ROOT / f"docs/{name}.md").read_text("utf-8") == page(name), "run `make reference`"


def test_a_notebook(monkeypatch):
    """IPython keeps each cell's text in `linecache` and in the list `In`."""
    cells = [
        "import theorycheck as tc\npaper = tc.Paper('P')\nC = 1 / 3  # a third\n",
        "def half(x):\n    return 0.5 * x\n",
        "@paper.claim('L')\n@tc.forall(x=tc.Real(0, 1))\ndef f(x):\n    return tc.le(half(x), C)\n",
        "result = tc.check(f, effort='quick')\n",
    ]
    notebook = {"__name__": "__main__", "In": cells}
    for number, cell in enumerate(cells):
        name = f"<cell-{number}>"
        monkeypatch.setitem(linecache.cache, name, (0, None, cell.splitlines(True), name))
        exec(compile(cell, name, "exec"), notebook)
    sides = notebook["result"].sides
    assert (notebook["result"].verdict, sides.lhs, sides.rhs) == ("refuted", "1/2", "1/3")


def test_the_trusted_files_are_about_as_long_as_the_page_says():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| `([\w/]+)/(.*?) \| ([\d,]+) \|", page, re.MULTILINE)
    assert rows
    for folder, names, stated in rows:
        patterns = re.findall(r"[\w*]+\.py", names)
        files = [file for each in patterns for file in (ROOT / "theorycheck" / folder).glob(each)]
        lines = sum(len(file.read_text("utf-8").splitlines()) for file in files)
        assert lines == pytest.approx(int(stated.replace(",", "")), rel=0.1), folder
