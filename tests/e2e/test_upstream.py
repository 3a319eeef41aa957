"""`lastgood upstream`: from a release to its commit and its lines."""

import json
import signal
import time

import pytest
from bisecting import write_ends
from nights import follow, summary
from real_wheels import publish_real
from slurm_cluster import slurm  # noqa: F401
from upstreams import BREAKS, CASE, START, History, bisect, operations, places

SCALE = [("alpha/operations.py", "scale")]
HOME = "https://github.com/example/alpha"


@pytest.fixture
def history(lastgood, index):
    return History(lastgood, index)


def plain_regression(history, **fields):
    history.release("1", **fields)
    history.idle(3)
    culprit = history.commit("Scale *faster* <b>(#12)", BREAKS)
    history.idle(2)
    history.release("2", **fields)
    return culprit


def find(lastgood, *options, status=0):
    return lastgood.json("upstream", *options, status=status)["changes"]


def test_the_commit_is_cloned_found_and_shown_everywhere(lastgood, history):
    culprit = plain_regression(history, headers=[f"Project-URL: Source Code, {HOME}/tree/main"])
    rewriting = f'[url "{history.folder}"]\ninsteadOf = {HOME}\n'
    (lastgood.folder.parent / "home" / ".gitconfig").write_text(rewriting)
    bisect(lastgood)
    assert not (lastgood.cache / "repositories").exists()

    [found] = find(lastgood)

    assert (found["state"], found["commit"], places(found)) == ("commit", culprit, SCALE)
    assert "-    return x * 2\n+    return x * 3\n" in found["lines"][0]["diff"]
    assert found["runs"] - found["runs_for_lines"] <= 8
    assert found["commit_link"] == f"{HOME}/commit/{culprit}"
    assert found["pull_request_link"] == f"{HOME}/pull/12"
    assert found["comparison_link"] == f"{HOME}/compare/v1...v2"
    assert lastgood.json("show")["causes"][0]["changes"][0]["upstream"] == found
    assert f"Commit   {culprit[:8]} Scale *faster*" in lastgood("show").stdout
    report = lastgood("show", "--format", "markdown").stdout
    assert f"[commit]({HOME}/commit/{culprit})" in report
    assert "+    return x * 3" in report
    assert "Scale \\*faster\\* `<b>(#12)`" in report

    # The wheels alone tell less, which must not cost what is stored.
    [lesser] = find(lastgood, "--no-clone")
    assert (lesser["state"], lesser["commit"], places(lesser)) == ("wheels", None, SCALE)
    assert lastgood.json("show")["causes"][0]["changes"][0]["upstream"] == found
    assert lastgood("run", "--env", "good.txt", "case.py").stdout.count("pass") > 0
    lastgood("gc", "--limit", "0")
    assert not [path for path in (lastgood.cache / "repositories").iterdir() if path.is_dir()]


def test_untagged_releases_in_a_monorepo_across_a_release_branch_and_a_merge(lastgood, index):
    history = History(lastgood, index, place="packages/alpha/lib")
    history.commit("Add a neighbour", {"../../beta/beta/__init__.py": START["alpha/other.py"]})
    history.git("checkout", "-q", "-b", "stable")
    history.commit("Backport", {"alpha/backport.py": "a = 1\n"})
    history.release("1", tag=None)
    history.git("checkout", "-q", "main")
    history.git("tag", "beta-v2")
    history.git("checkout", "-q", "-b", "feature")
    history.idle(2, path="alpha/feature.py")
    culprit = history.commit("Scale more", BREAKS)
    history.idle(2, path="alpha/feature.py")
    history.git("checkout", "-q", "main")
    history.idle(3)
    history.git("merge", "-q", "feature", "-m", "Merge pull request #7 from feature")
    history.idle(2)
    history.release("2", tag=None, headers=[f"Home-page: {HOME}"])

    answer = bisect(lastgood, "--upstream", "--jobs", 2, *history.option)

    found = answer["causes"][0]["changes"][0]["upstream"]
    assert (found["commit"], places(found)) == (culprit, SCALE)
    assert found["pull_request_link"] == f"{HOME}/pull/7"


def test_commits_that_do_not_import_give_a_range(lastgood, history):
    history.release("1")
    history.idle(2)
    unknown = history.idle(1, extra="import unfinished\n")
    unknown.append(history.commit("Scale more", BREAKS))
    unknown += history.idle(1)
    history.idle(2)
    history.release("2")
    bisect(lastgood)

    [found] = find(lastgood, *history.option)

    assert (found["state"], found["commit"], found["subject"]) == ("range", None, None)
    assert (found["candidates"], places(found)) == (unknown, SCALE)


def test_a_fix_that_only_the_good_release_has_is_blamed_on_no_commit(lastgood, history):
    history.commit("Scale more", BREAKS)
    history.git("checkout", "-q", "-b", "stable")
    fix = history.commit("Scale as before", {"alpha/operations.py": operations()})
    history.release("1")
    history.git("checkout", "-q", "main")
    history.idle(2)
    history.release("2")
    bisect(lastgood)

    [found] = find(lastgood, *history.option)

    assert (found["state"], found["commit"], found["candidates"]) == ("range", None, [fix])
    assert "only the other release has" in found["reason"]


def test_compiled_code_gives_the_range_and_its_version_check_blames_nothing(lastgood, history):
    def version(number):
        return {"alpha/_version.py": f"version = '{number}'\n"}

    check = """import os
from alpha._version import version
built, scaled = open(os.path.dirname(__file__) + "/_core.so").read().split()
assert built == version, "the compiled part is of another release"
label = size = lambda: 0
scale = lambda x: x * int(scaled)
"""
    history.commit("Use the core", {"alpha/__init__.py": check, **version(1)})
    history.release("1", built={"alpha/_core.so": b"1 2"})
    commits = [*history.idle(2), history.commit("Release 2", version(2))]
    history.release("2", built={"alpha/_core.so": b"2 3"})
    bisect(lastgood)

    [found] = find(lastgood, *history.option, status=3)

    assert (found["state"], found["candidates"], found["lines"]) == ("range", commits, [])
    assert "compiled code" in found["reason"]
    assert "alpha/_core.so" in found["reason"]


def test_a_commit_settles_which_of_two_coupled_packages_it_is(lastgood, index, history):
    index.add("alphalib", "1", top="def old(): pass")
    index.add("alphalib", "2")
    index.add("dropped", "1")
    history.commit("Use the library", {"alpha/other.py": "from alphalib import old\n"})
    history.release("1", requires=["alphalib==1", "dropped"])
    history.idle(2, extra="from alphalib import old\nimport dropped\n")
    culprit = history.commit("Scale more", BREAKS)
    history.idle(2)
    history.release("2", requires=["alphalib==2"])
    bisect(lastgood, good="alpha==1 alphalib==1 dropped==1", bad="alpha==2 alphalib==2")

    found = {each["name"]: each for each in find(lastgood, *history.option, "--no-clone")}

    assert found["alpha"]["commit"] == culprit
    assert (found["alphalib"]["state"], found["alphalib"]["cleared_by"]) == ("unavailable", "alpha")
    alone = find(lastgood, *history.option, "--no-clone", "--resume", "--package", "alpha")
    assert [each["name"] for each in alone] == ["alpha"]


def test_the_commit_that_mended_it_is_not_the_one_that_mended_an_import(lastgood, history):
    history.commit("Scale more", BREAKS)
    history.release("1")
    history.idle(1)
    fix = history.commit("Scale as before", {"alpha/operations.py": operations()})
    history.idle(1)
    history.idle(4, extra="import unfinished\n")
    history.idle(1)
    history.release("2")
    write_ends(lastgood, "alpha==2", "alpha==1")
    lastgood.write("case.py", CASE)
    lastgood("bisect", "--broken", "bad.txt", "--fixed", "good.txt", "case.py")

    [found] = find(lastgood, *history.option)

    assert (found["commit"], places(found)) == (fix, SCALE)


def test_a_module_that_was_removed_is_found_for_one_test_of_a_suite(lastgood, index, history):
    history.commit("Add", {"alpha/legacy/__init__.py": "value = 1\n"})
    history.release("1")
    history.idle(2)
    culprit = history.commit("Drop it", {"alpha/legacy/__init__.py": None, "alpha/other.py": ""})
    (history.folder / "src" / "alpha" / "legacy").rmdir()
    history.idle(2)
    history.release("2")
    tools = publish_real(index, "pytest")
    write_ends(lastgood, f"alpha==1 {tools}", f"alpha==2 {tools}")
    lastgood.write("test_it.py", "def test_red(): 1 / 0\ndef test_old(): import alpha.legacy\n")
    lastgood("bisect", "--good", "good.txt", "--bad", "bad.txt", "--", "pytest")

    [found] = find(lastgood, *history.option)

    assert (found["commit"], places(found)) == (culprit, [("alpha/legacy/__init__.py", None)])


def test_a_silent_change_is_followed_and_another_repository_is_not_believed(
    lastgood, index, history
):
    plain_regression(history)
    stranger = History(lastgood, index, "stranger", start=dict.fromkeys(START, "other = 1\n"))
    stranger.git("tag", "v1")
    stranger.git("tag", "v2")
    bisect(lastgood, "--compare", "stdout", case="import alpha\nprint(alpha.scale(2))\n")

    done = lastgood("upstream", "--format", "json", "--repository", f"alpha={stranger.folder}")

    [found] = json.loads(done.stdout)["changes"]
    assert "cannot be used" in done.stderr.partition("Searching the wheels")[0]
    assert (found["state"], places(found)) == ("wheels", SCALE)
    assert "none of its commits has the files of alpha 1, though a tag has" in found["reason"]


def test_an_outage_blames_nothing_and_resuming_repeats_no_run(lastgood, history, tmp_path):
    culprit = plain_regression(history)
    down, starts = tmp_path / "down", tmp_path / "starts"
    counted = f"import os\nopen({str(starts)!r}, 'a').write('.')\n"
    bisect(lastgood, case=f"{counted}{CASE[:-1]} and not os.path.exists({str(down)!r})\n")

    down.touch()
    [stopped] = find(lastgood, *history.option, status=3)
    assert (stopped["commit"], stopped["lines"], stopped["cut_short"]) == (None, [], True)
    assert "something else has changed" in stopped["reason"]

    down.unlink()
    [limited] = find(lastgood, *history.option, "--max-runs", 3, status=3)
    assert (limited["commit"], limited["runs"]) == (None, 3)
    before = starts.stat().st_size
    [found] = find(lastgood, *history.option, "--resume")
    assert (found["commit"], starts.stat().st_size - before) == (culprit, found["runs"] - 3)


def test_a_search_that_stops_after_the_commit_says_that_only_its_lines_remain(lastgood, history):
    history.release("1")
    culprit = history.commit("Scale more", BREAKS | {"alpha/extra.py": "a = 1\n"})
    history.release("2")
    bisect(lastgood)

    [found] = find(lastgood, *history.option, "--max-runs", 6)

    assert (found["commit"], found["cut_short"]) == (culprit, True)
    assert found["reason"].startswith(
        "The commit is confirmed, but the search for its lines did not finish"
    )


def test_a_kill_leaves_no_laid_file_behind(lastgood, history, tmp_path):
    plain_regression(history)
    hold, waiting = tmp_path / "hold", tmp_path / "waiting"
    stall = f"if os.path.exists({str(hold)!r}):\n    os.mkdir({str(waiting)!r}), time.sleep(60)\n"
    bisect(lastgood, case=f"import os, time\n{stall}{CASE}")
    hold.touch()
    with lastgood.start("upstream", *history.option) as process:
        while not waiting.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    hold.unlink()

    lastgood("run", "--env", "good.txt", "case.py")


def test_a_night_goes_upstream_on_a_cluster(lastgood, history, slurm):  # noqa: F811
    history.release("1")
    follow(lastgood, "alpha")
    lastgood.write_case("scale", CASE)
    lastgood("nightly")
    culprit = history.commit("Scale more", {"alpha/operations.py": operations(scale=3)})
    history.release("2")

    night = lastgood.json("nightly", "--upstream", *history.option, status=1)

    assert night["causes"][0]["upstream"][0]["commit"] == culprit
    assert f"commit {culprit[:8]}, Scale more" in summary(lastgood)
    assert f"commit {culprit[:8]}, Scale more" in lastgood("show", "night").stdout
    assert find(lastgood, *history.option, *slurm.arguments)[0]["commit"] == culprit


def test_bad_requests_are_refused(lastgood, history):
    def refusal(*arguments):
        return lastgood(*arguments, status=2).stderr

    assert "no results yet" in refusal("upstream")
    assert "need --upstream" in refusal("nightly", "--no-clone")
    plain_regression(history)
    bisect(lastgood)
    assert "NAME=PATH_OR_URL" in refusal("upstream", "--repository", "alpha")
    assert "not a git repository" in refusal("upstream", "--repository", "alpha=nowhere")
    assert "no package named beta" in refusal("upstream", "--package", "beta")
    assert "leave out --no-clone" in refusal("upstream", "--no-clone", f"--repository=alpha={HOME}")
    lastgood("bisect", "--good", "good.txt", "--bad", "good.txt", "case.py", status=3)
    assert "found no cause" in refusal("upstream")


def test_a_commit_that_was_reverted_is_passed_over(lastgood, history):
    history.release("1")
    first_try = history.commit("First try", BREAKS)
    history.idle(4)
    history.git("revert", "--no-edit", first_try)
    culprit = history.commit("Patch", {"alpha/other.py": "import alpha\nalpha.scale = abs\n"})
    history.release("2")
    bisect(lastgood)

    assert find(lastgood, *history.option)[0]["commit"] == culprit


def test_a_wheel_is_not_taken_for_the_commit_that_a_tag_or_an_old_clone_ends_at(lastgood, history):
    old = history.folder.parent / "old"
    history.release("1")
    history.commit("Innocent", {"alpha/operations.py": operations(label="b")})
    history.git("tag", "v2")
    history.git("clone", "-q", history.folder, old)
    culprit = history.commit("Culprit", BREAKS)
    history.release("2", tag=None, built={"alpha/other.py": b"n = 0\r\n"})
    bisect(lastgood)

    [stale] = find(lastgood, "--repository", f"alpha={old}")
    [fresh] = find(lastgood, *history.option)

    assert (stale["state"], places(stale), stale["hunks"]) == ("wheels", SCALE, 3)
    assert "lacks the last commits" in stale["reason"]
    assert fresh["commit"] == culprit


def test_a_file_that_the_build_makes_or_forgets_is_blamed_on_no_commit(lastgood, index):
    start = START | {"alpha/made.py": "a = 1\n", "alpha/lost.py": "b = 1\n"}
    history = History(lastgood, index, start=start)
    history.release("1")
    history.commit("Let the build make it", {"alpha/made.py": None})
    history.commit("Innocent", {"alpha/lost.py": "b = 2\n"})
    (history.folder / "src/alpha/lost.py").unlink()
    history.release("2", built={"alpha/made.py": b"a = 1\n"})
    case = "import alpha, pkgutil\nassert len(list(pkgutil.iter_modules(alpha.__path__))) == 4\n"
    bisect(lastgood, case=case)

    [found] = find(lastgood, *history.option)

    assert (found["state"], places(found)) == ("wheels", [("alpha/lost.py", None)])
