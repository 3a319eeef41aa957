"""SIGKILL at random moments. LASTGOOD_KILLS sets how many, and LASTGOOD_SEED which."""

import json
import math
import os
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import pytest
from bisecting import ENDS, blames, write_ends
from nights import break_alpha, causes, follow, states
from slurm_cluster import wait_until

KILLS_EACH = math.ceil(int(os.environ.get("LASTGOOD_KILLS", "9")) / 3)
SEED = os.environ.get("LASTGOOD_SEED", "1")
KILLS_IN_A_ROW = 3
RECORDED_RUNS = (
    "SELECT id FROM results UNION ALL SELECT id FROM answers WHERE question LIKE 'run %'"
)

CASE = """\
import importlib.metadata, sys
def note(word):
    with open({log!r}, "a") as log:
        print(word, file=log)
note("start")
found = list(importlib.metadata.distributions())
whole = all(file.locate().exists() for each in found for file in each.files or [])
if not whole or sorted(each.name for each in found) != ["alpha", "beta"]:
    note("half-built")
import alpha, beta
assert alpha.work(1) == beta.work(1)
"""

# The arguments, the exit status, and what matters of the answer.
COMMANDS = {
    "run": (
        ("--env", "good.txt", "--env", "bad.txt"),
        1,
        lambda answer: [result["judgement"] for result in answer["results"]],
    ),
    "bisect": ((*ENDS, "--resume", "fit"), 0, lambda answer: (blames(answer), answer["runs"])),
    "nightly": ((), 1, lambda answer: (causes(answer), states(answer))),
}


class Project:
    """Has had one quiet night, and can be put back to the moment after it."""

    def __init__(self, lastgood, index):
        self.lastgood = lastgood
        self.log = lastgood.folder / "log"
        self.saved = lastgood.folder.with_name("saved")
        index.add("alpha", "1")
        index.add("beta", "1")
        follow(lastgood, "alpha", "beta")
        write_ends(lastgood, "alpha==1 beta==1", "alpha==6 beta==6")
        for name in ("fit", "fit-again"):
            lastgood.write_case(name, f"# {name}\n" + CASE.format(log=str(self.log)))
        lastgood("nightly")
        break_alpha(index)
        index.add("beta", "6")
        shutil.copytree(lastgood.folder, self.saved)

    def reset(self, number):
        shutil.rmtree(self.lastgood.folder)
        shutil.copytree(self.saved, self.lastgood.folder)
        self.lastgood.environ["LASTGOOD_CACHE"] = f"{self.lastgood.cache}/{number}"

    def starts(self):
        words = self.log.read_text().split()
        assert "half-built" not in words
        return len(words)

    def unrecorded_starts(self):
        with closing(sqlite3.connect(self.lastgood.folder / ".lastgood" / "results.db")) as store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert store.execute("PRAGMA foreign_key_check").fetchall() == []
            return self.starts() - len(store.execute(RECORDED_RUNS).fetchall())


def play(lastgood, command, seconds):
    """Give what matters of its answer, or None if it was killed after so many seconds."""
    arguments, status, digest = COMMANDS[command]
    with lastgood.start(command, "--format", "json", *arguments) as process:
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=seconds)
        process.kill()
        out, err = process.communicate()
    if process.returncode < 0 and not out:
        return None
    assert process.returncode in (status, -9), err
    return digest(json.loads(out))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_costs_one_run_at_most(lastgood, index, command):
    project = Project(lastgood, index)
    chance = random.Random(SEED + command)
    project.reset("reference")
    began = time.monotonic()
    expected = play(lastgood, command, 600)
    seconds = time.monotonic() - began
    needed = project.starts()
    # A night's control is worth something only while it is fresh, so it is not kept.
    controls = 2 if command == "nightly" else 0
    assert expected and project.unrecorded_starts() == controls

    kills = rounds = 0
    while kills < KILLS_EACH:
        rounds += 1
        project.reset(rounds)
        for killed in range(KILLS_IN_A_ROW + 1):
            delay = chance.uniform(0, seconds / (killed + 1)) if killed < KILLS_IN_A_ROW else 600
            if answer := play(lastgood, command, delay):
                break
            assert project.unrecorded_starts() <= (killed + 1) * (1 + controls)
        kills += killed
        assert answer == expected
        assert project.unrecorded_starts() <= killed * (1 + controls) + controls
        if command != "run":  # which always starts from the beginning
            assert project.starts() <= needed + killed * (1 + 2 * controls)
    print(f"{command}: {kills} kills in {rounds} rounds")


def test_the_runs_of_several_killed_nights_add_up(lastgood, index):
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    log = lastgood.write("log", "")
    counts = f"import time\nwith open({str(log)!r}, 'a') as log:\n    log.write('.')\n"
    waits = "    log.flush()\n    time.sleep(300 * (log.tell() in (3, 5)))\n"
    lastgood.write_case("fit", counts + waits + "import alpha\nalpha.work(1)\n")
    lastgood("nightly")
    break_alpha(index)
    for starts in (3, 5):  # each night sees one failure, of the three that it takes
        with lastgood.start("nightly") as process:
            wait_until(lambda wanted=starts: log.stat().st_size == wanted, "the case waits")
            process.kill()
    lastgood("nightly", status=1)
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store:
        failures = store.execute("SELECT run FROM results WHERE status = 'fail'").fetchall()
    assert sorted(failures) == [(2,), (3,), (4,)]
