"""Each format as its real tool writes it, and as people then save it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from bisecting import blames

SAMPLES = Path(__file__).parents[1] / "samples"
PROJECT = """
[project]
name = "demo"
version = "0.1"
requires-python = ">=3.8"
dependencies = [
    "alpha[fast]",
    "beta<2; python_version < '3.9'",
    "beta>=2; python_version >= '3.9'",
]
optional-dependencies.plot = ["plots"]
[dependency-groups]
dev = ["checker"]
docs = ["writer"]
"""
WAYS_OF_SAVING = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: f"PS C:\\w> cat list\n{text}".replace("\n", "\r\n").encode("utf-16"),
    "terminal": lambda text: f"(v) me@box:~$ pip list\nWARNING: old\n{text}\n[notice] new\n$ ",
    "web-page": lambda text: "```\n" + text.replace("  ", " \u00a0") + "\n```",
}
LISTS = [
    "*-list/*",
    "*-json/*",
    "*/*.lock",
    "pylock/*.toml",
    "conda-yaml/*",
    "pip-inspect/*",
    "freeze/uv-*",
    "store/*/manifests/newest.json",
]


def tool(lastgood, command):
    environ = lastgood.environ | {"GIT_CONFIG_NOSYSTEM": "1"}
    options = {"cwd": lastgood.folder, "env": environ, "stdout": subprocess.PIPE, "text": True}
    return subprocess.run(command, shell=True, check=True, **options).stdout


def snapshot(lastgood, *arguments, **options):
    return json.loads(lastgood("snapshot", *arguments, **options).stdout)


def pins(manifest, kind="pypi"):
    return {p["name"]: p["version"] for p in manifest["packages"] if p["kind"] == kind}


def test_the_lists_of_pip_and_uv_agree_with_the_venv(lastgood, index):
    index.add("leaf", "1.0")
    index.add("Big_Tree", "2.0rc1", requires=["leaf"])
    index.add("direct", "3.0")
    url = index.url.replace("/simple", "/files/direct-3.0-py3-none-any.whl")
    tool(lastgood, "uv venv -q env && uv pip install -q -p env big-tree==2.0rc1 " + url)
    expected = pins(snapshot(lastgood, "env"))
    assert len(expected) == 3

    pip = f"{sys.executable} -m pip --python env --disable-pip-version-check"
    commands = [f"{pip} {what}" for what in ("freeze", "list -v", "list --format json", "inspect")]
    commands += [f"uv pip {what} -p env 2>&1" for what in ("freeze", "list", "list --format json")]
    for command in commands:
        manifest = snapshot(lastgood, lastgood.write("listing", tool(lastgood, command)))

        assert pins(manifest) == expected, command
        if "freeze" in command or "inspect" in command:
            assert manifest["packages"][1]["source"] == url


def test_the_locks_of_uv_give_what_it_installs(lastgood, index):
    needs = ["beta", "windows; sys_platform == 'win32'", "fast; extra == 'fast'"]
    index.add("alpha", "1.0", requires=needs)
    index.add("beta", "1.0", "2.0")
    for name in ("windows", "fast", "plots", "checker", "writer"):
        index.add(name, "1.0")
    lastgood.write("pyproject.toml", PROJECT)
    tool(lastgood, "uv sync -q && uv export -q -o pylock.toml && uv export -q -o pins.txt")
    installed = pins(snapshot(lastgood, ".venv"))
    assert installed == {"alpha": "1.0", "beta": "2.0", "checker": "1.0", "fast": "1.0"}

    for name in ("uv.lock", "pylock.toml", "pins.txt"):
        assert pins(snapshot(lastgood, name)) == installed
        assert pins(snapshot(lastgood, name, "--python", "3.8")) == installed | {"beta": "1.0"}
    warnings = lastgood("snapshot", "uv.lock").stderr
    assert all(f"left out {name}" in warnings for name in ("windows", "plots", "writer"))
    assert (
        "locked for Python >=3.8"
        in lastgood("snapshot", "uv.lock", "--python", "3.7", status=2).stderr
    )


def test_a_lock_is_bisected_along_its_history(lastgood, index):
    index.add("alpha", "1.0", "1.1")
    index.add("alpha", "1.2", "1.3", body="raise KeyError")
    tool(lastgood, "git init -q && git config user.name a && git config user.email a@a.test")
    for version in ("1.0", "1.3"):
        project = f'name = "demo"\nversion = "1"\ndependencies = ["alpha=={version}"]'
        lastgood.write("pyproject.toml", f"[project]\n{project}\nrequires-python = '>=3.8'")
        tool(lastgood, "uv lock -q && git add uv.lock && git commit -qm lock")
    lastgood.write("repro.py", "import alpha\nalpha.work(1)\n")

    result = lastgood.json("bisect", "--good", "HEAD~:uv.lock", "--bad", "uv.lock", "repro.py")

    [change] = result["causes"][0]["changes"]
    assert (change["name"], change["last_good"], change["first_bad"]) == ("alpha", "1.1", "1.2")


def test_the_extra_of_a_lock_is_kept_by_resume(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise KeyError")
    index.add("beta", "1")
    for version in "12":
        extras = f'optional-dependencies = {{x = ["alpha=={version}"], y = ["beta"]}}'
        project = f'name = "demo"\nversion = "1"\n{extras}'
        lastgood.write("pyproject.toml", f"[project]\n{project}\nrequires-python = '>=3.8'")
        tool(lastgood, f"uv lock -q && mv uv.lock {version}.lock && rm pyproject.toml")
    lastgood.write("repro.py", "import alpha\nalpha.work(1)\n")
    ends = ("--good", "1.lock", "--bad", "2.lock", "--extra", "x")
    lastgood("bisect", *ends, "--max-runs", "1", "repro.py", status=3)

    answer = lastgood.json("bisect", "--resume", "--max-runs", "50")
    assert blames(answer) == [[("alpha", "1", "2", "culprit")]]
    assert "this choice of extras" in " ".join(answer["notes"])
    assert "this choice of extras" not in " ".join(answer["caveats"])


def test_two_install_logs_are_enough_to_bisect(lastgood, index):
    index.add("beta", "1")
    index.add("unnamed", "1")
    index.add("alpha", "1", "2", requires=["beta"])
    index.add("alpha", "3", "4", requires=["beta"], body="raise KeyError")
    pip = f"{sys.executable} -m pip --python env --disable-pip-version-check"
    green = tool(lastgood, f"uv venv -q env && {pip} install -i {index.url} alpha==1")
    red = tool(lastgood, "uv pip install -p env --color always alpha==4 2>&1")
    lastgood.write("green.log", re.sub("(?m)^", "2024-01-15T10:00:00.1234567Z ", green))
    lastgood.write("red.log", red + "Traceback (most recent call last):\nKeyError\n")
    lastgood.write("repro.py", "import alpha, beta, unnamed\nalpha.work(1)\n")

    ends = ("--good", "green.log", "--bad", "red.log", "--with", "unnamed")
    result = lastgood.json("bisect", *ends, "repro.py")

    assert blames(result) == [[("alpha", "2", "3", "culprit")]]


def test_what_a_report_does_not_name_is_not_blamed(lastgood, index):
    index.add("torch", "1")
    index.add("alpha", "1")
    lastgood.write("good.txt", "torch==1\nalpha==1\n")
    lastgood.write("issue.md", "It broke:\n```\n[pip3] torch==1\n```\n")
    lastgood.write("repro.py", "import alpha\n")

    result = lastgood("bisect", "--good", "good.txt", "--bad", "issue.md", "repro.py", status=3)

    assert "if it was installed, add --with alpha" in " ".join(result.stdout.split())


def test_what_is_unpinned_is_filled_in_within_its_range_as_of_the_pins(lastgood, index):
    index.add("beta", "1", "2", "3")
    index.add("leaf", "1", "2")
    index.add("gamma", "1", requires=["leaf"])
    index.add("alpha", "1")
    index.add("gamma", "2")
    lastgood.write("limits.txt", "leaf<2\nabsent<2\n")
    lastgood.write("wishes.txt", "alpha==1\nbeta<3\ngamma\n-c limits.txt\n")
    lastgood("snapshot", "wishes.txt", "-o", "saved.json")

    result = lastgood("export", "saved.json", "--as", "requirements")

    assert {"alpha==1", "beta==2", "gamma==1", "leaf==1"} <= set(result.stdout.split())
    assert "absent" not in result.stdout
    assert re.search(r"unpinned, and filled in as of \S+ beta 2, gamma 1", result.stderr)
    index.add("gamma", "3")
    lastgood.write("later.txt", "alpha==1\ngamma>=2\n")
    assert "gamma==2" in lastgood("export", "later.txt", "--as", "requirements").stdout
    lastgood.write("slip.txt", "alpha==1\ngama\n")
    assert "gama" in lastgood("export", "slip.txt", "--as", "requirements", status=2).stderr


def test_the_files_of_mlflow_and_wandb(lastgood):
    for name in ("conda.yaml", "python_env.yaml", "requirements.txt"):
        manifest = snapshot(lastgood, SAMPLES / "python-env" / name)

        assert manifest["python"]["version"] == "3.11.7"
        assert pins(manifest).items() >= {"mlflow": "3.19.0", "scikit-learn": "1.9.1"}.items()
    lastgood.write("run/requirements.txt", (SAMPLES / "freeze/wandb.txt").read_text())
    lastgood.write("run/wandb-metadata.json", {"python": "CPython 3.10.12"})
    manifest = snapshot(lastgood, "run/requirements.txt")
    assert (manifest["python"]["version"], pins(manifest)["six"]) == ("3.10.12", "1.15.0")


def test_a_lock_for_a_newer_python_names_it(lastgood):
    lock = (
        'lock-version = "1.0"\nrequires-python = ">=3.29"\npackages = [{name = "a", version = "1"}]'
    )

    assert snapshot(lastgood, lastgood.write("pylock.toml", lock))["python"] == {"version": "3.29"}


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("poetry-lock/poetry-1.lock", {"checker": "1.0", "fast": "1.0"}),
        ("poetry-lock/poetry-2.lock", {"checker": "1.0", "fast": "1.0"}),
        ("pipfile-lock/Pipfile.lock", {}),
    ],
)
def test_the_locks_of_poetry_and_pipenv(lastgood, name, others):
    result = lastgood("snapshot", SAMPLES / name, "--python", "3.11")

    expected = {"alpha": "1.0", "beta-two": "2.0", "direct": "3.0"} | others
    assert pins(json.loads(result.stdout)) == expected
    assert "left out winonly" in result.stderr


@pytest.mark.parametrize(
    "pattern", ["uv-lock/*.lock", "poetry-lock/*.lock", "pipfile-lock/*", "pylock/*.toml"]
)
def test_the_index_of_a_lock_is_named_once(lastgood, pattern):
    for path in SAMPLES.glob(pattern):
        lock = path.read_text().replace("http://", "http://me:hunter2@")

        warnings = lastgood("snapshot", lastgood.write("lock", lock), "--python", "3.11").stderr

        assert warnings.count("is locked from http://127.0.0.1:") == 1, path
        assert "hunter2" not in warnings


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("uv-lock/uv.lock", '[[package]]\nname = "fast"'),
        ("poetry-lock/poetry-2.lock", '[[package]]\nname = "beta-two"\nversion = "2.0"'),
        ("pylock/pylock.toml", '[[packages]]\nname = "beta-two"\nversion = "2.0"'),
        ("pipfile-lock/Pipfile.lock", '"beta-two": {'),
        ("conda-json/conda.json", "{"),
    ],
)
def test_a_fault_in_a_real_file_names_the_line_of_its_entry(lastgood, name, start):
    text = (SAMPLES / name).read_text()
    at = text.index(start)
    lastgood.write(
        "bent", text[:at] + re.sub(r'("version": |version = )"', r'\1"? ', text[at:], count=1)
    )

    error = lastgood("snapshot", "bent", "--python", "3.11", status=2).stderr

    assert f"bent:{len(text[: at + 1].splitlines())}: '? " in error


def test_what_uv_exports_of_checkouts_is_read(lastgood, index):
    index.add("alpha", "1.0")
    head = '[project]\nversion = "1"\nrequires-python = ">=3.8"\n'
    lastgood.write("lib/pyproject.toml", head + 'name = "lib"')
    sources = '[tool.uv]\npackage = true\nsources.lib.path = "lib"'
    lastgood.write(
        "pyproject.toml", f'{head}name = "demo"\ndependencies = ["alpha", "lib"]\n{sources}'
    )
    tool(lastgood, "uv export -q --no-editable -o pins.txt")

    result = lastgood("snapshot", "pins.txt")

    assert pins(json.loads(result.stdout)) == {"alpha": "1.0", "demo": "", "lib": ""}
    assert (lastgood.folder / "lib").as_uri() in result.stdout


def test_all_lists_of_one_conda_environment_agree(lastgood):
    records = json.loads((SAMPLES / "conda-json/conda.json").read_text())
    expected = {
        (r["name"], r["version"], r["build_string"]) for r in records if r["channel"] != "pypi"
    }
    paths = [path for kind in ("list", "json", "yaml") for path in SAMPLES.glob(f"conda-{kind}/*")]
    assert len(paths) == 8

    for path in paths:
        manifest = snapshot(lastgood, path)

        conda = [p for p in manifest["packages"] if p["kind"] == "conda"]
        assert {(p["name"], p["version"], p["build"]) for p in conda} == expected, path
        assert not any("source" in package for package in conda)
        assert manifest["python"]["version"] == pins(manifest, "conda")["python"]
        assert pins(manifest) == (
            {} if "explicit" in path.name else {"alpha": "1.0", "beta-two": "2.0"}
        )


@pytest.mark.parametrize("command", ["apt list --installed 2>&1", "dpkg -l"])
def test_system_lists_agree_with_this_machine(lastgood, command):
    lastgood("snapshot", lastgood.write("list", tool(lastgood, command)), "-o", "saved.json")

    manifest = snapshot(lastgood, "saved.json")
    assert manifest["system"] == snapshot(lastgood)["system"]
    assert "packages" not in manifest


@pytest.mark.parametrize("pattern", LISTS)
def test_every_way_of_saving_reads_the_same(lastgood, pattern):
    paths = list(SAMPLES.glob(pattern))
    assert paths

    for path in paths:
        clean = snapshot(lastgood, path, "--python", "3.11")
        for way, save in WAYS_OF_SAVING.items():
            saved = lastgood.write("saved", save(path.read_text()))
            assert snapshot(lastgood, saved, "--python", "3.11") == clean, (path, way)


def test_includes_are_followed_on_disk_and_in_git(lastgood):
    lastgood.write("app/dev.txt", "-r ../base/all.txt\n--constraint='pins here.txt'\nb>=1\n")
    lastgood.write("app/pins here.txt", "b==2\nc==3\na<2\n".encode("utf-16"))
    lastgood.write("base/all.txt", "a==1\n-r ../app/dev.txt\n")
    tool(
        lastgood,
        "git init -q && git add . && git -c user.name=a -c user.email=a@a.test commit -qm a",
    )
    lastgood.write("base/all.txt", "a==1.5\n")

    assert pins(snapshot(lastgood, "app/dev.txt")) == {"a": "1.5", "b": "2", "c": "3"}
    committed = {"a": "1", "b": "2", "c": "3"}
    assert pins(snapshot(lastgood, "HEAD:app/dev.txt")) == committed
    assert pins(snapshot(lastgood, "HEAD:./dev.txt", cwd=lastgood.folder / "app")) == committed


@pytest.mark.parametrize(
    ("text", "other", "message"),
    [
        ("a==1\n-r gone.txt", "", "main.txt:2: cannot read gone.txt"),
        ("-r other.txt", "a==1\nb c", "other.txt:2: 'b c' is not a requirement"),
        ("a==1\n-c other.txt", "\na==2", "other.txt:2: a==2 contradicts the pin of 1"),
        ("a\n-c other.txt", "a==1\na==2", "other.txt:2: a==2 contradicts the pin of 1"),
        (
            "-r http://me:secret@127.0.0.1/a",
            "",
            "main.txt:1: http://127.0.0.1/a cannot be included",
        ),
        ("-r loop/main.txt", "", "cannot read"),
    ],
)
def test_a_fault_in_an_include_names_its_place(lastgood, text, other, message):
    lastgood.write("main.txt", text)
    lastgood.write("other.txt", other)
    (lastgood.folder / "loop").symlink_to(".")

    assert message in lastgood("snapshot", "main.txt", status=2).stderr


def test_the_limits_are_refused_clearly(lastgood):
    for number in range(70):
        lastgood.write(f"{number}.txt", f"-r {number + 1}.txt")
    lastgood.write("deep.toml", "[a]\nb = " + "[" * 100_000)
    lastgood.write("dotted.toml", "[a]\n" + "b." * 100_000 + "c = 1")
    lastgood.write("long.toml", "[a]\nb = [" + "1, " * 100_000 + "]")
    lastgood.write("deep.yml", "dependencies: " + "[" * 100_000)
    lastgood.write("deep.json", '[{"a": ' * 100_000)
    lastgood.write("deep.txt", "a==1; " + "(" * 100_000)
    with lastgood.write("huge.txt", "a==1\n").open("r+b") as file:
        file.truncate(1 << 30)

    for name, message in {
        "0.txt": "64.txt:1: files include each other over 64 deep",
        "deep.toml": "deep.toml:2: this is nested over 64 deep",
        "dotted.toml": "dotted.toml:2: this is nested over 64 deep",
        "long.toml": "long.toml:2: this line has too many values",
        "deep.yml": "deep.yml:1: this is nested over 64 deep",
        "deep.json": "deep.json:1: not valid JSON: maximum parsing depth",
        "deep.txt": "deep.txt:1: 'a==1; (((",
        "huge.txt": "huge.txt: this is over 256 MiB",
    }.items():
        error = lastgood("snapshot", name, status=2).stderr
        assert message in error
        assert len(error) < 1000
