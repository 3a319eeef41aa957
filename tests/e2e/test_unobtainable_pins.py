"""A whole machine's pins that cannot be had neither stop a bisection nor take the blame."""

import subprocess

import pytest
from bisecting import ENDS, RAISES, alpha_breaks_in_4, blames, script, write_ends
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


def test_a_pin_that_an_environment_holds_needs_no_build(lastgood, index, machines):
    headers = lastgood.write("cairo.h", "")
    index.publish(SourceRelease("cairo", "1", build=f"open({str(headers)!r})"))
    machines("cairo==1", "")
    lastgood("run", "--env", "good.txt", "--", "python", "-c", "import cairo")

    headers.unlink()

    lastgood("run", "--env", "good.txt", "--", "python", "-c", "import cairo")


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


def doubt(lastgood, *ends):
    """Why a bisection of case.py blames nothing."""
    answer = lastgood.json("bisect", *(ends or ENDS), "case.py", status=3)
    assert (answer["verdict"], answer["causes"], answer["pins"]) == ("inconclusive", [], [])
    return answer["reason"]


@pytest.mark.parametrize(
    "lost", ["mine==2", "mine==3", "mine@file:///gone/mine-4-py3-none-any.whl"]
)
def test_a_pin_lost_at_one_end_is_no_removal(lastgood, index, machines, lost):
    index.add("mine", "1")
    index.publish(SourceRelease("mine", "2", build=NO_HEADERS))
    for good, bad in (("mine==1", lost), (lost, "mine==1")):
        machines(f"alpha==1 {good}", f"alpha==6 {bad}")
        answer = lastgood.json("bisect", *ENDS, "case.py")
        assert blames(answer) == ALPHA
        assert [change["name"] for change in answer["untested_suspects"]] == ["mine"]

    machines("alpha==1 mine==1", f"alpha==6 {lost}")
    lastgood.write("case.py", script("mine", "alpha"))
    assert "depends on mine" in doubt(lastgood)


def test_a_pin_lost_at_the_good_end_is_no_addition(lastgood, index, machines):
    index.add("plugin", "2", top=RAISES)
    machines("plugin==1", "plugin==2")
    lastgood.write("case.py", "try: import plugin\nexcept ImportError: pass")

    assert "depends on plugin" in doubt(lastgood)


def test_a_cause_that_shows_before_the_loss_stands(lastgood, index, machines):
    index.add("mine", "1")
    machines("alpha==1 mine==1", "alpha==6 mine==2")
    lastgood.write("case.py", script("alpha", "mine"))

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == ALPHA
    assert (answer["pins"], answer["pins_verified"]) == (["alpha==3"], False)
    assert any("depends on mine" in note for note in answer["notes"])


@pytest.mark.parametrize(
    "newer",
    [
        {"imports": ["cairo"]},
        {"imports": ["another_name"]},
        {"requires": ["widgets"], "top": "try: import cairo\nexcept ImportError: raise OSError"},
    ],
    ids=["by its name", "by another", "through a requirement"],
)
def test_what_comes_to_need_a_lost_pin_is_not_blamed(lastgood, index, machines, newer):
    index.publish(SourceRelease("pycairo", "1", build=NO_HEADERS))
    index.add("widgets", "1", requires=["pycairo"])
    index.add("plots", "1")
    index.add("plots", "2", **newer)
    machines("plots==1 pycairo==1 widgets==1", "plots==2 pycairo==1 widgets==1")
    lastgood.write("case.py", script("plots"))

    assert "the change in plots, but perhaps only because" in doubt(lastgood)


def test_dropping_the_need_of_a_lost_pin_is_no_fix(lastgood, index, machines):
    index.publish(SourceRelease("cairo", "1", build=NO_HEADERS))
    index.add("plots", "1", "2", imports=["cairo"], requires=["cairo"])
    index.add("plots", "3")
    machines("", "plots==1 cairo==1")
    lastgood.write("case.py", script("plots"))

    assert "because cairo cannot be installed" in doubt(lastgood, "--broken", "bad.txt")


def test_other_missing_modules_are_blamed_beside_a_lost_pin(lastgood, index, machines):
    index.publish(SourceRelease("cairo", "1", build=NO_HEADERS))
    index.add("tools", "1", files={"resources.py": b"def work(x): return x"})
    index.add("tools", "2")
    machines("tools==1 cairo==1", "tools==2 cairo==1")
    lastgood.write("case.py", script("resources"))
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [[("tools", "1", "2", "culprit")]]

    index.add("plots", "1")
    index.add("plots", "2", imports=["undeclared"])
    own = "mine@file:///gone/mine-1-py3-none-any.whl"
    machines(f"plots==1 {own}", f"plots==2 {own}")
    lastgood.write("case.py", script("plots"))
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [[("plots", "1", "2", "culprit")]]


def test_a_commit_that_loses_a_pin_is_passed_over(lastgood, index, machines):
    builds = lastgood.write("builds", "")
    index.publish(SourceRelease("cairo", "1", build=f"open({str(builds)!r}, 'a').write('.'); 1/0"))
    index.add("mine", "1", "3")
    index.publish(SourceRelease("mine", "2", build=NO_HEADERS))
    index.add("mine", "4", top=RAISES)
    lastgood.write("case.py", "try: import mine\nexcept ImportError: pass")
    git = ["git", "-C", lastgood.folder, "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    for version in "124":
        machines("", f"cairo==1 mine=={version}")
        subprocess.run([*git, "add", "bad.txt"], check=True)
        subprocess.run([*git, "commit", "-qm", version], check=True)

    answer = lastgood.json("bisect", "--good", "HEAD~2:bad.txt", "--bad", "HEAD:bad.txt", "case.py")

    assert blames(answer) == [[("mine", "3", "4", "culprit")]]
    assert answer["causes"][0]["commit"] is None
    # It is tried once. uv also asks it for metadata, as the later commits are checked.
    assert builds.read_text() == "..."


@pytest.mark.parametrize("subject", [["case.py"], ["--", "python", "case.py"]])
def test_a_pattern_hides_no_lost_pin(lastgood, index, subject):
    index.add("plots", "1", "2")
    index.add("plots", "3", "4", imports=["helper"])
    write_ends(lastgood, "plots==1", "plots==4 helper@file:///gone/helper-1-py3-none-any.whl")
    lastgood.write("case.py", script("plots"))

    answer = lastgood.json("bisect", *ENDS, "--pattern", "No module", *subject, status=3)

    assert answer["causes"] == []
    assert "because helper cannot be installed" in answer["reason"]


def test_a_name_that_only_resembles_the_module_casts_no_doubt(lastgood, index):
    index.add("plots", "1")
    index.add("plots", "2", imports=["tool"])
    own = "my-toolbox@file:///gone/my_toolbox"
    write_ends(lastgood, f"plots==1 {own}", f"plots==2 {own}")
    lastgood.write("case.py", script("plots"))

    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [[("plots", "1", "2", "culprit")]]


@pytest.mark.parametrize("lost", ["", "helper@file:///gone/helper-1-py3-none-any.whl"])
def test_resuming_after_any_number_of_runs_gives_the_same_answer(lastgood, index, lost):
    """The narrowed ends lack a module, so the search starts again on the whole ones."""
    index.add("plots", "1", "2")
    index.add("plots", "3", "4", imports=["helper"])
    index.add("other", "1")
    write_ends(lastgood, "plots==1 other==1", f"plots==4 other==1 {lost}")
    lastgood.write("case.py", '# /// script\n# dependencies = ["plots"]\n# ///\nimport plots')

    def bisect(*options):
        answer = lastgood.json("bisect", *ENDS, *options, "case.py", status=None)
        return {field: answer[field] for field in ("verdict", "reason", "causes", "pins", "runs")}

    unbroken = bisect()
    assert unbroken["verdict"] == ("inconclusive" if lost else "found")
    assert bisect("--resume") == unbroken
    for runs in range(3, unbroken["runs"], 2):
        bisect("--max-runs", runs)
        assert bisect("--resume") == unbroken
