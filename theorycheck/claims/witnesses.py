"""Exact instances: read from examples, files and the command line, and written as text."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from theorycheck.arithmetic import Exact, exact, exact_mode, to_float
from theorycheck.arithmetic.arrays import elementwise
from theorycheck.arithmetic.mode import ExactFailure
from theorycheck.arithmetic.text import MAX_DEPTH, TOO_DEEP, PastLimit, read_typed
from theorycheck.claims.classes.domains import Column
from theorycheck.claims.space import Instance, Space
from theorycheck.claims.variables import ArrayDomain, Built, Domain, Rounding, sizes_named
from theorycheck.errors import InputError
from theorycheck.results import Witness

_MOST_SHOWN = 400


def on_grid(denominator: int) -> Rounding:
    """Round to multiples of 1/denominator."""
    nearest = np.frompyfunc(lambda x: Fraction(round(x * denominator), denominator), 1, 1)
    return lambda value: exact(nearest(value))


def to_digits(digits: int) -> Rounding:
    """Round to significant digits, which keeps a rare event's tiny probability."""
    text = np.frompyfunc(lambda x: f"{x:.{digits - 1}e}", 1, 1)
    return lambda value: exact(text(value))


def _faithful_entry(x: float) -> Fraction:
    simple = Fraction(round(x * 720720), 720720)
    return simple if abs(simple - x) <= 4e-16 * abs(x) else Fraction(repr(float(x)))


def faithfully(value: Any) -> Any:
    """Round as little as can be, but read 0.3333333333333333 as 1/3."""
    return exact(np.frompyfunc(_faithful_entry, 1, 1)(value))


def snapped(space: Space, floats: Instance, rounding: Rounding) -> Instance:
    """An exact instance near a float one."""
    instance = dict(floats)
    for path, domain in space.arrays.items():
        if path in floats:
            instance[path] = domain.given(instance).snap(np.asarray(floats[path], float), rounding)
    return with_members(space, instance) if floats.keys() >= space.arrays.keys() else instance


def with_members(space: Space, instance: Instance) -> Instance:
    """With each table mended exactly, as floats mend it, so that it meets its conditions."""
    for name, members in space.classes.items():
        with exact_mode():
            instance = instance | members.mended(name, instance)
    return instance


def in_floats(space: Space, instance: Instance) -> Instance:
    floats = {path: to_float(instance[path]) for path in space.arrays}
    return with_indices(space, instance | floats)


def with_indices(space: Space, instance: Instance) -> Instance:
    """A copy of the instance for a claim to use, with every `Index` as plain integers."""
    copy = dict(instance)
    for path, domain in space.arrays.items():
        value = np.array(instance[path], dtype=None if domain.is_continuous else int)
        copy[path] = value if value.ndim else (value[()] if domain.is_continuous else int(value))
    return copy


def _flatten(path: str, domain: Domain, value: Any, into: dict[str, Any]) -> None:
    if not isinstance(domain, Built):
        into[path] = value
        return
    for name, part in domain.parts.items():
        inner = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
        if inner is not None:
            _flatten(f"{path}.{name}", part, inner, into)


def flatten(space: Space, given: Any) -> Instance:
    """Sizes and arrays by path, with the sizes that only shapes reveal filled in."""
    if not isinstance(given, Mapping):
        raise InputError(f"an instance is a dict from variable to value, not {given!r:.60}")
    instance: Instance = {}
    for name, value in given.items():
        if name not in space.variables:
            raise InputError(f"{name} is not one of the variables: {', '.join(space.variables)}")
        _flatten(name, space.variables[name], value, instance)
    for path, domain in space.arrays.items():
        if path not in instance:
            raise InputError(f"{path} has no value")
        if not isinstance(instance[path], np.ndarray):
            instance[path] = np.array(instance[path], dtype=object)
        if instance[path].ndim >= MAX_DEPTH:
            raise InputError(f"{path}: {TOO_DEEP}")
        for extent, length in zip(domain.shape, instance[path].shape, strict=False):
            if isinstance(extent, str):
                instance.setdefault(extent, length)
    for name, size in space.sizes.items():
        if name not in instance and (size.low != size.high or sizes_named(size.low)):
            raise InputError(f"the size {name} has no value")
        instance[name] = _whole(name, instance.get(name, size.low))
    return instance


def _whole(name: str, value: Any) -> Any:
    if isinstance(value, Exact) and value.is_symbolic:
        return value
    try:
        number = Exact(read_typed(str(value))) if isinstance(value, str | Decimal) else value
        fraction = number.as_fraction() if isinstance(number, Exact) else Fraction(number)
        if fraction.denominator == 1:
            return int(fraction)
    except PastLimit as error:
        raise InputError(f"the size {name}: {error}") from None
    except (TypeError, ValueError, OverflowError, ZeroDivisionError):
        pass
    raise InputError(f"the size {name} must be an integer, not {value!r:.60}")


def _is_approximate(entry: Any) -> bool:
    return isinstance(entry, float) or (isinstance(entry, Exact) and entry.is_ball)


def _read_array(path: str, domain: ArrayDomain, value: Any) -> Any:
    """Floats and irrational numbers move to a rational member, if one lies within rounding."""
    try:
        if not any(map(_is_approximate, value.flat)):
            return exact(value)
        floats = np.asarray(to_float(value))
        member = domain.snap(floats, faithfully)
        is_near = np.allclose(to_float(member), floats, rtol=1e-11, atol=1e-13)
        return member if is_near else faithfully(floats)
    except PastLimit as error:
        raise InputError(f"{path}: {error}") from None
    except (TypeError, ValueError, ArithmeticError, ExactFailure) as error:
        raise InputError(f"{path} must hold finite numbers, such as 29/50 ({error})") from None


def require_sizes(space: Space, instance: Instance, *, unbounded: bool = False) -> dict[str, int]:
    """With `unbounded`, as in a family, a size may pass an upper bound that is a plain number.

    Returns the sizes that do, each with that bound.
    """
    beyond = {}
    for name, size in space.sizes.items():
        low, high = size.bounds(instance)
        is_free = unbounded and not sizes_named(size.high)
        if instance[name] < low or not (is_free or instance[name] <= high):
            raise InputError(
                f"{name} = {as_short_text(instance[name])} is not from {low} to {high}"
            )
        if is_free and instance[name] > high:
            beyond[name] = high
    for path in space.arrays:
        shape, wanted = np.shape(instance[path]), space.shape(path, instance)
        if isinstance(space.arrays[path], Column):
            wanted = (*shape[:1], *wanted[1:]) or wanted
        if shape != wanted or 0 in shape:
            raise InputError(f"{path} has shape {shape}, not {wanted}")
    return beyond


def require_member(space: Space, instance: Instance) -> None:
    for path, domain in space.arrays.items():
        value = np.asarray(instance[path])
        if not all(entry.is_finite for entry in value.flat):
            raise InputError(f"{path} must hold finite numbers")
        try:
            problem = domain.problem(value, instance)
        except ExactFailure:
            problem = "it is too close to a bound to tell"
        if problem:
            raise InputError(f"{path} is outside its domain: {problem}")


def read(space: Space, given: Any, *, unbounded: bool = False) -> Instance:
    """An exact instance, checked against the domains. Raises InputError."""
    instance = flatten(space, given)
    require_sizes(space, instance, unbounded=unbounded)
    with exact_mode():
        for path, domain in space.arrays.items():
            instance[path] = _read_array(path, domain.given(instance), instance[path])
        require_member(space, instance)
        for name, members in space.classes.items():
            if problem := members.problem(name, instance):
                raise InputError(f"{name} is outside its class: {problem}")
    return instance


def as_text(value: Any) -> Any:
    return np.asarray(elementwise(str)(value)).tolist()


def _short(x: Exact) -> str:
    is_long = x.is_rational and x.value.height_bits() > 400
    return str(arb(x.value).str(20)) if is_long else str(x)


def as_short_text(value: Any) -> Any:
    """For display: a long fraction becomes an enclosure, and anything else is as it prints."""
    if isinstance(value, str | bool | np.bool_):
        return str(value)
    try:
        array = np.asarray(value, dtype=object)
        if array.size > _MOST_SHOWN:
            return f"an array of shape {array.shape}"
        with exact_mode():
            return np.asarray(elementwise(_short)(array)).tolist()
    except (ValueError, ExactFailure):
        return f"a {type(value).__name__}"


def write(space: Space, instance: Instance) -> Witness:
    def written(path: str, domain: Domain) -> Any:
        if isinstance(domain, Built):
            return {name: written(f"{path}.{name}", part) for name, part in domain.parts.items()}
        value = instance[path]
        return value if path in space.sizes and isinstance(value, int) else as_text(value)

    return {name: written(name, domain) for name, domain in space.variables.items()}
