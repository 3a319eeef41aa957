"""Debian's Firefox, headless, with no name that it could look up."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "dom.events.testing.asyncClipboard": True,  # a page may then read the clipboard
}


@contextmanager
def firefox():
    program = shutil.which(os.environ.get("FIREFOX", "firefox-esr"))
    if not program:
        if not os.environ.get("FIREFOX") and not subprocess.getoutput(
            "apt-cache pkgnames firefox-esr 2>&-"
        ):
            pytest.skip("This system has no package firefox-esr. Name a Firefox in $FIREFOX.")
        raise RuntimeError("there is no firefox-esr; run `make test`, or name one in $FIREFOX")
    with sync_playwright() as playwright:
        # This channel speaks WebDriver BiDi, and so needs no Firefox of Playwright's own.
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=PREFERENCES
        )
        try:
            yield browser
        finally:
            browser.close()
