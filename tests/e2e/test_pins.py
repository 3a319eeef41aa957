"""The pin that a bisection gives works when it is pasted into the bad environment."""

import shlex
import subprocess
import sys

import pytest
from bisecting import ENDS, RAISES, blames, script, write_ends
from source_release import OldWheel, SourceRelease

PYTHON = "{}.{}".format(*sys.version_info)
PIP_AS_UV = {"-y": [], "--force-reinstall": ["--reinstall"]}


def uv(lastgood, *arguments):
    command = ["uv", *arguments]
    subprocess.run(command, cwd=lastgood.folder, env=lastgood.environ, check=True)


def paste(lastgood, report):
    """Make the bad environment, give it the report's commands, and run the case there."""
    uv(lastgood, "venv", "--python", sys.executable)
    for pin in sorted((lastgood.folder / "bad.txt").read_text().split(), key=name_of):
        uv(lastgood, "pip", "install", "--no-deps", pin)
    case = [lastgood.folder / ".venv/bin/python", "-B", "case.py"]
    assert subprocess.run(case, cwd=lastgood.folder).returncode != 0
    for line in report.splitlines():
        if line.startswith("    pip "):
            uv(
                lastgood,
                *(new for word in shlex.split(line) for new in PIP_AS_UV.get(word, [word])),
            )
    subprocess.run(case, cwd=lastgood.folder, check=True)


def name_of(pin):
    return pin.partition("==")[0]


def cv2(**texts):
    return {f"cv2/{name}.py": text.encode() for name, text in texts.items()}


@pytest.mark.parametrize(
    ("good", "bad", "case", "again"),
    [
        ("cv==1", "cv==1 headless==1", "core.GUI", "cv==1"),
        ("headless==1", "cv==2 headless==1", "not core.GUI and not extra", "headless==1"),
        ("cv==1 headless==1", "cv==2 headless==1", "not core.GUI and not extra", "headless==1"),
        ("cv==1 headless==1", "cv==1 headless==2", "core.GUI is False", None),
    ],
    ids=["remove-the-top", "remove-the-covered", "change-the-covered", "change-the-top"],
)
def test_two_owners_of_a_file_are_named_and_pinned(lastgood, index, good, bad, case, again):
    index.add("cv", "1", files=cv2(core="GUI = True"))
    index.add("cv", "2", files=cv2(core="GUI = True", extra=""))
    index.add("headless", "1", files=cv2(core="GUI = False"))
    index.add("headless", "2", files=cv2(core="GUI = None"))
    write_ends(lastgood, good, bad)
    lastgood.write(
        "case.py",
        "from importlib.util import find_spec\nfrom cv2 import core\n"
        f"extra = find_spec('cv2.extra')\nassert {case}\n",
    )

    report = lastgood("bisect", *ENDS, "case.py").stdout
    answer = lastgood.json("bisect", "--resume")

    assert "cv and headless both own files of cv2" in report
    assert answer["pins_verified"]
    anew = [pin for pin in answer["pins"] if name_of(pin) in answer["removals"]]
    assert anew == ([again] if again else [])
    paste(lastgood, report)


def test_two_owners_are_named_where_the_failure_does_not_show(lastgood, index):
    index.add("cv", "1", files=cv2(core="GUI = True"))
    index.add("headless", "1", files=cv2(core="GUI = False"))
    write_ends(lastgood, "headless==1", "cv==1 headless==1")
    lastgood.write("case.py", "from cv2 import core\nassert not core.GUI\n")

    answer = lastgood.json("bisect", *ENDS, "case.py", status=None)

    assert not answer["causes"]
    assert "cv and headless both own files of cv2" in answer["notes"][-1]


def test_a_namespace_and_stray_tests_are_no_shared_files(lastgood, index):
    def files(name):
        return {"space/__init__.py": b"", f"space/{name}.py": b"", "tests/it.py": name.encode()}

    index.add("alpha", "1", files=files("alpha"))
    index.add("alpha", "2", files=files("alpha"), body=RAISES)
    index.add("beta", "1", files=files("beta"))
    write_ends(lastgood, "alpha==1 beta==1", "alpha==2 beta==1")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert (answer["pins"], answer["removals"], answer["notes"]) == (["alpha==1"], [], [])


@pytest.mark.parametrize(
    ("built", "has_old_wheel"),
    [("alpha==1", False), ("alpha==1", True), ("beta==1 beta==2", True)],
    ids=["no-wheel-at-all", "culprit", "companion"],
)
def test_a_release_that_was_built_from_source_is_pinned(lastgood, index, built, has_old_wheel):
    for pin, requires in (("alpha==1", ["beta==1"]), ("beta==1", []), ("beta==2", [])):
        name, version = pin.split("==")
        if pin not in built:
            index.add(name, version, requires=requires)
            continue
        source = SourceRelease(name, version, requires=requires)
        index.publish(source)
        if has_old_wheel:
            index.publish(OldWheel(name, version, source.uploaded, requires=requires))
    index.add("alpha", "2", "3", requires=["beta==2"], body=RAISES)
    index.add("gamma", "1", "2")
    write_ends(lastgood, "alpha==1 beta==1 gamma==1", "alpha==3 beta==2 gamma==2")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", *ENDS, "--python", PYTHON, "case.py")

    assert blames(answer)[0][0] == ("alpha", "1", "2", "culprit")
    assert (answer["pins"], answer["pins_verified"]) == (["alpha==1", "beta==1"], True)
