"""Failures before any script starts: build tools, the resolver's fall, and Python's patches."""

import os
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from bisecting import ENDS, RAISES, blames, script, write_ends
from source_release import OldWheel, SourceRelease

PYTHON = "{}.{}".format(*sys.version_info)
DATES = ("--good", "2022-01-20", "--bad", "2022-06-20", "--python", PYTHON)
USES_FORGE = "import forge; forge.work(1)"
NEVER_BUILDS = "raise RuntimeError('this Python is too new')"


def month(number):
    return date(2022, number, 10)


def forge_breaks_in_4(index, **legacy):
    """legacy is built with forge and an innocent anvil, and has no wheel for this Python."""
    for number in range(1, 7):
        index.add("forge", str(number), uploaded=month(number), body=RAISES * (number >= 4))
    index.add("anvil", "1", uploaded=month(1))
    index.add("anvil", "2", uploaded=month(2))
    fields = {"build_requires": ["forge", "anvil"], "build": USES_FORGE} | legacy
    index.publish(SourceRelease("legacy", "1", month(1), **fields))


def test_a_build_tool_is_blamed_and_its_constraint_works(lastgood, index):
    forge_breaks_in_4(index)
    index.publish(OldWheel("legacy", "1", month(1)))

    answer = lastgood.json("bisect", *DATES, "--with", "legacy==1")

    assert blames(answer) == [[("forge", "3", "4", "culprit")]]
    assert answer["causes"][0]["changes"][0]["kind"] == "build"
    assert answer["causes"][0]["message"] == "legacy 1 failed to build (KeyError: 'layout')"
    assert (answer["pins"], answer["build_constraints"]) == ([], ["forge<=3"])
    assert answer["pins_verified"]
    assert "forge.work(1)" in lastgood("logs", "bisection:1", "trial:2").stdout

    shown = lastgood("show", "bisection:1").stdout
    pasted = [line for line in shown.splitlines() if line.startswith(("    echo", "    export"))]
    install = f"uv pip install --no-cache --python {sys.executable} --target here legacy"
    for lines, status in (([], 1), (pasted, 0)):
        commands = "\n".join([*lines, install])
        done = subprocess.run(["sh", "-c", commands], cwd=lastgood.folder, env=lastgood.environ)
        assert done.returncode == status

    steps = lastgood("show", "--format", "markdown").stdout.partition("```sh")[2]
    order = r"'forge<=4'.*\npip install .* fails\nrm .*'forge<=3'.*--force-reinstall .* passes\n"
    assert re.search(order, steps, re.DOTALL), steps

    project = lastgood.write("pyproject.toml", '[project]\nname = "a"\ndependencies = ["forge"]\n')
    lastgood("pin", "pyproject.toml")
    lastgood("pin", "ci-build-constraints.txt")
    assert 'dependencies = ["forge"]' in project.read_text()
    assert '"forge<=3",' in project.read_text().partition("build-constraint-dependencies")[2]
    assert (lastgood.folder / "ci-build-constraints.txt").read_text().endswith("\nforge<=3\n")


def test_the_script_has_its_own_cause_behind_the_build(lastgood, index):
    """What legacy requires is known only from a build, which the bad date's tools cannot make."""
    forge_breaks_in_4(index, requires=["alpha", "slip (>=3.) ; extra == 'all'"])
    index.add("alpha", "1", uploaded=month(1))
    index.add("alpha", "2", uploaded=month(3), body=RAISES)
    lastgood.write("case.py", script("legacy", "alpha"))

    answer = lastgood.json("bisect", *DATES, "--with", "legacy", "case.py")

    assert blames(answer) == [[("forge", "3", "4", "culprit")], [("alpha", "1", "2", "culprit")]]
    assert (answer["pins"], answer["build_constraints"]) == (["alpha==1"], ["forge<=3"])


def test_a_file_that_no_longer_installs_needs_no_good_end(lastgood, index):
    forge_breaks_in_4(index)
    index.add("legacy", "2", uploaded=month(2))  # which the file does not allow
    index.add("alpha", "1", uploaded=month(8))
    lastgood.write("requirements.txt", "legacy==1\nalpha==1\n")

    answer = lastgood.json("bisect", "--bad", "requirements.txt")

    assert blames(answer) == [[("forge", "3", "4", "culprit")]]
    lastgood("bundle", "-o", "broken.tar.gz")
    assert "KeyError: 'layout'" in lastgood("run", "broken.tar.gz").stdout


def test_an_unpinned_line_of_such_a_file_is_as_of_today(lastgood, index):
    index.add("alpha", "1", uploaded=month(1))
    index.add("legacy", "1", uploaded=month(1))
    index.publish(SourceRelease("legacy", "2", month(6), build=NEVER_BUILDS))
    lastgood.write("requirements.txt", "legacy\nalpha==1\n")
    answer = lastgood.json("bisect", "--bad", "requirements.txt")
    assert blames(answer) == [[("legacy", "1", "2", "culprit")]]


def test_a_constraint_that_another_build_cannot_meet_is_not_verified(lastgood, index):
    forge_breaks_in_4(index)
    index.add("modern", "1", uploaded=month(1))
    index.publish(SourceRelease("modern", "2", month(6), build_requires=["forge>=5"]))
    answer = lastgood.json("bisect", *DATES, "--with", "legacy", "--with", "modern")
    assert blames(answer) == [[("forge", "3", "4", "culprit")]]
    assert not answer["pins_verified"]


def test_the_pin_of_a_fix_asks_for_the_later_tool(lastgood, index):
    index.add("forge", "1", uploaded=month(1), body=RAISES)
    index.add("forge", "2", uploaded=month(2))
    index.publish(
        SourceRelease("legacy", "1", month(1), build_requires=["forge"], build=USES_FORGE)
    )
    ends = ("--broken", DATES[1], "--fixed", *DATES[3:])
    assert lastgood.json("bisect", *ends, "--with", "legacy")["build_constraints"] == ["forge>=2"]


def test_dates_go_round_what_this_machine_cannot_build(lastgood, index):
    index.add("fast", "1")
    index.publish(SourceRelease("fast", "2", month(1), build=NEVER_BUILDS))
    index.publish(OldWheel("fast", "2", month(1)))
    index.add("alpha", "1", uploaded=month(1))
    index.add("alpha", "2", uploaded=month(2), body=RAISES)
    lastgood.write("case.py", script("fast", "alpha"))

    answer = lastgood.json("bisect", *DATES, "--with", "fast", "--with", "alpha", "case.py")

    assert blames(answer) == [[("alpha", "1", "2", "culprit")]]
    assert "uv would have taken fast 2" in answer["caveats"][0]


def test_old_files_get_the_tools_of_their_day(lastgood, index):
    forge_breaks_in_4(index)
    index.add("alpha", "1", uploaded=month(1))
    index.add("alpha", "2", uploaded=month(2), body=RAISES)
    write_ends(lastgood, "legacy==1 alpha==1", "legacy==1 alpha==2")
    lastgood.write("case.py", script("legacy", "alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == [[("alpha", "1", "2", "culprit")]]
    assert "so it has those of 2022-02-10" in " ".join(answer["caveats"])


def test_a_machine_that_stops_building_gets_nothing_blamed(lastgood, index, tmp_path):
    """The good end's wheel is kept, and would go on passing."""
    gone = tmp_path / "compiler-is-gone"
    build = f"import os, forge; assert not os.path.exists({str(gone)!r}), 'no compiler'"
    index.add("forge", "1", uploaded=month(1))
    index.add("forge", "2", uploaded=month(2))
    index.publish(SourceRelease("legacy", "1", month(1), build_requires=["forge"], build=build))
    index.publish(OldWheel("legacy", "1", month(1)))
    lastgood("run", "--env", "2022-01-20", "--python", PYTHON, "--with", "legacy", "--", "true")
    gone.touch()

    answer = lastgood.json("bisect", *DATES, "--with", "legacy", status=3)

    assert (answer["verdict"], answer["causes"]) == ("inconclusive", [])


def base_3_makes_jit_fall(index):
    """jit 1 alone has no limit on base, so that is what goes with base 3."""
    index.add("base", "1", uploaded=month(1))
    index.add("base", "2", uploaded=month(3))
    index.add("base", "3", "3.1", uploaded=month(5))
    index.add("base", "2.1", uploaded=month(8))
    index.add("jit", "5", uploaded=month(1), requires=["base<2"])
    index.add("jit", "6", uploaded=month(4), requires=["base<3"])
    return ("--with", "base", "--with", "jit")


def test_the_release_behind_a_fall_is_blamed(lastgood, index):
    asked = base_3_makes_jit_fall(index)
    index.add("relic", "1")
    index.publish(SourceRelease("jit", "1", requires=["base", "relic"], build=NEVER_BUILDS))
    index.publish(OldWheel("jit", "1", date(2021, 1, 1), requires=["base", "relic"]))

    answer = lastgood.json("bisect", *DATES, *asked)

    assert blames(answer)[0][:2] == [("base", "2.1", "3", "culprit"), ("jit", "6", "1", "coupled")]
    assert answer["removals"] == []
    assert (answer["pins"], answer["pins_verified"]) == (["base==2.1", "jit==6"], True)
    assert "jit 6 -> 1, which the resolver downgrades" in lastgood("show", "bisection:1").stdout


@pytest.mark.parametrize("broken", ["jit", "alpha"])
def test_a_fall_is_blamed_only_if_it_is_what_fails(lastgood, index, broken):
    index.add("base", "1", uploaded=month(1), requires=["alpha<2"])
    index.add("base", "3", uploaded=month(5), requires=["alpha>=2"])
    index.add("jit", "1", requires=["base"], body=RAISES * (broken == "jit"))
    index.add("jit", "5", uploaded=month(1), requires=["base<3"])
    index.add("alpha", "1", "2", uploaded=month(1))
    index.add("alpha", "3", uploaded=month(5), body=RAISES * (broken == "alpha"))
    lastgood.write("case.py", script("jit", "alpha"))

    answer = lastgood.json("bisect", *DATES, "--with", "base", "--with", "jit", "case.py")

    expected = ("base", "1", "3") if broken == "jit" else ("alpha", "2", "3")
    assert [cause[0][:3] for cause in blames(answer)] == [expected]


def test_messages_name_the_end_and_none_of_our_own_flags(lastgood, index):
    index.add("alpha", "1", uploaded=month(3))
    said = lastgood("bisect", *DATES, "--with", "alpha", status=2).stderr
    assert "the good end (2022-01-20): " in said
    assert "exclude-newer" not in said

    later = ("--good", "2022-04-01", *DATES[2:], "--with", "alpha")
    answer = lastgood.json("bisect", *later, status=3)
    assert answer["reason"].startswith("The bad environment installs.")


def renumber_python(root, patch):
    """A copy of the system's Python that takes itself for another patch release."""
    system = Path("/usr/bin/python3").resolve()
    version = subprocess.getoutput(f"{system} -V").split()[1]
    minor, _, own = version.rpartition(".")
    other = f"{minor}.{int(own) + patch}"
    if len(other) != len(version) or f"{version}\0".encode() not in system.read_bytes():
        pytest.skip("the system's Python does not hold its own version")
    copy = root / "versions" / other / "bin" / "python"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(system.read_bytes().replace(f"{version}\0".encode(), f"{other}\0".encode()))
    # Only its text of the version has changed, so this answers for its numbers.
    finder = copy.with_name(f"python{minor}")
    finder.write_text(f"#!/bin/sh\necho {other}\necho {copy}\n")
    for program in (copy, finder):
        program.chmod(0o755)
    return other


def test_patch_releases_are_searched_or_listed(lastgood, index, channel, tmp_path):
    good, passing, failing, bad = (renumber_python(tmp_path, patch) for patch in (0, 1, 3, 4))
    missing = "{}.{}".format(passing.rpartition(".")[0], int(passing.rpartition(".")[2]) + 1)
    index.add("alpha", "1")
    write_ends(lastgood, "alpha==1", "alpha==1")
    lastgood.write("case.py", f"import sys\nassert sys.version < {failing!r}")
    pythons = ("--good-python", good, "--bad-python", bad)
    where = {"PYENV_ROOT": os.fspath(tmp_path), "UV_PYTHON_DOWNLOADS": "never"}

    answer = lastgood.json("bisect", *ENDS, *pythons, "case.py", env=where)

    assert blames(answer) == [[("python", passing, failing, "culprit")]]
    assert answer["causes"][0]["changes"][0]["untested"] == [missing]
