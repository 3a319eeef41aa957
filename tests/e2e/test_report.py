"""`lastgood report`: the files that it writes, and what the page says without a browser."""

import re
import sqlite3
from contextlib import closing
from html.parser import HTMLParser

import pytest
from made_up_nights import make_up_nights

HOSTILE = "\"'><img src=x onerror=alert(1)>&amp;%s"
USES_ALPHA = "import alpha\nalpha.work(1)\n"


class Page(HTMLParser):
    """The elements of a page, and its text: all of it, and by the tag that holds it."""

    def __init__(self, path):
        super().__init__()
        self.elements = []
        self.texts = {}
        self._open = []
        self.feed(path.read_text(encoding="utf-8"))
        assert self._open == []

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag not in ("meta", "link"):
            self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        for tag in set(self._open):
            self.texts[tag] = self.texts.get(tag, "") + data

    def values(self, attribute):
        return [found[attribute] for _, found in self.elements if attribute in found]


def report(lastgood):
    assert lastgood("report").stdout == "reports/index.html\n"
    return Page(lastgood.folder / "reports" / "index.html")


@pytest.fixture
def regression(lastgood, index):
    """Case `c` breaks at alpha 1.2, between old.txt and new.txt, with hostile text everywhere."""
    index.add("alpha", "1.0", "1.1")
    index.add("alpha", "1.2", "1.3", body=f"raise ValueError({HOSTILE!r})")
    lastgood.write("old.txt", "alpha==1.0\n")
    lastgood.write("new.txt", "alpha==1.3\n")
    lastgood.write(HOSTILE, "alpha==1.3\n")
    lastgood.write_case("c", USES_ALPHA, "pass", title=HOSTILE, source=f"https://x.test/{HOSTILE}")


def test_without_results(lastgood):
    assert "no results" in lastgood("report").stderr
    assert report(lastgood).texts["h1"] == "No results yet"


def test_another_folder(lastgood):
    answer = lastgood.json("report", "-o", "public/nightly")
    assert answer == {"schema": 1, "path": "public/nightly/index.html", "runs": 0, "bisections": 0}
    assert (lastgood.folder / answer["path"]).is_file()


def test_a_folder_that_cannot_be_made(lastgood):
    lastgood.write("taken", "")
    done = lastgood("report", "-o", "taken", status=None)
    assert done.returncode in (2, 4)
    assert "taken" in done.stderr


@pytest.mark.parametrize(
    "options", [("--single", "a.html", "-o", "b"), ("--single", ""), ("-o", "")]
)
def test_bad_usage_writes_nothing(lastgood, options):
    lastgood("report", *options, status=2)
    assert list(lastgood.folder.iterdir()) == []


@pytest.mark.usefixtures("regression")
def test_the_first_screen_follows_the_news(lastgood):
    lastgood("run", "--env", "old.txt")
    assert report(lastgood).texts["h1"] == "Nothing new is broken"

    lastgood("run", "--env", "old.txt", "--env", HOSTILE, status=1)
    page = report(lastgood)
    assert page.texts["h1"] == "1 new failure"
    assert f"c in {HOSTILE} cpu ValueError: {HOSTILE}" in page.texts["li"]

    lastgood("bisect", "--good", "old.txt", "--bad", "new.txt", "c")
    page = report(lastgood)
    assert page.texts["h1"] == "alpha 1.2 broke c"
    assert "alpha 1.1 → 1.2" in page.texts["article"]
    assert page.texts["pre"] == "lastgood upstream bisection:1" + "pip install alpha==1.1"
    assert page.values("src") == page.values("onerror") == []

    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store, store:
        store.execute("UPDATE bisections SET result = '{'")
    page = report(lastgood)
    assert page.texts["h1"] == "1 new failure"
    assert "could not read 1 stored bisection" in page.texts["footer"]


def test_a_night_reads_without_a_browser(lastgood):
    lastgood("report")
    make_up_nights(lastgood.folder, nights=8, cases=9, tracks=2, packages=3)
    page = report(lastgood)
    assert page.texts["h1"] == "3 cases broke because lib00 went from 1.11 to 1.12"
    assert page.texts["article"].count("KeyError: 'layout'") == 1
    assert re.findall(r"(\S+) in track-1 cpu", page.texts["article"]) == [
        "case-05",
        "case-06",
        "case-07",
    ]
    assert page.texts["pre"] == "pip install lib00==1.11"


def test_only_its_own_files_are_replaced(lastgood):
    stale = lastgood.write("reports/lastgood-data/run-99.js", "")
    left_by_a_kill = lastgood.write("reports/lastgood-data.new/run-98.js", "")
    lastgood.write("reports/junit.xml", "")
    lastgood("report")
    names = sorted(path.name for path in (lastgood.folder / "reports").iterdir())
    assert names == ["index.html", "junit.xml", "lastgood-data"]
    assert not (stale.parent / left_by_a_kill.name).exists()
    assert not stale.exists()


def test_a_single_file_says_what_it_leaves_out(lastgood):
    lastgood("report", "-o", "empty")
    make_up_nights(lastgood.folder, nights=35, cases=2, tracks=1, packages=3)
    answer = lastgood.json("report", "--single", "out/one.html")
    assert (answer["path"], answer["runs"]) == ("out/one.html", 30)
    assert [path.name for path in (lastgood.folder / "out").iterdir()] == ["one.html"]
    assert "leaves out 5 older runs" in Page(lastgood.folder / answer["path"]).texts["footer"]
    assert lastgood.json("report")["runs"] == 35


def test_long_logs_give_way_to_the_newest(lastgood):
    lastgood("report")
    make_up_nights(lastgood.folder, nights=14, cases=1, tracks=1, packages=3)
    with closing(sqlite3.connect(lastgood.folder / ".lastgood" / "results.db")) as store, store:
        store.execute("UPDATE texts SET content = content || ? WHERE id > 2", ["x" * 480_000])
    lastgood("report", "--single", "one.html")
    kept = re.findall(r"failing \{'run': (\d+)", (lastgood.folder / "one.html").read_text())
    # Eight logs fit, half of them the twin's: the last night, the two new failures, and one more.
    assert sorted(map(int, kept)) == [1, 8, 13, 14]
