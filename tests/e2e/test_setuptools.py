"""Before Python 3.12 a venv has setuptools, although `pip freeze` omits it."""

import sys
from datetime import date

import pytest
from bisecting import ENDS, RAISES, alpha_breaks_in_4, blames, script, write_ends
from index import JSON_LISTING

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 12), reason="a venv has no setuptools")

ALPHA_2 = [[("alpha", "1", "2", "culprit")]]
PKG_RESOURCES = {"pkg_resources/__init__.py": b""}


@pytest.fixture(autouse=True)
def world(lastgood, index):
    index.add("setuptools", "50", uploaded=date(2020, 1, 1), files=PKG_RESOURCES)
    index.add("setuptools", "65", "70", uploaded=date(2020, 12, 1), files=PKG_RESOURCES)
    index.add("setuptools", "82", uploaded=date(2021, 6, 1))
    index.add("alpha", "1", uploaded=date(2020, 12, 2), top="import pkg_resources")
    index.add("alpha", "2", uploaded=date(2021, 1, 1), top="import pkg_resources", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", script("alpha"))


def setuptools_of_trials(lastgood, answer):
    """Each version that a trial had, and whether it was filled in."""
    found = set()
    for number in {trial["environment"] for trial in answer["trials"]}:
        packages = lastgood.json("snapshot", f"trial:{number}")["packages"]
        pin = next((each for each in packages if each["name"] == "setuptools"), {})
        found.add((pin.get("version"), pin.get("filled_in", False)))
    return found


@pytest.mark.parametrize("ends", [ENDS, ("--bad", "bad.txt")], ids=["two-files", "earlier-dates"])
def test_it_is_filled_in_alike_everywhere(lastgood, ends):
    answer = lastgood.json("bisect", *ends, "case.py")

    assert blames(answer) == ALPHA_2
    assert answer["pins"] == ["alpha==1"]
    assert setuptools_of_trials(lastgood, answer) == {("65", True)}
    assert any("filled in setuptools 65" in note for note in answer["notes"])


def test_it_stays_in_the_search_for_a_fix(lastgood, index):
    index.add("alpha", "3", top="import pkg_resources")
    answer = lastgood.json("bisect", "--broken", "bad.txt", "case.py")
    assert answer["pins"] == ["alpha==3"]
    assert {version for version, _ in setuptools_of_trials(lastgood, answer)} == {"65"}


def test_the_other_ends_release_is_taken(lastgood):
    write_ends(lastgood, "alpha==1", "alpha==2 setuptools==70")
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == ALPHA_2
    assert {version for version, _ in setuptools_of_trials(lastgood, answer)} == {"70"}


def test_a_release_from_after_the_good_end_can_be_the_culprit(lastgood):
    write_ends(lastgood, "alpha==1", "alpha==1 setuptools==82")
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [[("setuptools", "70", "82", "culprit")]]


def test_an_end_that_surely_has_none_keeps_it_from_the_other(lastgood, index):
    index.add("pip", "1")
    index.add("beta", "1")
    index.add("beta", "2", body=RAISES)
    write_ends(lastgood, "beta==1", "beta==2 pip==1")
    lastgood.write("case.py", script("beta"))
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert setuptools_of_trials(lastgood, answer) == {(None, False)}


def test_trouble_with_that_name_alone_stops_nothing(lastgood, index, monkeypatch):
    find = index.find
    broken = (JSON_LISTING, b"{")
    monkeypatch.setattr(
        index, "find", lambda path, accept: broken if "setuptools" in path else find(path, accept)
    )
    alpha_breaks_in_4(lastgood, index)
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [[("alpha", "3", "4", "culprit")]]
    assert any("setuptools could not be filled in" in note for note in answer["notes"])
