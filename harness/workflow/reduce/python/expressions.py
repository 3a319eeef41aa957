"""Edits within statements: arguments, elements, operations and sizes."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator

import scopes
import trees
from edit import Edit, batches, change, halves
from facts import Facts
from program import Program

LARGEST_SMALL_NUMBER = 4


def list_nodes(program: Program, facts: Facts) -> Iterator[tuple[ast.stmt, ast.AST]]:
    """What an assertion compares, and what it says, are what the case is about."""
    for statement in program.statements():
        kept: set[int] = set()
        if isinstance(statement, ast.Assert) and statement.lineno in facts.failing:
            sides = ast.iter_child_nodes(statement.test)
            expected = [*getattr(statement.test, "comparators", []), statement.msg or ast.Pass()]
            kept = {id(each) for each in (statement.test, *sides)}
            kept |= {id(node) for each in expected for node in ast.walk(each)}
        for node in (statement, *trees.own_nodes(statement)):
            if id(node) not in kept or isinstance(node, ast.Call):
                yield statement, node


def drop_arguments(program: Program, facts: Facts) -> Iterator[Edit]:
    """Keywords and decorators, which mostly have a default, and then last arguments."""
    optional: dict[Hashable, trees.Changes] = {}
    last: dict[Hashable, trees.Changes] = {}
    for _, node in list_nodes(program, facts):
        for each in getattr(node, "keywords", []) + getattr(node, "decorator_list", []):
            optional[each.lineno] = {each.lineno: []}
        if isinstance(node, ast.Call) and len(node.args) > 1:
            last[node.args[-1].lineno] = {node.args[-1].lineno: []}
    yield from batches(program, "arguments", optional)
    yield from batches(program, "last arguments", last, 1)


def keep_elements(node: ast.expr, kept: list[int]) -> ast.expr:
    fields = ("keys", "values") if isinstance(node, ast.Dict) else ("elts",)
    return trees.altered(node, **{each: [getattr(node, each)[i] for i in kept] for each in fields})


def drop_elements(program: Program, facts: Facts) -> Iterator[Edit]:
    for _, node in list_nodes(program, facts):
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if not isinstance(node, (ast.List, ast.Tuple, ast.Set, ast.Dict)) or is_stored:
            continue
        elements = node.values if isinstance(node, ast.Dict) else node.elts
        numbers: list[Hashable] = [each.lineno for each in elements]
        groups = [numbers[1:], *halves(numbers, len(numbers) - 1)] if numbers[1:] else []
        for gone in groups:
            kept = [index for index, number in enumerate(numbers) if number not in gone]
            edit = change(program, "elements", None, {node.lineno: keep_elements(node, kept)})
            edit.parts = frozenset(("elements", number) for number in gone)
            yield edit


def list_operands(node: ast.AST, imported: set[str]) -> list[ast.expr]:
    """Give the parts of an expression that may do in its place."""
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, (ast.List, ast.Tuple)) and len(node.elts) == 1:
        return node.elts if isinstance(node.ctx, ast.Load) else []
    if isinstance(node, ast.BoolOp):
        return node.values[::-1]
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return [node.value] if isinstance(node.slice, (ast.Slice, ast.Tuple, ast.List)) else []
    if not isinstance(node, ast.Call):
        return []
    receiver = node.func.value if isinstance(node.func, ast.Attribute) else None
    root = trees.root_name(receiver) if receiver else None
    is_library = root and root.id in imported and not isinstance(receiver, ast.Call)
    return [receiver] if receiver and not is_library else node.args[:1]


def drop_operations(program: Program, facts: Facts) -> Iterator[Edit]:
    imported = {
        name
        for module in program.modules.values()
        for name in scopes.find_imported(scopes.find_uses(module))
    }
    for statement, node in list_nodes(program, facts):
        for index, operand in enumerate(list_operands(node, imported)):
            is_all = isinstance(statement, ast.Expr) and statement.value is node
            if not isinstance(operand, (ast.Constant, ast.Starred)) and not (
                is_all and isinstance(operand, ast.Name)
            ):
                number = trees.number_of(node)
                yield change(program, "operations", (number, index), {number: operand})


def drop_targets(program: Program, facts: Facts) -> Iterator[Edit]:
    """Of the statements that fail, so that their values are never bound."""
    changes = {
        each.lineno: ast.Expr(each.value, lineno=each.lineno)
        for each in program.main.body
        if isinstance(each, (ast.Assign, ast.AnnAssign)) and each.value
        if each.lineno in facts.failing
    }
    yield change(program, "targets", tuple(changes), changes)


def group_numbers(program: Program, facts: Facts) -> dict[int, list[int]]:
    """Equal numbers are often one size, which must change everywhere at once."""
    groups: dict[int, list[int]] = {}
    for _, node in list_nodes(program, facts):
        if isinstance(node, ast.Constant) and type(node.value) is int:
            groups.setdefault(node.value, []).append(node.lineno)
    return groups


def set_numbers(numbers: list[int], value: int) -> trees.Changes:
    return {number: ast.Constant(value, lineno=number) for number in numbers}


def shrink_sizes(program: Program, facts: Facts) -> Iterator[Edit]:
    groups = group_numbers(program, facts)
    for least in (1, 2, None):
        smaller = {size: least or size // 8 for size in groups if size > LARGEST_SMALL_NUMBER}
        options: dict[Hashable, trees.Changes] = {
            (size, value): set_numbers(groups[size], value)
            for size, value in smaller.items()
            if value > 0
        }
        for edit in batches(program, "sizes", options):
            edit.always_helps = True
            yield edit


def list_twins(program: Program, facts: Facts) -> Iterator[Edit]:
    """Give variants that differ in one thing, and still get to the call that fails."""
    for edit in (*drop_arguments(program, facts), *drop_elements(program, facts)):
        if len(edit.parts) == 1 and edit.label != "last arguments":
            yield edit
    for size, numbers in group_numbers(program, facts).items():
        for other in (1, size + 1) if size > 1 else (size + 1,):
            yield change(program, "sizes", (size, other), set_numbers(numbers, other))
