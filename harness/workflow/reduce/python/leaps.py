"""Edits that start afresh at the failing line. Where one holds, it spares nearly all runs."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import scopes
import trees
from edit import Edit
from facts import Facts
from inlining import lift_frames
from merging import merge_modules
from program import RAISE_WARNINGS, Program, add_opening
from statements import sliced, without

DEEPEST_FRAMES = 2


def find_module(program: Program, number: int) -> ast.Module | None:
    modules = program.modules.values()
    return next((each for each in modules if number in trees.numbers_in(each)), None)


def keep_raising(program: Program, facts: Facts) -> Program:
    """A warning fails only because of a filter, which no slice leads to."""
    if not re.match(r"\w*Warning:", facts.message):
        return program
    return program.with_main(add_opening(program.main, RAISE_WARNINGS))


def keep_lookup(program: Program, facts: Facts, module: ast.Module, lookup: ast.expr) -> Program:
    imports = [each for each in trees.statements(module) if isinstance(each, trees.IMPORTS)]
    bare = program.with_main(ast.Module([*imports, ast.Expr(lookup, lineno=0)], []))
    return keep_raising(sliced(bare, Facts(failing=[bare.main.body[-1].lineno])), facts)


def list_named_lookups(module: ast.Module, facts: Facts) -> Iterator[ast.Attribute]:
    """Give each `library.name` of the failing statement whose name is in the failure's message."""
    imported = scopes.find_imported(scopes.find_uses(module))
    words = re.findall(r"\w+", facts.message)
    statement = next(each for each in trees.statements(module) if each.lineno == facts.failing[0])
    for node in trees.own_nodes(statement):
        if isinstance(node, ast.Attribute) and node.attr in words:
            root, *names = ast.unparse(node).split(".")
            if root in imported and all(name.isidentifier() for name in names):
                yield node


def keep_frame(program: Program, facts: Facts, depth: int) -> Program | None:
    """One frame of the failing stack becomes the script, with what it needs from any module."""
    program = without(program, facts.unreached)
    facts = replace(facts, failing=facts.failing[: depth + 1])
    module = find_module(program, facts.failing[-1])
    if not module:
        return None
    program = program.with_main(module)
    frame = replace(facts, failing=facts.failing[-1:])
    lift = next(lift_frames(program, frame), None)
    kept = sliced((lift and lift.make()) or program, facts)
    return keep_raising(merge_modules(kept) or kept, facts)


def list_leaps(program: Program, facts: Facts) -> Iterator[Edit]:
    module = find_module(program, facts.failing[0]) if facts.failing else None
    if not module:
        return
    for lookup in list_named_lookups(module, facts):
        parts = frozenset([("all but a name", ast.unparse(lookup))])
        make = partial(keep_lookup, program, facts, module, lookup)
        yield Edit("all but a name", parts, make, sweeps=False)
    scale = program.scale()
    for depth in range(min(len(facts.failing), DEEPEST_FRAMES)):
        make_frame = partial(keep_frame, program, facts, depth)
        frame = frozenset([("all but the failure", (depth, scale))])
        yield Edit("all but the failure", frame, make_frame, sweeps=False)
