import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from theorycheck.cli import main
from theorycheck.games.formats import BUNDLED, write_json
from theorycheck.games.revealing import revealing_alpha
from theorycheck.instances.random_games import random_game


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def as_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def verdict(facts, paper, name):
    [found] = [each for each in facts["assumptions"][paper] if each["name"].startswith(name)]
    return found["holds"]


def test_solve_gives_values_in_the_units_of_the_file(tmp_path):
    assert as_json("solve", "dectiger", "--horizon", 3)["value"] == pytest.approx(5.1908125)
    path = tmp_path / "toll.pomdp"
    path.write_text(
        "discount: 0.5\nvalues: cost\nstates: 1\nactions: 2\nobservations: 1\n"
        "T: * identity\nO: * uniform\nR: 0 : * : * : * 30\nR: 1 : * : * : * 20"
    )
    assert as_json("solve", path, "--horizon", 2)["value"] == 30
    assert as_json("solve", path, "--horizon", 2, "--discount", 1)["value"] == 40
    assert as_json("solve", path, "--discount", 0)["value"] == 20
    assert "Least expected cost at horizon 3, discount 0.5: 35" in run("solve", path).output


def test_solve_gives_an_equilibrium_with_its_gap():
    answer = as_json("solve", "chicken", "--concept", "ce")
    assert np.allclose(answer["distribution"], [[0.5, 0.25], [0.25, 0]])
    assert answer["values"] == pytest.approx([5.25, 5.25])
    assert answer["gap"] < 1e-12
    assert "(swerve, dare): 0.25" in run("solve", "chicken", "--concept", "ce").output
    assert "Row plays" in run("solve", "chicken").output


def test_solve_plays_a_json_game_by_backward_induction():
    assert as_json("solve", "lock", "--discount", 0.5)["value"] == 1 / 8
    block = as_json("solve", "block", "--horizon", 1)
    # The two stage games have values 1/2 and 2/5, by the formula for 2 by 2 games.
    assert block["values"] == pytest.approx([0.45, 0.55])
    assert block["gap"] < 1e-12


@pytest.mark.parametrize("command", ["solve", "inspect"])
def test_bad_input_ends_with_status_2(command, tmp_path):
    (tmp_path / "empty.nfg").touch()
    (tmp_path / "folder.json").mkdir()
    for arguments, message in [
        (["tigre"], "bundled games block, chicken, dectiger, lock, tiger"),
        ([tmp_path / "absent.pomdp"], "absent.pomdp: No such file"),
        ([tmp_path / "folder.json"], "folder.json: "),
        ([tmp_path / "empty.nfg"], "empty.nfg, line 1: expected 'NFG'"),
        (["tiger", "--horizon", 0], "horizon from 1 to the limit of 1,000"),
        (["tiger", "--horizon", 10**12], "horizon from 1 to the limit of 1,000"),
    ]:
        result = run(command, *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True), result.output
    assert run("solve", "tiger", "--discount", "nan").exit_code == 2


@pytest.mark.parametrize("horizon", [1, 3])
@pytest.mark.parametrize("name", BUNDLED)
def test_inspect_speaks_of_both_papers(name, horizon):
    output = run("inspect", name, "--horizon", horizon).output
    assert "Assumptions of the policy-regret paper" in output
    assert "Assumptions of the low-rank paper" in output


def test_inspect_gives_the_alpha_of_the_full_matrix(tmp_path):
    game = random_game(np.random.default_rng(0), 3, (2, 3), (2, 2), 4)
    write_json(game, tmp_path / "game.json")
    facts = as_json("inspect", tmp_path / "game.json")
    columns = {0: facts["alpha"], 1: facts["alpha_by_player"][1], None: facts["alpha_joint"]}
    for player, alphas in columns.items():
        wanted = [revealing_alpha(game, kappa, player) for kappa in (1, 2, 3, 4)]
        assert list(alphas.values()) == pytest.approx(wanted)
    assert facts["alpha"]["1"] == 0
    assert facts["decoding_depth"] == 4
    assert verdict(facts, "policy-regret", "Rewards depend only on own")
    write_json(replace(game, rewards=game.rewards[::-1]), tmp_path / "game.json")
    swapped = as_json("inspect", tmp_path / "game.json")
    assert swapped["rewards_depend_on"] == "observations and actions"


def test_inspect_on_the_bundled_games():
    tiger, block, lock = (as_json("inspect", name) for name in ("tiger", "block", "lock"))
    # After a door is opened the first roar is noise, which halves the rows of the listening block.
    assert (tiger["alpha"]["1"], tiger["alpha"]["2"]) == (0, pytest.approx(0.7 / 2**0.5))
    assert (tiger["states"], tiger["rewards_depend_on"]) == (2, "state")
    assert (block["decoding_depth"], block["observation_ranks"]) == (1, [2, 2])
    assert list(lock["alpha"].values()) == pytest.approx([0, 0, 0, 1])
    for name, holds in [("Block", [False, True, False]), ("Shared", [True, False, True])]:
        assert [verdict(facts, "low-rank", name) for facts in (tiger, block, lock)] == holds
    assert not verdict(tiger, "low-rank", "L-decodable")
    assert not verdict(as_json("inspect", "lock", "--horizon", 3), "policy-regret", "Weakly")


def test_a_model_is_decoded_in_its_own_states(tmp_path):
    path = tmp_path / "noisy.pomdp"
    path.write_text(
        "states: 2\nactions: 2\nobservations: 3\nT: * uniform\n"
        "O: 0\n0.5 0.5 0\n0 0 1\nO: 1\n0.9 0.1 0\n0 0 1\nR: * : * : * : 0 1"
    )
    facts = as_json("inspect", path)
    assert verdict(facts, "policy-regret", "Rewards depend") is None
    assert (facts["decoding_depth"], facts["joint_observation_fixes_state"]) == (1, True)


@pytest.mark.parametrize("concept", ["ne", "ce", "cce"])
def test_solve_tells_apart_payoffs_that_floats_do_not(concept, tmp_path):
    """A prisoner's dilemma on top of 10^17, as a normal form and as a game of two steps."""
    row = [[10**17 + payoff for payoff in line] for line in [[3, 0], [5, 1]]]
    column = np.transpose(row).tolist()
    pairs = (f"{row[a][b]} {column[a][b]}" for b in (0, 1) for a in (0, 1))
    normal = tmp_path / "dilemma.nfg"
    normal.write_text(f'NFG 1 R "" {{ "A" "B" }} {{ 2 2 }} {" ".join(pairs)}')
    answer = as_json("solve", normal, "--concept", concept)
    assert answer["distribution"] == [[0, 0], [0, 1]]
    assert (answer["values"], answer["exact"]["gap"]) == ([10**17 + 1] * 2, "0")
    assert "Values: 100000000000000001, " in run("solve", normal, "--concept", concept).output

    repeated = {"format": "pomg-1", "horizon": 2, "initial": [1], "emissions": [[[[1]]]]}
    repeated["transitions"] = np.ones((1, 1, 2, 2, 1)).tolist()
    repeated["rewards"] = np.reshape([row, column], (2, 1, 1, 1, 1, 2, 2)).tolist()
    (tmp_path / "dilemma.json").write_text(json.dumps(repeated))
    answer = as_json("solve", tmp_path / "dilemma.json", "--concept", concept)
    assert (answer["values"], answer["gap"]) == ([2 * 10**17 + 2] * 2, 0)


def test_a_large_json_game_is_solved_in_floats_and_says_so(monkeypatch):
    in_rationals = as_json("solve", "block", "--horizon", 60)
    assert in_rationals["exact"] is not None
    assert in_rationals["gap"] < 1e-100
    monkeypatch.setattr("theorycheck.games.induction.MAX_EXACT_STAGES", 1)
    in_floats = as_json("solve", "block", "--horizon", 60)
    assert (in_floats["exact"], in_floats["values"]) == (
        None,
        pytest.approx(in_rationals["values"]),
    )
    assert "in floats" in run("solve", "block").output
