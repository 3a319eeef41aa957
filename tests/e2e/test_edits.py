"""A change in the user's files makes another job, whose runs are not mixed with the old one's."""

import os
import subprocess

import pytest
from bisecting import ENDS, RAISES, blames, script, starts, write_ends

ALPHA_2 = [[("alpha", "1", "2", "culprit")]]


@pytest.fixture(autouse=True)
def project(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", "open('rows.csv').read()\nimport model\n")
    lastgood.write("model.py", script("alpha"))
    lastgood.write("rows.csv", "1")


def bisect_with_a_change(lastgood, pause, change):
    """Call `change` during the first run, and return the exit status and the progress."""
    os.mkfifo(pause)
    waits = f"import os\nif os.path.exists({str(pause)!r}):\n    open({str(pause)!r}).read()\n"
    lastgood.write("case.py", waits + "open('rows.csv').read()\nimport model\n")
    with lastgood.start("bisect", *ENDS, "case.py") as process:
        with open(pause, "w"):
            change()
            pause.unlink()
        _, progress = process.communicate(timeout=120)
    return process.returncode, progress


@pytest.mark.parametrize("name", ["model.py", "rows.csv"])
def test_an_edit_is_neither_bundled_nor_resumed(lastgood, name):
    runs = lastgood.json("bisect", *ENDS, "case.py")["runs"]
    lastgood.write("notes.txt", "nothing reads this")
    lastgood("bisect", "--resume")
    assert starts(lastgood) == runs

    lastgood.write(name, script("alpha") + "# edited\n")
    assert name in lastgood("bundle", status=2).stderr
    assert f"{name} has changed" in lastgood("bisect", "--resume").stderr
    assert starts(lastgood) == 2 * runs


def test_an_edit_in_mid_search_stops_it_and_spoils_nothing(lastgood, tmp_path):
    status, progress = bisect_with_a_change(
        lastgood, tmp_path / "pause", lambda: lastgood.write("model.py", "raise ValueError")
    )
    assert status == 2
    assert "model.py was edited" in progress
    lastgood.write("model.py", script("alpha"))
    answer = lastgood.json("bisect", "--resume")
    assert blames(answer) == ALPHA_2
    assert "ValueError" not in str(answer)


def test_a_change_of_data_in_mid_search_is_no_refusal(lastgood, tmp_path):
    status, progress = bisect_with_a_change(
        lastgood, tmp_path / "pause", lambda: lastgood.write("rows.csv", "2")
    )
    assert status == 0, progress


@pytest.mark.parametrize("name", ["scripts/settings.py", "lib/helper.py"])
def test_a_module_counts_though_git_ignores_it_or_it_lies_above(lastgood, name):
    subprocess.run(["git", "init", "--quiet"], cwd=lastgood.folder, check=True)
    lastgood.write(".gitignore", "settings.py\n")
    lastgood.write("lib/helper.py", "")
    lastgood.write("scripts/settings.py", "")
    edited = lastgood.folder / name
    lastgood.folder /= "scripts"
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", "import sys\nsys.path.append('../lib')\nimport helper, settings\n")
    lastgood("bisect", *ENDS, "--max-runs", 2, "case.py", status=3)
    edited.write_text("# edited\n")
    assert f"{edited.name} has changed" in lastgood("bisect", "--resume", status=3).stderr
