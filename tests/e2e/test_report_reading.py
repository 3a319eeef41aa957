"""Long reports and awkward logs, in each browser."""

import pytest
from bisecting import ENDS, RAISES, write_ends
from conftest import LoopbackIndex, new_lastgood, serve
from made_up_nights import make_up_nights
from report_reader import PHONE, browser, read  # noqa: F401

CAUGHT = """import sys, traceback
try:
    {}["key"]
except KeyError:
    traceback.print_exc()
print("going on", flush=True)
"""
ENDINGS = {"status": "sys.exit(3)", "words": "sys.exit('no luck')", "raises": "1 / 0"}
CHATTY = "import alpha, beta\nfor n in range(300): print('step', n)\nalpha.work(1)\n"
TIMED = "import gamma\nprint('lastgood-metric:', gamma.work(1))\n"


def bisect_all(lastgood, index):
    """1 and 2 are the two attempts at a case that needs more than it requires. 3 is a slowdown."""
    index.add("alpha", "1", "2")
    index.add("alpha", "3", requires=["nowhere"])
    index.add("alpha", *map(str, range(4, 40)), body=RAISES)
    index.add("beta", "1")
    index.add("gamma", "1")
    index.add("gamma", "2", body="x = 5")
    write_ends(lastgood, "alpha==1 beta==1 gamma==1", "alpha==39 beta==1 gamma==2")
    lastgood.write_case("chatty", CHATTY, requirements=["alpha"])
    lastgood("bisect", *ENDS, "chatty")
    lastgood.write("timed.py", TIMED)
    lastgood("bisect", *ENDS, "--slower", "2", "timed.py")
    lastgood.write("timed.py", "edited = True\n")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Bisections in reports/, and made-up nights after them in long/."""
    index = LoopbackIndex()
    with serve(index) as index.url:
        lastgood = new_lastgood(tmp_path_factory.mktemp("reading"), index)
        for name, ending in ENDINGS.items():
            lastgood.write_case(name, CAUGHT + ending)
        bisect_all(lastgood, index)
        lastgood.write_case("chatty", "edited = True\n")
        lastgood("run", "--env", "good.txt", "chatty", *ENDINGS, status=1)
        lastgood("report")
        make_up_nights(lastgood.folder, nights=8, cases=40, tracks=12, packages=3, tests=300)
        lastgood("report", "-o", "long")
        yield lastgood


@pytest.fixture
def reader(read, project):
    return read(project.folder)


@pytest.fixture
def long(read, project):
    return read(project.folder / "long/index.html", viewport={"width": 600, "height": 600})


@pytest.mark.parametrize(
    ("name", "marked", "raised"),
    [
        ("status", [], []),
        ("words", ["no luck"], []),
        ("raises", ["ZeroDivisionError: division by zero"], ["1 / 0"]),
    ],
)
def test_a_caught_traceback_is_not_the_failure(reader, name, marked, raised):
    reader.go(f"#/case?name={name}")
    assert "KeyError: 'key'" in reader.texts(".log span")
    assert (reader.texts(".log mark"), reader.texts(".scripts .raised")) == (marked, raised)


def test_the_count_of_runs_is_explained(reader, project):
    result = project.json("show", "bisection:2")
    about = reader.go("#/bisection?id=2").texts(".card:has(.trials) > p")[0]
    unlisted = result["runs"] - sum(trial["seconds"] > 0 for trial in result["trials"])
    assert unlisted > 0
    assert f"Not listed: {unlisted} runs with only the case's requirements" in about


def test_a_clipped_log_gives_the_way_to_the_rest(reader, project):
    reader.go("#/bisection?id=2").click(".trials summary")
    assert "step 0" not in reader.texts(".log span")
    assert "step 0\n" in project(*reader.copy("end of the log").split()[1:]).stdout


def test_every_tried_release_is_in_sight(read, project):
    reader = read(project.folder, viewport=PHONE).go("#/bisection?id=2")
    assert {"1", "2", "4", "39"} <= set(reader.texts(".releases b"))
    assert reader.cut_texts(".releases b") == []


def test_a_slowdown_shows_what_it_was_judged_by(reader):
    measured = "metric: 5, was 1"
    assert measured in reader.texts(".cause .message")
    reader.go("#/bisection?id=3")
    assert reader.texts(".message") == [measured]
    costs = zip(
        reader.texts(".trials .badge"), reader.texts(".trials summary > :last-child"), strict=True
    )
    assert set(costs) == {("pass", "1"), ("fail", "5")}


@pytest.mark.parametrize(("number", "script"), [(2, CHATTY), (3, TIMED)], ids=["case", "lone"])
def test_the_bug_report_has_an_edited_script_as_it_ran(reader, project, number, script):
    assert script in reader.go(f"#/bisection?id={number}").copy("bug report")
    assert script in project("show", f"bisection:{number}", "--format", "markdown").stdout


def test_a_load_that_failed_is_tried_again(read, project, tmp_path):
    (tmp_path / "index.html").write_bytes((project.folder / "reports/index.html").read_bytes())
    reader = read(tmp_path / "index.html").go("#/bisection?id=2")
    assert "could not be loaded" in reader.texts(".notice")[0]

    (tmp_path / "lastgood-data").symlink_to(project.folder / "reports/lastgood-data")
    reader.click("text=Try again")
    assert reader.texts("h1") == ["alpha 3 to 4 broke chatty"]
    assert reader.go("#/").texts(".releases .landmark")
    reader.forgive_failed_loads()


def test_back_returns_to_the_filters_and_the_place_in_the_grid(long):
    where = "box => [box.scrollLeft, box.scrollTop, scrollY].map(Math.round)"
    long.go("#/grid").find("[type=search]").fill("case")
    long.click("button.passing")
    cell = long.find("[aria-label^='case-35 in track-11']")
    cell.scroll_into_view_if_needed()
    cell.focus()
    place = long.find(".scroll").evaluate(where)
    assert min(place[:2]) > 0

    long.press("Enter")
    assert long.texts("h1") == ["case-35"]
    long.back()
    assert long.find("[type=search]").input_value() == "case"
    assert long.find("[aria-pressed=true]").get_attribute("value") == "passing"
    assert long.find(".scroll").evaluate(where) == place
    assert long.find(":focus").get_attribute("aria-label").startswith("case-35 in track-11")


def test_back_returns_to_the_filters_of_other_views(long):
    long.go("#/compare").find("[type=search]").fill("lib01")
    long.find("[type=checkbox]").check()
    long.go("#/tests").choose("Track", "track-0")
    long.click("text=Show more")
    long.go("#/history").back()
    assert (long.chosen()[0], len(long.rows(".list"))) == ("track-0", 200)
    long.back()
    assert [row[0] for row in long.rows(".card:has([type=search])")] == ["lib01"]


def test_the_focus_is_never_under_the_sticky_column(long):
    on_top = """cell => {
        const { left, top } = cell.getBoundingClientRect();
        return document.elementFromPoint(left + 4, top + 4) === cell;
    }"""
    long.go("#/grid").find("[aria-label^='case-39 in track-11']").focus()
    for key in ["ArrowLeft"] * 11 + ["ArrowUp"] * 14:
        long.page.keyboard.press(key)
        assert long.page.locator(":focus").evaluate(on_top), key


def test_tests_are_filtered_and_compared(long):
    long.go("#/tests").click("button.failing")
    assert long.texts("[role=status]") == ["30 of 600 tests"]
    long.choose("Track", "track-0")
    assert long.texts("button.failing") == ["0 failing in all"]
    long.check_access()

    long.go("#/compare?from_run=8&from_env=track-1&to_run=9&to_env=track-1")
    assert "Tests 30 of the 300 that ran in both ended differently" in long.texts(".endings h2")
    long.click(".endings:has-text('Tests') a:has(.new)")
    assert long.texts("h1") == ["test_it.py::test[0]"]
    long.check_access()
