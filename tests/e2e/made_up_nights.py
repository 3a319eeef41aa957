"""Writes a long history straight into a store, since playing it would take days.

Nothing in it was run. Every track moves every night, so no result is reused, and no two logs
are the same. Each week a few cases break in one track, and three nights later they are fixed.
"""

import hashlib
import json
import random
import sqlite3
from contextlib import closing

FIRST_NIGHT = 1_735_700_400
DAY = 86_400
CULPRIT = {"kind": "pypi", "name": "lib00", "from": "1.11", "to": "1.12"}
PIN = CULPRIT | {"from": "1.12", "to": "1.11"}
MESSAGE = "KeyError: 'layout'"
SCRIPT = "import lib00\n\n# One step shows {}.\nresult = lib00.work({})\nassert result == 1\n"
CHATTER = "".join(f"step {step}: loss {1 / (step + 1):.6f}\n" for step in range(20))
TRACEBACK = f"""Traceback (most recent call last):
  File "failing.py", line 4, in <module>
    result = lib00.work(1)
{MESSAGE}
"""


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def package_line(name, minor):
    version = f"1.{minor}"
    fields = {"name": name, "version": version, "hash": f"sha256:{digest(name + version)}"}
    return json.dumps({"kind": "pypi"} | fields)


class History:
    def __init__(self, database, cases, tracks, packages):
        self.database = database
        self.random = random.Random(1)
        self.minors = [{f"lib{n:02}": 0 for n in range(packages)} for _ in range(tracks)]
        self.cases = [self.add_case(f"case-{number:02}") for number in range(cases)]
        self.bisection = None

    def insert(self, table, **row):
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.database.execute(sql, list(row.values())).lastrowid

    def add_text(self, content):
        return self.insert("texts", hash=digest(content), content=content)

    def add_case(self, name):
        failing, twin = (self.add_text(SCRIPT.format(name, x)) for x in (1, 1.0))
        about = {"name": name, "hash": name, "title": f"The made-up {name}"}
        target = {"target": "cpu", "target_title": "This machine, with no device required"}
        return self.insert("cases", **about, **target, failing_script=failing, twin_script=twin)

    def copy_bisection(self, started):
        """The store's first bisection, if it has one, with its journal."""
        copy = self.database.execute(
            "INSERT INTO bisections (key, arguments, manual, started, finished, result)"
            " SELECT ?1, arguments, manual, ?1, ?1, result FROM bisections WHERE id = 1",
            [started],
        )
        if copy.rowcount:
            self.bisection = copy.lastrowid
            self.database.execute(
                "INSERT INTO answers (bisection, question, answer)"
                " SELECT ?, question, answer FROM answers WHERE bisection = 1",
                [self.bisection],
            )

    def move_track(self, run, track):
        minors = self.minors[track]
        changes = []
        for name in self.random.sample(sorted(minors), self.random.randint(1, 3)):
            versions = {"from": f"1.{minors[name]}", "to": f"1.{minors[name] + 1}"}
            changes.append({"kind": "pypi", "name": name} | versions)
            minors[name] += 1
        lines = ",\n".join(package_line(*package) for package in minors.items())
        text = f'{{"schema": 1, "python": {{"version": "3.12"}}, "packages": [\n{lines}]}}'
        manifest = self.insert("manifests", hash=f"{run} {track}", content=text)
        column = {"run": run, "position": track}
        self.insert("environments", **column, label=f"track-{track}")
        moved = {"manifest": manifest, "first": 0, "changes": json.dumps(changes)}
        self.insert("night_tracks", **column, **moved, path="manifests/track.json", outage=0)
        return manifest

    def add_result(self, cell, script, fails):
        slowness = (1 + cell["subject"] % 9) * (1.6 if cell["run"] % 200 > 120 else 1)
        return self.insert(
            "results",
            manifest=cell["manifest"],
            case_hash=str(cell["subject"]),
            script=script,
            target="cpu",
            target_hash="",
            run=cell["run"],
            recorded=0,
            status="fail" if fails else "pass",
            started=1,
            signature=MESSAGE if fails else None,
            reason=MESSAGE if fails else None,
            exit_status=int(fails),
            signal=0,
            seconds=slowness * self.random.uniform(0.95, 1.05),
            peak_memory=int((300 + cell["run"] // 50 * 20 + self.random.random() * 9) * 2**20),
            metric=0,
            cold=0,
            log=self.add_text(f"{script} {cell}\n{CHATTER}{TRACEBACK if fails else ''}"),
        )

    def add_cell(self, place, manifest, state, since):
        fails = state in ("new", "still_failing")
        cell = place | {"subject": self.cases[place["line"]], "manifest": manifest}
        self.insert(
            "cells",
            **cell,
            judgement="new_failure" if fails else "pass",
            failing=self.add_result(cell, "failing", fails),
            twin=self.add_result(cell, "twin", False),
        )
        self.insert(
            "night_results",
            **place,
            **{"state": state, "regression": state == "new", "known": 0, "reused": 0},
            **{"script": "failing", "since": since if fails else 0, "pending": 0},
            causes="[0]" if fails else "[]",
            bisection=self.bisection if fails else None,
        )

    def add_night(self, number):
        week, weekday = divmod(number, 7)
        started = FIRST_NIGHT + number * DAY
        times = {"started": started, "finished": started + 1800}
        run = self.insert("runs", kind="night", command="lastgood nightly", **times)
        state = {0: "new", 1: "still_failing", 2: "still_failing", 3: "fixed"}.get(weekday)
        broken = {(week * 5 + offset) % len(self.cases) for offset in range(1 + (week + 1) % 3)}

        self.insert("nights", run=run, verdict="regressed" if state == "new" else "green")
        if state == "new":
            self.copy_bisection(started)
        if state in ("new", "still_failing"):
            cause = {"culprits": json.dumps([CULPRIT]), "coupled": "[]", "pins": json.dumps([PIN])}
            self.insert("night_causes", run=run, position=0, **cause, pins_verified=1)
        for track in range(len(self.minors)):
            manifest = self.move_track(run, track)
            for line in range(len(self.cases)):
                is_hit = state and line in broken and track == week % len(self.minors)
                usual = "flaky" if self.random.random() < 0.001 else "passing"
                place = {"run": run, "line": line, "environment": track}
                self.add_cell(place, manifest, state if is_hit else usual, started - weekday * DAY)
        return run

    def add_suite(self, runs, track, tests, breaks):
        """The first case becomes a suite. If it `breaks`, a tenth of it does on the last night."""
        suite = {"track": track, "suite": "case-00"}
        usual = {"seconds": 0.01, "regression": 0, "known": 0, "since": 0, "pending": 0}
        for run in runs:
            self.insert("suite_nights", run=run, **suite)
        for number in range(tests):
            test = self.insert("tests", **suite, node=f"test_it.py::test[{number}]")
            span = usual | {"test": test, "causes": "[]"}
            fails = breaks and number % 10 == 0
            last = runs[-2] if fails else runs[-1]
            self.insert("test_spans", **span, first=runs[0], last=last, state="passing")
            if fails:
                failure = {"state": "new", "signature": MESSAGE, "message": MESSAGE}
                self.insert("test_spans", **span, **failure, first=runs[-1], last=runs[-1])


def make_up_nights(project, nights, cases, tracks, packages, tests=0):
    """Add nights to the store of a project, which must have one."""
    with closing(sqlite3.connect(project / ".lastgood" / "results.db")) as database, database:
        database.execute("PRAGMA cache_size = -300000")
        history = History(database, cases, tracks, packages)
        runs = [history.add_night(number) for number in range(nights)]
        for track in range(2 if tests else 0):
            history.add_suite(runs, f"track-{track}", tests, breaks=track == 1)
