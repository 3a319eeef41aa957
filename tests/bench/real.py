"""Time whole bisections of real regressions, from a cold and a warm cache, beside a baseline.

The baseline is a plain binary search of the days between the ends, with a fresh uv venv for each
trial. It runs nothing twice, and ends with a day. REAL='jax suite' chooses among the regressions.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

import timeline

ROOT = Path(__file__).resolve().parents[2]
SUITE = "stack_checks.py"
BROKEN_TESTS = ("test_cast", "test_append", "test_normalize")
PYTEST = ("--", "pytest", "-q", "-p", "no:cacheprovider")
PARTS = ("case", "bytecode", "resolving", "installing", "ours")
COLUMNS = ("whole", *PARTS, "first run", "longest gap")


@dataclass
class Regression:
    days: tuple[str, str]
    python: str
    requirements: list[str]
    culprits: set[str]
    case: str = ""  # of the corpus; else it is the suite
    target: str = "cpu"
    ends: tuple[str, ...] = field(default=())  # in place of the days

    def arguments(self) -> list[str]:
        good, bad = self.ends or self.days
        asked = [word for each in self.requirements for word in ("--with", each)]
        subject = [self.case] if self.case else ["--python", self.python, *asked, *PYTEST, SUITE]
        return ["--good", good, "--bad", bad, *subject]


REGRESSIONS = {
    "cutout": Regression(
        days=("2020-05-20", "2021-02-20"),
        ends=("kaggle-2020-05", "kaggle-2021-02"),
        python="3.7",
        requirements=["tensorflow", "tensorflow-addons"],
        culprits={"tensorflow", "tensorflow-addons"},
        case="cutout",
        target="tpu-node-sim",
    ),
    "jax": Regression(
        days=("2024-07-01", "2025-07-01"),
        python="3.11",
        requirements=["jax"],
        culprits={"jax"},
        case="jax-tree-map-removed",
        target="xla-cpu",
    ),
    "suite": Regression(
        days=("2022-06-01", "2023-06-01"),
        python="3.10",
        requirements=["numpy", "pandas", "scikit-learn", "pytest"],
        culprits={"numpy", "pandas", "scikit-learn"},
    ),
}


class Bench:
    def __init__(self, binary: str, scratch: Path):
        self.binary = binary
        self.folder = scratch / "project"
        self.cache = scratch / "cache"
        self.folder.mkdir()
        shutil.copy(Path(__file__).with_name("real_suite") / SUITE, self.folder)
        self.environ = os.environ | {
            "LASTGOOD_CACHE": str(self.cache),
            "LASTGOOD_DATA": str(ROOT),
            "UV_CACHE_DIR": str(self.cache / "baseline"),
        }

    def chill(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)
        os.sync()

    def run(self, *command: object, check: bool = True) -> subprocess.CompletedProcess:
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self.folder, env=self.environ, capture_output=True)
        if check and done.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr.decode()}")
        return done

    def bisect(self, title: str, arguments: list[str], culprits: set[str], **variables) -> float:
        shutil.rmtree(self.folder / ".lastgood", ignore_errors=True)
        command = [self.binary, "bisect", "--format", "json", *arguments]
        line = timeline.record(command, self.folder, self.environ | variables)
        changes = [change for cause in line.answer["causes"] for change in cause["changes"]]
        assert {each["name"] for each in changes if each["role"] == "culprit"} == culprits, changes
        print_row(title, line.answer["runs"], line.seconds())
        return line.seconds()["whole"]

    def find_python(self, version: str) -> str:
        """The one that lastgood would use, which uv need not know of."""
        pins = self.folder / "python.json"
        pins.write_text(f'{{"schema": 1, "python": {{"version": "{version}"}}, "packages": []}}')
        ask = ("python", "-c", "import os, sys; print(os.path.realpath(sys.executable))")
        return self.run(self.binary, "shell", pins, "--", *ask).stdout.decode().strip()

    def copy_without_twin(self, regression: Regression) -> Path:
        case = self.folder / "plain"
        case.mkdir(exist_ok=True)
        fields = {"schema": 1, "title": "plain", "target": regression.target}
        (case / "case.json").write_text(json.dumps(fields))
        shutil.copy(ROOT / "cases" / regression.case / "failing.py", case)
        return case

    def passes(self, regression: Regression, python: str, day: date, spent: dict) -> bool:
        venv = self.cache / "baseline-venv"
        subject = [self.copy_without_twin(regression)] if regression.case else [*PYTEST, SUITE]
        start = time.time()
        self.run("uv", "venv", "--clear", "--python", python, venv)
        dated = ("--python", venv, "--exclude-newer", day)
        self.run("uv", "pip", "install", *dated, *regression.requirements)
        installed = time.time()
        # lastgood only lends its target here, so that both sides run the case alike.
        done = self.run(self.binary, "run", "--env", venv, *subject, check=False)
        spent["installing"] += installed - start
        spent["case"] += time.time() - installed
        return done.returncode == 0

    def search_plainly(self, title: str, regression: Regression) -> float:
        python = self.find_python(regression.python)
        good, bad = map(date.fromisoformat, regression.days)
        spent = {"case": 0.0, "installing": 0.0}
        assert self.passes(regression, python, good, spent)
        assert not self.passes(regression, python, bad, spent)
        runs = 2
        while (bad - good).days > 1:
            middle = good + timedelta((bad - good).days // 2)
            good, bad = (
                (middle, bad) if self.passes(regression, python, middle, spent) else (good, middle)
            )
            runs += 1
        print_row(f"{title}: {bad}", runs, {"whole": sum(spent.values())} | spent)
        return sum(spent.values())


def print_row(title: str, runs: int, seconds: dict[str, float]) -> None:
    cells = [f"{seconds[name]:11.1f}" if name in seconds else " " * 11 for name in COLUMNS]
    ratio = seconds["whole"] / seconds["case"]
    print(f"  {title:27}{runs:5}{' '.join(cells)}{ratio:12.2f}", flush=True)


def measure(bench: Bench, regression: Regression) -> None:
    asked = (regression.arguments(), regression.culprits)
    bench.chill()
    cold = bench.bisect("cold", *asked)
    warm = bench.bisect("warm", *asked)
    if not regression.case:
        alone = [
            bench.bisect(f"warm, {test}", [*asked[0][:-1], f"{SUITE}::{test}"], {culprit})
            for test, culprit in zip(BROKEN_TESTS, sorted(regression.culprits), strict=True)
        ]
        print(f"  the suite, to its three tests one by one: x{warm / sum(alone):.2f}")
    else:
        bench.chill()
        in_turn = bench.bisect("cold, nothing ahead", *asked, LASTGOOD_AHEAD="0")
        print(f"  cold, to the same with nothing prepared ahead: x{cold / in_turn:.2f}")
    bench.chill()
    plain_cold = bench.search_plainly("baseline, cold", regression)
    plain_warm = bench.search_plainly("baseline, warm", regression)
    print(f"  to the baseline: x{cold / plain_cold:.2f} cold, x{warm / plain_warm:.2f} warm")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(os.path.abspath(sys.argv[1]), Path(scratch))
        for name in os.environ.get("REAL", " ".join(REGRESSIONS)).split():
            print(f"{name:29} runs{' '.join(f'{each:>11}' for each in COLUMNS)}  whole/case")
            measure(bench, REGRESSIONS[name])
            print(f"  {os.cpu_count()} cores, load {os.getloadavg()[2]:.1f}")


if __name__ == "__main__":
    main()
