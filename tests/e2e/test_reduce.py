"""`lastgood reduce`: from what was bisected to a minimal case."""

import json
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from bisecting import ENDS, write_ends
from real_wheels import publish_real

PAD = """def pad(rows, size, strict=False):
    if {} and strict and len(rows) % size:
        raise ValueError(f"ambiguous reshape of {{rows}}")
    return rows
def read(path):
    for line in open(path):
        if {} and "?" in line:
            raise ValueError("cannot parse a line of the file")
def check(text):
    if {} and "?" in text:
        raise ValueError("cannot parse the text")
def scale(x):
    return x * (3 if {} else 2)
"""
FILLER = "".join(f"value{n} = {n} * 2\nprint(value{n})\n" for n in range(20))
NO_VIEWS = {"LASTGOOD_VIEWS": "off"}
FAILS = "import alpha\nalpha.pad([1], 4, strict=True)\n"


@pytest.fixture(autouse=True)
def regression(lastgood, index):
    for version in "12":
        index.add("alpha", version, top=PAD.format(*[version == "2"] * 4))
    index.add("bystander", "1")
    write_ends(lastgood, "alpha==1 bystander==1", "alpha==2 bystander==1")


def reduce(lastgood, *options, **more):
    return lastgood.json("reduce", "-o", "small", *options, **more)


def replay_elsewhere(lastgood):
    elsewhere = lastgood.folder.parent / "elsewhere"
    elsewhere.mkdir()
    shutil.move(lastgood.folder / "small", elsewhere / "small")
    shutil.rmtree(lastgood.folder)
    lastgood("run", "--boundaries", "./small", cwd=elsewhere)
    return elsewhere / "small"


def test_a_notebook_with_a_package_and_settings_becomes_a_case_with_a_twin(lastgood):
    lastgood.write("settings.json", {"batch": 4, "name": "first"})
    lastgood.write("tools/__init__.py", "from .batches import Batcher\n")
    lastgood.write(
        "tools/batches.py",
        """import alpha
class Batcher:
    def __init__(self, size): self.size = size
    def unused(self): return 1
    def batch(self, rows):
        count = len(rows)
        return alpha.pad(rows, self.size, strict=True)
""",
    )
    cells = [
        "%matplotlib inline\nimport json, tools\nsettings = json.load(open('settings.json'))",
        FILLER,
        "!echo starting\nbatcher = tools.Batcher(settings['batch'])",
        "for count in 4, 8, 3:\n    print(batcher.batch(list(range(count))))",
        FILLER,
    ]
    notebook = {"nbformat": 4, "cells": [{"cell_type": "code", "source": each} for each in cells]}
    lastgood.write("train.ipynb", notebook)
    lastgood("bisect", *ENDS, "train.ipynb")

    reduced = reduce(lastgood)

    assert (reduced["lines_before"], reduced["lines_after"], reduced["files"]) == (95, 2, [])
    assert reduced["runs"] <= 40
    assert "strict=True" in reduced["script"]
    assert "strict" not in reduced["twin"]
    assert reduced["script"].splitlines()[-1] in lastgood("show").stdout
    report = lastgood("show", "--format", "markdown").stdout
    assert reduced["script"] in report
    assert "bystander" not in report
    definition = json.loads((replay_elsewhere(lastgood) / "case.json").read_text())
    assert definition["requirements"] == ["alpha"]
    assert definition["boundaries"][0]["change"] == "alpha 1 -> 2"


def test_a_command_takes_along_the_one_row_that_matters(lastgood):
    rows = [f"{n},{'?' if n == 21 else n}\n" for n in range(40)]
    path = lastgood.write("data/rows.txt", "".join(rows))
    lastgood.write("data/unused.txt", "a\n")
    lastgood.write(
        "load.py", f"import alpha, sys\nopen('data/unused.txt')\n{FILLER}alpha.read(sys.argv[1])\n"
    )
    lastgood("bisect", *ENDS, "--", "python", "load.py", path)

    assert reduce(lastgood)["files"] == ["data/rows.txt"]

    assert path.read_text() == "".join(rows)
    assert (replay_elsewhere(lastgood) / "data" / "rows.txt").read_text() == "21,?\n"


def test_one_test_of_a_suite_keeps_its_assertion_and_loses_pytest(lastgood, index):
    tools = publish_real(index, "pytest")
    write_ends(lastgood, f"alpha==1 {tools}", f"alpha==2 {tools}")
    lastgood.write("conftest.py", "import pytest\n@pytest.fixture\ndef two():\n    yield 2\n")
    lastgood.write(
        "tests/test_scale.py",
        """import alpha, pytest
def test_fine(): pass
class TestScale:
    @pytest.mark.parametrize("x, times", [(0, 7), (5, 5)])
    def test_twice(self, two, tmp_path, x, times):
        (tmp_path / "note").write_text("x")
        assert alpha.scale(x) == two * x
""",
    )
    lastgood.write("tests/test_other.py", "def test_other(): pass\n")
    lastgood("bisect", *ENDS, "--", "pytest")

    assert lastgood.json("reduce", "-o", "whole", "--max-runs", 2)["files"] == []
    reduced = reduce(lastgood)

    assert reduced["lines_after"] <= 4
    assert "assert alpha.scale(" in reduced["script"]
    assert "pytest" not in reduced["packages"]
    replay_elsewhere(lastgood)


def test_a_script_starts_with_its_folders_annotations_and_modules(lastgood):
    lastgood.write("results/.keep", "")
    lastgood.write("old.py", "print 'never imported'\n")
    lastgood.write(
        "lib/padding.py",
        """import alpha, functools
@functools.singledispatch
def pad(size): pass
@pad.register
def _(size: int):
    alpha.pad([1], size, strict=True)
""",
    )
    lastgood.write(
        "scripts/train.py",
        f"""import os, sys
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "lib"))
import padding
if not sys.argv:
    import old
open("results/log.txt", "w").write("{"é" * 200}")
padding.pad(4)
""",
    )
    lastgood("bisect", *ENDS, "scripts/train.py")

    reduced = reduce(lastgood, "--max-runs", 12)

    assert (reduced["files"], "padding" in reduced["script"]) == ([], False)


def test_it_warns_of_secrets_and_of_what_stays_on_this_machine(lastgood):
    settings = {"password": "s3cr3t?value", "rows": ["a"] * 30}
    lastgood.write("settings.json", "\ufeff" + json.dumps(settings))
    lastgood.write(
        "case.py",
        """import alpha, json, os
settings = json.load(open("settings.json", encoding="utf-8-sig"))
alpha.check(settings["password"] * int(os.environ["TIMES"]))
""",
    )
    lastgood.environ["TIMES"] = "1"
    lastgood("bisect", *ENDS, "case.py")

    whole = lastgood("reduce", "-o", "whole", "--max-runs", 2)
    reduced = reduce(lastgood, "--max-runs", 14)

    assert "settings.json seems to hold a secret" in whole.stderr
    assert "reads $TIMES" in whole.stderr
    assert "s3cr3t" not in json.dumps(reduced)


@pytest.fixture
def outside():
    """A folder that no view covers."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


@pytest.mark.parametrize("has_view", [True, False])
def test_a_view_keeps_candidates_from_real_files(lastgood, tmp_path, outside, has_view):
    """The script does its damage only once it is reduced."""
    folders = [lastgood.folder / "results", tmp_path / "home" / "results", outside]
    files = [folder / "precious" for folder in folders]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    lastgood.write(
        "clean.py",
        f"""import contextlib, os
for path in os.getenv("DOOMED", "").split(":"):
    with contextlib.suppress(OSError):
        os.unlink(path)
{FAILS}""",
    )
    lastgood("bisect", *ENDS, "clean.py")
    variables = {"DOOMED": ":".join(map(str, files))} | ({} if has_view else NO_VIEWS)

    reduce(lastgood, "--max-runs", 2, "--without-view", env=variables)

    assert [file.exists() for file in files] == [has_view] * len(files)


def test_without_a_view_it_asks_first_and_the_limit_keeps_the_best_so_far(lastgood):
    lastgood.write("case.py", FILLER + FAILS)
    lastgood("bisect", *ENDS, "case.py")

    refused = lastgood("reduce", "-o", "small", env=NO_VIEWS, status=2)
    assert "--without-view" in refused.stderr
    assert not (lastgood.folder / "small").exists()

    reduced = reduce(lastgood, "--without-view", "--max-runs", 8, env=NO_VIEWS)
    assert (reduced["runs"], reduced["cut_short"], reduced["lines_after"]) == (8, True, 2)
    assert "exists already" in lastgood("reduce", "-o", "small", status=2).stderr
    assert "no cause 2" in lastgood("reduce", "--cause", 2, "-o", "other", status=2).stderr


def test_ctrl_c_keeps_the_best_so_far(lastgood):
    lastgood.write("case.py", FILLER + FAILS)
    lastgood("bisect", *ENDS, "case.py")

    with lastgood.start("reduce", "-o", "small") as process:
        assert any("   2 lines" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate()

    assert process.returncode == 130
    assert "2 lines, from 42" in out
    replay_elsewhere(lastgood)


def test_what_cannot_be_reduced_is_refused(lastgood):
    lastgood.write("case.py", FAILS)
    lastgood("bisect", *ENDS, "--", "sh", "-c", "python case.py")
    assert "only a script" in lastgood("reduce", "-o", "small", status=2).stderr
    assert "cannot be written" in lastgood("reduce", "-o", "case.py/small", status=2).stderr
    assert "with -o" in lastgood("reduce", status=2).stderr
