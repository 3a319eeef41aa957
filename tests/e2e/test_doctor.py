"""`lastgood doctor` says what is missing, and how to get it."""

import sys
import tarfile
from pathlib import Path

import pytest
from conftest import GIT_SERIES, ROOT


def examine(lastgood, *arguments, status, **env):
    answer = lastgood.json("doctor", *arguments, status=status, env=env)
    assert answer["ready"] == (status == 0)
    for check in answer["checks"]:
        assert bool(check["remedy"]) == (check["status"] != "ok")
    return {check["name"]: check for check in answer["checks"]}


@pytest.fixture
def far_from_uv(lastgood, tmp_path):
    """A copy of the binary, which cannot find the uv that `make setup` put beside the first."""
    copy = tmp_path / "elsewhere" / "bin" / "lastgood"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(Path(lastgood.binary).read_bytes())
    copy.chmod(0o755)
    lastgood.binary = copy


def test_a_machine_that_is_ready(lastgood, index):
    checks = examine(lastgood, status=0, LASTGOOD_DATA=str(ROOT))
    assert {checks[name]["status"] for name in ("python", "uv", "index", "cases")} == {"ok"}
    assert checks["python"]["detail"] == sys.version.split()[0]
    assert index.url.rstrip("/") in checks["index"]["detail"]
    assert lastgood("doctor").stdout.endswith("\nReady to bisect.\n")
    assert not any(lastgood.folder.iterdir())


def test_a_bare_machine(lastgood, far_from_uv):
    checks = examine(lastgood, status=4, PATH=str(lastgood.folder))
    assert [name for name in checks if checks[name]["status"] == "missing"] == ["python", "uv"]
    assert {checks[name]["status"] for name in ("micromamba", "slurm", "cases")} == {"warning"}
    text = lastgood("doctor", status=4, env={"PATH": str(lastgood.folder)}).stdout
    assert "apt-get install python3" in text


def test_uv_is_not_fetched(lastgood, far_from_uv):
    python = lastgood.write("python3", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    assert examine(lastgood, status=0, PATH=str(lastgood.folder))["uv"]["status"] == "warning"
    assert not (lastgood.cache / "tools").exists()


def test_a_cache_that_cannot_be_made(lastgood):
    cache = lastgood.write("file", "") / "cache"
    assert examine(lastgood, status=4, LASTGOOD_CACHE=str(cache))["cache"]["status"] == "missing"


def test_an_index_that_refuses_us(lastgood, index):
    index.login = ("me", "right")
    url = index.url.replace("://", "://me:hunter2@")
    checks = examine(lastgood, "--index-url", url, status=4)
    assert checks["index"]["status"] == "missing"
    assert "hunter2" not in str(checks)


@pytest.mark.parametrize(
    ("library", "command"),
    [
        ("libarchive.so.13", ("snapshot", "image.tar")),
        ("libcurl.so.4", ("snapshot", "2024-01-01", "--with", "alpha")),
        (f"libgit2.so.{GIT_SERIES}", ("snapshot", "HEAD:pins.txt")),
    ],
)
def test_a_library_that_cannot_be_loaded_stops_only_what_needs_it(lastgood, library, command):
    broken = {"LD_LIBRARY_PATH": str(lastgood.write(f"lib/{library}", "").parent)}
    with tarfile.open(lastgood.folder / "image.tar", "w") as image:
        image.add(lastgood.folder / "lib", "lib")
    lastgood("snapshot", env=broken)
    assert library in lastgood(*command, status=4, env=broken).stderr
    assert library in examine(lastgood, status=4, **broken)["libraries"]["detail"]
