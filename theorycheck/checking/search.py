"""One chunk of the search on one claim: the stages, in order."""

from dataclasses import dataclass, field

from theorycheck.arithmetic import exact_mode
from theorycheck.checking import families, hunting, sampling
from theorycheck.checking.archive import ENOUGH_INSTANCES, Archive
from theorycheck.checking.certify import recompiled
from theorycheck.checking.examining import Evidence, Examiner, Refuted
from theorycheck.checking.growth import climb_ladders
from theorycheck.checking.measuring import Measure
from theorycheck.checking.probability import Jury
from theorycheck.checking.probe import Probe
from theorycheck.checking.settings import FALSE_ALARM_RATE, Settings, chunk_count
from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.errors import InputError
from theorycheck.results import Ladder

#: A finite space of at most this many instances is run exactly throughout.
_FEW_INSTANCES = 16
#: A survivor's closest instance is run exactly if it holds at most this many numbers.
_MOST_SPOT_CHECKED = 1500


def supplied_examples(claim: Claim) -> list[Instance]:
    """The claim's examples as exact instances. Raises InputError for one outside its domain."""
    if not claim.examples:
        return []
    twin = recompiled(claim)
    try:
        with exact_mode():
            given = list(twin.examples() if callable(twin.examples) else twin.examples)
    except Exception:
        # They are only proposals, so those made in floats will do.
        given = list(claim.examples() if callable(claim.examples) else claim.examples)
    instances = []
    for number, example in enumerate(given, 1):
        try:
            instances.append(witnesses.read(twin.space, example))
        except InputError as error:
            raise claim.complaint(f"example {number}: {error}") from None
    return instances


@dataclass
class Search:
    """Runs until the budget is spent, or raises `Refuted` or `ClaimFailed`."""

    claim: Claim
    settings: Settings
    chunk: int
    ladders: list[Ladder] = field(default_factory=list)
    #: The top of a ladder that keeps growing.
    growth: Evidence | None = None
    #: Whether every instance of a finite domain was tried.
    is_exhaustive: bool = False
    #: The measures at supplied examples that met the hypotheses.
    supplied: list[list[Measure]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.budget = self.settings.budget(self.claim)
        self.probe = Probe(self.claim, self.settings.seeds(self.claim, self.chunk))
        self.examiner, self.archive = Examiner(self.probe), Archive(self.probe)
        # Half the false-alarm rate goes to supplied examples, and half to two tests a chunk.
        level = FALSE_ALARM_RATE / (4 * chunk_count(self.claim, self.settings))
        self.jury = Jury(self.examiner, level, self.budget / 2)
        self.probe.listeners = [self.archive, self.examiner, self.jury]

    def run(self) -> None:
        if self.chunk == 0 and not self.settings.search_only:
            self._try_supplied()
        if (points := sampling.every_point(self.claim.space, int(self.budget))) is None:
            self._explore()
        else:
            self.is_exhaustive = True
            for point in points if self.chunk == 0 else []:
                # A lone instance gets its exact run in the spot check.
                if self.probe.observe(point).parts and 1 < len(points) <= _FEW_INSTANCES:
                    self.examiner.examine(point)
            self.jury.deliberate()
        self.archive.is_sampling = False
        self._climb_ladders()
        self.examiner.finish()

    def _try_supplied(self) -> None:
        examples = supplied_examples(self.claim)
        for instance in examples:
            floats = witnesses.in_floats(self.claim.space, instance)
            parts = self.probe.run(witnesses.in_floats(self.claim.space, instance)).parts
            if parts:
                self.supplied.append(parts)
                self.probe.widen_ranges(floats)
            evidence = Evidence(instance, self.examiner.decide(instance), "supplied")
            if evidence.certificate.status == "violated":
                raise Refuted(evidence)
            for part, found in enumerate(parts):
                if found.is_sampled:
                    level = FALSE_ALARM_RATE / (2 * len(examples) * len(parts))
                    self.jury.test(evidence, part, max(self.jury.round, 24), level)
                elif found.fails:
                    self.examiner.settle(evidence, found)
                    break
        if self.claim.family:
            self.ladders, self.growth = families.follow(self.examiner)

    def _explore(self) -> None:
        probe, archive, budget = self.probe, self.archive, self.budget
        sampling.sample(probe, 0.3 * budget)
        while len(archive.different) < ENOUGH_INSTANCES and probe.evaluations < 80:
            sampling.structured(probe, sampling.draw_layout(probe), 1)
        if len(archive.different) < ENOUGH_INSTANCES or probe.counts.valid < probe.evaluations / 50:
            hunting.hunt_for_valid(probe, archive, 0.3 * budget)
        if budget >= 1000:
            sampling.ask_hypothesis(probe, int(budget / 200), 0.02 * budget)
        self.jury.deliberate()
        if not any(part.best for part in archive.parts):
            # An identity has no slope to follow, so it gets more samples instead.
            sampling.sample(probe, 0.3 * budget)
        archive.is_sampling = False
        hunting.hunt(probe, archive, 0.68 * budget)
        self.jury.deliberate()
        if self.settings.effort != "quick" and self.claim.cost <= 1:
            hunting.hunt_in_full(probe, archive, 4 * budget)
        hunting.hunt_for_use(probe, archive, 0.2 * budget)

    def _climb_ladders(self) -> None:
        hidden = [index for index, part in enumerate(self.archive.parts) if part.latest.is_hidden]
        for index in hidden:
            if self.growth is None and self.claim.space.variables:
                share = self.budget / len(hidden)
                ladders, self.growth = climb_ladders(self.examiner, self.archive, index, share)
                self.ladders += ladders

    def spot_check(self) -> dict[int, Evidence]:
        """Run each relation's closest instance exactly: floats miss what is below rounding."""
        checked: dict[int, Evidence] = {}
        for index, part in enumerate(self.archive.parts):
            elite = part.closest
            if elite and not elite.measure.is_sampled:
                earlier = [each for each in checked.values() if each.point is elite.point]
                if earlier or elite.point.layout.dimension <= _MOST_SPOT_CHECKED:
                    checked[index] = earlier[0] if earlier else self.examiner.examine(elite.point)
        return checked
