"""Fixtures for tests that drive the lastgood binary from outside, with no network but loopback."""

import json
import os
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GIT_SERIES = ".".join(subprocess.getoutput("pkg-config --modversion libgit2").split(".")[:2])
sys.path.insert(0, str(ROOT / "tests" / "acceptance"))
from conda_channel import serve_channel, use_mirror  # noqa: E402
from index import Index, Release, serve  # noqa: E402

SANITIZER_STATUS = 99
# Each fork copies the page tables of the freed memory that is held back, 256 MB by default.
# GCC 12's leak check can crash on the bounds that it guesses for a library's thread-local data.
ASAN_OPTIONS = "quarantine_size_mb=16:intercept_tls_get_addr=0"
SECONDS_PER_COMMAND = 300


class Lastgood:
    """The binary, in a project folder of its own.

    `folder` is where it runs, and `environ` its variables, which a test may change.
    """

    def __init__(self, binary, scratch):
        self.binary = binary
        self.folder = scratch / "project"
        self.cache = scratch / "cache"
        self.starts = scratch / "starts"  # where some scripts note that they ran
        self.sanitizer_reports = scratch / "sanitizer"
        for folder in (self.folder, self.sanitizer_reports, scratch / "home"):
            folder.mkdir()
        sanitizer = f"log_path={self.sanitizer_reports}/report:exitcode={SANITIZER_STATUS}"
        self.environ = {
            # The interpreter that runs the tests comes first, and uv lies beside it.
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "HOME": str(scratch / "home"),
            "LANG": "C.UTF-8",
            "LASTGOOD_CACHE": str(self.cache),
            "LASTGOOD_COLAB_REPOSITORY": str(scratch / "backend-info"),
            "LASTGOOD_DATA": str(scratch / "shipped"),
            "LASTGOOD_SILENCE": "0",  # or what is printed would depend on the machine's load
            "UV_CACHE_DIR": str(scratch / "uv"),  # the user's own, which lastgood leaves alone
            # These hide the machine's own /etc/pip.conf and /etc/uv/uv.toml.
            "PIP_CONFIG_FILE": os.devnull,
            "XDG_CONFIG_DIRS": str(scratch / "etc"),
            "ASAN_OPTIONS": f"{sanitizer}:{ASAN_OPTIONS}",
            "TSAN_OPTIONS": sanitizer,
            "UBSAN_OPTIONS": f"{sanitizer}:print_stacktrace=1",
            "G_DEBUG": "fatal-criticals",
            "G_SLICE": "always-malloc",
        }
        (scratch / "etc" / "uv").mkdir(parents=True)

    def start(self, *arguments, env=None, **options):
        """Start it without waiting. `env` adds variables, and the rest goes to Popen."""
        defaults = {
            "cwd": self.folder,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "errors": "replace",
        }
        command = [self.binary, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environ | (env or {}), **defaults | options)

    def __call__(self, *arguments, status=0, input=None, **options):
        """Run it to its end, and require an exit status, unless `status` is None."""
        if input is not None:
            options["stdin"] = subprocess.PIPE
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(input, timeout=SECONDS_PER_COMMAND)
            finally:
                process.kill()
        self.require_no_sanitizer_report()
        assert process.returncode != SANITIZER_STATUS, err
        assert status in (None, process.returncode), f"status {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def json(self, command, *arguments, **options):
        """Run a command with `--format json`, and return what it printed, parsed."""
        return json.loads(self(command, "--format", "json", *arguments, **options).stdout)

    def write(self, name, content):
        """Write text, bytes, or a dict as JSON into the project, and return the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write_case(self, name, failing, working=None, **fields):
        """Write cases/NAME from the text of its scripts and the fields of its case.json."""
        self.write(f"cases/{name}/case.json", {"schema": 1, "title": name} | fields)
        self.write(f"cases/{name}/failing.py", failing)
        if working is not None:
            self.write(f"cases/{name}/working.py", working)

    def require_no_sanitizer_report(self):
        reports = [path.read_text() for path in self.sanitizer_reports.iterdir()]
        if reports:
            pytest.fail("\n".join(reports), pytrace=False)


class LoopbackIndex(Index):
    """An index at `url` that starts empty.

    Set `html_only = True`, `login = (user, password)` or `status = 503` to change its answers.
    """

    def __init__(self):
        super().__init__()
        self.url = ""
        self.cache_control = "no-cache"  # so that a later command sees a later release
        self._next_day = date(2021, 1, 4)

    def add(self, module, *versions, uploaded=None, **fields):
        """Publish releases of a module, a day apart unless `uploaded` gives their date.

        The fields are those of `Release`: `body="raise KeyError"` breaks the module's `work(x)`.
        """
        for version in versions:
            self.publish(Release(module, version, uploaded or self._next_day, **fields))
            self._next_day += timedelta(days=1)


@pytest.fixture
def index():
    """A `LoopbackIndex`, served for the length of the test."""
    served = LoopbackIndex()
    with serve(served) as served.url:
        yield served


def new_lastgood(scratch, index):
    """A `Lastgood` for $LASTGOOD_BINARY, or else build/lastgood.

    Its default index is `index`, so that no test reaches the real one by accident.
    """
    binary = shutil.which(os.environ.get("LASTGOOD_BINARY", str(ROOT / "build" / "lastgood")))
    if not binary:
        pytest.fail("there is no lastgood binary; run `make`, or set LASTGOOD_BINARY")
    program = Lastgood(os.path.abspath(binary), scratch)
    (scratch / "etc" / "uv" / "uv.toml").write_text(f'index-url = "{index.url}"\n')
    return program


@pytest.fixture
def lastgood(tmp_path, index):
    """A `Lastgood` whose default index is the `index` fixture."""
    program = new_lastgood(tmp_path, index)
    yield program
    program.require_no_sanitizer_report()


@pytest.fixture
def channel(lastgood):
    """A `Channel` that the user's .condarc names as their mirror."""
    assert shutil.which("micromamba"), "micromamba is missing; `make test` installs it"
    with serve_channel() as served:
        use_mirror(lastgood, served.url)
        yield served
