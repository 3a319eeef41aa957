"""Edits that take whole statements away, or take them out of their blocks."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Callable

import trees
import values
from edit import Edit, batches
from facts import Facts
from program import Program
from slicing import Slicer

# Few statements of a slice can go, so larger batches would mostly waste their runs.
SHARE_OF_A_BATCH = 4


def without(program: Program, numbers: Iterable[int]) -> Program:
    return program.changed({number: [] for number in numbers})


def sliced(program: Program, facts: Facts, wary: bool = False) -> Program:
    if not facts.failing:
        return program
    return without(program, Slicer(program, wary).list_needless(facts.failing))


def drop_unneeded(program: Program, facts: Facts) -> Iterator[Edit]:
    """The boldest come first: where they work, they spare most of the runs."""
    in_main = {each.lineno for each in program.main.body}
    idle = facts.idle | (facts.unreached & in_main)
    ways: list[tuple[str, Callable[[], Program | None]]] = [
        ("unreached, needless", lambda: sliced(without(program, facts.unreached), facts)),
        ("idle, needless", lambda: sliced(without(program, idle), facts)),
        ("unreached", partial(without, program, facts.unreached)),
        ("idle", partial(without, program, idle)),
        ("needless", partial(sliced, program, facts)),
        ("needless, but settings", partial(sliced, program, facts, wary=True)),
    ]
    scale = program.scale()
    for index, (label, make) in enumerate(ways):
        yield Edit(label, frozenset([(label, (index, scale))]), make, sweeps=False)


def list_removable(node: ast.AST, failing: set[int], depth: int) -> Iterator[ast.stmt]:
    for statement in (each for block in trees.blocks(node) for each in block):
        holds = set(trees.numbers_in(statement))
        if depth > 0:
            yield from list_removable(statement, failing, depth - 1)
        elif not holds & failing and not isinstance(statement, ast.Pass):
            yield statement


def drop_statements(program: Program, facts: Facts) -> Iterator[Edit]:
    """Outer ones first, and later ones before those that they may need."""
    failing = set(facts.failing)
    depth = 0
    while any(
        True for module in program.modules.values() for _ in list_removable(module, set(), depth)
    ):
        options: dict[Hashable, trees.Changes] = {
            statement.lineno: {statement.lineno: []}
            for module in program.modules.values()
            for statement in list(list_removable(module, failing, depth))[::-1]
        }
        yield from batches(program, "statements", options, max(len(options) // SHARE_OF_A_BATCH, 1))
        depth += 1


def list_unwrappings(statement: ast.stmt, facts: Facts) -> Iterator[list[ast.stmt]]:
    header = getattr(statement, "test", None) or getattr(statement, "iter", None)
    if trees.is_compound(statement) and header and statement.lineno in facts.failing:
        yield [ast.Expr(header, lineno=statement.lineno)]
    elif isinstance(statement, ast.For):
        names = [each.id for each in ast.walk(statement.target) if isinstance(each, ast.Name)]
        source = ast.unparse(statement.iter)
        yield values.bind_known(names, statement, facts) + statement.body
        for item in f"next(iter({source}))", f"list({source})[-1]":
            yield [trees.assign(statement.target, trees.parse_expression(item)), *statement.body]
    elif isinstance(statement, ast.If):
        sides = [statement.body, statement.orelse]
        yield from (side for side in sides if side and not trees.is_filler(side[0]))
    elif isinstance(statement, ast.With):
        items = [(each.optional_vars, each.context_expr) for each in statement.items]
        yield [trees.assign(name, value) for name, value in items if name] + statement.body
    elif isinstance(statement, ast.Try):
        yield statement.body + statement.orelse
    elif isinstance(statement, ast.While):
        yield statement.body


def unwrap_blocks(program: Program, facts: Facts) -> Iterator[Edit]:
    ways = {each.lineno: list(list_unwrappings(each, facts)) for each in program.statements()}
    for choice in range(max(map(len, ways.values()), default=0)):
        options: dict[Hashable, trees.Changes] = {
            (number, choice): {number: each[choice]}
            for number, each in ways.items()
            if choice < len(each)
        }
        for edit in batches(program, "blocks", options):
            yield values.with_imports(edit)
