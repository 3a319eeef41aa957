"""What runs have shown of a program: where it fails, what ran, and with which values."""

from __future__ import annotations

import ast
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import scopes
import trees
from program import Listing, Program, list_program, path_of

PROBE = "_lastgood_probe"


@dataclass
class Facts:
    """Each is about the numbers of nodes."""

    failing: list[int] = field(default_factory=list)  # the statements on the stack, innermost first
    message: str = ""  # of the failure
    unreached: set[int] = field(default_factory=set)  # on the failing side
    idle: set[int] = field(default_factory=set)  # on both
    values: dict[int, str] = field(default_factory=dict)  # the last, where both sides had it

    def learn_failure(self, listing: Listing, frames: list[tuple[str, int]], message: str) -> None:
        self.message = message
        numbers = [listing.statements.get(path, {}).get(line) for path, line in frames]
        self.failing = list(dict.fromkeys(number for number in numbers if number))

    def learn_probe(
        self, program: Program, listing: Listing, failing: list[str], passing: list[str]
    ) -> None:
        ran, values = read_events(listing, failing)
        ran_too, values_too = read_events(listing, passing)
        self.unreached = set(list_unrun(program, ran | set(self.failing)))
        self.idle = set(list_unrun(program, ran | ran_too | set(self.failing)))
        self.values = {
            number: seen[-1]
            for number, seen in values.items()
            if seen[-1] and seen[-1] in values_too.get(number, [])
        }


def read_events(listing: Listing, lines: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    ran = set()
    values: dict[int, list[str]] = {}
    for kind, _, subject, detail in sorted(
        (json.loads(line) for line in lines), key=lambda e: e[1]
    ):
        if kind == "value":
            values.setdefault(subject, []).append(detail)
        else:
            ran.add(listing.statements[subject].get(detail, 0))
    return ran, values


def list_unrun(program: Program, ran: set[int]) -> Iterator[int]:
    """A library may run a function from its source, as TensorFlow does, so that none is seen."""
    for statement in program.statements():
        is_declaration = isinstance(statement, (ast.Global, ast.Nonlocal, ast.AnnAssign))
        numbers = set(trees.numbers_in(statement))
        if not is_declaration and not numbers & ran:
            yield statement.lineno


def is_lookup(node: ast.AST) -> bool:
    """Whether it is a name, with attributes and constant subscripts at most."""
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Constant) and is_lookup(node.value)
    if isinstance(node, ast.Attribute):
        return is_lookup(node.value)
    return isinstance(node, ast.Name)


def list_watched(module: ast.Module) -> Iterator[tuple[ast.stmt, ast.expr]]:
    """Give each expression that can be evaluated before its statement, without doing anything."""
    uses = scopes.find_uses(module)
    defined = {use.name for use in uses if isinstance(use.node, trees.DEFINITIONS)}
    defined |= {use.name for use in uses if isinstance(use.statement, ast.Import)}
    variables = {
        id(use.node)
        for use in uses
        if use.name not in defined
        and use.owner
        and not isinstance(use.owner, (ast.Lambda, *scopes.COMPREHENSIONS))
    }
    for statement in trees.statements(module):
        nodes = list(trees.own_nodes(statement))
        called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            is_read = isinstance(getattr(node, "ctx", None), ast.Load) and id(node) not in called
            if is_read and is_lookup(node) and id(trees.root_name(node)) in variables:
                assert isinstance(node, ast.expr)
                yield statement, node


def list_probe(program: Program) -> Listing:
    """List the program so that its runs tell what it does."""
    listing = list_program(program, f"import {PROBE}\n")
    table: dict[str, dict[int, list[tuple[int, str]]]] = {}
    for name, module in program.modules.items():
        path = path_of(program, name)
        first_lines = {
            number: line for line, number in sorted(listing.statements[path].items())[::-1]
        }
        table[path] = {}
        for statement, node in list_watched(module):
            line = first_lines.get(statement.lineno, 0)
            table[path].setdefault(line, []).append((node.lineno, ast.unparse(node)))
    listing.data = {
        **listing.data,
        f"{PROBE}.py": Path(__file__).with_name(f"{PROBE}.py").read_bytes(),
        f"{PROBE}.json": json.dumps(table).encode(),
    }
    return listing
