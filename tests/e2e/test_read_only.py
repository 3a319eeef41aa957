"""History in a folder that the user cannot write to, such as a colleague's or a CI artifact."""

import ctypes
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from test_stored_formats import RELEASED, unpack, without_additions

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def obey_modes():
    """Makes the modes of files hold for root too."""
    if os.getuid() == 0:
        assert ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0) == 0


AS_READER = {"preexec_fn": obey_modes}


@contextmanager
def protected(path):
    """Also checks that nothing in its folder has changed afterwards."""
    folder = path if path.is_dir() else path.parent

    def contents():
        return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}

    before = contents()
    subprocess.run(["chmod", "-R", "a-w", path], check=True)
    try:
        yield
    finally:
        subprocess.run(["chmod", "-R", "u+w", path], check=True)
    assert contents() == before


@pytest.mark.parametrize("part", [".", ".lastgood/results.db"])
@pytest.mark.parametrize("migrated", [False, True])
def test_it_is_read_whole_and_left_as_it_is(lastgood, tmp_path, part, migrated):
    unpack(lastgood, RELEASED[0])
    if migrated:
        lastgood("list")
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    lastgood.environ["TMPDIR"] = str(temporary)

    with protected(lastgood.folder / part):
        for command, then in json.loads((lastgood.folder / "printed.json").read_text()).items():
            now = json.loads(lastgood(*command.split(), "--format", "json", **AS_READER).stdout)
            assert without_additions(now, then) == then, command
        lastgood("report", "--single", tmp_path / "page.html", **AS_READER)

    assert "alpha loses its layout" in (tmp_path / "page.html").read_text()
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("suffixes", [["", "-wal"], ["", "-wal", "-shm"]])
def test_what_a_killed_writer_left_in_its_log_is_read(lastgood, tmp_path, suffixes):
    path = unpack(lastgood, RELEASED[0])
    live = path.rename(tmp_path / "live.db")
    with closing(sqlite3.connect(live, isolation_level=None)) as store:
        store.execute("PRAGMA journal_mode = WAL")
        store.execute("UPDATE nights SET verdict = 'only in the log'")
        for suffix in suffixes:
            shutil.copy(f"{live}{suffix}", f"{path}{suffix}")
    assert b"only in the log" not in path.read_bytes()

    with protected(lastgood.folder):
        assert "only in the log" in lastgood("list", "--format", "json", **AS_READER).stdout


@pytest.mark.parametrize("command", ["nightly", "bisect --good a.txt --bad a.txt fit", "run fit"])
def test_a_command_that_records_says_what_to_do(lastgood, index, command):
    index.add("alpha", "1")
    unpack(lastgood, RELEASED[0])
    lastgood.write("a.txt", "alpha==1\n")
    words = [*command.split(), *(["--env", "a.txt"] if command == "run fit" else [])]

    with protected(lastgood.folder):
        error = lastgood(*words, status=4, **AS_READER).stderr

    assert ".lastgood/results.db" in error and "a copy of the project that you can write" in error
