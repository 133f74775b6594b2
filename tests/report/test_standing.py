import pytest

from theorycheck.findings.standing import Audit, Standing
from theorycheck.report.view.badges import cell, claim_badge
from theorycheck.results import Mutant, Note


def standings(results):
    return {label: result.standing for label, result in Audit(results).results.items()}


@pytest.mark.parametrize(
    ("verdicts", "standing"),
    [
        ({"as printed": "refuted"}, Standing.REFUTED),
        ({"As printed, with C = 1": "refuted"}, Standing.READING),
        ({"as printed": "suspicious", "as printed, with C = 1": "refuted"}, Standing.READING),
        ({"as printed": "survived", "as printed, with C = 1": "refuted"}, Standing.SURVIVED),
        ({"as printed": "refuted", "best plea": "survived"}, Standing.REFUTED),
        ({"best plea: any C": "refuted"}, Standing.READING),
        ({"as printed": "vacuous", "literal": "refuted"}, Standing.READING),
        ({"as printed": "survived", "halved": "refuted"}, Standing.SURVIVED),
        ({"as printed": "survived", "as printed, a step": "refuted"}, Standing.STEP),
        ({"as printed": "survived", "repaired": "refuted"}, Standing.SURVIVED),
        ({"as printed": "suspicious"}, Standing.SUSPICIOUS),
        ({"as printed": "survived", "as printed, a step": "error"}, Standing.ERROR),
        ({"as printed, a step": "survived"}, Standing.INDIRECT),
        ({"repaired": "survived"}, Standing.INDIRECT),
    ],
)
def test_standing_follows_scope_and_reading(claim, results, verdicts, standing):
    claims = [
        claim("Lemma 1", verdict, reading=how, scope="step" if "step" in how else "statement")
        for how, verdict in verdicts.items()
    ]
    assert standings(results(*claims)) == {"Lemma 1": standing}


def test_a_step_that_is_an_equation_has_been_checked_itself(claim, results):
    found = standings(results(claim("Equation 3", scope="step"), claim("Equality", scope="step")))
    assert found == {"Equation 3": Standing.SURVIVED, "Equality": Standing.INDIRECT}


def test_results_without_a_claim(results, study):
    paper = results(
        statements=["A", "B", "C", "D"],
        studies=[study("A"), study("B", "inconsistent")],
        notes=[Note(label="C", text="Ill-posed.")],
    )
    expected = [Standing.INDIRECT, Standing.INCONSISTENT, Standing.NOTE, Standing.UNCHECKED]
    assert list(standings(paper).values()) == expected


def test_a_partial_run_does_not_say_that_a_result_has_no_check(results):
    paper = results(statements=["Lemma 1"], selection="other", not_run=["lemma_1"])
    assert standings(paper) == {"Lemma 1": Standing.NOT_RUN}


def test_parts_belong_to_their_result_and_not_to_a_shorter_label(claim, results):
    labels = ["Lemma 1 (part 2)", "Lemma 1(ii)", "Lemma 10", "Lemma 1.5", "Lemma 9"]
    audit = Audit(results(*map(claim, labels), statements=["Lemma 1"]))
    assert list(audit.results) == ["Lemma 1", "Lemma 1.5", "Lemma 9", "Lemma 10"]
    assert len(audit.results["Lemma 1"].claims) == 2


def test_dependence_is_transitive_and_is_not_refutation(claim, results):
    audit = Audit(results(claim("A", "refuted"), claim("B", uses=["A"]), claim("C", uses=["B"])))
    assert audit.results["C"].standing is Standing.DEPENDS
    assert audit.results["C"].rests_on == ["A"]
    assert audit.results["A"].dependants == ["B", "C"]


def test_dependence_is_on_the_part_that_is_used(claim, results):
    found = standings(
        results(
            claim("A (part 1)", "refuted"),
            claim("A (part 2)"),
            claim("B", uses=["A (part 2)"]),
            claim("C", uses=["A"]),
        )
    )
    assert (found["B"], found["C"]) == (Standing.SURVIVED, Standing.DEPENDS)


def test_only_refutations_of_the_paper_propagate(claim, results):
    found = standings(
        results(
            claim("A", "suspicious"),
            claim("B", "refuted", reading="repaired"),
            claim("C", "refuted"),
            claim("D", uses=["A", "B"]),
            claim("D", reading="repaired", uses=["C"]),
        )
    )
    assert found["D"] is Standing.SURVIVED


def test_a_refuted_step_is_named_as_one_and_cycles_end(claim, results):
    audit = Audit(results(claim("A", "refuted", scope="step", uses=["B"]), claim("B", uses=["A"])))
    assert audit.results["B"].rests_on == ["A (step)"]
    assert audit.results["A"].rests_on == []


@pytest.mark.parametrize(
    ("caught", "standing"), [(True, Standing.SURVIVED), (False, Standing.UNTESTED)]
)
def test_a_survivor_that_caught_no_mutant_lacks_the_tone_of_success(
    claim, results, caught, standing
):
    survivor = claim("Lemma 1", "survived", mutants=[Mutant(without="H", caught=caught)])
    [result] = Audit(results(survivor)).results.values()
    assert result.standing is standing
    tones = {standing.tone, claim_badge(survivor).tone, cell(result, "printed")[0].tone}
    assert tones == {"survived" if caught else "inconclusive"}
