"""One call of `exists`, `sup` or `inf`: its body, its variables, and the cases of those."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice, product
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from theorycheck.arithmetic import Array, Exact, Number, exact
from theorycheck.arithmetic.mode import current_run
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.claims import witnesses
from theorycheck.claims.classes.domains import MemberClass
from theorycheck.claims.domains import Index, Real, Simplex
from theorycheck.claims.reals import Between
from theorycheck.claims.relations import Relation, Sides, as_list, gathered, require
from theorycheck.claims.space import Instance, Space
from theorycheck.claims.variables import Built, Domain, Size, assemble, leaves, measure
from theorycheck.errors import InputError

T = TypeVar("T")
_MOST_CORNERS = 32


@contextmanager
def holding(variable: ContextVar[T], value: T) -> Iterator[T]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


class Outcome(NamedTuple):
    """What the body gives at one point."""

    #: For `sup` and `inf`.
    value: Number
    #: What the body assumes, and for `exists` what it returns.
    conditions: list[Sides]


def _require_plain(name: str, domains: Mapping[str, Domain]) -> None:
    if not domains:
        raise InputError(f"{name} needs a variable, as in tc.{name}(body, x=tc.Real(0, 1))")
    for variable, domain in domains.items():
        if not isinstance(domain, Domain):
            raise InputError(f"{variable}={domain!r:.40} is not a domain, such as tc.Real(0, 1)")
        if isinstance(domain, MemberClass):
            raise InputError(f"{variable} is a class, which only forall can range over, not {name}")
        named = [n for n in domain.sizes_named() if not isinstance(domains.get(n), Size)]
        for _, array in leaves(variable, domain):
            named += array.names if isinstance(array, Between) else []
        if named:
            raise InputError(
                f'the domain of {variable} in {name} names "{named[0]}"; inside a claim, give its '
                f"value, as {named[0]} without quotes, or put the bound in the body with tc.assume"
            )


class Problem:
    def __init__(self, name: str, body: Callable[..., Any], domains: Mapping[str, Domain]) -> None:
        if not callable(body):
            raise InputError(f"{name} takes a function first, as in {name}(lambda x: ..., x=...)")
        _require_plain(name, domains)
        self.name, self.space, self._given = name, Space(domains), body
        self.body = resolve(body) if current_run() else body
        #: An infimum is found as minus the supremum of minus the body.
        self.sign = -1 if name == "inf" else 1
        self.is_finite = not self.space.has_reals
        self._has_builders = any(isinstance(each, Built) for each in domains.values())

    def call(self, values: Instance) -> Any:
        """The body's number or relations. It may change the arrays that it is given."""
        if self._has_builders:
            values = {n: assemble(n, each, values) for n, each in self.space.variables.items()}
        try:
            returned = self.body(**values)
        except TypeError:
            self._require_signature(values)
            raise
        return self._relations(returned) if self.name == "exists" else self._number(returned)

    def _require_signature(self, values: Instance) -> None:
        try:
            inspect.signature(self._given).bind(**values)
        except TypeError:
            raise InputError(
                f"the body of {self.name} must take {', '.join(values)} by name, and need no more"
            ) from None
        except ValueError:  # A built-in function has no signature.
            return

    def _number(self, returned: Any) -> Number:
        if isinstance(returned, np.ndarray) and returned.ndim == 0:
            returned = returned[()]
        if isinstance(returned, float | Exact | numbers.Real) and not isinstance(returned, bool):
            return exact(returned) if current_run() else returned
        found = "a relation" if isinstance(returned, Relation) else f"{returned!r:.40}"
        found = f"an array of shape {returned.shape}" if hasattr(returned, "flat") else found
        raise InputError(f"the body of {self.name} must return one number, not {found}")

    def _relations(self, returned: Any) -> list[Sides]:
        try:
            relations = as_list(returned)
        except InputError as error:
            raise InputError(f"in the body of exists, {error}") from None
        sides = [each for each in relations if isinstance(each, Sides) and not each.is_hidden]
        if len(sides) < len(relations):
            raise InputError("the body of exists may return le, ge, lt, gt, eq, psd, any_of or iff")
        return sides

    def outcome(self, values: Instance) -> Outcome:
        """The body goes on past a relation that it assumes, so that a search can follow it."""
        token = gathered.set(hypotheses := list[Sides]())
        try:
            returned = self.call(values)
        except Exception as error:
            # What fails only past an unmet hypothesis is no fault of the body.
            if not isinstance(error, InputError) and not current_run():
                for hypothesis in hypotheses:
                    require(hypothesis)
            raise
        finally:
            gathered.reset(token)
        if self.name == "exists":
            return Outcome(None, hypotheses + returned)
        return Outcome(returned, hypotheses)

    def outcome_at(self, instance: Instance) -> Outcome:
        return self.outcome(witnesses.with_indices(self.space, instance))

    def cases(self, limit: int) -> list[Instance] | None:
        """Every choice of the sizes and the indices, or None if there are more than `limit`."""
        found = list(islice(self._cases(limit + 1), limit + 1))
        return found if len(found) <= limit else None

    def _cases(self, most: int) -> Iterator[Instance]:
        indices = {p: each for p, each in self.space.arrays.items() if isinstance(each, Index)}
        for sizes in self.space.every_choice():
            shapes = {path: self.space.shape(path, sizes) for path in self.space.arrays}
            if any(min(shape, default=1) < 1 for shape in shapes.values()):
                continue
            choices = []
            for path, index in indices.items():
                values = range(min(measure(index.count, sizes), most))
                entries = islice(product(values, repeat=math.prod(shapes[path])), most)
                choices.append(
                    [np.reshape(x, shapes[path]) if shapes[path] else x[0] for x in entries]
                )
            yield from (sizes | dict(zip(indices, x, strict=True)) for x in product(*choices))

    def corners(self, case: Instance) -> list[dict[str, Array]]:
        """If the other variables range over a polytope with few vertices, each of those: a
        `Simplex` has its unit vectors, and a `Real` has 0 and 1 for its two ends."""
        choices = {}
        for path, domain in self.space.arrays.items():
            shape = self.space.shape(path, case)
            if type(domain) is Simplex:
                rows, count = list(np.eye(shape[-1], dtype=int)), math.prod(shape[:-1])
            elif type(domain) is Real:
                rows, count = [np.array(0), np.array(1)], math.prod(shape)
            elif domain.is_continuous:
                return []
            else:
                continue
            some = islice(product(rows, repeat=count), _MOST_CORNERS + 1)
            choices[path] = [np.reshape(each, shape) for each in some]
        if math.prod(map(len, choices.values())) > _MOST_CORNERS:
            return []
        return [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]


class Solver(Protocol):
    """What answers the quantifiers of a run, unless their domain is finite and small."""

    def extreme(self, problem: Problem) -> Number: ...

    def exists(self, problem: Problem) -> Relation: ...


solver: ContextVar[Solver | None] = ContextVar("solver", default=None)
