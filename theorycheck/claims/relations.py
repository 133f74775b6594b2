"""What a claim returns and assumes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import numpy as np

from theorycheck.arithmetic import Number, eigenvalues, elimination, exact, minimum, to_float
from theorycheck.arithmetic.arrays import wants_exact
from theorycheck.arithmetic.linalg import per_matrix
from theorycheck.arithmetic.mode import current_run, replaceable
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.claims.draws import Draw
from theorycheck.errors import InputError

Comparison = Literal["<=", "<", ">=", ">", "==", "lesssim"]


class Relation:
    """What `le`, `eq`, `with_probability` and the rest return."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a relation has no truth value, so it cannot meet `and`, `or`, `not` or `if`; "
            "return a list of relations, or use tc.assume"
        )


@dataclass(slots=True, eq=False)
class Sides(Relation):
    """`lhs comparison rhs`, entry by entry."""

    comparison: Comparison
    lhs: Number
    rhs: Number
    #: The bound that holds for free, on the same side as `rhs`.
    trivial: Number = None
    depends_on: tuple[str, ...] = ()
    #: The size of the numbers that the sides were computed from, where the sides don't show it.
    magnitude: Number = 0
    #: For `psd`: the symmetric matrices whose least eigenvalues are the left side.
    matrix: Number = None
    #: From `any_of`, `iff` or `exists`: the left side is by how much the statement fails.
    is_compound: bool = False
    #: For `iff`: its first statement, by which a report tells which way it fails.
    first_side: "Sides | None" = None

    def __post_init__(self) -> None:
        # A loop may go on to update these arrays in place, after it has stated the relation.
        if isinstance(self.lhs, np.ndarray | list):
            self.lhs = self.lhs.copy()
        if isinstance(self.rhs, np.ndarray | list):
            self.rhs = self.rhs.copy()

    @property
    def is_reversed(self) -> bool:
        return self.comparison in (">=", ">")

    @property
    def is_hidden(self) -> bool:
        """Whether the bound has a hidden constant."""
        return self.comparison == "lesssim"

    @property
    def is_strict(self) -> bool:
        return self.comparison in ("<", ">")

    def ordered(self) -> tuple[Number, Number]:
        """The side that is claimed to be smaller, then the other."""
        return (self.rhs, self.lhs) if self.is_reversed else (self.lhs, self.rhs)


Trial = Callable[[Draw], Any]


@dataclass(slots=True, eq=False)
class Chance(Relation):
    """A statement about a random trial: with probability `at_least`, or in expectation if None."""

    trial: Trial
    at_least: Number = None


def le(lhs: Number, rhs: Number, *, trivial: Number = None) -> Relation:
    """lhs <= rhs. If rhs is never below `trivial`, the claim is vacuous."""
    return Sides("<=", lhs, rhs, trivial)


def ge(lhs: Number, rhs: Number, *, trivial: Number = None) -> Relation:
    """lhs >= rhs. If rhs is never above `trivial`, the claim is vacuous."""
    return Sides(">=", lhs, rhs, trivial)


def lt(lhs: Number, rhs: Number) -> Relation:
    return Sides("<", lhs, rhs)


def gt(lhs: Number, rhs: Number) -> Relation:
    return Sides(">", lhs, rhs)


def eq(lhs: Number, rhs: Number) -> Relation:
    return Sides("==", lhs, rhs)


def lesssim(lhs: Number, rhs: Number, *, depends_on: str | Iterable[str] = ()) -> Relation:
    """lhs <= C rhs for some constant C, which may depend on the named variables only."""
    names = (depends_on,) if isinstance(depends_on, str) else tuple(depends_on)
    if not all(isinstance(name, str) for name in names):
        raise InputError('depends_on takes the names of variables, as in depends_on=["alpha"]')
    return Sides("lesssim", lhs, rhs, depends_on=names)


def _least_eigenvalue_or_pivot(matrix: Any) -> Number:
    if any(entry.is_symbolic for entry in matrix.flat):
        least, *others = elimination.pivoted_squares(matrix)[1]
        for pivot in others:
            least = minimum(least, pivot)
        return least
    return eigenvalues(matrix)[0]


def psd(M: Number) -> Relation:
    """x' M x >= 0 for every x. Leading axes are a stack of matrices."""
    if np.ndim(M) < 2 or np.shape(M)[-1] != np.shape(M)[-2]:
        raise InputError(f"psd takes a square matrix, not an array of shape {np.shape(M)}")
    is_exact = wants_exact(M)
    M = exact(M) if is_exact else to_float(M)
    M = (M + M.mT) / 2
    if is_exact:
        return Sides(">=", per_matrix(_least_eigenvalue_or_pivot, M), 0, matrix=M)
    if not np.isfinite(M).all():
        return Sides(">=", np.full(M.shape[:-2], np.nan), 0, matrix=M)
    spectrum = np.linalg.eigvalsh(M)
    return Sides(">=", spectrum[..., 0], 0, magnitude=np.abs(spectrum).max(), matrix=M)


def _independent(trial: Trial) -> Trial:
    """Undo what a trial does to its claim's arrays, as in `w = start; w -= step`."""
    # No line of the claim calls its trial, so one from outside it is not yet recompiled.
    trial, arrays = resolve(trial) if current_run() else trial, []
    for cell in getattr(trial, "__closure__", None) or ():
        with suppress(ValueError):  # The cell may be empty.
            if isinstance(x := cell.cell_contents, np.ndarray) and x.flags.writeable:
                arrays.append((x, x.copy()))

    def run(draw: Draw) -> Any:
        try:
            return as_list(trial(draw))
        finally:
            for array, original in arrays:
                array[...] = original

    return run if arrays else trial


def with_probability(at_least: Number, trial: Trial) -> Relation:
    """What `trial(draw)` returns holds with probability `at_least` or more."""
    if not callable(trial) or callable(at_least) or at_least is None:
        raise InputError("write with_probability(1 - delta, trial), where trial takes `draw`")
    if np.ndim(at_least):
        raise InputError("with_probability takes one probability, not an array of them")
    return Chance(_independent(trial), at_least)


def in_expectation(trial: Trial) -> Relation:
    """The relation that `trial(draw)` returns holds between the means of its two sides."""
    if not callable(trial):
        raise InputError("write in_expectation(trial), where trial takes `draw`")
    return Chance(_independent(trial))


def as_list(returned: Any) -> list[Relation]:
    """What a claim or a trial returned, checked."""
    if isinstance(returned, Relation):
        return [returned]
    if isinstance(returned, Iterable) and not isinstance(returned, str | np.ndarray):
        return [relation for inner in returned for relation in as_list(inner)]
    if returned is None:
        raise InputError("it returns None; return a relation, such as tc.le(lhs, rhs)")
    is_truth = np.asarray(returned).dtype == bool
    raise InputError(
        f"it returns a {'bool' if is_truth else type(returned).__name__}; return a relation, such "
        "as tc.le(lhs, rhs), so that the search can see both sides"
    )


class Rejected(BaseException):
    """The instance does not meet a hypothesis. No `except Exception` in a claim can hide it."""

    def __init__(self, excess: float = 1.0) -> None:
        #: How far it is from meeting it, from 0 to 1, which steers the search.
        self.excess = excess


@replaceable
def require(relation: Sides) -> None:
    small, large = relation.ordered()
    is_equation = relation.comparison == "=="
    if wants_exact(small, large):
        small, large = exact(small), exact(large)
        if is_equation or relation.is_strict:
            holds = small == large if is_equation else small < large
        else:
            holds = small <= large
        if not np.all(holds):
            raise Rejected
        return
    small, large = to_float(small), to_float(large)
    gap = np.where(small == large, 0, abs(small - large) if is_equation else small - large)
    scale = np.minimum(abs(small) + abs(large), 1e300) + relation.magnitude
    # Floats let the boundary in; the exact run has the last word on it.
    holds = gap < 0 if relation.is_strict else gap <= 1e-13 * scale
    if not holds.all():
        shares = np.nan_to_num(gap / (scale + 1e-3), nan=1.0)
        raise Rejected(float(shares.clip(0, 1).mean()))


#: Takes a hypothesis, and gives what is left of it. It is set only while a mutant runs.
amended: ContextVar[Callable[[Any], Any] | None] = ContextVar("amended", default=None)
#: Where `assume` puts its relations while the body of a quantifier is searched or bounded.
gathered: ContextVar[list[Sides] | None] = ContextVar("gathered", default=None)


def assume(hypothesis: Any) -> None:
    """Skip the instance unless a relation, a list of relations or a plain condition holds."""
    if amend := amended.get():
        hypothesis = amend(hypothesis)
    if isinstance(hypothesis, bool | np.bool_ | np.ndarray):
        if not np.all(hypothesis):
            raise Rejected
        return
    for relation in as_list(hypothesis):
        if not isinstance(relation, Sides) or relation.is_hidden:
            raise InputError("assume takes le, ge, lt, gt, eq, psd, any_of or iff")
        if (kept := gathered.get()) is None:
            require(relation)
        else:
            kept.append(relation)


#: Where `record` writes during an exact run.
recorded: ContextVar[dict[str, Any] | None] = ContextVar("recorded", default=None)


def record(**quantities: Any) -> None:
    """Name intermediate quantities, to be shown beside a witness."""
    if (kept := recorded.get()) is not None:
        for name, value in quantities.items():
            kept[name] = value.copy() if isinstance(value, np.ndarray) else value
