"""Edits that put the body of a function, or the value of a variable, where it is used."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from functools import partial

import scopes
import trees
import values
from edit import Edit, batches, change
from facts import Facts
from program import Program
from trees import numbers_in

LONGEST_LINE = 79


def is_straight(function: ast.FunctionDef) -> bool:
    """Whether it runs from its first statement to its last, and has plain parameters."""
    odd = (ast.Yield, ast.YieldFrom, ast.Nonlocal)
    inner = [each for each in trees.statements(function) if isinstance(each, trees.FUNCTIONS)]
    nested = {id(node) for each in inner for node in ast.walk(each)}
    for node in (each for each in ast.walk(function) if id(each) not in nested):
        if isinstance(node, odd) or (
            isinstance(node, ast.Return) and node is not function.body[-1]
        ):
            return False
    return not (function.decorator_list or function.args.vararg or function.args.kwarg)


def match_arguments(
    function: ast.FunctionDef, call: ast.Call, receiver: list[ast.expr]
) -> dict[str, ast.expr] | None:
    signature = function.args
    names = [each.arg for each in signature.posonlyargs + signature.args]
    keywords = [each.arg for each in signature.kwonlyargs]
    if any(isinstance(each, ast.Starred) for each in call.args):
        return None
    given = dict(zip(names[::-1], signature.defaults[::-1]))
    given.update((name, each) for name, each in zip(keywords, signature.kw_defaults) if each)
    given.update(zip(names, receiver + call.args))
    given.update((each.arg or "**", each.value) for each in call.keywords)
    if set(given) != {*names, *keywords}:
        return None
    return {name: given[name] for name in names + keywords}


def open_body(
    function: ast.FunctionDef, arguments: dict[str, ast.expr], taken: set[str]
) -> list[ast.stmt]:
    """Give its statements after those that bind its parameters, with names that are not taken."""
    copy = trees.rewrite(function, {})
    uses = [use for use in scopes.find_uses(ast.Module([copy], [])) if use.owner is copy]
    rebound = {use.name for use in uses if use.binds and not isinstance(use.node, ast.arg)}
    names = {}
    for name in sorted({use.name for use in uses}):
        value = arguments.get(name)
        names[name] = name
        while names[name] in taken:
            names[name] += "_"
        if isinstance(value, ast.Name) and name not in rebound:
            names[name] = value.id
    for use in uses:
        scopes.rename(use.node, names[use.name])
    bindings = [trees.assign_name(names[name], value) for name, value in arguments.items()]
    return bindings + [each for each in copy.body if not isinstance(each, ast.Global)]


def list_calls(node: ast.AST) -> Iterator[ast.Call]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (ast.stmt, *scopes.SCOPES)):
            yield from list_calls(child)
        if isinstance(child, ast.Call):
            yield child


def find_callee(
    module: ast.Module, call: ast.Call
) -> tuple[ast.FunctionDef, list[ast.expr]] | None:
    """Give the only function or method of that name, and the value of its `self` if it has one."""
    owners = [each for each in module.body if isinstance(each, ast.ClassDef)]
    called = call.func
    if isinstance(called, ast.Name):
        name, receiver, places = called.id, [], [module.body]
    elif isinstance(called, ast.Attribute):
        name, receiver, places = called.attr, [called.value], [each.body for each in owners]
    else:
        return None
    found = [
        each
        for place in places
        for each in place
        if isinstance(each, ast.FunctionDef) and each.name == name
    ]
    return (found[0], receiver) if len(found) == 1 and is_straight(found[0]) else None


def inline_call(
    statement: ast.stmt, call: ast.Call, body: list[ast.stmt], failing: set[int]
) -> trees.Changes:
    last = body[-1]
    result = last.value if isinstance(last, ast.Return) else None
    body = body[:-1] if isinstance(last, ast.Return) else body
    fails_inside = any(number in failing for each in [*body, last] for number in numbers_in(each))
    if fails_inside or (isinstance(statement, ast.Expr) and statement.value is call):
        ending = [ast.Expr(result, lineno=last.lineno)] if result else []
        return {statement.lineno: body + ending}
    return {statement.lineno: [*body, statement], call.lineno: result or ast.Constant(None)}


def inline_functions(program: Program, facts: Facts) -> Iterator[Edit]:
    """Those that are called once, or are on the failing stack."""
    module = program.main
    mentions = [getattr(each, "id", getattr(each, "attr", "")) for each in ast.walk(module)]
    uses = scopes.find_uses(module)
    scope_of = {id(use.statement): use.chain[-1] for use in uses[::-1]}
    for statement in trees.statements(module):
        for call in [] if trees.is_compound(statement) else list_calls(statement):
            function, receiver = find_callee(module, call) or (None, [])
            arguments = match_arguments(function, call, receiver) if function else None
            if not function or arguments is None:
                continue
            if mentions.count(function.name) > 1 and statement.lineno not in facts.failing:
                continue
            visible = (module, scope_of.get(id(statement)))
            taken = {use.name for use in uses if any(use.owner is each for each in visible)}
            body = open_body(function, arguments, taken)
            changes = inline_call(statement, call, body, set(facts.failing))
            # What is known of the function's statements goes with their copies.
            changes = {**changes, function.lineno: trees.renew(trees.rewrite(function, {}))}
            yield change(program, "functions", call.lineno, changes)


def lift_frame(program: Program, facts: Facts, function: ast.FunctionDef) -> Program:
    """Its body takes the place of all that leads to it, with the arguments that it had."""
    names = [each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)]
    inner = [each for each in trees.statements(function) if isinstance(each, trees.FUNCTIONS)]
    nested = {number for each in inner for number in numbers_in(each)}
    endings = {
        each.lineno: ast.Expr(each.value or ast.Constant(None), lineno=each.lineno)
        for each in trees.statements(function)
        if isinstance(each, ast.Return) and each.lineno not in nested
    }
    body = values.bind_known(names, function, facts) + trees.rewrite(function, endings).body
    within = set(numbers_in(function))
    outer = set(facts.failing[[each in within for each in facts.failing].index(True) :])
    rest = program.changed({})
    main = []
    for statement in rest.main.body:
        if not outer & set(numbers_in(statement)):
            main.append(statement)
        elif isinstance(statement, trees.DEFINITIONS):
            main.append(trees.renew(statement))
    rest.main.body = main + body
    return values.add_imports(rest)


def lift_frames(program: Program, facts: Facts) -> Iterator[Edit]:
    functions = [
        each for each in trees.statements(program.main) if isinstance(each, ast.FunctionDef)
    ]
    for number in facts.failing:
        function = next((each for each in functions[::-1] if number in numbers_in(each)), None)
        if function:
            make = partial(lift_frame, program, facts, function)
            yield Edit("the callers", frozenset([("the callers", number)]), make)


def list_single_uses(module: ast.Module) -> Iterator[tuple[ast.Assign, scopes.Use]]:
    """Give each plain assignment of a variable that has no other, and is read once."""
    by_variable: dict[tuple[int, str], list[scopes.Use]] = {}
    for use in scopes.find_uses(module):
        if use.owner and not isinstance(use.owner, ast.ClassDef):
            by_variable.setdefault((id(use.owner), use.name), []).append(use)
    for uses in by_variable.values():
        bindings = [use for use in uses if use.binds]
        reads = [use for use in uses if not use.binds]
        statement = bindings[0].statement
        is_single = len(bindings) == len(reads) == 1 and isinstance(statement, ast.Assign)
        if is_single and getattr(statement, "targets", None) == [bindings[0].node]:
            assert isinstance(statement, ast.Assign)
            yield statement, reads[0]


def inline_variables(program: Program, facts: Facts) -> Iterator[Edit]:
    """A line that would grow long stays as it is. So does one that fails, to show where."""
    options: dict[Hashable, trees.Changes] = {}
    busy: set[int] = set()
    for assignment, read in list_single_uses(program.main):
        line = ast.unparse(read.statement).strip().partition("\n")[0]
        pair = {assignment.lineno, read.statement.lineno}
        is_short = len(line) + len(ast.unparse(assignment.value)) - len(read.name) <= LONGEST_LINE
        if is_short and not pair & busy and assignment.lineno not in facts.failing:
            busy |= pair
            options[assignment.lineno] = {
                assignment.lineno: [],
                trees.number_of(read.node): assignment.value,
            }
    return batches(program, "variables", options)
