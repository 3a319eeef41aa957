"""Print how time and memory grow at ten times the packages, the cases and the history."""

import shutil
import sys
from functools import partial
from pathlib import Path

from measuring import interleave, print_ratio
from workbench import PACKAGES, Workbench, workbench

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from made_up_nights import make_up_nights

GROWTH = 10
ROUNDS = 3
CASES = 40
NIGHTS = 10


def compare(bench: Workbench, title: str, small: list[object], large: list[object]) -> None:
    """Each is a folder to run in, followed by the arguments."""
    commands = [("env", "-C", folder, bench.binary, *rest) for folder, *rest in (small, large)]
    before, after = interleave(ROUNDS, *(partial(bench.shell.time, *each) for each in commands))
    print_ratio(title, after, before)
    low, high = (bench.shell.peak_megabytes(*each) for each in commands)
    print(f"  memory x{high / low:.2f}  {high:.0f} MB against {low:.0f} MB")


def grow_packages(bench: Workbench) -> None:
    sizes = (PACKAGES, PACKAGES * GROWTH)
    for size in sizes:
        bench.make_venv(f"good-{size}", size, files=5)
        bench.write_pins(f"bad-{size}.txt", [3] + [1] * (size - 1))
    bench.publish(0, 2, files=5)
    bench.publish(0, 3, files=5, body="raise KeyError")
    bench.project.write("case.py", "import lib0000\nlib0000.work(1)\n")

    title = f"{sizes[1]} packages against {sizes[0]}"
    compare(bench, f"`snapshot`, {title}", *([".", "snapshot", f"good-{size}"] for size in sizes))
    bisections = (
        [".", "bisect", "--good", f"good-{size}.txt", "--bad", f"bad-{size}.txt", "case.py"]
        for size in sizes
    )
    compare(bench, f"`bisect`, {title}", *bisections)


def grow_cases(bench: Workbench) -> None:
    sizes = (CASES, CASES * GROWTH)
    for size in sizes:
        bench.write_cases(f"cases-{size}/cases", size)
    runs = ([f"cases-{size}", "run", "--env", f"../good-{PACKAGES}"] for size in sizes)
    compare(bench, f"`run`, {sizes[1]} cases against {sizes[0]}", *runs)


def grow_history(bench: Workbench) -> None:
    sizes = (NIGHTS, NIGHTS * GROWTH)
    for size in sizes:
        project = bench.project.folder / f"nights-{size}"
        shutil.copytree(bench.project.folder / ".lastgood", project / ".lastgood")
        make_up_nights(project, nights=size, cases=100, tracks=3, packages=100)
    reports = ([f"nights-{size}", "report"] for size in sizes)
    compare(bench, f"`report`, {sizes[1]} nights against {sizes[0]}", *reports)


def main() -> None:
    with workbench() as bench:
        grow_packages(bench)
        grow_cases(bench)
        grow_history(bench)


if __name__ == "__main__":
    main()
