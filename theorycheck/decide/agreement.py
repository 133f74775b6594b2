"""Whether the exact run and the plain run agree, up to rounding.

The exact run replaces each NumPy function with a stand-in. Any of those may be wrong, so neither
run is believed against the other.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from flint import arb

from theorycheck.arithmetic import Exact, exact_mode, values
from theorycheck.arithmetic.arrays import elementwise
from theorycheck.arithmetic.mode import Run, Undecided
from theorycheck.claims import witnesses
from theorycheck.claims.relations import Rejected, Sides
from theorycheck.claims.space import Point
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.entries import Entry, exact_sides, relations_of
from theorycheck.decide.exact_run import exact_run, stated_exactly
from theorycheck.decide.plain_run import NoSides, plain_run
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question

#: Shares of the sides' size: what a long float computation may lose, and what a short one does.
LOOSE, TIGHT = 1e-6, 1e-13
#: A violation that floats cannot see is believed only if the runs agree at this many other places.
_CONTROLS = 3

Pair = tuple[Exact, Exact]


def _magnitude(x: values.Value) -> Any:
    """|x| as a ball of no width, which unlike a float has no least or greatest size."""
    return abs(arb(x).mid())


def _distance(a: Exact, b: Exact) -> Any:
    if a.is_finite and b.is_finite:
        return _magnitude(a.value - b.value)
    return arb(0 if type(a.value) is type(b.value) and a.value == b.value else math.inf)


def _size(sides: Pair) -> Any:
    return sum((_magnitude(x.value) for x in sides if x.is_finite), arb(0))


def _drift(sides: Pair, plain: Pair) -> Any:
    return _distance(sides[0], plain[0]) + _distance(sides[1], plain[1])


def _form(relations: list[Sides]) -> list[tuple[str, tuple[int, ...]]]:
    return [(relation.comparison, exact_sides(relation)[0].shape) for relation in relations]


def _pairs(relations: list[Sides]) -> Iterator[Pair]:
    for relation in relations:
        lhs, rhs = exact_sides(relation)
        yield from zip(lhs.flat, rhs.flat, strict=True)


def _pair_at(relations: list[Sides], entry: Entry) -> Pair:
    lhs, rhs = exact_sides(relations[entry.part])
    return lhs[entry.index], rhs[entry.index]


def _plain_relations(certificate: Certificate) -> list[Sides]:
    plain = plain_run(certificate.question)
    if _form(plain) != _form(certificate.relations):
        raise NoSides("states other relations, or sides of other shapes")
    return plain


def _difference(sides: Pair, plain: Pair) -> str:
    numbers = [x.approximately() for x in (*sides, *plain)]
    digits = 6 if _drift(sides, plain) > 1e-4 * _size(sides) else 17
    a, b, c, d = (f"{x:.{digits}g}" for x in numbers)
    return f"the exact run gives the sides {a} and {b}, and NumPy gives {c} and {d}"


def _blurred_run(certificate: Certificate) -> tuple[list[Sides] | None, bool]:
    """The relations with every number widened by what floats would lose, if the run states the
    same ones, and whether it met a tie or an overflow, after which floats may give anything."""
    question = certificate.question
    run, arrays = Run(blurred=True), question.claim.space.arrays
    blur = elementwise(lambda x: Exact(values.blurred(x.value)))
    relations = None
    try:
        with exact_mode(run):
            blurred = {
                path: blur(value) if path in arrays and arrays[path].is_continuous else value
                for path, value in question.instance.items()
            }
            stated = stated_exactly(replace(question, instance=blurred))
            found = relations_of(stated.statements)
            relations = found if _form(found) == _form(certificate.relations) else None
    except Undecided:
        run.assumed_tie = True
    except (Exception, Rejected):
        pass
    return relations, run.assumed_tie or run.left_floats


def _encloses(blurred: Pair, plain: Pair) -> bool:
    """A side that no step computed, such as the literal 0.3, is no ball, yet floats round it."""
    return all(
        ball.value.contains(arb(x.value))
        if ball.is_ball and x.is_finite
        else _distance(ball, x) <= TIGHT * _size((ball, x))
        for ball, x in zip(blurred, plain, strict=True)
    )


def unexplained(certificate: Certificate) -> str | None:
    """How the plain run differs from a finished exact one, unless rounding accounts for it.

    Where the exact run finds a side undefined, floats may hold anything, such as 1/0 = inf.
    """
    if certificate.status not in ("holds", "violated", "rejected"):
        return None
    try:
        plain = plain_run(certificate.question)
    except NoSides as instead:
        if certificate.status == "rejected" or _blurred_run(certificate)[1]:
            return None
        return f"the exact run finishes, and NumPy {instead}"
    with exact_mode():
        if _form(plain) == _form(certificate.relations):
            pairs = enumerate(zip(_pairs(certificate.relations), _pairs(plain), strict=True))
            apart = {i: pair for i, pair in pairs if not _drift(*pair) <= TIGHT * _size(pair[0])}
            return _beyond_rounding(certificate, apart) if apart else None
    if _blurred_run(certificate)[1]:
        return None
    if certificate.status == "rejected":
        return "the exact run finds a hypothesis unmet, and NumPy finds it met"
    return "the two runs state different relations, or sides of different shapes"


def _beyond_rounding(certificate: Certificate, apart: dict[int, tuple[Pair, Pair]]) -> str | None:
    """`apart` has the exact and the plain sides of some entries, by their place among all."""
    blurred, is_chaotic = _blurred_run(certificate)
    if is_chaotic:
        return None
    balls = list(_pairs(blurred or []))
    for place, (sides, plain) in apart.items():
        is_enclosed = balls and _encloses(balls[place], plain)
        if not (is_enclosed or _drift(sides, plain) <= LOOSE * _size(sides)):
            return _difference(sides, plain)
    return None


def _controls(question: Question) -> Iterator[Question]:
    """Ordinary instances of the same sizes, at which a fault in a stand-in would be large."""
    space, noise = recompiled(question.claim).space, np.random.default_rng(0)
    layout = space.layout({name: question.instance[name] for name in space.sizes})
    if layout is None or not layout.dimension:
        return
    for _ in range(_CONTROLS):
        floats = Point(layout, noise.random(layout.dimension)).floats()
        with exact_mode():
            instance = witnesses.snapped(space, floats, witnesses.to_digits(3))
        yield replace(question, instance=instance, findings=None)


def _is_rounding(certificate: Certificate, sides: Pair, plain: Pair) -> bool:
    """Whether two pairs of sides differ in their last bits, or by what cancellation leaves."""
    drift, size = _drift(sides, plain), _size(sides)
    if drift <= TIGHT * size and not certificate.closest.relation.is_hidden:
        return True
    if not drift <= 1e-9 * (size + 1):
        return False
    blurred, _ = _blurred_run(certificate)
    return blurred is not None and _encloses(_pair_at(blurred, certificate.closest), plain)


def _has_each_side(entry: Entry, plain: Pair) -> bool:
    pairs = zip((entry.lhs, entry.rhs), plain, strict=True)
    return all(_distance(x, y) <= LOOSE * _size((x, x)) for x, y in pairs)


def _shows_violation(entry: Entry, plain: Pair) -> bool:
    """Whether the plain sides are so near the exact ones that they fail for the same reason."""
    if entry.relation.is_hidden:
        # A constant makes up for any right side above 0, however small it is beside the left.
        return _has_each_side(entry, plain)
    sides = entry.lhs, entry.rhs
    drift = _drift(sides, plain)
    # The centre of a wide enclosure, such as a rough integral's, is no more exact than its edge.
    widths = sum(x.value.rad() for x in sides if x.is_ball)
    return bool(drift <= LOOSE * _size(sides) + widths and 2 * drift < _distance(*sides))


def objection(certificate: Certificate) -> str | None:
    """Why the plain run does not bear out the exact run's violation, or None if it does."""
    entry = certificate.closest
    sides = entry.lhs, entry.rhs
    try:
        plain = _pair_at(_plain_relations(certificate), entry)
    except NoSides as instead:
        return f"the exact run finds a violation, and NumPy {instead}"
    with exact_mode():
        if _shows_violation(entry, plain):
            return None
        if not _is_rounding(certificate, sides, plain):
            return _difference(sides, plain)
    # The violation is below rounding, and so would be the effect of a fault at a tiny instance.
    for control in _controls(certificate.question):
        if difference := unexplained(exact_run(control)):
            return f"the violation is too faint for floats, and at another instance {difference}"
    return None


def has_same_ratio(certificate: Certificate, entry: Entry) -> bool:
    """Whether the plain run gives each side of an entry, however small it is beside the other."""
    try:
        plain = _pair_at(_plain_relations(certificate), entry)
    except NoSides:
        return False
    with exact_mode():
        return _has_each_side(entry, plain)
