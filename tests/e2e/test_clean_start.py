"""Each run starts from the same files, and what it writes still reaches the user."""

import json
import os
import shlex
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from bisecting import ENDS, RAISES, blames, script, starts, write_ends

ALPHA_2 = [[("alpha", "1", "2", "culprit")]]
COMMAND = ("--", "python", "case.py")
WITHOUT_VIEWS = {"LASTGOOD_VIEWS": "off"}
AS_USER = "unshare --map-user=1000 --map-group=1000"
BUILDS = """\
import alpha, os, pathlib
built = pathlib.Path({!r}).expanduser()
if not built.exists():
    built.parent.mkdir(parents=True, exist_ok=True)
    built.write_text(alpha.__version__)
assert built.read_text() == alpha.__version__, 'undefined symbol'
"""
CHECKPOINTS = """\
import alpha, os
if not os.path.exists('model.ckpt'):
    alpha.work(1)
    open('model.ckpt', 'w').close()
"""
# Two runs meet in a folder that they both see, between writing and reading.
RACES = """\
import alpha, os, pathlib, time
result, meeting = pathlib.Path('result.txt'), pathlib.Path({!r})
result.write_text(alpha.__version__)
(meeting / alpha.__version__).touch()
while len(os.listdir(meeting)) < 2:
    time.sleep(0.01)
assert result.read_text() == alpha.__version__
"""

needs_views = pytest.mark.skipif(
    subprocess.getstatusoutput("unshare --map-root-user --mount true")[0] != 0,
    reason="this system allows no user namespace",
)


@pytest.fixture(autouse=True)
def regression(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==2")


def home(lastgood):
    return Path(lastgood.environ["HOME"])


def start_through(lastgood, words):
    wrapper = lastgood.folder.parent / "wrapper"
    wrapper.write_text(f'#!/bin/sh\nexec {words} {shlex.quote(lastgood.binary)} "$@"\n')
    wrapper.chmod(0o755)
    lastgood.binary = wrapper


def outcomes(lastgood):
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as database:
        rows = database.execute("SELECT answer FROM answers ORDER BY id").fetchall()
    answers = [json.loads(text) for (text,) in rows]
    return [answer for answer in answers if "shared_files" in answer]


def written(lastgood):
    return {name for outcome in outcomes(lastgood) for name in outcome["written"] or []}


def run(lastgood, code, *arguments, **options):
    lastgood.write("case.py", code)
    return lastgood("run", "--env", "good.txt", *arguments, "case.py", **options)


@needs_views
@pytest.mark.parametrize("place", ["build/ext.so", "~/.cache/ext/ext.so"])
def test_what_one_release_builds_breaks_no_other(lastgood, place):
    lastgood.write("case.py", BUILDS.format(place))
    answer = lastgood.json("bisect", *ENDS, *COMMAND, status=3)
    assert {trial["status"] for trial in answer["trials"]} == {"pass"}
    assert written(lastgood) == {place}
    assert not (home(lastgood) / ".cache" / "ext").exists()


@needs_views
@pytest.mark.parametrize("user", ["", AS_USER], ids=["as_we_are", "ordinary_user"])
def test_a_checkpoint_hides_no_regression_now_or_later(lastgood, user):
    """The project and the cache are in the home folder, as is usual."""
    lastgood.folder = lastgood.folder.rename(home(lastgood) / "project")
    del lastgood.environ["LASTGOOD_CACHE"]
    start_through(lastgood, user)
    lastgood.write("case.py", CHECKPOINTS)
    assert blames(lastgood.json("bisect", *ENDS, *COMMAND)) == ALPHA_2
    assert (lastgood.folder / "model.ckpt").exists()
    assert (
        "without what earlier runs wrote to model.ckpt"
        in lastgood("bisect", *ENDS, *COMMAND).stderr
    )

    (lastgood.folder / "model.ckpt").touch()
    assert lastgood.json("bisect", *ENDS, *COMMAND, status=3)["causes"] == []


@needs_views
def test_a_case_that_a_variable_leads_into_the_project_has_a_view_of_it(lastgood):
    lastgood.write_case("c", "import os\nos.mkdir(os.environ['HF_HOME'])")
    variables = {"HF_HOME": str(lastgood.folder / "models")}
    lastgood("run", "--env", "good.txt", "--env", "bad.txt", env=variables)


@needs_views
def test_runs_at_once_have_an_output_file_each(lastgood, tmp_path):
    (tmp_path / "meeting").mkdir()
    run(lastgood, RACES.format(str(tmp_path / "meeting")), "--env", "bad.txt", "--jobs", 2)
    assert (lastgood.folder / "result.txt").read_text() in ("1", "2")


@needs_views
def test_a_log_grows_and_each_trial_keeps_its_output(lastgood):
    log = lastgood.write("runs", "mine")
    writes = "import alpha\nopen('version.txt', 'w').write(alpha.__version__)\n"
    lastgood.write("case.py", writes + script("alpha"))
    answer = lastgood.json("bisect", *ENDS, "--jobs", 2, *COMMAND)
    assert log.read_text() == "mine" + "." * answer["runs"]
    kept = lastgood.folder / ".lastgood" / "written"
    for trial in "12":
        assert (kept / f"bisection-1-trial-{trial}/project/version.txt").read_text() == trial


@needs_views
def test_no_file_of_the_users_is_lost(lastgood):
    state, notes = lastgood.write("state.txt", "mine"), lastgood.write("notes.txt", "mine")
    code = "import os\nassert open('state.txt').read() == 'mine'\nos.remove('notes.txt')\n"
    for _ in range(2):
        run(lastgood, code + "open('state.txt', 'w').write('theirs')")
    assert (state.read_text(), notes.read_text()) == ("theirs", "mine")
    assert (lastgood.folder / ".lastgood/originals/state.txt").read_text() == "mine"


@needs_views
def test_an_output_in_a_read_only_folder_arrives(lastgood):
    start_through(lastgood, AS_USER)
    run(lastgood, "import os\nos.mkdir('out')\nopen('out/model', 'w')\nos.chmod('out', 0o555)")
    assert (lastgood.folder / "out" / "model").exists()


@needs_views
def test_a_mount_in_the_home_folder_is_part_of_the_view(lastgood):
    (home(lastgood) / "disk").mkdir()
    mounts = f'mount -t tmpfs none ~/disk && touch ~/disk/rows && exec {AS_USER} "$@"'
    start_through(lastgood, f"unshare --map-root-user --mount sh -c {shlex.quote(mounts)} sh")
    reads = "open(os.path.expanduser('~/disk/rows'))\n"
    run(lastgood, BUILDS.format("~/disk/ext.so") + reads, "--env", "bad.txt")


@needs_views
def test_a_shared_path_is_common_to_all_runs(lastgood):
    lastgood.write("case.py", "import alpha, os\nos.makedirs(os.path.expanduser('~/.models/a'))")
    lastgood("bisect", *ENDS, "--share=~/.models", "--max-runs", 2, *COMMAND, status=3)
    assert [outcome["status"] for outcome in outcomes(lastgood)] == ["pass", "fail"]
    assert (home(lastgood) / ".models" / "a").is_dir()
    assert "--share" in lastgood("run", "--share", "", "case.py", status=2).stderr


def test_what_an_overlay_cannot_do_is_done_without_one(lastgood):
    lastgood.write("results/old.txt", "")
    run(lastgood, "import os\nos.rename('results', 'results.1')")
    assert (lastgood.folder / "results.1" / "old.txt").exists()


@needs_views
def test_a_system_that_refuses_views_still_bisects(lastgood):
    """The limit holds only inside the new namespace, and leaves room for AS_USER alone."""
    limit = f'echo 1 >/proc/sys/user/max_user_namespaces && exec {AS_USER} "$@"'
    start_through(lastgood, f"unshare --map-root-user sh -c {shlex.quote(limit)} sh")
    lastgood.write("case.py", "open('result.txt', 'w').write('1')\n" + script("alpha"))
    answer = lastgood.json("bisect", *ENDS, *COMMAND)
    assert (blames(answer), starts(lastgood)) == (ALPHA_2, answer["runs"])
    assert {outcome["shared_files"] for outcome in outcomes(lastgood)} == {True}
    assert written(lastgood) == set()


@pytest.mark.parametrize(
    ("code", "options", "named"),
    [
        (BUILDS.format("build/ext.so"), [], {"build/ext.so"}),
        (BUILDS.format("~/.cache/ext.so"), [], {"~/.cache/ext.so"}),
        (BUILDS.format("~/.cache/ext.so"), ["--share", "~/.cache"], set()),
        (CHECKPOINTS, [], {"model.ckpt"}),
    ],
    ids=["project", "home", "shared", "checkpoint"],
)
def test_without_a_view_the_leftovers_that_matter_are_named(lastgood, code, options, named):
    lastgood.write("case.py", code)
    lastgood("bisect", *ENDS, *options, "--max-runs", 2, *COMMAND, env=WITHOUT_VIEWS, status=3)
    assert written(lastgood) == named


def test_without_a_view_a_leftover_is_blamed_on_no_package(lastgood):
    lastgood.write("case.py", BUILDS.format("build/ext.so"))
    answer = lastgood.json("bisect", *ENDS, *COMMAND, env=WITHOUT_VIEWS, status=3)
    assert answer["causes"] == []
    assert "build/ext.so" in answer["reason"]


def test_without_a_view_runs_at_once_on_one_file_are_not_called_flaky(lastgood, tmp_path):
    (tmp_path / "meeting").mkdir()
    run(lastgood, "open('result.txt', 'w').write('0')", env=WITHOUT_VIEWS)
    lastgood.write("case.py", RACES.format(str(tmp_path / "meeting")))
    lastgood("bisect", *ENDS, "--jobs", 2, *COMMAND, env=WITHOUT_VIEWS, status=3)
    assert written(lastgood) == {"result.txt"}


@needs_views
def test_a_file_that_the_user_edits_during_a_run_is_not_replaced(lastgood, tmp_path):
    report = lastgood.write("report.txt", "old")
    os.mkfifo(tmp_path / "pause")
    code = f"open('report.txt', 'w').write('output')\nopen({str(tmp_path / 'pause')!r}).read()"
    lastgood.write("case.py", code)
    with lastgood.start("run", "--env", "good.txt", "case.py") as process:
        with open(tmp_path / "pause", "w"):
            report.write_text("edited")
        assert "edited meanwhile" in process.communicate(timeout=60)[1]
    assert report.read_text() == "edited"


def passes_in_both(lastgood, code, **options):
    run(lastgood, code, "--env", "bad.txt", **options)


def test_each_run_has_its_own_temporary_folder(lastgood):
    lastgood.environ.pop("TMPDIR", None)
    code = "import os, tempfile\nopen('where', 'a').write(tempfile.gettempdir() + ' ')\n"
    passes_in_both(lastgood, code + "assert not os.listdir(tempfile.gettempdir())")
    folders = set((lastgood.folder / "where").read_text().split())
    assert [os.path.exists(folder) for folder in folders] == [False, False]


@needs_views
@pytest.mark.parametrize("way", ["TMPDIR", "XDG_CACHE_HOME", "~/.cache", "build"])
def test_a_folder_that_was_moved_to_another_disk_is_part_of_the_view(lastgood, tmp_path, way):
    disk = tmp_path / "disk"
    disk.mkdir()
    if way.isupper():
        lastgood.environ[way] = str(disk)
    else:
        (lastgood.folder / way.replace("~", str(home(lastgood)))).symlink_to(disk)
    passes_in_both(lastgood, BUILDS.format(str(disk / "ext.so")))
    assert (disk / "ext.so").exists() == (way == "build")


@needs_views
def test_the_whole_checkout_is_in_the_view_and_its_repository_stays_sound(lastgood):
    commit = "git -c user.name=a -c user.email=a@example.org commit --allow-empty -m a"
    subprocess.run(f"git init && {commit}", shell=True, cwd=lastgood.folder, check=True)
    history = (lastgood.folder / ".git/logs/HEAD").read_text()
    lastgood.folder = lastgood.write("scripts/case.py", "").parent
    write_ends(lastgood, "alpha==1", "alpha==2")
    passes_in_both(lastgood, BUILDS.format("../ext.so") + f"assert os.system({commit!r}) == 0")
    assert (lastgood.folder.parent / ".git/logs/HEAD").read_text() == history


@needs_views
def test_a_file_that_is_read_while_it_is_appended_to_shows_no_other_runs_part(lastgood):
    index = lastgood.write("index", "mine")
    code = "file = open('index', 'a+')\nfile.seek(0)\nassert file.read() == 'mine'\n"
    passes_in_both(lastgood, code + "file.write('.')\nfile.close()")
    assert index.read_text() == "mine.."


@needs_views
def test_what_a_run_left_when_it_lost_its_view_is_named_now_and_later(lastgood):
    lastgood.write("new/empty", "")
    moves = "import os\nif os.path.exists('new'): os.rename('new', 'build')\n"
    lastgood.write("case.py", moves + BUILDS.format("build/ext.so"))
    for _ in range(2):
        assert "build/ext.so" in lastgood.json("bisect", *ENDS, *COMMAND, status=3)["reason"]


@needs_views
@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_database_that_the_user_has_open_is_not_replaced(lastgood, journal):
    path = lastgood.folder / "runs.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as mine:
        mine.executescript(f"PRAGMA journal_mode={journal}; CREATE TABLE runs (who)")
        insert = "INSERT INTO runs VALUES (1)"
        done = run(
            lastgood, f"import sqlite3\nsqlite3.connect('runs.db').executescript({insert!r})"
        )
        mine.execute("INSERT INTO runs VALUES ('mine')")
    assert "another program is using it" in done.stderr
    with closing(sqlite3.connect(path)) as later:
        assert later.execute("SELECT who FROM runs").fetchall() == [("mine",)]
