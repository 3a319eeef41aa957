"""A service, a file or the machine changes in mid-search, and no package takes the blame."""

import pytest
from bisecting import ENDS, RAISES, blames, write_ends

ALPHA = [[("alpha", "3", "4", "culprit")]]
DOWN = "raise ConnectionRefusedError(111, 'Connection refused')"


@pytest.fixture
def write_case(lastgood, index, tmp_path):
    """Writes a case that knows the number of its run as `run`. Only alpha's releases differ."""
    index.add("alpha", "1", "2", "3")
    index.add("alpha", "4", "5", "6", body=RAISES)
    index.add("beta", *"123456")
    write_ends(lastgood, "alpha==1 beta==1", "alpha==6 beta==6")
    clock = str(tmp_path / "clock")
    start = f"import os, alpha, beta\nopen({clock!r}, 'a').write('.')\n"
    start += f"run = os.path.getsize({clock!r})\n"
    return lambda text: lastgood.write("case.py", start + text)


@pytest.mark.parametrize("failure", [DOWN, RAISES], ids=["another failure", "the same"])
def test_an_outage_that_lasts_stops_the_search_until_it_is_resumed(
    lastgood, write_case, tmp_path, failure
):
    mended = tmp_path / "mended"
    write_case(f"if run > 3 and not os.path.exists({str(mended)!r}): {failure}\nalpha.work(1)")

    stopped = lastgood.json("bisect", *ENDS, "case.py", status=3)
    assert (stopped["verdict"], stopped["causes"]) == ("inconclusive", [])
    assert "passed at first" in stopped["reason"]
    assert stopped["runs"] < 20

    mended.touch()
    answer = lastgood.json("bisect", "--resume")
    assert blames(answer) == ALPHA
    assert answer["pins_verified"]
    assert answer["noise"] is None
    assert any("discarded" in note for note in answer["notes"])
    assert all(trial["taken_back"] for trial in answer["trials"][3 : stopped["runs"]])


def test_an_outage_that_ends_is_passed_over_at_once(lastgood, write_case):
    write_case(f"if 3 < run < 10: {DOWN}\nalpha.work(1)")

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == ALPHA
    assert answer["causes"][0]["changes"][0]["untested"] == []


def test_an_outage_after_the_cause_adds_no_second_one(lastgood, write_case):
    write_case("alpha.work(1)")
    runs = lastgood.json("bisect", *ENDS, "case.py")["runs"]
    write_case(f"if run >= {2 * runs}: {DOWN}\nalpha.work(1)")

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert blames(answer) == ALPHA
    assert any("passed at first" in note for note in answer["notes"])


def test_a_good_end_that_failed_in_an_outage_is_tried_again(lastgood, write_case, tmp_path):
    mended = tmp_path / "mended"
    write_case(f"if not os.path.exists({str(mended)!r}): {DOWN}\nalpha.work(1)")
    assert lastgood.json("bisect", *ENDS, "case.py", status=3)["verdict"] == "good_fails"

    mended.touch()

    assert blames(lastgood.json("bisect", "--resume")) == ALPHA


def test_a_case_that_fails_every_other_time_blames_nothing(lastgood, write_case):
    write_case("assert run % 2")

    assert lastgood.json("bisect", *ENDS, "--max-runs", 30, "case.py", status=3)["causes"] == []


@pytest.mark.parametrize("slowness", [1.9, 5])
def test_a_machine_that_slows_down_is_no_slowdown_of_a_package(lastgood, write_case, slowness):
    cost = "(4 if alpha.__version__ >= '4' else 1) * (1.1 if beta.__version__ >= '3' else 1)"
    write_case(f"print('lastgood-metric:', {cost} * ({slowness} if run > 6 else 1))")

    assert blames(lastgood.json("bisect", *ENDS, "--slower", 2, "case.py")) == ALPHA


def test_a_side_that_fails_only_beside_another_run_is_not_blamed(lastgood, write_case, tmp_path):
    """The newer release starts more slowly, and so finds the device taken."""
    write_ends(lastgood, "alpha==3 beta==1", "alpha==4 beta==1")
    write_case(
        f"""import fcntl, time
device = open({str(tmp_path / "device")!r}, "w")
time.sleep(0.3 * (alpha.__version__ == "4"))
fcntl.flock(device, fcntl.LOCK_EX | fcntl.LOCK_NB)
time.sleep(0.6 * (alpha.__version__ == "3"))
"""
    )

    answer = lastgood.json("bisect", *ENDS, "--jobs", 2, "--max-runs", 10, "case.py", status=3)

    assert answer["causes"] == []
