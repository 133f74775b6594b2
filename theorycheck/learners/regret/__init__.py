"""Learners against an opponent that reacts to their recent policies, and their policy regret.

A learner is a function of a `Session` and a generator. `run` plays it on a `Problem`.
"""

from theorycheck.learners.regret.baselines import Exp3, ExploreThenCommit, Greedy, MiniBatchedExp3
from theorycheck.learners.regret.momle import History, Momle
from theorycheck.learners.regret.problem import (
    ModelClass,
    Problem,
    game_problem,
    table_problem,
    tabulate,
)
from theorycheck.learners.regret.session import Learner, Run, Session, regret_table, run

__all__ = [
    "Exp3",
    "ExploreThenCommit",
    "Greedy",
    "History",
    "Learner",
    "MiniBatchedExp3",
    "ModelClass",
    "Momle",
    "Problem",
    "Run",
    "Session",
    "game_problem",
    "regret_table",
    "run",
    "table_problem",
    "tabulate",
]
