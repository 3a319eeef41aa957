"""Say what a case still takes from this machine, or should not be handed on with."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

import trees
from program import Program

BYTES_LOOKED_AT = 1 << 16
READS_VARIABLE = r"""(?:environ\[|environ\.get\(|getenv\()'(\w+)'(\] =)?"""
SETS_SECRET = rb"""(?i)(token|secret|password|passwd|api_?key)['"]? *[=:] *['"]?[^\s'"]{6}"""
PATH = r"""(?<![\w./:])(?:~|/[\w.-]+)/[^\s'",]+"""


def list_variables(code: str) -> list[str]:
    uses = re.findall(READS_VARIABLE, code)
    assigned = {name for name, assigns in uses if assigns}
    return sorted({name for name, _ in uses if name in os.environ} - assigned)


def list_paths(text: str) -> list[str]:
    paths = dict.fromkeys(re.findall(PATH, text))
    return [each for each in paths if os.path.isfile(os.path.expanduser(each))]


def read_start(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return content[:BYTES_LOOKED_AT]
    with content.open("rb") as file:
        return file.read(BYTES_LOOKED_AT)


def list_cautions(program: Program) -> Iterator[str]:
    code = "".join(map(ast.unparse, program.modules.values()))
    texts = [text for module in program.modules.values() for text in trees.texts(module)]
    for name in list_variables(code):
        yield f"the case reads ${name}, so a replay elsewhere needs that too"
    for path in list_paths("\n".join(texts))[:1]:
        yield f"the case names {path}, which a replay elsewhere will lack"
    if "~" in texts or ".home()" in code:
        yield "the case uses your home folder, so it may not replay elsewhere"
    for name, content in program.data.items():
        start = read_start(content)
        for path in list_paths(os.fsdecode(start))[:1]:
            yield f"{name} names {path}, which a replay elsewhere will lack"
        if re.search(SETS_SECRET, start):
            yield f"{name} seems to hold a secret; take it out before you share it"
