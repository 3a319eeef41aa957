"""Edits that write down a value which a run showed, so that the code behind it can go."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

import scopes
import trees
from edit import Edit, change
from facts import Facts
from program import Program, add_opening

LONGEST_SETTING = 20
# The modules that _lastgood_probe.py writes literals with, and what people call them.
CUSTOMARY_NAMES = {
    "numpy": "np",
    "jax.numpy": "jnp",
    "torch": "torch",
    "tensorflow": "tf",
    "pandas": "pd",
}


def make_literal(source: str) -> ast.expr:
    literal = trees.parse_expression(source)
    for node in ast.walk(literal):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in CUSTOMARY_NAMES:
            node.value = ast.Name(CUSTOMARY_NAMES[ast.unparse(node.value)], ast.Load())
    return literal


def add_imports(program: Program) -> Program:
    for name, module in program.modules.items():
        unbound = scopes.find_unbound(module)
        lines = [
            f"import {library}" + f" as {short}" * (short != library)
            for library, short in CUSTOMARY_NAMES.items()
            if short in unbound
        ]
        if lines:
            program.modules[name] = add_opening(module, "\n".join(lines))
    return program.tidied()


def with_imports(edit: Edit) -> Edit:
    def make() -> Program | None:
        program = edit.make()
        return program and add_imports(program)

    return replace(edit, make=make)


def bind_known(names: list[str], block: ast.stmt, facts: Facts) -> list[ast.stmt]:
    """Give each name the value that the block first read of it, where that is known."""
    reads = [
        node
        for statement in trees.statements(block)
        for node in trees.own_nodes(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    ]
    firsts = [next((node for node in reads if node.id == name), None) for name in names]
    return [
        trees.assign_name(node.id, make_literal(facts.values[node.lineno]))
        for node in firsts
        if node and node.lineno in facts.values
    ]


def list_known(node: ast.AST, facts: Facts) -> Iterator[ast.expr]:
    """Give the outermost expressions of a statement whose values are known."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr) and child.lineno in facts.values:
            yield child
        elif not isinstance(child, ast.stmt):
            yield from list_known(child, facts)


def fix_values(statement: ast.stmt, known: list[ast.expr], facts: Facts) -> trees.Changes:
    """A variable keeps its name, since later statements may read it too."""
    literals = {node.lineno: make_literal(facts.values[node.lineno]) for node in known}
    named = {node.id: literals.pop(node.lineno) for node in known if isinstance(node, ast.Name)}
    bindings = [trees.assign_name(name, literal) for name, literal in named.items()]
    return {**literals, statement.lineno: [*bindings, statement]}


def write_settings(program: Program, facts: Facts) -> Edit:
    """Every short value that is looked up in something else, such as in a configuration."""
    changes = {
        node.lineno: make_literal(facts.values[node.lineno])
        for statement in program.statements()
        for node in list_known(statement, facts)
        if not isinstance(node, ast.Name) and len(facts.values[node.lineno]) <= LONGEST_SETTING
    }
    return with_imports(change(program, "settings", None, changes))


def write_values(program: Program, facts: Facts, least_gain: int) -> Iterator[Edit]:
    """The closer to the failure, the more code there is behind a value."""
    statements = list(program.statements())[::-1]
    place = {number: index for index, number in enumerate(facts.failing)}
    statements.sort(key=lambda each: place.get(each.lineno, len(place)))
    for statement in statements:
        groups: dict[str, list[ast.expr]] = {}
        for node in list_known(statement, facts):
            groups.setdefault(ast.unparse(node), []).append(node)
        everything = [node for group in groups.values() for node in group]
        for known in [everything] * (len(groups) > 1) + list(groups.values()):
            edit = change(program, "values", None, fix_values(statement, known, facts))
            edit.parts = frozenset(("values", node.lineno) for node in known)
            edit.least_gain = least_gain
            yield with_imports(edit)
