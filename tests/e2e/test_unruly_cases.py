"""A case cannot hang lastgood, outlive it, or damage a later trial."""

import os
import resource
import shutil
import sys
from pathlib import Path

import pytest
from bisecting import ENDS, alpha_breaks_in_4, blames
from conda_channel import PYTHON
from slurm_cluster import wait_until

HEADER = "import alpha, os, pathlib, shutil, sys, time\nfile = pathlib.Path(alpha.__file__)\n"
EDIT = "file.open('a').write('edited = True\\n')\n"
IS_CLEAN = HEADER + (
    "assert 'edited' not in file.read_text() and alpha.work(1) == 1\n"
    "assert not os.access(file, os.X_OK)\n"
    "assert not list(pathlib.Path(sys.prefix).rglob('stray*'))\n"
)
MISDEEDS = {
    "edit": EDIT,
    "edit-of-equal-size": "file.write_text(file.read_text().replace('import', 'edited'))",
    "edit-with-an-old-date": EDIT + "os.utime(file, (0, 0))",
    "edit-and-uninstall": EDIT + "for each in file.parents[1].glob('alpha*'): shutil.rmtree(each)",
    "chmod": "file.chmod(0o755)",
    "edit-through-a-mapping": "import mmap\nmmap.mmap(os.open(file, os.O_RDWR), 0)[:6] = b'edited'",
    "remove": "file.unlink()",
    "rename-its-folder": "file.parent.rename(file.parent.with_name('stray'))",
    "add": "(file.parent / 'stray').mkdir(); open(sys.prefix + '/bin/stray', 'w')",
}


@pytest.fixture(autouse=True)
def project(lastgood, index):
    alpha_breaks_in_4(lastgood, index)
    lastgood.write("is_clean.py", IS_CLEAN)


def require_clean(lastgood):
    """In the venvs that were used, and in a new one from uv's cache."""
    lastgood("run", "--env", "good.txt", "is_clean.py")
    for venv in lastgood.cache.glob("environments/*/*/venv"):
        shutil.rmtree(venv)
    lastgood("run", "--env", "good.txt", "--", "python", "is_clean.py")


def start_and_hold(lastgood, misdeed):
    """Start a case that does it, and then waits for as long as the file `hold` exists."""
    lastgood.write("hold", "")
    waits = "open('reached', 'w')\nwhile os.path.exists('hold'): time.sleep(0.02)\n"
    lastgood.write("held.py", HEADER + misdeed + waits)
    process = lastgood.start("run", "--env", "good.txt", "held.py")
    wait_until((lastgood.folder / "reached").exists, "the case runs")
    return process


@pytest.mark.parametrize("misdeed", MISDEEDS)
def test_a_write_to_the_environment_is_undone(lastgood, misdeed):
    lastgood.write("case.py", HEADER + MISDEEDS[misdeed])
    done = lastgood("run", "--env", "good.txt", "case.py")
    assert ("built afresh" in done.stderr) == (misdeed != "add")
    require_clean(lastgood)


@pytest.mark.parametrize("misdeed", MISDEEDS)
def test_so_is_a_write_after_the_first_run_of_a_command(lastgood, misdeed):
    scripts = {"a.py": IS_CLEAN, "b.py": IS_CLEAN, "c.py": HEADER + MISDEEDS[misdeed]}
    for name, text in scripts.items():
        lastgood.write(name, text)
    done = lastgood("run", "--jobs", 1, "--env", "good.txt", *scripts, "is_clean.py")
    assert ("built afresh" in done.stderr) == (misdeed != "add")


def test_so_is_a_write_to_a_package_that_was_replaced_in_between(lastgood):
    lastgood.write("other.txt", "alpha==2\n")
    lastgood.write("case.py", HEADER + "if alpha.__version__ == '2': " + EDIT)
    ends = ("--env", "good.txt", "--env", "other.txt")
    done = lastgood("run", "--jobs", 1, *ends, "is_clean.py", "case.py")
    assert done.stderr.count("built afresh") == 1
    lastgood("run", *ends, "is_clean.py")


def test_only_what_a_run_did_counts_after_a_venv_was_changed_in_place(lastgood):
    lastgood.write("other.txt", "alpha==1\nbeta==6\n")
    lastgood.write("case.py", "import alpha, beta")
    assert "afresh" not in lastgood("run", "-e", "good.txt", "-e", "other.txt", "case.py").stderr
    lastgood.write("case.py", HEADER + EDIT)
    assert "afresh" in lastgood("run", "--env", "good.txt", "case.py").stderr
    require_clean(lastgood)


def test_an_edit_is_undone_though_we_were_killed(lastgood):
    with start_and_hold(lastgood, EDIT) as process:
        process.kill()
    require_clean(lastgood)


def test_an_edit_in_a_shell_is_undone(lastgood):
    lastgood("shell", "good.txt", "--", "python", "-c", HEADER + EDIT)
    require_clean(lastgood)


def test_an_edit_in_a_conda_environment_is_undone(lastgood, channel):
    channel.add("alpha", "1=0")
    lastgood.write("env.yml", f"dependencies:\n  - python={PYTHON}=h0_0\n  - alpha=1=0\n")
    lastgood.write("case.py", HEADER + "assert file.stat().st_nlink > 1\n" + EDIT)
    lastgood("run", "--env", "env.yml", "case.py")
    lastgood("run", "--env", "env.yml", "is_clean.py")


def test_a_run_beside_an_edit_is_repeated(lastgood):
    lastgood.write("case.py", HEADER + EDIT)
    checks = "open('reached', 'w')\nwhile os.path.exists('hold'): time.sleep(0.02)\n" + IS_CLEAN
    with start_and_hold(lastgood, checks) as innocent:
        lastgood("run", "--env", "good.txt", "case.py")
        (lastgood.folder / "hold").unlink()
        assert innocent.wait() == 0, innocent.communicate()
    require_clean(lastgood)


def test_an_edit_reaches_no_idle_environment(lastgood):
    with start_and_hold(lastgood, "") as process:
        lastgood("run", "--env", "good.txt", "--", "true")
        (lastgood.folder / "hold").unlink()
        assert process.wait() == 0
    lastgood.write("case.py", HEADER + EDIT)
    lastgood("run", "--env", "good.txt", "case.py")
    require_clean(lastgood)


def test_a_case_that_always_edits_is_bisected(lastgood):
    poison = "import beta\nopen(beta.__file__, 'a').write('raise SystemError\\n')\n"
    lastgood.write("case.py", poison + "import alpha\nalpha.work(1)\n")
    answer = lastgood.json("bisect", *ENDS, "case.py")
    assert blames(answer) == [[("alpha", "3", "4", "culprit")]]


def test_an_edit_of_our_own_python_is_undone(lastgood):
    lastgood.write("case.py", "import _lastgood_recorder as ours\nopen(ours.__file__, 'w')")
    lastgood("run", "--env", "good.txt", "case.py")
    lastgood("run", "--env", "good.txt", "is_clean.py")


def test_our_own_python_is_out_of_sight_in_a_cache_behind_a_link(lastgood):
    lastgood.cache.symlink_to(lastgood.write("../elsewhere/file", "").parent)
    lastgood.write("case.py", "import sys\nassert not any('/runner/' in each for each in sys.path)")
    lastgood("run", "--env", "good.txt", "case.py")


def test_bytecode_that_was_cut_short_is_not_kept(lastgood, index):
    """As by a disk that fills up, which the writer in most Pythons does not notice."""
    index.add("large", "1", top=f"TEXT = '{'x' * 100_000}'")
    lastgood.write("pins.txt", "large==1\n")
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))\n"
    lastgood.write("case.py", limit + "import large")
    lastgood("run", "--env", "pins.txt", "case.py")

    def kept():
        return [path for path in lastgood.cache.glob("bytecode/*/*") if b"xxx" in path.read_bytes()]

    assert not kept()
    lastgood("run", "--env", "pins.txt", "--", "python", "-c", "import large")
    assert len(kept()) == 1


def test_a_flood_of_binary_is_cut_and_stays_text(lastgood):
    flood = "import sys\nfor _ in range(200): sys.stdout.buffer.write(bytes(range(256)) * 1024)\n"
    lastgood.write("case.py", flood + "raise KeyError('last words')")
    lastgood.json("run", "--env", "good.txt", "case.py", status=1)
    log = lastgood("logs", "case.py", errors="strict").stdout
    assert "last words" in log
    assert len(log) < 1 << 20
    assert not {"\0", "\x1b"} & set(log)
    lastgood("report")


def test_a_case_cannot_wait_for_our_input(lastgood):
    lastgood.write("case.py", "import sys\nassert sys.stdin.read() == ''")
    reader, writer = os.pipe()
    lastgood("run", "--env", "good.txt", "--timeout", 60, "case.py", stdin=reader)
    os.close(reader)
    os.close(writer)


def test_a_daemon_ends_with_its_run(lastgood):
    lastgood.write("daemon.sh", "trap '' TERM HUP; echo $$ > pid; exec sleep 600")
    command = "setsid sh daemon.sh & until [ -s pid ]; do sleep 0.1; done"
    lastgood("run", "--env", "good.txt", "--", "sh", "-c", command)
    assert not Path("/proc", (lastgood.folder / "pid").read_text().strip()).exists()


def test_a_small_limit_on_the_stack_is_no_crash(lastgood):
    def limit_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (100 << 10, 100 << 10))

    lastgood.write("case.py", "")
    lastgood("run", "--env", sys.prefix, "case.py", preexec_fn=limit_stack)
