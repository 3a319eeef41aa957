"""Exports are installed by the real tools, and a restored folder is used."""

import json
import os
import subprocess
import sys

import pytest

PYTHON = "{}.{}.{}".format(*sys.version_info)
INSTALLED = {"alpha": "1", "beta": "1", "gamma": "1"}
LIST = (
    "import importlib.metadata as m, json;"
    "print(json.dumps({d.name: d.version for d in m.distributions()}))"
)


@pytest.fixture(autouse=True)
def machine(lastgood, index):
    """machine.json: pins that break a requirement, one by URL, and much that only it has."""
    index.add("alpha", "1", "2", requires=["beta>=2"])
    index.add("beta", "1", "2")
    index.add("gamma", "1")
    wheel = index.url.removesuffix("simple") + "files/gamma-1-py3-none-any.whl"
    packages = [
        {"name": "alpha", "version": "1"},
        {"name": "beta", "version": "1"},
        {"name": "gamma", "version": "1", "source": wheel},
        {"name": "mine", "version": "0.1", "origin": "editable", "source": "file:///src/mine"},
    ]
    layers = {
        "variables": {"XLA_FLAGS": '--a="b"\n--c'},
        "system": [{"name": "libc6", "version": "2"}],
    }
    lastgood.write(
        "machine.json", {"schema": 1, "python": {"version": PYTHON}, "packages": packages} | layers
    )


def tool(lastgood, *command):
    done = subprocess.run(
        command,
        cwd=lastgood.folder,
        env=lastgood.environ,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def installed(lastgood, folder):
    return json.loads(tool(lastgood, f"{folder}/bin/python", "-I", "-c", LIST))


@pytest.mark.parametrize(
    ("name", "installer"),
    [("requirements.txt", "pip"), ("requirements.txt", "uv"), ("pylock.toml", "uv")],
)
def test_the_real_tools_install_it(lastgood, index, name, installer):
    index.login = ("reader", "opensesame")
    url = index.url.replace("://", "://reader:opensesame@")
    lastgood.write("../home/.netrc", "machine 127.0.0.1 login reader password opensesame\n")

    done = lastgood("export", "machine.json", "-o", name, "--index-url", url)

    tool(lastgood, "uv", "venv", "--python", sys.executable, "env")
    if installer == "pip":
        pip = [sys.executable, "-m", "pip", "--python", "env", "--disable-pip-version-check"]
        tool(lastgood, *pip, "install", "--no-deps", "-r", name, "--index-url", index.url)
    else:
        tool(lastgood, "uv", "pip", "sync", "--python", "env", name)
    assert installed(lastgood, "env") == INSTALLED
    text = (lastgood.folder / name).read_text()
    assert "opensesame" not in text
    for lost in ("mine 0.1 is an editable", "variables (XLA_FLAGS)", "system packages (libc6)"):
        assert lost in done.stderr
        assert lost in text


def test_without_a_check_no_index_is_asked(lastgood, index):
    index.status = 401

    result = lastgood.json("export", "machine.json", "--no-check")

    assert result["notes"][0].startswith("mine came from a file or folder")
    lastgood.write("again.txt", result["text"])
    changes = lastgood.json("diff", "machine.json", "again.txt")["changes"]
    assert [(change["name"], change["to"]) for change in changes] == [("mine", None)]
    lastgood("export", "machine.json", "--no-check", "--as", "pylock", status=2)
    lastgood("export", "machine.json", "-o", "again.txt", status=4)
    assert (lastgood.folder / "again.txt").read_text() == result["text"]


def test_an_archive_that_uv_refuses_is_left_out(lastgood, index):
    find, page = index.find, ("text/html", b"<a href='/files/apt-0.0.0.tar.bz2'></a>")
    index.find = lambda path, accept: page if path == "/simple/apt/" else find(path, accept)
    packages = [{"name": "apt", "version": "0.0.0"}, {"name": "beta", "version": "1"}]
    lastgood.write("debian.json", {"schema": 1, "packages": packages})

    result = lastgood.json("export", "debian.json")

    assert result["notes"] == ["apt 0.0.0 has no archive that can be installed, and is left out"]
    assert "apt==" not in result["text"]


def test_conda_environments(lastgood, index, channel):
    channel.add("core", "1=0", "1=1", "2=0")
    pins = f"dependencies:\n- python={PYTHON}=h0_0\n- core=1=0\n"
    lastgood.write("plain.yml", pins)
    lastgood.write("mixed.yml", pins + "- pip=1=0\n- pip:\n  - beta==1\n")
    (lastgood.folder / "restored").mkdir()

    lastgood("export", "plain.yml", "-o", "environment.yml")
    tool(lastgood, "micromamba", "create", "-y", "-p", "./made", "-f", "environment.yml")
    lastgood("restore", "mixed.yml", "restored")
    lastgood("export", "restored", "-o", "again.yml")

    assert (lastgood.folder / "made/conda-meta/core-1-0.json").exists()
    assert installed(lastgood, "restored") == {"core": "1", "pip": "1", "beta": "1"}
    [source] = (lastgood.folder / "restored").glob("lib/*/site-packages/core/__init__.py")
    assert source.stat().st_nlink == 1
    assert lastgood.json("diff", "mixed.yml", "again.yml") == {"changes": []}
    assert "write it with --as conda" in lastgood("export", "plain.yml", status=2).stderr


def test_restore_builds_a_folder_that_owes_nothing_to_the_caches(lastgood):
    (lastgood.folder / "my env").mkdir()

    done = lastgood("restore", "machine.json", "my env")

    assert installed(lastgood, "my env") == INSTALLED
    [source] = (lastgood.folder / "my env").glob("lib/*/site-packages/beta/__init__.py")
    assert source.stat().st_nlink == 1
    steps = done.stdout.partition("To use it:\n")[2].replace(". 'my", ". './my")
    probe = "python -c \"import beta, os; print(repr(os.environ['XLA_FLAGS']))\""
    assert tool(lastgood, "bash", "-ec", steps + probe) == "'--a=\"b\"\\n--c'\n"
    assert "mine 0.1 is an editable install whose folder is not here" in done.stderr


def test_a_restored_venv_has_the_parts_of_a_trials(lastgood):
    lastgood("restore", "machine.json", "kept")
    probe = "import os, sys; print(*sorted(os.listdir(sys.prefix)))"
    trial = lastgood("shell", "machine.json", "--", "python", "-c", probe).stdout
    assert tool(lastgood, "kept/bin/python", "-c", probe) == trial


def test_a_trial_where_no_bisection_ran(lastgood):
    assert "has had none" in lastgood("export", "trial:1", status=2).stderr


def test_restore_harms_nothing(lastgood, index):
    precious = lastgood.write("full/.hidden", "keep")
    os.symlink("full", lastgood.folder / "link")
    os.symlink("nowhere", lastgood.folder / "dangling")
    (lastgood.folder / "empty").mkdir()
    before = sorted(lastgood.folder.rglob("*"))

    for folder in ("full", "link", "dangling", "machine.json", ".", "new/../full"):
        assert "is left as it is" in lastgood("restore", "machine.json", folder, status=2).stderr

    # The pins resolve, and then a wheel is not there.
    find = index.find
    broken = "/files/beta-1-py3-none-any.whl"
    index.find = lambda path, accept: None if path == broken else find(path, accept)
    for folder in ("empty", "new", "empty/in/new"):
        assert "beta" in lastgood("restore", "machine.json", folder, status=4).stderr

    assert sorted(lastgood.folder.rglob("*")) == before
    assert precious.read_text() == "keep"
