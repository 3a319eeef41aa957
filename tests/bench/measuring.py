"""Times commands side by side, and prints their ratios."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SAMPLE_SECONDS = 0.001


@dataclass(frozen=True)
class Cost:
    """Seconds on the clock, and of the processor for a command and all that it started."""

    wall: float
    cpu: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu)

    def __mul__(self, factor: float) -> "Cost":
        return Cost(self.wall * factor, self.cpu * factor)


@dataclass
class Shell:
    """Where commands run, and with which variables. Any failure ends the benchmark."""

    folder: Path
    environ: dict[str, str]
    output: str = ""  # of the last command

    def time(self, *command: object, watch: Callable[[int], None] | None = None) -> Cost:
        words = [str(word) for word in command]
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            process = subprocess.Popen(
                words, cwd=self.folder, env=self.environ, stdout=out, stderr=err
            )
            if watch:
                watch(process.pid)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            out.seek(0)
            err.seek(0)
            self.output = out.read()
            if process.returncode != 0:
                sys.exit(f"{' '.join(words)} failed:\n{self.output}{err.read()}")
        return Cost(wall, usage.ru_utime + usage.ru_stime)

    def peak_megabytes(self, *command: object) -> float:
        """Of that one process. The kernel's account at its end would include uv and the cases."""
        peaks = []

        def sample(pid: int) -> None:
            while True:
                _, found, rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
                if not found:
                    return
                peaks.append(int(rest.split()[0]))
                time.sleep(SAMPLE_SECONDS)

        self.time(*command, watch=sample)
        return peaks[-1] * 1024 / 1e6


def interleave(rounds: int, *sides: Callable[[], Cost]) -> list[list[Cost]]:
    """Let the sides take turns, after a round that warms the caches. Gives the costs of each."""
    for side in sides:
        side()
    costs: list[list[Cost]] = [[] for _ in sides]
    for number in range(rounds):
        turns = list(enumerate(sides))
        for position, side in reversed(turns) if number % 2 else turns:
            costs[position].append(side())
    return costs


def print_ratio(title: str, costs: list[Cost], others: list[Cost]) -> None:
    """The median and the range of the ratios within rounds, and the median costs."""
    print(title)
    for clock in ("wall", "cpu"):
        ours, theirs = ([getattr(cost, clock) for cost in side] for side in (costs, others))
        ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
        print(
            f"  {clock:4} x{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            f"  {statistics.median(ours) * 1000:.0f} ms"
            f" against {statistics.median(theirs) * 1000:.0f} ms"
        )
    print(f"  {len(costs)} rounds, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
