"""Rewrite a syntax tree so that its arithmetic goes through the exact runtime."""

import ast
from pathlib import Path

#: The global name under which recompiled code finds the runtime. It also marks such code.
RUNTIME = "__exact__"
_LIBRARY = Path(__file__).parents[2]

_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
}


def _runtime(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(RUNTIME, ast.Load()), name, ast.Load())


def _hook(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(_runtime(name), list(arguments), [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, filename: str) -> None:
        self.lines = source.encode().splitlines()
        self.is_library = Path(filename).is_relative_to(_LIBRARY)

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.pattern):
            return node
        rewritten: ast.AST = super().visit(node)
        return ast.copy_location(rewritten, node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, float | complex):
            return node
        text = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
        return _hook("literal", ast.Constant(text), ast.Constant(node.value))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if type(node.op) not in _OPERATORS:
            return node
        return _hook("operate", ast.Constant(_OPERATORS[type(node.op)]), node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if type(node.op) not in _OPERATORS:
            return node
        name, target = ast.Constant(_OPERATORS[type(node.op)]), node.target
        if isinstance(target, ast.Name):
            current = ast.Name(target.id, ast.Load())
            return ast.Assign([target], _hook("update", name, current, node.value))
        if isinstance(target, ast.Attribute):
            field = ast.Constant(target.attr)
            return ast.Expr(_hook("update_attribute", name, target.value, field, node.value))
        index = ast.Subscript(_runtime("index"), target.slice, ast.Load())
        return ast.Expr(_hook("update_item", name, target.value, index, node.value))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        # Python mangles private names as it compiles, so those cannot be looked up by text.
        if not isinstance(node.ctx, ast.Load) or node.attr.startswith("__"):
            return node
        # The library looks at a dtype to tell which arithmetic it is in.
        if node.attr == "dtype" and not self.is_library:
            return _hook("dtype_in_floats", node.value)
        return _hook("attribute", node.value, ast.Constant(node.attr))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _hook("storing", node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = _hook("resolve", node.func)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> ast.AST:
        self.generic_visit(node)
        node.decorator_list = [
            ast.copy_location(_hook("resolve", decorator), decorator)
            for decorator in node.decorator_list
        ]
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self.visit_FunctionDef(node)
        node.body.append(
            ast.Assign([ast.Name(RUNTIME, ast.Store())], ast.Name(RUNTIME, ast.Load()))
        )
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_hook("before_handler")))
        return node


def rewrite(source: str, filename: str) -> ast.Module:
    """The module's tree, rewritten, with every line number as it was."""
    tree = _Rewriter(source, filename).visit(ast.parse(source, filename))
    assert isinstance(tree, ast.Module)
    return ast.fix_missing_locations(tree)
