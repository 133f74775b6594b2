"""Game files: Cassandra .pomdp, MADP .dpomdp, Gambit .nfg and .json, with exact decimals."""

import gzip
import io
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from theorycheck.arithmetic.recompile.library import in_floats
from theorycheck.errors import InputError
from theorycheck.games.formats.json_game import JsonGame, read_json, write_json
from theorycheck.games.formats.model import Model
from theorycheck.games.formats.nfg import NormalForm, read_nfg
from theorycheck.games.formats.pomdp import read_dpomdp, read_pomdp
from theorycheck.games.formats.source import MAX_BYTES, MAX_HORIZON, Source
from theorycheck.games.pomg import POMG

__all__ = [
    "BUNDLED",
    "GameFile",
    "JsonGame",
    "Model",
    "NormalForm",
    "game_path",
    "horizon_of",
    "load_pomg",
    "read_game",
    "with_unit_rewards",
    "write_json",
]

GameFile = Model | NormalForm | JsonGame

READERS: dict[str, Callable[[Source], GameFile]] = {
    ".pomdp": read_pomdp,
    ".mdp": read_pomdp,
    ".dpomdp": read_dpomdp,
    ".nfg": read_nfg,
    ".json": read_json,
}
BUNDLED = {path.stem: path for path in sorted((Path(__file__).parent / "bundled").iterdir())}

#: For .pomdp and .dpomdp files, which state no horizon.
DEFAULT_HORIZON = 3


def game_path(game: Path | str) -> Path:
    """The file that a path, or the name of a bundled game, stands for."""
    return BUNDLED.get(str(game).lower().replace("-", ""), Path(game))


@in_floats
def read_game(game: Path | str) -> GameFile:
    """Read a file, which may be gzipped, or a bundled game by its name."""
    path = game_path(game)
    reader = READERS.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if reader is None:
        raise InputError(
            f"{game}: expected a file ending in {', '.join(READERS)}, with or without .gz, or one "
            f"of the bundled games {', '.join(BUNDLED)}"
        )
    is_packed = path.suffix.lower() == ".gz"
    try:
        with gzip.open(path) if is_packed else path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{game}: cannot unpack the file: {error}") from None
    except OSError as error:
        raise InputError(f"{game}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        what = "unpacked file" if is_packed else "file"
        raise InputError(f"{game}: the {what} is over the limit of {MAX_BYTES:,} bytes")
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace").read()
    return reader(Source(str(game), text))


def horizon_of(game: GameFile, horizon: int | None) -> int:
    """The horizon that was asked for, if it is within the limit, or else the file's default."""
    if horizon is None:
        if isinstance(game, JsonGame):
            return game.horizon
        return DEFAULT_HORIZON if isinstance(game, Model) else 1
    if not 1 <= horizon <= MAX_HORIZON:
        raise InputError(
            f"expected a horizon from 1 to the limit of {MAX_HORIZON:,}, not {horizon}"
        )
    return horizon


def load_pomg(game: Path | str, horizon: int | None = None, exact: bool = False) -> POMG:
    """Any game file as an undiscounted POMG, with rewards in the file's own units."""
    content = read_game(game)
    return content.to_pomg(horizon_of(content, horizon), exact)


def with_unit_rewards(game: POMG) -> POMG:
    """Rewards outside [0, 1] are brought into it, by one increasing affine map for all players."""
    low, high = game.rewards.min(), game.rewards.max()
    if low >= 0 and high <= 1:
        return game
    return replace(game, rewards=(game.rewards - low) / (high - low if high > low else 1))
