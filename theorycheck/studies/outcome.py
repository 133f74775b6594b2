"""The rule that takes a study from its curves and its bound to an outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.errors import InputError
from theorycheck.results import FITTED, LEVEL_SLOPE, Bound, Finding, Outcome, Series
from theorycheck.studies.curves import Curve, Estimate, Floats, bootstrap, slope_estimate
from theorycheck.studies.growth import SLACK, Status, growth

ROUNDING = 1e-9


@dataclass(frozen=True)
class _Trial:
    """One curve held against its bound."""

    series: Series
    status: Status
    evidence: str
    #: What a curve that fails does to the bound. Under a hidden constant it need not cross it.
    failure: str = "breaks"

    def __str__(self) -> str:
        verb = {"keeps": "keeps to", "breaks": self.failure, "unclear": "may or may not keep to"}
        who = "The control " if self.series.role == "control" else "The series "
        return f"{who}{self.series.name} {verb[self.status]} the bound: {self.evidence}."


def judge(
    curves: Sequence[Curve],
    bounds: Sequence[Bound],
    rng: np.random.Generator,
    *,
    x_label: str,
    y_label: str,
    hidden_constant: bool = True,
    fit: tuple[float, float] = (-np.inf, np.inf),
    slack: float = SLACK,
    facts: Mapping[str, object] | None = None,
) -> Finding:
    """Hold each curve against the first bound, or the one that it names. The others are only drawn.

    With a `hidden_constant`, a curve breaks an upper bound when its ratio to the whole bound rises
    over the range `fit` as a steady power of x, with an exponent above `slack`. Without one, it
    breaks the bound by crossing it. Either way the whole bootstrap band must agree. The outcome is
    "no power" unless there is a control and every control breaks its bound.
    """
    if not any(curve.role == "subject" for curve in curves):
        raise InputError("a study needs a curve whose role is 'subject'")
    bounds = [_checked(bound) for bound in bounds]
    trials = [
        _try(curve, _bound_for(curve, bounds), rng, hidden_constant, fit, slack) for curve in curves
    ]
    outcome, reason = _decide(trials)

    stated = {name: _fact(value) for name, value in (facts or {}).items()}
    runs = {curve.name: np.shape(curve.samples)[0] for curve in curves}
    by_name = [f"{count} of {name}" for name, count in runs.items()]
    stated["runs"] = _fact(by_name if len(set(runs.values())) > 1 else min(runs.values()))
    if hidden_constant:
        stated[LEVEL_SLOPE] = f"up to {slack:g}"
    if np.isfinite(fit).any():
        x = np.asarray(curves[0].x, dtype=float)
        stated[FITTED] = f"{max(fit[0], x[0]):g} to {min(fit[1], x[-1]):g}"
    return Finding(
        outcome=outcome,
        reason=reason,
        x_label=x_label,
        y_label=y_label,
        series=[trial.series for trial in trials],
        bounds=bounds,
        facts=stated,
    )


def _decide(trials: list[_Trial]) -> tuple[Outcome, str]:
    subjects = [trial for trial in trials if trial.series.role == "subject"]
    controls = [trial for trial in trials if trial.series.role == "control"]
    reason = " ".join(str(trial) for trial in subjects + controls)
    if not controls:
        return "no power", f"There is no control to show that the study could fail. {reason}"
    if any(control.status != "breaks" for control in controls):
        return "no power", f"A control that had to fail did not clearly do so. {reason}"
    if any(subject.status == "breaks" for subject in subjects):
        return "inconsistent", reason
    if any(subject.status == "unclear" for subject in subjects):
        return "no power", f"The runs do not settle it. {reason}"
    return "consistent", reason


def _try(
    curve: Curve,
    bound: Bound,
    rng: np.random.Generator,
    hidden_constant: bool,
    fit: tuple[float, float],
    slack: float,
) -> _Trial:
    lower = bound.role == "lower"
    mean = bootstrap(curve, rng, worst_is_least=lower)
    x = np.asarray(curve.x, dtype=float)
    fitted = (fit[0] <= x) & (x <= fit[1])
    claimed = _values_at(x, bound, curve)
    ratio = mean / claimed
    extreme = np.min if lower else np.max
    constant = Estimate(
        np.asarray(extreme(ratio.value)), extreme(ratio.resampled, axis=1), mean.runs
    )

    low, high = mean.band()
    series = Series(
        name=curve.name,
        x=x.tolist(),
        mean=mean.value.tolist(),
        low=low.tolist(),
        high=high.tolist(),
        role=curve.role,
        constant=max(float(constant.value), 0.0),
    )
    if (slope := slope_estimate(x[fitted], mean[fitted])) is not None:
        series.slope = float(slope.value)
        series.slope_low, series.slope_high = map(float, slope.band())

    if hidden_constant:
        in_range = x[fitted], mean[fitted], claimed[fitted]
        control = curve.role == "control"
        status, evidence = growth(*in_range, lower=lower, slack=slack, control=control)
        return _Trial(series, status, evidence, "falls behind" if lower else "outgrows")
    status = _side(constant, 1 - ROUNDING if lower else 1 + ROUNDING, lower)
    extent = "least" if lower else "greatest"
    return _Trial(series, status, f"its {extent} ratio to it is {constant.text('.3g')}")


def _side(estimate: Estimate, limit: float, lower: bool) -> Status:
    low, high = estimate.band()
    if high < limit:
        return "breaks" if lower else "keeps"
    if low > limit:
        return "keeps" if lower else "breaks"
    return "unclear"


def _bound_for(curve: Curve, bounds: list[Bound]) -> Bound:
    for bound in bounds:
        if curve.against in (None, bound.name):
            return bound
    raise InputError(f"curve {curve.name!r} has no bound to be held against")


def _values_at(x: Floats, bound: Bound, curve: Curve) -> Floats:
    values = dict(zip(bound.x, bound.y, strict=True))
    claimed = np.array([values.get(point, 0.0) for point in x])
    if (claimed <= 0).any():
        raise InputError(
            f"the bound {bound.name!r} needs a positive value at x = {x[claimed <= 0][0]:g},"
            f" where the curve {curve.name!r} has a point"
        )
    return claimed


def _checked(bound: Bound) -> Bound:
    """The bound with plain floats, whatever arrays it was made from."""
    x, y = np.asarray(bound.x, dtype=float), np.asarray(bound.y, dtype=float)
    if x.ndim != 1 or x.shape != y.shape or not np.isfinite([x, y]).all():
        raise InputError(f"the bound {bound.name!r} needs one finite y for each x")
    return Bound(name=bound.name, x=x.tolist(), y=y.tolist(), role=bound.role)


def _fact(value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(_fact(entry) for entry in value)
    return f"{value:.4g}" if isinstance(value, float) else str(value)
