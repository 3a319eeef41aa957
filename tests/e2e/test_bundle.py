"""Making bundles, and replaying them on what stands for another machine."""

import hashlib
import json
import os
import tarfile
from datetime import date

import pytest
from bisecting import ENDS, RAISES, alpha_breaks_in_4, script, write_ends
from conda_channel import PYTHON
from real_wheels import publish_real
from source_release import SourceRelease

BUNDLE = "bisection-1.tar.gz"
REPRODUCED = ["pass", "known_failure"]
TOKEN = "hf_" + "a1" * 17


def members(path):
    with tarfile.open(path) as archive:
        return {m.name.removeprefix("bundle/"): archive.extractfile(m).read() for m in archive}


def replay_elsewhere(lastgood, *arguments, status=0):
    """The judgements of `run` in another folder, with empty caches."""
    other = lastgood.folder.parent / "another machine"
    other.mkdir(exist_ok=True)
    caches = {"LASTGOOD_CACHE": str(other / "cache"), "UV_CACHE_DIR": str(other / "uv")}
    bundle = lastgood.folder / BUNDLE
    answer = lastgood.json("run", bundle, *arguments, cwd=other, env=caches, status=status)
    assert [path for path in (other / "cache/bundles").iterdir() if path.is_dir()] == []
    return [result["judgement"] for result in answer["results"]]


def test_a_case_with_its_wheels_replays_without_an_index(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    reads_data = "import pathlib\nassert (pathlib.Path(__file__).parent / 'größe.txt').exists()\n"
    fields = {"target": "./own", "requirements": ["alpha", "beta"]}
    lastgood.write_case("layout", reads_data + script("alpha"), script("beta"), **fields)
    lastgood.write("cases/layout/größe.txt", "1")
    lastgood.write("cases/layout/.env", "private")
    lastgood.write("cases/layout/own/target.json", {"schema": 1, "title": "Own"})
    result = lastgood.json("bisect", *ENDS, "layout")

    summary = lastgood.json("bundle", "--wheels", env={"LANG": "C"})
    assert lastgood.json("run", BUNDLE, "--env", "2022-01-01", status=1)["counts"]["new_failure"]
    index.status = 503

    assert replay_elsewhere(lastgood) == REPRODUCED
    files = members(lastgood.folder / BUNDLE)
    assert sorted(files) == sorted(["contents.json", *summary["files"]])
    assert summary["sha256"] == hashlib.sha256((lastgood.folder / BUNDLE).read_bytes()).hexdigest()
    assert json.loads(files["result.json"]) == result
    assert {"manifests/good.json", "manifests/bad.json", "case/working.py"} < set(files)
    assert "case/.env" not in files
    assert sum(name.startswith("logs/") for name in files) == result["runs"]
    assert any(b"KeyError: 'layout'" in files[name] for name in files if name.startswith("logs/"))
    wheel = "alpha-4-py3-none-any.whl"
    assert files[f"wheels/{wheel}"] == index.find(f"/files/{wheel}", "")[1]


def test_the_same_bytes_twice(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    lastgood("bisect", *ENDS, "case.py")
    lastgood("bundle", "--wheels")
    os.utime(lastgood.folder / "case.py", (1, 1))
    (lastgood.folder / "case.py").chmod(0o600)
    moved = lastgood.folder.rename(lastgood.folder.with_name("moved"))

    other = {"TZ": "Asia/Tokyo", "LASTGOOD_CACHE": str(moved / "cache")}
    lastgood("bundle", "--wheels", "-o", "again.tar.gz", cwd=moved, env=other, umask=0o077)

    first = (moved / BUNDLE).read_bytes()
    assert first == (moved / "again.tar.gz").read_bytes()
    assert first[4:8] == bytes(4), "gzip's time"


def test_a_command_takes_its_scripts_and_modules_but_no_data_unasked(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    lastgood.write("go.sh", '#!/bin/sh\npython -m tool.train "$@"\n').chmod(0o755)
    lastgood.write("tool/train.py", "import sys\nimport helper\nopen(sys.argv[1])\n")
    lastgood.write("helper.py", "import alpha\nopen('vocabulary.txt')\nalpha.work(1)\n")
    for name in ("data.csv", "vocabulary.txt", "unrelated.py", "tool/weights.bin"):
        lastgood.write(name, "1")
    lastgood("bisect", *ENDS, "--", "./go.sh", lastgood.folder / "data.csv")

    summary = lastgood.json("bundle")

    own = [name for name in summary["files"] if name.startswith("case/")]
    assert own == ["case/go.sh", "case/helper.py", "case/tool/train.py"]
    assert [note.split()[0] for note in summary["notes"]] == ["data.csv", "vocabulary.txt"]
    assert replay_elsewhere(lastgood, status=1) == ["new_failure", "new_failure"]

    text = lastgood("bundle", "--include", "data.csv", "--include", "vocabulary.txt")
    (lastgood.folder / "data.csv").unlink()
    assert "case/data.csv" in text.stdout
    assert "not in the bundle" not in text.stderr
    assert replay_elsewhere(lastgood) == REPRODUCED
    assert replay_elsewhere(lastgood, "--env", lastgood.folder / "good.txt") == ["pass"]
    assert "which '../cache' is not" in lastgood("bundle", "--include", "../cache", status=2).stderr


def test_each_cause_is_replayed_even_from_a_url(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body=RAISES)
    index.add("beta", "1")
    index.add("beta", "2", body="x += 1")
    index.add("gamma", "1")
    gamma = f"gamma@{index.url.removesuffix('simple')}files/gamma-1-py3-none-any.whl"
    write_ends(lastgood, f"alpha==1 beta==1 {gamma}", f"alpha==2 beta==2 {gamma}")
    lastgood.write("../outside/case.py", "import beside\n")
    lastgood.write("../outside/beside.py", script("gamma", "alpha", "beta"))
    lastgood("bisect", *ENDS, "../outside/case.py")

    lastgood("bundle", "--wheels")
    index.status = 503

    assert replay_elsewhere(lastgood) == REPRODUCED * 2


def test_a_source_archive_becomes_a_wheel(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    index.publish(SourceRelease("gamma", "1"))
    gamma = f"gamma@{index.url.removesuffix('simple')}files/gamma-1.tar.gz"
    write_ends(lastgood, f"alpha==3 {gamma}", f"alpha==4 {gamma}")
    lastgood.write("case.py", script("gamma", "alpha"))
    lastgood("bisect", *ENDS, "case.py")

    summary = lastgood.json("bundle", "--wheels")
    index.status = 503

    assert summary["files"][-1].endswith("gamma-1-py3-none-any.whl")
    assert replay_elsewhere(lastgood) == REPRODUCED


@pytest.mark.parametrize(
    "ends", [("--bad", "bad.txt"), ("--broken", "bad.txt")], ids=["earlier date", "fix"]
)
def test_an_end_that_the_search_found(lastgood, index, ends):
    index.add("alpha", "1", uploaded=date(2020, 1, 1))
    index.add("alpha", "2", body=RAISES)
    index.add("alpha", "3")
    lastgood.write("bad.txt", "alpha==2")
    lastgood.write("case.py", script("alpha"))
    lastgood("bisect", *ends, "case.py")

    lastgood("bundle")

    [good] = json.loads(members(lastgood.folder / BUNDLE)["manifests/good.json"])["packages"]
    assert good["version"] == ("1" if "--bad" in ends else "3")
    assert replay_elsewhere(lastgood) == REPRODUCED


def test_a_notebook_in_conda_environments(lastgood, index, channel):
    channel.add("alpha", "1=0")
    channel.add("alpha", "1=1", body=RAISES)
    index.add("beta", "1")
    for name, build in (("good.txt", 0), ("bad.txt", 1)):
        pins = f"- python={PYTHON}=h0_0\n- alpha=1={build}\n- pip:\n  - beta==1\n"
        lastgood.write(name, f"dependencies:\n{pins}")
    cell = {"cell_type": "code", "source": "import helper", "metadata": {}}
    lastgood.write("case.ipynb", {"nbformat": 4, "metadata": {}, "cells": [cell]})
    lastgood.write("helper.py", script("beta", "alpha"))
    lastgood("bisect", *ENDS, "case.ipynb")

    [note] = lastgood.json("bundle", "--wheels")["notes"]
    index.status = 503

    assert note.startswith("conda packages are not in the bundle")
    assert b'"alpha 1=0 -> 1=1"' in members(lastgood.folder / BUNDLE)["replay.json"]
    assert replay_elsewhere(lastgood) == REPRODUCED


def test_wheels_are_bundled_without_the_python_that_they_are_for(lastgood, index, channel):
    absent = PYTHON.rpartition(".")[0] + ".99"
    channel.add_python(absent)
    index.add("alpha", "1")
    index.add("alpha", "2", body=RAISES)
    for name, version in (("good.txt", 1), ("bad.txt", 2)):
        lastgood.write(
            name, f"dependencies:\n- python={absent}=h0_0\n- pip:\n  - alpha=={version}\n"
        )
    lastgood.write("case.py", script("alpha"))
    lastgood("bisect", *ENDS, "case.py")

    assert "2 wheels" in lastgood("bundle", "--wheels", env={"UV_PYTHON_DOWNLOADS": "never"}).stdout
    assert not (lastgood.cache / "pythons").exists()


def test_another_failure_is_no_reproduction(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    catch = (
        "try:\n    alpha.work(1)\nexcept KeyError:\n    open('../project/good' + '.txt')\n    raise"
    )
    lastgood.write("case.py", f"import alpha\n{catch}\n")
    lastgood("bisect", *ENDS, "case.py")
    lastgood("bundle")

    assert replay_elsewhere(lastgood, status=1) == ["pass", "new_failure"]


def test_without_a_cause_the_ends_are_replayed(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    lastgood("bisect", *ENDS, "--max-runs", "2", "case.py", status=3)
    lastgood("bundle")

    assert replay_elsewhere(lastgood) == REPRODUCED


@pytest.mark.parametrize(
    ("limit", "status"), [((), 0), (("--max-runs", "6"), 3)], ids=["a cause", "the ends"]
)
def test_a_slowdown_is_timed_and_said_to_be_unjudged(lastgood, index, limit, status):
    index.add("alpha", "1", "2")
    index.add("alpha", "3", "4", body="x *= 3")
    write_ends(lastgood, "alpha==1", "alpha==4")
    lastgood.write("case.py", "import alpha\nprint('lastgood-metric:', alpha.work(1))")
    lastgood("bisect", *ENDS, "--slower", "2", *limit, "case.py", status=status)

    assert "does not compare its output" in lastgood("bundle").stderr

    fast, slow = lastgood.json("run", BUNDLE)["results"]
    assert fast["detail"] is None
    assert "not judged" in slow["detail"] and "3.0 times as long" in slow["detail"]
    assert "not judged" in lastgood("run", BUNDLE, "--env", "bad.txt").stdout


def test_the_slow_side_may_run_out_of_time(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="x *= 3")
    write_ends(lastgood, "alpha==1", "alpha==2")
    hangs = "if os.getenv('CROWDED') and alpha.work(1) > 1: time.sleep(600)\n"
    reports = "print('lastgood-metric:', alpha.work(1))"
    lastgood.write("case.py", "import alpha, os, time\n" + hangs + reports)
    lastgood("bisect", *ENDS, "--slower", "2", "case.py")
    lastgood("bundle")
    answer = lastgood.json("run", BUNDLE, "--timeout", 5, env={"CROWDED": "1"})
    assert [result["judgement"] for result in answer["results"]] == ["pass", "known_failure"]


def test_a_notebook_with_installs_and_magics(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    index.add("gamma", "1")
    sources = [
        "%pip install -q gamma",
        "%%writefile made.py\nimport gamma",
        "import made\n%run steps/prepare.py --fast",
        "%%bash\ntrue\nsteps/check.sh",
        "!python steps/train.py",
    ]
    cells = [{"cell_type": "code", "source": text, "metadata": {}} for text in sources]
    lastgood.write("case.ipynb", {"nbformat": 4, "metadata": {}, "cells": cells})
    lastgood.write("steps/check.sh", "#!/bin/sh\n").chmod(0o755)
    lastgood.write("steps/prepare.py", "import beta")
    lastgood.write("steps/train.py", script("alpha"))
    lastgood("bisect", *ENDS, "case.ipynb")

    summary = lastgood.json("bundle", "--wheels")

    assert replay_elsewhere(lastgood, "--env", lastgood.folder / "good.txt") == ["pass"]
    index.status = 503
    assert summary["notes"] == []
    assert replay_elsewhere(lastgood) == REPRODUCED


def test_no_credential_gets_in(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    index.login = ("reader", "opensesame")
    url = index.url.replace("://", "://reader:opensesame@")
    secret = {"WANDB_API_KEY": "0ddba11cafe"}
    leaks = "import os, sys\nprint(os.environ['WANDB_API_KEY'], sys.argv, 'hf_' + 'a1' * 17)\n"
    lastgood.write("case.py", leaks + script("alpha"))
    command = ["python", "case.py", url, "--token", "s3cr3tvalue"]
    lastgood("bisect", *ENDS, "--index-url", url, "--", *command, env=secret)

    done = lastgood("bundle", "--wheels", "--index-url", url, env=secret)

    everything = b"".join(members(lastgood.folder / BUNDLE).values()).decode(errors="replace")
    assert "*** ['case.py'" in everything
    for word in ("opensesame", "0ddba11cafe", TOKEN, "s3cr3tvalue"):
        assert word not in everything
    assert "a credential was taken out of the command" in done.stderr

    lastgood.write("config.yaml", f"steps: 1\ntoken: {TOKEN}\n".encode("utf-16"))
    refusal = lastgood("bundle", "--include", "config.yaml", "-o", "x.tar.gz", status=2).stderr
    assert "config.yaml:2 seems to hold a credential" in refusal
    assert TOKEN not in refusal
    assert not (lastgood.folder / "x.tar.gz").exists()


def test_what_cannot_be_bundled(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    assert "no results yet" in lastgood("bundle", status=2).stderr
    lastgood("bisect", *ENDS, "case.py")
    lastgood("bisect", "start", *ENDS)

    assert "bisection:2 has not finished" in lastgood("bundle", status=2).stderr
    lastgood.write("case.py", "pass")
    assert "was changed or removed since" in lastgood("bundle", "bisection:1", status=2).stderr
    assert not list(lastgood.folder.glob("*.tar.gz"))


def test_what_the_runs_read_is_taken_or_named(lastgood, index, tmp_path):
    alpha_breaks_in_4(lastgood, index)
    cells = [
        "import importlib, sys; sys.path += ['lib', '../common']",
        "import far; importlib.import_module('hel' + 'per').go()",
    ]
    notebook = [{"cell_type": "code", "source": cell, "metadata": {}} for cell in cells]
    lastgood.write("book.ipynb", {"nbformat": 4, "metadata": {}, "cells": notebook})
    lastgood.write(
        "lib/helper.py",
        "import alpha\nopen('ro' + 'ws').read()\n"
        "open('ma' + 'de', 'w').close(); open('ma' + 'de').read()\ndef go(): alpha.work(1)",
    )
    lastgood.write("lib/unused.py", "")
    lastgood.write("rows", "1")
    lastgood.write("../common/far.py", "")
    lastgood("bisect", *ENDS, "book.ipynb")

    made = lastgood.json("bundle")

    assert [name for name in made["files"] if name.startswith("case/")] == [
        "case/book.ipynb",
        "case/lib/helper.py",
    ]
    assert [note.split()[0] for note in made["notes"]] == [f"{tmp_path}/common/far.py", "rows"]
    assert all("the runs read it" in note for note in made["notes"])


def test_a_suite_is_replayed_by_the_test_that_shows_the_cause(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    pins = publish_real(index, "pytest")
    write_ends(lastgood, f"alpha==3 {pins}", f"alpha==4 {pins}")
    lastgood.write("conftest.py", "import alpha, pytest\nwork = pytest.fixture(lambda: alpha.work)")
    lastgood.write("tests/test_a.py", "def test_red(): assert False\ndef test_it(work): work(1)")
    lastgood("bisect", *ENDS, "--", "pytest")

    assert lastgood.json("bundle")["notes"] == []
    assert replay_elsewhere(lastgood) == REPRODUCED
