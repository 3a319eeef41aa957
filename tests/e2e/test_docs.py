"""The manual links to what exists, and shows only commands and options that exist."""

import itertools
import os
import re
from urllib.parse import unquote, urlsplit

import pytest
from conftest import ROOT
from help_pages import read_pages
from markdown_it import MarkdownIt

DOCUMENTS = sorted([ROOT / "README.md", *ROOT.glob("*/README.md"), *ROOT.glob("docs/**/*.md")])
each_document = pytest.mark.parametrize(
    "path", DOCUMENTS, ids=lambda path: str(path.relative_to(ROOT))
)
# Those of sbatch, pip, conda and the like, which the manual names without their command.
OTHER_TOOLS_OPTIONS = {
    *("--array", "--cpus-per-task", "--gres", "--job-name", "--mem", "--partition", "--time"),
    *("--explicit", "--export", "--hash", "--json"),
    *("--cap-add", "--depth", "--maxfail", "--password", "--token"),
}


def tokens_of(path):
    blocks = MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))
    return [token for block in blocks for token in [block, *(block.children or [])]]


def anchors_of(path):
    pairs = itertools.pairwise(tokens_of(path))
    headings = [text.content for start, text in pairs if start.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code_of(path):
    """Each line of code, with continued lines joined."""
    kinds = ("code_inline", "code_block", "fence")
    texts = [token.content for token in tokens_of(path) if token.type in kinds]
    return [line for text in texts for line in text.replace("\\\n", " ").splitlines()]


@pytest.fixture(scope="module")
def pages():
    binary = os.environ.get("LASTGOOD_BINARY", str(ROOT / "build" / "lastgood"))
    return {page.words: page for page in read_pages(binary)}


@each_document
def test_links(path):
    for token in tokens_of(path):
        link = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "")
        if link.scheme or not (link.path or link.fragment):
            continue
        target = path.parent / unquote(link.path) if link.path else path
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors_of(target), link.geturl()


def options_in(text):
    text = re.sub(r"(?<=--remote )'[^']*'", "", text)  # another program's
    return set(re.findall(r"(?<!\S)(--[a-z][a-z-]*|-[a-z]\b)", text))


def names_of(page):
    return {name for option in page.options for name in option.names} | {"--help"}


def check_command(line, pages):
    for shown in re.findall(r"(?:^\s*|[$|&:] +|/)lastgood ([a-z].*?)(?= -- | [|#]|$)", line):
        words = tuple(shown.split())
        page = pages.get(words[:2]) or pages.get(words[:1])
        assert page, line
        assert not (page.children and re.match(r"\S+ [a-z]", shown) and len(page.words) == 1), line
        assert options_in(shown) <= names_of(page), line


@each_document
def test_commands_and_options(path, pages):
    every_option = {name for page in pages.values() for name in names_of(page)} | {"--version"}
    for line in code_of(path):
        check_command(line, pages)
        # Prose names a command without "lastgood", and an option on its own.
        if tuple(line.split()[:1]) in pages and " --" in line:
            check_command(f"lastgood {line}", pages)
        if re.fullmatch(r"--[a-z-]+( \S+)?", line):
            assert line.split()[0] in every_option | OTHER_TOOLS_OPTIONS, line


def test_every_help_has_examples_that_fit_it(pages):
    for page in pages.values():
        assert any(" ".join(["lastgood", *page.words]) in line for line in page.examples)
        for line in page.examples:
            check_command(line, pages)


def test_the_reference_names_every_command(pages):
    assert set(pages[()].children) <= set(code_of(ROOT / "docs" / "reference.md"))
