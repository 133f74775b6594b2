"""Nash, correlated and coarse correlated equilibria of normal-form games, in batches."""

from theorycheck.equilibria.deviations import CONCEPTS, expected_payoffs, stage_gaps
from theorycheck.equilibria.stage import SolverError, solve

__all__ = ["CONCEPTS", "SolverError", "expected_payoffs", "solve", "stage_gaps"]
