"""The text of a claim, as a report prints it for a reader to hold against the paper."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

#: Helpers are left out once they would take the text past this many lines.
_MOST_LINES = 60


def _text(function: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function)).rstrip()
    except (OSError, TypeError):
        return ""


def _without_docstring(text: str) -> str:
    """The docstring is printed as prose just above."""
    try:
        definition = ast.parse(text).body[0]
    except (SyntaxError, IndexError):  # A lambda comes with the rest of its line.
        return text
    if not (isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition)):
        return text
    lines, docstring = text.split("\n"), definition.body[0]
    return "\n".join(lines[: docstring.lineno - 1] + lines[docstring.end_lineno :])


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _helpers(function: FunctionType) -> Iterator[FunctionType]:
    """The functions that a factory handed to it, then those of its own file that it calls."""
    handed = [cell.cell_contents for cell in function.__closure__ or ()]
    named = [function.__globals__.get(name) for name in _names(function.__code__)]
    yield from (x for x in handed if isinstance(x, FunctionType))
    yield from (
        x for x in named if isinstance(x, FunctionType) and x.__globals__ is function.__globals__
    )


def source_with_helpers(function: Any) -> str:
    """The function's source, followed by that of the helpers that hold its mathematics."""
    texts = [_without_docstring(_text(function))]
    if isinstance(function, FunctionType):
        for text in map(_text, _helpers(function)):
            if text not in texts and "\n".join([*texts, text]).count("\n") < _MOST_LINES:
                texts.append(text)
    return "\n\n\n".join(filter(None, texts))
