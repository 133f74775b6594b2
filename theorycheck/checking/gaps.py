"""Where a survivor's search was thin, since its count of instances does not show that."""

from theorycheck.findings.words import listing
from theorycheck.search.stages import Search

#: Visits and samples reach about so many choices of the whole numbers by themselves.
_FEW_CASES = 30


def _whole_numbers(search: Search) -> str:
    space, swept = search.probe.claim.space, search.swept
    if not swept or (swept.is_all and (swept.cases <= _FEW_CASES or not space.has_reals)):
        return ""
    names = [*space.sizes, *space.indices]
    listed = listing(names)
    if swept.values < 2 and not swept.is_all:
        return f"Only a sample of the values of {listed} was tried."
    which = "All values" if swept.is_all else f"The lowest {swept.values:,} values"
    combined = " in every combination" * (len(names) > 1)
    closely = ", some at only three points" * space.has_reals
    rest = " Higher ones were only sampled." * (not swept.is_all)
    return f"{which} of {listed} were tried{combined}{closely}.{rest}"


def _large_sizes(search: Search) -> str:
    longest = search.swarm.longest
    if not longest or search.no_tape or search.swarm.has_reached_the_top:
        return ""
    sizes = ", ".join(f"{name} = {size:,}" for name, size in longest.point.layout.sizes.items())
    return f"Few instances were tried at sizes that take longer to run than {sizes}." * bool(sizes)


def gaps_of(search: Search) -> list[str]:
    return [sentence for sentence in (_whole_numbers(search), _large_sizes(search)) if sentence]
