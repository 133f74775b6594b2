"""The review: its causes, their order, and what each paragraph may say."""

import json
import re

import msgspec
import numpy as np
import pytest

from theorycheck.cli._findings import print_findings
from theorycheck.findings import Review
from theorycheck.findings.standing import Audit, Standing
from theorycheck.findings.words import labels_in_words, plain, sentence
from theorycheck.report.markdown import referee_note
from theorycheck.results import DeclaredCause, Example, Limit, Note, Sides, Trials
from theorycheck.runs.files import read_results


def note(results):
    return referee_note(Review(results))


def causes(results):
    return [(cause.title, cause.weight) for cause in Review(results).causes]


def paragraph(results):
    return plain(Review(results).paragraph(results.claims[0]))


def sides(lhs, relation, rhs):
    return Sides(relation=relation, lhs=lhs, rhs=rhs)


def declared(title, weight, *names, **fields):
    rests_on = dict.fromkeys(names, "refuted")
    return DeclaredCause(title=title, weight=weight, claims=[*names], rests_on=rests_on, **fields)


def test_a_derived_cause_is_a_refuted_result_with_no_refuted_premise(claim, results):
    paper = results(
        claim("Lemma 1", "refuted"),
        claim("Lemma 2", "refuted"),
        claim("Lemma 3", "refuted", uses=["Lemma 2"], witness={"x": "7/4"}),
        claim("Lemma 4", "suspicious"),
        claim("Theorem 1", uses=["Lemma 3"]),
    )
    assert causes(paper) == [("Lemma 2", "breaks"), ("Lemma 1", "repair"), ("Lemma 4", "doubt")]
    said = note(paper)
    assert "Theorem 1 survived, but its proof uses what is refuted in Lemmas 2 and 3." in said
    assert "Lemma 3 and Theorem 1 depend on this." in said
    assert "Lemma 3 is refuted as printed: at $x$ = 7/4" in said


def test_a_cycle_of_refutations_is_one_cause(claim, results):
    paper = results(claim("A", "refuted", uses=["B"]), claim("B", "refuted", uses=["A"]))
    assert causes(paper) == [("A", "repair")]


def test_named_main_results_replace_the_theorems(claim, results):
    claims = claim("Theorem 1", "refuted"), claim("Lemma 9", "refuted")
    assert causes(results(*claims))[0] == ("Theorem 1", "breaks")
    assert causes(results(*claims, main_results=["Lemma 9"]))[0] == ("Lemma 9", "breaks")


@pytest.mark.parametrize(
    ("printed", "repaired", "weight"),
    [
        (r"2 \log x \le y", r"\log x \le y", "minor"),
        (r"x \le \tfrac12 y", r"x \le 3.5\, y", "minor"),
        (r"x \le d^4", r"x \le d^6", "breaks"),
        (r"x \le d^{1/2}", r"x \le d^{3/2}", "breaks"),
        (r"x \le \beta_1", r"x \le \beta_2", "breaks"),
        (r"x \le y", r"x \le y + 1", "breaks"),
        (r"x \le y", r"x \le H y", "breaks"),
        (r"x \le y", r"x \le y", "breaks"),
    ],
)
def test_only_a_changed_factor_makes_a_fault_minor(claim, results, printed, repaired, weight):
    repair = claim("Lemma 1", name="repair", reading="repaired", tex=repaired)
    theorem = claim("Theorem 1", uses=["Lemma 1"])
    paper = results(claim("Lemma 1", "refuted", tex=printed), repair, theorem)
    assert causes(paper) == [("Lemma 1", weight)]


@pytest.mark.parametrize(
    ("bound", "verdict", "weight"),
    [
        ("2 * x", "survived", "minor"),
        ("2 * x", "refuted", "repair"),
        ("x**2", "survived", "repair"),
        ("x + 2", "survived", "repair"),
    ],
)
def test_without_formulas_the_code_is_compared(claim, results, bound, verdict, weight):
    source = "def {}(x):\n    return tc.le(x**3, {})\n"
    repair = claim("A", verdict, name="b", reading="repaired", source=source.format("b", bound))
    paper = results(claim("A", "refuted", source=source.format("a", "x")), repair)
    assert causes(paper) == [("A", weight)]


def test_a_wrong_constant_does_not_hide_a_fault_that_uses_it(claim, results):
    paper = results(
        claim("Lemma 1", "refuted", tex="2 x < y"),
        claim("Lemma 1", name="repair", reading="repaired", tex="x < y"),
        claim("Theorem 1", "refuted", uses=["Lemma 1"]),
    )
    assert causes(paper) == [("Theorem 1", "breaks"), ("Lemma 1", "minor")]
    assert "**Minor points.** Lemma 1 is refuted as printed: at $x$ = 3/2" in note(paper)


def test_declared_causes_come_by_weight_and_leave_the_rest_to_be_derived(claim, results):
    claims = [claim(label, "refuted") for label in "ABCD"]
    plea = claim("B", "refuted", name="plea", reading="best plea")
    given = [declared("Small", "minor", "a"), declared("Grave", "breaks", "b", "c", text="Why.")]
    paper = results(*claims, plea, causes=given)
    assert causes(paper) == [("Grave", "breaks"), ("D", "repair"), ("Small", "minor")]
    assert "**Grave.** Why. B is refuted as printed: on the counterexample" in note(paper)
    assert "Also refuted as printed: C." in note(paper)


@pytest.mark.parametrize("verdict", ["survived", "suspicious", "error", None])
def test_declared_words_lapse_with_any_of_their_verdicts(claim, results, verdict):
    others = [claim("B", verdict)] if verdict else []
    cause = declared("Title", "breaks", "a", "b", text="Story.")
    paper = results(claim("A", "refuted"), *others, causes=[cause])
    assert not re.search("Title|Story", note(paper))
    assert "A is refuted as printed." in note(paper)
    assert len(Review(paper).lapses) == bool(verdict)


@pytest.mark.parametrize(("verdict", "is_shown"), [("survived", True), ("refuted", False)])
def test_a_declared_repair_lapses_alone(claim, results, verdict, is_shown):
    cause = declared("Title", "repair", "a", repair="add one", repairs=["mended"])
    repair = claim("A", verdict, name="mended", reading="repaired")
    said = note(results(claim("A", "refuted"), repair, causes=[cause]))
    assert ("Title" in said, "add one" in said) == (True, is_shown)


def test_every_number_belongs_to_the_witness(claim, results):
    worst = Example(witness={"x": "7/9"}, sides=sides("112", "<=", "1"))
    shown = sides("1/100", "<=", "1/5000")
    said = paragraph(results(claim("A", "refuted", sides=shown, worst=worst, best_constant=112)))
    assert "1/100 ≤ 1/5000, a miss by a factor of 50." in said
    assert "misses by more" in said
    assert not re.search("112|7/9", said)


@pytest.mark.parametrize(
    ("shown", "margin"),
    [
        (sides("1003/1000", "<=", "1"), "a miss of 0.3%."),
        (sides("1", ">=", "3"), "a miss by a factor of 3."),
        (sides("1e400", "<=", "1"), "a miss by a factor of 10⁴⁰⁰."),
        (sides("1", "<=", "0"), "which no constant factor mends."),
        (sides("-1", "<=", "-2"), "\N{MINUS SIGN}2."),
        (sides("1", "<", "1"), "1 < 1."),
        (sides("1", "==", "2"), "1 = 2."),
    ],
)
def test_the_margin(claim, results, shown, margin):
    assert paragraph(results(claim("A", "refuted", sides=shown))).endswith(margin)


def test_a_family_and_a_test_have_their_own_margins(claim, results):
    limit = Limit(ratio="k", ratio_tex="k", instance={"x": "1/k"}, k=8)
    said = paragraph(results(claim("A", "refuted", limit=limit, evidence="limit")))
    assert "family with $x$ = 1/k" in said
    assert "a miss" not in said
    first = sides("1", "<=", "0")
    trials = Trials(
        seed=0, count=9, failures=[1, 2], allowed="1/99", p_value=1e-7, first_failure=first
    )
    said = paragraph(results(claim("A", "refuted", trials=trials, evidence="statistical")))
    assert "2 of 9 fresh trials, where it allows a failure probability of 1/99" in said


def test_variables_are_written_as_the_paper_writes_them(claim, results):
    witness = dict.fromkeys(["b1", "b2", "lam", "delta", "x_0", "steps"], "1")
    own = {"b1": r"\beta_1", "b2": "β₂"}
    paper = results(
        claim("A", "refuted", witness=witness, symbols=own), symbols={"b1": "b", "lam": r"\lambda"}
    )
    expected = r"$\beta_1$ = 1, β₂ = 1, $\lambda$ = 1, $\delta$ = 1, $x_{0}$ = 1, `steps` = 1."
    assert expected in note(paper)


def test_a_paragraph_keeps_the_caveats_of_its_docstring(claim, results):
    said = paragraph(results(claim("A", "refuted", description="It holds\n\nOnly for odd n.")))
    assert "Claim: It holds. Take" in said
    assert said.endswith("Remarks: Only for odd n.")


def test_a_claim_without_words_is_given_as_its_code(claim, results):
    source = "def a(x):\n    return tc.le(x**2, x)\n"
    assert "`tc.le(x ** 2, x)`" in note(results(claim("A", "refuted", source=source)))


def test_the_note_has_no_table_and_says_each_general_thing_once(sample):
    sample.transcribed_by = "a language model"
    said = note(sample)
    assert "|" not in said
    assert "expect" not in said
    for words in ["Norms are $", "not a proof", "by a language model", "reached no verdict"]:
        assert said.count(words) == 1


def test_many_faults_still_make_one_page_that_names_them_all(claim, results):
    said = note(results(*(claim(f"Lemma {n}", "refuted") for n in range(1, 61))))
    assert len(said.split()) <= 800
    assert all(re.search(rf"\b{n}\b", said) for n in range(1, 61))


def test_a_reading_is_quoted_and_is_not_the_printed_one(claim, results):
    paper = results(claim("Theorem 1", "refuted", reading="as printed, with unit constants"))
    assert "refuted as printed" not in note(paper)
    assert "refuted only under the reading “as printed, with unit constants”" in note(paper)


def test_results_stored_without_the_new_fields_open(claim, results, tmp_path):
    readings = ["As printed.", "as printed, C = 1", "Best plea: any C", "pleasant", "repaired"]
    claims = [{"name": r, "label": "A", "reading": r, "verdict": "refuted"} for r in readings]
    stored = {"format": 1, "paper": "p", "title": "T", "claims": claims, "studies": []}
    (tmp_path / "results.json").write_text(json.dumps(stored), "utf-8")
    opened = read_results(tmp_path / "results.json")
    kinds = [each.reading_kind for each in opened.claims]
    assert kinds == ["printed", "qualified", "plea", "other", "repaired"]
    assert "is not recorded" in note(opened)
    assert msgspec.to_builtins(opened)["claims"][1]["reading_kind"] == "qualified"


@pytest.mark.parametrize(
    ("weights", "said"),
    [
        (["minor"], "has a minor slip in a proof step"),
        (["repair"], "has a refuted proof step"),
        (["minor", "repair"], "has a refuted proof step"),
    ],
)
def test_the_headline_calls_a_step_minor_only_if_every_fault_is(claim, results, weights, said):
    steps = [claim(f"Theorem 1 ({weight})", "refuted", scope="step") for weight in weights]
    named = [declared("A slip", w, step.name) for w, step in zip(weights, steps, strict=True)]
    paper = results(claim("Theorem 1"), *steps, causes=named)
    assert plain(Review(paper).standing) == f"Theorem 1 {said}, though its statement survived."


def test_a_wrong_constant_in_a_step_does_not_hide_a_doubt_about_the_statement(claim, results):
    paper = results(
        claim("Theorem 1", "refuted", scope="step", tex=r"x \le 2 y", name="step"),
        claim("Theorem 1", scope="step", reading="repaired", tex=r"x \le 3 y", name="mended"),
        claim("Theorem 1", "suspicious", name="statement"),
    )
    assert causes(paper) == [("Theorem 1", "doubt"), ("Theorem 1", "minor")]
    assert "Theorem 1 has a refuted proof step, and its statement is in doubt." in note(paper)
    assert "That version of a proof step survived." in note(paper)


def test_a_part_that_is_used_alone_has_its_own_box(claim, results):
    paper = results(
        claim("A (size)", "refuted"),
        claim("B", uses=["A (meaning)"]),
        notes=[Note(label="A (meaning)", text="")],
    )
    audit = Audit(paper)
    assert audit.arrows == [("A (meaning)", "B"), ("A (meaning)", "A")]
    assert audit.boxes["A (meaning)"].standing is Standing.NOTE
    assert audit.results["A"].dependants == []


@pytest.mark.parametrize("seed", range(20))
def test_the_text_counts_what_the_arrows_reach(claim, results, seed):
    """Against the powers of the graph's matrix."""
    rng = np.random.default_rng(seed)
    labels = [f"{whole}{part}" for whole in "ABCDE" for part in ("", " (i)")]
    claims = [
        claim(label, str(rng.choice(["refuted", "survived"])), uses=rng.choice(labels, 1).tolist())
        for label in labels
    ]
    audit = Audit(results(*claims))
    boxes = list(audit.boxes)
    steps = np.array([[(a, b) in audit.arrows or a == b for b in boxes] for a in boxes])
    reach = np.linalg.matrix_power(steps, len(boxes))
    for label, result in audit.results.items():
        sources = [row for row, box in enumerate(boxes) if box[0] == label]
        sources = [row for row in sources if audit.boxes[boxes[row]].standing is Standing.REFUTED]
        reached = {boxes[column][0] for column in np.flatnonzero(reach[sources].any(axis=0))}
        assert set(result.dependants) == reached - {label}


def test_labels_are_gathered_by_kind():
    labels = ["Lemma 6", "Theorem 1", "Lemma 9", "Appendix F"]
    assert (
        labels_in_words(labels, 2) == "Lemmas 6 and 9, Theorem 1, Appendix F, and 2 other results"
    )


def test_dependants_of_a_doubt_are_traced_to_what_is_refuted(claim, results):
    cause = declared("Title", "breaks", "a", "b")
    cause.rests_on["a"] = "suspicious"
    claims = claim("A", "suspicious"), claim("B", "refuted"), claim("C", uses=["A", "B"])
    said = note(results(*claims, causes=[cause]))
    assert "A is in doubt as printed, but not refuted. Refuted as printed: B." in said
    assert "C depends on what is refuted in B." in said
    claims[1].scope = "step"
    assert "C depends on refuted steps of B." in note(results(*claims, causes=[cause]))


def test_a_declared_cause_lists_a_result_as_refuted_or_as_a_dependant(claim, results):
    paper = results(
        claim("A", "refuted", uses=["Z"]),
        claim("Z", "refuted", scope="step"),
        claim("B", "refuted", uses=["A"]),
        claim("C", "refuted", uses=["A"], reading="in the mean"),
        claim("D", "refuted", uses=["A"], reading="in the mean"),
        causes=[declared("Title", "breaks", *"azbcd")],
        main_results=["C"],
    )
    lists = "Also refuted as printed: B. Refuted under a named reading: C. D depends on this."
    assert lists in note(paper)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"side_names": ("the rank", "$d$"), "tex": "a = b"}, "the rank is 9/4 and $d$ is 3/2, a"),
        ({"tex": r"x^2 \le x"}, r"$x^2 \le x$ would need 9/4 ≤ 3/2"),
        ({"source": "def a(x):\n    return tc.le(x, 1)"}, "`tc.le(x, 1)` would need 9/4"),
        ({"tex": "x + " * 30 + "x < 1"}, "it would need 9/4"),
    ],
)
def test_a_margin_says_what_its_numbers_are(claim, results, fields, said):
    paper = results(claim("A", "refuted", **fields), causes=[declared("Title", "repair", "a")])
    assert f"on the counterexample {said}" in note(paper)


def test_the_names_of_sides_are_those_of_the_first_relation(claim, results):
    second = Sides(relation="<=", lhs="2", rhs="1", part=1)
    refuted = claim("A", "refuted", sides=second, side_names=("the rank", "the size"))
    assert "rank" not in paragraph(results(refuted))


@pytest.mark.parametrize(
    ("label", "verdict", "said"),
    [
        ("Definition 3", "refuted", "Definition 3 does not work as printed."),
        ("Definition 3", "suspicious", "Definition 3 is in doubt as printed, but not refuted."),
        ("Lemma 3", "refuted", "A proof step of Lemma 3 is refuted as printed."),
        ("Lemma 3", "suspicious", "A proof step of Lemma 3 is in doubt as printed"),
    ],
)
def test_a_step_is_worded_by_what_it_belongs_to(claim, results, label, verdict, said):
    assert paragraph(results(claim(label, verdict, scope="step"))).startswith(said)


def test_a_theorem_with_only_a_note_is_said_to_be_unchecked(claim, results):
    paper = results(claim("A", "refuted"), notes=[Note(label="Theorem 1", text="", uses=["A"])])
    assert "Theorem 1 was not checked, but its proof uses what is refuted in A." in note(paper)


def test_a_formula_that_the_docstring_has_is_not_repeated(claim, results):
    said = paragraph(results(claim("A", "refuted", description="So $x < 1$.", tex="x < 1")))
    assert said.count("x < 1") == 1


def test_a_symbol_does_not_replace_part_of_a_path(claim, results):
    fields = {"witness": {"policy": list("1234567890" * 9)}, "symbols": {"policy": r"\pi"}}
    refuted = claim("A", "refuted", pattern="policy.table is 1; policy is pure", **fields)
    assert r"policy.table is 1; $\pi$ is pure" in paragraph(results(refuted))


def test_a_sentence_ends_once():
    endings = ['It is "small."', "(It is.)", "It is (small)", "It is “small”"]
    assert [sentence(each).removeprefix(each) for each in endings] == ["", "", ".", "."]


def test_the_terminal_has_no_latex(claim, results, capsys):
    shown = declared(r"$\alpha_n$ lacks $H^2$", "minor", "a")
    lapsed = declared(r"$\beta_1$ is large", "minor", "b")
    print_findings(results(claim("A", "refuted"), claim("B"), causes=[shown, lapsed]))
    said = capsys.readouterr().out
    assert "1. \N{GREEK SMALL LETTER ALPHA}_n lacks H²." in said
    assert "The cause “β₁ is large” is not shown: b came out “survived”, not “refuted”." in said
