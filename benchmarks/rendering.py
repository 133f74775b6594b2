"""Writing the report of each bundled paper, from the reference results."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, theorycheck

REFERENCE = Path(__file__).parent.parent / "reports" / "reference"


def run() -> Iterator[Figure]:
    for results in sorted(REFERENCE.glob("*/results.json")):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / results.name).write_bytes(results.read_bytes())
            yield Figure(f"{results.parent.name}: report", theorycheck("report", folder).seconds)
            yield Figure(
                "  its HTML file", (folder / "report.html").stat().st_size / 1e6, unit="MB"
            )
