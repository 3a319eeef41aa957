"""Tell which variable each name in a module means."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass

from trees import DEFINITIONS, FUNCTIONS

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (*DEFINITIONS, ast.Lambda, *COMPREHENSIONS)
ALWAYS_THERE = {*dir(builtins), "__file__", "__class__", "__path__"}


@dataclass
class Use:
    node: ast.AST
    name: str
    binds: bool
    statement: ast.stmt
    chain: tuple[ast.AST, ...]  # the scopes around it, from the module inwards
    owner: ast.AST | None = None  # the scope that has the variable, if any does


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def name_in(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.alias):
        return bound_name(node)
    if isinstance(node, ast.arg):
        return node.arg
    name = getattr(node, "name", None)  # of a definition, an `except ... as`, or a pattern
    return name if isinstance(name, str) else None


def rename(node: ast.AST, name: str) -> None:
    if isinstance(node, ast.alias):
        node.asname = None if name == node.name.partition(".")[0] else name
    else:
        setattr(node, {ast.Name: "id", ast.arg: "arg"}.get(type(node), "name"), name)


def list_outside(scope: ast.AST) -> list[ast.AST]:
    """Give the parts of a scope's node that are evaluated in the scope around it."""
    if isinstance(scope, COMPREHENSIONS):
        return [scope.generators[0].iter]
    parts: list[ast.AST] = [*getattr(scope, "decorator_list", []), *getattr(scope, "bases", [])]
    if isinstance(scope, (*FUNCTIONS, ast.Lambda)):
        parts += [each for each in scope.args.defaults + scope.args.kw_defaults if each]
    return parts


def visit(
    node: ast.AST, statement: ast.stmt, chain: tuple[ast.AST, ...], outside: set[int]
) -> Iterator[Use]:
    if id(node) in outside:
        chain = chain[:-1]
    statement = node if isinstance(node, ast.stmt) else statement
    name = name_in(node)
    if name:
        binds = not isinstance(node, ast.Name) or isinstance(node.ctx, ast.Store)
        yield Use(node, name, binds, statement, chain)
    if isinstance(node, SCOPES):
        chain = (*chain, node)
        outside.update(id(part) for part in list_outside(node))
    for child in ast.iter_child_nodes(node):
        yield from visit(child, statement, chain, outside)


def find_uses(module: ast.Module) -> list[Use]:
    uses = [use for each in module.body for use in visit(each, each, (module,), set())]
    declared = {
        (id(scope), name): isinstance(statement, ast.Global)
        for scope in ast.walk(module)
        if isinstance(scope, FUNCTIONS)
        for statement in scope.body
        if isinstance(statement, (ast.Global, ast.Nonlocal))
        for name in statement.names
    }
    bound = set()
    for use in uses:
        key = (id(use.chain[-1]), use.name)
        if use.binds and declared.get(key, True):
            bound.add((id(module), use.name) if key in declared else key)
    for use in uses:
        around = [each for each in use.chain[:-1] if not isinstance(each, ast.ClassDef)]
        owners = [each for each in (*around, use.chain[-1]) if (id(each), use.name) in bound]
        use.owner = owners[-1] if owners else None
    return uses


def find_unbound(module: ast.Module) -> set[str]:
    return {use.name for use in find_uses(module) if not use.owner} - ALWAYS_THERE


def find_imported(uses: list[Use]) -> set[str]:
    return {use.name for use in uses if isinstance(use.node, ast.alias)}
