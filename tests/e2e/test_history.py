"""`lastgood list`, `show` and `logs`."""

import re

from bisecting import ENDS, alpha_breaks_in_4, write_ends
from nights import break_alpha, quiet_night, summary, uses


def test_a_folder_without_history_is_left_as_it_is(lastgood):
    assert lastgood.json("list")["entries"] == []
    for arguments in (["show"], ["logs", "fit"], ["list", "fit"]):
        assert "no results yet" in lastgood(*arguments, status=2).stderr
    assert list(lastgood.folder.iterdir()) == []


def test_the_history_of_nights(lastgood, index):
    lastgood.write_case("fit", uses(lastgood, "fit", "alpha"), "print('a way round')")
    quiet_night(lastgood, index)
    break_alpha(index)
    night = lastgood("nightly", status=1).stdout

    entries = lastgood.json("list")["entries"]
    assert [(entry["id"], entry["verdict"], entry["summary"]) for entry in entries] == [
        ("night:2", "regressed", "1 case broke because alpha went from 3 to 4"),
        ("bisection:1", "found", "fit: alpha 3 -> 4"),
        ("night:1", "green", "1 passing"),
    ]
    assert len(lastgood("list", "-n1").stdout.splitlines()) == 2
    newest = lastgood("list", "cases/fit").stdout.splitlines()[1]
    assert newest.endswith("cpu     new failure  alpha 1 -> 6")

    assert lastgood("show").stdout == night
    assert lastgood.json("show")["started"] == entries[0]["started"]
    assert lastgood("show", "night", "--format", "markdown").stdout == summary(lastgood)
    assert "trial:2  ends" in lastgood("show", "--trials").stdout

    assert "raise KeyError('layout')" in lastgood("logs", "fit").stdout
    assert "a way round" in lastgood("logs", "fit", "--twin").stdout
    assert lastgood.json("logs", "night:1", "fit")["logs"][0]["status"] == "pass"
    assert "raise KeyError('layout')" in lastgood("logs", "trial:2").stdout

    upstream = lastgood("show", "bisection:1", "--format", "markdown").stdout
    assert upstream.startswith("# Regression when alpha went from 3 to 4: KeyError: 'layout'\n")
    for part in ('File "site-packages/alpha/', 'File "failing.py"', "alpha==4\n", "a way round"):
        assert part in upstream
    assert "This variant passes" in upstream

    for arguments, words in [
        (["show", "night:9"], "no night:9"),
        (["show", "yesterday"], "is not an ID"),
        (["show", "night:1", "--trials"], "only a bisection"),
        (["show", "--format", "xml"], "text, json or markdown"),
        (["list", "fti"], "did you mean 'fit'?"),
        (["logs", "night:1"], "name a case"),
        (["logs", "fit", "--env", "newset"], "did you mean 'newest'?"),
        (["logs", "bisection:1", "fit"], "trial:N"),
        (["logs", "trial:99"], "trial:99"),
    ]:
        assert words in lastgood(*arguments, status=2).stderr


def test_a_report_for_upstream_sets_the_targets_variables(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    lastgood.write_case("fit", uses(lastgood, "fit", "alpha"), target="xla-cpu")
    lastgood("bisect", *ENDS, "--no-isolation", "fit")
    assert " JAX_PLATFORMS=cpu " in lastgood("show", "--format", "markdown").stdout


def test_a_report_for_upstream_names_no_folder_of_this_machine(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="import json; json.loads('1', parse_int=lambda _: x.gone)")
    index.add("beta", "1")
    index.add("beta", "2", body="from beta import gone")
    for name in ("alpha", "beta"):
        write_ends(lastgood, f"{name}==1", f"{name}==2")
        lastgood.write("repro.py", f"import {name}\n{name}.work(1)\n")
        lastgood("bisect", *ENDS, "repro.py")
        upstream = lastgood("show", "--format", "markdown").stdout
        assert 'File "repro.py", line 2' in upstream
        assert not re.search(r'[("]/', upstream)
    assert "from 'beta' (site-packages/beta/__init__.py)" in upstream.splitlines()[0].replace(
        "\\", ""
    )
    assert "show --trials" in lastgood("logs", "repro.py", status=2).stderr


def test_a_log_reads_as_a_terminal_left_it(lastgood):
    printed = "\x1b[1mstart\x1b[0m\r\n 10%\b\b\b\r100%\r\r\nend\r"
    lastgood.write_case("c", f"print({printed!r})\nraise SystemExit(1)")
    assert "  | start\n  | 100%\n  | end\n" in lastgood("run", status=1).stdout
    assert lastgood("logs", "c").stdout.endswith("\nstart\n100%\nend\n")
    assert printed in lastgood.json("logs", "c")["logs"][0]["log"]


def test_runs_and_bisections_are_shown_as_they_were_printed(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    run = lastgood.json("run", "--env", "good.txt", "--env", "bad.txt", "case.py", status=1)
    assert lastgood.json("show", "run:1") == run
    (log,) = lastgood.json("logs", run["results"][0]["case"], "--env", run["environments"][1])[
        "logs"
    ]
    assert log["status"] == "fail"

    assert lastgood.json("bisect", *ENDS, "case.py") == lastgood.json("show")
    assert lastgood("bisect", *ENDS, "case.py").stdout == lastgood("show", "bisection").stdout
    assert "import alpha" in lastgood("show", "--format", "markdown").stdout

    lastgood("bisect", *ENDS, "--", "true", status=3)
    assert "without a cause" in lastgood("show", "--format", "markdown", status=2).stderr
