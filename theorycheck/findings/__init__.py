"""What the verdicts mean for the paper: standings, causes and their order, from results alone."""

from theorycheck.findings.review import Review

__all__ = ["Review"]
