"""The machine's Chromium, headless, with no name that it could look up."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SYSTEM_PACKAGES = Path(__file__).resolve().parents[2] / ".scripts/system-packages.sh"
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@contextmanager
def chromium():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program:
        why = subprocess.run([SYSTEM_PACKAGES, "why-no-browser"], capture_output=True, text=True)
        if why.returncode == 0:
            pytest.skip(why.stdout.strip())
        raise RuntimeError("there is no chromium; run `make test`, or name one in $CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()
