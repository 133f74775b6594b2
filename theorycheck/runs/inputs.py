"""The files that `--game` and `--set` name. Results refer to copies, and so hold no path."""

from dataclasses import dataclass, field
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.runs.provenance import digest

#: A larger file that `--set` names is not copied.
LARGEST_COPY = 20_000_000
#: Stored in place of the absolute path of a folder or a large file.
WITHHELD = "(a path)"


@dataclass
class Inputs:
    """`game` and `options` as they are stored."""

    game: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    #: The content of each copy, by its name below the results' folder.
    copies: dict[str, bytes] = field(default_factory=dict)
    #: Differs when a copy or a withheld path does. Empty if there is none.
    data_hash: str = ""


def _is_path(value: str) -> bool:
    path = Path(value)
    return path.is_absolute() and (len(path.parts) > 2 or path.exists())


def read_inputs(game: str | None, options: dict[str, str]) -> Inputs:
    inputs, hashes = Inputs(game, dict(options)), {}
    if game and Path(game).is_file():
        inputs.game = f"game/{Path(game).name}"
        inputs.copies[inputs.game] = Path(game).read_bytes()
        hashes["--game"] = digest(inputs.copies[inputs.game])
    for name, value in options.items():
        if not _is_path(value):
            continue
        if Path(value).is_file() and Path(value).stat().st_size <= LARGEST_COPY:
            inputs.options[name] = f"set/{digest(name)[:6]}/{Path(value).name}"
            inputs.copies[inputs.options[name]] = Path(value).read_bytes()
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
