"""Serves a catalogue on loopback, prints the address, and ends with its standard input.

A line of the catalogue is NAME VERSION DAY (of January 2021), then any of: a requirement,
`+yanked`, `+source`, `+unbuildable`, `+large`, `+tag=TAG`, `+file=PATH`. The first part of a
path chooses the manner: json, html (times in the JSON API), bare (no times), flaky, cut,
rationed (a file may be read for its metadata and for itself, and no more), or a status.
"""

import base64
import hashlib
import io
import json
import sys
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "e2e"))
from source_archive import source_archive  # noqa: E402


class Release:
    def __init__(self, line):
        self.name, self.version, day, *words = line.split()
        self.time = f"2021-01-{int(day):02}T12:00:00Z"
        self.requires = [word for word in words if word[0] != "+"]
        self.options = dict(word[1:].partition("=")[::2] for word in words if word[0] == "+")
        self.stem = f"{self.name}-{self.version}"
        self.filename = f"{self.stem}-{self.options.get('tag', 'py3-none-any')}.whl"
        self.content = self.wheel()
        if {"source", "unbuildable"} & set(self.options):
            self.filename, self.content = f"{self.stem}.tar.gz", self.source()

    def wheel(self):
        metadata = f"Metadata-Version: 2.1\nName: {self.name}\nVersion: {self.version}\n"
        metadata += "".join(f"Requires-Dist: {each}\n" for each in self.requires)
        files = {
            self.options.get("file", f"{self.name}.py"): f"WHO = '{self.stem}'\n",
            f"{self.stem}.dist-info/METADATA": metadata,
            f"{self.stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        }
        if "large" in self.options:
            files[f"{self.name}.dat"] = " " * (30 << 20)
        record = f"{self.stem}.dist-info/RECORD"
        rows = [f"{record},,\n"]
        for path, text in files.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest())
            rows.append(f"{path},sha256={digest.decode().rstrip('=')},{len(text)}\n")
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for path, text in (files | {record: "".join(rows)}).items():
                archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def source(self):
        build = f"assert {'source' in self.options}, 'no compiler'"
        return source_archive(self.stem, self.filename, self.content, build)


def listing(manner, releases):
    if manner in ("html", "bare"):
        links = [
            f"<a href='../../files/{r.filename}' {'data-yanked' * ('yanked' in r.options)}>"
            f"{r.filename}</a>"
            for r in releases
        ]
        return "text/html", "".join(links).encode()
    files = [
        {
            "filename": r.filename,
            "url": f"../../files/{r.filename}",
            "hashes": {},
            "upload-time": r.time,
            "yanked": "yanked" in r.options,
        }
        for r in releases
    ]
    page = {"meta": {"api-version": "1.1"}, "name": releases[0].name, "files": files}
    return "application/vnd.pypi.simple.v1+json", json.dumps(page).encode()


def find(manner, area, name):
    releases = [r for r in CATALOGUE if name.replace("%2B", "+") in (r.name, r.filename)]
    if releases and area == "simple":
        return listing(manner, releases)
    if releases and area == "files":
        return "application/octet-stream", releases[0].content
    if releases and area == "pypi" and manner == "html":
        times = {r.version: [{"upload_time_iso_8601": r.time}] for r in releases}
        return "application/json", json.dumps({"releases": times}).encode()
    return None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        manner, area, name, *_ = [*self.path.strip("/").split("/"), ""]
        ASKED[self.path] += self.command == "GET"
        found = find(manner, area, name)
        status = int(manner) if manner.isdigit() else 200 if found else 404
        if manner == "flaky" and ASKED[self.path] == 1:
            status = 503
        if (manner, area) == ("rationed", "files") and ASKED[self.path] > 2:
            status = 403
        content_type, data = found if status == 200 else ("text/plain", b"")
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data[:40] if (manner, area) == ("cut", "files") else data)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


ASKED = Counter()
CATALOGUE = [Release(line) for line in sys.argv[1].splitlines()]
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
server.handle_error = lambda *_: None
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
