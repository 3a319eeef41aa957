"""The HTML report in each browser, from file://. A console message or foreign request fails."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from bisecting import ENDS, alpha_breaks_in_4, write_ends
from chromium import chromium
from conda_channel import PYTHON
from conftest import LoopbackIndex, new_lastgood, serve
from made_up_nights import make_up_nights
from nights import follow
from report_reader import PHONE, browser, read  # noqa: F401
from upstreams import History, bisect, operations

HOSTILE = "\"'><img src=x onerror=alert(1)>&amp;%s"
MESSAGE = f"ValueError: </script><!--{HOSTILE}"
FAILING = f"import alpha\n# </script>{HOSTILE}\nprint('\\x1b[1mstart\\x1b[0m')\nalpha.work(1)\n"
TWIN = FAILING.replace("alpha.work(1)", "print('skipped')")


def play(lastgood, index):
    """A run, bisections with three verdicts, and two nights, of which the second breaks."""
    breaks = f"raise ValueError({MESSAGE.removeprefix('ValueError: ')!r})"
    index.add("alpha", "1")
    index.add("beta", "1")
    follow(lastgood, "alpha", "beta", description=HOSTILE)
    follow(lastgood, "alpha==1", "beta==1", name="pinned")
    lastgood.write_case("fit", FAILING, TWIN, title=HOSTILE, source="javascript:alert(1)")
    lastgood.write_case("load", "import alpha\nalpha.work(1)\n", workaround=HOSTILE)
    lastgood.write_case("plot", "import beta\n", source=f"https://example.org/{HOSTILE}")
    lastgood("nightly")

    index.add("alpha", *"23456789")
    index.add("alpha", "10", top="raise ImportError('half a release')")
    index.add("alpha", "11", "12", body=breaks)
    index.add("beta", "2")
    index.add("gamma", "1")
    lastgood.write("old.txt", "alpha==1\nbeta==2\ngamma==1\n")
    lastgood.write(HOSTILE, "alpha==12\nbeta==1\n")
    lastgood("run", "--env", "old.txt", "--env", HOSTILE, status=1)
    lastgood("bisect", "--good", "old.txt", "--bad", HOSTILE, "plot", status=3)
    lastgood("nightly", status=1)
    index.add("alpha", "13")
    lastgood("bisect", "--broken", HOSTILE, "load")
    lastgood("report")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A `Lastgood` with a report. Tests only read its store."""
    index = LoopbackIndex()
    with serve(index) as index.url:
        lastgood = new_lastgood(tmp_path_factory.mktemp("report"), index)
        play(lastgood, index)
        yield lastgood


@pytest.fixture
def reader(read, project):
    return read(project.folder)


def test_a_bisection_shows_what_it_measured(lastgood, index, read):
    index.add("alpha", "1", "2")
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("r.py", "import alpha\nprint('loss', int(alpha.__version__) / 10)\n")
    lastgood("bisect", *ENDS, "--compare", "stdout", "r.py")
    lastgood("report")

    reader = read(lastgood.folder).go("#/bisection?id=1")

    measured = "loss in stdout, line 1: 0.2, was 0.1"
    assert reader.texts(".message") == [measured]
    assert set(reader.texts(".trials small")) == {measured}


def test_from_the_cause_to_its_evidence_and_back(reader, project):
    assert reader.texts("h1") == ["2 cases broke because alpha went from 9 to 11"]
    assert reader.texts(".cause .findings a") == ["fit", "load"]
    assert reader.texts(".cause .findings .target") == ["cpu", "cpu"]
    assert reader.copy("Pin") == "pip install alpha==9"
    assert not any(re.search("/(case|texts|environments)", url) for url in reader.requests)

    reader.click("text=See the evidence")
    name = reader.texts(".hero .eyebrow")[0].split()[0]
    result = project.json("show", name)
    assert reader.texts("h1") == [f"alpha 10 to 11 broke {result['case']}"]
    assert reader.texts(".releases .landmark") == ["9last good", "11first bad"]
    assert reader.texts(".releases .untestable b") == ["10"]
    assert "10 in between could not be tested" in reader.texts(".notice")[0]
    assert reader.texts(".bars b") == [str(trial["suspects"] or "") for trial in result["trials"]]
    assert "another failure" in reader.texts(".trials .badge")
    assert reader.copy("Repeat") == result["command"]
    reader.go("#/history").back()
    assert reader.copy("bug report") == project("show", "--format", "markdown", name).stdout

    reader.click(".bars .fail")
    assert reader.texts(".trials mark") == [MESSAGE]
    assert "start" in reader.texts(".trials .log span")
    reader.click("text=Compare the two")
    assert reader.rows(".list") == [["alpha", "9", "11", "upgraded"]]


def test_the_grid_is_searched_and_filtered(reader):
    def cases():
        return reader.texts(".grid tbody th a")

    reader.click("nav >> text=Cases")
    assert [row[1:] for row in reader.rows(".grid")] == [
        ["✕ new", "✓ passing"],
        ["✕ new", "✓ passing"],
        ["✓ passing", "✓ passing"],
    ]
    assert reader.texts(".grid .target") == ["cpu"] * 3
    assert reader.texts(".causes a")[0].startswith("alpha 10 to 11 broke")
    for words, expected in {
        "PLO": ["plot"],
        "valueerror lo": ["load"],
        "(": ["fit", "load"],
    }.items():
        reader.find("[type=search]").fill(words)
        assert cases() == expected

    reader.find("[type=search]").fill("")
    reader.click("button.new")
    assert (cases(), reader.texts("[role=status]")) == (["fit", "load"], ["2 of 3 cases"])
    reader.choose("Environment", "pinned")
    assert reader.texts(".empty") == ["No case matches."]
    reader.page.reload()
    reader.wait()
    assert cases() == []
    reader.click("button.new")
    assert (cases(), reader.texts(".grid thead span")) == (["fit", "load", "plot"], ["pinned"])


def test_a_case_shows_its_log_scripts_and_history(reader):
    reader.click(".findings >> text=fit")
    assert reader.texts(".lede") == [HOSTILE]
    assert reader.texts(".log mark") == [MESSAGE]
    assert "start" in reader.texts(".log span")
    assert reader.texts(".scripts pre") == [FAILING.strip(), TWIN.strip()]
    assert reader.texts(".scripts .differs") == ["alpha.work(1)", "print('skipped')"]
    assert reader.texts(".scripts .raised") == ["alpha.work(1)"]
    assert reader.texts(".case figcaption") == ["Time", "Peak memory"]
    assert reader.texts(".plot text.mark") == ["alpha 12 +1"] * 2

    reader.choose("Version changes to mark", "Mark beta")
    assert reader.texts(".plot text.mark") == ["beta 2"] * 2
    reader.find(".plot").first.click(position={"x": 100, "y": 60})
    reader.wait()
    assert reader.texts(".case h2")[0] == "passing in newest"
    assert reader.texts("mark") == []


def test_two_environments_compare_as_in_diff(reader, project):
    reader.click("nav >> text=Compare")
    reader.choose("From: environment", "old.txt")
    reader.choose("To: environment", HOSTILE)
    changes = project.json("diff", "old.txt", HOSTILE)["changes"]
    rows = reader.rows(".card:has([type=search])")
    assert [row[:3] for row in rows] == [
        [c["name"], c["from"], c["to"] or "absent"] for c in changes
    ]
    assert [row[3] for row in rows] == ["upgraded", "downgraded", "removed"]
    assert reader.rows(".card:has(.target)") == [
        [name, "pass cpu", f"new failure cpu{MESSAGE}"] for name in ("fit", "load")
    ]

    reader.click("text=Swap")
    reader.find("[type=search]").fill("gam")
    assert reader.rows(".card:has([type=search])") == [["gamma", "absent", "1", "added"]]


def test_builds_and_spellings_compare_as_in_diff(read, lastgood):
    url = {"origin": "url", "source": "https://example.org/a.whl"}
    pairs = {
        "spelt-otherwise": ({"version": "1.0"}, {"version": "1.0.0"}),
        "hash-untold": ({"hash": "sha256:aa"}, {}),
        "hash-of-another-kind": ({"hash": "sha256:aa"}, {"hash": "files:bb"}),
        "version-untold": (url, url | {"version": ""}),
        "other-hash": ({"hash": "sha256:aa"}, {"hash": "sha256:bb"}),
        "other-build": ({"build": "py3-none-any"}, {"build": "cp311-cp311-linux_x86_64"}),
        "other-source": ({}, url),
        "other-untold-version": ({}, url | {"version": ""}),
    }
    lastgood("report")
    make_up_nights(lastgood.folder, nights=2, cases=1, tracks=1, packages=3)
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store, store:
        for side, python in enumerate(["3.12", "3.12.4"]):
            packages = [
                {"kind": "pypi", "name": name, "version": "1"} | pair[side]
                for name, pair in pairs.items()
            ]
            manifest = {"schema": 1, "python": {"version": python}, "packages": packages}
            text = lastgood.write(f"{side}.json", manifest).read_text()
            store.execute("UPDATE manifests SET content = ? WHERE id = ?", [text, side + 1])
    lastgood("report")

    rows = read(lastgood.folder).go("#/compare").rows(".card:has([type=search])")
    changes = lastgood.json("diff", "0.json", "1.json")["changes"]
    assert [row[0] for row in rows] == [change["name"] for change in changes]
    assert [row[3] for row in rows] == ["rebuilt", "rebuilt", "rebuilt", "changed"]


def test_by_keyboard_alone(reader):
    reader.press("Tab", "Tab", "Tab", "Enter", "/", "l", "o", "a")
    assert reader.texts(".grid tbody th a") == ["load"]
    reader.press(*["Backspace"] * 3, *["Tab"] * 7, "ArrowDown", "ArrowRight", "Enter")
    assert (reader.texts(":focus"), reader.texts(".case h2")[0]) == (["load"], "new in newest")
    reader.press("ArrowLeft")
    assert reader.texts(".case h2")[0] == "passing in newest"


def is_dark(reader):
    colour = reader.page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    return int(re.search(r"\d+", colour)[0]) < 128


# Firefox cannot be told what the system prefers once it runs.
@pytest.mark.parametrize("browser", [chromium], indirect=True)
def test_light_and_dark_follow_the_system(read, project):
    assert not is_dark(read(project.folder, color_scheme="light"))
    assert is_dark(read(project.folder, color_scheme="dark"))


def test_the_choice_of_light_or_dark_lasts(reader):
    was_dark = is_dark(reader)
    reader.click(".theme")
    reader.page.reload()
    reader.wait()
    assert is_dark(reader) != was_dark


def test_every_link_of_a_single_file_works_on_a_phone(read, browser, project, tmp_path):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium tells which files a page loads")
    path = tmp_path / "alone.html"
    project("report", "--single", path)
    reader = read(path, viewport=PHONE)
    views = {address.split("?")[0] for address in reader.crawl()}
    assert views == {
        "#/",
        "#/grid",
        "#/case",
        "#/bisections",
        "#/bisection",
        "#/compare",
        "#/history",
    }
    assert {url.split("#")[0] for url in reader.requests} == {path.as_uri()}


def test_names_and_versions_from_the_store_stay_text(read, project, lastgood):
    shutil.copytree(project.folder / ".lastgood", lastgood.folder / ".lastgood")
    name = "</script><img src=x onerror=alert(1)>"
    columns = {"bisections": "result", "night_causes": "culprits", "night_tracks": "changes"}
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store, store:
        for table, column in columns.items():
            store.execute(f"UPDATE {table} SET {column} = replace({column}, 'alpha', ?)", [name])
        store.execute("UPDATE cases SET name = ? WHERE name = 'fit'", [name])
        store.execute(
            "UPDATE texts SET content = content || X'ff' WHERE content LIKE '%Traceback%'"
        )
    lastgood("report")

    reader = read(lastgood.folder)
    for step, shown in (("text=See the evidence", ".change b"), (".findings a", "h1")):
        assert reader.go("#/").texts(".change b")[0] == name
        reader.check_view()
        reader.click(step)
        assert reader.texts(shown) == [name]
        reader.check_view()


def test_a_long_history_keeps_the_logs_that_matter(read, lastgood):
    lastgood("report")
    make_up_nights(lastgood.folder, nights=40, cases=3, tracks=2, packages=5)
    lastgood("report")
    reader = read(lastgood.folder)
    reader.click("nav >> text=History")
    assert len(reader.rows(".list")) == 40

    reader.go("#/case?name=case-00&env=track-0&run=1")
    assert reader.texts("mark") == ["KeyError: 'layout'"]
    reader.press("ArrowRight")
    command = reader.copy("left this log out")
    assert command == "lastgood logs night:2 case-00 --env track-0"
    assert "KeyError: 'layout'" in lastgood(*command.split()[1:]).stdout


def test_boundaries_lone_scripts_and_outages(read, lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="os.abort()")
    sides = {"passes": "1.txt", "fails": "2.txt"}
    for number in "12":
        lastgood.write(f"cases/c/{number}.txt", f"alpha=={number}\n")
    boundaries = [sides | {"change": change} for change in ("alpha 1 -> 2", "once more")]
    known = [{"when": ["alpha>=2"], "kind": "crash"}]
    lastgood.write_case("c", FAILING, boundaries=boundaries, known_failures=known)
    lastgood.write("lone.py", "pass\nassert 1 == 2\n")
    lastgood("run", "--boundaries")
    lastgood("run", "--env", "cases/c/1.txt", "lone.py", status=1)
    follow(lastgood, "alpha")
    lastgood.environ["UV_HTTP_RETRIES"] = "0"
    index.status = 503
    lastgood("nightly", status=4)

    reader = read(lastgood.folder)
    assert "503" in reader.texts(".notice")[0]
    reader.check_view()
    reader.go("#/grid").check_view()
    reader.go("#/grid?run=1").click("tr:has-text('once more') .known_failure")
    assert reader.texts(".case h2")[0] == "known failure where it should fail: once more"
    assert reader.texts(".scripts .raised") == ["alpha.work(1)"]
    assert reader.texts("mark") == ["Fatal Python error: Aborted"]
    reader.go("#/grid?run=2").click(".grid .new_failure")
    assert reader.texts(".scripts .raised") == ["assert 1 == 2"]
    assert reader.texts("mark") == ["AssertionError"]


def test_what_is_missing_is_explained(read, project, lastgood, tmp_path):
    lastgood("report")
    assert read(lastgood.folder).crawl() == ["#/"]

    reader = read(project.folder)
    for address in ("#/nowhere", "#/grid?run=99", "#/case?name=__proto__", "#/compare?to=0"):
        assert reader.go(address).texts("h1") == ["Not in this report"]

    shutil.copy(reader.path, tmp_path / "moved.html")
    reader = read(tmp_path / "moved.html")
    assert reader.texts(".cause .findings a") == ["fit", "load"]
    assert "lastgood report --single" in reader.go("#/grid").texts(".notice")[0]
    reader.forgive_failed_loads()


def test_a_bisection_shows_the_users_line_and_few_of_many_tests(read, lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    answer = lastgood.json("bisect", *ENDS, "case.py")
    answer["causes"][0]["tests"] = [f"test_a.py::test[{n}]{HOSTILE}" for n in range(10_000)]
    answer["already_failing"] = ["test_b.py::test_red"]
    answer["unexplained_reasons"] = [{"reason": "It is flaky", "tests": ["test_b.py::test_luck"]}]
    answer["trials"][1]["tests"] = {"run": 10_002, "failed": 10_001}
    answer["notes"] = ["x is left out", *(f"left out {n}, which is only for nt" for n in "ab")]
    with closing(sqlite3.connect(lastgood.folder / ".lastgood/results.db")) as store, store:
        store.execute("UPDATE bisections SET result = ?", [json.dumps(answer)])
    lastgood("report")

    reader = read(lastgood.folder, viewport=PHONE).go("#/bisection?id=1")
    assert reader.texts(".location") == ["At case.py:6: assert alpha.work(1) == 1, 'wrong'"]
    assert reader.texts(".test-ids li")[5:] == ["test_b.py::test_luck", "test_b.py::test_red"]
    assert reader.texts(".trials small")[0] == "10001 of 10002 tests failed"
    assert "x is left out2 routine notes" in reader.texts("dd")
    reader.click("button:text('9995 tests left')")
    assert reader.find(".test-ids li").count() == 107
    reader.check_view()


def test_a_bisection_shows_its_commit_and_its_minimal_case(read, lastgood, index):
    history = History(lastgood, index)
    history.git("remote", "add", "origin", "git@github.com:example/alpha.git")
    history.release("1")
    commit = history.commit(HOSTILE, {"alpha/operations.py": operations(f"3  # {HOSTILE}")})
    history.release("2")
    bisect(lastgood, "--upstream", *history.option)
    reduced = lastgood.json("reduce", "-o", "small")
    lastgood("report")

    reader = read(lastgood.folder, viewport=PHONE)
    assert reader.texts(".cause a[rel]") == [f"commit {commit[:8]}, {HOSTILE}"]
    assert reader.texts(".cause .hunk .good") == [f"+    return x * 3  # {HOSTILE}"]
    reader.check_access()
    reader.go("#/bisection?id=1")
    assert reader.texts(".hunk figcaption") == ["alpha/operations.py, in scale"]
    assert reader.texts(".hunk .good") == [f"+    return x * 3  # {HOSTILE}"]
    link = reader.find("a:text-is('The commit')").get_attribute("href")
    assert link == f"https://github.com/example/alpha/commit/{commit}"
    assert reader.copy("small/failing.py") == reduced["script"]
    reader.check_view()


def test_known_failures_have_a_page_for_each_framework(lastgood, index, read):
    index.add("alpha", "1")
    lastgood.write("env.txt", "alpha==1\n")
    boundary = {"passes": "../../env.txt", "fails": "../../env.txt", "change": "alpha 0.9 -> 1"}
    boundary |= {"commit": "abcdef0123", "link": "javascript:alert(1)"}
    for name, tag in (("a", "alpha"), ("b", "alpha"), ("c", "beta")):
        known = {"known_failures": [{"when": [f"{tag}<1"]}], "boundaries": [boundary]}
        lastgood.write_case(name, "pass", title=f"{name}{name} {HOSTILE}", tags=[tag], **known)
    lastgood("run", "--env", "env.txt", "a")
    lastgood("report")
    reader = read(lastgood.folder)

    reader.click("nav >> text=Known")
    assert reader.texts("h1") == ["Known failures of alpha"]
    assert reader.texts(".known td:nth-child(4)") == ["alpha 1 abcdef01"] * 2
    assert reader.texts(".known a") == []
    for search, count in (("commit", 0), ("abcdef", 2), (HOSTILE, 2)):
        reader.page.fill("[type=search]", search)
        assert len(reader.rows(".known")) == count, search
    reader.page.fill("[type=search]", "bb")
    assert reader.texts(".known td:nth-child(2) > :first-child") == [f"bb {HOSTILE}"]
    reader.go("#/history").back()
    assert reader.texts(".known td:nth-child(2) > :first-child") == [f"bb {HOSTILE}"]
    reader.check_access()
    reader.click(".chip >> text=beta")
    assert reader.texts(".known td:first-child") == ["beta<1 error"]


def test_answers_that_stopped_early_say_so(read, lastgood, index):
    history = History(lastgood, index)
    history.release("1")
    history.commit("Triple", {"alpha/operations.py": operations("3")})
    history.release("2")
    bisect(lastgood)
    lastgood("upstream", "--no-clone")
    assert lastgood.json("reduce", "-o", "small", "--max-runs", 3)["cut_short"]
    lastgood("report")

    reader = read(lastgood.folder)
    assert "The reduction stopped early" in reader.texts(".cause")[0]
    page = reader.go("#/bisection?id=1").texts("main")[0]
    assert "The reduction stopped early" in page and " between the wheels is enough" in page


def test_a_conda_rebuild_is_shown_by_its_builds(read, lastgood, channel):
    channel.add("alpha", "1=a_0", "1=b_1")
    lastgood.write_case("fit", "import alpha")
    for name, build in (("old", "a_0"), ("new", "b_1")):
        pins = f"python={PYTHON}=h0_0, alpha=1={build}"
        lastgood.write(f"{name}.yml", f"dependencies: [{pins}]\n")
        lastgood("snapshot", f"{name}.yml", "-o", "machine.json")
        lastgood("run", "--env", "machine.json")
    lastgood("report")

    assert read(lastgood.folder).go("#/case?name=fit").texts(".moves li") == ["alpha 1=a_0 → 1=b_1"]
