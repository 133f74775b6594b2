"""How hard to search. Effort is counted in evaluations, so a seed gives one answer everywhere."""

import zlib
from dataclasses import dataclass

from theorycheck.claims.paper import Claim
from theorycheck.results import Effort

#: Effort -> (independent chunks, plain evaluations in each).
_BUDGETS: dict[Effort, tuple[int, int]] = {
    "quick": (1, 2_000),
    "standard": (2, 8_000),
    "thorough": (16, 16_000),
}
#: However costly a claim is, a chunk evaluates it this often.
_FEWEST_EVALUATIONS = 20
#: The share of the search's evaluations that its mutants get, and the least that they get.
_MUTANTS, _FEWEST_FOR_MUTANTS = 0.2, 400


@dataclass(frozen=True)
class Settings:
    effort: Effort = "standard"
    seed: int = 0
    #: Ignore supplied examples and families.
    search_only: bool = False

    def budget(self, claim: Claim) -> float:
        """The evaluations of this claim that one chunk may make."""
        return max(_BUDGETS[self.effort][1] / claim.cost, _FEWEST_EVALUATIONS)

    def mutants_budget(self, claim: Claim, spent: float) -> float:
        """The evaluations that a survivor's mutants share, if its first chunk took so many."""
        chunks = min(_BUDGETS[self.effort][0], 4)
        share = _MUTANTS * chunks * min(spent, self.budget(claim))
        return max(share, _FEWEST_FOR_MUTANTS / claim.cost, _FEWEST_EVALUATIONS)

    def seeds(self, claim: Claim, chunk: int) -> tuple[int, int, int]:
        return self.seed % 2**63, zlib.crc32(claim.name.encode()), chunk


def chunk_count(claim: Claim, settings: Settings) -> int:
    return _BUDGETS[settings.effort][0] if claim.space.variables else 1
