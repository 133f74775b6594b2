"""Without an encoding, Python reads and writes text in the locale's, such as cp1252 on Windows."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]


def uses_the_locale(call):
    function = ast.unparse(call.func)
    name = function.rpartition(".")[2]
    keywords = {keyword.arg for keyword in call.keywords}
    if "encoding" in keywords or function in ("os.open", "gzip.open"):
        return False
    if name in ("open", "fdopen"):
        modes = [node.value for node in ast.walk(call) if isinstance(node, ast.Constant)]
        return not any(mode in ("rb", "wb", "ab", "xb", "r+b", "w+b") for mode in modes)
    return (name, len(call.args)) in (("read_text", 0), ("write_text", 1))


def test_every_text_file_has_its_encoding_named():
    files = [*ROOT.glob("theorycheck/**/*.py"), *ROOT.glob("properties/**/*.py")]
    assert files
    assert [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and uses_the_locale(node)
    ] == []
