"""The examples of docs/momle.md and docs/studies.md run, and do what they say."""

import re
from pathlib import Path

from theorycheck.claims.loading import load_paper
from theorycheck.runs.studies import run_study

DOCS = Path(__file__).parents[3] / "docs"


def code_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL))


def test_the_momle_page():
    names = {}
    exec(code_of("momle.md"), names)
    assert names["history"].policies[-1] == 1
    assert names["result"].report.approximate


def test_a_users_learner_in_a_study_of_its_own(tmp_path):
    (tmp_path / "mine.py").write_text(code_of("studies.md"))
    (study,) = load_paper(tmp_path / "mine.py").studies
    assert run_study(study).outcome == "consistent"
