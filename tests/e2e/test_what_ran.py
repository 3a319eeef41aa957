"""A run counts only if it used the trial's own packages, and those were sound."""

import io
import subprocess
import sys
import zipfile
from datetime import date

import pytest
from bisecting import ENDS, RAISES, blames, write_ends
from index import Release

ALPHA_2 = [[("alpha", "1", "2", "culprit")]]
CASE = "import beta, alpha\nalpha.work(1)\n"


@pytest.fixture(autouse=True)
def world(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body=RAISES)
    index.add("beta", "1", "2", files={"tests/__init__.py": b""})
    write_ends(lastgood, "alpha==1 beta==1", "alpha==2 beta==2")
    lastgood.write("case.py", CASE)


def unpack(folder, name, version="1", **fields):
    """As `pip install --target` does."""
    wheel = Release(name, version, date(2021, 1, 4), **fields).wheel
    zipfile.ZipFile(io.BytesIO(wheel)).extractall(folder)


def other_python(folder, name, **fields):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    unpack(next(folder.glob("lib/*/site-packages")), name, **fields)


def refusal(lastgood, *case, **options):
    answer = lastgood.json("bisect", *ENDS, *case, status=None, **options)
    assert not answer["causes"]
    return answer["reason"]


@pytest.mark.parametrize("case", [["case.py"], ["--", "python", "case.py"]])
def test_a_copy_on_pythonpath_is_named(lastgood, case):
    unpack(lastgood.folder / "libs", "beta")
    reason = refusal(lastgood, *case, env={"PYTHONPATH": "libs"})
    assert f"beta was imported from {lastgood.folder}/libs, which hides" in reason
    assert "PYTHONPATH" in reason


def test_a_copy_that_the_command_puts_on_pythonpath_is_named(lastgood):
    unpack(lastgood.folder / "libs", "beta")
    assert "/libs, which hides" in refusal(
        lastgood, "--", "sh", "-c", "PYTHONPATH=libs python case.py"
    )


@pytest.mark.parametrize("folder", [".", "vendor"])
def test_a_copy_without_metadata_is_named(lastgood, folder):
    lastgood.write(f"{folder}/alpha.py", "def work(x):\n    return x\n")
    lastgood.write("case.py", "import sys\nsys.path.insert(0, 'vendor')\n" + CASE)
    assert "alpha was imported from" in refusal(lastgood, "case.py")


@pytest.mark.parametrize(
    "files",
    [
        {"src/beta.py": "def work(x): pass", "pyproject.toml": "[project]\nname = 'Beta'"},
        {"beta.py": "def load_rows(): pass"},
        {"tests/__init__.py": "", "case.py": "import tests\n" + CASE},
    ],
    ids=["own-checkout", "namesake", "stray-tests"],
)
def test_the_users_own_modules_may_hide_a_package(lastgood, files):
    for name, text in files.items():
        lastgood.write(name, text)
    answer = lastgood.json("bisect", *ENDS, "case.py", env={"PYTHONPATH": "src"})
    assert blames(answer) == ALPHA_2


@pytest.mark.parametrize(
    ("line", "body"),
    [
        ("python -c 'import alpha'; .venv/bin/python case.py", ""),
        ("python -c 'import alpha'; .venv/bin/python -I case.py", RAISES),
        ("python driver.py", RAISES),
    ],
)
def test_another_python_that_runs_the_case_is_named(lastgood, line, body):
    other_python(lastgood.folder / ".venv", "alpha", body=body)
    lastgood.write("case.py", "import alpha\nalpha.work(1)\n")
    lastgood.write("driver.py", "import os\nassert not os.system('.venv/bin/python case.py')\n")
    assert f"the Python of {lastgood.folder}/.venv" in refusal(lastgood, "--", "sh", "-c", line)


def test_a_tool_may_have_its_own_python_and_packages(lastgood, tmp_path):
    tool = tmp_path / "tool"
    other_python(tool, "beta")
    (tool / "bin" / "fetch").write_text("import beta\n")
    line = f"{tool}/bin/python {tool}/bin/fetch && python case.py"
    assert blames(lastgood.json("bisect", *ENDS, "--", "sh", "-c", line)) == ALPHA_2


@pytest.mark.parametrize(
    ("damage", "flags"),
    [
        (lambda data: data[:40], []),
        (lambda data: data.replace(b"work", b"wozk"), []),
        (lambda data: data[:40], ["-I"]),
    ],
    ids=["cut-short", "garbled", "without-the-recorder"],
)
def test_damaged_bytecode_is_no_verdict(lastgood, damage, flags):
    run = ("run", "--env", "good.txt", "--", "python", *flags, "case.py")
    lastgood(*run)
    files = [*lastgood.cache.glob("**/*.pyc"), *lastgood.cache.glob("bytecode/*/*")]
    assert any(b"work" in path.read_bytes() for path in files)
    for path in files:
        path.write_bytes(damage(path.read_bytes()))
    lastgood(*run)
