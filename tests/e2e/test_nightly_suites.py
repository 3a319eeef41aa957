"""Nights on a pytest suite, in which each test has a state of its own."""

import os
import sqlite3
from contextlib import closing

import pytest
from bisecting import RAISES
from chromium import chromium
from nights import break_alpha, follow, junit, junit_names, summary
from real_wheels import publish_real
from report_reader import Reader
from test_checkout import SHOP, write_project

SUITE = """import alpha, pytest, shop
def test_red(): assert False
def test_work(): shop.note("work"); alpha.work(1)
def test_fine(): shop.note("fine"); assert shop.rows == 10
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.parametrize("text", ["<img src=x>&"])
def test_odd(text): pass
"""


@pytest.fixture
def watch(lastgood, index):
    """Sets a project up with the text of its tests."""

    def set_up(tests, *arguments):
        index.add("alpha", "1")
        publish_real(index, "pytest")
        write_shop(lastgood)
        lastgood.write("test_it.py", tests)
        lastgood.write("requirements.txt", "alpha==1\n")
        lastgood("init", "--ci", "none", "--", "pytest", *arguments)

    return set_up


def write_shop(lastgood, rows=10):
    path = str(lastgood.folder.parent / "notes")
    note = f"def note(name): print(name, alpha.__version__, file=open({path!r}, 'a'))"
    lastgood.write("shop.py", f"import alpha\nrows = {rows}\n{note}\n")


def take_notes(lastgood):
    path = lastgood.folder.parent / "notes"
    lines = path.read_text().splitlines()
    path.unlink()
    return lines


def news(night):
    """The state of each test that does not simply pass, or of the case where it speaks itself."""
    return {
        result.get("test", result["case"]).removeprefix("test_it.py::test_"): result["state"]
        for result in night["results"]
        if result["state"] != "passing"
    }


def broken_by(night):
    return {
        " ".join(cause["pins"]): [each["test"].partition("::test_")[2] for each in cause["cases"]]
        for cause in night["causes"]
    }


def browse(lastgood):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 740})
        reader = Reader(page, lastgood.folder / "reports" / "index.html").go()
        assert reader.texts("h1") == ["1 test broke because alpha went from 3 to 4"]

        reader.click(".cause .findings a")
        assert reader.texts("h1") == ["test_it.py::test_work"]
        assert [row[1:3] for row in reader.rows(".list")] == [
            ["1 night", "new"],
            ["2 nights", "passing"],
        ]
        reader.check_view()

        reader.click("nav >> text=Tests")
        states = ["new", "still failing", "untestable", "passing", "passing"]
        assert [row[2] for row in reader.rows(".list")] == states
        reader.check_view()
        reader.click("button.chip.passing")
        reader.find("[type=search]").fill("odd")
        assert reader.texts(".list a") == ["test_it.py::test_odd[<img src=x>&]"]
        reader.click(".list a")
        reader.check_view()
        reader.click("text=with its log")
        assert "test_work" in reader.texts(".log")[0]
        assert reader.faults == []


def test_a_test_breaks_beside_a_red_one_and_is_mended(lastgood, index, watch):
    def spans():
        with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store:
            return store.execute("SELECT count(*) FROM test_spans").fetchone()[0]

    watch(SUITE, "-x")
    usual = {"red": "still_failing", "skipped": "untestable"}
    assert news(lastgood.json("nightly")) == usual | {"red": "new"}
    assert news(lastgood.json("nightly")) == usual
    assert take_notes(lastgood) == ["work 1", "fine 1"] * 2
    assert spans() == 6, "only the red test's result has changed"

    break_alpha(index)
    text = lastgood("nightly", status=1).stdout
    assert "test_it.py::test_work in newest on cpu: new regression" in text
    assert "pip install alpha==3" in text
    assert "test_skipped" not in text
    assert take_notes(lastgood)[:5] == ["work 6", "fine 6", "work 6", "work 1", "work 6"]
    assert junit(lastgood).get("tests") == "5"
    assert junit_names(lastgood, "failure") == ["test_it.py::test_work [cpu]"]
    assert "alpha==3" in summary(lastgood)
    browse(lastgood)

    # Its lines move, and it is still the same failure.
    lastgood.write("test_it.py", "\n\n" + SUITE)
    night = lastgood.json("nightly")
    assert news(night) == usual | {"work": "still_failing"}
    assert broken_by(night) == {"alpha==3": ["work"]}
    assert take_notes(lastgood) == ["work 6", "fine 6"]

    index.add("alpha", "7")
    write_shop(lastgood, rows=9)
    night = lastgood.json("nightly", status=4)
    assert news(night) == usual | {"work": "fixed", "fine": "outage"}
    assert night["causes"] == []
    assert "the project's code" in summary(lastgood)

    history = lastgood.json("list", "test_it.py::test_work")["results"]
    assert " ".join(each["state"] for each in history) == "fixed still_failing new passing passing"
    assert [len(each["changes"]) for each in history] == [1, 0, 1, 0, 0]


def test_a_night_on_which_no_test_ran_is_not_green(lastgood, index, watch):
    watch("import alpha\ndef test_a(): pass\ndef test_b(): pass\n")
    lastgood.write_case("script", "pass")
    lastgood("nightly")

    index.add("alpha", "2", top="raise ImportError('half a release')")
    night = lastgood.json("nightly", "--budget", "0", status=1)
    assert news(night) == {"a": "new", "b": "new"}
    night = lastgood.json("nightly", status=4)
    assert night["verdict"] == "nothing_judged"
    assert broken_by(night) == {"alpha==1": ["a", "b"]}

    lastgood.write("test_it.py", "")
    assert "No test ran." in lastgood("nightly", status=4).stdout
    assert junit_names(lastgood, "error") == ["(the night)"]


def test_chance_is_told_from_the_company_of_other_tests(lastgood, index, watch, tmp_path):
    coin = tmp_path / "coin"
    watch(f"""import alpha, os
seen = []
def test_first(): seen.append(1)
def test_after(): seen and alpha.work(1)
def test_chance():
    if os.path.exists({str(coin)!r}): os.remove({str(coin)!r}); assert False
def test_dropped(): pass
""")
    lastgood("nightly")
    coin.touch()
    index.add("alpha", "2", body=RAISES)
    suite = lastgood.folder / "test_it.py"
    suite.write_text(suite.read_text().replace("test_dropped", "dropped"))

    night = lastgood.json("nightly", "--budget", "0", status=1)
    assert news(night) == {"after": "new", "chance": "flaky", "dropped": "untestable"}


def test_a_command_that_fails_though_no_test_does_is_judged_whole(lastgood, index, watch):
    watch("def test_a(): pass\n")
    hook = "def pytest_sessionfinish(session): session.exitstatus = int(alpha.__version__) - 1"
    lastgood.write("conftest.py", f"import alpha\n{hook}\n")
    lastgood("nightly")
    index.add("alpha", "2")
    assert news(lastgood.json("nightly", "--budget", "0", status=1)) == {"tests": "new"}


def test_the_project_is_tested_from_its_folder_as_it_is_tonight(lastgood, index):
    index.add("alpha", "1")
    publish_real(index, "pytest")
    write_project(lastgood)
    lastgood.environ["BUILDS"] = os.devnull
    lastgood.write("test_it.py", "import shop\ndef test_main(): shop.main()\n")
    lastgood("init", "--ci", "none", "--", "pytest")
    lastgood("nightly")

    index.add("beta", "1")
    needs = ("alpha", "beta")
    write_project(lastgood, needs=needs, code=f"import beta\n{SHOP}", more='version = "3"')
    index.add("alpha", "2", body=RAISES)
    assert broken_by(lastgood.json("nightly", status=1)) == {"alpha==1": ["main"]}

    manifest = (lastgood.folder / "manifests/newest.json").read_text()
    write_project(lastgood, needs=needs, code="raise RuntimeError('ours')", more='version = "4"')
    night = lastgood.json("nightly", status=4)
    assert (news(night), night["causes"]) == ({"main": "outage"}, [])
    assert (lastgood.folder / "manifests/newest.json").read_text() == manifest

    # CI may check it out elsewhere each night.
    lastgood.folder = lastgood.folder.rename(lastgood.folder.with_name("elsewhere"))
    assert news(lastgood.json("nightly", status=4)) == {"main": "outage"}


def test_any_command_can_be_a_case(lastgood, index):
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    lastgood.write("train.py", "import alpha\nalpha.work(1)\n")
    lastgood("case", "new", "train", "--", "python", "train.py")
    lastgood("case", "new", "idle", "--", "python", "-c", "pass")
    assert lastgood.json("nightly")["counts"]["passing"] == 2

    index.add("alpha", "2", body=RAISES)
    (cause,) = lastgood.json("nightly", status=1)["causes"]
    assert (cause["pins"], cause["cases"]) == (["alpha==1"], [{"case": "train", "track": "newest"}])
    lastgood("case", "record", "train")
    lastgood("case", "check")

    assert "NAME -- COMMAND" in lastgood("case", "new", "--", "pytest", status=2).stderr
    leak = ("case", "new", "leak", "--", "curl", "https://me:hunter2hunter2@example.org")
    assert "holds a secret" in lastgood(*leak, status=2).stderr
    lastgood.write("cases/idle/failing.py", "")
    assert "both a 'command'" in lastgood("nightly", status=2).stderr


def test_cases_and_tests_are_counted_for_the_view_that_lists_them(lastgood, watch):
    watch("def test_one(): pass\ndef test_two(): pass\n")
    lastgood.write_case("fit", "import alpha")
    lastgood("nightly")

    page = (lastgood.folder / "reports" / "index.html").read_text()
    assert '#/grid?run=1&amp;state=passing"><b>1</b> passing (cases)<' in page
    assert '#/tests?run=1&amp;state=passing"><b>2</b> passing (tests)<' in page


def test_the_bug_report_of_a_suite_has_its_command_and_no_cache(lastgood, index, watch):
    watch("import alpha\ndef test_work(): alpha.work(1)\n", "-k", "work or play")
    lastgood("nightly")
    break_alpha(index)
    lastgood("nightly", status=1)

    report = lastgood("show", "bisection:1", "--format", "markdown").stdout
    assert "What was run: `pytest -k 'work or play'`" in report
    assert "site-packages/alpha" in report and "/site-packages/alpha" not in report
