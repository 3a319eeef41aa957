"""An index that loses what it just had is in an outage, and leaves no trace in a bisection."""

import json
import sqlite3
from contextlib import closing

import pytest
from bisecting import ENDS, RAISES, blames, write_ends
from nights import break_alpha, causes, quiet_night, states, uses

ALPHA_6 = [[("alpha", "5", "6", "culprit")]]


def nothing(_path, _found):
    return None


def listing_without(*versions):
    """A fault that takes those releases of alpha out of its listing; or all, if none is named."""

    def fault(path, found):
        if path != "/simple/alpha/":
            return found
        listing = json.loads(found[1])
        files = listing["files"] if versions else []
        listing["files"] = [f for f in files if f["filename"].split("-")[1] not in versions]
        return found[0], json.dumps(listing).encode()

    return fault


class Trouble:
    """Passes the index's answers through `fault`, once the case has run `after` times."""

    def __init__(self, lastgood, index):
        self.starts = lastgood.write("../starts", "")
        self.fault, self.after, self.requests = None, 0, 10**6
        self.find, index.find = index.find, self.answer

    def answer(self, path, accept):
        found = self.find(path, accept)
        if not (found and self.fault and self.starts.read_text().count("\n") >= self.after):
            return found
        self.requests -= 1
        return self.fault(path, found) if self.requests >= 0 else found


@pytest.fixture
def trouble(lastgood, index):
    index.add("alpha", *"12345")
    index.add("alpha", *"6789", body=RAISES)
    index.add("beta", "1", "9")
    write_ends(lastgood, "alpha==1 beta==1", "alpha==9 beta==9")
    lastgood.write("case.py", uses(lastgood, "case", "beta", "alpha"))
    return Trouble(lastgood, index)


def refusals(lastgood):
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store:
        return store.execute("SELECT answer FROM answers WHERE answer LIKE '%refusal%'").fetchall()


@pytest.mark.parametrize(
    ("fault", "after"),
    [
        (nothing, 1),
        (nothing, 4),
        (listing_without(), 2),
        (listing_without(), 4),
        (listing_without("7", "8", "9"), 2),
        (listing_without("5", "6", "7"), 4),
    ],
    ids=["404 at the ends", "404 later", "empty", "empty later", "stale", "dropped"],
)
def test_it_is_an_outage_and_a_resume_is_right(lastgood, trouble, fault, after):
    trouble.fault, trouble.after = fault, after
    assert "is missing now" in lastgood("bisect", *ENDS, "case.py", status=4).stderr
    assert refusals(lastgood) == []
    if fault is nothing:
        lastgood("bisect", "--resume", status=4)

    trouble.fault = None
    assert blames(lastgood.json("bisect", "--resume")) == ALPHA_6


def test_an_outage_that_is_over_before_we_ask_leaves_no_gap(lastgood, trouble):
    trouble.fault, trouble.after, trouble.requests = nothing, 4, 1
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == ALPHA_6
    assert trouble.requests < 0 and refusals(lastgood) == []


def test_an_empty_listing_does_not_last_in_the_installers_cache(lastgood, index, trouble):
    index.cache_control = "max-age=600"
    trouble.fault = listing_without()
    lastgood("bisect", *ENDS, "case.py", status=2)
    trouble.fault = None
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == ALPHA_6


def test_a_release_that_is_gone_for_good_is_passed_over_on_resuming(lastgood, trouble):
    trouble.fault, trouble.after = listing_without("6"), 4
    assert "alpha 6 was on" in lastgood("bisect", *ENDS, "case.py", status=4).stderr

    answer = lastgood.json("bisect", "--resume")
    assert blames(answer) == [[("alpha", "5", "7", "culprit")]]
    assert answer["causes"][0]["changes"][0]["untested"] == ["6"]

    trouble.fault = None
    assert blames(lastgood.json("bisect", "--resume")) == ALPHA_6


def test_a_dependency_that_never_existed_is_a_fact(lastgood, index, trouble):
    index.add("alpha", "5.5", requires=["misspelt"])
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert (blames(answer), answer["causes"][0]["changes"][0]["untested"]) == (ALPHA_6, ["5.5"])


def test_a_night_whose_control_cannot_be_fetched_has_no_regression(lastgood, index):
    quiet_night(lastgood, index, "fit")
    break_alpha(index)
    trouble = Trouble(lastgood, index)
    trouble.fault, trouble.after = nothing, 1
    night = lastgood.json("nightly", status=4)
    assert (night["verdict"], states(night)) == ("outage", {"fit": "untestable"})

    trouble.fault = None
    assert causes(lastgood.json("nightly", status=1)) == [(["alpha 3 4"], ["fit"])]
