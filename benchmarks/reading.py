"""Reading game files of 1 MB and of 10 MB: the time for each megabyte should not grow."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Figure, seconds
from theorycheck.games.formats import read_game, write_json
from theorycheck.instances.random_games import random_game


def run() -> Iterator[Figure]:
    writers = {
        "matrices.pomdp": _matrices,
        "entries.dpomdp": _entries,
        "payoffs.nfg": _payoffs,
        "game.json": _json,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, write in writers.items():
            path, rates, sizes = Path(folder, name), [], []
            for megabytes in (1, 10):
                write(path, megabytes * 1e6, np.random.default_rng(0))
                sizes.append(path.stat().st_size / 1e6)
                rates.append(seconds(partial(read_game, path), repeat=1) / sizes[-1])
            yield Figure(
                f"{name} of {sizes[1]:.1f} MB, a megabyte",
                ours=rates[1],
                peer=rates[0],
                peer_name=f"a file of {sizes[0]:.1f} MB",
            )


def _matrices(path, size, rng):
    states = round((size / 4 / 11) ** 0.5)
    lines = [f"states: {states}", "actions: 4", "observations: 2", "O: * uniform"]
    for action in range(4):
        rows = rng.dirichlet(np.ones(states), states)
        lines += [f"T: {action}", *(" ".join(f"{p:.8f}" for p in row) for row in rows)]
    path.write_text("\n".join(lines))


def _entries(path, size, rng):
    states = round((size / 4 / 31) ** 0.5)
    lines = [f"agents: 2\nstates: {states}", "actions:\n2\n2", "observations:\n2\n2"]
    for a, b, state in np.ndindex(2, 2, states):
        row = enumerate(rng.dirichlet(np.ones(states)))
        lines += [f"T: {a} {b} : {state} : {after} : {p:.8f}" for after, p in row]
    path.write_text("\n".join([*lines, "O: * :", "uniform"]))


def _payoffs(path, size, rng):
    actions = round((size / 2 / 9) ** 0.5)
    payoffs = " ".join(f"{payoff:.6f}" for payoff in rng.random(2 * actions**2))
    path.write_text(f'NFG 1 R "" {{ "1" "2" }} {{ {actions} {actions} }}\n{payoffs}')


def _json(path, size, rng):
    write_json(random_game(rng, round((size / 8 / 23) ** 0.5), (2, 2), (2, 2), 2), path)
