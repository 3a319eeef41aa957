"""Reads an HTML report in a browser, as a person would."""

import re

from chromium import wait_until_drawn

LEAKS = re.compile(r"\b(undefined|null|NaN|false)\b|\[object")


class Reader:
    """A tab, which notes in `faults` whatever a report must never do."""

    def __init__(self, page, path):
        self.page = page
        self.path = path
        self.faults = []
        self.requests = []
        page.set_default_timeout(60_000)
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.type), dialog.dismiss()))
        page.on("request", self.note_request)

    def note_request(self, request):
        self.requests.append(request.url)
        if not request.url.startswith(self.path.parent.as_uri()):
            self.faults.append(request.url)

    def go(self, address=""):
        self.page.goto(self.path.as_uri() + address)
        wait_until_drawn(self.page)
        return self

    def find(self, selector):
        return self.page.locator(selector).filter(visible=True)

    def texts(self, selector):
        return [text.strip() for text in self.find(selector).all_text_contents()]

    def click(self, selector):
        self.find(selector).first.click()
        wait_until_drawn(self.page)

    def choose(self, label, text):
        self.page.get_by_label(label, exact=True).select_option(label=text)
        wait_until_drawn(self.page)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            wait_until_drawn(self.page)

    def copy(self, caption):
        self.click(f".copyable:has(figcaption:has-text('{caption}')) button")
        self.find("button:text-is('Copied')").first.wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")

    def rows(self, selector):
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
        return self.find(f"{selector} tbody tr").evaluate_all(script)

    def check_view(self):
        self.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        wait_until_drawn(self.page)
        where = self.page.url
        assert self.texts("h1") != ["Not in this report"], where
        assert not LEAKS.search(self.find("main").inner_text()), where
        assert self.page.locator("img, [onerror], [href^=javascript]").count() == 0, where
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), where

    def crawl(self):
        """Check every view that a link leads to, and return their addresses."""
        script = "links => links.map(link => link.getAttribute('href'))"
        addresses = ["#/"]
        for address in addresses:
            self.go(address).check_view()
            found = self.page.locator("[href^='#']").evaluate_all(script)
            addresses += sorted(set(found) - set(addresses))
        return addresses
