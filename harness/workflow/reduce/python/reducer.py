"""Choose what to try next, from the smallest program so far and what was rejected."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import data
import expressions
import inlining
import statements
import values
from edit import Edit, Part, all_at_once
from facts import Facts, list_probe
from leaps import list_leaps
from merging import merge_modules
from program import SCRIPT, Listing, Program, list_program
from slicing import Slicer

MOST_TWINS = 5
SHARE_OF_A_LARGE_GAIN = 4
SMALLEST_PROBED = 30  # as Program.size() counts
# What may work after all once the rest has shrunk, and is worth its runs a second time.
WORTH_RETRYING = {"statements", "blocks", "files"}
# Such edits gain little, so each kind is given up once so many in a row were rejected.
FINE_EDITS = {"elements", "last arguments", "operations", "sizes"}
MOST_MISSES = 6
# For each kind, the edits that may be made in vain, times the statements of the program.
MOST_WASTED_WORK = 6000


@dataclass
class Candidate:
    kind: str  # "smaller", "probe" or "twin"
    label: str
    program: Program
    listing: Listing
    parts: frozenset[Part] = frozenset()


def list_edits(program: Program, facts: Facts) -> Iterator[Edit]:
    """What takes most away for a run comes first."""
    yield from list_leaps(program, facts)
    yield from statements.drop_unneeded(program, facts)
    if len(program.modules) > 1:
        attempt = ("modules", program.scale())
        yield Edit("modules", frozenset([attempt]), lambda: merge_modules(program))
    yield from inlining.lift_frames(program, facts)
    yield from values.write_values(program, facts, program.size()[0] // SHARE_OF_A_LARGE_GAIN)
    yield values.write_settings(program, facts)
    yield from statements.unwrap_blocks(program, facts)
    yield all_at_once(program, "functions", partial(inlining.inline_functions, facts=facts))
    yield from values.write_values(program, facts, 1)
    yield from statements.drop_statements(program, facts)
    yield from inlining.inline_functions(program, facts)
    yield from data.drop_files(program)
    yield from expressions.drop_elements(program, facts)
    yield from expressions.drop_arguments(program, facts)
    yield from data.cut_files(program)
    yield from expressions.drop_operations(program, facts)
    yield all_at_once(program, "variables", partial(inlining.inline_variables, facts=facts))
    yield from inlining.inline_variables(program, facts)
    yield from expressions.drop_targets(program, facts)
    yield from expressions.shrink_sizes(program, facts)


def is_worth_retrying(parts: frozenset[Part]) -> bool:
    return any(label in WORTH_RETRYING for label, _ in parts)


def list_if_python(program: Program) -> Listing | None:
    """An edit may leave a `break` without its loop, for instance."""
    try:
        return list_program(program)
    except SyntaxError:
        return None


def identify(listing: Listing) -> str:
    content = repr((sorted(listing.texts.items()), sorted(listing.data.items())))
    return hashlib.sha256(content.encode()).hexdigest()


@dataclass
class Reducer:
    starts: list[Candidate]  # of which the first that holds is shrunk
    best: Program | None = None
    facts: Facts = field(default_factory=Facts)
    rejected: list[frozenset[Part]] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)  # of each listing that ran
    # By label, the edits that were made of this program and came to no candidate.
    useless: dict[str, set[object]] = field(default_factory=dict)
    misses: Counter[str] = field(default_factory=Counter)  # by label
    cost_when_probed: int = 0  # 0 if a probe changes what the program does
    has_retried: bool = False
    twins: int = 0

    def learn(self, tried: Candidate, verdict: str, shown: dict[str, Any]) -> None:
        self.verdicts[tried.kind + identify(tried.listing)] = verdict
        if tried.kind == "twin":
            self.twins = MOST_TWINS if verdict == "holds" else self.twins + 1
        elif verdict != "holds":
            self.rejected.append(tried.parts)
            self.misses[tried.label] += 1
            self.cost_when_probed *= tried.kind != "probe"
        else:
            self.best, self.starts, self.useless = tried.program, [], {}
            self.misses[tried.label] = 0
            self.rejected = [each - tried.parts for each in self.rejected]
            self.facts.learn_failure(tried.listing, shown["frames"], shown["message"])
        if tried.kind == "probe" and verdict == "holds":
            self.facts.learn_probe(tried.program, tried.listing, *shown["ran"])
            self.cost_when_probed = tried.program.size()[0]

    def sweep(self, program: Program, kept: set[int]) -> Program:
        roots = {*self.facts.failing, *kept}
        needless = Slicer(program, wary=False).list_needless(roots) - kept
        holds_failure = any(each.lineno in self.facts.failing for each in program.statements())
        return program.changed({each: [] for each in needless}) if holds_failure else program

    def has_tried(self, candidate: Candidate) -> bool:
        return candidate.kind + identify(candidate.listing) in self.verdicts

    def is_worth_trying(self, edit: Edit) -> bool:
        if edit.label in FINE_EDITS and self.misses[edit.label] >= MOST_MISSES:
            return False
        return not any(parts and parts <= edit.parts for parts in self.rejected)

    def list_candidates(
        self, best: Program, edits: Iterator[Edit], kind: str
    ) -> Iterator[Candidate]:
        """Pass over what is no smaller, or would fail for want of a name."""
        size, missing = best.size(), best.find_missing()
        # That the slice left them out and they are still here shows that they may matter.
        kept = Slicer(best, wary=False).list_needless(self.facts.failing)
        for edit in edits:
            key = (edit.parts, edit.least_gain, kind)
            useless = self.useless.setdefault(edit.label, set())
            if key in useless or (len(useless) - 2) * size[0] > MOST_WASTED_WORK:
                continue
            program = edit.make() if edit.parts else None
            if program and edit.sweeps:
                program = self.sweep(program, kept)
            helps = program and (kind == "twin" or edit.helps(size, program.size()))
            is_whole = program and helps and program.find_missing() <= missing
            listing = list_if_python(program) if program and is_whole else None
            if program and listing:
                yield Candidate(kind, edit.label, program, listing, edit.parts)
            else:
                useless.add(key)

    def find_smaller(self, best: Program) -> Candidate | None:
        edits = filter(self.is_worth_trying, list_edits(best, self.facts))
        for candidate in self.list_candidates(best, edits, "smaller"):
            if not self.has_tried(candidate):
                return candidate
        return None

    def find_twin(self, best: Program) -> Candidate | None:
        """One that has already passed on the failing side comes first."""
        found: list[tuple[bool, int, Candidate]] = []
        others = {**list_program(best).texts, SCRIPT: ""}
        for each in self.list_candidates(best, expressions.list_twins(best, self.facts), "twin"):
            key = identify(each.listing)
            verdict = self.verdicts.get("smaller" + key, "unknown")
            is_lone = {**each.listing.texts, SCRIPT: ""} == others
            if "twin" + key not in self.verdicts and verdict in ("passes", "unknown") and is_lone:
                found.append((verdict == "unknown", len(found), each))
        return min(found)[2] if found and self.twins < MOST_TWINS else None

    def propose(self) -> Candidate | None:
        if not self.best:
            untried = (each for each in self.starts if not self.has_tried(each))
            return next(untried, None)
        # What ran may have been called only by what is gone.
        cost = self.best.size()[0]
        if SMALLEST_PROBED <= cost <= self.cost_when_probed // 3:
            return Candidate("probe", "what runs", self.best, list_probe(self.best))
        if self.twins == 0:
            candidate = self.find_smaller(self.best)
            if not candidate and not self.has_retried:
                self.has_retried = True
                self.rejected = [parts for parts in self.rejected if not is_worth_retrying(parts)]
                candidate = self.find_smaller(self.best)
            if candidate:
                return candidate
        return self.find_twin(self.best)


def begin(programs: list[Program]) -> Reducer:
    starts = [Candidate("probe", "as it is", each, list_probe(each)) for each in programs]
    plain = [Candidate("smaller", "as it is", each, list_program(each)) for each in programs[:1]]
    return Reducer(starts + plain)
