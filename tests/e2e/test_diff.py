import subprocess

import pytest

OLD = (
    "certifi==2024.2.2\nGone==1\nlibtpu==2.18.0\nnumpy==1.26.4\npillow==10.0\nsame==1.0\n"
    "tenacity==9.0\ntorchvision==0.21.0+cpu\n"
)
NEW = (
    "certifi==2025.1.31\nlibtpu==0.0.7\nnew==3\nNumPy==2.0.0\nsame==1.0.0\ntenacity==8.5\n"
    "pillow @ https://wheels.test/pillow-10.0-py3-none-any.whl\ntorchvision==0.21.0\n"
)
REPORT = """\
Accelerator stack
  ~ libtpu  2.18.0 -> 0.0.7  (downgrade)

Major version changes
  ~ numpy  1.26.4 -> 2.0.0

Downgrades
  ~ tenacity  9.0 -> 8.5

Same version, different build
  ~ pillow       10.0
      source: index -> https://wheels.test/pillow-10.0-py3-none-any.whl
  ~ torchvision  0.21.0+cpu -> 0.21.0

Python packages, the rest
  ~ certifi  2024.2.2 -> 2025.1.31
  + new      3
  - gone     1

6 changed, 1 added, 1 removed.
Declared requirements are not known for either side; add --requirements to look them up.
"""


def commit(lastgood, path, text):
    lastgood.write(path, text)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test"]
    for arguments in (["init", "--quiet"], ["add", path], ["commit", "--quiet", "-m", "change"]):
        subprocess.run(git + arguments, cwd=lastgood.folder, env=lastgood.environ, check=True)


def test_text_and_json_tell_the_same(lastgood):
    lastgood.write("old.txt", OLD)
    lastgood.write("new.txt", NEW)

    assert lastgood("diff", "old.txt", "new.txt").stdout == REPORT
    result = lastgood.json("diff", "old.txt", "new.txt")
    assert result["changes"][1:5] == [
        {"kind": "pypi", "name": "gone", "from": "1", "to": None},
        {"kind": "pypi", "name": "libtpu", "from": "2.18.0", "to": "0.0.7"},
        {"kind": "pypi", "name": "new", "from": None, "to": "3"},
        {"kind": "pypi", "name": "numpy", "from": "1.26.4", "to": "2.0.0"},
    ]
    pillow = result["changes"][5]
    assert (pillow["from_build"]["origin"], pillow["to_build"]["origin"]) == ("index", "url")
    assert [(each["why"], each["name"]) for each in result["notable"]] == [
        ("accelerator", "libtpu"),
        ("major", "numpy"),
        ("downgrade", "tenacity"),
        ("build", "pillow"),
        ("build", "torchvision"),
    ]
    assert result["requirements_unknown"] == ["from", "to"]
    assert not (lastgood.folder / ".lastgood").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_no_change(lastgood, encoding):
    lastgood.write("clean.txt", NEW)
    windows = NEW.replace("\n", "\r\n").encode(encoding)
    lastgood.write("windows.txt", windows)

    assert lastgood("diff", "clean.txt", "windows.txt").stdout == "No differences.\n"


def test_condas_names_meet_those_of_the_index(lastgood):
    lastgood.write("pip.txt", "torch==2.0.1\ntzdata==2023.4\n")
    conda = ["pytorch=2.1.0=0", "python-tzdata=2023.4=0", "tzdata=2023d=0"]
    lastgood.write("conda.yml", f"dependencies: {conda}")

    changes = lastgood.json("diff", "pip.txt", "conda.yml")["changes"]

    assert [(c["name"], c["from"], c["to"]) for c in changes] == [("pytorch", "2.0.1", "2.1.0")]


def test_what_is_unpinned_is_neither_removed_nor_known_to_be_the_same(lastgood):
    lastgood.write("old.txt", "a==1\nb==2\nc>=1\n")
    lastgood.write("new.txt", "a==1\nb>=3\nc>=1\n")

    assert lastgood.json("diff", "old.txt", "new.txt") == {
        "changes": [],
        "unpinned": [{"kind": "pypi", "name": "b", "from": "2", "to": ">=3"}],
    }
    assert "? b  2 -> >=3" in lastgood("diff", "old.txt", "new.txt").stdout
    assert (
        lastgood("diff", "new.txt", "new.txt").stdout
        == "No differences in what both sides record.\n"
    )


def test_a_layer_that_one_side_lacks_is_unknown(lastgood):
    packages = [{"name": "a", "version": "1"}]
    lastgood.write(
        "manifests/may.json", {"schema": 1, "packages": packages, "variables": {"XLA_FLAGS": ""}}
    )

    result = lastgood.json("diff", "may", "/dev/stdin", input="a==1\n")

    assert result == {"changes": [], "not_compared": ["variable"]}


def test_a_package_that_conda_holds_is_not_added(lastgood):
    conda = [{"kind": "conda", "name": name, "version": "1"} for name in ("a", "b", "zlib")]
    lastgood.write("conda.json", {"schema": 1, "packages": conda})
    lastgood.write("pins.txt", "a==1\nb==1.1\n")

    report = lastgood("diff", "conda.json", "pins.txt").stdout

    assert "  ~ b  1 -> 1.1  (was from conda)\n\n1 changed, 0 added, 0 removed." in report
    assert "Not compared, as pins.txt does not record them: conda packages." in report


def test_broken_requirements(lastgood, index):
    index.add("app", "1", requires=["core<2", "old>=5", "lost", "gui; extra == 'gui'"])
    index.add("core", "1", "2")
    index.add("old", "1")
    lastgood.write("before.txt", "app==1\ncore==1\nold==1\nprivate==1+own\n")
    lastgood.write("after.txt", "app==1\ncore==2\nold==1\n")
    subprocess.run(
        ["uv", "venv", "-q", "live"], cwd=lastgood.folder, env=lastgood.environ, check=True
    )
    install = ["uv", "pip", "sync", "-q", "--python", "live", "after.txt"]
    subprocess.run(install, cwd=lastgood.folder, env=lastgood.environ, check=True)

    asked = lastgood("diff", "--requirements", "before.txt", "after.txt").stdout
    index.status = 503
    live = lastgood.json("diff", "before.txt", "live")

    assert "in after.txt\n  ! app 1 requires core<2, but has 2\n\n" in asked
    assert "in both\n  ! app 1 requires old>=5, but has 1\n\n" in asked
    assert "not known for 1 package of before.txt.\n" in asked
    broken = [(each["in"], each["requires"], each["found"]) for each in live["broken_requirements"]]
    assert broken == [("to", "core", "2"), ("to", "old", "1"), ("to", "lost", None)]
    assert live["requirements_unknown"] == ["from"]


def test_a_manifest_cannot_steer_the_terminal(lastgood):
    for name, cpu in (("a.json", "plain"), ("b.json", "\x1b[2J")):
        lastgood.write(name, {"schema": 1, "packages": [], "host": {"cpu": cpu}})

    report = lastgood("diff", "a.json", "b.json").stdout

    assert "[2J" in report
    assert "\x1b" not in report


def test_revisions(lastgood):
    commit(lastgood, "env/pins.txt", OLD)
    commit(lastgood, "env/pins.txt", NEW)
    inside = lastgood.folder / "env"

    assert lastgood("diff", "HEAD~1:env/pins.txt", "HEAD:env/pins.txt").stdout == REPORT
    assert lastgood("diff", "HEAD^:./pins.txt", "pins.txt", cwd=inside).stdout == REPORT
    assert "no revision 'v9'" in lastgood("diff", "v9:env/pins.txt", "x", status=2).stderr
    assert "no file 'pins.txt'" in lastgood("diff", "HEAD:pins.txt", "x", status=2).stderr


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("a==1\nb=>2\n", "bad:2: 'b=>2' is not a requirement"),
        ('{"schema": 1, "packages": [{"name": "a"}]}', "bad:1: packages[0].version must be"),
        (b"PK\x03\x04\x00\x00", "bad: this is binary data"),
    ],
)
def test_a_bad_file_gives_one_message(lastgood, content, complaint):
    lastgood.write("good", OLD)
    lastgood.write("bad", content)

    result = lastgood("diff", "good", "bad", status=2)

    assert result.stdout == ""
    [message] = result.stderr.splitlines()
    assert complaint in message
