"""A POMG and its private policies as OpenSpiel objects, for the tests and the gap benchmark."""

from itertools import product

import numpy as np
import pyspiel


def as_open_spiel(game, policies):
    """The game as a tree in which the players move in turn, and the policies as a table for it."""
    players = " ".join(f'"{i}"' for i in range(game.players))
    lines = [f'EFG 2 R "" {{ {players} }}']
    rules, numbers, rewards = {}, [{} for _ in policies], game.full_rewards

    def chance(law):
        branches = " ".join(f'"{i}" {float(p):.17f}' for i, p in enumerate(law.flat))
        lines.append(f'c "" {len(lines)} "" {{ {branches} }} 0')

    def step(h, law, histories, totals):
        if h == game.horizon:
            paid = " ".join(f"{total:.17f}" for total in totals)
            lines.append(f't "" {len(lines)} "" {{ {paid} }}')
            return
        joint = law.reshape(-1, *[1] * game.players) * game.emissions[h]
        chance(joint)
        for state, *seen in product(*map(range, joint.shape)):
            move(h, state, seen, [], histories, totals)

    def move(h, state, seen, played, histories, totals):
        i = len(played)
        if i == game.players:
            grown = (histories * game.observations + seen) * game.actions + played
            paid = rewards[:, h, state, *seen, *played]
            step(h + 1, game.transitions[h, state, *played], grown, totals + paid)
            return
        name = f"{h}/{histories[i]}/{seen[i]}"
        number = numbers[i].setdefault(name, len(numbers[i]) + 1)
        rules[i, name] = policies[i].step(h)[histories[i], seen[i]]
        actions = " ".join(f'"{a}"' for a in range(game.actions[i]))
        lines.append(f'p "" {i + 1} {number} "{name}" {{ {actions} }} 0')
        for action in range(game.actions[i]):
            move(h, state, seen, [*played, action], histories, totals)

    step(0, game.initial, np.zeros(game.players, dtype=int), np.zeros(game.players))
    tree = pyspiel.load_efg_game("\n".join(lines))
    table = {}
    for key, uniform in pyspiel.UniformRandomPolicy(tree).policy_table().items():
        _, player, _, name = key.split("-")
        table[key] = [
            (action, rules[int(player), name][a]) for a, (action, _) in enumerate(uniform)
        ]
    return tree, table
