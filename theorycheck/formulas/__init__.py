"""LaTeX formulas, read strictly into a tree that typst sets.

The reader knows a fixed vocabulary and refuses the rest, so that a formula is either set as LaTeX
would set it or not at all.
"""

from theorycheck.formulas.breaks import Lines, break_up
from theorycheck.formulas.linear import in_one_line
from theorycheck.formulas.reader import TexError, read

__all__ = ["Lines", "TexError", "break_up", "in_one_line", "problem_with", "read"]


def problem_with(tex: str) -> str | None:
    """Why the report cannot typeset this formula, or None if it can."""
    try:
        read(tex)
    except TexError as error:
        return str(error)
    return None
