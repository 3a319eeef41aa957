"""A script with the modules and the data that it needs, and how it is written into a folder."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import scopes
import trees

MAIN = "__main__"
SCRIPT = "failing.py"
# run/python/_lastgood_runner.py lets such a script await outside a function.
NOTEBOOK_OPENING = "# Converted from a notebook by lastgood.\n# %% cell 1\n"

# For a failure that is a warning, which something like pytest's filterwarnings made an error.
RAISE_WARNINGS = "import warnings\nwarnings.simplefilter('error')"

# What each part costs a reader, in statements.
COST_OF_MODULE = 4
COST_OF_DEFINITION = 4
COST_OF_BLOCK = 3
COST_OF_FILE = 3

Size = tuple[int, int, int]  # that cost, the bytes of data, and the characters of code


@dataclass
class Program:
    modules: dict[str, ast.Module]  # by their dotted names; all their imports are absolute
    data: dict[str, Path | bytes] = field(default_factory=dict)  # a file of the user's, or its rest
    last_number: int = 0

    @property
    def main(self) -> ast.Module:
        return self.modules[MAIN]

    def statements(self) -> Iterator[ast.stmt]:
        for module in self.modules.values():
            yield from trees.statements(module)

    def changed(self, changes: trees.Changes) -> Program:
        modules = {name: trees.rewrite(module, changes) for name, module in self.modules.items()}
        return replace(self, modules=modules).tidied()

    def with_main(self, main: ast.Module) -> Program:
        return replace(self, modules={**self.modules, MAIN: main}).changed({})

    def tidied(self) -> Program:
        """Mend the trees in place, number their new nodes, and drop what nothing imports."""
        seen = {0}
        self.modules = {name: self.modules[name] for name in self.find_reachable()}
        for module in self.modules.values():
            trees.mend(module)
            for node in ast.walk(module):
                if isinstance(node, (ast.stmt, ast.expr, ast.keyword, ast.alias)):
                    if trees.number_of(node) in seen:
                        self.last_number += 1
                        node.lineno = self.last_number
                    seen.add(node.lineno)
        return self

    def find_reachable(self) -> list[str]:
        reached = [MAIN]
        for name in reached:
            for each in list_imports(self.modules[name]):
                if each in self.modules and each not in reached:
                    reached.append(each)
        return reached

    def size(self) -> Size:
        cost = COST_OF_MODULE * len(self.modules) + COST_OF_FILE * len(self.data)
        for statement in self.statements():
            if isinstance(statement, trees.DEFINITIONS):
                cost += COST_OF_DEFINITION
            else:
                cost += COST_OF_BLOCK if trees.is_compound(statement) else 1
        data = sum(
            each.stat().st_size if isinstance(each, Path) else len(each)
            for each in self.data.values()
        )
        return cost, data, sum(len(ast.unparse(module)) for module in self.modules.values())

    def scale(self) -> int:
        """It falls each time the program halves, and a bold edit is then worth another try."""
        return self.size()[0].bit_length()

    def find_missing(self) -> set[str]:
        """Give the names that are used and never bound, in a module or in one that it imports."""
        missing = set()
        for module in self.modules.values():
            missing |= scopes.find_unbound(module)
        offered = {
            name: {use.name for use in scopes.find_uses(module) if use.owner is module}
            for name, module in self.modules.items()
        }
        for statement in self.statements():
            if isinstance(statement, ast.ImportFrom) and statement.module in offered:
                missing |= {each.name for each in statement.names} - offered[statement.module]
        return missing


def list_imports(node: ast.AST) -> Iterator[str]:
    """Give each dotted name that may be a module which it imports, packages first."""
    for each in ast.walk(node):
        if isinstance(each, trees.IMPORTS):
            package = [each.module or ""] if isinstance(each, ast.ImportFrom) else []
            for alias in each.names:
                parts = ".".join([*package, alias.name]).split(".")
                yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def add_opening(module: ast.Module, source: str) -> ast.Module:
    """Put code at the top, in place of any statement there that says the same."""
    future = [each for each in module.body if getattr(each, "module", "") == "__future__"]
    opening = future + trees.parse(source)
    said = {ast.unparse(each) for each in opening}
    rest = [
        each
        for each in module.body
        if not isinstance(each, trees.IMPORTS) or ast.unparse(each) not in said
    ]
    return trees.altered(module, body=opening + rest)


def to_text(module: ast.Module) -> str:
    """Write it with the empty lines that people leave around imports and definitions."""
    text = ""
    for above, statement in zip([None, *module.body], module.body):
        ends_imports = isinstance(above, trees.IMPORTS) and not isinstance(statement, trees.IMPORTS)
        defines = isinstance(above, trees.DEFINITIONS) or isinstance(statement, trees.DEFINITIONS)
        text += "\n" * (above is not None and (ends_imports or defines))
        text += ast.unparse(statement) + "\n"
    return text


def awaits(module: ast.Module) -> bool:
    """Whether it awaits outside any function. Raises SyntaxError if it is no Python at all."""
    code = compile(to_text(module), SCRIPT, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    return bool(code.co_flags & inspect.CO_COROUTINE)


def count_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())


@dataclass
class Listing:
    """A program as it is written out."""

    texts: dict[str, str]  # by path
    # By path, the number of the statement that each line belongs to.
    statements: dict[str, dict[int, int]]
    data: dict[str, Path | bytes]

    def count_lines(self) -> int:
        return sum(count_lines(text) for text in self.texts.values())

    def write(self, folder: Path) -> None:
        """Data that is as the user has it is only linked, since it may be large."""
        contents = {path: text.encode() for path, text in self.texts.items()}
        for name, content in {**self.data, **contents}.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(content)


def path_of(program: Program, name: str) -> str:
    if name == MAIN:
        return SCRIPT
    is_package = any(other.startswith(f"{name}.") for other in program.modules)
    return name.replace(".", "/") + ("/__init__.py" if is_package else ".py")


def enter_folder(program: Program) -> ast.Module:
    """A case starts in an empty folder, so one with data goes to its own, after its imports."""
    if not program.data:
        return program.main
    main = add_opening(program.main, "import os")
    imports = [
        isinstance(each, trees.IMPORTS) and not set(list_imports(each)) & set(program.modules)
        for each in main.body
    ]
    place = [*imports, False].index(False)
    main.body[place:place] = trees.parse("os.chdir(os.path.dirname(os.path.abspath(__file__)))")
    return main


def list_program(program: Program, opening: str = "") -> Listing:
    listing = Listing({}, {}, program.data)
    for name, module in program.modules.items():
        if name == MAIN:
            module = add_opening(enter_folder(program), opening)
        path = path_of(program, name)
        text = listing.texts[path] = NOTEBOOK_OPENING * awaits(module) + to_text(module)
        lines = listing.statements[path] = {}
        for own, placed in zip(trees.statements(module), trees.statements(ast.parse(text))):
            first = min(each.lineno for each in [placed, *getattr(placed, "decorator_list", [])])
            last = placed.end_lineno or placed.lineno
            lines.update(dict.fromkeys(range(first, last + 1), trees.number_of(own)))
    return listing
