"""Put a program's modules into its script, so that it is one file."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

import scopes
import trees
from program import MAIN, Program, add_opening, list_imports

# A module, and one of its names; or None for the module itself.
Target = tuple[str, "str | None"]


class CannotMerge(Exception):
    pass


class Merger:
    """Works on a copy of the program."""

    def __init__(self, program: Program) -> None:
        self.modules = program.changed({}).modules
        self.uses = {name: scopes.find_uses(module) for name, module in self.modules.items()}
        # What each name stands for that was imported from these modules, by its scope.
        self.imported: dict[tuple[int, str], Target] = {}
        self.stars: dict[str, list[str]] = {name: [] for name in self.modules}
        self.names: dict[Target, str] = {}
        self.body: list[ast.stmt] = []
        self.done: set[str] = set()
        for name, uses in self.uses.items():
            for use in uses:
                if isinstance(use.node, ast.alias):
                    self.note_import(name, use, use.node)
        self.choose_names()

    def is_own(self, statement: ast.stmt, alias: ast.alias) -> bool:
        return getattr(statement, "module", alias.name) in self.modules

    def note_import(self, importer: str, use: scopes.Use, alias: ast.alias) -> None:
        source = getattr(use.statement, "module", None)
        if not self.is_own(use.statement, alias):
            return
        if source and alias.name == "*":
            self.stars[importer].append(source)
        elif source:
            self.imported[id(use.owner), use.name] = (source, alias.name)
        else:
            self.imported[id(use.owner), use.name] = (
                alias.name if alias.asname else use.name,
                None,
            )

    def choose_names(self) -> None:
        """A name stays unless another module has it for something else."""
        meanings: dict[str, object] = {
            use.name: "built in"
            for uses in self.uses.values()
            for use in uses
            if not use.owner and use.name in scopes.ALWAYS_THERE
        }
        for module, uses in self.uses.items():
            for use in uses:
                is_global = use.binds and use.owner is self.modules[module]
                if not is_global or (id(use.owner), use.name) in self.imported:
                    continue
                meaning: object = module
                if isinstance(use.node, ast.alias):
                    meaning = getattr(use.statement, "module", ""), use.node.name.partition(".")[0]
                    meaning = (meaning, use.node.asname and use.node.name)
                name = self.names.get((module, use.name), use.name)
                while (module, use.name) not in self.names:
                    if meanings.setdefault(name, meaning) == meaning:
                        self.names[module, use.name] = name
                    name = f"{module.rpartition('.')[2]}_{name}"

    def resolve(self, target: Target, visited: frozenset[Target] = frozenset()) -> Target | None:
        module, name = target
        if name is None or target in self.names:
            return target
        further = [(each, name) for each in self.stars[module]]
        key = (id(self.modules[module]), name)
        for each in [self.imported[key]] if key in self.imported else further:
            found = None if each in visited else self.resolve(each, visited | {target})
            if found:
                return found
        return (f"{module}.{name}", None) if f"{module}.{name}" in self.modules else None

    def find_meaning(self, module: str, use: scopes.Use) -> Target | None:
        if (id(use.owner), use.name) in self.imported:
            return self.resolve(self.imported[id(use.owner), use.name])
        if use.owner is None or use.owner is self.modules[module]:
            return self.resolve((module, use.name))
        return None

    def rename_in(self, module: str) -> trees.Changes:
        """Rename in place, and give what takes the place of imports and of `module.name`."""
        tree = self.modules[module]
        attributes = {
            id(node.value): node for node in ast.walk(tree) if isinstance(node, ast.Attribute)
        }
        changes: dict[int, ast.AST | list[ast.AST]] = {}
        for use in self.uses[module]:
            node, target = use.node, self.find_meaning(module, use)
            if isinstance(node, ast.alias) and self.is_own(use.statement, node):
                changes[node.lineno] = []
            elif use.name == "__name__" and module != MAIN:
                changes[trees.number_of(node)] = ast.Constant(module)
            elif target and target[1] is not None:
                scopes.rename(node, self.names[target])
            elif target:
                while target and target[1] is None and id(node) in attributes:
                    node = attributes[id(node)]
                    target = self.resolve((target[0], node.attr))
                if not target or target[1] is None:
                    raise CannotMerge("a module is used as a value")
                changes[trees.number_of(node)] = ast.Name(self.names[target], vars(node)["ctx"])
        for node in ast.walk(tree):
            if isinstance(node, ast.Global):
                node.names = [self.names.get((module, name), name) for name in node.names]
        return changes

    def list_needs(self, statement: ast.stmt) -> Iterator[str]:
        return (name for name in list_imports(statement) if name in self.modules)

    def add(self, module: str) -> None:
        """Add its statements in the order in which they run. An import in a function can wait."""
        if module in self.done:
            return
        self.done.add(module)
        changes = self.rename_in(module)
        later: list[str] = []
        for statement in self.modules[module].body:
            if isinstance(statement, trees.DEFINITIONS) and module != MAIN:
                later += self.list_needs(statement)
            else:
                for name in self.list_needs(statement):
                    self.add(name)
            self.body.append(trees.rewrite(statement, changes))
        for name in later:
            self.add(name)


def gather_imports(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """An import also moves above the definitions before it, where a reader looks for it."""
    seen = set()
    waiting: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, trees.DEFINITIONS):
            waiting.append(statement)
        elif not isinstance(statement, trees.IMPORTS):
            yield from (*waiting, statement)
            waiting = []
        elif ast.unparse(statement) not in seen:
            seen.add(ast.unparse(statement))
            yield statement
    yield from waiting


def merge_modules(program: Program) -> Program | None:
    merger = Merger(program)
    try:
        merger.add(MAIN)
    except CannotMerge:
        return None
    module = add_opening(ast.Module(list(gather_imports(merger.body)), []), "")
    return replace(program, modules={MAIN: module}).tidied()
