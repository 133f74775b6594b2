"""Exact Nash gaps at horizon 3, against OpenSpiel's NashConv on the same game."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Figure, seconds
from theorycheck.games.gaps import gaps
from theorycheck.instances.random_games import random_game, random_policy


def run() -> Iterator[Figure]:
    import pyspiel
    from open_spiel.python.algorithms import exploitability

    from benchmarks.open_spiel_peer import as_open_spiel

    rng = np.random.default_rng(0)
    game = random_game(rng, 2, (2, 2), (2, 2), 3)
    policies = [random_policy(rng, 2, 2, 3) for _ in range(2)]
    tree, table = as_open_spiel(game, policies)
    ours, total = seconds(lambda: gaps(game, policies), repeat=20), gaps(game, policies).sum()
    peers = {
        "OpenSpiel, C++": partial(pyspiel.nash_conv, tree, table),
        "OpenSpiel, Python": partial(exploitability.nash_conv, tree, _in_python(tree, table)),
    }
    for name, peer in peers.items():
        yield Figure(
            "NashConv at H = 3, with 2 states and 2x2 observations and actions",
            ours,
            seconds(peer, repeat=1),
            name,
            note=f"the answers differ by {abs(peer() - total):.0e}",
        )


def _in_python(tree, table):
    from open_spiel.python.policy import TabularPolicy

    policy = TabularPolicy(tree)
    for key, rule in table.items():
        for action, chance in rule:
            policy.policy_for_key(key)[action] = chance
    return policy
