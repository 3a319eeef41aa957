"""Run the script that was made of a notebook as a kernel would: a cell at a time."""

from __future__ import annotations

import ast
import linecache
import os
import re
import sys
import traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, TracebackType

CELL_MARK = r"(?m)^# %% cell (\d+)( raises-exception)?\n"
ALLOW_AWAIT = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
COROUTINE = 0x80


def compile_cell(text: str, name: str) -> Iterator[CodeType]:
    """A last expression is shown, since a lazy array is only computed then."""
    flags = ALLOW_AWAIT | ast.PyCF_ONLY_AST
    module = compile(text, name, "exec", flags, dont_inherit=True)
    shows = module.body and isinstance(module.body[-1], ast.Expr) and text.rstrip()[-1] != ";"
    last = [module.body.pop()] if shows else []
    yield compile(module, name, "exec", ALLOW_AWAIT, dont_inherit=True)
    if last:
        yield compile(ast.Interactive(last), name, "single", ALLOW_AWAIT, dont_inherit=True)


def run(source: str, path: str, namespace: dict[str, object], is_notebook: bool) -> None:
    """`path` is the notebook, or else a file that holds `source`."""
    os.environ.setdefault("MPLBACKEND", "Agg")
    # For a pip that starts from Python or from a script, where it could not be taken out.
    os.environ["PIP_DRY_RUN"] = "1"
    opening, *parts = re.split(CELL_MARK, source.replace("\r\n", "\n"))
    exec(
        compile(opening, "<magics>" if is_notebook else path, "exec", dont_inherit=True),
        namespace,
    )
    lines_above = opening.count("\n")
    loop = None

    for number, may_raise, text in zip(parts[::3], parts[1::3], parts[2::3]):
        if is_notebook:
            name, placed = f"{path}, cell {number}", text
            linecache.cache[name] = (len(text), None, text.splitlines(True), name)
        else:
            name, placed = path, "\n" * (lines_above + 1) + text
            lines_above = placed.count("\n")
        try:
            for code in compile_cell(placed, name):
                result = eval(code, namespace)
                if code.co_flags & COROUTINE:
                    loop = loop or __import__("asyncio").new_event_loop()
                    loop.run_until_complete(result)
        except Exception as error:
            if not may_raise:
                raise
            print(f"cell {number} raised {error!r}, as its tag allows", file=sys.stderr)


def show_exception(
    kind: type[BaseException], error: BaseException, stack: TracebackType | None
) -> None:
    """Before Python 3.13, the interpreter's own traceback shows only lines that are in files."""
    while stack and stack.tb_frame.f_globals is globals():
        stack = stack.tb_next
    traceback.print_exception(kind, error, stack)
