"""A cause as it is declared, and the verdicts that its words rest on."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass

from theorycheck.errors import InputError
from theorycheck.results import DeclaredCause, Weight

#: What a cause needs of a claim or a study that it names, unless that expects another failure.
_FAILED = {"survived": "refuted", "consistent": "inconsistent"}


@dataclass(frozen=True, kw_only=True)
class Cause:
    """It holds names, since its claims may be declared later, or in other files."""

    title: str
    text: str
    weight: Weight
    claims: list[str]
    given: list[str]
    repair: str
    repairs: list[str]
    #: "file.py:line" of the declaration.
    place: str

    def stored(self, expected: Mapping[str, str]) -> DeclaredCause:
        """`expected` takes the name of each of the paper's claims and studies to its `expect`."""
        for name in self.claims + self.given + self.repairs:
            if name not in expected:
                nearest = difflib.get_close_matches(name, sorted(expected), n=1)
                hint = f'the nearest is "{nearest[0]}"' if nearest else "give its function's name"
                raise InputError(f'{self.place}: no claim or study is called "{name}"; {hint}')
        failures = {name: _FAILED.get(expected[name], expected[name]) for name in self.claims}
        return DeclaredCause(
            title=self.title,
            text=self.text,
            weight=self.weight,
            claims=self.claims,
            rests_on={name: expected[name] for name in self.given} | failures,
            repair=self.repair,
            repairs=self.repairs,
        )
