"""Give the programs that may stand for what was bisected, the likeliest first."""

from __future__ import annotations

import ast
import re
from pathlib import Path

import suites
import trees
from gathering import Gatherer
from parsing import Refusal
from program import Program, add_opening


def read_script(gatherer: Gatherer, path: Path, source: str | None = None) -> ast.Module:
    gatherer.roots.insert(0, path.parent)
    return gatherer.read(path, "", source)


def read_module(gatherer: Gatherer, name: str) -> ast.Module:
    path = gatherer.find_module(f"{name}.__main__") or gatherer.find_module(name)
    if not path or path.is_dir():
        raise Refusal(
            f"the module {name} is not the project's own, so there is no script to reduce"
        )
    return gatherer.read(path, name if path.stem == "__main__" else name.rpartition(".")[0])


def read_command(gatherer: Gatherer, command: list[str]) -> ast.Module:
    """Of `python SCRIPT`, `python -m MODULE`, `python -c CODE` or a SCRIPT that runs by itself."""
    is_python = re.fullmatch(r"python[\d.]*", Path(command[0]).name)
    words = command[1:] if is_python else command
    while words and re.fullmatch(r"-[uBOIEs]+", words[0]):
        words = words[1:]
    if is_python and words[1:] and words[0] == "-m":
        main, words = read_module(gatherer, words[1]), words[1:]
    elif is_python and words[1:] and words[0] == "-c":
        main, words = read_script(gatherer, gatherer.directory / "-c", words[1]), words[1:]
    elif words and words[0].endswith(".py"):
        main = read_script(gatherer, gatherer.directory / words[0])
    else:
        raise Refusal(
            "only a script, a notebook, `python SCRIPT`, `python -m MODULE` or a pytest test can "
            "be reduced; bisect the one that the command runs"
        )
    arguments = []
    for word in words[1:]:
        option, equals, value = word.rpartition("=")
        arguments.append(option + equals + gatherer.take_along(value))
    return add_opening(main, f"import sys\nsys.argv[1:] = {arguments!r}") if arguments else main


def without_annotations(program: Program) -> Program:
    """Those of functions. A class may be made from its own."""
    plain = program.changed({})
    for node in (node for module in plain.modules.values() for node in ast.walk(module)):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, trees.FUNCTIONS):
            node.returns = None
    return plain


def with_folders(program: Program, folders: set[str]) -> Program:
    lines = [f"os.makedirs({each!r}, exist_ok=True)" for each in sorted(folders)]
    main = add_opening(program.main, "\n".join(["import os", *lines] if lines else []))
    return program.with_main(main)


def list_starts(gatherer: Gatherer) -> list[Program]:
    order = gatherer.order
    if order.test:
        mains = suites.list_scripts(gatherer, order.test)
    elif order.script:
        mains = [read_script(gatherer, Path(order.script), order.source)]
    else:
        mains = [read_command(gatherer, order.command)]
    programs = [gatherer.finish(trees.rewrite(main, {})) for main in mains]
    # Few need their annotations or empty folders, and those would cost runs to take out again.
    faithful = [with_folders(each, gatherer.own_folders) for each in (programs[0], programs[-1])]
    return [*map(without_annotations, programs), *faithful]
