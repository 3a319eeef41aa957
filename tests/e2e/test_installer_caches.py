"""The user's caches are never linked from or changed, and ours stays usable after an edit."""

import os
import shutil
import subprocess
import sys
from datetime import date

import pytest
from bisecting import ENDS, RAISES, blames, write_ends
from conda_channel import PYTHON
from conftest import Release
from source_release import SourceRelease

IS_PRISTINE = "import beta\nassert 'edited' not in open(beta.__file__).read()\n"
EDITS = IS_PRISTINE + "open(beta.__file__, 'a').write('# edited\\n')\n"


@pytest.fixture(autouse=True)
def project(lastgood, index):
    index.add("beta", "1")
    lastgood.write("pins.txt", "beta==1\n")
    lastgood.write("edits.py", EDITS)
    lastgood.write("is_pristine.py", IS_PRISTINE)


def make_users_venv(lastgood):
    """Gives its file of beta, which is a hard link into the user's cache."""
    for words in (("venv", "--python", sys.executable), ("pip", "install", "beta")):
        subprocess.run(["uv", "-q", *words], cwd=lastgood.folder, env=lastgood.environ, check=True)
    (file,) = lastgood.folder.glob(".venv/lib/*/site-packages/beta/__init__.py")
    assert file.stat().st_nlink == 2
    return file


def fingerprint(folder):
    """A new hard link moves a file's time of status too."""
    return {path: path.lstat().st_ctime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "way", ["variable", "uv.toml", "pyproject.toml", "default", "beside-ours", "symlink-mode"]
)
def test_the_users_cache_and_venv_stay_as_they_are(lastgood, way):
    theirs = lastgood.folder.parent / "uv"
    if way not in ("variable", "symlink-mode"):
        del lastgood.environ["UV_CACHE_DIR"]
    if way.endswith(".toml"):
        lastgood.write(way, "[tool.uv]\n" * (way != "uv.toml") + f'cache-dir = "{theirs}"\n')
    if way in ("default", "beside-ours"):
        theirs = lastgood.folder.parent / "home" / ".cache" / "uv"
    if way == "beside-ours":
        lastgood.environ["LASTGOOD_CACHE"] = str(theirs.parent)
    file = make_users_venv(lastgood)
    before = fingerprint(theirs)
    lastgood.environ["UV_LINK_MODE"] = "symlink" if way == "symlink-mode" else "hardlink"

    lastgood("run", "--env", "pins.txt", "edits.py")
    lastgood("shell", "pins.txt", "--", "python", "edits.py")
    lastgood("run", "--env", "pins.txt", "is_pristine.py")
    lastgood("gc", "--limit", "0")

    assert "edited" not in file.read_text()
    assert before and fingerprint(theirs) == before


@pytest.mark.parametrize("left", [(), ("seal",), ("seal", "running"), ("seal", "clean")])
def test_a_slot_of_an_older_lastgood_is_built_afresh(lastgood, left):
    theirs = make_users_venv(lastgood)
    lastgood("run", "--env", "pins.txt", "is_pristine.py")
    (slot,) = lastgood.cache.glob("environments/*/0")
    (ours,) = slot.glob("venv/lib/*/site-packages/beta/__init__.py")
    ours.unlink()
    os.link(theirs, ours)
    for name in ("clean", "files.seal"):
        (slot / name).unlink()
    for name in left:
        (slot / name).touch()

    lastgood("run", "--env", "pins.txt", "edits.py")

    assert "edited" not in theirs.read_text()


def test_what_a_case_installs_from_the_users_cache_does_not_stay(lastgood, index):
    theirs = make_users_venv(lastgood)
    index.add("alpha", "1")
    lastgood.write("alpha.txt", "alpha==1\n")
    installs = 'uv pip install --reinstall --python "$(command -v python)" beta'
    for pins in ("alpha.txt", "pins.txt"):
        lastgood("run", "--env", pins, "--", "sh", "-c", installs)
        lastgood("run", "--env", "pins.txt", "edits.py")
        assert "edited" not in theirs.read_text()


@pytest.mark.parametrize("way", ["variable", ".condarc", "root-prefix"])
def test_an_edit_reaches_no_conda_environment_of_the_users(lastgood, channel, way):
    channel.add("beta", "1=0")
    scratch = lastgood.folder.parent
    lastgood.environ["MAMBA_ROOT_PREFIX"] = str(scratch / "root")
    if way == "variable":
        lastgood.environ["CONDA_PKGS_DIRS"] = str(scratch / "packages")
    if way == ".condarc":
        with open(scratch / "home" / ".condarc", "a") as settings:
            print(f"pkgs_dirs: [{scratch / 'packages'}]", file=settings)
    create = ["micromamba", "create", "-qy", "-p", scratch / "theirs", "-c", "conda-forge", "beta"]
    subprocess.run(create, env=lastgood.environ, check=True)
    file = next(scratch.glob("theirs/lib/*/site-packages/beta/__init__.py"))
    assert file.stat().st_nlink == 2
    lastgood.write("env.yml", f"dependencies:\n  - python={PYTHON}=h0_0\n  - beta=1=0\n")

    lastgood("run", "--env", "env.yml", "edits.py")
    lastgood("run", "--env", "env.yml", "is_pristine.py")

    assert "edited" not in file.read_text()
    assert file.stat().st_nlink == 2


def publish_in_folder(lastgood, *releases):
    for release in releases:
        file = lastgood.write(f"../simple/{release.module}/{release.filename}", release.wheel)
        with open(file.with_name("index.html"), "a") as listing:
            print(f'<a href="{file.name}">{file.name}</a>', file=listing)
        lastgood.write(f"../links/{release.filename}", release.wheel)


@pytest.mark.parametrize("kind", [Release, SourceRelease])
@pytest.mark.parametrize("source", ["index", "find-links"])
def test_a_local_index_gives_pristine_files_after_an_edit_or_gc(lastgood, source, kind):
    day = date(2021, 1, 1)
    alphas = [Release("alpha", each, day, body=RAISES * (each > "2")) for each in "1234"]
    publish_in_folder(lastgood, kind("beta", "7", day), *alphas)
    if source == "index":
        lastgood.environ["UV_DEFAULT_INDEX"] = (lastgood.folder.parent / "simple").as_uri()
    else:
        lastgood.environ["UV_FIND_LINKS"] = str(lastgood.folder.parent / "links")
    write_ends(lastgood, "alpha==1 beta==7", "alpha==4 beta==7")
    lastgood.write("case.py", EDITS + "import alpha\nalpha.work(1)\n")

    assert blames(lastgood.json("bisect", *ENDS, "case.py")) == [[("alpha", "2", "3", "culprit")]]
    assert len(list(lastgood.cache.glob("uv-cache/**/alpha-1.dist-info"))) == 1
    lastgood("run", "--env", "good.txt", "is_pristine.py")
    lastgood("gc", "--limit", "0")
    lastgood("run", "--env", "bad.txt", "is_pristine.py")


def test_a_cleaning_that_was_cut_short_is_finished(lastgood):
    """This uv removes one file of the package, and then dies."""
    real = shutil.which("uv", path=lastgood.environ["PATH"])
    dies = 'find "$UV_CACHE_DIR" -path "*/beta/__init__.py" -delete; exit 1'
    script = f'#!/bin/sh\ncase "$*" in *"cache clean"*) {dies};; esac\nexec "{real}" "$@"\n'
    lastgood.write("dying-uv", script).chmod(0o755)
    lastgood("run", "--env", "pins.txt", "is_pristine.py")
    dying = {"LASTGOOD_UV": str(lastgood.folder / "dying-uv")}
    lastgood("gc", "--limit", "0", env=dying, status=4)

    lastgood("run", "--env", "pins.txt", "--", "python", "is_pristine.py")
