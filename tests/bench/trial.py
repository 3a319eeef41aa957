"""Time a bisection among 300 packages and 30,000 files against a fresh venv for each trial.

Our cost for a trial is all that the command takes, less its runs of the case, divided by the
number of different environments that it tried.
"""

import json
import shutil

from measuring import Cost, interleave, print_ratio
from workbench import PACKAGES, Workbench, package_name, workbench

ROUNDS = 7
CHANGED = range(5, PACKAGES, 10)
CULPRIT = CHANGED[17]
RELEASES = 16
FIRST_BAD = 11
BISECT = ("bisect", "--format", "json", "--good", "good.txt", "--bad", "bad.txt", "case.py")
# It imports all that changed and fails without a traceback, so the search gets no hint.
CASE = f"""\
import importlib, sys
modules = [importlib.import_module(name) for name in {[package_name(n) for n in CHANGED]}]
sys.exit(any([module.work(1) != 1 for module in modules]))
"""


def plant_regression(bench: Workbench) -> None:
    bench.make_venv("good")
    for number in CHANGED:
        bench.publish(number, RELEASES)
    for version in range(2, RELEASES + 1):
        bench.publish(CULPRIT, version, body="x += 1" if version >= FIRST_BAD else "")
    bench.write_pins("bad.txt", [RELEASES if n in CHANGED else 1 for n in range(PACKAGES)])
    bench.project.write("case.py", CASE)
    # uv has kept the lists of releases from before these.
    bench.shell.time("uv", "cache", "clean")


def time_trial(bench: Workbench) -> Cost:
    shutil.rmtree(bench.project.folder / ".lastgood", ignore_errors=True)
    whole = bench.lastgood(*BISECT)
    answer = json.loads(bench.shell.output)
    (blamed,) = answer["causes"][0]["changes"]
    assert (blamed["name"], blamed["first_bad"]) == (package_name(CULPRIT), str(FIRST_BAD))

    case = bench.shell.time("good/bin/python", "case.py")
    environments = {trial["environment"] for trial in answer["trials"]}
    return (whole + case * -answer["runs"]) * (1 / len(environments))


def time_fresh_venv(bench: Workbench) -> Cost:
    shutil.rmtree(bench.project.folder / "fresh", ignore_errors=True)
    return bench.install("fresh", "bad.txt")


def main() -> None:
    with workbench() as bench:
        plant_regression(bench)
        ours, fresh = interleave(ROUNDS, lambda: time_trial(bench), lambda: time_fresh_venv(bench))
        print_ratio("A trial against `uv venv` and `uv pip install`", ours, fresh)
        bench.print_memory(*BISECT)


if __name__ == "__main__":
    main()
