"""Read a script, a module or a converted notebook as a syntax tree."""

from __future__ import annotations

import ast
import re
import tokenize
from collections.abc import Iterator
from pathlib import Path

import trees

CELL_MARK = r"(?m)^# %% cell \d+( raises-exception)?\n"
NOTEBOOK_HEADER = "# Converted from a notebook by lastgood."


class Refusal(Exception):
    """What was bisected cannot be reduced. The text is for the user."""


def parse_file(path: Path, source: str | None = None) -> ast.Module:
    try:
        if source is None:
            with tokenize.open(path) as file:
                source = file.read()
        return ast.Module(trees.parse(source), [])
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(f"{path} cannot be read as Python: {error}") from None


def installs(statement: ast.stmt) -> bool:
    words = {word for text in trees.texts(statement) for word in text.split()}
    return {"pip", "install"} <= words and not trees.is_compound(statement)


def parse_notebook(path: Path, source: str) -> ast.Module:
    """Do in plain Python what run/python/_lastgood_notebook.py does for cells."""
    opening, *parts = re.split(CELL_MARK, source)
    module = parse_file(path, opening)
    for may_raise, text in zip(parts[::2], parts[1::2]):
        body = parse_file(path, text).body
        last = body[-1] if body and not text.rstrip().endswith(";") else None
        if isinstance(last, ast.Expr) and not ast.unparse(last).startswith(("print(", "_magic_")):
            last.value = ast.Call(ast.Name("repr", ast.Load()), [last.value], [])
        guard = trees.altered(trees.parse("try: pass\nexcept Exception: pass")[0], body=body)
        module.body += [guard] if may_raise else body
    for node in (module, *trees.statements(module)):
        for block in trees.blocks(node):
            block[:] = [each for each in block if not installs(each)]
    return module


def take_written_modules(module: ast.Module) -> Iterator[tuple[str, ast.Module]]:
    """Take out the cells that write a module with %%writefile."""
    for statement in list(module.body):
        words = list(trees.texts(statement))
        if ast.unparse(statement).startswith("_magic_writefile(") and len(words) == 2:
            name = re.fullmatch(r"\s*(\w+)\.py\s*", words[0])
            if name:
                module.body.remove(statement)
                yield name[1], parse_file(Path(words[0]), words[1])
