"""Whole instances as a Hypothesis strategy."""

from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from theorycheck.claims.space import Space
from theorycheck.claims.variables import Domain, assemble, draw_sizes


def strategy(**variables: Domain) -> st.SearchStrategy[dict[str, Any]]:
    """A strategy for whole instances, in floats, from the same arguments as `forall`."""
    space = Space(variables)

    @st.composite
    def instances(draw: st.DrawFn) -> dict[str, Any]:
        values: dict[str, Any] = dict(draw_sizes(draw, space.sizes))
        for path in space.arrays:
            values[path] = space.arrays[path].drawn(draw, values)
        assume(all(each.contains(values[p], values) for p, each in space.dependent.items()))
        return {name: assemble(name, domain, values) for name, domain in variables.items()}

    return instances()
