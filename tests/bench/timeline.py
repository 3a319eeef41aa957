"""Splits a bisection's clock time into the case, bytecode, resolving, installing, and the rest."""

import json
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Span = tuple[float, float]

# Stands in for uv, and notes when each call starts and ends, even one that is cancelled.
LOGGER = """#!/bin/sh
start=$(date +%s.%N)
trap 'echo "$start $(date +%s.%N) $4" >>"{log}"' EXIT
trap 'exit 143' TERM
"{uv}" "$@"
"""
TRIAL_LINE = re.compile(r"\s+trial:\d+ ")


@dataclass
class Timeline:
    answer: dict
    whole: Span
    runs: list[Span]
    resolving: list[Span]
    installing: list[Span]

    def seconds(self) -> dict[str, float]:
        """What uv does beside a run costs no waiting, so only the rest of it is counted."""
        running = covered(self.runs)
        bytecode = sum(run["compiling_seconds"] for run in self.answer["trials"])
        resolving = covered(self.runs + self.resolving) - running
        installing = covered(self.runs + self.resolving + self.installing) - running - resolving
        whole = covered([self.whole])
        ours = whole - running - resolving - installing
        return {
            "whole": whole,
            "case": running - bytecode,
            "bytecode": bytecode,
            "resolving": resolving,
            "installing": installing,
            "ours": ours,
            "first run": self.runs[0][0] - self.whole[0],
            "longest gap": max(b[0] - a[1] for a, b in zip(self.runs, self.runs[1:], strict=False)),
        }


def covered(spans: list[Span]) -> float:
    total, reached = 0.0, 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total


def record(command: list[str], folder: Path, environ: dict[str, str]) -> Timeline:
    """Run a `lastgood bisect --format json`. A run is taken to end when its line is printed."""
    log, logger = folder.parent / "uv.log", folder.parent / "uv"
    log.write_text("")
    logger.write_text(LOGGER.format(log=log, uv=shutil.which("uv")))
    logger.chmod(0o755)
    start = time.time()
    with (folder.parent / "answer.json").open("w+") as out:
        with subprocess.Popen(
            command,
            cwd=folder,
            env=environ | {"LASTGOOD_UV": str(logger)},
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            lines = [(time.time(), line) for line in process.stderr or ()]
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{''.join(line for _, line in lines)}")
        out.seek(0)
        answer = json.load(out)
    whole = (start, time.time())
    ends = [when for when, line in lines if TRIAL_LINE.match(line)]
    runs = [(end - run["seconds"], end) for end, run in zip(ends, answer["trials"], strict=True)]
    calls = [[*row.split(), ""][:3] for row in log.read_text().splitlines()]
    resolving = [(float(a), float(b)) for a, b, verb in calls if verb == "compile"]
    installing = [(float(a), float(b)) for a, b, verb in calls if verb != "compile"]
    return Timeline(answer, whole, runs, resolving, installing)
