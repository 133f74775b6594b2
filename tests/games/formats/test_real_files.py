"""Files as the field writes them: sparse, gzipped, without observations, or tightly spaced."""

import gzip
from itertools import product

import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games import formats, windows
from theorycheck.games.formats import BUNDLED, load_pomg, read_game
from theorycheck.games.formats.pomdp import read_dpomdp, read_pomdp
from theorycheck.games.formats.source import Source
from theorycheck.games.planning import optimal_value
from theorycheck.games.summary import summarise


def pomdp(text):
    return read_pomdp(Source("x.pomdp", text))


def dpomdp(text):
    return read_dpomdp(Source("x.dpomdp", text))


def test_a_large_sparse_model_is_read_and_solved():
    """A chain that pays at its fourth link. Every full table would hold 90 million numbers."""
    lines = ["states: 3000 actions: 10 observations: 3000 start: 0", "T: * identity O: * identity"]
    for s in range(3):
        lines += [f"T: {s} : {s} : {s} 0", f"T: {s} : {s} : {s + 1} 1"]
    model = pomdp("\n".join([*lines, "R: 2 : 2 : 3 : 3 7"]))
    assert [optimal_value(model, horizon) for horizon in (2, 3)] == [0, 7]
    with pytest.raises(InputError, match=r"10 x 3,000 x 3,000 numbers.* Only `solve`"):
        model.to_pomg(2)


def test_later_statements_overwrite_earlier_ones_whatever_their_stars():
    rng = np.random.default_rng(0)
    for _ in range(30):
        paid, lines = np.zeros((2, 3, 3, 2)), []
        for _ in range(12):
            fields = [rng.choice(["*", *map(str, range(size))]) for size in paid.shape]
            fields = fields[: rng.integers(2, 5)]
            numbers = rng.integers(-1, 3, paid.shape[len(fields) :])
            paid[tuple(slice(None) if each == "*" else int(each) for each in fields)] = numbers
            lines.append(f"R: {' : '.join(fields)} {' '.join(map(str, numbers.flat))}")
        head = "states: 3 actions: 2 observations: 2\nT: * : * 0.5 0.3 0.2\nO: * : * 0.9 0.1\n"
        wanted = np.einsum("asto,t,o->as", paid, [0.5, 0.3, 0.2], [0.9, 0.1])
        assert np.allclose(pomdp(head + "\n".join(lines)).rewards.astype(float), wanted)


GUESS = "states: left right\nactions: 2\nT: * uniform\n"


@pytest.mark.parametrize(
    "rewards",
    [
        "R: 0 : left : * 1\nR: 1 : right : * 3",
        "R: 0 : left : * : 1\nR: 1 : right : * : * : 3",
        "R: 0 : left : * : * 1\nR: 1 : right : left 6",
        "R: 0 : left\n2 0\nR: 1\n0 0\n3 3",
    ],
)
def test_an_mdp_shows_every_state_and_so_the_first(rewards):
    model = pomdp(GUESS + rewards)
    assert [optimal_value(model, horizon) for horizon in (1, 500)] == pytest.approx([2, 1000])
    game = windows.window_game(model.to_pomg(3), 1)
    assert windows.values(game, windows.equilibrium(game)) == pytest.approx([6])
    assert not summarise(model, 3).acts_first


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("O: * uniform", "line 4: expected 'observations:' to be declared"),
        ("observations: 2", "line 4: expected 'observations:' before"),
        ("R: 0 : 0 : 0 : 1 5", "line 4: expected 1 number, found 2"),
    ],
)
def test_a_pomdp_that_lacks_its_observations_is_not_taken_for_an_mdp(lines, message):
    with pytest.raises(InputError, match=message):
        pomdp(GUESS + lines)


@pytest.mark.parametrize(
    ("line", "reward"),
    [
        ("R:*:*:*:*-2", -2),
        ("R:*:*:*:*2", 2),
        ("R:*:*:*:*.5e+1", 5),
        ("R:*:*:*:*- 2", -2),
        ("R:0:0:0:0-2e-1", -0.1),
        ("R:0:0:0:none+4", 2),
        ("R:0:0:0:none.5", 0.25),
        ("R:0:0:0:none-1 4", 2),
        ("R:0:0:*-1-3", -2),
        ("R:0:0\n1+3", 2),
    ],
)
def test_a_number_needs_no_space_before_it(line, reward):
    head = "states:1 actions:1 observations:none none-1\nT:0identity\nO:*uniform\n"
    assert optimal_value(pomdp(head + line), 1) == pytest.approx(reward)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_gzipped_file_reads_the_same(name, tmp_path):
    packed = tmp_path / f"{BUNDLED[name].name}.GZ"
    packed.write_bytes(gzip.compress(BUNDLED[name].read_bytes()))
    assert np.array_equal(load_pomg(packed).rewards, load_pomg(name).rewards)


def test_a_bad_archive_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 10_000)
    whole = gzip.compress(b"#" * 1_000_000)
    for content, message in [
        # The damage at its end is never reached: unpacking stops at the limit.
        (whole[:-8], "the unpacked file is over the limit of 10,000 bytes"),
        (whole[:15], "cannot unpack"),
        (whole[:10] + b"\xff" * 20, "cannot unpack"),
        (b"states: 2", "cannot unpack"),
    ]:
        (tmp_path / "x.pomdp.gz").write_bytes(content)
        with pytest.raises(InputError, match=f"x.pomdp.gz: {message}"):
            read_game(tmp_path / "x.pomdp.gz")


def test_the_discount_is_the_files_unless_one_is_given():
    model = pomdp("discount: 0.5 states: 1 actions: 1\nT: * identity\nR: * : * : * 4")
    assert [optimal_value(model, 3, *given) for given in ([], [1], [0])] == [7, 12, 4]


def test_observations_that_cannot_occur_cost_nothing():
    """Each agent sees its own last action, as one of 30 observations. They are paid to agree."""
    lines = ["agents: 2 states: 1 actions: 3 3 observations: 30 30", "T: * : identity"]
    lines += [f"O: {a} {b} : * : {a} {b} : 1" for a, b in product(range(3), repeat=2)]
    assert optimal_value(dpomdp("\n".join([*lines, "R: 1 1 : * : * : * : 2"])), 5) == 10


@pytest.mark.parametrize(("agents", "horizon"), [(2, 3), (3, 2)])
def test_a_sparse_team_has_the_value_of_its_best_policies(agents, horizon):
    rng = np.random.default_rng(0)
    joint = 2**agents

    def rows(count, width):
        halves = np.eye(width)[rng.integers(width, size=(2, count))].mean(axis=0)
        return " ".join(map(str, halves.flat))

    for _ in range(3):
        lines = [f"agents: {agents} states: 3 start: 0 discount: 0.9"]
        lines += [f"{kind}: {'2 ' * agents}" for kind in ("actions", "observations")]
        for a in range(joint):
            lines += [f"T: {a} :", rows(3, 3), f"O: {a} :", rows(3, joint)]
            lines += [f"R: {a} : {s} : * : * : {rng.normal()}" for s in range(3)]
        model = dpomdp("\n".join(lines))
        assert optimal_value(model, horizon) == pytest.approx(by_brute_force(model, horizon))


def by_brute_force(model, horizon):
    """For agents with two actions and two observations: all joint policies at once."""
    agents, pasts = len(model.actions), 2**horizon - 1
    moves, sensors, rewards = (
        table.astype(float) for table in (model.transitions, model.sensors, model.rewards)
    )
    policies = np.indices([2**pasts] * agents).reshape(agents, -1)

    def value(weights, nodes, left):
        action = np.ravel_multi_index((policies >> nodes[:, None]) & 1, model.actions)
        total = (weights * rewards[action]).sum(axis=1)
        predicted = np.einsum("ps,pst->pt", weights, moves[action])
        for o, own in enumerate(np.ndindex(model.observations) if left > 1 else ()):
            later = value(predicted * sensors[action, :, o], 2 * nodes + 1 + own, left - 1)
            total += model.discount * later
        return total

    return value(model.start.astype(float)[None], np.zeros(agents, dtype=int), horizon).max()
