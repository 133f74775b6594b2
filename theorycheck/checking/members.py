"""What the report needs of a witness's functions and sets: why a table is one, and its picture."""

from contextlib import suppress
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, exact_mode
from theorycheck.claims import witnesses
from theorycheck.claims.classes.members import Function, Hull, Interpolant
from theorycheck.claims.classes.tables import FunctionLimits, Limits
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.decide.recompiling import recompiled
from theorycheck.results import Member
from theorycheck.search.classes.tabling import Tabler

#: Samples along each axis, by the dimension.
_SAMPLES = {1: 121, 2: 25}


def _why_a_function(limits: FunctionLimits) -> str:
    mu, L = limits.least, limits.most
    if limits.is_quadratic:
        return f"All rows lie on one quadratic, of curvature {L} in every direction."
    condition = "fᵢ ≥ fⱼ + ⟨gⱼ, xᵢ - xⱼ⟩"
    pieces = "tangent planes"
    if mu != 0:
        condition += f" {'+' if mu > 0 else '-'} ({abs(mu / 2)}) ‖xᵢ - xⱼ‖²"
        pieces = f"tangent parabolas of curvature {mu}"
    function = f"the maximum of the rows' {pieces}"
    if L is not None:
        less = "" if mu == 0 else f" {'-' if mu > 0 else '+'} ({abs(mu)}) (xᵢ - xⱼ)"
        condition += f" + ({1 / (2 * (L - mu))}) ‖gᵢ - gⱼ{less}‖²"
        function = f"a maximum of {pieces}, with its kinks rounded to curvature {L}"
    if limits.lipschitz is not None:
        condition += f" and ‖gᵢ‖ ≤ {limits.lipschitz}"
    condition = condition.replace("-", "\N{MINUS SIGN}")
    why = (
        f"Any two rows i and j meet {condition}, exactly. These are the interpolation conditions "
        f"of Taylor, Hendrickx and Glineur, so a member of the class goes through the table: "
        f"{function}. The claim was run on that function."
    )
    why += " Row 0 is a minimizer." * limits.has_minimizer
    return why + " At a kink, the gradient is the subgradient in the table." * limits.has_kinks


def _why(limits: Limits) -> str:
    if isinstance(limits, FunctionLimits):
        return _why_a_function(limits)
    why = "The set is the convex hull of these points, so it is closed and convex."
    if limits.diameter is None:
        return why
    return f"{why} No two are further apart than {limits.diameter}, which bounds its diameter."


def _short(numbers: Array) -> Any:
    return np.vectorize(lambda x: float(f"{x:.5g}"))(numbers).tolist()


def _sampled(function: Function, points: Array, member: Member) -> None:
    """On a square that holds the table's points, with a margin."""
    low, high = points.min(axis=0), points.max(axis=0)
    reach = 0.65 * (high - low).max() or 1.0
    count = _SAMPLES[function.dimension]
    axes = [centre + np.linspace(-reach, reach, count) for centre in (low + high) / 2]
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
    heights = np.array([function(x) for x in grid])
    member.axes, member.heights = _short(np.array(axes)), _short(heights)


def members_of(claim: Claim, instance: Instance) -> dict[str, Member]:
    """Takes an exact instance."""
    members: dict[str, Member] = {}
    with exact_mode():
        for name, each in recompiled(claim).space.classes.items():
            if (limits := each.limits(instance)) and not each.problem(name, instance):
                members[name] = Member(why=_why(limits))
    if not members:
        return members
    tabler = Tabler(claim, recompiled(claim), witnesses.in_floats(claim.space, instance))
    for name, member in members.items():
        found = tabler.members[name]
        with suppress(ArithmeticError):
            if isinstance(found, Interpolant) and found.dimension in _SAMPLES:
                _sampled(found, found.table.points, member)
        if isinstance(found, Hull) and found.dimension in _SAMPLES and name in tabler.visited:
            rows = tabler.visited[name].rows
            member.projections = [(_short(row[1]), _short(row[0])) for row in rows]
    return members
