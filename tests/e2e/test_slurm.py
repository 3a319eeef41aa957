"""`--executor slurm` on a real cluster, and `lastgood worker` by itself."""

import json
import os
import shlex
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest
from bisecting import ENDS, alpha_breaks_in_4, blames, starts, write_ends
from slurm_cluster import slurm, wait_until  # noqa: F401

# ruff: noqa: F811 (a fixture is imported, and then asked for by name)

# Says which job it is and where, and passes once there is a file called "go".
WAITS = """\
import os, time
with open("started", "a") as started:
    print(os.environ["SLURM_JOB_ID"], os.environ["SLURMD_NODENAME"], file=started)
while not os.path.exists("go"):
    time.sleep(0.05)
"""


def await_start(lastgood, number):
    """The job and the node of that start of WAITS, counting from 1."""

    def lines():
        path = lastgood.folder / "started"
        return path.read_text().splitlines()[number - 1 :] if path.exists() else []

    return wait_until(lines, f"the case has started {number} times")[0].split()


@contextmanager
def waiting_run(lastgood, *arguments, script=WAITS, **options):
    lastgood.write("waits.py", script)
    with lastgood.start("run", "--executor", "slurm", *arguments, "waits.py", **options) as process:
        try:
            yield process
        finally:
            process.kill()


def let_pass(lastgood, process):
    """Require that the case ends as a pass and nothing else, and return the progress."""
    lastgood.write("go", "")
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, out + err
    assert stored(lastgood) == ["pass"]
    assert job_files(lastgood) == []
    return err


def stored(lastgood):
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as database:
        return [status for (status,) in database.execute("SELECT status FROM results")]


def job_files(lastgood):
    return list((lastgood.folder / ".lastgood").glob("lastgood-*"))


def wrap(lastgood, program, script):
    """Put a shell script in the place of a program, which it can call as `real`."""
    real = shlex.quote(shutil.which(program) or "false")
    path = lastgood.write(f"bin/{program}", f'#!/bin/sh\nreal() {{ {real} "$@"; }}\n{script}\n')
    path.chmod(0o755)
    lastgood.environ["PATH"] = f"{path.parent}{os.pathsep}{lastgood.environ['PATH']}"


def test_a_matrix_is_spread_over_the_nodes(lastgood, index, slurm):
    lastgood.folder = lastgood.folder / "it's $(a) %j; folder"
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise KeyError('layout')")
    index.login = ("user", "s3cret")
    lastgood.write("old.txt", "alpha==1\n")
    lastgood.write("new.txt", "alpha==2\n")
    known = [{"when": ["alpha>=2"], "kind": "error", "pattern": "KeyError"}]
    twin = "import os\nassert 's3cret' not in str(os.environ)\n"
    lastgood.write_case("c", "import alpha\nalpha.work(1)\n", twin, known_failures=known)
    wrap(lastgood, "sbatch", 'echo "$@" >>seen; cat .lastgood/*/*.json >>seen; real "$@"')
    comment = "`touch x`\n#SBATCH --hold"

    answer = lastgood.json(
        *("run", "--env", "old.txt", "--env", "new.txt", *slurm.arguments),
        *("--index-url", index.url.replace("//", "//user:s3cret@")),
        *("--slurm-cpus", 2, "--slurm-time", 7, "--slurm-memory", "1G"),
        *("--slurm-partition", "urgent", f"--slurm-option=--comment={comment}"),
        env={"SQUEUE_PARTITION": "main", "SBATCH_EXPORT": "NONE", "SBATCH_ARRAY_INX": "1-3"},
    )

    assert [cell["judgement"] for cell in answer["results"]] == ["pass", "known_failure"]
    jobs = slurm("squeue", "--noheader", "--states=all", "--format=%T %P %C %l %m %k")
    assert jobs == f"COMPLETED urgent 2 7:00 1G {comment}\n" * 4
    assert slurm.nodes_used() == {"node1", "node2"}
    seen = (lastgood.folder / "seen").read_text()
    assert '"alpha"' in seen
    assert "s3cret" not in seen
    assert job_files(lastgood) == []


# A release between the ends keeps its CPU until the second node has run something. Otherwise the
# first node might be free again before Slurm looks at its queue.
MEETS = """\
import importlib.metadata, os, time
open("met/" + os.environ["SLURMD_NODENAME"], "w").close()
while importlib.metadata.version("alpha") not in ("1", "6") and not os.path.exists("met/node2"):
    time.sleep(0.05)
"""


def test_a_bisection_is_spread_over_the_nodes(lastgood, index, slurm):
    alpha_breaks_in_4(lastgood, index)
    lastgood.write("case.py", MEETS + (lastgood.folder / "case.py").read_text())
    (lastgood.folder / "met").mkdir()
    options = ("--jobs", 4, "--share", "met", "--timeout", 60)
    answer = lastgood.json("bisect", *ENDS, *slurm.arguments, *options, "case.py")
    assert slurm.nodes_used() == {"node1", "node2"}
    assert blames(answer) == [[("alpha", "3", "4", "culprit")]]
    assert list(slurm.jobs().values()) == ["COMPLETED"] * answer["runs"]
    assert starts(lastgood) == answer["runs"]


def test_an_output_comes_back_from_the_nodes(lastgood, index, slurm):
    index.add("alpha", "1", top="loss = 0.5")
    index.add("alpha", "2", top="loss = 0.6")
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("r.py", "import alpha\nopen('out.csv', 'w').write(f'loss\\n{alpha.loss}')\n")
    options = ("--jobs", 2, "--compare", "out.csv", "--max-runs", 4)
    answer = lastgood.json("bisect", *ENDS, *slurm.arguments, *options, "r.py", status=None)
    assert answer["trials"][2]["measured"]["text"] == "loss in out.csv, line 2: 0.6, was 0.5"


def test_a_lost_node_and_a_pre_emption_are_no_failures(lastgood, slurm):
    with waiting_run(lastgood) as process:
        _, node = await_start(lastgood, 1)
        slurm.stop(node)
        slurm("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=power cut")
        assert await_start(lastgood, 2)[1] != node
        slurm("sbatch", "--partition=urgent", "--cpus-per-task=2", "--wrap=true")
        await_start(lastgood, 3)
        progress = let_pass(lastgood, process)
    assert "lost its node; submitting it again" in progress
    assert "was pre-empted; submitting it again" in progress


def test_pre_emption_gets_more_attempts_than_other_losses(lastgood, slurm):
    """squeue is edited to say that the first three jobs were pre-empted, which is quicker."""
    wrap(lastgood, "squeue", """real "$@" | sed '/^[123][|]/s/COMPLETED/PREEMPTED/'""")
    with waiting_run(lastgood) as process:
        assert let_pass(lastgood, process).count("was pre-empted; submitting it again") == 3


def test_a_limit_on_queued_jobs_narrows_the_queue(lastgood, slurm):
    """The cluster keeps no accounts, so sbatch is made to refuse while it has a job of ours."""
    refusal = "echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; echo >>refused; exit 1"
    full = "[ $(ls .lastgood/*/*.job.json | wc -l) -gt 1 ]"
    wrap(lastgood, "sbatch", f'if {full}; then {refusal}; fi; real "$@"')
    lastgood.write_case("c", "pass", "pass")
    lastgood("run", *slurm.arguments)
    assert stored(lastgood) == ["pass", "pass"]
    assert (lastgood.folder / "refused").read_text() == "\n"


def test_a_job_that_slurm_requeues_is_followed(lastgood, slurm):
    with waiting_run(lastgood, "--slurm-option=--requeue") as process:
        job, _ = await_start(lastgood, 1)
        slurm("scontrol", "requeue", job)
        wait_until(lambda: slurm.jobs()[job] == "PENDING", "the job is queued again")
        # Slurm would wait two minutes, and a node refuses a job in the second that it ended there.
        slurm("scontrol", "update", f"JobId={job}", "StartTime=now+2")
        assert await_start(lastgood, 2)[0] == job
        let_pass(lastgood, process)


def test_a_failure_after_a_suspension_is_not_believed(lastgood, slurm):
    misses_a_deadline = (
        "import signal\nsignal.signal(signal.SIGCONT, lambda *_: exit('too late'))\n"
    )
    with waiting_run(lastgood, script=misses_a_deadline + WAITS) as process:
        job, _ = await_start(lastgood, 1)
        slurm("scontrol", "suspend", job)
        slurm("scontrol", "resume", job)
        assert await_start(lastgood, 2)[0] == job
        let_pass(lastgood, process)


def test_a_job_that_is_always_lost_is_an_infrastructure_error(lastgood, slurm):
    with waiting_run(lastgood) as process:
        slurm("scancel", "--full", "--signal=TERM", await_start(lastgood, 1)[0])
        for attempt in (2, 3):
            slurm("scancel", await_start(lastgood, attempt)[0])
        _, err = process.communicate(timeout=120)
    assert process.returncode == 4
    assert "ended without a result; submitting it again" in err
    assert "was cancelled, in the last of 3 attempts" in err
    assert "CANCELLED AT" in err.partition("Its output:")[2]
    assert len(slurm.jobs()) == 3
    assert stored(lastgood) == []
    assert job_files(lastgood) == []


def test_a_case_that_signals_itself_fails(lastgood, slurm):
    lastgood.folder /= "back\\slash %j"
    lastgood.write("case.py", "import os\nos.kill(os.getpid(), 15)\n")
    assert "SIGTERM" in lastgood("run", *slurm.arguments, "case.py", status=1).stdout
    assert len(slurm.jobs()) == 1


def test_a_result_from_a_job_that_met_a_limit_is_not_believed(lastgood, slurm):
    """The cluster has no control groups, so the case plays the kernel, and squeue is edited."""
    wrap(lastgood, "squeue", """real "$@" | sed 's/^1|COMPLETED/1|OUT_OF_MEMORY/'""")
    script = "import os\nif os.environ['SLURM_JOB_ID'] == '1':\n    os.kill(os.getpid(), 9)\n"
    lastgood.write("case.py", script)
    assert "memory limit" in lastgood("run", *slurm.arguments, "case.py").stderr
    assert stored(lastgood) == ["pass"]


def test_a_silent_controller_and_a_late_result_lose_no_job(lastgood, slurm):
    silence = 'echo "error: Unable to contact slurm controller (connect failure)" >&2; exit 1'
    wrap(lastgood, "sbatch", f'[ -e asked ] || {{ touch asked; {silence}; }}; real "$@"')
    # Each answer that says COMPLETED finds the result hidden, or brings it back.
    wrap(
        lastgood,
        "squeue",
        f"""[ -e polled ] || {{ touch polled; {silence}; }}
        answer=$(real "$@")
        case $answer in *COMPLETED*)
            result=$(echo .lastgood/*/*.job.json | sed s/job.json/result.json/)
            if [ -e late ]; then mv late $result; else mv $result late; fi
        esac
        echo "$answer"
        """,
    )
    with waiting_run(lastgood) as process:
        progress = let_pass(lastgood, process)
    assert "sbatch failed: Unable to contact" in progress
    assert "squeue failed: Unable to contact" in progress
    assert len(slurm.jobs()) == 1


def test_ctrl_c_cancels_our_jobs_alone(lastgood, slurm):
    other = slurm("sbatch", "--parsable", "--job-name=lastgood", "--wrap=sleep 600").strip()
    lastgood.write("second.py", WAITS)
    lastgood.write("third.py", WAITS)
    arguments = ("--slurm-cpus", 2, "--jobs", 2, "second.py", "third.py")
    with waiting_run(lastgood, *arguments, env={"SCANCEL_STATE": "PENDING"}) as process:
        await_start(lastgood, 1)
        wait_until(lambda: slurm.jobs("PENDING"), "a second job waits")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 130
    wait_until(lambda: len(slurm.jobs("CANCELLED")) == 2, "both jobs are cancelled")
    assert slurm.jobs() == slurm.jobs("CANCELLED") | {other: "RUNNING"}
    assert stored(lastgood) == []
    assert job_files(lastgood) == []


def test_a_bad_partition_is_one_message(lastgood, slurm):
    lastgood.write_case("c", "pass", "pass")
    done = lastgood("run", *slurm.arguments, "--slurm-partition", "nowhere", status=2)
    (message,) = done.stderr.splitlines()
    assert message.startswith("lastgood: sbatch refused the job: invalid partition")
    assert "nowhere" in message
    assert job_files(lastgood) == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--executor", "pbs"], "local or slurm"),
        (["--slurm-partition", "main"], "need --executor slurm"),
        (["--executor", "slurm", "--slurm-option", "script.sh"], "not a long option"),
        (["--executor", "slurm", "--slurm-option=--wait"], "--wait"),
        (["--executor", "slurm", "--slurm-option=--job-n=mine"], "--job-name"),
    ],
)
def test_bad_options(lastgood, arguments, words):
    (message,) = lastgood("run", *arguments, status=2).stderr.splitlines()
    assert words in message


@pytest.fixture
def job(lastgood):
    """The job file for case.py, as a node would find it."""
    lastgood.write("case.py", "raise KeyError('layout')\n")
    wrap(lastgood, "sbatch", 'cp "$LASTGOOD_WORKER_JOB" job.json; exit 1')
    wrap(lastgood, "scancel", "exit 0")
    lastgood("run", "--executor", "slurm", "case.py", status=2)
    shutil.rmtree(lastgood.folder / ".lastgood")
    return json.loads((lastgood.folder / "job.json").read_text())


def work(lastgood):
    lastgood("worker", "job.json", "result.json")
    return json.loads((lastgood.folder / "result.json").read_text())


def test_a_worker_writes_a_result_and_no_database(lastgood, job):
    assert work(lastgood)["outcome"]["reason"] == "KeyError: 'layout'"
    assert not (lastgood.folder / ".lastgood").exists()


def test_a_worker_runs_only_the_script_that_was_submitted(lastgood, job):
    script = lastgood.write("case.py", "pass\n")
    assert "not the script that was submitted" in work(lastgood)["error"]["message"]
    script.unlink()
    assert "file system that the nodes share" in work(lastgood)["error"]["message"]


def test_a_case_may_rewrite_a_file_in_its_own_folder(lastgood, slurm):
    rewrites = "import os\nopen(os.path.dirname(__file__) + '/last.txt', 'w').write('new')\n"
    lastgood.write_case("c", rewrites, rewrites)
    last = lastgood.write("cases/c/last.txt", "old")
    lastgood("run", *slurm.arguments, "--jobs", 1)
    assert (stored(lastgood), last.read_text()) == (["pass", "pass"], "new")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"schema": 1}, "one version of lastgood"),
        ({"command": ["true"]}, "both a script and a command"),
        ({"script": None}, "neither a script nor a command"),
        ({"timeout": None}, "timeout"),
        ({"manifest": None, "place": {"folder": "/"}}, "no 'manifest'"),
    ],
)
def test_a_worker_refuses_a_bad_job_file(lastgood, job, change, words):
    lastgood.write("job.json", job | change)
    (message,) = lastgood("worker", "job.json", "result.json", status=2).stderr.splitlines()
    assert message.startswith("lastgood: job.json: ")
    assert words in message
    assert not (lastgood.folder / "result.json").exists()
