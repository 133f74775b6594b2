"""Partially observable Markov games, and what can be computed on them in every arithmetic."""

from theorycheck.games.policies import Policy
from theorycheck.games.pomg import POMG

__all__ = ["POMG", "Policy"]
