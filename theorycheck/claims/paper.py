"""A paper, and the claims, studies and notes that are declared on it."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, get_args

from theorycheck.claims.causes import Cause
from theorycheck.claims.listings import Helpers, source_of
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Instance, Space
from theorycheck.claims.variables import Domain, assemble, parameters, required_parameters
from theorycheck.errors import InputError
from theorycheck.formulas import problem_with
from theorycheck.formulas.macros import expand
from theorycheck.formulas.tokens import TexError
from theorycheck.results import (
    DeclaredCause,
    Effort,
    Note,
    Outcome,
    Printed,
    Scope,
    Stub,
    Verdict,
    Weight,
)

#: A module's namespace lists the claims that it declared under this name.
DECLARED = "__claims__"

Example = Mapping[str, Any]
Named = str | Callable[..., Any] | Iterable[str | Callable[..., Any]]
StudyFunction = TypeVar("StudyFunction", bound=Callable[[Effort], Any])


@dataclass(frozen=True)
class Quantified:
    """A function with its variables: what `forall` hands to `Paper.claim`."""

    function: Callable[..., Any]
    space: Space


def forall(**variables: Domain) -> Callable[[Callable[..., Any]], Quantified]:
    """Name each variable of a claim, with the domain that it ranges over."""
    space = Space(variables)
    space.smallest()

    def quantify(function: Callable[..., Any]) -> Quantified:
        if isinstance(function, Claim):
            raise InputError("put @paper.claim(...) above @tc.forall(...), not below it")
        if isinstance(function, Quantified):
            raise InputError("a claim has one @tc.forall(...); list all of its variables there")
        return Quantified(function, space)

    return quantify


@dataclass(eq=False, kw_only=True)
class Entry:
    """What claims and studies have in common."""

    function: Callable[..., Any]
    name: str
    label: str
    reading: str
    tex: str | None
    #: "file.py:line" of the declaration.
    place: str
    description: str

    @cached_property
    def source(self) -> str:
        return source_of(self.function)


@dataclass(eq=False, kw_only=True)
class Study(Entry):
    expect: Outcome


@dataclass(eq=False, kw_only=True)
class Claim(Entry):
    """One statement under one reading. Calling it calls its function."""

    space: Space
    paper: Paper
    #: The namespace of the module that declared it, which the exact run executes again.
    home: dict[str, Any]
    uses: list[str]
    examples: Iterable[Example] | Callable[[], Iterable[Example]]
    family: Callable[[Any], Example] | None
    expect: Verdict
    scope: Scope
    cost: float
    proof: Callable[[], Any] | None
    argued: str | None
    symbols: dict[str, str] = field(default_factory=dict)
    side_names: tuple[str, str] | None = None
    #: Set by `derive`: the claim that this one was made from, and how.
    derived_from: tuple[Claim, Callable[[Claim], Claim]] | None = None

    def derive(self, change: Callable[[Claim], Claim]) -> Claim:
        """A changed copy, such as one with a game fixed. The exact run makes the same change."""
        return replace(change(self), derived_from=(self, change))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.function(*arguments, **options)

    @cached_property
    def _taken(self) -> dict[str, Domain]:
        accepted = parameters(self.function)
        takes_all = any(each.kind is each.VAR_KEYWORD for each in accepted.values())
        variables = self.space.variables
        return {name: variables[name] for name in variables if takes_all or name in accepted}

    def run(self, instance: Instance) -> Any:
        """Call the function on the variables that it takes."""
        for path, domain in self.space.dependent.items():
            # The search may have moved a variable that this one's bounds name.
            if not domain.contains(instance[path], instance):
                raise Rejected
        return self.function(
            **{name: assemble(name, domain, instance) for name, domain in self._taken.items()}
        )

    def complaint(self, problem: object) -> InputError:
        return InputError(f"{self.place}: claim {self.name}: {problem}")


def _require_choice(role: str, value: object, choices: Any) -> None:
    if value not in get_args(choices):
        raise InputError(f"{role} must be one of {', '.join(get_args(choices))}, not {value!r}")


def _require_text(**texts: object) -> None:
    for role, text in texts.items():
        if not isinstance(text, str):
            raise InputError(f'{role} must be text, as in paper.claim("Lemma 1"), not {text!r:.60}')


def _named_macros(macros: object) -> dict[str, str]:
    """Each name with its backslash, whether or not it was given one."""
    if not isinstance(macros, Mapping):
        raise InputError(r"""macros is a dict, as in macros={r"\R": r"\mathbb{R}"}""")
    for name, body in macros.items():
        if not (isinstance(body, str) and re.fullmatch(r"\\?[a-zA-Z]+|\\.", str(name))):
            raise InputError(
                f"macros must map a command's name to text, not {name!r} to {body!r:.60}"
            )
    return {name if name[0] == "\\" else "\\" + name: body for name, body in macros.items()}


def _labels(uses: str | Iterable[str]) -> list[str]:
    return [uses] if isinstance(uses, str) else list(uses)


def _names(role: str, entries: Named) -> list[str]:
    """A claim may be given as itself, and a study as its function."""
    several = (
        entries if isinstance(entries, Iterable) and not isinstance(entries, str) else [entries]
    )
    names = [getattr(each, "name", getattr(each, "__name__", each)) for each in several]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{role} lists claims and studies, or their names, not {entries!r:.60}")
    return list(dict.fromkeys(map(str, names)))


def _declaration() -> tuple[str, dict[str, Any]]:
    """The caller's "file.py:line", and the namespace of the module that is being executed."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("theorycheck."):
        frame = frame.f_back
    place = f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return place, frame.f_globals


@dataclass(eq=False)
class Paper:
    """The claims made about one paper.

    `statements` lists the labels of all its numbered results, so that a report can show those
    that have no check. `conventions` says how the claims read its notation. `macros` maps the
    names of its own LaTeX commands to their bodies. A review opens with its `main_results`,
    writes variables as their `symbols`, and says whom the claims were `transcribed_by`.
    """

    title: str
    conventions: str = field(default="", kw_only=True)
    statements: list[str] = field(default_factory=list, kw_only=True)
    macros: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    main_results: list[str] = field(default_factory=list, kw_only=True)
    symbols: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    transcribed_by: str = field(default="", kw_only=True)
    #: The paper's PDF, LaTeX or text, from the folder of the claims. A report quotes from it.
    source: str | Path = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        _require_text(title=self.title, transcribed_by=self.transcribed_by)
        if not isinstance(self.source, str | Path):
            raise InputError(f'source is a path, as in source="paper.pdf", not {self.source!r:.60}')
        self.statements = _labels(self.statements)
        self.macros = _named_macros(self.macros)
        self.main_results = _labels(self.main_results)
        self.symbols = self._in_symbols(self.symbols)
        self.conventions = self._in_prose(self.conventions)
        self.claims: list[Claim] = []
        self.studies: list[Study] = []
        self.notes: list[Note] = []
        self.note_places: list[str] = []
        self.causes: list[Cause] = []
        self.stubs: dict[str, Stub] = {}
        self.stub_places: dict[str, str] = {}
        self.printed: dict[str, Printed] = {}
        # The loader fills in the rest.
        self.name, self.path, self.source_hash = "paper", Path(), ""
        self.sources: dict[Path, str] = {}
        self.modules: dict[str, ModuleType] = {}
        self.import_folders: list[str] = []
        self.declared_causes: list[DeclaredCause] = []

    @property
    def entries(self) -> list[Claim | Study]:
        return [*self.claims, *self.studies]

    def helpers(self) -> Helpers:
        return Helpers(self.sources, self.modules, ignored=[self])

    def _in_formula(self, tex: str | None) -> str | None:
        try:
            return tex and expand(tex, self.macros)
        except TexError as error:
            raise InputError(f"the LaTeX would not render: {error}") from None

    def _in_prose(self, text: str) -> str:
        """Write out the macros between dollars."""
        if not self.macros:
            return text
        return re.sub(r"\$[^$]+\$", lambda formula: self._in_formula(formula[0]) or "", text)

    def _side_names(self, sides: object) -> tuple[str, str] | None:
        match sides:
            case None:
                return None
            case [str(left), str(right)] if left.strip() and right.strip():
                return self._in_prose(left), self._in_prose(right)
        raise InputError('sides names the left and the right, as in sides=("the rank", "$d$")')

    def _in_symbols(self, symbols: object) -> dict[str, str]:
        """Each as LaTeX that can be typeset, whether or not it was given between dollars."""
        if not isinstance(symbols, Mapping) or not all(
            isinstance(text, str) and text.strip("$ ") for pair in symbols.items() for text in pair
        ):
            raise InputError(r"""symbols maps names to LaTeX, as in symbols={"b1": r"\beta_1"}""")
        found = {name: self._in_formula(tex.strip("$ ")) or "" for name, tex in symbols.items()}
        for name, tex in found.items():
            if problem := problem_with(tex):
                raise InputError(f"the symbol for {name} would not render: {problem}")
        return found

    def unused_name(self, wanted: str) -> str:
        """Functions made in a loop share a name, and results are stored by name."""
        taken = {entry.name for entry in self.entries}
        candidates = [wanted] + [f"{wanted}_{n}" for n in range(2, len(taken) + 2)]
        return next(name for name in candidates if name not in taken)

    def claim(
        self,
        label: str,
        *,
        tex: str | None = None,
        reading: str = "as printed",
        uses: str | Iterable[str] = (),
        examples: Iterable[Example] | Callable[[], Iterable[Example]] = (),
        family: Callable[[Any], Example] | None = None,
        expect: Verdict = "survived",
        scope: Scope = "statement",
        cost: float = 1,
        proof: Callable[[], Any] | None = None,
        argued: str | None = None,
        symbols: Mapping[str, str] | None = None,
        sides: tuple[str, str] | None = None,
        name: str | None = None,
    ) -> Callable[[Quantified | Callable[..., Any]], Claim]:
        """Declare a claim. docs/reference.md describes each option."""
        _require_text(label=label, reading=reading, tex=tex or "")
        _require_choice("expect", expect, Verdict)
        _require_choice("scope", scope, Scope)
        if not cost > 0:
            raise InputError(f"cost must be above 0, not {cost}")
        if isinstance(examples, Mapping):
            raise InputError("examples is a list of dicts, as in examples=[{...}]")
        place, home = _declaration()
        if tex is None and label in self.stubs and (reading, scope) == ("as printed", "statement"):
            tex = self.stubs[label].tex

        def declare(body: Quantified | Callable[..., Any]) -> Claim:
            quantified = body if isinstance(body, Quantified) else Quantified(body, Space({}))
            function = quantified.function
            claim = Claim(
                function=function,
                name=self.unused_name(name or getattr(function, "__name__", "claim")),
                label=label,
                reading=reading,
                tex=self._in_formula(tex),
                description=self._in_prose(inspect.getdoc(function) or ""),
                place=place,
                space=quantified.space,
                paper=self,
                home=home,
                uses=_labels(uses),
                examples=examples if callable(examples) else list(examples),
                family=family,
                expect=expect,
                scope=scope,
                cost=cost,
                proof=proof,
                argued=argued,
                symbols=self._in_symbols(symbols or {}),
                side_names=self._side_names(sides),
            )
            for argument in required_parameters(function):
                if argument not in claim.space.variables:
                    raise InputError(
                        f"the argument {argument} of {claim.name} has no domain; "
                        f"add {argument}=... to @tc.forall"
                    )
            self.claims.append(claim)
            home.setdefault(DECLARED, []).append(claim)
            return claim

        return declare

    def study(
        self,
        label: str,
        *,
        tex: str | None = None,
        reading: str = "as printed",
        expect: Outcome = "consistent",
        name: str | None = None,
    ) -> Callable[[StudyFunction], StudyFunction]:
        """Declare a study: a function from the effort to a `theorycheck.studies.Plan`."""
        _require_text(label=label, reading=reading, tex=tex or "")
        _require_choice("expect", expect, Outcome)
        place, _ = _declaration()

        def declare(function: StudyFunction) -> StudyFunction:
            study = Study(
                function=function,
                name=self.unused_name(name or function.__name__),
                label=label,
                reading=reading,
                tex=self._in_formula(tex),
                description=self._in_prose(inspect.getdoc(function) or ""),
                place=place,
                expect=expect,
            )
            self.studies.append(study)
            return function

        return declare

    def stub(
        self,
        label: str,
        *,
        name: str = "",
        page: int | None = None,
        statement: str = "",
        tex: str | None = None,
        uses: str | Iterable[str] = (),
    ) -> None:
        """Record a result as `theorycheck import` found it. It stays when claims are added."""
        _require_text(label=label, name=name, statement=statement, tex=tex or "")
        if not isinstance(page, int | None):
            raise InputError(f"page must be a whole number, not {page!r:.60}")
        if label in self.stubs:
            raise InputError(f"{label} has a stub already, at {self.stub_places[label]}")
        tex = tex and self._in_formula(inspect.cleandoc(tex))
        self.stubs[label] = Stub(label=label, tex=tex, uses=_labels(uses))
        self.stub_places[label] = _declaration()[0]
        text = inspect.cleandoc(statement).strip()
        self.printed[label] = Printed(label=label, name=name, text=text, page=page)
        self.statements += [label] * (label not in self.statements)

    def revised(
        self,
        source: str | Path,
        *,
        statements: Iterable[str] = (),
        renumbered: Mapping[str, str] | None = None,
        macros: Mapping[str, str] | None = None,
    ) -> None:
        """Move on to a new version of the paper. All that is declared so far gets its new label."""
        new_labels = dict(renumbered or {})

        def new(label: str) -> str:
            result = label if label in new_labels else label.partition("(")[0].rstrip()
            return new_labels.get(result, result) + label.removeprefix(result)

        users: list[Claim | Note | Stub] = [*self.claims, *self.notes, *self.stubs.values()]
        for user in users:
            user.uses = list(map(new, user.uses))
        labelled: list[Claim | Study | Note | Stub | Printed]
        labelled = [*users, *self.studies, *self.printed.values()]
        for each in labelled:
            each.label = new(each.label)
        self.stubs = {stub.label: stub for stub in self.stubs.values()}
        self.printed = {each.label: each for each in self.printed.values()}
        self.stub_places = {new(label): place for label, place in self.stub_places.items()}
        self.statements = list(dict.fromkeys([*statements, *map(new, self.statements)]))
        self.main_results = list(map(new, self.main_results))
        self.source, self.macros = source, {**self.macros, **_named_macros(macros or {})}

    def note(
        self, label: str, text: str, *, tex: str | None = None, uses: str | Iterable[str] = ()
    ) -> None:
        """Record a statement that cannot be run: why not, and which reading the claims use."""
        _require_text(label=label, text=text, tex=tex or "")
        text, tex = self._in_prose(inspect.cleandoc(text)), self._in_formula(tex)
        self.notes.append(Note(label=label, text=text, tex=tex, uses=_labels(uses)))
        self.note_places.append(_declaration()[0])

    def cause(
        self,
        title: str,
        text: str = "",
        *,
        weight: Weight,
        claims: Named,
        given: Named = (),
        repair: str = "",
        repairs: Named = (),
    ) -> None:
        """Group the `claims` that fail for one reason. docs/reviews.md describes each option."""
        _require_text(title=title, text=text, repair=repair)
        _require_choice("weight", weight, Weight)
        cause = Cause(
            title=self._in_prose(title),
            text=self._in_prose(inspect.cleandoc(text)),
            weight=weight,
            claims=_names("claims", claims),
            given=_names("given", given),
            repair=self._in_prose(inspect.cleandoc(repair)),
            repairs=_names("repairs", repairs),
            place=_declaration()[0],
        )
        if not (title.strip() and cause.claims):
            raise InputError('a cause needs a title and a claim, as in claims=["lemma_1"]')
        if bool(cause.repair) != bool(cause.repairs):
            raise InputError("repair= says what changes, and repairs= names its claims; give both")
        self.causes.append(cause)

    def stored_causes(self) -> list[DeclaredCause]:
        expected: dict[str, str] = {entry.name: entry.expect for entry in self.entries}
        return [cause.stored(expected) for cause in self.causes]
