"""The places in the user's source where a paper could have slipped, and code that reports them."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from theorycheck.arithmetic.recompile.modules import nested_code
from theorycheck.results import MutantKind

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Pow: "pow",
}
_CHAINS: dict[str, MutantKind] = {"add": "term", "sub": "term"}
_CHAINS |= dict.fromkeys(("mul", "truediv", "floordiv"), "factor")
_SIGNS = {"le": "<=", "ge": ">=", "lt": "<", "gt": ">", "eq": "="}
#: In the watched code, a text that starts with this stands for an object.
_MARK = "\0watched "


@dataclass(frozen=True)
class Slip:
    """One way to weaken a claim. Equal ones, as the two factors of H * H, are one mutant."""

    kind: MutantKind
    #: As the user wrote them: what is dropped, and the expression around it.
    text: str
    within: str
    file: str
    #: The first and the last line of the expression around it.
    lines: tuple[int, int]
    #: The line and the column of what is dropped.
    start: tuple[int, int] = field(compare=False)
    #: For a hypothesis: how to say it, and its place in the list if it is one of several.
    words: str = ""
    item: int | None = None

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}:{self.start[0]}"


@dataclass(eq=False)
class Site:
    """An operator, a call or a list."""

    #: A name in the module `operator`, "sum" for a list that is written out, or nothing for a call.
    operator: str = ""
    #: Operand -> the slip that drops it. For a call, that applies only if it states a relation.
    drops: dict[int, Slip] = field(default_factory=dict)
    #: What applies if it is a power or a root, and if it calls `assume`.
    power: Slip | None = None
    hypotheses: list[Slip] = field(default_factory=list)


def _is_literal(node: ast.AST) -> bool:
    return not any(isinstance(inner, ast.Name) for inner in ast.walk(node))


def _chain(node: ast.AST) -> MutantKind | None:
    """Whether it is a sum or a product that can be taken apart, as 2 / 3 cannot."""
    if not isinstance(node, ast.BinOp) or _is_literal(node):
        return None
    return _CHAINS.get(_OPERATORS.get(type(node.op), ""))


class _Watcher(ast.NodeTransformer):
    def __init__(self, source: str, filename: str, hooks: object) -> None:
        self.lines, self.filename = source.encode().splitlines(keepends=True), filename
        self.objects: list[object] = [hooks]
        #: For the a + b of a + b + c: the whole sum, and the slips that it has so far.
        self._wholes: dict[ast.AST, tuple[ast.expr | ast.stmt, set[Slip]]] = {}

    def _text(self, node: ast.expr | ast.stmt) -> str:
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"".join(lines)[node.col_offset :].decode()

    def _slip(
        self, kind: MutantKind, node: ast.expr, whole: ast.expr | ast.stmt, **more: Any
    ) -> Slip:
        lines = whole.lineno, whole.end_lineno or whole.lineno
        start = node.lineno, node.col_offset
        return Slip(kind, self._text(node), self._text(whole), self.filename, lines, start, **more)

    def _power(self, node: ast.expr, base: ast.expr, *exponent: ast.expr) -> Slip | None:
        is_fixed = all(map(_is_literal, exponent)) and not _is_literal(base)
        return self._slip("power", node, node) if is_fixed else None

    def _hook(self, name: str, site: Site, *arguments: Any) -> ast.expr:
        self.objects.append(site)
        hook = ast.Attribute(ast.Constant(f"{_MARK}0"), name, ast.Load())
        return ast.Call(hook, [ast.Constant(f"{_MARK}{len(self.objects) - 1}"), *arguments], [])

    def visit(self, node: ast.AST) -> ast.AST:
        # Inside an f-string, Python 3.11 gives no usable positions.
        if isinstance(node, ast.pattern | ast.JoinedStr):
            return node
        watched: ast.AST = super().visit(node)
        return ast.copy_location(watched, node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if type(node.op) not in _OPERATORS or _is_literal(node):
            return self.generic_visit(node)
        site, kind = Site(_OPERATORS[type(node.op)]), _chain(node)
        whole, slips = self._wholes.pop(node, (node, set()))
        for index, operand in enumerate((node.left, node.right)) if kind else ():
            if index == 0 and _chain(operand) == kind:
                self._wholes[operand] = whole, slips
            elif kind and (slip := self._slip(kind, operand, whole)) not in slips:
                slips.add(slip)
                site.drops[index] = slip
        site.power = None if kind else self._power(node, node.left, node.right)
        self.generic_visit(node)
        return self._hook("operate", site, node.left, node.right)

    def visit_List(self, node: ast.List | ast.Tuple) -> ast.AST:
        """Its items are terms if it is summed."""
        is_plain = not any(isinstance(item, ast.Starred) for item in node.elts)
        if not (isinstance(node.ctx, ast.Load) and is_plain and len(node.elts) > 1):
            return self.generic_visit(node)
        slips = [self._slip("term", item, node) for item in node.elts]
        site = Site("sum", {slips.index(slip): slip for slip in slips})
        return self._hook("listing", site, self.generic_visit(node))

    visit_Tuple = visit_List

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        is_watched = isinstance(node.op, ast.USub) and not _is_literal(node)
        self.generic_visit(node)
        return self._hook("operate", Site("neg"), node.operand) if is_watched else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        name = _OPERATORS.get(type(node.op), "")
        if name not in _CHAINS or not isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        site = Site(name, {1: self._slip(_CHAINS[name], node.value, node)})
        self.generic_visit(node)
        current = ast.Name(node.target.id, ast.Load())
        return ast.Assign([node.target], self._hook("update", site, current, node.value))

    def _in_words(self, hypothesis: ast.expr) -> str:
        """ "lam >= 1" for tc.ge(lam, 1)."""
        if isinstance(hypothesis, ast.Call) and len(hypothesis.args) == 2:
            sign = _SIGNS.get(self._text(hypothesis.func).rpartition(".")[2])
            if sign:
                return f" {sign} ".join(map(self._text, hypothesis.args))
        return self._text(hypothesis)

    def _hypotheses(self, call: ast.Call) -> list[Slip]:
        """Each item of a list that is written out, or else the whole call."""
        [given] = [*call.args, *(keyword.value for keyword in call.keywords)]
        items = given.elts if isinstance(given, ast.List | ast.Tuple) else []
        if len(items) < 2 or any(isinstance(item, ast.Starred) for item in items):
            return [self._slip("hypothesis", call, call, words=self._in_words(given))]
        return [
            self._slip("hypothesis", item, call, words=self._in_words(item), item=number)
            for number, item in enumerate(items)
        ]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        site = Site(power=self._power(node, *node.args) if node.args else None)
        if len(node.args) + len(node.keywords) == 1:
            site.hypotheses = self._hypotheses(node)
        elif len(node.args) == 2 and isinstance(node.args[1], ast.Name):
            site.drops[1] = self._slip("factor", node.args[1], node)
        self.generic_visit(node)
        node.func = self._hook("callee", site, node.func)
        return node


def _with_objects(code: CodeType, objects: list[object]) -> CodeType:
    """Constants carry the hooks, so that the user's namespace stays as it is."""

    def placed(constant: object) -> object:
        if isinstance(constant, str) and constant.startswith(_MARK):
            return objects[int(constant.removeprefix(_MARK))]
        return _with_objects(constant, objects) if isinstance(constant, CodeType) else constant

    return code.replace(co_consts=tuple(map(placed, code.co_consts)))


@lru_cache(maxsize=128)
def watched_codes(source: str, filename: str, hooks: object) -> list[CodeType]:
    """Every function of a file, compiled to call the hooks at each site."""
    watcher = _Watcher(source, filename, hooks)
    tree = watcher.visit(ast.parse(source, filename))
    assert isinstance(tree, ast.Module)
    code = compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True)
    return list(nested_code(_with_objects(code, watcher.objects)))
