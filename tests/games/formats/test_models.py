from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from theorycheck.arithmetic import exact_mode
from theorycheck.errors import InputError
from theorycheck.games import windows
from theorycheck.games.formats import BUNDLED, load_pomg, read_game
from theorycheck.games.formats.pomdp import read_dpomdp, read_pomdp
from theorycheck.games.formats.source import Source
from theorycheck.games.gaps import best_deviation
from theorycheck.games.planning import optimal_value
from theorycheck.games.policies import deterministic_policy, uniform_policy

HEAD = "states: dry wet\nactions: wait pump\nobservations: dry damp wet\n"
KERNELS = "T: * identity\nO: * uniform\n"
TEAM = (
    "agents: 2\nstates: 2\nactions:\nL R\n3\nobservations:\n2\nlow high\n"
    "T: * :\nidentity\nO: * :\nuniform\n"
)


def pomdp(text):
    return read_pomdp(Source("x.pomdp", text))


def dpomdp(text):
    return read_dpomdp(Source("x.dpomdp", text))


def text_of(array):
    return " ".join(map(str, array.flat))


@pytest.mark.parametrize(
    "lines",
    [
        "T: pump\n0.9 0.1\n0.6 0.4",
        "T:pump .9 1e-1 6E-1 +0.40",
        "T : 1 : dry\n0.9\n0.1 # a comment: T: über\nT: pump : 1 3/5 2/5",
        "T: pump : * : dry 0.9 T: pump : * : wet 0.1 T: 1:1:0 0.6 T: 1:1:1\n0.4",
        "T: pump : dry :\n0.9 0.1\nT: pump : wet : dry : 0.6\nT: pump : wet : wet : 0.4",
        "T: pump : * uniform\nT: pump : dry 0.9 0.1\nT: pump : wet reset",
    ],
)
def test_every_way_to_write_a_matrix(lines):
    model = pomdp(f"{HEAD}start: 0.6 0.4\n{KERNELS}{lines}")
    assert text_of(model.transitions) == "1 0 0 1 9/10 1/10 3/5 2/5"
    assert text_of(model.sensors) == " ".join(["1/3"] * 12)


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("", "1/3 1/3 1/3"),
        ("start: uniform", "1/3 1/3 1/3"),
        ("start:\n0.333333 0.333333\n0.333333", "1/3 1/3 1/3"),
        ("start: 0.333 0.333 0.333", "1/3 1/3 1/3"),
        ("start: 0 1 0", "0 1 0"),
        ("start: 2", "0 0 1"),
        ("start: b", "0 1 0"),
        ("start: a c", "1/2 0 1/2"),
        ("start include: 0 c", "1/2 0 1/2"),
        ("start  exclude : 0", "0 1/2 1/2"),
    ],
)
def test_every_way_to_start(line, start):
    model = pomdp(f"observations: 1\nstates: a\n b\n c\nactions: 1\n{line}\n{KERNELS}")
    assert text_of(model.start) == start


def test_rewards_are_averaged_over_the_next_state_and_the_observation():
    rng = np.random.default_rng(0)
    paid = rng.integers(-9, 9, (2, 2, 2, 3))
    text = f"{HEAD}T: *\n0.25 0.75 1 0\nO: *\n0.5 0.3 0.2\n0 0.1 0.9\nR: * : * : * : * 7\n"
    text += f"R: wait : dry\n{text_of(paid[0, 0])}\nR: 0 : 1\n{text_of(paid[0, 1])}\n"
    text += f"R: pump : * : wet {text_of(paid[1, 0, 1])}\nR: pump : dry : dry : damp - 20"
    paid[1, :, 1], paid[1, :, 0], paid[1, 0, 0, 1] = paid[1, 0, 1], 7, -20
    moves, seen = [[0.25, 0.75], [1, 0]], [[0.5, 0.3, 0.2], [0, 0.1, 0.9]]
    wanted = np.einsum("asto,st,to->as", paid, moves, seen)
    assert np.allclose(pomdp(text).rewards.astype(float), wanted)
    assert np.allclose(pomdp("values: cost\n" + text).rewards.astype(float), -wanted)


def test_joint_actions_and_observations_run_through_the_last_agent_fastest():
    model = dpomdp(
        f"{TEAM}R: R * : * : * : * : 1\nR: 2 : 0 : * : * : +20\nR: * 1 : 1 : * : * :\n-3\n"
        "O: L 1 : 0 :\n0 1 0 0\nO: 5 : 1 : * low : 0.5\nO: R 2 : 1 : 1 : 0\nO: 5 : 1 : 1 high : 0\n"
        "T: L 0\nuniform"
    )
    assert (model.actions, model.observations) == ((2, 3), (2, 2))
    assert text_of(model.rewards.T) == "0 0 20 1 1 1 0 -3 0 1 -3 1"
    assert text_of(model.sensors[1, 0]) == "0 1 0 0"
    assert text_of(model.sensors[5, 1]) == "1/2 0 1/2 0"
    assert text_of(model.transitions[:2]) == "1/2 1/2 1/2 1/2 1 0 0 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected a declaration"),
        ("# only this\n", "line 1: expected a declaration"),
        ("\ntitle\n" + HEAD, "line 2: expected a declaration .* found 'title'"),
        (HEAD, "line 3: the file ends, but expected probabilities for 'T: wait : dry'"),
        (HEAD + "T: * identity\n", "line 4: .* for 'O: wait : dry'"),
        ("states: 2\nT: * identity", "line 2: expected 'actions:'"),
        (
            HEAD + KERNELS + "T: pump\n1 0\n0.5 0.6",
            "line 8: .*'T: pump : wet' sum to 1.1, expected 1",
        ),
        (HEAD + KERNELS + "T: pump : dry : wet 0.001\nT: wait identity", "line 6: .* sum to 1.001"),
        (HEAD + KERNELS + "T: pump : wet 0.85 0.149", "line 6: .* sum to 0.999"),
        (HEAD + "T: pump\n1 0\n-0.5 1.5", "line 6: expected a probability .* '-0.5'"),
        (HEAD + "T: drain identity", "line 4: the action 'drain' is unknown: expected wait, pump"),
        (HEAD + "\nO: 0 : 0 : 3 1", "line 5: the observation '3' is out of range: .* 0 to 2"),
        (HEAD + "T: pump\n1 0\n0", r"line 4: expected 4 numbers \(2 rows of 2\), found 3"),
        (HEAD + KERNELS + "R: pump : dry : * : *", "line 6: expected 1 number, found 0"),
        (HEAD + KERNELS + "R: pump 1 2", "line 6: expected 2 to 4 fields"),
        (HEAD + KERNELS + "R: 0 : 0 : * : * nan", "line 6: expected a number, found 'nan'"),
        (HEAD + KERNELS + "R: 0 : 0 : * : * 1e999", "line 6: .* the limit"),
        (HEAD + KERNELS + "\nQ: 0 : 0 1", "line 7: expected T:, O:, R: .* found 'Q'"),
        (HEAD + "O: * identity", "line 4: expected a probability"),
        (HEAD + "start: 0.5", "line 4: expected 2 start probabilities, found 1"),
        (HEAD + "start: 0.5 0.6", "line 4: the start probabilities sum to 1.1"),
        (HEAD + "start exclude: dry wet", "line 4: expected at least one state"),
        (HEAD + "states: 3", "line 4: expected one 'states:'"),
        ("discount: 1.5", "line 1: expected a discount from 0 to 1"),
        ("values: points", "line 1: expected 'reward' or 'cost'"),
        ("states: a b a", "line 1: expected distinct state names"),
        ("states: 1 2", "line 1: expected one count, or state names"),
        ("states: 0", "line 1: expected the number of states"),
        ("states: 999999999999", "line 1: .* limit of 100,000"),
        ("actions: 500\nstates: 50000", "line 2: the transitions would need 500 x 50,000"),
        (
            "actions: 50\nstates: 1000\nT: * uniform",
            "line 3: .* would need 50,000,000",
        ),
        (TEAM, "line 1: .* is this a .dpomdp file"),
    ],
)
def test_faults_are_named_with_their_line(text, message):
    with pytest.raises(InputError, match=f"^x.pomdp, {message}"):
        pomdp(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actions:\n2\n2", "line 1: expected 'agents:'"),
        ("agents: 3\nactions:\n2\n2", "line 2: expected 3 lines of actions"),
        (TEAM + "T: 6 :\nidentity", "line 13: expected one action for each of 2 agents"),
        (TEAM + "T: L 3 :\nidentity", "line 13: the action '3' is out of range"),
        (TEAM + "T: L 0 : 0 : 0 1.0", "line 13: expected a colon before the number"),
    ],
)
def test_faults_of_a_team_file(text, message):
    with pytest.raises(InputError, match=f"^x.dpomdp, {message}"):
        dpomdp(text)


@pytest.mark.parametrize("name", BUNDLED)
def test_files_as_people_save_them_read_the_same(name, tmp_path):
    text = BUNDLED[name].read_text().rstrip().replace("\n", " \r\n")
    saved = tmp_path / f"SAVED{BUNDLED[name].suffix.upper()}"
    saved.write_bytes(text.replace(": ", ":\t").encode("utf-8-sig"))
    for part in ("initial", "emissions", "transitions", "rewards"):
        assert np.array_equal(getattr(load_pomg(saved), part), getattr(load_pomg(name), part))


@pytest.mark.parametrize(
    ("name", "values"), [("tiger", [-1, -2, 2.72]), ("Dec-Tiger", [-2, -4, 5.1908125])]
)
def test_the_bundled_tigers_have_their_published_values(name, values):
    assert [optimal_value(read_game(name), h) for h in (1, 2, 3)] == pytest.approx(values)


def test_the_pomg_has_the_value_of_its_file_exactly():
    with exact_mode():
        tree = windows.window_game(load_pomg("tiger", 3, exact=True), 3)
        assert windows.values(tree, windows.equilibrium(tree))[0] == Fraction(68, 25)


def random_team(rng, actions, observations, states=2):
    def rows(count, width):
        return text_of(rng.dirichlet(np.ones(width), count))

    lines = [f"agents: {len(actions)}", f"states: {states}", f"start:\n{rows(1, states)}"]
    lines += ["actions:", *map(str, actions), "observations:", *map(str, observations)]
    for a in range(np.prod(actions)):
        lines += [f"T: {a} :", rows(states, states), f"O: {a} :"]
        lines += [rows(states, np.prod(observations))]
        lines += [f"R: {a} : {s} : * : * : {rng.normal()}" for s in range(states)]
    return dpomdp("\n".join(lines))


@pytest.mark.parametrize(
    ("actions", "observations", "horizon"),
    [((3,), (2,), 4), ((2, 3), (3, 2), 2), ((2, 2, 2), (2, 1, 2), 2), ((2, 2), (1, 2), 3)],
)
def test_optimal_values_agree_with_best_responses_in_the_pomg(actions, observations, horizon):
    model = random_team(np.random.default_rng(1), actions, observations)
    game = model.to_pomg(horizon)

    def pure_policies(O, A):
        pasts = [past for h in range(horizon) for past in product(range(O), repeat=h)]
        for choices in product(range(A), repeat=len(pasts)):
            rule = dict(zip(pasts, choices, strict=True))

            def choose(history, o, rule=rule):
                return rule[(*(seen for seen, _ in history), o)[1:]]

            yield deterministic_policy(O, A, horizon, choose)

    last = uniform_policy(observations[-1], actions[-1], horizon)
    others = product(*map(pure_policies, observations[:-1], actions[:-1]))
    best = max(best_deviation(game, [*each, last], len(each)).value for each in others)
    assert optimal_value(model, horizon) == pytest.approx(best)


def test_the_first_reward_is_not_discounted():
    paid = "R: * : * : * : * : 4"
    assert optimal_value(dpomdp(TEAM + paid), 3, 0.5) == pytest.approx(7)
    assert optimal_value(pomdp(HEAD + KERNELS + paid), 200, 0.5) == pytest.approx(8)


def test_a_horizon_past_the_limit_is_refused():
    with pytest.raises(InputError, match="horizon of 4 is past the limit"):
        optimal_value(read_game("dectiger"), 4)
    with pytest.raises(InputError, match="past the limit for this model, which is 4"):
        optimal_value(random_team(np.random.default_rng(2), (9,), (9,), 12), 6)
