"""One pass over a LaTeX paper, which numbers what LaTeX would, and cuts it into passages."""

import re
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files

from theorycheck.manuscripts.latex import references
from theorycheck.manuscripts.latex.conditionals import Conditionals
from theorycheck.manuscripts.latex.counters import STYLES, Counters
from theorycheck.manuscripts.latex.definitions import Definitions
from theorycheck.manuscripts.latex.inclusion import Inclusion
from theorycheck.manuscripts.latex.machine import Machine, Macro
from theorycheck.manuscripts.latex.project import Project
from theorycheck.manuscripts.latex.references import Anchor, References, Target
from theorycheck.manuscripts.latex.source import PARAGRAPH, Source, Tokens, joined
from theorycheck.manuscripts.latex.theorems import Theorems, keys_of
from theorycheck.manuscripts.model import Passage, Statement

MOST_OPEN = 200

_DIVISIONS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_DISPLAY = re.compile(r"(equation|multline|displaymath|dmath)\*?")
_ROWS = re.compile(r"(align|flalign|alignat|gather|eqnarray|IEEEeqnarray)\*?")
_LIST = re.compile(r"\w*(enum|item|description|list)\w*\*?")
_PROOF = re.compile(r"(?i).*proof.*|pf(of)?\*?|prf|sketch")


@dataclass
class _Environment:
    name: str
    #: What a \label in it refers to.
    anchor: Anchor | None = None
    #: In a display: how many groups are open around a row, and whether this row has a number.
    depth: int = 0
    is_numbered: bool = False
    #: In a list: the items so far, and the form of their labels.
    items: int = 0
    item_label: str = ""
    opens_proof: bool = False


@dataclass
class _Restatable:
    environment: str
    name: Tokens
    body: Tokens = field(default_factory=list)


class Document:
    """Its passages are LaTeX still, with the macros written out and the references as marks."""

    def __init__(self, project: Project) -> None:
        self.machine = machine = Machine()
        self.counters, self.definitions = Counters(machine), Definitions(machine)
        self.theorems = Theorems(machine, self.counters)
        self.references = References()
        self.passages = [Passage("prose")]
        self.title = ""
        self._environments = [_Environment("")]
        Conditionals(machine)
        Inclusion(machine, project)
        machine.commands |= {
            **{f"\\{name}": partial(self._heading, name) for name in _DIVISIONS},
            **{name: partial(self._refer, name) for name in references.COMMANDS},
            **dict.fromkeys(["\\title", "\\icmltitle", "\\aistatstitle", "\\TITLE"], self._title),
            **dict.fromkeys(["\\nonumber", "\\notag"], self._no_number),
            "{": partial(self._open_group, "{"),
            "}": partial(self._close_group, "}"),
            "\\begingroup": self._open_group,
            "\\endgroup": self._close_group,
            "\\begin": self._begin,
            "\\end": self._end,
            "\\@leave": self._leave,
            "\\@statement": self._statement,
            "\\@endstatement": lambda: self._start(Passage("prose")),
            "\\@restate": self._restate,
            "\\label": self._label,
            "\\refstepcounter": lambda: self._step(machine.word()),
            "\\caption": self._caption,
            "\\tag": self._tag,
            "\\\\": self._next_row,
            "\\item": self._item,
            "\\par": lambda: machine.output.append(PARAGRAPH),
            "\\string": lambda: machine.output.extend(machine.source.take()),
        }
        self._restatables: dict[str, _Restatable] = {}
        standard = files(__package__).joinpath("standard.tex").read_text("utf-8")
        machine.read(Source("LaTeX itself", standard))
        self.definitions.standard = set(machine.macros)
        self.standard_macros = dict(machine.macros)
        self._text: Tokens = []
        machine.output = self._text
        machine.read(Source(project.main, project.text(project.main) or ""))
        self._start(Passage("prose"))

    def _start(self, passage: Passage) -> None:
        """What has been put out so far belongs to the last passage."""
        self.passages[-1].text += joined(self._text)
        self._text.clear()
        self.passages.append(passage)

    def _is_in(self, name: str) -> bool:
        return any(each.name == name for each in self._environments)

    # Groups count only in the document. Before it, braces mostly enclose code that is to be run.
    def _open_group(self, *printed: str) -> None:
        self.machine.output += printed
        if self.machine.groups:
            self.machine.groups.append({})

    def _close_group(self, *printed: str) -> None:
        self.machine.output += printed
        if len(self.machine.groups) > 1:
            self.machine.close_group()

    def _title(self) -> None:
        self.machine.source.optional()
        self.title = self.machine.word()

    def _heading(self, division: str) -> None:
        source, level = self.machine.source, _DIVISIONS.index(division)
        if not source.skip("*") and level <= self.counters["secnumdepth"]:
            self._step(division)
        source.optional()
        title = self.machine.word()
        if level > 3 or any(each.opens_proof for each in self._environments):
            self.machine.output += [PARAGRAPH, title, " "]
        else:
            self._start(Passage("heading", title, level))
            self._start(Passage("prose"))

    def _step(self, counter: str, noun: str = "") -> Anchor:
        self.counters.step(counter)
        noun = noun or re.sub("^(sub)+", "", counter).capitalize()
        anchor = self._environments[-1].anchor = Anchor(noun, self.counters.printed(counter))
        return anchor

    def _caption(self) -> None:
        """It numbers the figure, table or algorithm around it."""
        for environment in reversed(self._environments):
            if found := re.search("(sub)?(figure|table|algorithm)", environment.name):
                environment.anchor = self._step(found[0])
                return

    def _label(self) -> None:
        self.machine.source.optional()
        self._name_here(self.machine.word())

    def _name_here(self, key: str) -> None:
        anchors = (each.anchor for each in reversed(self._environments) if each.anchor)
        self.references.setdefault(key, Target(next(anchors, Anchor("", "??")), self.passages[-1]))

    def _refer(self, command: str) -> None:
        self.machine.source.skip("*")
        self.machine.output.append(references.mark(command, self.machine.word()))

    def _begin(self) -> None:
        machine, name = self.machine, self.machine.word()
        if name in self.definitions.hidden:
            machine.source.skip_environment(name)
            return
        if name in ("restatable", "restatable*"):
            self._restatable(name)
            return
        environment = _Environment(name)
        self._environments.append(environment)
        if len(self._environments) > MOST_OPEN:
            raise machine.complaint(f"more than the limit of {MOST_OPEN} environments are open")
        if name == "document":
            if len(self._environments) == 2:
                self._text.clear()
            machine.groups.append({})
            return
        self._open_group()
        if _DISPLAY.fullmatch(name) or _ROWS.fullmatch(name):
            self._display(environment)
            return
        if f"\\end{name}" not in machine.macros:
            self.theorems.guess(name)
        if _PROOF.fullmatch(name) and name not in self.theorems:
            self._proof(environment)
        if self._is_defined(name):
            machine.source.put_back([f"\\{name}"])
        elif _LIST.fullmatch(name):
            self._list(environment)
        elif name == "subequations":
            self._subequations()
        elif not environment.opens_proof:
            machine.output.append(f"\\begin{{{name}}}")

    def _is_defined(self, name: str) -> bool:
        is_list = name in ("enumerate", "itemize", "description")
        return (
            name != ""
            and not is_list
            and {f"\\{name}", f"\\end{name}"} <= self.machine.macros.keys()
        )

    def _end(self) -> None:
        machine, name = self.machine, self.machine.word()
        if not self._is_in(name):
            return
        if name == "document":
            machine.files[-1].close()
        elif _DISPLAY.fullmatch(name) or _ROWS.fullmatch(name):
            machine.output += ["\\end{aligned}"] * (name != name.removeprefix("multline"))
            machine.output += ["\\end{aligned}"] * bool(_ROWS.fullmatch(name)) + ["$$"]
        elif self._is_defined(name):
            machine.source.put_back([f"\\end{name}", "\\@leave"])
            return
        elif _LIST.fullmatch(name):
            machine.output.append(PARAGRAPH)
        elif name == "subequations":
            self.counters.set("equation", self._environments[-1].items)
        else:
            machine.output.append(f"\\end{{{name}}}")
        self._leave()

    def _leave(self) -> None:
        if len(self._environments) > 1 and self._environments.pop().opens_proof:
            self._start(Passage("end"))
            self._start(Passage("prose"))
        self._close_group()

    def _proof(self, environment: _Environment) -> None:
        # One environment that only opens another is one proof.
        if self.passages[-1].role != "proof" or re.search(r"\w", joined(self._text)):
            environment.opens_proof = True
            words = "Proof of " if environment.name.lower().endswith("of") else ""
            is_plain = environment.name.lower().endswith("proof")
            self._start(Passage("proof", "Proof. " if is_plain or not words else words))

    def _statement(self) -> None:
        machine = self.machine
        declaration = self.theorems.get(machine.word())
        if declaration is None:
            return
        place, given = machine.files[-1].place, machine.source.optional()
        heading, number = machine.text(declaration.heading), ""
        if declaration.counter:
            number = self._step(declaration.counter, heading).number
        else:
            self._environments[-1].anchor = Anchor("", heading)
        statement = Statement(f"{heading} {number}", place=place)
        self._start(Passage("statement", statement=statement))
        keys = keys_of(given)
        if keys.keys() & {"name", "note", "label", "restate"}:
            given = keys.get("name") or keys.get("note")
            if "label" in keys:
                self._name_here(machine.text(keys["label"]).strip("{}"))
            if "restate" in keys:
                self._make_restatable(machine.text(keys["restate"]).strip("{}"), "")
        statement.name = machine.text(given)

    def _restatable(self, name: str) -> None:
        """thm-restate prints the number where the environment, or its command, has no star."""
        machine, source = self.machine, self.machine.source
        given, environment, command = source.optional(), machine.word(), machine.word()
        body = source.until("\\end", "{", *name, "}")
        option = ["[", *given, "]"] if given else []
        self._make_restatable(command, environment)
        self._restatables[command] = _Restatable(environment, option, body)
        source.put_back([f"\\{command}", *name.removeprefix("restatable"), "{", "}"])

    def _make_restatable(self, command: str, environment: str) -> None:
        self._restatables[command] = _Restatable(environment, [])
        self.machine.define(f"\\{command}", Macro(["\\@restate", "{", *command, "}"]), True)
        if not environment:
            self._name_here(f"restatable {command}")

    def _restate(self) -> None:
        source, command = self.machine.source, self.machine.word()
        stored, key = self._restatables.get(command), f"restatable {command}"
        if source.skip("*") or not (stored and stored.environment):
            label = references.mark("\\@namedref", key)
            self._start(Passage("statement", statement=Statement(label)))
            self._start(Passage("prose"))
            return
        name = ["{", *stored.environment, "}"]
        label_here = ["\\label", "{", *key, "}"]
        source.put_back(["\\begin", *name, *stored.name, *label_here, *stored.body, "\\end", *name])

    def _display(self, environment: _Environment) -> None:
        name = environment.name
        if name.startswith(("alignat", "IEEE")):
            self.machine.source.argument()
        has_rows = _ROWS.fullmatch(name) or name.startswith("multline")
        self.machine.output += ["$$", *["\\begin{aligned}"] * bool(has_rows)]
        environment.depth = len(self.machine.groups)
        self._number_row(environment)

    def _number_row(self, environment: _Environment) -> None:
        environment.is_numbered = not environment.name.endswith(("*", "displaymath"))
        environment.anchor = Anchor("Equation", "??")
        if environment.is_numbered:
            self._step("equation")

    def _next_row(self) -> None:
        environment = self._environments[-1]
        self.machine.source.skip("*")
        self.machine.output.append("\\\\")
        if _ROWS.fullmatch(environment.name) and environment.depth == len(self.machine.groups):
            self._number_row(environment)

    def _no_number(self) -> Anchor | None:
        for environment in reversed(self._environments):
            if _DISPLAY.fullmatch(environment.name) or _ROWS.fullmatch(environment.name):
                self.counters.add("equation", -environment.is_numbered)
                environment.is_numbered = False
                return environment.anchor
        return None

    def _tag(self) -> None:
        self.machine.source.skip("*")
        anchor, number = self._no_number(), self.machine.word()
        if anchor:
            anchor.number = number
        self.machine.output.append(references.unprinted(number))

    def _subequations(self) -> None:
        number = self._step("equation").number
        self._environments[-1].items = self.counters["equation"]
        self.counters.set("equation", 0)
        self.machine.define("\\theequation", Macro([*number, "\\alph", "\\c@equation"]))

    def _list(self, environment: _Environment) -> None:
        given = self.machine.source.optional() or []
        keys = keys_of(given)
        if keys:
            environment.item_label = joined(keys.get("label", [])).replace("{*}", "*")
        else:
            # The short form, as in [(i)].
            styles = {"1": "arabic", "i": "roman", "I": "Roman", "a": "alph", "A": "Alph"}
            form = joined(f"\\{styles[t]}*" if t in styles else t for t in given)
            environment.item_label = form * (form.count("*") == 1 and len(given) < 8)
        if not environment.item_label:
            environment.item_label = "\\arabic*." if "enum" in environment.name else "\u2022"

    def _item(self) -> None:
        environment, given = self._environments[-1], self.machine.source.optional()
        if given is None:
            environment.items += 1
            label = environment.item_label or "\u2022"
            for name, style in STYLES.items():
                label = label.replace(f"\\{name}*", style(environment.items))
        else:
            label = self.machine.text(given)
        environment.anchor = Anchor("Item", label.removesuffix("."))
        self.machine.output += [PARAGRAPH, label, " "]
