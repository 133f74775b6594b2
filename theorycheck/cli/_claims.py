"""What `list`, `show` and `try` share."""

import difflib
from typing import Any

from theorycheck.claims.paper import Claim, Paper, Study
from theorycheck.errors import InputError

_LONGEST_VALUE = 300


def find_entry(paper: Paper, wanted: str) -> Claim | Study:
    """The claim or study with this name, or the only one with this label."""
    entries = paper.entries
    matches = [entry for entry in entries if entry.name == wanted]
    matches = matches or [entry for entry in entries if entry.label.lower() == wanted.lower()]
    if len(matches) == 1:
        return matches[0]
    if matches:
        names = ", ".join(entry.name for entry in matches)
        raise InputError(f"{wanted} has several checks; name one of them: {names}")
    nearest = difflib.get_close_matches(wanted, [entry.name for entry in entries])
    hint = f"the nearest are {', '.join(nearest)}" if nearest else "`theorycheck list` shows them"
    raise InputError(f"{paper.name} has no claim called {wanted}; {hint}")


def assignments(witness: dict[str, Any], prefix: str = "") -> list[str]:
    """A witness as the words that `try` takes, such as p=29/50,21/50."""
    words = []
    for name, value in witness.items():
        if isinstance(value, dict):
            words += assignments(value, f"{prefix}{name}.")
            continue
        text = str(value).replace("'", "").replace(", ", ",")
        text = text[1:-1] if isinstance(value, list) and not text.startswith("[[") else text
        is_long = len(text) > _LONGEST_VALUE
        words.append(f"{prefix}{name}={text[:_LONGEST_VALUE]}{'...' * is_long}")
    return words
