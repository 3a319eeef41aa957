"""One step of `lastgood reduce`: learn how the last candidate did, and write the next.

The argument is the folder that keeps the state and the candidates. Standard input has a JSON
object: an "order" at first, and later a "verdict". workflow/reduce/reduce.c reads the answer.
"""

from __future__ import annotations

import json
import pickle
import sys
from pathlib import Path
from typing import Any

import reducer
from cautions import list_cautions
from gathering import Gatherer, Order
from parsing import Refusal
from program import list_imports, list_program
from starts import list_starts

DEEPEST_RECURSION = 10000


def describe(candidate: reducer.Candidate, folder: Path) -> dict[str, object]:
    """A probe is no case to keep, so its program is also written without the probe."""
    plain = list_program(candidate.program)
    modules = candidate.program.modules
    imports = {name.partition(".")[0] for each in modules.values() for name in list_imports(each)}
    candidate.listing.write(folder / "run")
    plain.write(folder / "case")
    return {
        "folder": str(folder),
        "kind": candidate.kind,
        "label": candidate.label,
        "lines": plain.count_lines(),
        "cautions": list(list_cautions(candidate.program)),
        "imports": sorted(imports - set(modules)),
    }


def step(work: Path, message: dict[str, Any]) -> dict[str, object]:
    state_file = work / "state"
    answer: dict[str, object] = {}
    if "order" in message:
        gatherer = Gatherer(Order(**message["order"]))
        state, count = reducer.begin(list_starts(gatherer)), 0
        answer = {"lines": gatherer.lines, "folders": sorted(gatherer.folders)}
    else:
        state, count, tried = pickle.loads(state_file.read_bytes())
        state.learn(tried, message["verdict"], message)
    candidate = state.propose()
    state_file.write_bytes(pickle.dumps((state, count + 1, candidate)))
    return {**answer, "next": candidate and describe(candidate, work / str(count))}


def main() -> None:
    sys.setrecursionlimit(DEEPEST_RECURSION)
    try:
        answer = step(Path(sys.argv[1]), json.load(sys.stdin))
    except Refusal as refusal:
        answer = {"refusal": str(refusal)}
    json.dump(answer, sys.stdout)


main()
