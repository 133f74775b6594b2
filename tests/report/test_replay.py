"""From a paper's file to its report, and back through the command and the script that it gives."""

import html
import json
import re
import shlex
import subprocess
import sys

PAPER = """
import theorycheck as tc

paper = tc.Paper("Squares")

@paper.claim("Lemma 1", tex=r"x^2 \\le x", expect="refuted")
@tc.forall(x=tc.Real(0, 2))
def square(x):
    return tc.le(x * x, x)

@paper.claim("Lemma 2", uses=["Lemma 1"])
def square_of_a_half():
    return tc.le(1 / 4, 1 / 2)
"""


def test_an_author_can_reproduce_a_refutation(tmp_path):
    def run(*words, folder=tmp_path):
        done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def claims(out):
        return json.loads((tmp_path / out / "my notes/results.json").read_text())["claims"]

    (tmp_path / "my notes.py").write_text(PAPER)
    run("-m", "theorycheck", "check", "my notes.py", "--effort", "quick", "--seed", "3", "--jobs=1")
    folder = tmp_path / "reports/my notes"
    page = html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    assert "1 is refuted as printed and 1 merely depends on something refuted" in page
    assert str(tmp_path) not in page

    command = re.search(r"<pre>(theorycheck check .*)</pre>", page)[1]
    run("-m", *shlex.split(command), "--no-report")
    assert claims("replay") == claims("reports")[:1]

    script = re.search(r"python (scripts/\S+\.py)", page)[1]
    assert claims("replay")[0]["sides"]["lhs"] in run("-I", "-S", script, folder=folder)
