"""No run destroys the results of another, or shows them as its own."""

import json

import pytest

from theorycheck.runs.inputs import read_inputs

CLAIMS = """
    from theorycheck.declarations import option
    from theorycheck.instances.domains import pomdps

    DATA = option("data", "")
    C = int(Path(DATA).read_text()) if DATA else BOUND

    @paper.claim("Lemma 1")
    @tc.forall(x=tc.Real(0, 1))
    def bounded(x):
        return tc.le(x, C)

    @paper.claim("Lemma 2")
    @tc.forall(S=tc.Size(1, 3), game=pomdps("S", 1, 1, 1))
    def other(game):
        return tc.le(game.states, 3)
"""
GAME = "discount: 1\nvalues: reward\nstates: {}\nactions: 1\nobservations: 1\n"
GAME += "T: * uniform\nO: * uniform\nR: * : * : * : * 1\n"


def write(desk, bound, name="notes.py"):
    desk.write(CLAIMS.replace("BOUND", str(bound)), name=name)


def run(desk, *arguments):
    return desk.finish(desk.launch("theorycheck", *arguments, stdout=-1))


def test_two_papers_of_one_name_get_a_folder_each(desk):
    write(desk, 0, "a/notes.py")
    write(desk, 1, "b/notes.py")
    desk.check("-k", "bounded", paper="a/notes.py")
    first = desk.file().read_bytes()
    for _ in range(2):
        assert "notes-2" in desk.check("-k", "other", paper="b/notes.py")[1]
    assert desk.file().read_bytes() == first
    assert desk.verdicts(paper="notes-2") == {"other": "survived"}
    assert "refuted" not in run(desk, "show", "b/notes.py", "bounded")[1]
    assert [run(desk, "verify", "reports", f"{each}/notes.py")[0] for each in "ab"] == [0, 0]

    desk.check("-k", "other", "--out", "again", paper="b/notes.py")
    desk.check("-k", "bounded", "--out", "again", paper="a/notes.py")
    assert run(desk, "compare", "reports", "again")[1].count("No verdict or slope changed") == 2


def test_a_different_question_gets_a_place_of_its_own(desk):
    write(desk, 0)
    desk.check("-k", "bounded")
    first = desk.file().read_bytes()
    desk.check("-k", "bounded", "--search-only")
    for folder, states in (("a", 1), ("b", 2), ("a", 1)):
        desk.write(GAME.format(states), name=f"{folder}/coin.pomdp", preamble="")
        desk.check("--game", f"{folder}/coin.pomdp", "--horizon", 1)
    assert desk.file().read_bytes() == first
    folders = sorted(folder.name for folder in (desk.folder / "reports").iterdir())
    assert folders == ["notes", "notes-on-coin", "notes-on-coin-2", "notes-search-only"]


def test_a_correction_retires_the_old_verdict_and_its_report(desk):
    write(desk, 0)
    desk.check("-k", "bounded")
    run(desk, "report", "reports")
    folder = desk.file().parent
    assert "Lemma 1" in (folder / "referee.md").read_text()
    first = desk.file().read_bytes()

    write(desk, 1)
    desk.check("-k", "other")
    assert (desk.verdicts(), desk.results()["not_run"]) == ({"other": "survived"}, ["bounded"])
    assert [file.read_bytes() for file in folder.glob("earlier/*/results.json")] == [first]
    assert not [*folder.glob("re*.[hpm]*"), *folder.glob("scripts/*")]
    assert desk.check("-k", "bounded")[0] == 0


def test_a_stored_file_that_carries_other_source_is_not_reported_as_current(desk):
    write(desk, 0)
    desk.check("-k", "bounded")
    results = desk.results()
    origin = {name: results[name] for name in ("seed", "effort", "search_only", "versions")}
    results["carried_over"] = {"bounded": origin | {"source_hash": "other"}}
    desk.file().write_text(json.dumps(results))
    assert run(desk, "report", "reports")[0] == 0
    assert "Lemma 1" not in desk.file().with_name("referee.md").read_text()


NEEDLE = """
    @paper.claim("Lemma 1", examples=EXAMPLES)
    @tc.forall(x=tc.Real(0, 1))
    def needle(x):
        return tc.le(int(0.271828 < x < 0.271829), HEIGHT)
"""


@pytest.mark.parametrize(("height", "verdict"), [("0.5", "refuted"), ("1", "survived")])
def test_a_witness_that_still_stands_outranks_a_search_that_misses_it(desk, height, verdict):
    desk.write(NEEDLE.replace("EXAMPLES", '[{"x": 0.2718285}]').replace("HEIGHT", "0"))
    desk.check()
    desk.write(NEEDLE.replace("EXAMPLES", "[]").replace("HEIGHT", height))
    for seed in (1, 2):
        desk.check("--seed", seed)
        assert desk.verdicts() == {"needle": verdict}
    assert run(desk, "verify", "reports", "notes.py")[0] == 0
    assert "survived" in desk.check("--out", "elsewhere")[1]


def test_a_path_given_with_set_is_read_anew_and_stored_as_a_copy(desk):
    write(desk, "None")
    for folder, bound, verdict in (("A", 2, "survived"), ("Some University", 0, "refuted")):
        desk.write(str(bound), name=f"{folder}/c.txt", preamble="")
        desk.check("-k", "bounded", "--resume", "--set", f"data={desk.folder / folder / 'c.txt'}")
        assert desk.verdicts() == {"bounded": verdict}
    assert "University" not in desk.file().read_text()
    assert "1 of 1 witnesses stand" in run(desk, "verify", "reports", "notes.py")[1]


def test_selections_add_up(desk):
    write(desk, 1)
    desk.check("-k", "bounded", "--only", "other")
    assert list(desk.verdicts()) == ["bounded", "other"]
    status, output = desk.check("-k", "misspelt", "-k", "other")
    assert status == 2 and "-k 'misspelt' matches no" in output


def test_a_refutation_that_is_carried_over_must_still_stand(desk):
    write(desk, 'int(Path("c.txt").read_text())')
    for bound, options, refuted in (
        (0, [], True),
        (0, ["-k", "other"], True),
        (2, ["-k", "other"], False),
    ):
        desk.write(str(bound), name="c.txt", preamble="")
        desk.check(*options)
        assert ("bounded" in desk.verdicts()) == refuted


def test_a_witness_follows_a_renamed_claim(desk):
    desk.write(NEEDLE.replace("EXAMPLES", '[{"x": 0.2718285}]').replace("HEIGHT", "0"))
    desk.check()
    desk.write(NEEDLE.replace("EXAMPLES", "[]").replace("HEIGHT", "0").replace("needle", "pin"))
    desk.check()
    assert desk.verdicts() == {"pin": "refuted"}


@pytest.mark.parametrize(
    ("value", "is_stored"),
    [
        ("data/c.txt", True),
        ("1/2", True),
        ("a / b", True),
        ("../ada/c.txt", False),
        ("~/ada", False),
        ("sqlite:////home/ada/c.db", False),
        ("a.txt,/home/ada/c.txt", False),
        (r"C:\Users\ada", False),
    ],
)
def test_an_option_is_stored_unless_it_leads_out_of_the_project(value, is_stored):
    assert (read_inputs(None, {"data": value}).options["data"] == value) == is_stored
