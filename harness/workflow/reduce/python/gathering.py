"""Make a program of what was bisected: its script, the project's modules, and its data."""

from __future__ import annotations

import ast
import contextlib
import glob
import importlib.util
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parsing import (
    CELL_MARK,
    NOTEBOOK_HEADER,
    Refusal,
    parse_file,
    parse_notebook,
    take_written_modules,
)
from program import MAIN, RAISE_WARNINGS, Program, add_opening, count_lines, list_imports

MOST_FILES = 500
LONGEST_NAME = 255
# What a case's folder has for itself.
RESERVED = r"case\.json|failing\.py|working\.py|envs/[^/]*\.json"


@dataclass
class Order:
    """As workflow/reduce/original.c writes it. Its paths are absolute."""

    directory: str  # where the case ran
    script: str | None
    source: str | None  # the script's Python
    command: list[str]
    test: str | None
    roots: list[str]  # where else the project's modules may be
    opened: list[str]  # the files that its runs read
    outputs: list[str]  # and those that they wrote
    failure: str  # its signature


def find_nearest_folder(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.path.isdir(each))


def find_import_root(path: Path) -> Path:
    """Give the folder above the packages that a module is in."""
    return next(each for each in path.parents if not (each / "__init__.py").exists())


def is_collected(order: Order, path: Path) -> bool:
    """pytest opens these whichever test fails."""
    return bool(order.test and re.fullmatch(r"(conftest|test_.*|.*_test)\.py", path.name))


class Gatherer:
    def __init__(self, order: Order) -> None:
        self.order = order
        self.directory = Path(order.directory)
        self.roots = [Path(each) for each in order.roots]
        self.modules: dict[str, ast.Module] = {}
        self.sources: set[Path] = set()
        self.data: dict[str, Path | bytes] = {}
        self.folders: set[str] = set()  # elsewhere, in which the code may write
        self.own_folders: set[str] = set()  # in the project, which it may expect to be there
        self.opened = {each for each in order.opened if not is_collected(order, Path(each))}
        self.lines = 0

    def find_module(self, name: str) -> Path | None:
        """Give its file, or its folder if it is a package without an __init__.py."""
        stems = [root.joinpath(*name.split(".")) for root in self.roots]
        files = [path for stem in stems for path in (stem / "__init__.py", Path(f"{stem}.py"))]
        found = next((path for path in files if path.is_file()), None)
        return found or next((stem for stem in stems if any(stem.glob("*.py"))), None)

    def read(self, path: Path, package: str, source: str | None = None) -> ast.Module:
        is_notebook = source is not None and source.startswith(NOTEBOOK_HEADER)
        module = parse_notebook(path, source or "") if is_notebook else parse_file(path, source)
        if source is None:
            source = path.read_text(encoding="latin-1")
        self.lines += count_lines("".join(re.split(CELL_MARK, source)[2 * is_notebook :: 2]))
        self.sources.add(path)
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom) and node.level and package:
                relative = "." * node.level + (node.module or "")
                with contextlib.suppress(ImportError):  # It leads above the top package.
                    node.module, node.level = importlib.util.resolve_name(relative, package), 0
        self.modules.update(take_written_modules(module))
        Relocator(self, path).visit(module)
        return module

    def add_imports(self, module: ast.Module) -> None:
        names = list(dict.fromkeys(list_imports(module)))
        for name in names:
            path = None if name in self.modules or "*" in name else self.find_module(name)
            # A bare folder may only share its name with something that is installed.
            if path and path.is_dir():
                is_used = any(
                    each.startswith(f"{name}.") and self.find_module(each) for each in names
                )
                if is_used:
                    self.modules[name] = ast.Module([], [])
            elif path:
                self.add_module(name, path)

    def add_module(self, name: str, path: Path) -> None:
        package = name if path.name == "__init__.py" else name.rpartition(".")[0]
        try:
            self.modules[name] = self.read(path, package)
        except Refusal:
            return  # No run that passed can have imported it.
        self.add_imports(self.modules[name])

    def add_roots(self) -> None:
        """A module that was opened and that no import explains was found through sys.path."""
        for path in map(Path, sorted(self.opened)):
            if path.suffix == ".py" and path not in self.sources:
                root = find_import_root(path)
                self.roots += [root] * (root not in self.roots)

    def add_file(self, path: Path, name: str) -> None:
        is_input = str(path) not in self.order.outputs and path not in self.sources
        is_opened = str(path) in self.opened
        if not is_input or not os.path.isfile(path):
            return
        if not re.fullmatch(RESERVED, name):
            if is_opened or len(self.data) < MOST_FILES:
                self.data[name] = path.resolve()
        elif is_opened:
            raise Refusal(f"{path} has a name that a case needs for itself; rename it")

    def take_along(self, text: str) -> str:
        """Add what a text in the code may name, and give the text that then names it."""
        if len(text) > LONGEST_NAME or not re.search(r"\w", text) or re.search(r"[\0\n]", text):
            return text
        path = Path(os.path.normpath(self.directory / os.path.expanduser(text)))
        if path.is_relative_to(self.directory):
            name = str(path.relative_to(self.directory))
            self.add_matches(path, name)
            self.note_own_folder(path)
            return name + "/" * text.endswith("/") if os.path.isabs(text) else text
        opened = [Path(each) for each in self.order.opened if Path(each).is_relative_to(path)]
        if not opened or self.directory.is_relative_to(path):
            self.note_folder(path)
            return text
        name = f"data/{path.name}"
        for each in opened:
            self.add_file(each, os.path.normpath(Path(name, each.relative_to(path))))
        return name + "/" * text.endswith("/")

    def add_matches(self, path: Path, name: str) -> None:
        """Compiled code reads files unseen, so these are taken by their names."""
        if name == "." or name.startswith("."):
            return
        matches = [path, *map(Path, glob.glob(str(path)))] if "/" in name or "." in name else [path]
        for match in matches:
            files = sorted(match.rglob("*")) if os.path.isdir(match) else [match]
            for each in (file for file in files if file.suffix not in (".py", ".pyc")):
                self.add_file(each, str(each.relative_to(self.directory)))

    def note_own_folder(self, path: Path) -> None:
        folder = find_nearest_folder(path)
        if folder != self.directory and folder.is_relative_to(self.directory):
            self.own_folders.add(str(folder.relative_to(self.directory)))

    def note_folder(self, path: Path) -> None:
        folder = find_nearest_folder(path)
        is_systems = folder.parts[1:2] in [(), ("proc",), ("sys",), ("dev",), ("run",)]
        if not is_systems and os.access(folder, os.W_OK):
            self.folders.add(str(folder))

    def finish(self, main: ast.Module) -> Program:
        for module in (main, *list(self.modules.values())):
            self.add_imports(module)
        self.add_roots()
        for module in (main, *list(self.modules.values())):
            self.add_imports(module)
        for output in self.order.outputs:
            self.note_own_folder(Path(output).parent)
        for path in map(Path, sorted(self.opened)):
            # A module that no import names may be loaded by its name in a text.
            if path.is_relative_to(self.directory):
                self.add_file(path, str(path.relative_to(self.directory)))
        if self.order.failure.partition(":")[0].endswith("Warning"):
            main = add_opening(main, RAISE_WARNINGS)
        modules = {MAIN: main, **self.modules}
        return Program(modules, dict(self.data)).changed({})


class Relocator(ast.NodeTransformer):
    """Makes the paths in a module hold in a case's folder, which stands for where it ran."""

    def __init__(self, gatherer: Gatherer, path: Path) -> None:
        self.gatherer = gatherer
        self.path = os.path.relpath(path, gatherer.directory)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name) and node.id == "__file__" and isinstance(node.ctx, ast.Load):
            self.gatherer.note_own_folder(self.gatherer.directory / self.path)
            return ast.Constant(os.path.join(".", self.path))
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return ast.Constant(self.gatherer.take_along(node.value))
        return self.generic_visit(node)
