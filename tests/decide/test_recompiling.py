"""A claim from a paper's file is declared again by the file's exact copy."""

import math
import string
from dataclasses import replace

import theorycheck as tc
from theorycheck.arithmetic import exact, exact_mode
from theorycheck.claims.loading import load_paper
from theorycheck.decide.exact_run import stated_exactly
from theorycheck.decide.judge import certify
from theorycheck.decide.recompiling import UsersState, recompiled
from theorycheck.decide.statements import Question
from theorycheck.decide.verify import verify_claim
from theorycheck.results import ClaimResult, Sides

LOOP = """
import theorycheck as tc
paper = tc.Paper("Notes")
paper.claim("First")(lambda: tc.le(0, 1))
for bound in (1 / 3, 2 / 3):
    @paper.claim("Lemma")
    def lemma(bound=bound):
        return tc.le(1, bound)
"""


def written(folder, **files):
    folder.mkdir()
    for name, source in files.items():
        (folder / f"{name}.py").write_text(source)
    return load_paper(folder / "notes.py")


def test_claims_made_in_a_loop_each_get_their_own_exact_constants(tmp_path):
    _, *claims = written(tmp_path / "a", notes=LOOP).claims
    assert [certify(Question(claim, {})).sides().rhs for claim in claims] == ["1/3", "2/3"]
    derived = claims[1].derive(lambda claim: replace(claim, label="Corollary"))
    assert certify(Question(derived, {})).sides().rhs == "2/3"


def test_a_claim_is_not_mistaken_for_another_if_the_copy_declares_fewer(tmp_path):
    source = LOOP.replace("(1 / 3, 2 / 3)", "(0, 2)[0.1 + 0.2 == 0.3 :]")
    _, *claims = written(tmp_path / "a", notes=source).claims
    assert [certify(Question(claim, {})).status for claim in claims] == ["violated", "holds"]


def test_a_witness_is_checked_with_its_own_papers_helpers(tmp_path):
    source = """
import theorycheck as tc
import bounds
paper = tc.Paper("Notes")
@paper.claim("Lemma")
def lemma():
    import bounds
    return tc.le(1, bounds.BOUND)
"""
    first = written(tmp_path / "a", notes=source, bounds="BOUND = 0")
    written(tmp_path / "b", notes=source, bounds="BOUND = 2")
    sides = Sides(relation="<=", lhs="1", rhs="0")
    result = ClaimResult(name="lemma", label="Lemma", verdict="refuted", witness={}, sides=sides)
    assert verify_claim(first.claims[0], result) is None


def test_an_installed_module_that_declares_a_claim_is_not_run_again(ask):
    claim = replace(ask(lambda: tc.le(1, 0)).claim, home=dict(vars(string)))
    assert certify(Question(claim, {})).status == "violated"


def test_a_bound_that_is_a_function_is_computed_exactly():
    def lemma(n, x):
        return tc.le(x, 0)

    # In floats 0.07 * 100 is above 7.
    domain = tc.Real(1, lambda n: math.ceil(0.07 * n))
    claim = tc.Paper("P").claim("L")(tc.forall(n=tc.Size(100, 200), x=domain)(lemma))
    statuses = [certify(Question(claim, {"n": 100, "x": exact(x)})).status for x in (7, 8)]
    assert statuses == ["violated", "unknown"]


def test_a_class_keeps_its_own_way_to_build_a_member():
    variables = {"d": tc.Size(1, 2), "f": tc.Convex("d")}
    claim = tc.Paper("P").claim("L")(tc.forall(**variables)(lambda f: tc.le(f.minimum, 0)))
    assert recompiled(claim).space.variables["f"] is claim.space.variables["f"]


def test_the_users_modules_are_run_again_once_after_an_inner_search(tmp_path):
    claim = written(tmp_path / "a", notes=LOOP).claims[0]
    first = recompiled(claim)
    UsersState.may_hold_findings = True
    with exact_mode():
        stated_exactly(Question(claim, {}))
    certify(Question(claim, {}))
    second = recompiled(claim)
    certify(Question(claim, {}))
    assert first is not second is recompiled(claim)
