"""What can be read off a claim's stored source, without running it."""

import ast

#: A longer expression would not be read in a review.
_LONGEST = 120


def _functions(source: str) -> list[ast.FunctionDef]:
    try:
        return [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _statements(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def bodies(source: str) -> str:
    """The statements of a claim's function and of its helpers, without names and docstrings."""
    return "\n".join(ast.unparse(s) for each in _functions(source) for s in _statements(each))


def only_expression(source: str) -> str:
    """What the claim returns, if that is short and is all of the claim."""
    match [_statements(function) for function in _functions(source)]:
        case [[ast.Return(value=ast.expr() as value)]] if len(ast.unparse(value)) <= _LONGEST:
            return ast.unparse(value)
    return ""
