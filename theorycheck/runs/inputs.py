"""The files that `--game` and `--set` name. Results refer to copies, and so hold no path."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.runs.provenance import digest

#: A file that `--set` names outside the project is copied, unless it is larger than this.
LARGEST_COPY = 20_000_000
#: Stored in place of any other value with such a path, such as that of a folder.
WITHHELD = "(a path)"
#: The start of a path that leads out of the project: from the root, the home folder or above.
_LEADS_OUT = re.compile(r"(^|[\s,;:=])(~\w*|\.\.)?[/\\]\S")


@dataclass
class Inputs:
    """`game` and `options` as they are stored."""

    game: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    #: The content of each copy, by its name below the results' folder.
    copies: dict[str, bytes] = field(default_factory=dict)
    #: Differs when a copy or a withheld path does. Empty if there is none.
    data_hash: str = ""


def read_inputs(game: str | None, options: dict[str, str]) -> Inputs:
    inputs, hashes = Inputs(game, dict(options)), {}
    if game and Path(game).is_file():
        inputs.game = f"game/{Path(game).name}"
        inputs.copies[inputs.game] = Path(game).read_bytes()
        hashes["--game"] = digest(inputs.copies[inputs.game])
    for name, value in options.items():
        if not _LEADS_OUT.search(value):
            continue
        file = Path(os.path.expanduser(value))  # noqa: PTH111, as this leaves "~nobody" alone
        if file.is_file() and file.stat().st_size <= LARGEST_COPY:
            inputs.options[name] = f"set/{digest(name)[:6]}/{file.name}"
            inputs.copies[inputs.options[name]] = file.read_bytes()
        else:
            inputs.options[name] = WITHHELD
        hashes[name] = digest(inputs.copies.get(inputs.options[name], value))
    inputs.data_hash = digest(hashes) if hashes else ""
    return inputs


def stored_game(game: str, folder: Path) -> Path | str:
    """A results file may come from anyone, so it can only name a copy in its own folder."""
    return folder / "game" / Path(game).name if game.startswith("game/") else game


def stored_options(options: dict[str, str], folder: Path) -> dict[str, str]:
    """The values to import the paper with, from those stored with the results in `folder`."""
    values = {}
    for name, value in options.items():
        if value == WITHHELD:
            raise InputError(f"the path in --set {name} was not stored; give it with --set")
        copy = f"set/{digest(name)[:6]}/{Path(value).name}"
        values[name] = str((folder / copy).resolve()) if value == copy else value
    return values
