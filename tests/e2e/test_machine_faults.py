"""Commands side by side, a full disk and a failing index: none of them becomes a verdict."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from bisecting import ENDS, alpha_breaks_in_4, blames
from private_network import IS_ROOT, UNSHARE

ALPHA_4 = [[("alpha", "3", "4", "culprit")]]


@pytest.fixture(autouse=True)
def regression(lastgood, index):
    alpha_breaks_in_4(lastgood, index)


def require_no_verdict(folder):
    with closing(sqlite3.connect(folder / ".lastgood" / "results.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert store.execute("SELECT count(result) FROM bisections").fetchone() == (0,)
        runs = store.execute("SELECT answer FROM answers WHERE question LIKE 'run %'")
        assert {json.loads(answer)["reason"] for (answer,) in runs} <= {None, "KeyError: 'layout'"}


def test_commands_share_a_new_store_and_cache(lastgood):
    bisections = [lastgood.start("bisect", "--format", "json", *ENDS, "case.py") for _ in "ab"]
    run = lastgood.start("run", "--env", "good.txt", "case.py")
    while run.poll() is None:
        lastgood("gc", "--limit", "0")
    for process in (run, *bisections):
        out, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
        assert process is run or blames(json.loads(out)) == ALPHA_4
    entries = {entry["id"].partition(":")[0] for entry in lastgood.json("list")["entries"]}
    assert entries == {"run", "bisection"}


def test_a_cache_whose_path_has_a_colon(lastgood):
    """PATH cannot name such a folder, so a command would find some other Python."""
    lastgood.environ["LASTGOOD_CACHE"] += ":colon"
    lastgood("run", "--env", "good.txt", "case.py")
    for command in (("run", "--env"), ("shell",)):
        done = lastgood(*command, "good.txt", "--", "python", "-c", "", status=2)
        assert "colon in" in done.stderr


@contextmanager
def small_disk(lastgood, folder):
    """Mount 4 MB there, for lastgood alone, and yield the path by which the test sees it."""
    folder.mkdir()
    mount = 'mount -t tmpfs -o size=4m small "$0" && echo mounted && read -r end'
    as_root = UNSHARE if IS_ROOT else ("unshare", "--map-root-user")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*as_root, "--mount", "sh", "-c", mount, folder], **pipes) as holder:
        if holder.stdout.readline() != "mounted\n":
            pytest.skip("this machine lets this user mount no tmpfs; run the tests as root")
        user = "" if IS_ROOT else "--user --preserve-credentials"
        enter = f'exec nsenter --target {holder.pid} {user} --mount --wd="$PWD"'
        wrapper = lastgood.write("../inside", f'#!/bin/sh\n{enter} "{lastgood.binary}" "$@"\n')
        wrapper.chmod(0o755)
        lastgood.binary = wrapper
        yield Path(f"/proc/{holder.pid}/root{folder}")


def bisect_as_room_is_made(lastgood, disk, step):
    """From a disk that is full, so that it runs out at one stage after another."""
    ballast = disk / "ballast"
    with suppress(OSError):
        ballast.write_bytes(bytes(8 << 20))
    arguments = ("bisect", "--format", "json", *ENDS, "--resume", "case.py")
    done = lastgood(*arguments, status=4)
    while done.returncode == 4:
        assert "disk" in done.stderr or "No space left" in done.stderr
        os.truncate(ballast, ballast.stat().st_size - step)
        done = lastgood(*arguments, status=None)
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert blames(answer) == ALPHA_4
    assert answer["causes"][0]["changes"][0]["untested"] == []


def test_a_cache_on_a_full_disk(lastgood):
    with small_disk(lastgood, lastgood.cache) as disk:
        bisect_as_room_is_made(lastgood, disk, step=40 << 10)


def test_a_store_on_a_full_disk(lastgood):
    store = lastgood.folder / "store"
    (lastgood.folder / ".lastgood").symlink_to(store)
    with small_disk(lastgood, store) as disk:
        bisect_as_room_is_made(lastgood, disk, step=100 << 10)


def test_a_case_that_meets_a_full_disk_has_not_failed(lastgood):
    writes = "import alpha\nif alpha.__version__ > '1':\n    open('/dev/full', 'wb', 0).write(b'.')"
    lastgood.write("case.py", writes)
    assert "disk" in lastgood("bisect", *ENDS, "case.py", status=4).stderr
    require_no_verdict(lastgood.folder)

    lastgood.write_case("leak", writes, pattern="No space left")
    assert blames(lastgood.json("bisect", *ENDS, "leak")) == [[("alpha", "1", "2", "culprit")]]


class FaultyMirror:
    """Relays to an index, and has `fault` answer each request that matches `about`."""

    def __init__(self, index, about, fault):
        self.fault = fault
        self.about = about
        self.upstream = ("127.0.0.1", urlsplit(index.url).port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/simple"
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self.relay, args=(client,), daemon=True).start()

    def relay(self, client):
        closing_header = b"\r\nConnection: close\r\n"
        with suppress(OSError), client, socket.create_connection(self.upstream) as server:
            request = client.recv(1 << 16)
            server.sendall(request.replace(b"\r\n", closing_header, 1))
            server.shutdown(socket.SHUT_WR)
            answer = b"".join(iter(lambda: server.recv(1 << 16), b""))
            answer = answer.replace(b"\r\n", closing_header, 1)
            if self.fault and re.search(self.about, request):
                self.fault(client, answer)
            else:
                client.sendall(answer)


def refuse(status):
    head = b"HTTP/1.1 %d No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % status
    return lambda client, _: client.sendall(head)


def cut(client, answer):
    client.sendall(answer[:-400])


def stall(client, answer):
    cut(client, answer)
    client.recv(1)  # until it gives up


def keep_silent(client, _):
    client.recv(1)


WHEEL = rb"alpha-[34]-py3-none-any.whl "
LISTING = rb"(?s)/simple/alpha/ .*User-Agent: lastgood"  # uv's own requests go through
FAULTS = {
    "wheel-401": (WHEEL, refuse(401)),
    "wheel-429": (WHEEL, refuse(429)),
    "wheel-503": (WHEEL, refuse(503)),
    "wheel-cut": (WHEEL, cut),
    "wheel-stall": (WHEEL, stall),
    "listing-cut": (LISTING, cut),
    "listing-empty": (LISTING, refuse(200)),
    "listing-404": (LISTING, refuse(404)),
    "listing-stall": (LISTING, keep_silent),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_request_that_fails_in_the_middle_of_a_bisection(lastgood, index, fault):
    mirror = FaultyMirror(index, *FAULTS[fault])
    impatient = {"UV_HTTP_RETRIES": "0", "UV_HTTP_TIMEOUT": "3"}
    with mirror.listener:
        arguments = (*ENDS, "--index-url", mirror.url, "case.py")
        done = lastgood("bisect", *arguments, env=impatient, status=4)
        assert "check" in done.stderr and done.stdout == ""
        require_no_verdict(lastgood.folder)

        mirror.fault = None
        answer = lastgood.json("bisect", "--resume")
    assert blames(answer) == ALPHA_4
    assert answer["causes"][0]["changes"][0]["untested"] == []
