"""`lastgood bisect` prepares the next trial while one runs."""

import json
import signal
import threading
import time
from contextlib import contextmanager

import pytest
from bisecting import ENDS, RAISES, blames, script, starts, write_ends

ALPHA_6 = [[("alpha", "5", "6", "culprit")]]
PATIENCE = 120
# Far longer than a run must last before anything is prepared.
QUIET_SECONDS = 5
# Holds the first run of a release between the ends for as long as ./hold exists.
GATE = """import alpha, os, time
if alpha.__version__ not in '19' and os.path.exists('hold'):
    with open('held.new', 'w') as held:
        held.write(alpha.__version__)
    os.rename('held.new', 'held')
    while os.path.exists('hold'):
        time.sleep(0.05)
"""


class Downloads:
    """The releases whose wheels were asked for. Some may be `spoilt`, or one `stalled`."""

    def __init__(self, index):
        self.versions = set()
        self.spoilt = set()
        self.stalled = None
        self.over = threading.Event()
        self._find = index.find
        index.find = self.find

    def find(self, path, accept):
        if path.endswith(".whl"):
            version = path.split("-")[1]
            self.versions.add(version)
            if version == self.stalled:
                self.over.wait(PATIENCE)
            if version in self.spoilt:
                return "application/octet-stream", b"no wheel"
        return self._find(path, accept)


@pytest.fixture
def downloads(lastgood, index):
    index.add("alpha", *"12345")
    index.add("alpha", *"6789", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==9")
    lastgood.write("case.py", script() + GATE + "alpha.work(1)")
    seen = Downloads(index)
    yield seen
    seen.over.set()


def wait_for(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def held_bisection(lastgood, *options):
    """A bisection whose run of alpha 5 is waiting at the gate."""
    lastgood.write("hold", "")
    held = lastgood.folder / "held"
    with lastgood.start("bisect", "--format=json", *ENDS, *options, "case.py") as process:
        try:
            wait_for(held.exists, process)
            assert held.read_text() == "5"
            yield process
        finally:
            process.kill()


def finish(lastgood, process):
    (lastgood.folder / "hold").unlink()
    out, err = process.communicate(timeout=PATIENCE / 2)
    assert process.returncode == 0, err
    return json.loads(out)


def steps(answer):
    return [(trial["environment"], trial["label"], trial["status"]) for trial in answer["trials"]]


def test_both_futures_are_fetched_and_the_wrong_one_is_dropped(lastgood, downloads):
    downloads.stalled = "3"
    with held_bisection(lastgood) as process:
        wait_for(lambda: {"3", "7"} <= downloads.versions, process)
        assert starts(lastgood) == 3
        answer = finish(lastgood, process)
    assert blames(answer) == ALPHA_6
    assert answer["runs"] == starts(lastgood)
    assert steps(answer) == steps(lastgood.json("bisect", *ENDS, "case.py"))


def test_a_failure_to_prepare_is_no_evidence(lastgood, downloads):
    downloads.spoilt = {"3", "7"}
    with held_bisection(lastgood) as process:
        # It turns to 3 only once it has given up on 7.
        wait_for(lambda: {"3", "7"} <= downloads.versions, process)
        downloads.spoilt = set()
        answer = finish(lastgood, process)
    assert blames(answer) == ALPHA_6
    assert (4, "alpha 7", "fail") in steps(answer)


def test_a_run_that_edits_a_shared_file_spoils_no_prepared_trial(lastgood, index, downloads):
    index.add("beta", "1")
    write_ends(lastgood, "alpha==1 beta==1", "alpha==9 beta==1")
    edit = "    open(beta.__file__, 'a').write('raise OSError')\n"
    lastgood.write("case.py", script("beta") + GATE + edit + "alpha.work(1)")
    with held_bisection(lastgood) as process:
        wait_for(lambda: {"3", "7"} <= downloads.versions, process)
        answer = finish(lastgood, process)
    assert blames(answer) == ALPHA_6
    assert answer["runs"] == starts(lastgood)
    assert {trial["signature"] for trial in answer["trials"]} == {None, "KeyError: 'layout'"}


def test_ctrl_c_does_not_wait_for_a_download(lastgood, downloads):
    downloads.stalled = "7"
    with held_bisection(lastgood) as process:
        wait_for(lambda: "7" in downloads.versions, process)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=PATIENCE / 6)
        assert process.returncode == 130
    downloads.over.set()
    (lastgood.folder / "hold").unlink()
    assert blames(lastgood.json("bisect", "--resume")) == ALPHA_6


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        (("--slower", 1.5), "time.sleep(2 * (alpha.__version__ == '9'))"),
        ((), "print('lastgood-metric: 1')\nalpha.work(1)"),
    ],
    ids=["slower", "metric"],
)
def test_nothing_is_prepared_beside_a_timed_run(lastgood, downloads, options, ending):
    lastgood.write("case.py", GATE + ending)
    with held_bisection(lastgood, *options):
        time.sleep(QUIET_SECONDS)
        assert downloads.versions == {"1", "5", "9"}


def test_a_pipe_is_told_what_takes_long(lastgood, downloads):
    downloads.stalled = "1"
    with lastgood.start("bisect", *ENDS, "case.py", env={"LASTGOOD_SILENCE": "0.1"}) as process:
        try:
            assert "  ... installing alpha 1\n" in process.stderr
        finally:
            process.kill()
