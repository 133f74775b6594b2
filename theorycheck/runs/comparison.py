"""What changed between two runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from theorycheck.results import ClaimResult, Results, Series, StudyResult
from theorycheck.runs.files import find_results, read_results

R = TypeVar("R", ClaimResult, StudyResult)

ABSENT = "absent"
_SAME_QUESTION = ("paper", "game", "horizon", "data_hash", "search_only", "source_hash")


@dataclass(frozen=True)
class Change:
    """One verdict, outcome or slope that differs. `series` is set for a slope."""

    label: str
    name: str
    before: str
    after: str
    series: str | None = None
    remark: str = ""


def paired_papers(a: Path, b: Path) -> list[tuple[Results | None, Results | None]]:
    """The papers under two paths, side by side. Two lone papers pair up whatever their names."""
    before, after = ({f.parent.name: read_results(f) for f in find_results(p)} for p in (a, b))
    if len(before) == len(after) == 1:
        return list(zip(before.values(), after.values(), strict=True))
    partners: dict[str, Results] = {}
    # One paper may have several folders, whose names depend on the order of the runs.
    for traits in (_SAME_QUESTION, _SAME_QUESTION[:-1], _SAME_QUESTION[:1]):
        for folder, old in before.items():
            alike = [name for name, new in after.items() if _share(traits, old, new)]
            if alike and folder not in partners:
                partners[folder] = after.pop(folder if folder in alike else alike[0])
    pairs = [(old, partners.get(folder)) for folder, old in before.items()]
    return [*pairs, *((None, new) for new in after.values())]


def _share(traits: tuple[str, ...], a: Results, b: Results) -> bool:
    return all(getattr(a, trait) == getattr(b, trait) for trait in traits)


def changed_settings(before: Results, after: Results) -> list[str]:
    """The differences between the runs themselves, which may explain those in their findings."""
    old, new = _settings(before), _settings(after)
    changes = [
        f"{name}: {old.get(name, ABSENT)} -> {new.get(name, ABSENT)}"
        for name in old | new
        if old.get(name) != new.get(name)
    ]
    if before.source_hash != after.source_hash:
        changes.append("the source of the claims differs")
    if before.data_hash != after.data_hash:
        changes.append("the data files differ")
    for side, results in (("first", before), ("second", after)):
        if results.carried_over:
            names = ", ".join(results.carried_over)
            changes.append(f"kept in the {side} from an earlier run: {names}")
    return changes


def changed_findings(before: Results, after: Results) -> list[Change]:
    """The verdicts, outcomes and slopes that differ."""
    changes = []
    for old, new in _paired(before.claims, after.claims):
        changes += _changed_verdict(old, new, before, after)
    for old_study, new_study in _paired(before.studies, after.studies):
        changes += _changed_verdict(old_study, new_study, before, after)
        if old_study and new_study:
            changes += _changed_slopes(old_study, new_study)
    return changes


def verdict_text(result: ClaimResult | StudyResult) -> str:
    """A verdict with its evidence, or an outcome."""
    if isinstance(result, StudyResult):
        return "error" if result.error else result.outcome
    return f"{result.verdict} ({result.evidence})" if result.evidence else result.verdict


def _settings(results: Results) -> dict[str, object]:
    return {
        "seed": results.seed,
        "effort": results.effort,
        "search only": results.search_only,
        "game": results.game,
        "horizon": results.horizon,
        **results.options,
        **results.versions,
    }


def _paired(before: Sequence[R], after: Sequence[R]) -> list[tuple[R | None, R | None]]:
    """Pair by name, which outlasts a renumbering; then a renamed one by its label and reading."""
    unpaired = {result.name: result for result in after}
    partners = {old.name: unpaired.pop(old.name, None) for old in before}
    lonely = [old for old in before if partners[old.name] is None]
    for old in lonely:
        key = (old.label, old.reading)
        rivals = [other for other in lonely if (other.label, other.reading) == key]
        matches = [new for new in unpaired.values() if (new.label, new.reading) == key]
        if len(rivals) == len(matches) == 1:
            partners[old.name] = unpaired.pop(matches[0].name)
    pairs: list[tuple[R | None, R | None]] = [(old, partners[old.name]) for old in before]
    return pairs + [(None, new) for new in unpaired.values()]


def _changed_verdict(old: R | None, new: R | None, before: Results, after: Results) -> list[Change]:
    either = new or old
    assert either is not None

    def text(result: R | None, results: Results) -> str:
        if result is not None:
            return verdict_text(result)
        return "not run" if either.name in results.not_run else ABSENT

    was, now = text(old, before), text(new, after)
    if was == now:
        return []
    remark = ""
    if old and new and (old.name, old.label) != (new.name, new.label):
        remark = f"was {old.label}, {old.name}"
    return [Change(either.label, either.name, was, now, remark=remark)]


def _changed_slopes(before: StudyResult, after: StudyResult) -> Iterator[Change]:
    old = {series.name: series for series in before.series}
    new = {series.name: series for series in after.series}
    for name in old | new:
        was, now = old.get(name), new.get(name)
        if _slope(was) != _slope(now):
            yield Change(
                after.label,
                after.name,
                _slope(was) + _interval(was),
                _slope(now) + _interval(now),
                series=name,
                remark=_overlap(was, now),
            )


def _slope(series: Series | None) -> str:
    if series is None:
        return ABSENT
    return "no slope" if series.slope is None else f"{series.slope:z.3f}"


def _interval(series: Series | None) -> str:
    if series is None or series.slope_low is None or series.slope_high is None:
        return ""
    return f" [{series.slope_low:.3f}, {series.slope_high:.3f}]"


def _overlap(a: Series | None, b: Series | None) -> str:
    if a is None or a.slope_low is None or a.slope_high is None:
        return ""
    if b is None or b.slope_low is None or b.slope_high is None:
        return ""
    apart = a.slope_high < b.slope_low or b.slope_high < a.slope_low
    return "the intervals are apart" if apart else "the intervals overlap"
