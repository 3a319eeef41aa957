"""Changes that raise nothing: --compare and --memory. And other runners, through --junit-file."""

import pytest
from bisecting import ENDS, RAISES, blames, write_ends
from real_wheels import publish_real
from test_clean_start import needs_views

ALPHA_3 = [[("alpha", "2", "3", "culprit")]]
PRINTS = "import alpha, random\nprint('loss', alpha.loss, 'took', random.random())\n"
NO_RESULTS = "import sys\nprint(alpha.__file__)\nprint(alpha.__version__, file=sys.stderr)\n"
DUMPS = """\
import alpha, json, time
with open('out.json', {!r}) as out:
    print(json.dumps({{'at': time.time_ns() % 10**9, 'loss': alpha.loss}}), file=out)
"""


@pytest.fixture(autouse=True)
def releases(lastgood, index):
    """alpha 2 changes the loss in the tenth digit, and alpha 3 in the second."""
    index.add("alpha", "1", top="loss = 0.5")
    index.add("alpha", "2", top="loss = 0.5 + 1e-10")
    index.add("alpha", "3", "4", top="loss = 0.54")
    write_ends(lastgood, "alpha==1", "alpha==4")


def test_stdout_is_compared_and_its_values_are_shown(lastgood):
    lastgood.write("r.py", PRINTS + NO_RESULTS)
    measured = "loss in stdout, line 1: 0.54, was 0.5\n"

    done = lastgood("bisect", *ENDS, "--compare", "stdout", "r.py")

    assert "alpha 2 -> 3" in done.stdout
    assert f"Failure  {measured}" in done.stdout
    assert f"changed, {measured}" in done.stderr
    assert (
        "ignored 1 that changed from run to run in the good environment, such as took"
        in done.stdout
    )
    assert f"Failure  {measured}" in lastgood("show", "bisection:1").stdout
    lastgood("bundle", "-o", "b.tar.gz")
    assert "the output is not judged" in lastgood("run", "b.tar.gz").stdout


def test_ends_that_print_other_numbers_suggest_it(lastgood):
    lastgood.write("r.py", PRINTS)
    reason = lastgood.json("bisect", *ENDS, "r.py", status=None)["reason"]
    assert "loss in the log, line 1: 0.54, was 0.5. " in reason
    assert "--compare stdout" in reason


@pytest.mark.parametrize(
    "views, mode", [pytest.param("on", "a", marks=needs_views), ("off", "w")], ids=str
)
def test_a_file_is_each_runs_own_also_in_parallel_and_resumed(lastgood, views, mode):
    lastgood.environ["LASTGOOD_VIEWS"] = views
    lastgood.write("r.py", DUMPS.format(mode))
    options = ("--compare", "out.json", "--rtol", "0", "--jobs", 3)

    lastgood("bisect", *ENDS, *options, "--max-runs", 4, "r.py", status=None)
    answer = lastgood.json("bisect", "--resume", "--max-runs", 50)

    assert blames(answer) == [[("alpha", "1", "2", "culprit")]]
    measured = answer["causes"][0]["measured"]
    assert (measured["what"], measured["good"]) == ("loss in out.json", 0.5)
    assert measured["value"] == 0.5 + 1e-10


@needs_views
def test_a_new_file_counts_though_the_run_goes_on_after_writing_it(lastgood):
    lastgood.write("r.py", DUMPS.format("w") + "time.sleep(0.8)\n")
    options = ("--compare", "out.json", "--max-runs", 1)

    done = lastgood("bisect", *ENDS, *options, "r.py", status=3)

    assert "did not write" not in done.stderr + done.stdout


def test_a_clock_that_moves_on_in_mid_search_is_no_cause(lastgood, tmp_path):
    counter = str(tmp_path / "counter")
    lastgood.write(
        "r.py",
        f"""import alpha, os
open({counter!r}, 'a').write('.')
print('done 1, at minute', int(os.path.getsize({counter!r}) > 5))
""",
    )
    answer = lastgood.json("bisect", *ENDS, "--compare", "stdout", "r.py", status=None)
    assert answer["verdict"] == "not_reproduced"
    assert {trial["status"] for trial in answer["trials"]} == {"pass"}


@pytest.mark.parametrize(
    "code, what, reason",
    [
        (DUMPS.format("a"), "out.json", "Each run appends to out.json"),
        ("import uuid\nprint(uuid.uuid4())\n", "stdout", "There is nothing to compare"),
    ],
    ids=["growing", "random"],
)
def test_an_output_that_cannot_tell_is_not_taken_for_unchanged(lastgood, code, what, reason):
    lastgood.environ["LASTGOOD_VIEWS"] = "off"
    lastgood.write("r.py", code)
    answer = lastgood.json("bisect", *ENDS, "--compare", what, "r.py", status=None)
    assert answer["verdict"] == "inconclusive"
    assert answer["reason"].startswith(reason)


@pytest.mark.parametrize(
    "code, views, message",
    [
        ("pass", "on", "the run did not write out.json"),
        ("pass", "off", "the run did not write out.json"),
        ("open('out.json', 'w').write('{')", "on", "out.json cannot be read: line 1 is not JSON"),
        ("open('out.json', 'w').truncate(5 << 20)", "on", "out.json is over 4 MiB"),
    ],
)
def test_a_stale_malformed_or_huge_file_is_refused(lastgood, code, views, message):
    lastgood.environ["LASTGOOD_VIEWS"] = views
    lastgood.write("out.json", "{}")
    lastgood.write("r.py", code)
    assert message in lastgood("bisect", *ENDS, "--compare", "out.json", "r.py", status=2).stderr


@pytest.mark.parametrize(
    "options, message",
    [
        ("--rtol 0.1", "need --compare"),
        ("--compare stdout --atol -1", "from 0 up"),
        ("--memory 1", "a factor above 1"),
        ("--memory 2 --compare stdout", "give either --memory or --compare"),
    ],
)
def test_options_that_make_no_sense(lastgood, options, message):
    assert message in lastgood("bisect", *ENDS, *options.split(), "r.py", status=2).stderr


def test_memory_grows_until_it_runs_out(lastgood, index):
    index.add("alpha", "3", top="held = b'x' * 60_000_000")
    index.add("alpha", "4", top="raise MemoryError")
    lastgood.write("r.py", "import alpha\n")

    answer = lastgood.json("bisect", *ENDS, "--memory", 2, "r.py")

    assert blames(answer) == ALPHA_3
    measured = answer["causes"][0]["measured"]
    assert measured["unit"] == "bytes"
    assert measured["value"] > measured["good"] + 50_000_000


RUNNER = """\
import alpha
def case(name, passes):
    return f'<testcase classname="s" name="{name}">{"" if passes else "<failure/>"}</testcase>'
cases = case('red', False) + case('fine', True) + case('loss', alpha.loss < 0.51)
open('junit.xml', 'w').write(f'<testsuite>{cases}{case("exact", alpha.loss == 0.5)}</testsuite>')
raise SystemExit(1)
"""


def causes(answer):
    return {cause["changes"][0]["first_bad"]: cause["tests"] for cause in answer["causes"]}


def test_a_junit_file_gives_each_cause_its_tests(lastgood):
    lastgood.write("run.py", RUNNER)

    answer = lastgood.json("bisect", *ENDS, "--junit-file", "junit.xml", "--", "python", "run.py")

    assert causes(answer) == {"2": ["s::exact"], "3": ["s::loss"]}
    assert answer["already_failing"] == ["s::red"]
    assert answer["pins_verified"]
    assert "cannot judge the tests of a --junit-file" in lastgood("bundle", status=2).stderr


def test_a_runner_that_dies_is_not_judged_by_an_earlier_junit_file(lastgood, index):
    index.add("alpha", "2", top="loss = 0.5")
    index.add("alpha", "3", "4", top=RAISES)
    lastgood.environ["LASTGOOD_VIEWS"] = "off"
    lastgood.write("run.py", RUNNER)

    answer = lastgood.json("bisect", *ENDS, "--junit-file", "junit.xml", "--", "python", "run.py")

    assert causes(answer) == {"3": ["s::exact", "s::fine", "s::loss"]}


def test_the_junit_file_of_a_real_runner(lastgood, index):
    index.add("alpha", "3", "4", top=RAISES)
    pins = publish_real(index, "pytest")
    write_ends(lastgood, f"alpha==2 {pins}", f"alpha==3 {pins}")
    lastgood.write("test_a.py", "import alpha\nclass TestA:\n    def test_a(self): pass\n")
    command = ("sh", "-c", "pytest --junitxml=out/junit.xml")

    answer = lastgood.json("bisect", *ENDS, "--junit-file", "out/junit.xml", "--", *command)

    assert causes(answer) == {"3": ["test_a.TestA::test_a"]}
    assert answer["causes"][0]["message"] == "KeyError: 'layout'"
