"""What the report says must be true of the run."""

import shlex
from xml.etree import ElementTree

import pytest

from theorycheck.findings import sentences
from theorycheck.report.view.build import build_report
from theorycheck.report.view.commands import replay_command
from theorycheck.report.view.model import Figure, Plate, Span, Table, parts_of
from theorycheck.report.view.prose import rich
from theorycheck.results import LEVEL_SLOPE, Limit, Origin, Power, Sides

LIMIT = Limit(ratio="k", ratio_tex="k", instance={"x": "1/k", "n": 2}, k=8)


def words(view):
    return "".join(span.text for span in parts_of(view, Span))


def sides(lhs, relation, rhs):
    return Sides(relation=relation, lhs=lhs, rhs=rhs)


def test_the_table_is_worst_first_and_has_every_result_once(sample):
    report = build_report(sample)
    assert [(group.tone, [row.label for row in group.rows]) for group in report.groups] == [
        ("refuted", ["Lemma 1", "Lemma 2", "Lemma 3"]),
        ("step", ["Theorem 2"]),
        ("suspicious", ["Lemma 4"]),
        ("error", ["Lemma 5"]),
        ("vacuous", ["Lemma 6"]),
        ("depends", ["Theorem 1", "Definition 1"]),
        ("inconclusive", ["Lemma 7"]),
        ("survived", ["Lemma 8"]),
        ("none", ["Lemma 9"]),
    ]
    row = report.groups[0].rows[0]
    cells = [[badge.text for badge in cell] for cell in (row.printed, row.other, row.repaired)]
    assert (cells, row.evidence) == ([["refuted"], ["survived"], ["survived"]], "exact")


@pytest.mark.parametrize(
    ("expect", "shown"), [("refuted", "survived"), ("survived", "refuted, 1 of 2")]
)
def test_a_repair_that_is_meant_to_fall_short_does_not_hide_the_full_one(
    claim, results, expect, shown
):
    partial = claim("A", "refuted", reading="repaired in part", expect=expect)
    report = build_report(results(partial, claim("A", reading="repaired")))
    assert [badge.text for badge in report.groups[0].rows[0].repaired] == [shown]


def test_a_row_shows_mixed_verdicts_and_qualified_readings(claim, results):
    part = claim("A (part 1)", "refuted", reading="as printed, with C = 1")
    report = build_report(results(part, claim("A (part 2)")))
    assert report.groups[0].rows[0].printed[0].text == "refuted†, 1 of 2"
    assert "† marks" in words(report.key) and "“2 of 4”" in words(report.key)
    assert "is refuted under the reading “as printed, with C = 1”." in words(report.findings)


def test_a_repair_of_another_part_is_not_offered(claim, results):
    paper = results(claim("A (part 1)", "refuted"), claim("A (part 2)", reading="repaired"))
    assert "repaired" not in words(build_report(paper).findings)


def test_a_clean_run_has_no_findings(claim, results):
    report = build_report(results(claim("A")))
    assert (report.findings, report.caveats) == ([], [])
    assert report.counts == "Of 1 result, 1 survived."


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"best_constant": 1.5}, "multiplied by at least 1.5;"),
        ({"best_constant": 1.0004}, "at least 1.0004;"),
        ({}, "does not settle"),
        ({"sides": sides("1", "<=", "0")}, "No constant factor"),
        ({"sides": sides("-1", ">=", "1/2")}, "No constant factor"),
        ({"sides": sides("inf", "<=", "3")}, "No constant factor"),
        ({"sides": sides("1", "<=", "[+/- 1e-9]")}, "does not settle"),
        ({"sides": sides("-1", "<=", "-2")}, "does not settle"),
        ({"sides": sides("1", "==", "2")}, "identity"),
        ({"sides": sides("0", ">=", "1/2"), "kind": "probability"}, "does not settle"),
        ({"limit": LIMIT}, "No constant would do: "),
    ],
)
def test_whether_a_constant_would_do(claim, fields, said):
    assert said in sentences.constant(claim("A", "refuted", **fields))


def test_a_family_argued_in_prose_is_not_presented_as_certain(claim, results):
    report = build_report(results(claim("A", "suspicious", limit=LIMIT)))
    assert "if the step that is argued in prose holds" in words(report.findings)


def test_a_survivor_shows_its_search(claim, results):
    survivor = claim(
        "A",
        domains={"n": "1 to 9", "m": "1 to 9", "game": "a game"},
        ranges={"n": (1, 9), "m": (1, 9), "game.a": (0, 0.5), "game.b": (0.25, 1)},
        power=[Power(part=n, ratio=1 - n // 2, summary=f"kind {n // 2}") for n in range(3)],
        scatter=[(1e-17, 1.0), (0.5, 0.7)],
    )
    (section,) = build_report(results(survivor)).sections
    (table,) = parts_of(section, Table)
    assert table.rows == [["n, m", "1 to 9", "1 to 9"], ["game", "a game", "0 to 1"]]
    assert "Relation 3: kind 1. Relations 1 and 2: kind 0." in words(section)
    (plot,) = parts_of(section, Figure)
    assert "drawn at 0" in plot.caption


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"selection": "lemma_3", "not_run": ["b", "c"]}, "2 claims and studies have no result"),
        ({"search_only": True}, "without the supplied examples"),
        ({"game": "tiger"}, "only on the game “tiger”"),
    ],
)
def test_a_limited_run_says_so(claim, results, fields, said):
    (caveat,) = build_report(results(claim("A"), **fields)).caveats
    assert said in caveat


def test_a_result_from_an_earlier_run_is_marked_and_replayed_as_it_was(claim, results):
    origin = Origin(seed=7, effort="quick", search_only=True, versions={}, source_hash="old")
    paper = results(claim("A"), carried_over={"a": origin}, source_hash="new")
    report = build_report(paper)
    assert "earlier run" in report.caveats[0]
    assert "From an earlier run." in words(report.sections)
    assert "--effort quick --seed 7 --search-only" in replay_command(paper.claims[0], paper)


def test_the_replay_command_repeats_the_game_and_the_options(claim, results):
    paper = results(claim("A"), game="tiger", horizon=3, options={"steps": "5"})
    assert "--game tiger --horizon 3 --set steps=5" in replay_command(paper.claims[0], paper)


def test_the_replay_command_selects_one_claim(claim, results):
    paper = results(claim("Lemma 1"), claim("Lemma 10"))
    first, second = (shlex.split(replay_command(each, paper))[2:5] for each in paper.claims)
    assert first == ["notes.py", "--only", "lemma_1"]
    assert second == ["notes.py", "-k", "lemma_10"]


def test_only_real_mathematics_is_typeset_in_prose():
    spans = rich(r"It costs $5 or $6, and $x^2$ or `f(x)`, but $\mine$.")
    assert [(s.text, s.style) for s in spans if s.style != "plain"] == [
        ("x^2", "math"),
        ("f(x)", "code"),
    ]
    assert r"$\mine$" in words(spans)


@pytest.mark.parametrize(
    ("said", "target"), [("Logs are natural.", "conventions"), ("", "Readings")]
)
def test_a_reading_links_to_the_conventions(claim, results, said, target):
    (section,) = build_report(results(claim("A"), conventions=said)).sections
    assert section.entries[0].reading.target == target


@pytest.mark.parametrize(
    ("used", "lit"), [("A (false)", {"a", "b--2", "c--2"}), ("A (true)", set())]
)
def test_the_graph_lights_up_the_users_of_a_refuted_part_only(claim, results, used, lit):
    parts = [claim("A (false)", "refuted"), claim("A (true)")]
    report = build_report(results(*parts, claim("B", uses=[used]), claim("C", uses=["B"])))
    (graph,) = (each for each in parts_of(report.front, Figure) if each.has_links)
    boxes = {box.get("data-box"): box for box in ElementTree.fromstring(graph.svg).iterfind("{*}a")}
    (whole,) = (box for box in boxes.values() if box[0].text.startswith("A:"))
    assert {boxes[number].get("href")[1:] for number in whole.get("data-falls").split()} == lit
    for text in whole[0].text, words(report.sections[0].summary):
        assert ("by 2 results: B and C." in text) == bool(lit)


def test_the_main_figures_lead_with_the_main_results_and_their_conclusions(study, results):
    studies = [
        study("Lemma 1", name="a", reading="repaired: warm up"),
        study("Lemma 2", "inconsistent", name="b", facts={LEVEL_SLOPE: "up to 0.05"}),
        study("Theorem 1", "no power", name="c"),
    ]
    report = build_report(results(studies=studies))
    captions = [words(plate.caption) for plate in parts_of(report.front, Plate)]
    assert [caption.partition(".")[0] for caption in captions] == [
        "The simulation does not settle Theorem 1 as printed",
        "The simulation is inconsistent with Lemma 2 as printed",
        "The simulation is consistent with Lemma 1 after repair",
    ]
    assert ["what counts is growth" in caption for caption in captions] == [False, True, False]


def test_every_figure_of_an_entry_is_listed_under_a_name_of_its_own(sample):
    report = build_report(sample)
    listed = {item.target: item.text for each in report.figures for item in each.items}
    assert listed == {each.anchor: each.title for each in parts_of(report.sections, Figure)}
    assert len(set(listed.values()) - {""}) == len(listed) > 5
