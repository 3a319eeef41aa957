"""The user's checkout is what is tested, and never the index's release of that name."""

import json
import subprocess
import sysconfig
from datetime import date
from pathlib import Path

import pytest
from bisecting import ENDS, RAISES, blames, write_ends
from real_wheels import publish_real

BACKEND = Path(__file__).with_name("checkout_backend.py").read_text()
SHOP = "import alpha\ndef main(): alpha.work(1)\n"
ALPHA_4 = [[("alpha", "3", "4", "culprit")]]
EXTENSION = """#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast", "%s"};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&definition); }
"""


def write_project(lastgood, name="shop", needs=("alpha",), folder=".", code=SHOP, more=None):
    lastgood.write(f"{folder}/backend.py", BACKEND)
    lastgood.write(f"{folder}/src/{name}/__init__.py", code)
    lastgood.write(
        f"{folder}/pyproject.toml",
        f"""[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
name = "{name}"
dependencies = {json.dumps(list(needs))}
scripts = {{ {name} = "{name}:main" }}
{'version = "2"' if more is None else more}
""",
    )


@pytest.fixture(autouse=True)
def builds(lastgood, index, tmp_path):
    """alpha breaks the checkout of shop in 4. Gives the projects that have been built."""
    index.add("alpha", "1", "2", "3")
    index.add("alpha", "4", "5", "6", body=RAISES)
    index.add("shop", "1", "2", top="raise SystemExit('the release')")
    write_project(lastgood)
    log = tmp_path / "builds"
    lastgood.environ["BUILDS"] = str(log)
    return lambda: log.read_text().split()


def git(lastgood, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
    subprocess.run(command, cwd=lastgood.folder, check=True, capture_output=True)


def commit(lastgood):
    git(lastgood, "init")
    git(lastgood, "add", "-A")
    git(lastgood, "commit", "-m", "Change")


def listing(lastgood):
    paths = lastgood.folder.rglob("*")
    return {p: p.read_bytes() for p in paths if p.is_file() and ".lastgood" not in p.parts}


def uv_lock(alpha, *members):
    needs = ", ".join(f"{{name = '{name}'}}" for name in ("alpha", *members))
    projects = [f"name = 'shop'\nsource = {{editable = '.'}}\ndependencies = [{needs}]"]
    projects += [f"name = '{name}'\nsource = {{editable = 'libs/{name}'}}" for name in members]
    projects += [f"name = 'alpha'\nversion = '{alpha}'"]
    return "version = 1\n" + "".join(f"[[package]]\n{each}\n" for each in projects)


def test_it_is_built_once_and_left_as_it_was(lastgood, builds):
    write_project(lastgood, more='dynamic = ["version"]')
    lastgood.write("good.txt", "alpha==1\nshop==1\n")
    lastgood.write("bad.txt", "alpha==6\n-e git+https://example.invalid/shop@0f#egg=shop\n")
    commit(lastgood)
    git(lastgood, "tag", "7.1")
    before = listing(lastgood)

    done = lastgood("bisect", "--format", "json", *ENDS, "--", "shop")

    answer = json.loads(done.stdout)
    assert blames(answer) == ALPHA_4
    assert answer["untested_suspects"] == []
    assert done.stderr.index("Testing shop from its checkout") < done.stderr.index("trial:1")
    assert builds() == ["shop"]
    assert listing(lastgood) == before
    assert '"7.1"' in lastgood("snapshot", "trial:1").stdout


def test_its_requirements_guide_the_moves(lastgood, index):
    index.add("beta", "1", "2")
    write_project(lastgood, needs=["alpha!=3", "beta"])
    lastgood.write("good.txt", "alpha==1\n")
    lastgood.write("bad.txt", "alpha==6\n-e .\n")

    answer = lastgood.json("bisect", *ENDS, "--", "python", "-c", "import beta, shop; shop.main()")

    assert answer["causes"][0]["changes"][0]["first_bad"] == "4"


def test_an_extension_is_built_again_only_when_its_source_changes(lastgood, builds):
    lastgood.write("pins.txt", "-e .\nalpha==1\n")
    lastgood.write("src/shop/fast" + sysconfig.get_config_var("EXT_SUFFIX"), "stale")

    def check(word):
        code = f"import shop.fast; assert shop.fast.__doc__ + shop.end == '{word}'"
        lastgood("shell", "pins.txt", "--", "python", "-Bc", code)

    lastgood.write("src/shop/fast.c", EXTENSION % "one")
    for end in "ab":
        lastgood.write("src/shop/__init__.py", f"end = '{end}'")
        check(f"one{end}")
    assert builds() == ["shop"]
    lastgood.write("src/shop/fast.c", EXTENSION % "two")
    check("twob")
    assert builds() == ["shop", "shop"]


def test_a_package_with_built_data_is_installed_whole(lastgood):
    lastgood.write("pins.txt", "-e .\nalpha==1\n")
    lastgood.write("src/shop/table.dat.in", "rows")
    for end in "ab":
        lastgood.write(
            "src/shop/__init__.py", f"print(open(__path__[0] + '/table.dat').read(), '{end}')"
        )
        done = lastgood("shell", "pins.txt", "--", "python", "-Bc", "import shop")
        assert done.stdout == f"rows {end}\n"


def write_workspace(lastgood, index):
    index.add("till", "2", top="raise SystemExit('the release')")
    write_project(lastgood, "till", folder="libs/till")
    workspace = """version = "2"
optional-dependencies = { all = ["alpha"] }
[tool.uv]
workspace = { members = ["libs/*"] }
sources = { till = { workspace = true } }"""
    write_project(lastgood, needs=["till"], code="from till import main", more=workspace)


def test_a_workspace_between_two_revisions_of_its_lock(lastgood, index):
    lastgood.write("uv.lock", uv_lock(1))
    commit(lastgood)
    write_workspace(lastgood, index)
    lastgood.write("uv.lock", uv_lock(6, "till"))

    answer = lastgood.json("bisect", "--good", "HEAD:uv.lock", "--bad", "uv.lock", "--", "shop")

    assert blames(answer) == ALPHA_4


def test_dates_resolve_a_workspace(lastgood, index):
    write_workspace(lastgood, index)
    dates = ("--good", "2021-01-04", "--bad", "2021-02-01")

    assert blames(lastgood.json("bisect", *dates, "--with", ".[all]", "--", "shop")) == ALPHA_4


def test_an_earlier_date_keeps_the_checkout(lastgood, index):
    index.add("alpha", "7", uploaded=date(2021, 1, 12), body=RAISES)
    lastgood.write("bad.txt", "-e .\nalpha==7\n")

    assert blames(lastgood.json("bisect", "--bad", "bad.txt", "--", "shop")) == ALPHA_4


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("poetry.lock", "[metadata]\ncontent-hash = '0'\n"),
        (
            "pylock.toml",
            "lock-version = '1.0'\n[[packages]]\nname = 'shop'\ndirectory = {path = '.'}\n",
        ),
    ],
)
def test_a_lock_has_its_project(lastgood, name, text):
    lastgood.write(name, text)

    done = lastgood("shell", name, "--", "python", "-Bc", "import shop; print(shop.__file__)")

    assert done.stdout.strip() == str(lastgood.folder / "src/shop/__init__.py")


def test_a_track_follows_the_checkout(lastgood):
    lastgood.write("manifests/latest.track.json", {"schema": 1, "requirements": ["."]})
    lastgood.write_case("sells", "import shop")

    lastgood("nightly")

    assert lastgood.folder.as_uri() in (lastgood.folder / "manifests/latest.json").read_text()


def test_ends_that_lack_the_project_are_told_what_to_do(lastgood):
    write_ends(lastgood, "alpha==1", "alpha==6")

    answer = lastgood.json("bisect", *ENDS, "--", "python", "-c", "import shop", status=3)

    assert f"pip install -e {lastgood.folder}" in answer["reason"]


def test_one_that_does_not_build_is_left_out_aloud(lastgood):
    lastgood.write("backend.py", "raise ValueError('no compiler')")
    write_ends(lastgood, "alpha==1 .", "alpha==6 .")

    done = lastgood("bisect", *ENDS, "--", "python", "-c", "import shop", status=3)

    assert done.stderr.index("no compiler") < done.stderr.index("trial:1")
    assert "the release" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("alpha", "told"),
    [
        (2, "The code is at fault, not a dependency"),
        (6, "no longer works with the good end's packages"),
    ],
)
def test_the_code_of_the_good_revision_is_tried(lastgood, alpha, told):
    lastgood.write("uv.lock", uv_lock(1))
    commit(lastgood)
    lastgood.write("src/shop/__init__.py", "def main(): 1 / 0")
    lastgood.write("uv.lock", uv_lock(alpha))
    before = listing(lastgood)

    done = lastgood("bisect", "--good", "HEAD:uv.lock", "--bad", "uv.lock", "--", "shop", status=3)

    assert done.stderr.index("today's code") < done.stderr.index("trial:1")
    assert told in " ".join(done.stdout.split())
    assert listing(lastgood) == before


def test_the_tests_that_the_code_broke_are_named(lastgood, index):
    pins = publish_real(index, "pytest").replace(" ", "\n")
    lastgood.write("pins.txt", f"{pins}\nalpha==1\n")
    lastgood.write("test_red.py", "def test_red(): assert False")
    lastgood.write("test_new.py", "def test_new(): pass")
    commit(lastgood)
    lastgood.write("pins.txt", f"{pins}\nalpha==2\n")
    lastgood.write("test_new.py", "import nothing")

    ends = ("--good", "HEAD:pins.txt", "--bad", "pins.txt")
    answer = lastgood.json("bisect", *ends, "--", "pytest", status=3)

    assert ", test_new.py passed in both environments" in answer["reason"]


def test_a_bundle_replays_its_own_copy_of_the_checkout(lastgood, index):
    index.add("gear", "1")
    pyproject = lastgood.folder / "pyproject.toml"
    pyproject.write_text(pyproject.read_text().replace("requires = []", "requires = ['gear']"))
    lastgood.write("backend.py", f"import gear\nopen('tools/needed').close()\n{BACKEND}")
    lastgood.write("tools/needed", "")
    lastgood.write("private.csv", "1")
    write_ends(lastgood, "alpha==3 .", "alpha==4 .")
    lastgood("bisect", *ENDS, "--", "shop")

    assert "tools/needed" in lastgood("bundle", status=2).stderr
    made = lastgood.json("bundle", "--wheels", "--include", "tools")
    lastgood.write("src/shop/__init__.py", "def main(): pass")
    index.status = 503

    lastgood("run", made["path"])
    assert "case/private.csv" not in made["files"]


@pytest.mark.parametrize(("chosen", "expected"), [("['Tests']", {"b"}), ("'all'", {"a", "b"})])
def test_a_lock_gives_the_projects_default_groups(lastgood, chosen, expected):
    write_project(lastgood, more=f"version = '2'\n[tool.uv]\ndefault-groups = {chosen}")
    groups = "dev-dependencies = {dev = [{name = 'a'}], tests = [{name = 'b'}]}\ndependencies"
    others = "".join(f"[[package]]\nname = '{name}'\nversion = '1'\n" for name in "ab")
    lastgood.write("uv.lock", uv_lock(1).replace("dependencies", groups) + others)

    packages = json.loads(lastgood("snapshot", "uv.lock").stdout)["packages"]

    assert {package["name"] for package in packages} == {"alpha", "shop", *expected}
