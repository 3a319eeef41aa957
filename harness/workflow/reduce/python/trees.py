"""Work on syntax trees. A node's `lineno` is no line here, but a number that outlasts edits."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, Union, cast

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
LOOPS = (ast.For, ast.AsyncFor, ast.While)

Node = TypeVar("Node", bound=ast.AST)
# By a node's number, what takes its place. A list takes the place of an element of a list.
Changes = Mapping[int, Union[ast.AST, "list[Any]"]]


def number_of(node: ast.AST) -> int:
    """Give 0 for a node that is new, or of a kind that has no number."""
    return getattr(node, "lineno", 0)


def renew(tree: Node) -> Node:
    """Take the numbers off its nodes."""
    for node in ast.walk(tree):
        if number_of(node):
            vars(node)["lineno"] = 0
    return tree


def parse(source: str) -> list[ast.stmt]:
    """Give new statements."""
    return renew(ast.parse(source)).body


def parse_expression(source: str) -> ast.expr:
    return cast(ast.Expr, parse(source)[0]).value


def assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value, lineno=0)


def assign_name(name: str, value: ast.expr) -> ast.stmt:
    return assign(ast.Name(name, ast.Store()), value)


def altered(node: Node, **fields: object) -> Node:
    """Give a shallow copy, with the same number."""
    result = copy.copy(node)
    vars(result).update(fields)
    return result


def rewrite(node: Node, changes: Changes) -> Node:
    """Give a deep copy. What takes a node's place is itself rewritten, below its top."""
    result = copy.copy(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            setattr(result, field, rewrite_each([value], changes)[0])
        elif isinstance(value, list):
            setattr(result, field, rewrite_each(value, changes))
    return result


def rewrite_each(nodes: list[Any], changes: Changes) -> list[Any]:
    result = []
    for node in nodes:
        number = number_of(node)
        if number and number in changes:
            new = changes[number]
            others = {key: value for key, value in changes.items() if key != number}
            result += rewrite_each(new if isinstance(new, list) else [new], others)
        else:
            result.append(rewrite(node, changes) if isinstance(node, ast.AST) else node)
    return result


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Give each list of statements directly in a module or a compound statement."""
    for field in ("body", "orelse", "finalbody"):
        block = getattr(node, field, None)
        if isinstance(block, list):
            yield block
    for clause in getattr(node, "handlers", []) + getattr(node, "cases", []):
        yield clause.body


def statements(node: ast.AST) -> Iterator[ast.stmt]:
    """Give all below it, in the order of the source."""
    for block in blocks(node):
        for statement in block:
            yield statement
            yield from statements(statement)


def numbers_in(node: ast.AST) -> list[int]:
    """Give its own, and those of all statements below it."""
    return [number_of(each) for each in (node, *statements(node))]


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Give all below it, outer ones first, but not the statements of its blocks."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt):
            yield child
            yield from own_nodes(child)


def is_compound(statement: ast.stmt) -> bool:
    return any(True for _ in blocks(statement))


def root_name(node: ast.AST) -> ast.Name | None:
    """Give the `a` of `a.b[c](d)`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call, ast.Await)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node if isinstance(node, ast.Name) else None


def texts(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Constant) and isinstance(each.value, str):
            yield each.value


def is_filler(statement: ast.stmt) -> bool:
    if isinstance(statement, IMPORTS):
        return not statement.names
    if isinstance(statement, ast.Assign):
        return [ast.unparse(each) for each in statement.targets] == [ast.unparse(statement.value)]
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)


def mend(node: ast.AST) -> None:
    """Drop docstrings and other statements without effect, and fill the blocks that need one."""
    for block in blocks(node):
        block[:] = [statement for statement in block if not is_filler(statement)]
        for statement in block:
            mend(statement)
        is_optional = block is getattr(node, "orelse", None) or isinstance(node, ast.Module)
        if block is getattr(node, "finalbody", None):
            is_optional = bool(getattr(node, "handlers", None))
        if not block and not is_optional:
            block.append(ast.Pass())
