"""Reading bundles that lastgood did not write: by the format's description, and against it."""

import gzip
import hashlib
import io
import json
import platform
import tarfile
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples" / "bundle"
CASE = {
    "name": "flag",
    "directory": "case",
    "script": "case/flag.py",
    "target": "cpu",
    "boundaries": [
        {
            "change": "XLA_FLAGS",
            "passes": "manifests/good.json",
            "fails": "manifests/bad.json",
            "signature": "ValueError: flagged",
        }
    ],
}


def version_1(**case):
    return {
        "case/flag.py": "import os\nif os.environ.get('XLA_FLAGS'): raise ValueError('flagged')\n",
        "manifests/good.json": '{"schema": 1, "packages": [], "variables": {}}',
        "manifests/bad.json": '{"schema": 1, "packages": [], "variables": {"XLA_FLAGS": "--x"}}',
        "replay.json": json.dumps({"case": CASE | case, "wheels": [], "added later": 1}),
    }


def row(path, text):
    return {"path": path, "size": len(text), "sha256": hashlib.sha256(text.encode()).hexdigest()}


def link(name, kind, target):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return member


def pack(files, listed=None, extra=(), schema=1):
    rows = [row(path, text) for path, text in files.items()] if listed is None else listed
    contents = {"contents.json": json.dumps({"schema": schema, "files": rows})}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path, text in (contents | files).items():
            member = tarfile.TarInfo(f"bundle/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        for member in extra:
            archive.addfile(member)
    return gzip.compress(buffer.getvalue(), mtime=0)


GOOD = version_1()
ROWS = [row(path, text) for path, text in GOOD.items()]
EMPTY = row("case/link", "")
WHEEL_OUTSIDE = json.dumps({"case": CASE, "wheels": [{"name": "a", "path": "../a.whl"}]})
BAD = {
    "does not have its recorded hash": pack(
        GOOD | {"case/flag.py": GOOD["case/flag.py"].upper()}, ROWS
    ),
    "does not have its recorded size": pack(GOOD | {"case/flag.py": "pass"}, ROWS),
    "'case/link' is missing": pack(GOOD, [*ROWS, EMPTY]),
    "'bundle/more' is not in the table": pack(GOOD | {"more": ""}, ROWS),
    "or comes twice": pack(GOOD, extra=[tarfile.TarInfo("bundle/replay.json")]),
    "'bundle/../escaped' is not in": pack(GOOD | {"../escaped": ""}, ROWS),
    "'../../../escaped' is not a plain path": pack(GOOD | {"../../../escaped": ""}),
    "'/escaped' is not a plain path": pack(GOOD | {"/escaped": ""}),
    "'\\033[2J' is not a plain path": pack(GOOD | {"\x1b[2J": ""}),
    "both a file and a folder": pack(GOOD | {"case": ""}),
    "'bundle/case/link' is a link": pack(
        GOOD, [*ROWS, EMPTY], [link("bundle/case/link", tarfile.SYMTYPE, "../..")]
    ),
    "is a link or another": pack(
        GOOD, [*ROWS, EMPTY], [link("bundle/case/link", tarfile.LNKTYPE, "bundle/replay.json")]
    ),
    "at most 50000 files and 64 GiB": pack(GOOD, [*ROWS, EMPTY | {"size": 2**63 - 1}]),
    "over the limit of 16 MiB": pack(GOOD, [EMPTY | {"padding": " " * 2**24}]),
    "version 2, and this lastgood reads up to 1": pack(GOOD, schema=2),
    "damaged or cut short": pack(GOOD)[:-120],
    "not as `lastgood bundle` writes them": gzip.compress(bytes(10240)),
    "'script' is not a plain path": pack(version_1(script="../../escaped.py")),
    "'directory' is not a plain path": pack(version_1(directory="/")),
    "the name of a built-in target": pack(version_1(target="../own")),
    "a path inside the bundle": pack(GOOD | {"replay.json": WHEEL_OUTSIDE}),
}


@pytest.mark.parametrize("unzip", [bytes, gzip.decompress])
def test_version_1_replays(lastgood, unzip):
    lastgood.write("download", unzip((SAMPLES / "version-1.tar.gz").read_bytes()))

    results = lastgood.json("run", "download", "--python", platform.python_version())["results"]

    assert [result["judgement"] for result in results] == ["pass", "known_failure"]


def test_the_sound_one_that_the_others_are_made_from_replays(lastgood):
    lastgood.write("good.tar.gz", pack(GOOD))

    assert "1 passed, 1 known failure" in lastgood("run", "good.tar.gz").stdout


def test_a_slowdown_is_timed_but_not_judged(lastgood):
    boundary = CASE["boundaries"][0] | {"signature": "slowdown"}
    lastgood.write("slow.tar.gz", pack(version_1(boundaries=[boundary]) | {"case/flag.py": "pass"}))

    done = lastgood("run", "slow.tar.gz")

    assert "2 passed" in done.stdout
    assert "the slowdown is not judged" in done.stdout


@pytest.mark.parametrize("complaint", BAD)
def test_a_bad_bundle_is_refused_and_leaves_nothing(lastgood, tmp_path, complaint):
    lastgood.write("bad.tar.gz", BAD[complaint])

    [message] = lastgood("run", "bad.tar.gz", status=2).stderr.splitlines()

    assert "bad.tar.gz: " in message
    assert complaint in message
    assert not list(tmp_path.rglob("escaped"))
    assert not list(tmp_path.rglob("flag.py"))
    assert not (lastgood.folder / ".lastgood").exists()
