"""`lastgood nightly`: what it makes of one night after another."""

import json
import signal
import sqlite3
from contextlib import closing
from urllib.parse import urljoin

import pytest
from bisecting import RAISES, blames
from conftest import GIT_SERIES
from nights import (
    add_case,
    break_alpha,
    causes,
    follow,
    git,
    junit,
    junit_names,
    quiet_night,
    states,
    summary,
    take_starts,
    uses,
)
from slurm_cluster import slurm, wait_until  # noqa: F401
from ssh_hosts import ssh_hosts  # noqa: F401

BROKEN = ["fit", "load", "save"]
ALPHA_4 = ["alpha 3 4"]


@pytest.mark.parametrize("executor", ["local", "slurm", "ssh"])
def test_five_nights(lastgood, index, request, executor):
    options = ("--executor", executor)
    if executor == "slurm":
        request.getfixturevalue("slurm")
    if executor == "ssh":
        host = request.getfixturevalue("ssh_hosts").add()
        options = (*host.arguments, "--share", "~/log")
        lastgood.starts = host.home / "log" / "starts"

    def play(status):
        return lastgood.json("nightly", "--commit", *options, status=status)

    def subjects():
        return git(lastgood, "log", "--reverse", "--format=%s").splitlines()[1:]

    def all_are(state):
        return dict.fromkeys(BROKEN, state) | {"plot": "passing"}

    index.add("alpha", "1")
    index.add("beta", "1")
    where = f"import os\nassert ('SLURM_JOB_ID' in os.environ) == {executor == 'slurm'}\n"
    where += f"assert (os.uname().nodename == 'host0') == {executor == 'ssh'}\n"
    for name in BROKEN:
        lastgood.write_case(name, where + uses(lastgood, name, "alpha"))
    add_case(lastgood, "plot", "beta")
    lastgood.write("requirements.txt", "alpha==1\nbeta==1\n")
    git(lastgood, "init")
    lastgood("init")
    git(lastgood, "add", ".")
    git(lastgood, "commit", "--message", "Start")

    quiet = play(0)
    assert (quiet["verdict"], states(quiet)) == ("green", all_are("passing"))
    assert subjects() == ["Record the track newest"]
    assert summary(lastgood).startswith("## No new regression\n")

    break_alpha(index)
    index.add("beta", "2")
    broken = play(1)
    assert (broken["verdict"], states(broken)) == ("regressed", all_are("new"))
    assert causes(broken) == [(ALPHA_4, BROKEN)]
    assert (broken["causes"][0]["pins"], broken["causes"][0]["pins_verified"]) == (
        ["alpha==3"],
        True,
    )
    assert subjects()[1:] == ["Track newest: alpha 1 -> 6, beta 1 -> 2"]
    assert broken["tracks"][0]["commit"] == git(lastgood, "rev-parse", "HEAD").strip()
    assert summary(lastgood).startswith("## 3 cases broke because alpha went from 3 to 4\n")
    assert "```sh\npip install alpha==3\n```" in summary(lastgood)
    assert junit_names(lastgood, "failure") == [f"{name} [cpu]" for name in BROKEN]
    assert "alpha went from 3 to 4" in junit(lastgood).find(".//failure").text
    assert "alpha==3" in (lastgood.folder / "reports" / "index.html").read_text()

    take_starts(lastgood)
    still = play(0)
    assert (still["verdict"], states(still)) == ("green", all_are("still_failing"))
    assert causes(still) == causes(broken)
    assert still["results"][0]["since"] == broken["started"]
    assert take_starts(lastgood) == []
    assert "because alpha went from 3 to 4" in summary(lastgood)
    assert junit_names(lastgood, "failure") == []

    lastgood.environ["UV_HTTP_RETRIES"] = "0"
    index.status = 503
    outage = play(4)
    assert (outage["verdict"], outage["regressions"]) == ("outage", 0)
    assert states(outage) == dict.fromkeys(states(quiet), "untestable")
    assert "503" in summary(lastgood)
    assert junit_names(lastgood, "error") == ["(the track)"]
    assert len(subjects()) == 2

    index.status = None
    index.add("alpha", "7")
    fixed = play(0)
    assert (fixed["verdict"], states(fixed)) == ("green", all_are("fixed"))
    assert subjects()[2:] == ["Track newest: alpha 6 -> 7"]
    assert "### Fixed (3)" in summary(lastgood)
    assert git(lastgood, "status", "--porcelain") == ""


def test_after_an_outage_it_compares_with_the_last_judged_night(lastgood, index):
    quiet_night(lastgood, index, "fit")
    break_alpha(index)
    index.status = 401
    assert lastgood.json("nightly", status=4)["verdict"] == "outage"
    index.status = 404
    assert lastgood.json("nightly", status=4)["verdict"] == "outage"
    index.status = None
    follow(lastgood, "alpha", "misspelt")
    assert "check the spelling" in lastgood("nightly", status=2).stderr
    follow(lastgood, "alpha")
    night = lastgood.json("nightly", status=1)
    assert causes(night) == [(ALPHA_4, ["fit"])]
    assert [(c["from"], c["to"]) for c in night["tracks"][0]["changes"]] == [("1", "6")]


def test_wheels_that_cannot_be_fetched_are_an_outage(lastgood, index):
    quiet_night(lastgood, index, "fit")
    index.add("alpha", "2")
    find = index.find

    def fail_on_wheels(path, accept):
        if path.endswith(".whl"):
            raise ConnectionResetError
        return find(path, accept)

    index.find = fail_on_wheels
    lastgood.environ["UV_HTTP_RETRIES"] = "0"
    night = lastgood.json("nightly", status=4)
    assert (night["verdict"], states(night)) == ("outage", {"fit": "untestable"})
    index.find = find
    assert states(lastgood.json("nightly")) == {"fit": "passing"}


def test_an_outage_while_bisecting_puts_off_only_the_cause(lastgood, index):
    quiet_night(lastgood, index, "fit")
    break_alpha(index)
    starts = lastgood.write("../starts", "")
    index.refusal = lambda _: 403 if starts.read_text().count("fit 6") >= 3 else None
    night = lastgood.json("nightly", status=1)
    assert (night["causes"], night["results"][0]["pending"]) == ([], True)
    del index.refusal
    assert causes(lastgood.json("nightly")) == [(ALPHA_4, ["fit"])]


def test_a_twin_that_newly_fails_is_a_regression(lastgood, index):
    lastgood.write_case("fit", "raise OSError('known')", uses(lastgood, "twin", "alpha"))
    assert quiet_night(lastgood, index)["regressions"] == 0
    break_alpha(index)
    night = lastgood.json("nightly", status=1)
    assert [(r["script"], r["regression"]) for r in night["results"]] == [("twin", True)]
    assert causes(night) == [(ALPHA_4, ["fit"])]
    assert "| fit (twin) |" in summary(lastgood)
    assert states(lastgood.json("nightly")) == {"fit": "still_failing"}

    index.add("alpha", "7")
    (result,) = lastgood.json("nightly")["results"]
    assert (result["script"], result["state"]) == ("failing", "still_failing")


@pytest.mark.parametrize(
    ("requirement", "failing", "working", "fields"),
    [
        ("alpha", "raise SystemExit(125)", None, {}),
        ("alpha", "raise KeyError", "raise KeyError", {}),
        ("alpha", "pass", None, {"requirements": ["beta"]}),
        ("alpha>9", "pass", None, {}),
    ],
    ids=["cannot test", "the twin fails too", "no case suits", "no solution"],
)
def test_nothing_judged_is_never_green(lastgood, index, requirement, failing, working, fields):
    index.add("alpha", "1")
    follow(lastgood, requirement)
    lastgood.write_case("fit", failing, working, **fields)
    for _ in range(2):
        assert lastgood.json("nightly", status=4)["verdict"] == "nothing_judged"
    assert junit_names(lastgood, "error") == ["(the night)"]
    assert summary(lastgood).startswith("## Nothing could be judged\n")


def test_a_flaky_case_never_fails_the_job(lastgood, index):
    quiet_night(lastgood, index, "fit")
    failures = lastgood.write("failures", "..")
    body = f"f = open({str(failures)!r}, 'r+'); n = len(f.read()); f.truncate(max(n - 1, 0))"
    index.add("alpha", "2", body=f"{body}; assert n == 0")
    (result,) = lastgood.json("nightly")["results"]
    assert (result["state"], result["detail"]) == ("flaky", "it failed in 2 of 3 runs")

    assert states(lastgood.json("nightly")) == {"fit": "passing"}
    failures.write_text("." * 10)
    assert states(lastgood.json("nightly")) == {"fit": "flaky"}


def test_only_what_changed_is_run_again(lastgood, index):
    quiet_night(lastgood, index, "fit", "load")
    assert all(result["reused"] for result in lastgood.json("nightly")["results"])
    assert take_starts(lastgood) == []

    lastgood.write("cases/load/failing.py", uses(lastgood, "load", "alpha") + "# edited\n")
    assert "1 not run again, because nothing changed" in lastgood("nightly").stdout
    assert take_starts(lastgood) == ["load 1"]

    lastgood("nightly", "--rerun")
    assert take_starts(lastgood) == ["fit 1", "load 1"]

    follow(lastgood, "alpha", variables={"XLA_FLAGS": "--fast"})
    assert "XLA_FLAGS --fast added" in lastgood("nightly").stdout
    assert take_starts(lastgood) == ["fit 1", "load 1"]


def test_an_edited_helper_makes_another_job(lastgood, index):
    quiet_night(lastgood, index, "fit", "load")
    for text in ("RATE = 1\n", "RATE = 2\n"):
        lastgood.write("cases/fit/helper.py", text)
        lastgood("nightly")
        assert take_starts(lastgood) == ["fit 1"]
    lastgood("nightly", "--timeout", 500)
    assert take_starts(lastgood) == []


def test_a_result_of_the_first_format_is_reused_where_it_covers_the_job(lastgood, index):
    known = [{"kind": "crash"}]
    lastgood.write_case("crash", "import os\nos.abort()\n", known_failures=known)
    lastgood.write("cases/load/helper.py", "")
    quiet_night(lastgood, index, "fit", "load")
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store, store:
        store.execute("UPDATE results SET job_hash = NULL, failure = NULL")

    results = {result["case"]: result for result in lastgood.json("nightly")["results"]}

    assert take_starts(lastgood) == ["load 1"]
    assert (results["crash"]["reused"], results["crash"]["known"]) == (True, True)


def test_the_next_night_takes_up_what_the_budget_left(lastgood, index):
    quiet_night(lastgood, index, "fit")
    break_alpha(index)
    night = lastgood.json("nightly", "--budget", "0", status=1)
    assert (night["causes"], night["results"][0]["pending"]) == ([], True)
    assert "the time for bisecting ran out" in summary(lastgood)
    assert take_starts(lastgood) == ["fit 6", "fit 6", "fit 1", "fit 6"]

    index.add("alpha", "7", body=RAISES)
    night = lastgood.json("nightly")
    assert (causes(night), night["results"][0]["pending"]) == ([(ALPHA_4, ["fit"])], False)
    assert "pip install alpha==3" in summary(lastgood)


def test_a_bisection_that_the_budget_cut_short_goes_on(lastgood, index):
    quiet_night(lastgood, index, "fit")
    break_alpha(index)
    # The bisection returns to alpha 1, and that run outlasts the budget.
    slow = "import time\nif alpha.__version__ == '1': time.sleep(2)\n"
    lastgood.write("cases/fit/failing.py", uses(lastgood, "fit", "alpha") + slow)
    (result,) = lastgood.json("nightly", "--budget", "2s", status=1)["results"]
    assert result["pending"]
    night = lastgood.json("nightly")
    assert causes(night) == [(ALPHA_4, ["fit"])]
    assert result["bisection"] in (None, night["results"][0]["bisection"])
    assert take_starts(lastgood).count("fit 1") == 2  # and once as the night's control


def test_a_known_cause_is_tried_first_but_never_assumed(lastgood, index):
    index.add("beta", "1")
    index.add("alpha", "1")
    follow(lastgood, "alpha", "beta")
    for name, module in [("fit", "alpha"), ("load", "alpha"), ("plot", "beta")]:
        add_case(lastgood, name, module)
    lastgood("nightly")
    index.add("alpha", *map(str, range(2, 12)))
    index.add("alpha", *map(str, range(12, 40)), body=RAISES)
    index.add("beta", "2", body=RAISES)
    take_starts(lastgood)

    night = lastgood.json("nightly", status=1)
    assert causes(night) == [(["alpha 11 12"], ["fit", "load"]), (["beta 1 2"], ["plot"])]
    tried = {start for start in take_starts(lastgood) if start.startswith("load")}
    assert tried == {"load 1", "load 11", "load 12", "load 39"}
    assert summary(lastgood).startswith("## 3 cases broke\n")


def test_a_killed_night_loses_nothing(lastgood, index):
    quiet_night(lastgood, index, "fit")
    hold = lastgood.write("hold", "")
    reached = lastgood.folder / "reached"
    waits = f"while os.path.exists({str(hold)!r}): open({str(reached)!r}, 'w'); time.sleep(0.05)"
    index.add("alpha", "2", "3", top=waits)
    index.add("alpha", "4", "5", "6", body=RAISES)
    with lastgood.start("nightly") as process:
        try:
            wait_until(reached.exists, "the bisection tries alpha 2 or 3")
        finally:
            process.send_signal(signal.SIGKILL)
    hold.unlink()
    assert {"fit 1", "fit 6"} <= set(take_starts(lastgood))
    assert "has not finished" in lastgood("show", "night").stderr

    night = lastgood.json("nightly", status=1)
    assert causes(night) == [(ALPHA_4, ["fit"])]
    assert night["results"][0]["bisection"] == 1
    ends = [start for start in take_starts(lastgood) if start in ("fit 1", "fit 6")]
    assert ends == ["fit 1", "fit 6"]  # the control, and the failure that must follow it


def test_cases_come_and_go(lastgood, index):
    lastgood.write_case("born-broken", "raise KeyError")
    known = [{"when": ["alpha>=1"], "kind": "error"}]
    lastgood.write_case("known", "raise KeyError", known_failures=known)
    first = quiet_night(lastgood, index, "fit")
    assert states(first) == {"born-broken": "new", "fit": "passing", "known": "still_failing"}
    assert first["tracks"][0]["first"]

    (lastgood.folder / "cases" / "fit").rename(lastgood.folder / "fit")
    lastgood.write_case("added", "raise KeyError")
    night = lastgood.json("nightly")
    assert states(night) == {"added": "new"} | dict.fromkeys(
        ["born-broken", "known"], "still_failing"
    )

    (lastgood.folder / "fit").rename(lastgood.folder / "cases" / "fit")
    break_alpha(index)
    assert causes(lastgood.json("nightly", status=1)) == [(ALPHA_4, ["fit"])]


def test_a_case_that_loses_a_requirement_does_not_just_vanish(lastgood, index):
    index.add("beta", "1")
    index.add("alpha", "1", requires=["beta"])
    follow(lastgood, "alpha")
    add_case(lastgood, "fit", "alpha")
    add_case(lastgood, "plot", "beta", requirements=["beta"])
    lastgood("nightly")
    index.add("alpha", "2")
    assert states(lastgood.json("nightly")) == {"fit": "passing", "plot": "untestable"}
    assert "the environment lacks beta" in summary(lastgood)


def test_no_version_is_blamed_for_an_edit(lastgood, index):
    quiet_night(lastgood, index, "fit", "load")
    lastgood.write("cases/fit/failing.py", "raise KeyError")
    night = lastgood.json("nightly", status=4)
    assert "no release is to blame" in night["results"][0]["detail"]

    lastgood.write("cases/load/failing.py", "raise KeyError")
    index.add("alpha", "2")
    night = lastgood.json("nightly", status=4)
    assert (night["causes"], states(night)["load"]) == ([], "outage")

    for name in ("fit", "load"):
        lastgood.write_case(name, "raise KeyError", known_failures=[{"pattern": "KeyError"}])
    assert lastgood.json("nightly")["verdict"] == "green"


def test_tracks_are_apart_but_share_a_cause(lastgood, index):
    index.add("beta", "1")
    follow(lastgood, "alpha<4", name="held")
    follow(lastgood, "alpha", "beta", name="wide", tags=["wide"])
    add_case(lastgood, "fit", "alpha", requirements=["alpha"], tags=["wide"])
    quiet_night(lastgood, index)
    break_alpha(index)
    assert [r["track"] for r in lastgood.json("nightly", "held")["results"]] == ["held"]

    night = lastgood.json("nightly", status=1)
    (cause,) = night["causes"]
    assert [each["track"] for each in cause["cases"]] == ["newest", "wide"]
    assert summary(lastgood).startswith("## 1 case broke because alpha went from 3 to 4\n")
    assert cause["narrowed"]
    assert "only each case's own requirements" in summary(lastgood)
    assert "only each case's own requirements" in lastgood("show").stdout
    assert "only each case&#39;s own" in (lastgood.folder / "reports" / "index.html").read_text()


def test_a_pin_to_a_url_stays_one(lastgood, index):
    def wheel(version):
        return f"alpha @ {urljoin(index.url, f'/files/alpha-{version}-py3-none-any.whl')}"

    index.add("alpha", "1")
    index.add("alpha", "2", body=RAISES)
    add_case(lastgood, "fit", "alpha")
    follow(lastgood, wheel(1))
    lastgood("nightly")
    follow(lastgood, wheel(2))
    for status in (1, 0):
        (cause,) = lastgood.json("nightly", status=status)["causes"]
        assert cause["pins"] == [wheel(1)]


@pytest.mark.parametrize("options", [(), ("--commit",)], ids=["files", "commits"])
def test_the_command_of_a_bisection_repeats_it(lastgood, index, options):
    git(lastgood, "init")
    lastgood.write("staged.txt", "mine")
    git(lastgood, "add", "staged.txt")
    quiet_night(lastgood, index, "fit")
    lastgood("nightly", *options)
    break_alpha(index)
    lastgood("nightly", *options, status=1)
    assert "A  staged.txt" in git(lastgood, "status", "--porcelain")

    command = lastgood.json("show", "bisection")["command"]
    assert (":./manifests/newest.json" in command) == bool(options)
    assert blames(lastgood.json(*command.split()[1:])) == [[("alpha", "3", "4", "culprit")]]


def test_a_password_is_written_nowhere(lastgood, index):
    index.login = ("user", "hunter2")
    option = ("--index-url", index.url.replace("//", "//user:hunter2@"))
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    add_case(lastgood, "fit", "alpha")
    lastgood("nightly", *option)
    break_alpha(index)
    broken = lastgood("nightly", *option, status=1)
    index.status = 403
    refused = lastgood("nightly", *option, status=4)
    assert "hunter2" not in broken.stdout + broken.stderr + refused.stdout + refused.stderr
    for path in lastgood.folder.rglob("*"):
        assert path.is_dir() or b"hunter2" not in path.read_bytes(), path


def test_a_commit_without_libgit2_says_so(lastgood, index):
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    add_case(lastgood, "fit", "alpha")
    broken = {"LD_LIBRARY_PATH": str(lastgood.write(f"lib/libgit2.so.{GIT_SERIES}", "").parent)}
    assert "libgit2" in lastgood("nightly", "--commit", status=4, env=broken).stderr


@pytest.mark.parametrize(
    ("files", "arguments", "words"),
    [
        ({}, ["newset"], "did you mean 'newest'?"),
        ({}, ["--budget", "soon"], "--budget takes a time"),
        ({}, ["--with", "beta"], "from the tracks"),
        ({}, ["--commit"], "no repository"),
        ({"manifests/newest.json": '{"mine": 1}'}, [], "which no night wrote"),
        ({"manifests/newest.json": b"\x1f\x8b\x08\0\xff"}, [], "which no night wrote"),
        ({"manifests/x.track.json": '{"schema": 1,'}, [], "x.track.json"),
        ({"manifests/x.track.json": {"schema": 1, "requirements": []}}, [], "is empty"),
        ({"manifests/x.track.json": {"schema": 1, "requirements": ["a b"]}}, [], "'a b'"),
    ],
)
def test_bad_input(lastgood, index, files, arguments, words):
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    add_case(lastgood, "fit", "alpha")
    paths = {lastgood.write(name, content) for name, content in files.items()}
    before = {path: path.read_bytes() for path in paths}
    assert words in lastgood("nightly", *arguments, status=2).stderr
    assert {path: path.read_bytes() for path in paths} == before
    assert take_starts(lastgood) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_track_reads_the_same_however_it_was_saved(lastgood, index, encoding):
    quiet_night(lastgood, index, "fit")
    text = json.dumps({"schema": 1, "requirements": ["alpha"]}, indent=2).replace("\n", "\r\n")
    lastgood.write("manifests/newest.track.json", text.encode(encoding))
    assert lastgood.json("nightly")["results"][0]["reused"]
