"""Reads an HTML report in a browser, as a person would."""

import re
import sys
from pathlib import Path

import pytest
from chromium import chromium
from firefox import firefox

AXE = Path(sys.prefix) / "axe/node_modules/axe-core/axe.min.js"
PHONE = {"width": 360, "height": 740}
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
# The texts that are cut short, or reach past their picture, their card or the page.
FIND_CUT = """all => all.filter(each => {
    const own = each.getBoundingClientRect();
    const card = (each.closest(".card") ?? document.body).getBoundingClientRect();
    const isShortened = each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1;
    const plot = each.closest("svg")?.getBoundingClientRect() ?? card;
    return isShortened || own.left < plot.left - 1 || own.right > plot.right + 1;
}).map(each => each.textContent)"""
RUN_AXE = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]);
}"""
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

    def wait(self):
        """Until the view that the address names is drawn, pictures and all."""
        self.page.evaluate(NEXT_FRAME)
        self.page.wait_for_selector("#view[aria-busy=false]", state="attached")
        self.page.evaluate(NEXT_FRAME)

    def forgive_failed_loads(self):
        self.faults[:] = [fault for fault in self.faults if "ERR_FILE_NOT_FOUND" not in fault]

    def back(self):
        self.page.evaluate("new Promise(done => { onpopstate = () => done(); history.back(); })")
        self.wait()

    def go(self, address=""):
        self.page.goto(self.path.as_uri() + address)
        self.wait()
        return self

    def find(self, selector):
        return self.page.locator(selector).filter(visible=True)

    def texts(self, selector):
        return [text.strip() for text in self.find(selector).all_text_contents()]

    def click(self, selector):
        self.find(selector).first.click()
        self.wait()

    def choose(self, label, text):
        self.page.get_by_label(label, exact=True).select_option(label=text)
        self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def copy(self, caption):
        self.click(f".copyable:has(figcaption:has-text('{caption}')) button")
        self.find("button:text-is('Copied')").first.wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")

    def rows(self, selector):
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
        return self.find(f"{selector} tbody tr").evaluate_all(script)

    def chosen(self):
        return self.page.locator("main option:checked").all_text_contents()

    def is_in_sight(self, selector):
        script = "each => each.getBoundingClientRect().bottom + scrollY <= innerHeight"
        return self.find(selector).first.evaluate(script)

    def cut_texts(self, selector):
        assert self.find(selector).count() > 0
        return self.find(selector).evaluate_all(FIND_CUT)

    def check_access(self):
        """By every rule that axe-core has on by default: WCAG 2.1 AA, and its best practices."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(f"() => {{ {AXE.read_text()} }}")
        self.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        self.wait()
        found = self.page.evaluate(RUN_AXE)
        assert not found, (self.page.url, found)

    def check_view(self):
        self.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        self.wait()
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


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request):
    with request.param() as running:
        yield running


@pytest.fixture
def read(browser):
    """Opens a report, with any options of a browser context."""
    readers = []
    # Firefox has a preference for that.
    is_chromium = browser.browser_type.name == "chromium"
    permissions = ["clipboard-read", "clipboard-write"] if is_chromium else []

    def open_report(path, **options):
        page = browser.new_page(permissions=permissions, **options)
        readers.append(Reader(page, path / "reports" / "index.html" if path.is_dir() else path))
        return readers[-1].go()

    yield open_report
    for reader in readers:
        reader.page.close()
    assert [fault for reader in readers for fault in reader.faults] == []
