"""Run a watched copy of a claim. It computes what the claim does, and notes how.

A number is recognised by its identity, so a bound is followed through variables, helpers and
closures alike. The user's functions and modules are never changed.
"""

import itertools
import operator
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from types import BuiltinMethodType, CodeType, FunctionType, GeneratorType, MethodType
from typing import Any

import numpy as np

from theorycheck.arithmetic.recompile.modules import is_users, source_of
from theorycheck.checking.mutants.formulas import TRANSPARENT, Formula, listed, statement
from theorycheck.checking.mutants.sites import Site, Slip, watched_codes
from theorycheck.claims import relations
from theorycheck.claims.paper import Claim
from theorycheck.claims.quantifiers.calls import exists, inf, sup
from theorycheck.claims.quantifiers.problems import holding
from theorycheck.claims.relations import Sides

# By id, since not all that is called can be hashed.
_TRANSPARENT = set(map(id, TRANSPARENT))
_SUMS = (sum, np.sum)
_STATING = {id(vars(relations)[name]) for name in ("le", "lt", "ge", "gt", "eq", "lesssim", "psd")}
_TAKING_TRIALS = {id(relations.with_probability), id(relations.in_expectation)}
_QUANTIFIERS = {id(exists), id(inf), id(sup)}
_ENUMERATING = {id(vars(itertools)[name]) for name in ("product", "permutations", "combinations")}
#: Limits on the steps of a formula, the entries of an array in one, and the results that a site
#: is remembered for. Beyond them a number is taken as given.
_MOST_STEPS, _MOST_ENTRIES, _MOST_REMEMBERED = 300, 10_000, 40


class Endless(BaseException):
    """A run has taken far too long. Neither a claim nor a trial can catch this."""


class _Whole(int):
    """An integer with an identity of its own, which Python's small ones lack."""


class Watch:
    """What the watched runs of one claim have met."""

    def __init__(self, claim: Claim) -> None:
        self.sizes = set(claim.space.sizes)
        self.bits: dict[Site, int] = {}
        self.hypotheses: dict[Slip, None] = {}
        #: Of the latest run: the formulas of each relation's arguments, and the work done.
        self.stated: dict[Sides, list[Formula]] = {}
        self.steps = 0
        #: The latest list that each site has written out.
        self.lists: dict[Site, Any] = {}
        self._most_steps = np.inf
        self._formulas: dict[int, Formula] = {}
        self._remembered: dict[Site, deque[Any]] = defaultdict(deque)

    @contextmanager
    def run(self, most_steps: float) -> Iterator[None]:
        """A run that passes so many steps is ended."""
        self.stated, self.steps, self._most_steps = {}, 0, most_steps
        token = _watch.set(self)
        try:
            yield
        finally:
            _watch.reset(token)
            self._formulas.clear()
            self.lists.clear()
            self._remembered.clear()

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > self._most_steps:
            raise Endless

    def counted(self, items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            self.step()
            yield item

    def formula(self, x: Any) -> Formula:
        found = self._formulas.get(id(x))
        if type(x) is np.ndarray:
            # An array may have been changed in place since, and may yet be.
            if found and found.value.tobytes() == x.tobytes():
                return found
            return Formula(x.copy() if x.size <= _MOST_ENTRIES else x)
        if type(x) in (list, tuple) and len(x) < _MOST_REMEMBERED:
            return self._joined(list(x), listed, tuple(map(self.formula, x)), None)
        return found or Formula(x)

    def _joined(
        self, value: Any, function: Any, operands: tuple[Formula, ...], site: Site | None
    ) -> Formula:
        bits = self.bits.setdefault(site, 1 << len(self.bits)) if site else 0
        lost, size = 0, 1
        for each in operands:
            bits, lost, size = bits | each.bits, lost | each.lost, size + each.size
        if size > _MOST_STEPS:
            return Formula(value, bits=bits, lost=bits)
        return Formula(value, function, operands, site, bits, lost, size)

    def apply(self, site: Site, function: Any, arguments: Any, in_place: Any = None) -> Any:
        self.step()
        operands = tuple(map(self.formula, arguments))
        result = value = (in_place or function)(*arguments)
        if type(result) is np.ndarray:
            self.step(result.size // 1000)
            if result.size > _MOST_ENTRIES:
                return result
            value = result.copy()
        elif isinstance(result, float):
            # min(a, b) is a itself.
            result = result * 1
        elif isinstance(result, int) and type(result) is not bool:
            result = _Whole(result)
        elif not isinstance(result, np.integer):
            return result
        self._formulas[id(result)] = self._joined(value, function, operands, site)
        # A result is kept alive for as long as its identity is known.
        remembered = self._remembered[site]
        remembered.append(result)
        if len(remembered) > _MOST_REMEMBERED:
            self._formulas.pop(id(remembered.popleft()), None)
        return result

    def through(self, site: Site, function: Any, *arguments: Any, **options: Any) -> Any:
        if options:
            return function(*arguments, **options)
        if function in _SUMS and len(arguments) == 1:
            for written, items in self.lists.items():
                if items is arguments[0] and len(items) > max(written.drops):
                    return self.apply(written, lambda *terms: function(terms), items)
        given = [list(x) if type(x) is GeneratorType else x for x in arguments]
        return self.apply(site, function, given)

    def state(self, site: Site, function: Any, *arguments: Any, **options: Any) -> Any:
        relation = function(*arguments, **options)
        sides = [*arguments, *(options[name] for name in ("lhs", "rhs", "M") if name in options)]
        formulas = self.stated[relation] = [self.formula(side) for side in sides]
        if 1 in site.drops and site.drops[1].text in self.sizes and not formulas[1].bits:
            formulas[1] = self._joined(sides[1], statement, (Formula(None), formulas[1]), site)
        return relation


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


def _unwatched(quantifier: Any, /, *arguments: Any, **domains: Any) -> Any:
    """A slip in a body would move its best point, so a quantifier is not taken apart."""
    with holding(_watch, None):
        found = quantifier(*arguments, **domains)
    # A new number, since the body may have returned one that has a formula.
    return found if quantifier is exists else found * 1


class _Hooks:
    """What watched code calls. A closure of it may outlive its run, and then only computes."""

    def operate(self, site: Site, *operands: Any) -> Any:
        function, watch = getattr(operator, site.operator), _watch.get()
        return watch.apply(site, function, operands) if watch else function(*operands)

    def update(self, site: Site, *operands: Any) -> Any:
        function, in_place = (getattr(operator, i + site.operator) for i in ("", "i"))
        watch = _watch.get()
        return watch.apply(site, function, operands, in_place) if watch else in_place(*operands)

    def listing(self, site: Site, items: Any) -> Any:
        if watch := _watch.get():
            watch.lists[site] = items
        return items

    def callee(self, site: Site, function: Any) -> Any:
        if (watch := _watch.get()) is None:
            return function
        watch.step()
        if type(function) is BuiltinMethodType and type(function.__self__) is np.ndarray:
            is_sum = function.__name__ == "sum"
            return partial(watch.through, site, np.sum, function.__self__) if is_sum else function
        if id(function) in _TRANSPARENT:
            return partial(watch.through, site, function)
        if id(function) in _STATING:
            return partial(watch.state, site, function)
        if id(function) in _TAKING_TRIALS:
            return lambda *given, **named: function(
                *map(watched, given), **{name: watched(x) for name, x in named.items()}
            )
        if id(function) in _QUANTIFIERS:
            return partial(_unwatched, function)
        if id(function) in _ENUMERATING:
            return lambda *given, **named: watch.counted(function(*given, **named))
        if function is relations.assume:
            watch.hypotheses |= dict.fromkeys(site.hypotheses)
        return watched(function)


_HOOKS = _Hooks()


@lru_cache(maxsize=1024)
def _watched_code(code: CodeType, filename: str) -> CodeType | None:
    """The file's name is given since code from two files can be equal."""

    def key(each: CodeType) -> tuple[Any, ...]:
        return each.co_qualname, each.co_firstlineno, each.co_freevars, each.co_varnames

    if any(constant is _HOOKS for constant in code.co_consts):
        return None
    codes = watched_codes(source_of(filename), filename, _HOOKS)
    matches = [each for each in codes if key(each) == key(code)]
    return matches[0] if len(matches) == 1 else None


def watched(function: Any) -> Any:
    """A watched copy of a function of the user's. Anything else comes back as it is."""
    if type(function) is MethodType and type(function.__func__) is FunctionType:
        return MethodType(watched(function.__func__), function.__self__)
    if type(function) is partial:
        return partial(watched(function.func), *function.args, **function.keywords)
    if type(function) is Claim:
        return watched(function.function)
    if type(function) is not FunctionType or not is_users(function.__globals__):
        return function
    if (code := _watched_code(function.__code__, function.__code__.co_filename)) is None:
        return function
    namespace, defaults = function.__globals__, function.__defaults__
    copy = FunctionType(code, namespace, function.__name__, defaults, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    vars(copy).update(vars(function))
    return copy
