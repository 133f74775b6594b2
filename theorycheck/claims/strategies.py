"""Whole instances as a Hypothesis strategy."""

from typing import Any

from hypothesis import strategies as st

from theorycheck.claims.space import Space
from theorycheck.claims.variables import Domain, draw_sizes


def strategy(**variables: Domain) -> st.SearchStrategy[dict[str, Any]]:
    """A strategy for whole instances, in floats, from the same arguments as `forall`."""
    space = Space(variables)

    @st.composite
    def instances(draw: st.DrawFn) -> dict[str, Any]:
        sizes = draw_sizes(draw, space.sizes)
        return {
            name: sizes[name] if name in sizes else domain.drawn(draw, sizes)
            for name, domain in variables.items()
        }

    return instances()
