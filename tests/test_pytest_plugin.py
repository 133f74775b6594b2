"""The plugin under whichever pytest runs this file. CI runs it under pytest 7.0 as well."""

import subprocess
import sys

import pytest

PAPER = 'import theorycheck as tc\n\npaper = tc.Paper("Squares")\n'
CLAIMS = """
@paper.claim("Lemma 1")
@tc.forall(x=tc.Real(0, 1))
def smaller(x):
    return tc.le(x * x, x)


@paper.claim("Lemma 2")
@tc.forall(x=tc.Real(0, 1))
def larger(x):
    return tc.ge(x * x, x)
"""


def run_pytest(folder, files, *arguments):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--theorycheck-effort", "quick", *arguments]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return finished.stdout + finished.stderr


def test_an_unrelated_project_is_left_alone(tmp_path):
    test = "import sys\ndef test_it():\n    assert 'theorycheck.claims' not in sys.modules\n"
    files = {"test_top.py": test, "package/__init__.py": "", "package/test_inner.py": test}
    assert "= 2 passed in" in run_pytest(tmp_path, files, "-W", "error")


@pytest.mark.parametrize("arguments", [(), ("notes.py",)])
def test_a_file_is_collected(arguments, tmp_path):
    assert "1 failed, 1 passed in" in run_pytest(tmp_path, {"notes.py": PAPER + CLAIMS}, *arguments)


@pytest.mark.parametrize("arguments", [(), ("notes",)])
def test_a_package_is_collected(arguments, tmp_path):
    lemmas = "import theorycheck as tc\nfrom . import paper\n" + CLAIMS
    files = {"notes/__init__.py": PAPER, "notes/lemmas.py": lemmas}
    output = run_pytest(tmp_path, files, *arguments)
    assert "1 failed, 1 passed in" in output
    assert "FAILED notes/lemmas.py::larger" in output
