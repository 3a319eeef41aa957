"""Every release opens what each earlier format stored, and leaves a later format alone."""

import hashlib
import json
import platform
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from bisecting import alpha_breaks_in_4, blames, starts
from conftest import ROOT
from nights import break_alpha, states

SAMPLES = ROOT / "tests" / "samples" / "store"
NEWEST = len(list((ROOT / "harness" / "store" / "migrations").glob("*.sql")))
RELEASED = sorted(int(path.name.split("-")[1]) for path in SAMPLES.glob("version-*"))
each_version = pytest.mark.parametrize("version", RELEASED)


def unpack(lastgood, version, more_sql=""):
    shutil.copytree(SAMPLES / f"version-{version}", lastgood.folder, dirs_exist_ok=True)
    path = lastgood.write(".lastgood/results.db", "")
    with closing(sqlite3.connect(path)) as store:
        store.executescript((lastgood.folder / "results.sql").read_text() + more_sql)
    return path


def without_additions(now, then):
    """What is printed now, but for the fields that were not there then."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def schema(path):
    with closing(sqlite3.connect(path)) as store:
        columns = (
            "SELECT each.name, info.* FROM sqlite_master each, pragma_table_info(each.name) info"
        )
        return sorted(store.execute(columns), key=str)


@each_version
def test_it_reads_as_it_did(lastgood, version):
    unpack(lastgood, version)
    for command, then in json.loads((lastgood.folder / "printed.json").read_text()).items():
        now = json.loads(lastgood(*command.split(), "--format", "json").stdout)
        assert without_additions(now, then) == then, command
    lastgood("report")
    assert "alpha loses its layout" in (lastgood.folder / "reports" / "index.html").read_text()


@each_version
def test_the_next_night_goes_on_from_it(lastgood, index, version):
    path = unpack(lastgood, version)
    index.add("alpha", "1")
    break_alpha(index)
    index.add("alpha", "7")
    python = "{}.{}".format(*sys.version_info)
    lastgood("run", "--env", "newest", "--python", python, "fit", status=1)
    assert states(lastgood.json("nightly")) == {"fit": "fixed"}

    migrated = schema(path)
    shutil.rmtree(path.parent)
    lastgood("run", "--env", "newest", "--python", python, "fit")
    assert schema(path) == migrated


@pytest.mark.parametrize(
    "command", ["list", "report", "nightly", "run --env newest", "bisect --resume"]
)
def test_a_newer_store_is_refused_untouched(lastgood, command):
    path = unpack(lastgood, RELEASED[-1], f"PRAGMA user_version = {NEWEST + 1};")
    before = path.read_bytes()
    assert "newer lastgood" in lastgood(*command.split(), status=2).stderr
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


def environment_hash(python, alpha, beta):
    packages = [("python", "python", python), ("pypi", "alpha", alpha), ("pypi", "beta", beta)]
    fields = "".join(f"{kind}\0{name}\0{version}\0\0" for kind, name, version in packages)
    return hashlib.sha256(fields.encode()).hexdigest()


@pytest.fixture
def halfway(lastgood, index):
    """Two unfinished bisections in the first format, as if this machine's Python had made them."""
    alpha_breaks_in_4(lastgood, index)
    lastgood.write_case("fit", "import alpha\nalpha.work(1)\n")
    then, now = "3.11.7", platform.python_version()
    rows = (SAMPLES / "halfway-1.sql").read_text().replace(then, now)
    assert environment_hash(then, "1", "1") in rows
    for pair in [(alpha, beta) for alpha in "123456" for beta in "16"]:
        rows = rows.replace(environment_hash(then, *pair), environment_hash(now, *pair))
    tables = (ROOT / "harness" / "store" / "migrations" / "001.sql").read_text()
    with closing(sqlite3.connect(lastgood.write(".lastgood/results.db", ""))) as store:
        store.executescript(tables + rows)


@pytest.mark.usefixtures("halfway")
def test_a_bisection_of_the_first_format_is_shown_resumed_and_bundled(lastgood):
    assert lastgood.json("show", "bisection:1")["runs"] == 4

    answer = json.loads(lastgood("bisect", "--resume", "--max-runs", 50).stdout)

    assert blames(answer) == [[("alpha", "3", "4", "culprit")]]
    assert starts(lastgood) == answer["runs"] - 4
    assert answer["command"] == (
        "lastgood bisect --good good.txt --bad bad.txt --timeout 90 --jobs 1 --pre --max-runs 50"
        " --format json --executor=local -- python case.py"
    )
    lastgood("bundle", "bisection:1")
    assert (lastgood.folder / "bisection-1.tar.gz").exists()


@pytest.mark.usefixtures("halfway")
def test_a_bisection_of_the_first_format_goes_on_by_hand(lastgood):
    installed = {"alpha": "6", "beta": "6"}
    answer = json.loads(lastgood("bisect", "status", "--format", "json").stdout)
    reports = 1
    while "next" in answer:
        installed |= dict(pin.split("==") for pin in answer["next"]["pins"])
        word = "good" if installed["beta"] == "1" else "bad"
        answer = json.loads(lastgood("bisect", word, "--format", "json").stdout)
        reports += 1
    assert (blames(answer), answer["runs"]) == ([[("beta", "1", "6", "culprit")]], reports)
    assert "alpha.work(1)" in lastgood("show", "bisection:2", "--format", "markdown").stdout
