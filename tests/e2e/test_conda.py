"""Conda environments, read, rebuilt and bisected through the real micromamba."""

import json
import subprocess

import pytest
from bisecting import RAISES, blames, script
from conda_channel import PYTHON, SITE, SUBDIR, use_mirror

ENDS = ("--good", "good.yml", "--bad", "bad.yml")
INTERPRETER = f"python={PYTHON}=h0_0"


def write_export(lastgood, name, conda, pip="", python=INTERPRETER):
    lines = ["name: test", "dependencies:", *(f"  - {pin}" for pin in [python, *conda.split()])]
    if pip:
        lines += ["  - pip:", *(f"    - {pin}" for pin in pip.split())]
    lastgood.write(name, "\n".join([*lines, ""]))


def bisect(lastgood, good, bad, modules, *options, good_pip="", bad_pip=""):
    write_export(lastgood, "good.yml", good, good_pip)
    write_export(lastgood, "bad.yml", bad, bad_pip)
    lastgood.write("case.py", script(*modules.split()))
    return lastgood.json("bisect", *ENDS, *options, "case.py")


def installed(lastgood, environment):
    """The records in conda-meta once it is rebuilt, and the notes on that."""
    done = lastgood("shell", environment, "--", "sh", "-c", 'ls "$CONDA_PREFIX/conda-meta"')
    names = {name.removesuffix(".json") for name in done.stdout.split() if name.endswith(".json")}
    return names - {f"python-{PYTHON}-h0_0"}, done.stderr


def test_a_new_build_of_one_version_is_the_culprit(lastgood, channel):
    channel.add("alpha", "1.9=cpu_0", "1.10=cpu_0", "1.10=cpu_2")
    channel.add("alpha", "1.10=cpu_10", "2.0=cpu_0", body=RAISES)
    channel.add("alpha", "2.0=cpu_1")
    channel.add("alpha", "1.10=cuda_1", "1.10=cuda_5", body=RAISES)
    channel.add("beta", "1=0", "2=0")

    ends = "alpha=1.9=cpu_0 beta=1=0", "alpha=2.0=cpu_0 beta=2=0"
    answer = bisect(lastgood, *ends, "alpha beta", "--find-fix")

    [[change]] = [cause["changes"] for cause in answer["causes"]]
    assert blames(answer) == [[("alpha", "1.10", "1.10", "culprit")]]
    assert (change["from_build"]["build"], change["to_build"]["build"]) == ("cpu_2", "cpu_10")
    assert (change["kind"], change["untested"], change["first_fixed"]) == ("conda", [], "2.0=cpu_1")
    assert (answer["pins"], answer["pins_verified"]) == (["alpha=1.10=cpu_2"], True)
    again = lastgood("bisect", *ENDS, "--find-fix", "--resume", "case.py").stdout
    assert "alpha 1.10=cpu_2 -> 1.10=cpu_10" in again
    assert "conda install -c conda-forge alpha=1.10=cpu_2\n" in again
    upstream = lastgood("show", "bisection:1", "--format", "markdown").stdout.replace("\\", "")
    assert "| 1.10=cpu_2 | 1.10=cpu_10 |" in upstream
    lastgood("report")
    page = (lastgood.folder / "reports" / "index.html").read_text()
    assert ">1.10=cpu_2<" in page and "alpha 1.10=cpu_10" in page


def test_a_companion_moves_as_its_requirements_say(lastgood, channel):
    for version in "1234":
        channel.add("core", f"{version}=0", constrains=[f"alpha {version}.*"])
        body = RAISES if version > "2" else ""
        channel.add("alpha", f"{version}=0", depends=[f"core {version}.*"], body=body)
    channel.add("alpha", "2.5=0", depends=["absent"])

    answer = bisect(lastgood, "alpha=1=0 core=1=0 pip=1=0", "alpha=4=0 core=4=0 pip=1=0", "alpha")

    assert blames(answer) == [[("alpha", "2", "3", "culprit"), ("core", "2", "3", "coupled")]]
    assert answer["causes"][0]["changes"][0]["untested"] == ["2.5=0"]
    assert sorted(answer["pins"]) == ["alpha=2=0", "core=2=0"]


def test_what_is_unpinned_is_chosen_within_its_range(lastgood, channel, index):
    channel.add("alpha", "1=0", "2=0", "3=0")
    channel.add("beta", "1=0")
    index.add("gamma", "1", "2")
    write_export(lastgood, "wishes.yml", "alpha<3 beta", "gamma<2")

    names, notes = installed(lastgood, "wishes.yml")

    assert names == {"alpha-2-0", "beta-1-0"}
    assert "a date: alpha 2, beta 1" in notes and ": gamma 1" in notes


def test_pips_package_on_top_is_a_suspect(lastgood, channel, index):
    channel.add("pybase", "1=0", "2=0", module="base")
    index.add("base", "9", body="raise OSError('this one came from the index')")
    index.add("alpha", "1", "2", imports=["base"], requires=["base"])
    # Only with conda's base 1 would it fail, which its requirement rules out.
    too_old = f"if base.__version__ == '1': {RAISES}"
    index.add("alpha", "3", imports=["base"], requires=["base>=2"], body=too_old)
    index.add("alpha", "4", "5", imports=["base"], requires=["base"], body=RAISES)

    pins = {"good_pip": "alpha==1", "bad_pip": "alpha==5"}
    answer = bisect(lastgood, "pybase=1=0", "pybase=2=0", "alpha", **pins)

    assert blames(answer) == [[("alpha", "3", "4", "culprit")]]
    assert answer["causes"][0]["changes"][0]["kind"] == "pypi"


def test_one_end_may_be_pips_alone(lastgood, channel, index):
    channel.add("alpha", "1=0")
    index.add("alpha", "1", body=RAISES)
    write_export(lastgood, "good.yml", "alpha=1=0")
    lastgood.write("bad.txt", "alpha==1\n")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", "--good", "good.yml", "--bad", "bad.txt", "case.py")

    assert blames(answer)[0] == [("alpha", None, "1", "culprit")]
    assert answer["causes"][0]["changes"][0]["kind"] == "pypi"
    assert (answer["removals"], answer["pins"]) == (["alpha"], ["alpha=1=0"])


def test_a_stored_pin_names_the_installer_of_what_it_removes(lastgood, channel):
    channel.add("alpha", "1=0")
    channel.add("alpha", "2=0", body=RAISES)
    channel.add("addon", "1=0", depends=["alpha >=2"])

    answer = bisect(lastgood, "alpha=1=0", "alpha=2=0 addon=1=0", "alpha")
    lastgood("report")

    assert (blames(answer), answer["removals"]) == ([[("alpha", "1", "2", "culprit")]], ["addon"])
    assert "conda remove --force addon\n" in lastgood("show").stdout
    assert "conda remove --force addon\n" in (lastgood.folder / "reports/index.html").read_text()


def test_the_fix_is_sought_among_the_newest_builds(lastgood, channel):
    channel.add("alpha", "1=0", "2=0", body=RAISES)
    channel.add("alpha", "2=1", "3=0")
    write_export(lastgood, "broken.yml", "alpha=1=0")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", "--broken", "broken.yml", "case.py")

    assert (answer["verdict"], answer["pins"]) == ("fixed", ["alpha=2=1"])


def test_a_live_environment_is_read_activated_and_rebuilt(lastgood, channel, index):
    channel.add("pybase", "1=0", module="base")
    channel.add("alpha", "1=0")
    channel.publish("tool=1=0", {"etc/conda/activate.d/tool.sh": b"export TOOL=$CONDA_PREFIX/t"})
    index.add("alpha", "1", top="FROM_PIP = True")
    live = lastgood.folder / "live"
    for command in (
        ["micromamba", "create", "-y", "-p", live, "-c", "conda-forge", "pybase", "alpha", "tool"],
        ["uv", "pip", "install", "--python", live / "bin" / "python", "--reinstall", "alpha"],
    ):
        environ = lastgood.environ | {"MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY": "false"}
        subprocess.run(command, env=environ, check=True)
    check = "import alpha, base, os, sys\nassert alpha.FROM_PIP\n"
    lastgood.write("case.py", check + "assert os.environ['TOOL'] == sys.prefix + '/t'")

    lastgood("snapshot", "live", "-o", "live.json")

    packages = json.loads((lastgood.folder / "live.json").read_text())["packages"]
    assert [(each["kind"], each["name"], each["build"]) for each in packages] == [
        ("pypi", "alpha", "py3-none-any"),
        ("conda", "alpha", "0"),
        ("conda", "pybase", "0"),
        ("conda", "python", "h0_0"),
        ("conda", "tool", "0"),
    ]
    assert not any("source" in each for each in packages)
    lastgood("run", "--env", "live", "--env", "live.json", "case.py")


def test_open_pins_are_filled_in_as_of_their_date(lastgood, channel):
    channel.add("core", "1=0", "2=0")
    channel.add("alpha", "1=0", "1=1", depends=["core"])
    channel.add("core", "3=0")
    write_export(lastgood, "env.yml", "alpha=1", python="python=" + PYTHON.rpartition(".")[0])

    records, notes = installed(lastgood, "env.yml")

    assert records == {"alpha-1-1", "core-2-0"}
    assert "conda packages were filled in (1), as of" in notes
    # A listing that was fetched again for the solver might have been refused unnoticed.
    assert channel.requests.count(f"/conda-forge/{SUBDIR}/repodata.json") == 1


def test_pins_hold_against_requirements_and_lost_ones_are_named(lastgood, channel):
    channel.add("core", "1=0", "2=0")
    channel.add("alpha", "1=0", depends=["core >=2"])
    channel.add("beta", "1=h0_3")
    write_export(lastgood, "env.yml", "alpha=1=0 core=1=0 beta=1=gone_0 private=1=0")

    records, notes = installed(lastgood, "env.yml")

    assert records == {"alpha-1-0", "core-1-0", "beta-1-h0_3"}
    assert "beta 1=gone_0 is not on conda-forge; 1=h0_3 stands in for it" in notes
    assert "private 1=0 is not on conda-forge, and is left out" in notes


def test_a_pin_that_the_channel_lacks_is_not_blamed_as_removed(lastgood, channel):
    channel.add("alpha", "1=0")
    write_export(lastgood, "good.yml", "alpha=1=0")
    write_export(lastgood, "bad.yml", "alpha=2=private_0")
    lastgood.write("case.py", script("alpha"))

    answer = lastgood.json("bisect", *ENDS, "case.py", status=3)

    assert (answer["verdict"], answer["causes"], answer["pins"]) == ("inconclusive", [], [])
    assert [change["name"] for change in answer["untested_suspects"]] == ["alpha"]
    assert "depends on alpha" in lastgood("bisect", "--resume", status=3).stdout


def test_what_a_case_installs_does_not_reach_the_next_run(lastgood, channel):
    write_export(lastgood, "env.yml", "")
    lastgood.write("one.py", f"import os, sys\nos.mkdir(sys.prefix + '/{SITE}/x-1.dist-info')")
    lastgood.write("two.py", (lastgood.folder / "one.py").read_text() + "\n# again")

    for case in ("one.py", "two.py"):
        lastgood("run", "--env", "env.yml", case)


def test_a_misspelt_pin_is_the_users_fault(lastgood, channel):
    write_export(lastgood, "env.yml", "alpah=1")

    assert "has no alpah at all" in lastgood("shell", "env.yml", "--", "true", status=2).stderr


@pytest.mark.parametrize(
    ("refused", "status", "pin"),
    [
        (f"/{SUBDIR}/repodata", 503, "alpha=1=0"),
        ("/noarch/", 403, "alpha=1=0"),
        (f"/{SUBDIR}/repodata", 403, "alpha=1=0"),  # which micromamba passes over in silence
        (f"/ours/{SUBDIR}/repodata", 403, "ours::alpha=1=0"),
        ("/alpha-", 403, "alpha=1=0"),
        ("/alpha-", 404, "alpha=1=0"),
    ],
)
def test_trouble_with_a_channel_is_never_a_verdict(lastgood, channel, refused, status, pin):
    channel.add("alpha", "1=0")
    channel.refusals[refused] = status
    write_export(lastgood, "env.yml", pin)

    lastgood("shell", "env.yml", "--", "true", status=4)

    channel.refusals.clear()
    assert installed(lastgood, "env.yml")[0] == {"alpha-1-0"}


def test_a_package_with_another_hash_is_refused(lastgood, channel):
    channel.add("alpha", "1=0")
    channel.records["alpha-1-0.tar.bz2"]["sha256"] = "0" * 64
    write_export(lastgood, "env.yml", "alpha=1=0")

    assert "SHA256" in lastgood("shell", "env.yml", "--", "true", status=4).stderr


def test_a_mirrors_secrets_are_used_and_kept_out_of_sight(lastgood, channel):
    channel.add("alpha", "1=0", "2=0")
    channel.token = "/t/hunter3/"
    channel.refusals["/alpha-2"] = 403
    use_mirror(lastgood, channel.url.replace("//", "//me:hunter2@") + "/t/hunter3")
    write_export(lastgood, "open.yml", "alpha=1=0")
    write_export(lastgood, "refused.yml", "alpha=2=0")

    assert installed(lastgood, "open.yml")[0] == {"alpha-1-0"}
    assert "hunter" not in lastgood("shell", "refused.yml", "--", "true", status=4).stderr


def test_a_restored_environment_shares_no_file_with_the_cache(lastgood, channel, index):
    channel.add("alpha", "1=0")
    index.add("beta", "1")
    write_export(lastgood, "env.yml", "alpha=1=0", pip="beta==1")
    (lastgood.folder / "kept").mkdir()

    done = lastgood("restore", "../env.yml", ".", cwd=lastgood.folder / "kept")

    assert f"activate {lastgood.folder}/kept\n" in done.stdout
    assert lastgood.json("diff", "env.yml", "kept")["changes"] == []
    for module in ("alpha", "beta"):
        assert (lastgood.folder / "kept" / SITE / module / "__init__.py").stat().st_nlink == 1
