"""A night on which something other than a release makes a case fail."""

import json
import sqlite3
from contextlib import closing

import pytest
from bisecting import RAISES
from nights import break_alpha, causes, follow, junit, states, summary, take_starts, uses

ALPHA_4 = [(["alpha 3 4"], ["fit"])]
ALWAYS = range(1000)
NO_RELEASE = "its last good environment now fails too"


class Service:
    """What the case `fit` needs. It counts its calls in a file outside the project."""

    def __init__(self, lastgood):
        self.path = lastgood.folder.parent / "service"
        self.refuse(())
        self.call = (
            f"import json, pathlib\nfile = pathlib.Path({str(self.path)!r})\n"
            "calls, refused = json.loads(file.read_text())\n"
            "file.write_text(json.dumps([calls + 1, refused]))\n"
            "if calls in refused: raise ConnectionRefusedError('the service is down')\n"
        )

    def refuse(self, calls):
        """These calls fail, counted from 0 from now on."""
        self.path.write_text(json.dumps([0, list(calls)]))


@pytest.fixture
def service(lastgood, index):
    service = Service(lastgood)
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    lastgood.write_case("fit", service.call + uses(lastgood, "fit", "alpha"))
    return service


def test_every_report_calls_it_an_outage(lastgood, index, service):
    lastgood("nightly")
    index.add("alpha", "2")
    service.refuse(ALWAYS)

    night = lastgood.json("nightly", status=4)

    (result,) = night["results"]
    assert (night["verdict"], night["regressions"], night["counts"]["outage"]) == ("outage", 0, 1)
    assert (result["state"], result["regression"], result["bisection"]) == ("outage", False, None)
    assert NO_RELEASE in result["detail"]
    text = lastgood("show", "night").stdout
    assert (
        "fit in newest on cpu: in an outage" in text and "from an outage, not a regression" in text
    )
    assert summary(lastgood).startswith("## An outage") and NO_RELEASE in summary(lastgood)
    error = junit(lastgood).find(".//testcase[@name='fit [cpu]']/error")
    assert error.get("type") == "outage" and NO_RELEASE in error.get("message")
    page = (lastgood.folder / "reports" / "index.html").read_text()
    assert "<h2>From an outage, not a regression" in page and NO_RELEASE in page


@pytest.mark.parametrize(
    ("releases", "options"),
    [(["2"], []), (["2"], ["--budget", "0"]), ([], ["--rerun"])],
    ids=["a release", "no bisecting", "no release"],
)
def test_an_outage_of_two_nights_does_not_stick(lastgood, index, service, releases, options):
    lastgood("nightly")
    index.add("alpha", *releases)
    service.refuse(ALWAYS)
    for more in (options, []):
        (result,) = lastgood.json("nightly", *more, status=4)["results"]
        assert (result["state"], result["reused"]) == ("outage", False)

    service.refuse(())
    assert states(lastgood.json("nightly")) == {"fit": "passing"}
    index.add("alpha", "3", body=RAISES)
    assert lastgood.json("nightly", "--budget", "0", status=1)["regressions"] == 1


def test_a_regression_that_came_during_an_outage_is_told_after_it(lastgood, index, service):
    lastgood("nightly")
    break_alpha(index)
    service.refuse(ALWAYS)
    lastgood("nightly", status=4)
    service.refuse(())
    assert causes(lastgood.json("nightly", status=1)) == ALPHA_4

    index.add("alpha", "7", body=RAISES)
    service.refuse(ALWAYS)
    assert states(lastgood.json("nightly", status=4)) == {"fit": "outage"}
    service.refuse(())
    night = lastgood.json("nightly")
    assert (states(night), causes(night)) == ({"fit": "still_failing"}, ALPHA_4)


@pytest.mark.parametrize("has_twin", [False, True])
def test_an_outage_on_the_first_night_does_not_stick(lastgood, index, service, has_twin):
    if has_twin:
        lastgood.write("cases/fit/working.py", service.call)
    service.refuse(ALWAYS)
    assert lastgood.json("nightly", status=None)["regressions"] == 0
    service.refuse(())
    assert states(lastgood.json("nightly")) == {"fit": "passing" if has_twin else "fixed"}

    index.add("alpha", "2")
    service.refuse(ALWAYS)
    assert states(lastgood.json("nightly", status=4)) == {"fit": "outage"}
    service.refuse(())
    index.add("alpha", "3", body=RAISES)
    assert lastgood.json("nightly", "--budget", "0", status=1)["regressions"] == 1


def test_no_short_outage_is_a_regression(lastgood, index, service):
    lastgood("nightly")
    for length, state in enumerate(["flaky", "flaky", "flaky", "outage"], start=1):
        index.add("alpha", str(length + 1))
        service.refuse(range(length))
        assert states(lastgood.json("nightly", "--budget", "0", status=None)) == {"fit": state}
        service.refuse(())
        assert states(lastgood.json("nightly")) == {"fit": "passing"}


def test_an_outage_that_ends_on_a_regression_does_not_lend_it_its_error(lastgood, index, service):
    lastgood("nightly")
    break_alpha(index)
    service.refuse(range(3))
    night = lastgood.json("nightly", status=1)
    assert (night["results"][0]["signature"], causes(night)) == ("KeyError: 'layout'", ALPHA_4)


@pytest.mark.parametrize("start", [4, 6], ids=["at its ends", "in its middle"])
def test_an_outage_during_the_bisection_puts_off_the_cause(lastgood, index, service, start):
    lastgood("nightly")
    break_alpha(index)
    service.refuse(ALWAYS[start:])
    night = lastgood.json("nightly", status=1)
    assert (causes(night), night["results"][0]["pending"]) == ([], True)
    service.refuse(())
    assert causes(lastgood.json("nightly")) == ALPHA_4


def test_an_outage_that_an_earlier_release_took_for_a_regression_ends(lastgood, index, service):
    lastgood("nightly")
    index.add("alpha", "2")
    service.refuse(ALWAYS)
    lastgood("nightly", status=4)
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store, store:
        store.execute("UPDATE night_results SET state = 'new', regression = 1 WHERE run = 2")
        store.execute("UPDATE results SET job_hash = NULL")
    service.refuse(())
    assert states(lastgood.json("nightly")) == {"fit": "fixed"}


def test_an_edited_helper_ends_the_memory_of_flakiness(lastgood, service):
    lastgood.write("cases/fit/helper.py", "RATE = 1\n")
    service.refuse([0])
    assert states(lastgood.json("nightly")) == {"fit": "flaky"}
    service.refuse(ALWAYS)
    assert states(lastgood.json("nightly")) == {"fit": "flaky"}

    lastgood.write("cases/fit/helper.py", "RATE = 2\n")
    assert states(lastgood.json("nightly")) == {"fit": "new"}
    service.refuse(())
    lastgood("nightly")
    take_starts(lastgood)
    assert lastgood.json("nightly")["results"][0]["reused"]
    assert take_starts(lastgood) == []
