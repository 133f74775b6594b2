"""`results.json` from run to run: what is kept, what is set aside, and what must not be lost."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from theorycheck.errors import InputError
from theorycheck.report.files import remove_report
from theorycheck.results import ClaimResult, Origin, Results, StudyResult
from theorycheck.runs.files import RESULTS_FILE, read_results, write_atomically, write_results
from theorycheck.runs.locks import locked
from theorycheck.runs.messages import Result
from theorycheck.runs.provenance import digest, origin_of

#: Results of other source or options go to a folder in here.
EARLIER = "earlier"


@dataclass
class Dated:
    """A result, with the run that it comes from if that is not this one."""

    result: Result
    origin: Origin | None = None

    @property
    def refutes(self) -> bool:
        return isinstance(self.result, ClaimResult) and self.result.verdict == "refuted"


def _dated(results: Results) -> dict[str, Dated]:
    own = origin_of(results)
    found: list[Result] = [*results.claims, *results.studies]
    return {each.name: Dated(each, results.carried_over.get(each.name, own)) for each in found}


def _subject(origin: Origin | None) -> object:
    """What was checked, as against how hard."""
    return origin and (origin.source_hash, origin.options, origin.data_hash)


class Store:
    """Every write holds the folder's lock, so that two runs can share the folder."""

    def __init__(
        self,
        folder: Path,
        header: Results,
        names: list[str],
        copies: dict[str, bytes],
        is_sealed: bool,
        warn: Callable[[str], None],
    ) -> None:
        self._folder, self._file = folder, folder / RESULTS_FILE
        self._header, self._origin, self._names = header, origin_of(header), names
        self._copies, self._warn = copies, warn
        #: Whether the paper reads nothing but its source, so that equal origins mean equal results.
        self._is_sealed = is_sealed
        self.removed_report = False
        with locked(folder, "results"):
            for draft in folder.glob(f".{RESULTS_FILE}.*.tmp"):
                draft.unlink()
            #: The latest stored refutation of each claim, whatever source it came from.
            self._refutations = self._stored_refutations()

    def is_shown_as_refuted(self, name: str) -> bool:
        """Whether a stored refutation would stay in the results if this run left the claim out."""
        with suppress(InputError):
            old = _dated(read_results(self._file)).get(name) if name in self._refutations else None
            return old is not None and old.refutes and self._is_current(old)
        return False

    def _stored_refutations(self) -> dict[str, Dated]:
        files = self._folder.glob(f"{EARLIER}/*/{RESULTS_FILE}")
        found: dict[str, Dated] = {}
        for file in [*sorted(files, key=lambda file: file.stat().st_mtime), self._file]:
            with suppress(InputError):
                found |= {n: old for n, old in _dated(read_results(file)).items() if old.refutes}
        return found

    def refutation_of(self, blank: Result) -> Dated | None:
        """By its name, or if its function was renamed, by its label and reading."""
        gone = (old for name, old in self._refutations.items() if name not in self._names)
        statement = blank.label, blank.reading
        renamed = (old for old in gone if (old.result.label, old.result.reading) == statement)
        is_claim = isinstance(blank, ClaimResult)
        return (self._refutations.get(blank.name) or next(renamed, None)) if is_claim else None

    def publish(self, finished: dict[str, Dated], outdated: Collection[str] = ()) -> Results:
        """Put these into `results.json`, which keeps the other claims' unless they are outdated."""
        with locked(self._folder, "results"):
            earlier = self._published()
            stored = _dated(earlier) if earlier else {}
            results = self._merged(finished, {n: x for n, x in stored.items() if n not in outdated})
            if earlier and self._loses_something(stored, results):
                self._set_aside(earlier)
            if results != earlier:
                # The report goes first, so that at no moment does it contradict the results.
                with locked(self._folder, "report"):
                    self.removed_report |= remove_report(self._folder)
                    for name, content in self._copies.items():
                        write_atomically(self._folder / name, content)
                    write_results(self._file, results)
        return results

    def _is_current(self, old: Dated) -> bool:
        return _subject(old.origin) == _subject(self._origin)

    def _as_current(self, origin: Origin) -> Origin:
        """A witness that was checked again is about today's source. Its search was the old one."""
        return msgspec.structs.replace(self._origin, seed=origin.seed, effort=origin.effort)

    def _merged(self, finished: dict[str, Dated], stored: dict[str, Dated]) -> Results:
        found = {name: old for name, old in stored.items() if self._is_current(old)}
        for name, new in finished.items():
            # A run beside this one may have refuted the claim since this one began.
            old, known = found.get(name), self._refutations.get(name)
            is_news = old and old.refutes and (known is None or known.result != old.result)
            if new.refutes or not is_news:
                found[name] = Dated(new.result, new.origin and self._as_current(new.origin))
        in_order = {name: found[name] for name in self._names if name in found}
        own = (None, self._origin) if self._is_sealed else (None,)
        not_run = [name for name in self._names if name not in found]
        results = [each.result for each in in_order.values()]
        return msgspec.structs.replace(
            self._header,
            claims=[result for result in results if isinstance(result, ClaimResult)],
            studies=[result for result in results if isinstance(result, StudyResult)],
            selection=self._header.selection if not_run else None,
            not_run=not_run,
            carried_over={
                name: each.origin
                for name, each in in_order.items()
                if each.origin and each.origin not in own
            },
        )

    def _loses_something(self, stored: dict[str, Dated], results: Results) -> bool:
        """A result about other source or options, or a refutation, is never just dropped."""
        kept = _dated(results)
        return any(
            not self._is_current(old) or name not in kept or (old.refutes > kept[name].refutes)
            for name, old in stored.items()
        )

    def _set_aside(self, earlier: Results) -> None:
        content = self._file.read_bytes()
        aside = self._folder / EARLIER / digest(content)[:8]
        names = [earlier.game or "", *earlier.options.values()]
        for copy in [*self._folder.glob("game/*"), *self._folder.glob("set/*/*")]:
            if (name := copy.relative_to(self._folder).as_posix()) in names:
                write_atomically(aside / name, copy.read_bytes())
        write_atomically(aside / RESULTS_FILE, content)
        self._warn(f"The earlier results no longer apply in full, and are kept in {aside}.")

    def _published(self) -> Results | None:
        if not self._file.is_file():
            return None
        try:
            return read_results(self._file)
        except InputError as error:
            aside = self._file.replace(self._file.with_suffix(".unreadable"))
            self._warn(f"{error}. It is now {aside.name}.")
            return None
