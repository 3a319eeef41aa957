"""A made-up conda channel on loopback, with real packages for the real micromamba."""

import hashlib
import io
import json
import os
import platform
import sys
import tarfile
import threading
from contextlib import contextmanager
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from index import Release

SUBDIR = "linux-" + platform.machine().replace("x86_64", "64")
PYTHON = platform.python_version()
SITE = "lib/python{}.{}/site-packages".format(*sys.version_info)
BASE_PYTHON = os.path.realpath(sys.executable)
DAY_IN_MILLISECONDS = 24 * 60 * 60 * 1000


def archive(index, files, links):
    paths = [{"_path": path, "path_type": "softlink", "size_in_bytes": 0} for path in links]
    for path, data in files.items():
        size = {"size_in_bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        paths.append({"_path": path, "path_type": "hardlink"} | size)
    info = {"index.json": index, "paths.json": {"paths_version": 1, "paths": paths}}
    contents = {f"info/{name}": json.dumps(value).encode() for name, value in info.items()} | files

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as tar:
        for path, data in contents.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
        for path, target in links.items():
            entry = tarfile.TarInfo(path)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            tar.addfile(entry)
    return buffer.getvalue()


class Channel:
    """Answers under any channel's name. `refusals` maps a part of a path to a status."""

    def __init__(self):
        self.url = ""
        self.records = {}
        self.archives = {}
        self.refusals = {}
        self.requests = []
        self.token = ""  # what every path must hold
        self.add_python(PYTHON)
        self.add("pip", "1=0", "2=0")

    def add_python(self, version):
        # A venv's marker makes the tests' own interpreter take the conda prefix for its own.
        marker = f"home = {os.path.dirname(BASE_PYTHON)}\ninclude-system-site-packages = false\n"
        files = {"pyvenv.cfg": marker.encode(), f"{SITE}/README": b"."}
        self.publish(f"python={version}=h0_0", files, links={"bin/python": BASE_PYTHON})

    def publish(self, pin, files, links=None, depends=(), constrains=()):
        """Publish NAME=VERSION=BUILD, a day after the last one."""
        name, version, build = pin.split("=")
        index = {
            "name": name,
            "version": version,
            "build": build,
            "build_number": int(build.rpartition("_")[2]),
            "subdir": SUBDIR,
            "depends": list(depends),
            "constrains": list(constrains),
            "timestamp": (19000 + len(self.records)) * DAY_IN_MILLISECONDS,
        }
        filename = f"{name}-{version}-{build}.tar.bz2"
        data = self.archives[filename] = archive(index, files, links or {})
        digests = {kind: hashlib.new(kind, data).hexdigest() for kind in ("md5", "sha256")}
        self.records[filename] = index | digests | {"size": len(data)}

    def add(self, name, *releases, module=None, body="", top="", depends=(), constrains=()):
        """Publish each VERSION=BUILD of a module, which is like those of the `index` fixture."""
        for each in releases:
            release = Release(module or name, each.split("=")[0], date.min, top=top, body=body)
            info = f"{release.module}-{release.version}.dist-info"
            files = {
                f"{release.module}/__init__.py": release.source,
                f"{info}/METADATA": release.metadata,
                f"{info}/INSTALLER": b"conda\n",
            }
            record = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
            files[f"{info}/RECORD"] = record.encode()
            placed = {f"{SITE}/{path}": data for path, data in files.items()}
            self.publish(f"{name}={each}", placed, None, ["python", *depends], constrains)

    def answer(self, path):
        *_, subdir, filename = path.split("/")
        self.requests.append(path)
        if self.token not in path:
            return 401, b""
        for part, status in self.refusals.items():
            if part in path:
                return status, b""
        if filename == "repodata.json":
            listing = {"packages": self.records if subdir == SUBDIR else {}, "packages.conda": {}}
            return 200, json.dumps({"info": {"subdir": subdir}} | listing).encode()
        return (200, self.archives[filename]) if filename in self.archives else (404, b"")


@contextmanager
def serve_channel():
    channel = Channel()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            status, body = channel.answer(self.path)
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "public, max-age=0")
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        channel.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield channel
        finally:
            server.shutdown()


def use_mirror(lastgood, url):
    condarc = f"channel_alias: {url}\nremote_max_retries: 0\nremote_backoff_factor: 0\n"
    (lastgood.folder.parent / "home" / ".condarc").write_text(condarc)
