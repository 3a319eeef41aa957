"""What lastgood and `make test` do on a system whose libraries or browser are not as expected."""

import os
import shutil
import subprocess
import tarfile

import pytest
from chromium import SYSTEM_PACKAGES, chromium
from conftest import GIT_SERIES

DEBIAN = {"chromium": "Depends: libc6, chromium-common"}
UBUNTU = {"chromium-browser": "Pre-Depends: debconf, snapd"}


@pytest.mark.parametrize(
    ("library", "only_function", "command"),
    [
        ("libarchive.so.13", "archive_read_new", ("snapshot", "image.tar")),
        ("libcurl.so.4", "curl_multi_poll", ("snapshot", "2024-01-01", "--with", "alpha")),
        (f"libgit2.so.{GIT_SERIES}", "git_libgit2_init", ("snapshot", "HEAD:pins.txt")),
    ],
)
def test_a_library_that_lacks_a_function(lastgood, library, only_function, command):
    source = lastgood.write("lib/old.c", f"int {only_function}(void) {{ return 0; }}\n")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", source.parent / library, source], check=True)
    with tarfile.open(lastgood.folder / "image.tar", "w") as image:
        image.add(source, "old.c")
    done = lastgood(*command, status=4, env={"LD_LIBRARY_PATH": str(source.parent)})
    assert f"{library} has no function {only_function.partition('_')[0]}_" in done.stderr


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Leaves on PATH no browser, and an apt that knows the given packages after an update.

    The result is the file where apt-get lists its calls. Nothing can be installed.
    """

    def stand_in(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    def set_up(packages):
        calls = tmp_path / "calls"
        records = "".join(f"{name}) echo '{text}';; " for name, text in packages.items())
        stand_in("apt-cache", f"[ -e {calls} ] && case $3 in {records} *) exit 100;; esac")
        stand_in("apt-get", f'echo "$*" >>{calls}')
        # As an ordinary user whose sudo runs only apt-get, the script cannot change this machine.
        stand_in("id", "echo 1000")
        stand_in("sudo", 'case $* in *apt-get*) exec "$@";; esac')
        for name in ("grep", "env"):
            os.symlink(shutil.which(name), tmp_path / name)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("CHROMIUM", raising=False)
        return calls

    return set_up


def run_script(*arguments):
    return subprocess.run([SYSTEM_PACKAGES, *arguments], capture_output=True, text=True)


def test_the_browser_tests_are_skipped_where_chromium_is_a_snap(system):
    calls = system(UBUNTU)
    assert run_script("install", "browser").returncode == 0
    assert calls.read_text() == "-qq update\n"
    assert run_script("why-no-browser").stdout.startswith("Skipping the browser tests")
    with pytest.raises(pytest.skip.Exception, match="is a snap"), chromium():
        pass


@pytest.mark.parametrize(
    ("packages", "named"), [(DEBIAN, None), (DEBIAN | UBUNTU, None), ({}, None), (UBUNTU, "typo")]
)
def test_elsewhere_a_missing_browser_fails(system, monkeypatch, packages, named):
    calls = system(packages)
    if named:
        monkeypatch.setenv("CHROMIUM", named)
    done = run_script("install", "browser")
    assert done.returncode == 1
    assert "Still missing or too old: chromium" in done.stderr
    assert "install --no-install-recommends chromium" in calls.read_text()
    assert run_script("why-no-browser").returncode == 1
    with pytest.raises(RuntimeError, match="there is no chromium"), chromium():
        pass
