"""Pairs of relay games that look alike to the learner, for Proposition 3 and its steps."""

from dataclasses import replace
from itertools import permutations

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games import Policy
from theorycheck.games.model_errors import Errors, model_errors
from theorycheck.games.operators import operator_law
from theorycheck.instances.relays import Relay
from theorycheck.instances.twins import coin_pair, twin_pair

from .settings import TWO_RELAYS, Variables, l1, on_relays

TWO_STEPS: Variables = TWO_RELAYS | {"H": tc.Size(2, 2)}


def renamed_twins() -> list[Variables]:
    return [on_relays(*twin_pair())]


def coin_twins() -> list[Variables]:
    return [on_relays(*coin_pair())]


def errors_under_renamings(truth: Relay, rival: Relay, policy: Policy) -> list[Errors]:
    """The rival's errors under each renaming of its opponent's actions."""
    orders = map(list, permutations(range(len(rival.initial))))
    renamed = (
        replace(rival, moves=rival.moves[:, order], replies=rival.replies[:, :, order])
        for order in orders
    )
    return [model_errors(model, truth, policy) for model in renamed]


def law_distance(truth: Relay, rival: Relay, policy: Policy) -> Number:
    return l1(operator_law(rival, policy) - operator_law(truth, policy))
