"""A pytest suite is bisected test by test."""

import pytest
from bisecting import ENDS, RAISES, write_ends
from real_wheels import publish_real

ALPHA = "import alpha\ndef test_alpha(): alpha.work(1)\n"
FINE = "def test_fine(): pass\n"


@pytest.fixture
def bisect(lastgood, index):
    """Bisects pytest. alpha goes from 1 to 6, and unless a test says more, breaks in 4."""
    index.add("alpha", "1", "2", "3")
    index.add("alpha", "4", "5", "6", body=RAISES)
    index.add("beta", *"123456")

    def run(*arguments, tools=("pytest",), options=(), status=0):
        pins = publish_real(index, *tools)
        write_ends(lastgood, f"alpha==1 beta==1 {pins}", f"alpha==6 beta==6 {pins}")
        return lastgood.json("bisect", *ENDS, *options, "--", "pytest", *arguments, status=status)

    return run


def broken_by(answer):
    return {
        "{name} {first_bad}".format(**cause["changes"][0]): cause["tests"]
        for cause in answer["causes"]
    }


def test_an_outage_at_the_good_end_hides_no_test_and_a_crash_at_exit_verifies_no_pin(
    lastgood, bisect, tmp_path
):
    lastgood.write(
        "test_all.py",
        f"""import alpha, atexit, beta, os
if beta.__version__ == "6": atexit.register(os._exit, 1)
def test_alpha(): alpha.work(1)
def test_served():
    if not os.path.exists({str(tmp_path / "up")!r}):
        os.mkdir({str(tmp_path / "up")!r})
        raise ConnectionError
    alpha.work(1)
""",
    )

    answer = bisect()

    assert broken_by(answer) == {"alpha 4": ["test_all.py::test_alpha", "test_all.py::test_served"]}
    assert (answer["already_failing"], answer["pins_verified"]) == ([], False)


def test_each_cause_comes_with_its_tests(lastgood, index, bisect, tmp_path):
    index.add("alpha", "2", "3", "4", "5", "6", top="rows = 9")
    index.add("alpha", "4", "5", "6", top="rows = 9", body=RAISES)
    index.add("beta", "5", "6", body="x += 1")
    counter = tmp_path / "counter"
    lastgood.write(
        "test_all.py",
        f"""import alpha, beta, pytest
def test_red(): assert False
@pytest.mark.parametrize("n", [1, "a::b/c"])
def test_work(n): alpha.work(n)
class TestRows:
    def test_rows(self): assert getattr(alpha, "rows", 10) == 10
def test_beta(): assert beta.work(1) == 1
@pytest.mark.xfail
def test_known(): alpha.work(1)
@pytest.mark.skipif(alpha.__version__ == "1", reason="too old")
def test_new(): assert False
def test_counted(): open({str(counter)!r}, "a").write(".")
""",
    )

    answer = bisect("-x")

    assert broken_by(answer) == {
        "alpha 2": ["test_all.py::TestRows::test_rows"],
        "alpha 4": ["test_all.py::test_work[1]", "test_all.py::test_work[a::b/c]"],
        "beta 5": ["test_all.py::test_beta"],
    }
    assert answer["already_failing"] == ["test_all.py::test_red"]
    assert answer["unexplained"] == ["test_all.py::test_new"]
    assert (answer["pins"], answer["pins_verified"]) == (["alpha==1", "beta==4"], True)
    assert counter.read_text() == "...", "at both ends, and with the pin"

    text = lastgood("bisect", "--resume", "--format", "text").stdout
    assert "Tests    test_all.py::test_beta" in text
    assert "Set aside" in text
    assert counter.read_text() == "..."


def test_a_file_that_cannot_be_collected_fails_its_tests(lastgood, index, bisect):
    index.add("beta", "3", "4", "5", "6", top="raise ImportError('no backend')")
    lastgood.write("test_a.py", ALPHA + FINE)
    lastgood.write("test_b.py", "import beta\n" + FINE)

    answer = bisect()

    assert broken_by(answer) == {
        "alpha 4": ["test_a.py::test_alpha"],
        "beta 3": ["test_b.py::test_fine"],
    }
    assert answer["unexplained"] == []


def test_a_conftest_that_fails_hides_no_second_cause(lastgood, index, bisect):
    index.add("beta", "3", "4", "5", "6", top="raise ImportError('no backend')")
    lastgood.write("conftest.py", "import beta\n")
    lastgood.write("test_a.py", ALPHA + FINE)

    answer = bisect()

    assert broken_by(answer) == {
        "beta 3": ["test_a.py::test_alpha", "test_a.py::test_fine"],
        "alpha 4": ["test_a.py::test_alpha"],
    }
    assert answer["causes"][0]["signature"] == "ImportError: no backend"
    assert answer["pins_verified"]


def test_an_earlier_release_that_the_first_cause_hid_is_a_cause_too(lastgood, index, bisect):
    index.add("alpha", "6", top="raise ImportError('no backend')")
    lastgood.write("conftest.py", "import alpha\n")
    lastgood.write("test_a.py", "import alpha\ndef test_a(): pass\ndef test_b(): alpha.work(1)\n")

    answer = bisect()

    assert broken_by(answer) == {
        "alpha 6": ["test_a.py::test_a", "test_a.py::test_b"],
        "alpha 4": ["test_a.py::test_b"],
    }
    assert (answer["pins"], answer["pins_verified"]) == (["alpha==3"], True)


@pytest.mark.parametrize("workers", [[], ["-n", "1"]], ids=["alone", "xdist"])
def test_tests_after_a_crash_still_run(lastgood, index, bisect, workers):
    index.add("beta", "3", "4", "5", "6", body="os.abort()")
    lastgood.write("test_a.py", "import beta\ndef test_crash(): beta.work(1)\n" + ALPHA + FINE)

    answer = bisect(*workers, tools=["pytest-xdist"])

    assert broken_by(answer) == {
        "beta 3": ["test_a.py::test_crash"],
        "alpha 4": ["test_a.py::test_alpha"],
    }


def test_a_test_that_fails_only_in_company_is_searched_in_it(lastgood, bisect):
    lastgood.write(
        "test_a.py",
        "import alpha\nseen = []\ndef test_first(): seen.append(1)\n"
        "def test_second(): seen and alpha.work(1)\n",
    )

    answer = bisect()

    assert broken_by(answer) == {"alpha 4": ["test_a.py::test_second"]}
    assert any("behaves differently alone" in note for note in answer["notes"])


def test_a_test_that_failed_once_by_chance_gets_no_cause(lastgood, bisect, tmp_path):
    mark = str(tmp_path / "mark")
    flaky = f"""import os
def test_flaky():
    if alpha.__version__ == "6" and not os.path.exists({mark!r}):
        open({mark!r}, "w").close()
        raise TimeoutError
"""
    lastgood.write("test_a.py", ALPHA + flaky + FINE)

    answer = bisect()

    assert broken_by(answer) == {"alpha 4": ["test_a.py::test_alpha"]}
    assert answer["unexplained"] == ["test_a.py::test_flaky"]
    assert "flaky" in answer["unexplained_reasons"][0]["reason"]


def test_a_suite_that_was_as_red_before_has_no_cause(lastgood, bisect):
    lastgood.write("test_a.py", "def test_red(): assert False\n" + FINE)

    answer = bisect(status=3)

    assert (answer["verdict"], answer["already_failing"]) == ("good_fails", ["test_a.py::test_red"])


def test_a_failure_outside_of_any_test_is_still_found(lastgood, bisect):
    lastgood.write("conftest.py", "import alpha\ndef pytest_sessionfinish(): alpha.work(1)\n")
    lastgood.write("test_a.py", FINE)

    assert broken_by(bisect()) == {"alpha 4": []}


def test_a_pytest_that_a_test_starts_is_left_alone(lastgood, bisect):
    lastgood.write("inner/check.py", "def test_inner(): assert False\n")
    nested = """import subprocess, sys
def test_outer():
    assert subprocess.run([sys.executable, "-m", "pytest", "inner/check.py"]).returncode == 1
"""
    lastgood.write("test_a.py", ALPHA + nested)

    answer = bisect()

    assert broken_by(answer) == {"alpha 4": ["test_a.py::test_alpha"]}
    assert answer["already_failing"] == []


def test_a_stored_pin_tells_what_it_adds_though_the_good_end_has_a_red_test(
    lastgood, index, bisect
):
    index.add("alpha", "1", "2", "3", requires=["gamma"])
    index.add("gamma", "1")
    lastgood.write("test_all.py", f"{ALPHA}def test_red(): assert False\n")

    assert bisect()["pins"] == ["alpha==3", "gamma==1"]
    assert "that this adds:\n    pip install gamma==1\n" in lastgood("show").stdout
