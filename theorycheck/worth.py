"""What a survivor's mutants say about it, in plain sentences."""

from theorycheck.results import ClaimResult, Mutant

#: A sentence names this many mutants, and counts the rest.
_MOST_NAMED = 8
#: That a mutant held at fewer instances than this says nothing about it.
_ENOUGH_TRIES = 20


def _listed(mutants: list[Mutant], conjunction: str) -> str:
    names = list(dict.fromkeys(each.words for each in mutants))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} other parts"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _is_barely_tried(mutant: Mutant) -> bool:
    return mutant.tried is not None and mutant.tried < _ENOUGH_TRIES


def mutants_in_words(result: ClaimResult) -> str:
    """What the search would have noticed, and what it would not."""
    mutants = result.mutants
    caught, missed = ([each for each in mutants if each.caught == x] for x in (True, False))
    sizes = list(dict.fromkeys(name for each in missed for name in each.widen))
    # Where a whole term was not needed, neither were its factors.
    missed = [each for each in missed if each.part_of is None or mutants[each.part_of].caught]
    barely_tried = [each for each in missed if _is_barely_tried(each) and not result.exhaustive]
    said = []
    if caught:
        said.append(f"The search would have caught the loss of {_listed(caught, 'or')}.")
    if missed and result.is_untested:
        said.append("Untested: the search caught none of its mutants.")
    if missed := [each for each in missed if each not in barely_tried]:
        lead = "It" if said else "The search"
        those = "that part is" if len(missed) == 1 else "those parts are"
        why = "not needed in these ranges" if result.exhaustive else "untested, or not needed"
        said.append(f"{lead} never needed {_listed(missed, 'or')}: {those} {why}.")
    if barely_tried:
        names = _listed(barely_tried, "or")
        said.append(f"Too few instances were tried without {names} to tell whether it is needed.")
    if sizes:
        ranges = f"range{'s' * (len(sizes) > 1)} of {' and '.join(sizes)}"
        said.append(f"To test more, widen the {ranges}.")
    return " ".join(said)
