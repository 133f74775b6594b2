"""The judge is called directly here, with no search.

To make the two runs differ, a claim asks `current_run()`, which is None in the plain run.
"""

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.claims import witnesses
from theorycheck.decide.statements import Question


@pytest.fixture
def claim_of():
    """A claim from a function, with a domain for each keyword."""

    def declare(function, family=None, **domains):
        return tc.Paper("Notes").claim("Lemma", family=family)(tc.forall(**domains)(function))

    return declare


@pytest.fixture
def ask(claim_of):
    """A question about a function at some values, which range over [-10, 10] by default."""

    def question(function, domains=None, **values):
        usual = {name: tc.Real(-10, 10, shape=np.shape(x)) for name, x in values.items()}
        claim = claim_of(function, **usual | (domains or {}))
        return Question(claim, witnesses.read(claim.space, values))

    return question
