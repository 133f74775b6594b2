"""For authors who want to try a formula before they use it."""

from theorycheck.formulas import problem_with

__all__ = ["problem_with"]
