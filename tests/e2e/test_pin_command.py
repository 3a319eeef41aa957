"""`lastgood pin` writes the pin into a user's file, and changes nothing else."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import tomllib
from bisecting import ENDS, alpha_breaks_in_4
from conftest import LoopbackIndex, new_lastgood, serve

WHY = "# lastgood: alpha 4 breaks case.py (KeyError: 'layout')"
PYTHON = "{}.{}".format(*sys.version_info)
PROJECT = f'[project]\nname = "mine"\nversion = "1"\nrequires-python = ">={PYTHON}"\n'


@pytest.fixture(scope="module")
def bisected(tmp_path_factory):
    index = LoopbackIndex()
    with serve(index) as index.url:
        lastgood = new_lastgood(tmp_path_factory.mktemp("pin"), index)
        alpha_breaks_in_4(lastgood, index)
        index.add("gamma", "1", requires=["alpha"])
        index.add("delta", "1", requires=["alpha>=5"])
        index.add("omega", "1", requires=["alpha>=5 ; python_version > '3.90'"])
        assert "`lastgood pin bisection:1 FILE`" in lastgood("bisect", *ENDS, "case.py").stdout
        yield lastgood, lastgood.json("show")


@pytest.fixture
def project(bisected):
    """A folder whose bisection pins alpha==3, unless a test calls `answer`."""
    lastgood, found = bisected

    def answer(**fields):
        with closing(sqlite3.connect(lastgood.folder / ".lastgood/results.db")) as store, store:
            store.execute("UPDATE bisections SET result = ?", [json.dumps(found | fields)])

    answer()
    (lastgood.folder / "pyproject.toml").unlink(missing_ok=True)
    lastgood.answer = answer
    return lastgood


def check_edit(project, name, before, after):
    path = project.write(name, before)
    assert project.json("pin", name)["changed"]
    assert path.read_bytes().decode() == after.replace("WHY", WHY)
    assert not project.json("pin", name)["changed"]


def uv(project, *arguments, folder=""):
    options = {"cwd": project.folder / folder, "env": project.environ, "check": True}
    subprocess.run(["uv", "--quiet", *arguments], **options)


EDITS = {
    "kept": (
        "r.txt",
        "# top\n Alpha[x, y] (>=2,<9) ; os_name == 'posix'  # the model\nalpha-beta\n-e .\n",
        "# top\n WHY\n Alpha[x, y]==3 ; os_name == 'posix'  # the model\nalpha-beta\n-e .\n",
    ),
    "transitive": ("r.txt", "gamma", "gamma\nWHY\nalpha==3"),
    "twice": (
        "r.txt",
        "alpha<2; python_version<'3'\nALPHA\nalpha \\\n  >=2\n# alpha\n",
        "alpha<2; python_version<'3'\nWHY\nALPHA==3\nWHY\nalpha==3\n# alpha\n",
    ),
    "earlier pin": ("r.txt", "# lastgood: alpha 9 breaks\nalpha==8\n", "WHY\nalpha==3\n"),
    "groups": (
        "pyproject.toml",
        """[project]
keywords = ["alpha"]  # it's "alpha"
dependencies = [
  "alpha[x]>=2 ; os_name == \\"posix\\"",  # the model
]
[dependency-groups]
dev = ['beta', 'Alpha', {include-group = "alpha"}]
""",
        """[project]
keywords = ["alpha"]  # it's "alpha"
dependencies = [
  WHY
  "alpha[x]==3 ; os_name == \\"posix\\"",  # the model
]
[dependency-groups]
WHY
dev = ['beta', 'Alpha==3', {include-group = "alpha"}]
""",
    ),
    "long list": (
        "pyproject.toml",
        '[project]\ndependencies = [\n  "gamma", # ]\n]\nkeywords = [\n]\n',
        '[project]\ndependencies = [\n  "gamma", # ]\n  WHY\n  "alpha==3",\n]\nkeywords = [\n]\n',
    ),
    "short list": (
        "pyproject.toml",
        'project.dependencies = ["gamma"]\n',
        'WHY\nproject.dependencies = ["alpha==3", "gamma"]\n',
    ),
    "no list": (
        "pyproject.toml",
        "[project]\nname = 'x'\n",
        "[project]\ndependencies = [\n    WHY\n    \"alpha==3\",\n]\nname = 'x'\n",
    ),
    "pip list": (
        "environment.yml",
        "name: é\ndependencies:\n- pip:\n  - 'alpha>=2' # the model\n- numpy\n",
        "name: é\ndependencies:\n- pip:\n  WHY\n  - 'alpha==3' # the model\n- numpy\n",
    ),
    "no pip list": (
        "environment.yml",
        "dependencies:\n  - numpy\nprefix: /x\n",
        "dependencies:\n  - numpy\n  - pip\n  - pip:\n      WHY\n      - alpha==3\nprefix: /x\n",
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_only_the_pin_changes(project, edit):
    check_edit(project, *EDITS[edit])


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [("\ufeff", "utf-8", "\r\n"), ("\ufeff", "utf-16-be", "\r\n"), ("", "latin-1", "\r")],
)
def test_the_bytes_the_mode_and_a_link_are_kept(project, mark, encoding, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    real = project.write(f"{encoding}/real.txt", saved("alpha>=5\n# café\n"))
    real.chmod(0o666)
    link = real.with_name("link.txt")
    link.symlink_to("real.txt")

    shown = project("pin", "--dry-run", "bisection:1", link)
    assert f"-alpha>=5\n+{WHY}\n+alpha==3\n" in shown.stdout
    assert "link.txt:1: this asked for alpha>=5" in shown.stderr
    assert real.read_bytes() == saved("alpha>=5\n# café\n")

    project("pin", link)
    assert real.read_bytes() == saved(f"{WHY}\nalpha==3\n# café\n")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o666


@pytest.mark.parametrize("asked", ["alpha", "beta"])
def test_a_hashed_file_still_installs(project, asked):
    project.write(f"{asked}/r.in", asked)
    uv(project, "pip", "compile", "--generate-hashes", "r.in", "-o", "r.txt", folder=asked)

    assert "generated" in project.json("pin", f"{asked}/r.txt")["notes"][0]

    uv(project, "pip", "install", "--require-hashes", "-r", "r.txt", "--target", "t", folder=asked)
    assert (project.folder / asked / "t/alpha-3.dist-info").exists()
    assert not project.json("pin", f"{asked}/r.txt")["changed"]


@pytest.mark.parametrize(
    ("asked", "dependencies", "constraints"),
    [
        ("alpha", ["alpha==3"], None),
        ("gamma", ["gamma"], ["alpha==3"]),
        ("omega", ["omega"], [f"alpha==3 ; python_version == '{PYTHON}'"]),
        ("delta", None, None),
    ],
)
def test_uv_locks_the_pin_or_nothing_changes(project, asked, dependencies, constraints):
    extra = "[dependency-groups]\ndev = ['gamma']\n[tool.uv.sources]\n"
    path = project.write(
        f"uv-{asked}/pyproject.toml", f"{PROJECT}dependencies = ['{asked}']\n{extra}"
    )
    lock = path.with_name("uv.lock")
    uv(project, "lock", folder=path.parent)
    before = path.read_text(), lock.read_text()

    done = project("pin", path, status=0 if dependencies else 2)

    if not dependencies:
        assert "left as they were" in done.stderr and "delta" in done.stderr
        assert (path.read_text(), lock.read_text()) == before
        return
    written = tomllib.loads(path.read_text())
    assert written["project"]["dependencies"] == dependencies
    assert written["tool"]["uv"].get("constraint-dependencies") == constraints
    assert 'name = "alpha"\nversion = "3"' in lock.read_text()
    uv(project, "lock", "--check", folder=path.parent)
    assert not project.json("pin", path)["changed"]
    assert not path.with_name(".venv").exists()


def test_a_removal_a_python_and_a_variable(project):
    project.answer(pins=["python==3.9.1", "alpha==3", "MODE=old"], removals=["beta"])
    gone = "# lastgood: beta goes with the pin of alpha"

    check_edit(project, "r.txt", "beta \\\n  >1\n", f"{gone}\n# beta \\\n  # >1\nWHY\nalpha==3\n")
    assert project.json("pin", "r.txt")["by_hand"]["pins"] == ["python==3.9.1", "MODE=old"]
    check_edit(
        project,
        "pyproject.toml",
        '[project]\ndependencies = ["beta", "alpha"]\n',
        f'[project]\nWHY\n{gone}\ndependencies = ["alpha==3"]\n',
    )
    assert project.json("pin", "constraints.txt")["by_hand"]["removals"] == ["beta"]
    assert (project.folder / "constraints.txt").read_text() == f"{WHY}\nalpha==3\n"

    project.answer(pins=["MODE=old"])
    assert "export MODE=old" in project("pin", "r.txt", status=2).stderr


def test_conda_pins(project):
    project.answer(pins=["python==3.9.1", "lib=3=h0_0", "mkl=1=0"], removals=["beta"])
    why = "# lastgood: {} goes with the pin of alpha".format
    check_edit(
        project,
        "environment.yml",
        "dependencies:\n- python>=3\n- a::lib >=1 # c\n- lib=2 # [win]\n- beta\n- pip:\n  - x\n",
        f"dependencies:\n{why('python')}\n- python=3.9.1\n{why('lib')}\n- a::lib=3=h0_0 # c\n"
        f"- lib=2 # [win]\n{why('beta')}\n# - beta\n{why('mkl')}\n- mkl=1=0\n- pip:\n  - x\n",
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.txt", "beta\n-r bad.txt\n", "bad.txt:1: r.txt includes this"),
        ("r.txt", "beta\nalpha @ file:///a.whl\n", "r.txt:2: this installs alpha from a path"),
        ("r.txt", "-e ../src/alpha\n", "from a path"),
        ("r.txt", "alpha-6-py3-none-any.whl\n", "from a path"),
        ("r.txt", "alpha; os_name == 'nt'\n", "only for another Python or system"),
        ("r.txt", "a\0b\0\0", "binary"),
        ("setup.py", "import setuptools\n", "setup.py:1: this is no line of a requirements file"),
        ("poetry.lock", "", "a generated lock file"),
        ("pyproject.toml", "[project\n", "not valid TOML"),
        ("pyproject.toml", "[tool.poetry.dependencies]\nalpha = '*'\n", "poetry add 'alpha==3'"),
        ("pyproject.toml", "[project]\ndynamic = ['dependencies']\n", "dynamic"),
        ("pyproject.toml", '[project]\ndependencies = ["""\nalpha"""]\n', "on one line"),
        ("environment.yml", "dependencies: [numpy, {pip: [alpha]}]\n", "give each item a line"),
        ("environment.yml", "jobs: {}\n", "lists no dependencies"),
    ],
)
def test_what_cannot_be_edited_is_left_alone(project, name, text, message):
    path = project.write(name, text)

    assert message in project("pin", name, status=2).stderr
    assert path.read_text() == text


def test_it_takes_a_verified_pin_and_a_file_that_exists(project):
    assert "No such file" in project("pin", "requirments.txt", status=2).stderr
    assert "no bisection:2" in project("pin", "bisection:2", "bad.txt", status=2).stderr
    assert "one file" in project("pin", "bisection:1", status=2).stderr

    project.answer(pins_verified=False)
    assert "no run confirmed" in project("pin", "bad.txt", status=2).stderr
    assert "lastgood pin" not in project("show").stdout
    project.answer(verdict="flaky", causes=[], pins=[])
    assert "no cause" in project("pin", "bad.txt", status=2).stderr
    assert (project.folder / "bad.txt").read_text() == "alpha==6\nbeta==6\n"
