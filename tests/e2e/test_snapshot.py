import hashlib
import json
import os
import platform
import subprocess
import sys

import pytest


def tool(lastgood, *command):
    subprocess.run(command, cwd=lastgood.folder, env=lastgood.environ, check=True)


def make_venv(lastgood, name, *requirements, options=()):
    tool(lastgood, "uv", "venv", "--quiet", "--python", sys.executable, *options, name)
    if requirements:
        tool(lastgood, "uv", "pip", "install", "--quiet", "--python", name, *requirements)
    return lastgood.folder / name


def versions(manifest):
    return {package["name"]: package["version"] for package in manifest["packages"]}


def test_a_venv_is_recorded_and_reads_back_the_same(lastgood, index):
    index.add("leaf", "1.0")
    index.add("Big_Tree", "2.0rc1", requires=["leaf"])
    make_venv(lastgood, "env", "big-tree==2.0rc1")

    assert lastgood("snapshot", "env", "-o", "out/env.json", "--description", "naïve").stdout == ""

    text = (lastgood.folder / "out/env.json").read_text()
    manifest = json.loads(text)
    assert versions(manifest) == {"big-tree": "2.0rc1", "leaf": "1.0"}
    assert manifest["python"] == {"implementation": "cpython", "version": platform.python_version()}
    assert manifest["description"] == "naïve"
    assert manifest["host"]["kernel"] == platform.release()
    assert lastgood("snapshot", "out/env.json").stdout == text
    assert lastgood.json("diff", "out/env.json", "env/bin/python") == {"changes": []}


def test_the_active_environment_and_its_variables(lastgood, index):
    index.add("leaf", "1.0")
    active = make_venv(lastgood, "env", "leaf")
    variables = {"VIRTUAL_ENV": str(active), "XLA_FLAGS": "--a", "TPU_TOKEN": "hunter2"}

    result = lastgood("snapshot", env=variables)

    assert versions(json.loads(result.stdout)) == {"leaf": "1.0"}
    assert json.loads(result.stdout)["variables"] == {"XLA_FLAGS": "--a"}
    assert "hunter2" not in result.stdout + result.stderr


def test_system_site_packages_are_what_python_sees(lastgood):
    venv = make_venv(lastgood, "env", options=["--system-site-packages"])
    count = "import importlib.metadata as m; print(len({d.name for d in m.distributions()}))"
    seen = subprocess.check_output([venv / "bin/python", "-c", count], env=lastgood.environ)

    assert len(lastgood.json("snapshot", "env")["packages"]) == int(seen)


def test_a_venv_whose_interpreter_is_gone(lastgood, index):
    index.add("leaf", "1.0")
    python = make_venv(lastgood, "env", "leaf") / "bin/python"
    python.unlink()
    python.symlink_to("gone")

    assert versions(lastgood.json("snapshot", "env")) == {"leaf": "1.0"}


def test_pip_and_uv_install_the_same_build(lastgood, index):
    index.add("leaf", "1.0", entry_points="[console_scripts]\nleaf = leaf:work\n")
    make_venv(lastgood, "by-uv", "leaf")
    make_venv(lastgood, "by-pip")
    pip = [sys.executable, "-m", "pip", "--python", "by-pip", "--disable-pip-version-check"]
    tool(lastgood, *pip, "install", "--quiet", "--index-url", index.url, "leaf")

    [by_uv] = lastgood.json("snapshot", "by-uv")["packages"]
    assert by_uv["hash"].startswith("files:")
    assert lastgood.json("snapshot", "by-pip")["packages"] == [by_uv]


def test_the_hash_of_a_build_stays_what_stored_manifests_have(lastgood):
    info = next(make_venv(lastgood, "env").glob("lib/*/site-packages")) / "leaf-1.dist-info"
    rows = [
        "leaf/b.py,sha256=zz,1",
        '"leaf/a,b.py",sha256=Bb=,2',
        "leaf.libs/c.so,sha256=_c,3\r",
        "leaf/no-digest.py,,",
        "leaf/__pycache__/b.pyc,sha256=no,4",
        "leaf-1.dist-info/METADATA,sha256=no,5",
        "../../../bin/leaf,sha256=no,6",
        "/etc/leaf,sha256=no,7",
    ]
    lastgood.write(info / "METADATA", "Name: leaf\nVersion: 1\n")
    lastgood.write(info / "RECORD", "\n".join(rows))

    [package] = lastgood.json("snapshot", "env")["packages"]
    assert package["hash"] == "files:" + hashlib.sha256(b"Bb_czz").hexdigest()[:16]


def test_another_build_of_one_version_is_seen(lastgood, index):
    index.add("leaf", "1.0")
    make_venv(lastgood, "plain", "leaf")
    index.add("leaf", "1.0", top="DEVICE = 'tpu'")
    make_venv(lastgood, "special", "leaf", "--no-cache")

    [change] = lastgood.json("diff", "special", "plain")["changes"]
    assert change["from"] == change["to"] == "1.0"
    assert change["from_build"]["hash"] != change["to_build"]["hash"]
    assert "Same version, different build" in lastgood("diff", "special", "plain").stdout


def test_a_date_is_the_end_of_that_day(lastgood, index):
    index.add("leaf", "1.0", "2.0", "3.0")

    assert versions(lastgood.json("snapshot", "2021-01-05", "--with", "leaf")) == {"leaf": "2.0"}


@pytest.mark.parametrize(
    ("options", "version"), [([], "2"), (["--python", "3.6"], "1")], ids=["on-path", "chosen"]
)
def test_markers_are_judged_for_the_python_in_use(lastgood, options, version):
    lastgood.write("pins", "a==1; python_version < '3.7'\na==2; python_version >= '3.7'\n")

    result = lastgood("snapshot", "pins", *options)

    assert versions(json.loads(result.stdout)) == {"a": version}
    assert json.loads(result.stdout)["partial"]
    assert "left out a" in result.stderr


def test_an_executable_freeze_file_is_read_and_not_run(lastgood):
    lastgood.write("pins", "a==1\n").chmod(0o755)

    assert versions(lastgood.json("snapshot", "pins")) == {"a": "1"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["nowhere"], "no environment 'nowhere'"),
        (["."], "has no bin/python"),
        (["/bin/true"], "not a working Python"),
        ([os.devnull], "lists no packages"),
        (["2021-02-30", "--with", "a"], "not a day"),
        (["2021-02-03"], "--with"),
        (["--python", "new"], "not a version of Python"),
        (["a", "b"], "at most one"),
    ],
)
def test_bad_input_leaves_the_output_alone(lastgood, arguments, complaint):
    kept = lastgood.write("kept.json", "precious")

    assert complaint in lastgood("snapshot", "-o", kept, *arguments, status=2).stderr
    assert kept.read_text() == "precious"
