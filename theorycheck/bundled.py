"""The names of the papers that ship with theorycheck."""

from pathlib import Path

BUNDLED = ("policy-regret", "low-rank")
#: Bundled too, but checked only when named.
ON_REQUEST = ("low-rank-experiments",)


def is_bundled(argument: str | Path) -> bool:
    return argument in (*BUNDLED, *ON_REQUEST)
