"""What `lastgood nightly` hands to a CI system: JUnit, Markdown and annotations."""

import json
import subprocess
from urllib.parse import unquote

from markdown_it import MarkdownIt
from nights import break_alpha, follow, junit, quiet_night, summary

ON_GITHUB = {"GITHUB_ACTIONS": "true"}
MARKUP = "<img src=x> ]]> &amp; | `a` ``` [b](c) **d** @e %0A"
NAME = "a|b <i>_c_,d::e"


def commands(output):
    """What GitHub's runner would obey, as (name, properties, message)."""
    found, token = [], None
    for line in output.splitlines():
        assert token or "##[" not in line or line.startswith("::")
        if not line.lstrip().startswith("::"):
            continue
        head, _, message = line.lstrip()[2:].partition("::")
        name, _, properties = head.partition(" ")
        if token:
            token = None if name == token else token
        elif name == "stop-commands":
            token = message
        else:
            pairs = (pair.split("=", 1) for pair in properties.split(",") if pair)
            found.append((name, {key: unquote(value) for key, value in pairs}, unquote(message)))
    assert token is None
    return found


def tokens(markdown):
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [token for block in blocks for token in (block, *(block.children or []))]


def require_only_text(markdown):
    kinds = {token.type for token in tokens(markdown)}
    assert not kinds & {"html_inline", "html_block", "link_open", "image", "em_open", "strong_open"}
    assert not [t for t in tokens(markdown) if t.type == "text" and "@" in t.content]


def test_text_stays_text(lastgood, index):
    quiet_night(lastgood, index, NAME)
    noise = b"::add-mask::x\n##[error]y\n```\n# z\n\x1b[31m\x00\x08\xff\xef\xbf\xbf\n"
    break_alpha(index, f"os.write(2, {noise!r}); raise OSError({MARKUP + ' ##[error]'!r})")
    done = lastgood("nightly", env=ON_GITHUB, status=1, stderr=subprocess.STDOUT)
    assert "\x1b" not in done.stdout

    ((level, properties, message),) = commands(done.stdout)
    assert (level, properties["file"]) == ("error", f"cases/{NAME}/failing.py")
    assert properties["title"] == "1 case broke because alpha went from 3 to 4"
    assert MARKUP in message
    assert "pip install alpha==3" in message

    test = junit(lastgood).find(".//testcase")
    assert test.get("name") == f"{NAME} [cpu]"
    assert MARKUP in test.find("failure").get("message")
    assert "::add-mask::x" in test.find("system-out").text

    require_only_text(summary(lastgood))
    contents = [token.content for token in tokens(summary(lastgood))]
    assert NAME in contents
    assert f"OSError: {MARKUP} ##[error]" in contents

    upstream = lastgood("show", "bisection", "--format", "markdown").stdout
    require_only_text(upstream)
    assert any("```\n# z\n" in t.content for t in tokens(upstream) if t.type == "fence")
    assert "\x1b" not in lastgood("logs", NAME).stdout


def test_the_summary_is_added_to_the_step_and_json_stays_json(lastgood, index):
    quiet_night(lastgood, index, "fit")
    lastgood.write_case("added", "raise KeyError")
    step = lastgood.write("step.md", "Earlier\n")
    env = ON_GITHUB | {"GITHUB_STEP_SUMMARY": str(step)}
    done = lastgood("nightly", "--format", "json", env=env)
    assert json.loads(done.stdout)["verdict"] == "green"
    assert step.read_text() == "Earlier\n" + summary(lastgood)
    assert [(name, properties["title"]) for name, properties, _ in commands(done.stderr)] == [
        ("warning", "added fails, but is not a regression")
    ]


def test_a_track_that_judged_nothing_is_pointed_out(lastgood, index):
    follow(lastgood, "alpha", name="other", cases=["skips"])
    lastgood.write_case("skips", "raise SystemExit(125)")
    quiet_night(lastgood, index, "fit")
    ((level, _, message),) = commands(lastgood("nightly", env=ON_GITHUB).stdout)
    assert (level, message.partition(",")[0]) == ("warning", "skips in other")


def test_a_report_that_cannot_be_written_costs_no_other(lastgood, index):
    quiet_night(lastgood, index, "fit")
    lastgood.write("file", "")
    done = lastgood("nightly", "-o", "out", "--junit", "file/junit.xml", status=4)
    assert "file" in done.stderr
    assert {"index.html", "summary.md"} <= {p.name for p in (lastgood.folder / "out").iterdir()}
