"""mutmut's mutants of a file, made in memory and put into the running process."""

from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

#: "string.wrap" already shows whether a string matters.
_REDUNDANT = ("string.lower", "string.upper")


@dataclass(eq=False)
class Mutant:
    #: "module.function: the changed code", which stays the same when lines move.
    name: str
    file: Path
    source: str
    lines: range
    function_lines: range

    @contextmanager
    def applied(self, functions):
        """Give the mutated code to the live functions of its file, for a while."""
        codes = _nested(compile(self.source, str(self.file), "exec"))
        by_name = {code.co_qualname: code for code in codes}
        originals = {function: function.__code__ for function in functions}
        for function, original in originals.items():
            function.__code__ = by_name.get(original.co_qualname, original)
        yield
        for function, original in originals.items():
            function.__code__ = original


def _nested(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _functions(scope, prefix):
    for node in scope.body:
        if isinstance(node, cst.FunctionDef):
            yield f"{prefix}.{node.name.value}", node
        elif isinstance(node, cst.ClassDef):
            yield from _functions(node.body, prefix)


def _drops_argument(node, changed):
    """Each argument is also replaced by None, which shows as well whether it matters."""
    return isinstance(node, cst.Call) and len(changed.args) < len(node.args)


def _changes(node):
    """(a node, what mutmut puts in its place) for this node and all below it."""
    for kind, name, operator in mutation_operators:
        if isinstance(node, kind) and name not in _REDUNDANT:
            yield from ((node, new) for new in operator(node) if not _drops_argument(node, new))
    for child in node.children:
        if not isinstance(child, cst.Annotation):
            yield from _changes(child)


def _lines(span):
    return range(span.start.line, span.end.line + 1)


def mutants_of(file):
    text = file.read_text()
    lines, wrapper = text.splitlines(keepends=True), MetadataWrapper(cst.parse_module(text))
    spans, code_of = wrapper.resolve(PositionProvider), wrapper.module.code_for_node
    for name, function in _functions(wrapper.module, file.stem):
        for node, changed in _changes(function.body):
            if isinstance(node, cst.Lambda):
                node, changed = node.body, changed.body
            elif isinstance(node, cst.Assign | cst.AnnAssign):
                node, changed = node.value, changed.value
            span, code = spans[node], code_of(changed)
            if isinstance(node, cst.BooleanOperation) and not node.lpar:
                code = f"({code})"
            first, last = span.start.line - 1, span.end.line - 1
            left, right = lines[first][: span.start.column], lines[last][span.end.column :]
            shown = " ".join(f"{left}{code}{right}".split())
            if isinstance(node, cst.BaseExpression) and not isinstance(node, cst.BaseString):
                # A live closure takes new code only if that names the same outer variables.
                code = f"({code} if True else ({code_of(node)}))"
            source = "".join([*lines[:first], left, code, right, *lines[last + 1 :]])
            yield Mutant(f"{name}: {shown}", file, source, _lines(span), _lines(spans[function]))
