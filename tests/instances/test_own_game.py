import json
import subprocess
import sys

import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim
from theorycheck.errors import InputError
from theorycheck.games.formats import BUNDLED
from theorycheck.instances.own_game import narrow

PAPER = """
import theorycheck as tc
from theorycheck.games.laws import values
from theorycheck.games.structure import is_decodable
from theorycheck.instances.domains import policies, pomdps, pomgs

paper = tc.Paper("Values")
SIZES = {name: tc.Size(1, 4) for name in "SOAH"}
ALONE = SIZES | {"game": pomdps(*"SOAH"), "policy": policies(*"OAH")}


def add(name, body, **changes):
    paper.claim("Lemma 1", name=name, cost=50)(tc.forall(**ALONE | changes)(body))


def at_most_h(game, policy):
    return tc.le(values(game, [policy])[0], game.horizon)


def at_most_a_third(game, policy):
    return tc.le(values(game, [policy])[0], 1 / 3)


def if_decodable(game, policy):
    tc.assume(is_decodable(game, 1))
    return at_most_a_third(game, policy)


add("true", at_most_h)
add("false", at_most_a_third)
add("assuming", if_decodable)
add("long", at_most_a_third, H=tc.Size(5, 6))
add("one_step", at_most_a_third, H=tc.Size(1, 1))
add("overcomplete", at_most_a_third, O=tc.Size("S", 4))
add("small", at_most_a_third, A=tc.Size(1, 2))
add("small_search", at_most_a_third, A=tc.Size(1, 2), game=pomdps(*"SOAH", any_size=True))
add("seen", at_most_a_third, game=pomdps(*"SOAH", rewards_on=["observation", "action"]))
add("windowed", lambda game, k: tc.le(k, game.horizon), k=tc.Size(1, 9), H=tc.Size("k", 4))


@paper.claim("Lemma 2")
@tc.forall(**SIZES, game=pomgs("S", ["O", 1], ["A", 1], "H"))
def watched(game):
    game.initial[0] = 7
    return tc.eq(game.players, 2)


@paper.claim("Lemma 3")
@tc.forall(x=tc.Real(0, 1))
def no_game(x):
    return tc.le(x, 0)
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "values.py").write_text(PAPER)
    return tmp_path / "values.py"


def test_only_a_game_that_meets_the_hypotheses_refutes(path):
    paper = narrow(load_paper(path), "tiger", 3)
    results = {claim.name: tc.check(claim, effort="quick") for claim in paper.claims}
    assert {name: result.verdict for name, result in results.items()} == {
        "true": "survived",
        "false": "refuted",
        "assuming": "inconclusive",
        "small": "suspicious",
        "small_search": "refuted",
        "windowed": "survived",
        "watched": "survived",
    }
    assert "A = 3" in results["small"].reason
    assert results["windowed"].ranges["k"] == (1, 3)
    assert [note.text.split("`")[1] for note in paper.notes] == [
        "long",
        "one_step",
        "overcomplete",
        "seen",
    ]


def test_a_witness_stands_on_its_own_game_only(path, tmp_path):
    def false_on(game):
        return next(c for c in narrow(load_paper(path), game, 2).claims if c.name == "false")

    result = tc.check(false_on("tiger"), effort="quick")
    assert verify_claim(false_on("tiger"), result) is None
    other = tmp_path / "other.pomdp"
    other.write_text(BUNDLED["tiger"].read_text().replace("* 10", "* 11").replace("-100", "-50", 1))
    assert verify_claim(false_on(other), result) is not None


def test_rewards_on_the_state_count_as_seen_if_the_observation_shows_them(tmp_path):
    (tmp_path / "seen.py").write_text(
        PAPER.split("def add")[0]
        + """
@paper.claim("Lemma 1")
@tc.forall(game=pomgs(2, [4, 2], [2, 2], 1, rewards_on=["observation", "action"]))
def total(game):
    from theorycheck.games.policies import uniform_policy
    return tc.eq(values(game, uniform_policy(8, 4, 1))[0], (2 / 4 + 1.75 / 4) / 2)
"""
    )
    [result] = tc.check(narrow(load_paper(tmp_path / "seen.py"), "block", 1), effort="quick")
    assert result.verdict == "survived"


def test_a_claim_on_one_player_without_rewards_takes_the_joint_dynamics(tmp_path):
    (tmp_path / "joint.py").write_text(
        PAPER.split("def add")[0]
        + """
@paper.claim("Lemma 1")
@tc.forall(**SIZES, game=pomdps(*"SOAH", rewards_on=()))
def joint(game):
    return [tc.eq(game.actions[0], 9), tc.eq(game.emissions[1, 0, 0], 0.85**2)]
"""
    )
    [result] = tc.check(narrow(load_paper(tmp_path / "joint.py"), "dectiger", 2), effort="quick")
    assert result.verdict == "survived"
    assert "merged into one" in result.domains["game"]


def test_a_game_that_no_claim_can_take_is_refused(path):
    with pytest.raises(InputError, match=r"(?s)applies to dectiger:.*about 1 player, not 2"):
        narrow(load_paper(path), "dectiger", 2)
    with pytest.raises(InputError, match="shorter --horizon"):
        narrow(load_paper(path), "tiger", 30)


def test_check_then_verify_from_the_command_line(path, tmp_path):
    def theorycheck(*arguments):
        command = [sys.executable, "-m", "theorycheck", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "mine.pomdp").write_text(BUNDLED["tiger"].read_text())
    options = ["--only", "false", "--effort", "quick", "--jobs", 1]
    assert theorycheck("check", path, "--game", "mine.pomdp", *options).returncode == 1
    [claim] = json.loads((tmp_path / "reports/values/results.json").read_text())["claims"]
    assert (claim["verdict"], claim["evidence"]) == ("refuted", "exact")
    (tmp_path / "mine.pomdp").unlink()
    assert theorycheck("verify", "reports", path).returncode == 0
