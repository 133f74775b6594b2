"""Send the float violations to the exact run, without spending all the time on rounding."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from theorycheck.arithmetic import exact_mode
from theorycheck.checking.certify import Certificate, certify, recompiled
from theorycheck.checking.measuring import Measure
from theorycheck.checking.probe import Probe
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Point
from theorycheck.claims.variables import Rounding
from theorycheck.results import Ladder, Limit, Trials


@dataclass
class Evidence:
    """An exact instance, and what the exact run made of it."""

    instance: Instance
    certificate: Certificate
    found_by: Literal["search", "supplied"] = "search"
    point: Point | None = None
    #: For a statistical test, a family, or a growing ratio.
    trials: Trials | None = None
    limit: Limit | None = None
    ladder: Ladder | None = None


class Refuted(BaseException):
    """Ends the search, from however deep in an optimiser."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence


def _is_clear(found: Measure) -> bool:
    """Whether a violation is larger than the rounding of a well-conditioned computation."""
    return found.gap > 1e-11 * max(found.scale, 1)


def _is_glaring(found: Measure) -> bool:
    """Whether a violation calls for suspicion even if no exact run can confirm it."""
    return found.gap > 1e-7 * max(found.scale, 1)


def _band(found: Measure) -> tuple[str, int]:
    """Violations of different sizes have different causes, so each size gets its own turns."""
    if _is_clear(found):
        return "clear", 0 if math.isfinite(found.small + found.large) else 1
    if found.gap > 1e-9 * found.scale:
        return "tiny", max(int(math.log10(found.scale)) // 8, -6)
    return "tie", found.gap > 0


#: Band -> (examined before thinning starts, growth of the wait between later ones).
_TURNS = {"clear": (20, 1.15), "tiny": (2, 3.0), "tie": (2, 6.0)}


class Examiner:
    """Listens to a probe, and raises `Refuted` once an exact run confirms a violation."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        #: A glaring float violation that the exact run could not decide.
        self.suspicion: Evidence | None = None
        #: Why exact runs fail on this claim, if they do.
        self.obstacle = ""
        self._seen: Counter[tuple[str, int]] = Counter()
        self._next_turn: dict[tuple[str, int], float] = {}
        self._passed_over: dict[tuple[str, int], tuple[Point, Measure]] = {}

    def freeze(self, point: Point, rounding: Rounding = witnesses.faithfully) -> Instance:
        with exact_mode():
            return witnesses.snapped(recompiled(self.probe.claim).space, point.floats(), rounding)

    def decide(self, instance: Instance) -> Certificate:
        self.probe.counts.exact_runs += 1
        certificate = certify(self.probe.claim, instance)
        if certificate.status == "unknown":
            self.obstacle = certificate.why
        return certificate

    def examine(self, point: Point, rounding: Rounding = witnesses.faithfully) -> Evidence:
        instance = self.freeze(point, rounding)
        evidence = Evidence(instance, self.decide(instance), point=point)
        if evidence.certificate.status == "violated":
            raise Refuted(evidence)
        return evidence

    def __call__(self, point: Point, parts: list[Measure]) -> None:
        for found in parts:
            if found.fails and not found.is_sampled:
                self._consider(point, found)
                return

    def _consider(self, point: Point, found: Measure) -> None:
        band = _band(found)
        self._seen[band] += 1
        first, growth = _TURNS[band[0]]
        if self._seen[band] <= first or self._seen[band] >= self._next_turn[band]:
            self._next_turn[band] = self._seen[band] * growth
            self.settle(self.examine(point), found)
            return
        self._count_unexamined(found, 1)
        if band not in self._passed_over or found.gap > self._passed_over[band][1].gap:
            self._passed_over[band] = (point, found)

    def _count_unexamined(self, found: Measure, change: int) -> None:
        if _is_glaring(found):
            self.probe.counts.unexamined += change
        else:
            self.probe.counts.rounding += change

    def settle(self, evidence: Evidence, found: Measure) -> None:
        """Account for a float violation that the exact run did not confirm."""
        counts, status = self.probe.counts, evidence.certificate.status
        if status in ("rejected", "undefined"):
            counts.valid -= 1
            setattr(counts, status, getattr(counts, status) + 1)
        elif status == "unknown" and _is_glaring(found):
            self.suspicion = self.suspicion or evidence
        else:
            counts.rounding += 1

    def finish(self) -> None:
        """Give the largest violation of each band its turn."""
        for point, found in self._passed_over.values():
            self._count_unexamined(found, -1)
            self.settle(self.examine(point), found)
        self._passed_over.clear()
