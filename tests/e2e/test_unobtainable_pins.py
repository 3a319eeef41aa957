"""A whole machine's pins that cannot be had neither stop a bisection nor take the blame."""

import pytest
from bisecting import ENDS, alpha_breaks_in_4, blames, script, write_ends
from source_release import SourceRelease

NO_HEADERS = "raise OSError('cairo.h is missing')"
ALPHA = [[("alpha", "3", "4", "culprit")]]


@pytest.fixture
def machines(lastgood, index):
    """Writes ends in which alpha breaks, and that are too long to have been typed."""
    alpha_breaks_in_4(lastgood, index)
    names = [f"other{number}" for number in range(50)]
    for name in names:
        index.add(name, "1")
    others = " ".join(f"{name}==1" for name in ("beta", *names))
    return lambda good, bad: write_ends(lastgood, f"{others} {good}", f"{others} {bad}")


def test_a_pin_that_fails_to_build_is_left_out_and_named(lastgood, index, machines):
    index.publish(SourceRelease("cairo", "1", build=NO_HEADERS))
    index.publish(SourceRelease("gobject", "1", build_requires=["cairo"]))
    index.publish(SourceRelease("mute", "1", build="raise SystemExit(1)"))
    index.publish(SourceRelease("plain", "1"))
    index.add("widgets", "1", requires=["gobject"])
    rest = "cairo==1 gobject==1 mute==1 plain==1 widgets==1"
    machines(f"alpha==1 {rest}", f"alpha==6 {rest}")
    lastgood.write("case.py", script("plain", "widgets", "alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == ALPHA
    notes = "\n".join(answer["notes"])
    assert "cairo 1 failed to build (OSError: cairo.h is missing), and is left out" in notes
    assert "gobject 1 failed to build" in notes
    assert "mute 1 failed to build, and is left out" in notes


def test_a_short_list_with_such_a_pin_is_refused(lastgood, index):
    index.publish(SourceRelease("cairo", "1", build=NO_HEADERS))
    lastgood.write("pins.txt", "cairo==1\n")
    lastgood.write("case.py", "")

    done = lastgood("run", "--env", "pins.txt", "case.py", status=None)

    assert done.returncode != 0
    assert "cairo.h is missing" in done.stdout + done.stderr


def test_the_tools_of_a_build_may_be_built(lastgood, index):
    index.publish(SourceRelease("tool", "1"))
    index.publish(SourceRelease("made", "1", build_requires=["tool"], build="import tool"))
    lastgood.write("pins.txt", "made==1\n")
    lastgood.write("case.py", script("made"))

    [result] = lastgood.json("run", "--env", "pins.txt", "case.py")["results"]

    assert result["judgement"] == "pass"


@pytest.mark.parametrize(
    "lost", ["mine==2", "mine==3", "mine@file:///gone/mine-4-py3-none-any.whl"]
)
def test_a_pin_lost_at_one_end_is_a_suspect_and_no_removal(lastgood, index, machines, lost):
    index.add("mine", "1")
    index.publish(SourceRelease("mine", "2", build=NO_HEADERS))
    lastgood.write("case.py", script("mine", "alpha"))

    machines("alpha==1 mine==1", f"alpha==1 {lost}")
    answer = lastgood.json("bisect", *ENDS, "case.py", status=3)
    assert (answer["verdict"], answer["causes"]) == ("inconclusive", [])
    assert [change["name"] for change in answer["untested_suspects"]] == ["mine"]

    for good, bad in (("mine==1", lost), (lost, "mine==1")):
        machines(f"alpha==1 {good}", f"alpha==6 {bad}")
        assert blames(lastgood.json("bisect", *ENDS, "case.py")) == ALPHA
