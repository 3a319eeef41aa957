"""The HTML report of five nights in two tracks, in each browser."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from bisecting import RAISES
from conftest import LoopbackIndex, new_lastgood, serve
from nights import follow, git
from report_reader import PHONE, browser, read  # noqa: F401

PYPROJECT = """
project = {name = "alpha", version = "1"}
build-system = {requires = [], build-backend = "checkout_backend", backend-path = ["."]}
"""
USES_ALPHA = "import alpha\nalpha.work(1)\n"
USES_BETA = "import beta\nbeta.work(1)\n"
CRASHES = "import alpha, os\nif alpha.__version__ != '1': os.abort()\n"
SCORE = """import alpha, beta
versions = alpha.__version__, beta.__version__
score = {("1", "1"): 2.5, ("3", "1"): 0, ("4", "1"): -1.5}.get(versions)
if score is not None: print("lastgood-metric:", score)
"""
# It fails as often as a night asks before it bisects, and never again.
LUCK = """import beta, os
if beta.__version__ == "2" and os.path.getsize({path!r}) < 3:
    print(file=open({path!r}, "a"), flush=True)
    raise TimeoutError("by chance")
"""
GONE = "ImportError: cannot import name 'gone' from 'alpha' (…/site-packages/alpha/__init__.py)"


def play(lastgood, index):
    """Each night leaves its report in a folder named after it."""

    def night(number, status):
        lastgood("nightly", status=status)
        lastgood("report", "-o", f"night-{number}")

    index.add("alpha", "1")
    index.add("beta", "1")
    follow(lastgood, "alpha", "beta")
    follow(lastgood, "alpha", "beta==1", name="steady")
    lastgood.starts.write_text("")
    lastgood.write_case("luck", LUCK.format(path=str(lastgood.starts)))
    lastgood.write_case("pair", "pass\n", USES_BETA)
    lastgood.write_case("score", SCORE)
    night(1, status=0)

    lastgood.write_case("fit", USES_ALPHA)
    lastgood.write_case("stop", CRASHES)
    night(2, status=0)

    index.add("alpha", "2", requires=["nowhere"])
    index.add("alpha", "3", body=RAISES)
    night(3, status=1)

    index.add("alpha", "4", body="from alpha import gone")
    index.add("beta", "2", body="raise OSError('no device')")
    night(4, status=1)

    follow(lastgood, "alpha==1", "beta==1", name="steady")
    night(5, status=0)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A `Lastgood` whose store the tests only read."""
    index = LoopbackIndex()
    with serve(index) as index.url:
        lastgood = new_lastgood(tmp_path_factory.mktemp("nights"), index)
        play(lastgood, index)
        yield lastgood


@pytest.fixture
def after(read, project):
    """Opens the report as it was after a night."""
    return lambda night, **options: read(project.folder / f"night-{night}/index.html", **options)


def report_with(statements, project, lastgood, last_night):
    """Writes the report of a copy of the store, which ends with that night and is then edited."""
    shutil.copytree(project.folder / ".lastgood", lastgood.folder / ".lastgood")
    with closing(sqlite3.connect(lastgood.folder / ".lastgood/results.db")) as store, store:
        for table in ("nights", "cells"):
            store.execute(f"DELETE FROM {table} WHERE run > ?", [last_night])
        store.execute("DELETE FROM runs WHERE id > ?", [last_night])
        for statement in statements:
            store.execute(statement)
    lastgood("report")
    return lastgood.folder


def endings(reader):
    return reader.texts(".endings h2"), reader.texts(".endings td b")


def test_compare_opens_the_nights_and_the_track_of_the_case(after):
    reader = after(5).go("#/case?name=fit&run=3&env=steady")
    reader.click("text=Compare the two")

    assert "from_run=2&from_env=steady" in reader.page.url
    assert "to_run=3&to_env=steady" in reader.page.url
    assert [text.split(",")[0] for text in reader.chosen()] == [
        "steady",
        "Night 2",
        "steady",
        "Night 3",
    ]
    # Both cases came on the quiet night 2, whose versions were those of night 1.
    assert endings(reader) == (
        ["Cases 2 of the 5 that ran in both ended differently"],
        ["fit", "stop"],
    )


def test_any_night_of_any_track_can_be_compared(after):
    reader = after(5).go("#/compare?from_run=1&from_env=newest&to_run=2&to_env=newest")
    nights = reader.page.get_by_label("To: night").locator("option").all_text_contents()
    assert [night.split(",")[0] for night in nights] == [f"Night {n}" for n in "54321"]
    assert endings(reader)[0] == [
        "Cases 0 of the 3 that ran in both ended differently, and 2 ran in only one"
    ]

    reader.choose("To: night, run or trial", nights[1])
    reader.choose("To: environment", "steady")
    assert "to_run=4&to_env=steady" in reader.page.url
    assert reader.rows(".card:has([type=search])") == [["alpha", "1", "4", "upgraded"]]


def test_a_twins_regression_and_a_changed_error_are_differences(after):
    reader = after(5).go("#/compare?from_run=3&from_env=newest&to_run=4&to_env=newest")
    rows = {row[0]: row[1:] for row in reader.rows(".endings")}
    assert rows["fit"] == ["new cpuKeyError: 'layout'", f"new cpu{GONE}"]
    assert rows["pair"] == ["passing cpu", "new cpuIts twin: OSError: no device"]
    assert "stop" not in rows


def test_the_first_screen_goes_from_the_failures_to_the_pin(after):
    reader = after(3)
    assert reader.texts(".cause .step") == ["The failure", "The release", "The commit", "The pin"]
    assert reader.texts(".cause .findings a") == ["fit", "stop", "fit", "stop"]
    assert reader.texts(".cause .notice") == [
        "Release 2 in between could not be tested, so the change may lie there."
    ]
    assert reader.copy("Not looked for yet") == "lastgood upstream bisection:1"
    assert reader.copy("Pin, verified") == "pip install alpha==1"
    assert reader.is_in_sight(".cause a.button")

    reader.click("text=See the evidence in steady")
    assert any(text.startswith("steady of ") for text in reader.texts(".facts dd"))


@pytest.mark.parametrize(
    ("statement", "why"),
    [
        ("SELECT 1", "No pin was found. Either"),
        ("UPDATE night_results SET pending = 1", "No pin yet: the time for bisecting ran out."),
    ],
    ids=["none", "not-yet"],
)
def test_a_cause_without_a_pin_says_why(read, project, lastgood, statement, why):
    without = "UPDATE night_causes SET pins = '[]'"
    bare = "UPDATE bisections SET result = json_set(result, '$.pins', json('[]'))"
    reader = read(report_with([statement, without, bare], project, lastgood, last_night=3))
    assert reader.texts(".no-pin")[0].startswith(why)
    assert any(text.startswith("No pin") for text in reader.go("#/bisection?id=1").texts(".notice"))


def test_the_cause_of_the_headline_comes_first(after):
    reader = after(4)
    assert reader.texts("h1") == ["1 case broke because beta went from 1 to 2"]
    assert reader.texts(".change") == ["beta 1 → 2", "alpha 1 → 4", "alpha 1 → 3"]


def test_the_bug_report_of_a_twin_has_the_twin(after):
    reader = after(4)
    reader.click("text=See the evidence")
    assert f"```python\n{USES_BETA}```" in reader.copy("bug report")


def test_a_flaky_result_leads_to_its_bisection(after, read, project, lastgood):
    later = ["UPDATE night_results SET bisection = NULL WHERE state = 'flaky'"]
    for reader in (after(4), read(report_with(later, project, lastgood, last_night=4))):
        reader.click(".findings .flaky >> text=bisection:")
        assert reader.texts("h1") == ["luck did not fail in either environment"]


def test_a_reused_result_names_the_night_that_ran(after):
    card = after(5).go("#/case?name=fit&run=5&env=steady").texts(".case .card")[0]
    assert "Night 2 had the same case and the same versions" in card
    assert "Changed since night 4alpha 4 → 1" in card


def test_nights_and_bisections_can_be_told_apart(after):
    reader = after(5).go("#/grid")
    nights = reader.page.get_by_label("Run", exact=True).locator("option").all_text_contents()
    assert [re.sub(", .* UTC", "", night) for night in nights] == [
        "Night 5: green",
        "Night 4: regressed",
        "Night 3: regressed",
        "Night 2: green",
        "Night 1: green",
    ]
    reader.go("#/case?name=stop&env=newest")
    axis = reader.find(".plot").first.locator("text").all_text_contents()
    assert {"Night 2", "Night 5"} <= set(axis)
    assert [re.sub(" of .*", "", row[0]) for row in reader.rows(".list")] == [
        "alpha 2 to 3 broke stop bisection:4, in steady",
        "alpha 2 to 3 broke stop bisection:2, in newest",
    ]


def test_all_that_fails_is_found_by_result_culprit_and_crash(after):
    reader = after(4).go("#/grid")
    reader.click("button.failing")
    assert sorted(reader.texts(".grid tbody th a")) == ["fit", "luck", "pair", "stop"]
    for words, expected in {"beta": ["pair"], "crash": ["stop"], "sigabrt": ["stop"]}.items():
        reader.find("[type=search]").fill(words)
        assert reader.texts(".grid tbody th a") == expected


def test_counts_and_links_follow_the_environment(after):
    reader = after(4).go("#/grid")
    assert reader.texts("button.failing") == ["6 failing in all"]
    reader.choose("Environment", "steady")
    assert reader.texts("button.failing") == ["2 failing in all"]
    assert {re.search(r", in (\w+)", text)[1] for text in reader.texts(".causes li")} == {"steady"}

    reader.click(".grid th >> text=pair")
    assert reader.texts(".case h2")[0] == "passing in steady"


def test_previous_stays_under_the_pointer(after):
    reader = after(5).go("#/case?name=fit&run=5&env=steady")
    box = reader.find("text=Previous").bounding_box()
    for night in "432":
        reader.page.mouse.click(box["x"] + 10, box["y"] + 10)
        reader.wait()
        assert reader.texts(".case dd")[0].startswith(f"Night {night}, ")


def test_no_error_shows_the_cache(after, project):
    reader = after(4)
    for address in ("#/", "#/case?name=fit&run=4", "#/bisection?id=5"):
        reader.go(address).check_view()
        text = reader.find("main").inner_text()
        assert GONE in text
        assert str(project.cache) not in text
    assert reader.go("#/case?name=fit&run=4").texts(".log mark") == [GONE]


def test_a_metric_of_zero_or_less_is_drawn_and_a_missing_one_is_not(after):
    def draw(track):
        reader.go(f"#/case?name=score&env={track}")
        plot = reader.find("figure:has-text('own metric') .plot")
        heights = plot.locator("circle:not(.chosen)").evaluate_all(
            "all => all.map(c => c.cy.baseVal.value)"
        )
        return plot, heights

    reader = after(5)
    plot, heights = draw("steady")
    assert plot.get_attribute("aria-label").strip().endswith("from -1.5 to 2.5")
    assert heights[0] == heights[1] == heights[4] < heights[2] < heights[3]
    plot.hover()
    assert "metric 0," in reader.texts("#tip")[0]

    plot, heights = draw("newest")
    assert len(heights) == 3


def test_every_view_is_accessible(after):
    reader = after(4)
    for view in (
        "",
        "grid",
        "case?name=pair",
        "bisections",
        "bisection?id=1",
        "compare",
        "history",
    ):
        reader.go(f"#/{view}").check_access()

    reader.click(".theme")
    for view in ("", "grid", "case?name=pair"):
        reader.go(f"#/{view}").check_access()


def test_nothing_is_cut_on_a_phone(after):
    reader = after(5, viewport=PHONE)
    for view in ("", "case?name=score&env=steady", "bisection?id=1", "history"):
        reader.go(f"#/{view}").check_view()
        assert reader.cut_texts("nav a, svg text, .funnel small, .strips a, .releases b") == []


def test_a_branch_is_shown_by_its_commits(read, lastgood, tmp_path):
    repository = lastgood.folder / "alpha"
    lastgood.write("alpha/pyproject.toml", PYPROJECT)
    shutil.copy(Path(__file__).with_name("checkout_backend.py"), repository)
    git(lastgood, "init", "--initial-branch", "main", repository)
    lastgood.environ["BUILDS"] = str(tmp_path / "builds")
    follow(lastgood, f"alpha @ git+{repository.as_uri()}@main")
    lastgood.write_case("fit", USES_ALPHA, requirements=["alpha"])
    commits = []
    for status, body in enumerate(["return x", RAISES]):
        lastgood.write("alpha/src/alpha.py", f"def work(x):\n    {body}\n")
        git(lastgood, "-C", repository, "add", ".")
        git(lastgood, "-C", repository, "commit", "--message", "Work")
        commits.append(git(lastgood, "-C", repository, "rev-parse", "HEAD")[:10])
        lastgood("nightly", status=status)

    change = "alpha " + " → ".join(commits)
    reader = read(lastgood.folder)
    assert reader.texts(".change") == [change]
    assert reader.go("#/bisection?id=1").texts(".change") == [change]
    assert reader.go("#/case?name=fit").texts(".moves li") == [change]
    assert set(reader.texts("text.mark")) == {f"alpha {commits[1]}"}
