"""What all commands share: help, bad usage, bad input, the terminal, and being stopped."""

import contextlib
import os
import pty
import re
import signal
import time
from pathlib import Path

import pytest

COLOUR = re.compile(r"\x1b\[\d+m")


def test_version(lastgood):
    assert re.fullmatch(r"lastgood \d+\.\d+\.\d+\n", lastgood("--version").stdout)


def test_help_is_also_a_command(lastgood):
    assert lastgood("help").stdout == lastgood("--help").stdout
    assert lastgood("help", "diff").stdout == lastgood("diff", "--help").stdout
    assert lastgood("help", "case", "new").stdout == lastgood("case", "new", "--help").stdout
    assert lastgood("help", "help").stdout == lastgood("--help").stdout


def test_no_command(lastgood):
    assert "Commands:" in lastgood(status=2).stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["bisetc"], "did you mean 'bisect'?"),
        (["frobnicate"], "lastgood --help"),
        (["run", "--nonsense"], "--nonsense"),
        (["run", "--env"], "--env"),
        (["run", "--format", "xml"], "text or json"),
        (["run", "--timeout", "-1"], "--timeout"),
        (["run", "--timeout", "nan"], "--timeout"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "-j5000"], "not '5000'"),
        (["run", "--"], "no command follows"),
        (["run", "case", "--", "true"], "not both"),
        (["run", "--boundaries", "--env", "x"], "leave out --env"),
        (["run"], "cases"),
        (["run", "missing.py"], "missing.py"),
        (["run", "--env", "missing.json", "--", "true"], "missing.json"),
        (["run", "--env", "malformed.json", "--", "true"], "malformed.json"),
        (["run", "--env", "unknown.txt", "--", "true"], "no-such-package"),
        (["report", "extra"], "-o DIR"),
        (["report", "--single", "."], "takes a file"),
        (["nightly", "-o", ""], "is empty"),
        (["nightly", "--junit", ""], "take a file"),
        (["nightly", "--summary", "."], "take a file"),
        (["list", "-n0"], "above 0"),
    ],
)
def test_bad_usage_or_input_is_one_message(lastgood, arguments, words):
    lastgood.write("malformed.json", '{"schema": 1, "packages": [')
    lastgood.write("unknown.txt", "no-such-package==1.0\n")
    done = lastgood(*arguments, status=2)
    (message,) = done.stderr.splitlines()
    assert message.startswith("lastgood: ")
    assert words in message
    assert done.stdout == ""
    assert not (lastgood.folder / ".lastgood").exists()


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "xx_XX.ISO-8859-1"])
def test_arguments_beyond_ascii(lastgood, locale):
    lastgood.write_case("größe", "pass", tags=["環境"])
    answer = lastgood.json("run", "--tag", "環境", "größe", env={"LC_ALL": locale})
    assert answer["results"][0]["case"] == "größe"


def test_a_failed_write_is_an_error(lastgood):
    with open("/dev/full", "w") as full:
        for arguments in (["--version"], ["run", "--help"], ["run", "--", "true"]):
            assert "standard output" in lastgood(*arguments, stdout=full, status=4).stderr


def on_terminal(lastgood, *arguments, env):
    """Return all that a command shows on a terminal."""
    screen, terminal = pty.openpty()
    shown = b""
    with lastgood.start(*arguments, env=env, stdout=terminal, stderr=terminal):
        os.close(terminal)
        with contextlib.suppress(OSError):  # how a terminal ends
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode()


def test_colour_and_activity_are_for_terminals(lastgood):
    lastgood.write_case("c", "pass")
    piped = lastgood("run")
    assert "\x1b" not in piped.stdout + piped.stderr
    assert piped.stderr == "[1/1] c in current on cpu: pass\n"

    assert COLOUR.search(on_terminal(lastgood, "run", env={"TERM": "xterm"}))
    plain = on_terminal(lastgood, "run", env={"TERM": "xterm", "NO_COLOR": "1"})
    assert not COLOUR.search(plain)
    assert "0 of 1 done\r\x1b[K" in plain
    assert "\x1b" not in on_terminal(lastgood, "run", env={"TERM": "dumb"})


def test_a_cases_text_cannot_command_the_terminal(lastgood):
    lastgood.write_case("c\x1b[2J", r"raise ValueError('%n%s \x1b]0;title\x07')")
    done = lastgood("run", status=1)
    assert "%n%s" in done.stdout
    assert not re.search("[\x1b\x07]", done.stdout + done.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_it_cleanly(lastgood, number):
    pid_file = lastgood.folder / "pid"
    hang = f"import os, time\nos.symlink(str(os.getpid()), {str(pid_file)!r})\ntime.sleep(600)\n"
    lastgood.write_case("a-quick", "pass")
    lastgood.write_case("b-hangs", hang)
    lastgood.write_case("c-waits", "pass")

    def as_in_a_terminal():
        signal.signal(number, signal.SIG_DFL)

    with lastgood.start("run", start_new_session=True, preexec_fn=as_in_a_terminal) as process:
        while not pid_file.is_symlink():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        os.killpg(process.pid, number)
        out, err = process.communicate(timeout=60)

    assert (process.returncode, out) == (130, "")
    assert err.splitlines() == ["[1/3] a-quick in current on cpu: pass", "lastgood: interrupted"]
    assert not Path("/proc", os.readlink(pid_file)).exists()
    lastgood("report")
    assert "did not finish" in (lastgood.folder / "reports" / "index.html").read_text()
