"""The share of mutants that the search catches, and what they add to its time."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

import theorycheck as tc
from benchmarks.measure import Figure
from theorycheck.checking.inquiry import Inquiry
from theorycheck.claims.loading import load_paper
from theorycheck.results import ClaimResult

ROOT = Path(__file__).parents[1]
FILES = sorted([*ROOT.glob("examples/*.py"), *ROOT.glob("tests/papers/*.py")])
#: What must not be said of a false claim that survives.
STRONG = re.compile(r"\btight\b|constant (0\.\d+|\d(\.\d)?)% too small")


def timed(file: Path, index: int) -> tuple[ClaimResult, float, float]:
    """A claim's result without its supplied examples, its CPU time, and that of its mutants."""
    mutate, spent = Inquiry._mutate, 0.0

    def timing(*arguments):
        nonlocal spent
        before = time.process_time()
        yield from mutate(*arguments)
        spent += time.process_time() - before

    claim, start = load_paper(file).claims[index], time.process_time()
    with patch.object(Inquiry, "_mutate", timing):
        result = tc.check(claim, search_only=True)
    return result, time.process_time() - start, spent


def records(file: Path, pool: ProcessPoolExecutor) -> list[tuple[ClaimResult, float, float]]:
    """Of the true claims, and in examples/ of the false ones too."""
    if "tc.Paper(" not in file.read_text("utf-8"):
        return []
    claims = enumerate(load_paper(file).claims)
    chosen = [n for n, c in claims if c.expect == "survived" or file.parent.name == "examples"]
    return list(pool.map(partial(timed, file), chosen))


def run() -> Iterator[Figure]:
    with ProcessPoolExecutor() as pool:
        found = [record for file in FILES for record in records(file, pool)]
    survivors = [record for record in found if record[0].verdict == "survived"]
    true = [result for result, _, _ in survivors if result.expect == "survived"]
    tally = Counter((mutant.kind, mutant.caught) for result in true for mutant in result.mutants)
    for kind in ("term", "factor", "power", "hypothesis"):
        if total := tally[kind, True] + tally[kind, False]:
            share = 100 * tally[kind, True] / total
            yield Figure(f"{kind} mutants caught, of {total}", share, unit="%")
    mutated = [result for result in true if result.mutants]
    yield Figure(f"true claims with mutants, of {len(true)}", len(mutated), unit="claims")
    untested = [result.name for result in mutated if result.is_untested]
    yield Figure("of those, untested", len(untested), unit="claims", note=" ".join(untested))
    missed = [result for result, _, _ in survivors if result.expect != "survived"]
    yield Figure(
        f"false survivors with strong words, of {len(missed)}",
        sum(bool(STRONG.search(result.reason)) for result in missed),
        unit="claims",
        note=" ".join(result.name for result in missed),
    )
    whole, mutants = (sum(record[column] for record in survivors) for column in (1, 2))
    yield Figure("time that mutants add to a survivor", 100 * mutants / (whole - mutants), unit="%")
