"""What a study's function must return."""

import pytest

import theorycheck as tc
from theorycheck.errors import InputError
from theorycheck.runs.studies import run_study


def test_a_study_that_returns_no_plan_is_told_what_to_return():
    paper = tc.Paper("P")
    paper.study("Theorem 1", name="rate")(lambda effort: [1.0, 2.0])
    with pytest.raises(InputError, match=r"returns a plan, such as repeat.*not a list"):
        run_study(paper.studies[0])
