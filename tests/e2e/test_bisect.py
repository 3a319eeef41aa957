"""`lastgood bisect`: what it finds. tests/acceptance plants more kinds, in larger worlds."""

import os
import subprocess
import sys
from datetime import date

import pytest
from bisecting import ENDS, RAISES, alpha_breaks_in_4, blames, script, starts, write_ends

ALPHA_4 = [[("alpha", "3", "4", "culprit")]]
IMPORTS_ALPHA = "import alpha\nassert alpha.work(1) == 1, 'wrong'\n"


def test_the_answer_ends_in_a_pin(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    done = lastgood("bisect", *ENDS, "case.py")
    assert "Cause\n  alpha 3 -> 4\n" in done.stdout
    assert "  Failure  KeyError: 'layout'\n" in done.stdout
    assert "Pin (bad.txt passes with it)\n    pip install alpha==3\n" in done.stdout
    assert f"\n{starts(lastgood)} runs from good.txt to bad.txt.\nTarget: cpu" in done.stdout
    assert done.stderr.count(" left  ") == starts(lastgood)


def test_a_companion_that_is_only_needed_to_run_is_context(lastgood, index):
    index.add("core", "1", "2")
    index.add("addon", "1", "2", imports=["core"])
    needs_core_2 = "from core import __version__ as v\nif v < '2': raise ImportError('no tensor')"
    index.add("addon", "3", "4", imports=["core"], top=needs_core_2, body=RAISES)
    write_ends(lastgood, "addon==1 core==1", "addon==4 core==2")
    lastgood.write("case.py", script("addon"))
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [[("addon", "2", "3", "culprit")]]
    assert answer["causes"][0]["context"] == [
        {"kind": "pypi", "name": "core", "from": "1", "to": "2"}
    ]


def test_a_companion_is_a_culprit_if_a_release_on_its_way_runs_and_passes(lastgood, index):
    index.add("core", "1", "2", "3", "4", "5")
    index.add("addon", "1", imports=["core"])
    needs_core_2 = "if core.__version__ < '2': raise ImportError('no tensor')"
    body = f"if core.__version__ >= '4': {RAISES}"
    index.add("addon", "2", imports=["core"], top=needs_core_2, body=body)
    write_ends(lastgood, "addon==1 core==1", "addon==2 core==5")
    lastgood.write("case.py", script("addon"))
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [
        [("addon", "1", "2", "culprit"), ("core", "3", "4", "culprit")]
    ]


def test_packages_that_must_match_without_saying_so_move_in_step(lastgood, index):
    versions = ["2.1", "2.2", "2.3", "2.4", "2.5"]
    index.add("core", *versions)
    for version in versions:
        top = f"if core.__version__ != '{version}': raise ImportError('undefined symbol')"
        index.add("plugin", version, imports=["core"], top=top, body=RAISES * (version >= "2.4"))
    write_ends(lastgood, "plugin==2.1 core==2.1", "plugin==2.5 core==2.5")
    lastgood.write("case.py", script("plugin"))
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [
        [("plugin", "2.3", "2.4", "culprit"), ("core", "2.3", "2.4", "coupled")]
    ]
    assert sorted(answer["pins"]) == ["core==2.3", "plugin==2.3"]
    assert answer["pins_verified"]


@pytest.mark.parametrize(
    ("case", "culprit"),
    [
        ("core_xla.work(1)", "core-xla"),
        ("core.work('/src/core_xla/csrc/ops.cpp:7: Check failed')", "core-xla"),
        ("core.work('no such operator')", "core"),
    ],
    ids=["traceback", "message", "neither"],
)
def test_an_add_on_that_the_failure_names_is_the_culprit_of_a_couple(
    lastgood, index, case, culprit
):
    for version in "12":
        index.add("core", version, body="raise RuntimeError(x)" * (version == "2"))
        top = f"if core.__version__ != '{version}': raise ImportError('undefined symbol')"
        index.add("core_xla", version, imports=["core"], top=top)
    write_ends(lastgood, "core==1 core-xla==1", "core==2 core-xla==2")
    lastgood.write("case.py", f"import core, core_xla\n{case}")
    [cause] = blames(lastgood.json("bisect", *ENDS, "case.py"))
    assert [role for *_, role in cause] == ["culprit", "coupled"]
    assert cause[0][0] == culprit


def test_a_trial_is_not_labelled_by_a_bystander_alone(lastgood, index):
    """frame 2 runs only beside wire 3, so it is reached by going through the releases of wire."""
    fussy = "if wire.__version__ != '3': raise ImportError('undefined symbol')"
    index.add("wire", "1", "2", "3", "4", "5")
    index.add("frame", "1", requires=["wire==1"])
    index.add("frame", "2", imports=["wire"], requires=["wire>=2,<=4"], top=fussy)
    index.add("frame", "3", requires=["wire==5"], body=RAISES)
    write_ends(lastgood, "frame==1 wire==1", "frame==3 wire==5")
    lastgood.write("case.py", script("frame"))
    labels = [trial["label"] for trial in lastgood.json("bisect", *ENDS, "case.py")["trials"]]
    assert "frame 2 with wire 3" in labels


def test_a_pin_holds_nothing_that_only_an_earlier_pin_needed(lastgood, index):
    """The first pin, alpha 3, holds wire back. It fails beside gamma 2, and alpha 1 does not."""
    index.add("wire", "1", "2")
    index.add("gamma", "1")
    index.add("gamma", "2", body="raise TypeError('clash')")
    index.add("alpha", "1", requires=["wire"])
    index.add("alpha", "2", "3", imports=["gamma"], requires=["wire<2"])
    index.add("alpha", "4", requires=["wire"], body=RAISES)
    write_ends(lastgood, "alpha==1 gamma==1 wire==1", "alpha==4 gamma==2 wire==2")
    lastgood.write("case.py", script("alpha"))
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert (answer["pins"], answer["pins_verified"]) == (["alpha==1"], True)


def test_a_releases_own_requirement_outranks_keeping_step(lastgood, index):
    # The first frame fails beside the last wire without saying so, which makes them keep step.
    clash = "if wire.__version__ == '30': raise TypeError('stale descriptors')"
    index.add("wire", "10")
    index.add("frame", "1", imports=["wire"], requires=["wire"], top=clash, body=RAISES)
    for version in range(2, 6):
        index.add("wire", str(20 + version))
        index.add("frame", str(version), requires=["wire<20"], body=RAISES * (version < 4))
    index.add("wire", "30")
    index.add("frame", "6", requires=["wire>=30"])
    write_ends(lastgood, "frame==6 wire==30", "frame==1 wire==10")
    lastgood.write_case("c", script("frame"), "import frame")

    answer = lastgood.json("bisect", "--broken", "bad.txt", "--fixed", "good.txt", "c")

    [change] = answer["causes"][0]["changes"]
    assert (change["last_broken"], change["untested"], change["first_fixed"]) == ("3", [], "4")


def test_mixes_keep_what_the_cases_extras_require(lastgood, index):
    for version in "12345":
        index.add("runtime", version)
        index.add(
            "frame",
            version,
            imports=["runtime"],
            requires=[f"runtime=={version}; extra == 'tpu'"],
            body=f"if runtime.__version__ != '{version}' or {version} >= 4: {RAISES}",
        )
    write_ends(lastgood, "frame==1 runtime==1", "frame==5 runtime==5")
    lastgood.write_case("c", "import frame\nframe.work(1)", requirements=["frame[tpu]"])
    assert blames(lastgood.json("bisect", *ENDS, "c")) == [
        [("frame", "3", "4", "culprit"), ("runtime", "3", "4", "coupled")]
    ]


def test_a_mix_that_fails_in_the_same_way_for_its_own_reason_is_not_blamed(lastgood, index):
    """front 2 gives a wrong number beside the old back, a pairing that neither end has."""
    index.add("back", "1", "2")
    index.add("front", "1", imports=["back"])
    index.add("front", "2", imports=["back"], body="x += back.__version__ == '1'")
    index.add("other", "1")
    index.add("other", "2", body="x += 1")
    write_ends(lastgood, "front==1 back==1 other==1", "front==2 back==2 other==2")
    lastgood.write("case.py", "import front, other\nassert other.work(front.work(1)) == 1, 'front'")
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [[("other", "1", "2", "culprit")]]
    assert answer["pins"] == ["other==1"]


def test_a_crash_may_change_its_signal(lastgood, index):
    either = "os.kill(os.getpid(), [6, 11][len(open('runs').read()) % 2])"
    index.add("alpha", "1", "2", "3")
    index.add("alpha", "4", body=either)
    write_ends(lastgood, "alpha==1", "alpha==4")
    lastgood.write("case.py", script("alpha"))
    evidence = lastgood.json("bisect", *ENDS, "case.py")["causes"][0]["changes"][0]["evidence"]
    assert evidence["bad"]["failures"] == evidence["bad"]["runs"] >= 3


def manifest(variables, **layers):
    packages = [{"kind": "pypi", "name": "alpha", "version": "1"}]
    return {"schema": 1, "packages": packages, "variables": variables} | layers


def test_a_variable_is_a_suspect(lastgood, index):
    index.add("alpha", "1")
    lastgood.write("good.json", manifest({"JAX_ENABLE_X64": "0"}))
    lastgood.write("bad.json", manifest({"JAX_ENABLE_X64": "1", "XLA_FLAGS": "--fast --loose"}))
    lastgood.write("case.py", "import os\nassert 'XLA_FLAGS' not in os.environ")
    arguments = ("bisect", "--good", "good.json", "--bad", "bad.json", "case.py")
    answer = lastgood.json(*arguments)
    assert blames(answer) == [[("XLA_FLAGS", None, "--fast --loose", "culprit")]]
    assert answer["causes"][0]["changes"][0]["kind"] == "variable"
    assert "    unset XLA_FLAGS\n" in lastgood(*arguments, "--resume").stdout


def test_what_cannot_be_swapped_leaves_no_clean_bill_of_health(lastgood, index):
    index.add("alpha", "1")
    for name, version in (("good", "2.35"), ("bad", "2.39")):
        system = [{"kind": "deb", "name": "libc6", "version": version}]
        lastgood.write(f"{name}.json", manifest({}, system=system))
    lastgood.write("case.py", "import alpha")
    answer = lastgood.json(
        "bisect", "--good", "good.json", "--bad", "bad.json", "case.py", status=3
    )
    assert answer["verdict"] == "inconclusive"
    assert [suspect["name"] for suspect in answer["untested_suspects"]] == ["libc6"]


def test_the_interpreter_is_a_suspect(lastgood, index, channel):
    lastgood.environ["UV_PYTHON_DOWNLOADS"] = "never"
    ours = "{}.{}".format(*sys.version_info)
    root = os.path.expanduser("~/.pyenv")
    installed = os.listdir(f"{root}/versions") if os.path.isdir(f"{root}/versions") else []
    older = f"3.{sys.version_info.minor - 1}"
    if not any(version.startswith(f"{older}.") for version in installed):
        pytest.skip(f"pyenv has no Python {older}")
    index.add("alpha", "1", "2")
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", f"import sys\nassert sys.version_info < {sys.version_info[:2]}")
    pythons = ("--good-python", older, "--bad-python", ours)
    answer = lastgood.json("bisect", *ENDS, *pythons, "case.py", env={"PYENV_ROOT": root})
    [[(name, last_good, first_bad, _)]] = blames(answer)
    assert name == "python"
    assert last_good.startswith(f"{older}.") and first_bad.startswith(f"{ours}.")


def test_prereleases_count_on_request(lastgood, index):
    index.add("alpha", "1", "2rc1")
    index.add("alpha", "2rc2", "2", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", script("alpha"))
    assert blames(lastgood.json("bisect", *ENDS, "case.py"))[0][0][1:3] == ("1", "2")
    assert blames(lastgood.json("bisect", *ENDS, "--pre", "case.py"))[0][0][1:3] == ("2rc1", "2rc2")


def test_a_pattern_joins_failures_that_are_worded_differently(lastgood, index):
    index.add("alpha", "1", "2")
    index.add("alpha", "3", body="raise ValueError('shape mismatch')")
    index.add("alpha", "4", body="raise TypeError('wrong shape')")
    write_ends(lastgood, "alpha==1", "alpha==4")
    lastgood.write("case.py", script("alpha"))
    change = lastgood.json("bisect", *ENDS, "case.py")["causes"][0]["changes"][0]
    assert (change["first_bad"], change["untested"]) == ("4", ["3"])
    assert blames(lastgood.json("bisect", *ENDS, "--pattern", "shape", "case.py"))[0][0][2] == "3"
    unseen = lastgood.json("bisect", *ENDS, "--pattern", "never", "case.py", status=3)
    assert unseen["verdict"] == "not_reproduced"
    assert "wrong shape" in unseen["reason"]


def test_a_case_may_report_its_own_metric(lastgood, index):
    index.add("alpha", "1", "2")
    index.add("alpha", "3", body="x *= 1.5")
    index.add("alpha", "4", "5", body="x *= 3")
    write_ends(lastgood, "alpha==1", "alpha==5")
    lastgood.write("case.py", "import alpha\nprint('lastgood-metric:', alpha.work(1))")
    assert blames(lastgood.json("bisect", *ENDS, "--slower", "2", "case.py")) == ALPHA_4
    assert (
        "not 4 times slower" in lastgood("bisect", *ENDS, "--slower=4", "case.py", status=3).stdout
    )


def test_a_twin_that_fails_too_cannot_judge(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    lastgood.write_case("c", IMPORTS_ALPHA, IMPORTS_ALPHA + "# the same")
    answer = lastgood.json("bisect", *ENDS, "c", status=3)
    assert (answer["verdict"], answer["causes"]) == ("inconclusive", [])
    assert "--twin" in answer["reason"]
    assert blames(lastgood.json("bisect", *ENDS, "--twin", "c")) == ALPHA_4


def test_fixed_means_that_it_passes(lastgood, index):
    index.add("alpha", "1", "2", body=RAISES)
    index.add("alpha", "3", body="x += 1")
    index.add("alpha", "4", "5", "6", "7", body="os.abort()")
    index.add("alpha", "8", top="raise OSError('broken wheel')")
    index.add("alpha", "9", "10", "11")
    lastgood.write("broken.txt", "alpha==1\n")
    lastgood.write_case("c", IMPORTS_ALPHA, "import alpha")
    answer = lastgood.json("bisect", "--broken", "broken.txt", "--stages", "c")
    [cause] = answer["causes"]
    [change] = cause["changes"]
    assert answer["verdict"] == "fixed"
    assert (change["last_broken"], change["untested"], change["first_fixed"]) == ("7", ["8"], "9")
    assert [(stage["from"], stage["to"], stage["signature"]) for stage in cause["stages"]] == [
        ("1", "2", "KeyError: 'layout'"),
        ("3", "3", "AssertionError: wrong"),
        ("4", "7", "signal SIGABRT"),
    ]
    messages = [stage["message"] for stage in cause["stages"]]
    assert messages == ["KeyError: 'layout'", "AssertionError: wrong", None]


def test_a_module_that_both_ends_lack_is_named_as_a_missing_requirement(lastgood, index):
    for month in (1, 2):
        index.add("alpha", str(month), uploaded=date(2023, month, 1))
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write_case("c", "import alpha, beta", "import beta", requirements=["alpha"])
    dates = ("--broken", "2023-01-15", "--fixed", "2023-02-15")

    reason = lastgood.json("bisect", *dates, "c", status=3)["reason"]
    assert reason.endswith("add the package that has 'beta' to the requirements in case.json")
    reason = lastgood.json("bisect", *ENDS, "c", status=3)["reason"]
    assert reason.endswith("add the package that has 'beta' to the environments")


def test_trials_name_what_they_change_and_an_unverified_pin_says_why(lastgood, index):
    index.add("alpha", "1", requires=["beta==1"])
    index.add("alpha", "2", requires=["beta==2"], body=RAISES)
    for name in ("beta", "gamma", "delta"):
        index.add(name, "1", "2")
    write_ends(lastgood, "alpha==1 beta==1 gamma==1 delta==1", "alpha==2 beta==2 gamma==2 delta==2")
    skips = "import gamma\nif gamma.__version__ == '2': raise SystemExit(125)"
    lastgood.write("case.py", script("alpha") + skips)

    answer = lastgood.json("bisect", *ENDS, "case.py")

    assert any(trial["label"].endswith(" (alpha, beta changed)") for trial in answer["trials"])
    assert not answer["pins_verified"]
    assert any(note.startswith("With the pin, the case cannot be t") for note in answer["notes"])


def test_no_later_release_mends_it(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    index.add("alpha", "7", "8", "9", body=RAISES)
    answer = lastgood.json("bisect", *ENDS, "--find-fix", "case.py")
    assert answer["causes"][0]["changes"][0]["first_fixed"] is None
    assert [trial["label"] for trial in answer["trials"] if trial["purpose"] == "fix"] == [
        "alpha 9"
    ]
    still = lastgood.json("bisect", "--broken", "bad.txt", "case.py", status=3)
    assert still["verdict"] == "good_fails"
    assert "try it as --good" not in still["reason"]
    mistaken = lastgood.json("bisect", "--broken", "good.txt", "case.py", status=3)
    assert "try it as --good" in mistaken["reason"]


@pytest.mark.parametrize("bad", [("2023-06-30", "--with", "alpha"), ("bad.txt",)])
def test_without_a_good_end_it_looks_back_for_one(lastgood, index, bad):
    for month in range(1, 7):
        index.add("alpha", str(month), uploaded=date(2023, month, 1), body=RAISES * (month >= 4))
    lastgood.write("bad.txt", "alpha==6\n")
    lastgood.write("case.py", script("alpha"))
    answer = lastgood.json("bisect", "--bad", *bad, "case.py")
    assert blames(answer) == ALPHA_4
    assert "2023-01-01" <= answer["good"] < "2023-04-01"


def test_looking_back_upgrades_no_pin(lastgood, index):
    """frame 2 came out long ago, and copes with every wire."""
    clash = "if wire.__version__ == '3': raise ImportError('wire is too new')"
    index.add(
        "frame", "1", uploaded=date(2021, 1, 1), imports=["wire"], requires=["wire"], top=clash
    )
    index.add("frame", "2", uploaded=date(2021, 6, 1), requires=["wire"])
    for number in (1, 2, 3):
        index.add("wire", str(number), uploaded=date(2020 + number, 1, 1))
    lastgood.write("bad.txt", "frame==1\nwire==3\n")
    lastgood.write("case.py", script("frame"))

    answer = lastgood.json("bisect", "--bad", "bad.txt", "case.py")

    assert blames(answer) == [[("wire", "2", "3", "culprit")]]


def test_history_gives_the_commit_and_then_the_release(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    git = ["git", "-C", lastgood.folder, "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    for alpha, beta in ((1, 1), (2, 1), ("2 oops", 1), (2, 6), (5, 6), (6, 6)):
        lastgood.write("pins.txt", f"alpha=={alpha}\nbeta=={beta}\n")
        subprocess.run([*git, "add", "pins.txt"], check=True)
        subprocess.run([*git, "commit", "-qm", f"Take alpha {alpha}"], check=True)
    answer = lastgood.json(
        "bisect", "--good", "HEAD~5:pins.txt", "--bad", "HEAD:pins.txt", "case.py"
    )
    assert blames(answer) == ALPHA_4
    assert answer["causes"][0]["commit"]["summary"] == "Take alpha 5"


def test_only_what_a_case_requires_is_installed(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    without_beta = "import importlib.util\nassert not importlib.util.find_spec('beta')\n"
    lastgood.write_case("c", without_beta + IMPORTS_ALPHA, requirements=["alpha"])
    assert blames(lastgood.json("bisect", *ENDS, "c")) == ALPHA_4
    assert lastgood.json("bisect", *ENDS, "--whole", "c", status=3)["verdict"] == "good_fails"


def test_the_whole_environment_is_installed_if_that_is_what_it_takes(lastgood, index):
    optional = "import importlib.util\nif importlib.util.find_spec('beta'):\n    import alpha\n"
    alpha_breaks_in_4(lastgood, index)
    lastgood.write_case("c", optional + "    alpha.work(1)\n", requirements=["alpha"])
    done = lastgood("bisect", *ENDS, "c")
    assert "trying the whole environments" in done.stderr
    assert "alpha 3 -> 4" in done.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("assert x == 2", "assert x == 3"),
        ("print('FATAL: no device'); sys.exit(1)", "print('accuracy too low'); sys.exit(1)"),
    ],
)
def test_two_failures_that_say_little_are_still_told_apart(lastgood, index, old, new):
    index.add("alpha", "1", "2")
    index.add("alpha", "3", "4", "5", body=old)
    index.add("alpha", "6", "7")
    index.add("alpha", "8", body=new)
    write_ends(lastgood, "alpha==1", "alpha==8")
    lastgood.write("case.py", script("alpha"))
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [[("alpha", "7", "8", "culprit")]]


def test_one_mishap_does_not_cost_the_exact_release(lastgood, index, tmp_path):
    alpha_breaks_in_4(lastgood, index)
    seen = repr(str(tmp_path / "seen"))
    once = f"import alpha, os\nif alpha.__version__ == '4' and not os.path.exists({seen}):\n"
    lastgood.write(
        "case.py", once + f"    os.mkdir({seen})\n    raise OSError('busy')\nalpha.work(1)"
    )
    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == ALPHA_4


def test_a_later_release_is_a_fix_only_if_the_bad_end_passes_with_it(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    index.add("alpha", "7", imports=["beta"], body="assert beta.__version__ == '1', 'clash'")
    index.add("alpha", "8")
    answer = lastgood.json("bisect", *ENDS, "--find-fix", "case.py")
    assert answer["causes"][0]["changes"][0]["first_fixed"] == "8"


def test_time_spent_on_bytecode_is_told_apart(lastgood, index):
    functions = "".join(f"def f{number}(x): return [x, {number}]\n" for number in range(20_000))
    index.add("alpha", "1", top=functions)
    index.add("alpha", "2", body=RAISES)
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write("case.py", IMPORTS_ALPHA)
    trials = lastgood.json("bisect", *ENDS, "case.py")["trials"]
    first, *later = [trial for trial in trials if trial["status"] == "pass"]
    assert 0 < first["compiling_seconds"] <= first["seconds"]
    assert {trial["compiling_seconds"] for trial in later} == {0}
