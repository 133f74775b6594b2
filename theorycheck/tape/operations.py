"""What a tape is made of. Each number of a run has a row, and each step fills a row."""

from enum import IntEnum, auto
from typing import NamedTuple

from theorycheck.arithmetic import Array


class Op(IntEnum):
    """A step is (operation, its row, a, b, c). Unless noted, a, b and c are its operands' rows."""

    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    MAXIMUM = auto()
    MINIMUM = auto()
    #: 1 where a < b, and otherwise 0.
    LESS = auto()
    #: b where a is not 0, and otherwise c.
    SELECT = auto()
    ABS = auto()
    SQRT = auto()
    FLOOR = auto()
    POWER = auto()
    EXP = auto()
    LOG = auto()
    SIN = auto()
    COS = auto()
    ATAN = auto()
    TANH = auto()
    ERF = auto()
    ERFC = auto()
    LGAMMA = auto()
    #: The sum of b products, whose factors are listed in pairs from `lists[a]` on.
    DOT = auto()
    #: The b by b matrix listed from `lists[a]` on -> its inverse, and then its determinant.
    INVERT = auto()
    #: The same for a symmetric matrix -> its eigenvectors as columns, and then its eigenvalues.
    EIGH = auto()


class Kind(IntEnum):
    """What a relation says of its smaller side, and so what a violation is."""

    AT_MOST = auto()
    BELOW = auto()
    EQUAL = auto()
    HIDDEN = auto()


class Tape(NamedTuple):
    """One path through a claim. The first rows are the coordinates of the search's cube."""

    #: (rows,): the constants, in their rows.
    constants: Array
    #: (steps, 5).
    steps: Array
    lists: Array
    #: (guards, 3): two rows, and the signs that their difference may have, as the bits 1, 2 and 4
    #: for -1, 0 and 1. At a point that breaks one, the claim takes another path.
    guards: Array
    #: (entries, 5) each: the rows of the smaller side, the larger side and their scale, then the
    #: kind and the relation's number.
    hypotheses: Array
    entries: Array
    #: The claim states this many of the entries. The rest follow from them.
    stated: int
