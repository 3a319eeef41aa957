"""Find the statements that some others depend on, going by names. Runs have the last word."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import scopes
import trees
from program import Program

# The scope that has it, or 0 for all that goes by its name alone: globals and attributes.
Variable = tuple[int, str]
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue, ast.Global, ast.Nonlocal)
SETTINGS = {"os", "sys", "warnings"}


@dataclass(eq=False)
class Step:
    """One statement, without those in its blocks."""

    node: ast.stmt
    parent: Step | None
    block: list[ast.stmt]
    scope: ast.AST
    position: int
    end: int = 0  # the position after its blocks
    reads: set[Variable] = field(default_factory=set)
    binds: set[Variable] = field(default_factory=set)
    changes: set[Variable] = field(default_factory=set)  # in place, perhaps
    children: list[Step] = field(default_factory=list)

    def lineage(self) -> Iterator[Step]:
        step: Step | None = self
        while step:
            yield step
            step = step.parent


def list_changed(statement: ast.stmt) -> Iterator[ast.expr]:
    """Give the expressions whose values the statement may change in place."""
    for node in trees.own_nodes(statement):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            yield node
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        called = statement.value.func
        if isinstance(called, ast.Attribute):
            yield called.value


class Slicer:
    """`wary` also keeps what may be a setting, or may change a value that it is given."""

    def __init__(self, program: Program, wary: bool) -> None:
        self.wary = wary
        self.main = program.main
        self.steps: dict[int, Step] = {}
        self.writers: dict[Variable, list[Step]] = {}
        self.settings: list[Step] = []
        for module in program.modules.values():
            self.add_steps(module, None, module)
            self.add_uses(module, program)
        for step in self.steps.values():
            for variable in step.binds | step.changes:
                self.writers.setdefault(variable, []).append(step)

    def add_steps(self, node: ast.AST, parent: Step | None, scope: ast.AST) -> None:
        for block in trees.blocks(node):
            for statement in block:
                step = Step(statement, parent, block, scope, len(self.steps))
                self.steps[statement.lineno] = step
                if parent:
                    parent.children.append(step)
                is_scope = isinstance(statement, trees.DEFINITIONS)
                self.add_steps(statement, step, statement if is_scope else scope)
                step.end = len(self.steps)

    def add_uses(self, module: ast.Module, program: Program) -> None:
        uses = scopes.find_uses(module)
        variables = {}
        for use in uses:
            is_local = use.owner and not isinstance(use.owner, (ast.Module, ast.ClassDef))
            variable = variables[id(use.node)] = (id(use.owner) if is_local else 0, use.name)
            step = self.steps[use.statement.lineno]
            (step.binds if use.binds else step.reads).add(variable)
            if isinstance(use.statement, ast.AugAssign):
                step.reads.add(variable)
            if (
                isinstance(use.node, ast.alias)
                and getattr(step.node, "module", "") in program.modules
            ):
                step.reads.add((0, use.node.name))
        imported = scopes.find_imported(uses)
        for statement in trees.statements(module):
            self.add_effects(self.steps[statement.lineno], variables, imported)

    def add_effects(self, step: Step, variables: dict[int, Variable], imported: set[str]) -> None:
        for node in trees.own_nodes(step.node):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                step.reads.add((0, f".{node.attr}"))
        for target in list_changed(step.node):
            root = trees.root_name(target)
            if root and root.id == "self" and target is not root:
                attributes = [each for each in ast.walk(target) if isinstance(each, ast.Attribute)]
                step.changes.update((0, f".{each.attr}") for each in attributes)
            elif root and (self.wary or root.id not in imported):
                step.changes.add(variables[id(root)])
            if root and self.wary and root.id in SETTINGS:
                self.settings.append(step)
        if self.wary and calls_for_effect(step.node):
            self.settings.append(step)
        # Other modules and methods reach these as attributes.
        if not isinstance(step.scope, trees.FUNCTIONS) and not isinstance(step.node, ast.Import):
            is_member = isinstance(step.scope, ast.ClassDef) or step.scope is not self.main
            step.changes |= {(0, f".{name}") for _, name in step.binds if is_member}

    def find_writers(self, reader: Step, variable: Variable) -> list[Step]:
        """In one scope, a plain assignment on the way to the reader hides what came before."""
        writers = self.writers.get(variable, [])
        around = [each for each in reader.lineage() if each.scope is reader.scope]
        hiding = [
            each.position
            for each in writers
            if each.position < reader.position
            and variable in each.binds
            and isinstance(each.node, ast.Assign)
            and any(each.block is outer.block for outer in around)
        ]
        start = max(hiding, default=-1)
        loops = [each for each in around if isinstance(each.node, trees.LOOPS)]
        end = max((each.end for each in loops if each.position > start), default=reader.position)
        return [
            each
            for each in writers
            if each.scope is not reader.scope or start <= each.position < end
        ]

    def list_parts(self, step: Step) -> Iterator[Step]:
        """Give what a function or a class cannot do without, whoever calls it."""
        for child in step.children:
            if isinstance(step.node, ast.ClassDef):
                if is_hook(child.node, step.node):
                    yield child
            elif isinstance(child.node, JUMPS) or is_essential(child):
                yield child
            if not isinstance(step.node, ast.ClassDef) and not isinstance(
                child.node, trees.DEFINITIONS
            ):
                yield from self.list_parts(child)

    def find_needed(self, roots: Iterable[int]) -> set[Step]:
        waiting = [self.steps[number] for number in roots if number in self.steps]
        waiting += [each for each in self.settings if not each.parent]
        waiting += [each for each in self.steps.values() if is_blanket_import(each.node)]
        needed: set[Step] = set()
        while waiting:
            step = waiting.pop()
            if step in needed:
                continue
            needed.add(step)
            waiting += step.lineage()
            if isinstance(step.node, (*trees.DEFINITIONS, *trees.LOOPS)):
                waiting += self.list_parts(step)
            waiting += [each for each in step.children if each in self.settings]
            for variable in step.reads:
                waiting += self.find_writers(step, variable)
        return needed

    def list_needless(self, roots: Iterable[int]) -> set[int]:
        """Give the numbers of the other statements, and of the imported names that none reads."""
        roots = set(roots)
        needed = self.find_needed(roots)
        read = {
            name.lstrip(".") for step in needed for _, name in step.reads if not is_import(step)
        }
        read |= {
            alias.name
            for step in needed
            if isinstance(step.node, ast.ImportFrom)
            for alias in step.node.names
            if scopes.bound_name(alias) in read
        }
        needless = {number for number, step in self.steps.items() if step not in needed}
        for step in needed:
            if isinstance(step.node, trees.IMPORTS) and step.node.lineno not in roots:
                unread = [each for each in step.node.names if scopes.bound_name(each) not in read]
                if not is_blanket_import(step.node):
                    needless.update(each.lineno for each in unread)
        return needless


def calls_for_effect(node: ast.stmt) -> bool:
    call = node.value if isinstance(node, ast.Expr) else None
    called = call.func if isinstance(call, ast.Call) else None
    return isinstance(called, ast.Name) and called.id not in {*scopes.ALWAYS_THERE, "display"}


def is_import(step: Step) -> bool:
    return isinstance(step.node, trees.IMPORTS)


def is_blanket_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )


def is_hook(member: ast.stmt, owner: ast.ClassDef) -> bool:
    """Whether Python, or the library that has the class's base, may use it unasked."""
    if not isinstance(member, trees.FUNCTIONS):
        return True
    return member.name.startswith("__") or (
        bool(owner.bases) and not trees.is_filler(member.body[0])
    )


def is_essential(step: Step) -> bool:
    """Whether it yields, starts the base class, or changes what its function was given."""
    if any(isinstance(each, (ast.Yield, ast.YieldFrom)) for each in trees.own_nodes(step.node)):
        return True
    roots = {root.id for root in map(trees.root_name, list_changed(step.node)) if root}
    given = step.scope.args.args if isinstance(step.scope, trees.FUNCTIONS) else []
    return bool(roots & ({"super"} | {each.arg for each in given} - {"self"}))
