"""One way to make a program smaller."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Callable

import trees
from program import Program, Size

MOST_REPEATS = 12

# The label of a kind of edit, and which one of that kind it is.
Part = tuple[str, Hashable]


@dataclass
class Edit:
    label: str  # for people
    # Once it is rejected, no edit is tried that has all those of its parts which are left.
    parts: frozenset[Part]
    make: Callable[[], Program | None]
    sweeps: bool = True  # what only the edited code needed goes along
    least_gain: int = 0  # in statements, for it to be worth its runs yet
    always_helps: bool = False  # even if the program's size does not show it

    def helps(self, before: Size, after: Size) -> bool:
        return self.always_helps or (after < before and before[0] - after[0] >= self.least_gain)


def change(program: Program, label: str, key: Hashable, changes: trees.Changes) -> Edit:
    return Edit(label, frozenset([(label, key)]), lambda: program.changed(changes))


def all_at_once(program: Program, label: str, edits: Callable[[Program], Iterator[Edit]]) -> Edit:
    """Make the first of the edits again and again, for as long as there is one."""

    def make() -> Program:
        result = program
        for _ in range(MOST_REPEATS):
            edit = next(edits(result), None)
            if not edit:
                break
            result = edit.make() or result
        return result

    return Edit(label, frozenset([(label, "all")]), make)


def halves(keys: list[Hashable], largest: int) -> Iterator[list[Hashable]]:
    """Give all the keys, then each half, and so on down to each alone."""
    groups = [keys] if keys else []
    while groups:
        yield from (group for group in groups if len(group) <= largest)
        parted = [(each[: len(each) // 2], each[len(each) // 2 :]) for each in groups if each[1:]]
        groups = [half for pair in parted for half in pair]


def batches(
    program: Program, label: str, options: Mapping[Hashable, trees.Changes], largest: int = 0
) -> Iterator[Edit]:
    """Try many changes of one kind at once, up to `largest`, and fewer where that fails."""
    for keys in halves(list(options), largest or len(options)):
        changes = {number: new for key in keys for number, new in options[key].items()}
        edit = change(program, label, None, changes)
        edit.parts = frozenset((label, key) for key in keys)
        yield edit
