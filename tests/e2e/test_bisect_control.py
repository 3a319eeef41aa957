"""`lastgood bisect`: stopping, going on, running by hand, and looking into a trial."""

import json
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from bisecting import ENDS, RAISES, alpha_breaks_in_4, blames, script, starts
from conftest import LoopbackIndex, serve

ALPHA_4 = [[("alpha", "3", "4", "culprit")]]


@pytest.fixture(autouse=True)
def regression(lastgood, index):
    alpha_breaks_in_4(lastgood, index)


def stored_verdicts(lastgood):
    path = lastgood.folder / ".lastgood" / "results.db"
    if not path.exists():
        return 0
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT count(result) FROM bisections").fetchone()[0]


def test_a_dry_run_ranks_what_the_script_imports_first(lastgood):
    lastgood.write("case.py", script("beta"))
    answer = lastgood.json("bisect", *ENDS, "--dry-run", "--", "python", "case.py")
    assert [suspect["name"] for suspect in answer["suspects"]] == ["beta", "alpha"]
    assert answer["expected_runs"] >= 7
    assert (answer["runs"], starts(lastgood), stored_verdicts(lastgood)) == (0, 0, 0)


def test_resuming_after_the_limit_repeats_no_run(lastgood):
    stopped = lastgood.json("bisect", *ENDS, "--max-runs", 4, "case.py", status=3)
    assert (stopped["verdict"], stopped["causes"], starts(lastgood)) == ("inconclusive", [], 4)
    answer = lastgood.json("bisect", "--resume", "--max-runs", 50)
    assert blames(answer) == ALPHA_4
    assert answer["runs"] == starts(lastgood)
    assert blames(lastgood.json("bisect", "--resume")) == ALPHA_4


def test_runs_of_a_command_are_reused_only_on_request(lastgood):
    command = ("--", "python", "case.py")
    runs = lastgood.json("bisect", *ENDS, *command)["runs"]
    lastgood("bisect", *ENDS, "--resume", *command)
    lastgood("bisect", "--resume", *command)
    assert starts(lastgood) == runs
    assert "give --good and --bad too" in lastgood("bisect", "--resume", "case.py", status=2).stderr
    lastgood("bisect", *ENDS, *command)
    assert starts(lastgood) == 2 * runs


def test_a_changed_script_is_not_resumed(lastgood):
    lastgood("bisect", *ENDS, "--", "python", "case.py")
    lastgood.write("case.py", script("beta"))
    done = lastgood("bisect", "--resume", status=3)
    assert "starts from the beginning" in done.stderr
    assert "Not reproduced" in done.stdout


@pytest.fixture
def mended_index():
    """Has the same releases, but there alpha 4 works."""
    other = LoopbackIndex()
    other.add("alpha", "1", "2", "3", "4")
    other.add("alpha", "5", "6", body=RAISES)
    other.add("beta", "1", "6")
    with serve(other) as url:
        yield url


@pytest.mark.parametrize("setting", ["--index-url", "PIP_INDEX_URL", "UV_DEFAULT_INDEX"])
def test_answers_from_another_index_are_not_resumed(lastgood, mended_index, setting):
    lastgood("bisect", *ENDS, "--format", "json", "case.py")
    before = starts(lastgood)
    if setting == "--index-url":
        done = lastgood("bisect", "--resume", setting, mended_index)
    else:
        done = lastgood("bisect", "--resume", env={setting: mended_index})
    answer = json.loads(done.stdout)
    assert blames(answer) == [[("alpha", "4", "5", "culprit")]]
    assert starts(lastgood) == before + answer["runs"]
    assert "starts from the beginning" in done.stderr


def test_a_password_is_no_part_of_the_index_and_is_not_stored(lastgood, index):
    def with_password(password):
        index.login = ("me", password)
        return index.url.rstrip("/").replace("://", f"://me:{password}@")

    first = with_password("hunter-one")
    lastgood("bisect", *ENDS, "--index-url", first, "--max-runs", 4, "case.py", status=3)
    second = with_password("hunter-two") + "/"
    answer = lastgood.json("bisect", "--resume", "--index-url", second, "--max-runs", 50)
    assert (blames(answer), answer["runs"]) == (ALPHA_4, starts(lastgood))
    for path in (lastgood.folder / ".lastgood").glob("results.db*"):
        assert b"hunter" not in path.read_bytes()


def test_by_hand_another_index_is_refused(lastgood, mended_index):
    first = by_hand(lastgood, "start", *ENDS)
    done = lastgood("bisect", "good", env={"PIP_INDEX_URL": mended_index}, status=2)
    assert "the index has changed" in done.stderr
    assert mended_index.rstrip("/") in done.stderr
    assert by_hand(lastgood, "status") == first


def test_a_resume_keeps_what_was_asked_but_for_new_options(lastgood):
    executor = ("--executor", "local", "--slurm-memory", "1G")
    lastgood("bisect", *ENDS, *executor, "--pattern", "lay", "--max-runs=2", "case.py", status=3)
    lastgood("bisect", "--resume", "--max-runs=3", "--slurm-cpus=2", status=3)
    answer = lastgood.json("bisect", "--resume", status=3)
    assert starts(lastgood) == 3
    assert answer["command"] == (
        "lastgood bisect --good good.txt --bad bad.txt --pattern lay --max-runs 3 --format json"
        " --executor=local --slurm-memory=1G --slurm-cpus=2 case.py"
    )


def test_ctrl_c_stops_cleanly_and_loses_nothing(lastgood):
    pause = "import os, time\nwhile os.path.exists('hold') and os.path.getsize('runs') == 4:\n"
    lastgood.write(
        "case.py", script() + pause + "    time.sleep(0.05)\nimport alpha\nalpha.work(1)"
    )
    hold = lastgood.write("hold", "")
    with lastgood.start("bisect", *ENDS, "case.py") as process:
        while starts(lastgood) < 4 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out, stored_verdicts(lastgood)) == (130, "", 0)
    assert "--resume" in err

    hold.unlink()
    answer = lastgood.json("bisect", "--resume")
    assert blames(answer) == ALPHA_4
    assert starts(lastgood) == answer["runs"] + 1


def test_several_runs_at_once_give_the_same_answer(lastgood):
    answer = lastgood.json("bisect", *ENDS, "--jobs", 3, "case.py")
    assert blames(answer) == ALPHA_4
    assert answer["runs"] == starts(lastgood)


def test_a_trial_is_an_environment_like_any_other(lastgood):
    evidence = lastgood.json("bisect", *ENDS, "case.py")["causes"][0]["changes"][0]["evidence"]
    good, bad = (f"trial:{evidence[side]['environment']}" for side in ("good", "bad"))
    assert lastgood.json("diff", good, bad)["changes"] == [
        {"kind": "pypi", "name": "alpha", "from": "3", "to": "4"}
    ]
    version = "python -c 'import alpha; print(alpha.__version__)'; exit 7"
    assert lastgood("shell", bad, input=version, status=7).stdout == "4\n"
    assert "no trial:99" in lastgood("shell", "trial:99", status=2).stderr


def test_what_is_done_in_a_shell_does_not_reach_a_later_trial(lastgood):
    spoil = "import alpha, os; os.remove(alpha.__file__)"
    lastgood("shell", "good.txt", "--", "python", "-c", spoil)
    lastgood("run", "--env", "good.txt", "case.py")


def test_by_hand(lastgood):
    installed = {"alpha": "6", "beta": "6"}
    answer = by_hand(lastgood, "start", *ENDS)
    reports = 0
    while "next" in answer:
        assert by_hand(lastgood, "status") == answer
        installed |= dict(pin.split("==") for pin in answer["next"]["pins"])
        word = {"1": "good", "2": "good", "3": "skip"}.get(installed["alpha"], "bad")
        answer = by_hand(lastgood, word)
        reports += 1
    assert blames(answer) == [[("alpha", "2", "4", "culprit")]]
    assert answer["causes"][0]["changes"][0]["untested"] == ["3"]
    assert (answer["runs"], answer["target"], starts(lastgood)) == (reports, "manual", 0)
    assert "has ended" in lastgood("bisect", "good", status=2).stderr


def by_hand(lastgood, *arguments):
    return json.loads(lastgood("bisect", *arguments, "--format", "json").stdout)


def test_by_hand_the_next_step_is_a_command_to_paste(lastgood):
    assert "bisect start" in lastgood("bisect", "good", status=2).stderr
    assert "    pip install --no-deps " in lastgood("bisect", "start", *ENDS).stdout
    assert by_hand(lastgood, "status")["next"]["pins"]
    assert lastgood("bisect", "status").stdout.startswith("Next: trial:3")
    lastgood.write("good.txt", "alpha==2\nbeta==1\n")
    assert "have changed" in lastgood("bisect", "good", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("--good", "good.txt", "case.py"), "--bad"),
        ((*ENDS, "--slower", "2"), "give a case"),
        ((*ENDS, "case.py", "--", "true"), "one case"),
        ((*ENDS, "--slower", "0.5", "case.py"), "above 1"),
        ((*ENDS, "--max-runs", "many", "case.py"), "whole number"),
        ((*ENDS, "--pattern", "(", "case.py"), "("),
        ((*ENDS, "--target", "moon", "case.py"), "moon"),
        ((*ENDS, "--broken", "bad.txt", "case.py"), "--fixed"),
        ((*ENDS, "--twin", "case.py"), "working.py"),
        (("--good", "lost.txt", "--bad", "bad.txt", "case.py"), "lost.txt"),
        ((*ENDS, "lost.py"), "lost.py"),
        (("--resume",), "no bisection"),
    ],
)
def test_bad_usage(lastgood, arguments, advice):
    done = lastgood("bisect", *arguments, status=2)
    assert advice in done.stderr
    assert (done.stdout, done.stderr.count("\n"), stored_verdicts(lastgood)) == ("", 1, 0)


def test_an_unknown_package_is_no_verdict(lastgood):
    lastgood.write("bad.txt", "alpha==6\nbtea==6\n")
    assert "btea" in lastgood("bisect", *ENDS, "case.py", status=2).stderr
    assert stored_verdicts(lastgood) == 0


def test_an_outage_on_the_way_is_no_verdict(lastgood, index):
    lastgood("bisect", *ENDS, "--max-runs", 2, "case.py", status=3)
    index.status = 401
    assert "401" in lastgood("bisect", *ENDS, "case.py", status=4).stderr
    assert stored_verdicts(lastgood) == 1
    index.status = None
    assert blames(lastgood.json("bisect", "--resume")) == ALPHA_4


@pytest.mark.parametrize("healthy_runs", [0, 7])
def test_a_stuck_device_stops_it_until_the_user_has_seen_to_it(lastgood, healthy_runs):
    stuck = f"os.path.exists('stuck') and os.path.getsize('runs') > {healthy_runs}"
    guard = f"import os, sys\nif {stuck}:\n    print('busy')\n    sys.exit(125)\n"
    lastgood.write("case.py", script() + guard + "import alpha\nalpha.work(1)")
    flag = lastgood.write("stuck", "")
    stopped = lastgood.json("bisect", *ENDS, "case.py", status=3)
    assert "busy" in stopped["reason"]
    assert stopped["runs"] < 20
    flag.unlink()
    assert blames(lastgood.json("bisect", "--resume")) == ALPHA_4


def test_a_boundary_is_confirmed_again_on_a_host_that_has_changed(lastgood):
    trials = lastgood.json("bisect", *ENDS, "case.py")["trials"]
    before = min(i for i, trial in enumerate(trials) if trial["purpose"] == "confirm")
    lastgood("bisect", *ENDS, "--max-runs", before, "case.py", status=3)

    # lastgood takes this for the sign of a TPU Node, and connects to nothing.
    answer = lastgood.json("bisect", "--resume", "--max-runs", 50, env={"COLAB_TPU_ADDR": "yes"})

    assert blames(answer) == ALPHA_4
    since = [trial["label"] for trial in answer["trials"][before:]]
    assert since.count("alpha 3") >= 2 and since.count("alpha 4") >= 2
    assert any("2 kinds of host" in note for note in answer["notes"])


def test_state_that_a_run_leaves_behind_is_not_called_flaky(lastgood, tmp_path):
    """The file is outside the project and the home folder, so all runs see it."""
    junk = repr(str(tmp_path / "junk"))
    spoils = f"import alpha, os\nif alpha.__version__ == '6': open({junk}, 'w')\n"
    lastgood.write("case.py", spoils + f"assert not os.path.exists({junk}), 'spoilt'")
    answer = lastgood.json("bisect", *ENDS, "case.py", status=3)
    assert (answer["verdict"], answer["causes"]) == ("inconclusive", [])
    assert "passed at first" in answer["reason"]


def test_a_command_that_no_end_has_is_bad_input(lastgood):
    assert "pytset" in lastgood("bisect", *ENDS, "--", "pytset", status=2).stderr
    assert stored_verdicts(lastgood) == 0
