"""`lastgood gc`, and the limit that the cache keeps by itself."""

import fcntl
import os
import random
import shutil
import subprocess
import sys
import threading

import pytest
from conda_channel import PYTHON
from slurm_cluster import wait_until
from source_release import SourceRelease

MB = 1000 * 1000
WAITS = "import os, time\nopen('reached', 'w')\nwhile os.path.exists('hold'): time.sleep(0.02)\n"


@pytest.fixture(autouse=True)
def project(lastgood, index):
    """Three releases of alpha, and one each of beta and gamma. Each takes 2 MB."""
    pins = {version: ("alpha", version) for version in "123"}
    for stem, (name, version) in (pins | {"beta": ("beta", "1"), "gamma": ("gamma", "1")}).items():
        index.add(name, version, top="# " + random.Random(stem).randbytes(MB).hex())
        lastgood.write(f"{stem}.txt", f"{name}=={version}\n")
    lastgood.write("case.py", "import alpha")
    lastgood.write("nothing.py", "")
    lastgood.write("held.py", WAITS + "import alpha")


def use(lastgood, *stems, **options):
    for stem in stems:
        script = "nothing.py" if stem in ("beta", "gamma") else "case.py"
        done = lastgood("run", "--env", f"{stem}.txt", "--", "python", script, **options)
    return done


def cached(lastgood):
    return sorted(path.stem for path in lastgood.cache.glob("uv-cache/**/*.dist-info"))


def start_and_hold(lastgood, *options):
    lastgood.write("hold", "")
    process = lastgood.start("run", "--env", "1.txt", *options, "held.py")
    wait_until(
        lambda: (lastgood.folder / "reached").exists() or process.poll() is not None, "it runs"
    )
    return process


def test_the_least_recently_used_goes_first(lastgood):
    use(lastgood, 1, "beta", 1, "gamma")
    within = lastgood.json("gc")
    assert (within["limit_bytes"], within["removed"]) == (30_000 * MB, 0)
    assert 6 * MB < within["size_bytes"] < 8 * MB

    swept = lastgood.json("gc", "--limit", "5.5M")
    assert cached(lastgood) == ["alpha-1", "gamma-1"]
    assert swept["size_bytes"] + swept["freed_bytes"] == within["size_bytes"]
    assert swept["size_bytes"] == pytest.approx(lastgood.json("gc")["size_bytes"], rel=0.01)
    use(lastgood, "beta")


def test_the_limit_is_kept_unasked(lastgood):
    use(lastgood, 1, 2)
    done = use(lastgood, "beta", env={"LASTGOOD_CACHE_LIMIT": "3MB"})
    assert cached(lastgood) == ["beta-1"]
    assert "LASTGOOD_CACHE_LIMIT" in done.stderr


def test_a_cache_that_is_slightly_over_its_limit_loses_little(lastgood):
    """alpha's three releases are the oldest, and another command installs during the sweep."""
    use(lastgood, 1, 2, 3, "beta", "gamma")
    venvs = set(lastgood.cache.glob("environments/*/*/venv"))
    real = shutil.which("uv", path=lastgood.environ["PATH"])
    grows = 'head -c 3000000 /dev/urandom > "$UV_CACHE_DIR/../ballast"'
    script = f'#!/bin/sh\ncase "$*" in *"cache clean"*) {grows};; esac\nexec "{real}" "$@"\n'
    lastgood.write("busy-uv", script).chmod(0o755)
    lastgood("gc", "--limit", "9.5M", env={"LASTGOOD_UV": str(lastgood.folder / "busy-uv")})
    assert cached(lastgood) == ["alpha-1", "alpha-2", "alpha-3", "gamma-1"]
    assert set(lastgood.cache.glob("environments/*/*/venv")) == venvs


def test_a_dry_run_removes_nothing(lastgood):
    use(lastgood, "beta")
    ends = ("--good", "1.txt", "--bad", "gamma.txt")
    lastgood("bisect", *ends, "--dry-run", "case.py", env={"LASTGOOD_CACHE_LIMIT": "1M"})
    assert {"beta-1", "gamma-1"} <= set(cached(lastgood))


def test_a_command_that_waits_for_a_sweep_says_so(lastgood):
    with open(lastgood.write("../cache/uv-cache.lock", "")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with lastgood.start("run", "--env", "1.txt", "case.py") as process:
            release = threading.Timer(60, fcntl.flock, (lock, fcntl.LOCK_UN))
            release.start()
            told = any("Waiting for another command" in line for line in process.stderr)
            release.cancel()
            process.terminate()
    assert told


def test_what_is_in_use_is_spared(lastgood):
    with start_and_hold(lastgood) as process:
        use(lastgood, "beta")
        assert "in use were kept" in lastgood("gc", "--limit", "0").stdout
        assert cached(lastgood) == ["alpha-1"]
        assert len(list(lastgood.cache.glob("runs/*"))) == 1
        (lastgood.folder / "hold").unlink()
        assert process.wait() == 0


def test_old_releases_go_and_a_run_keeps_its_own(lastgood):
    """uv can only remove all releases of a package, but the venv has hard links."""
    with start_and_hold(lastgood) as process:
        use(lastgood, 2, 3)
        assert lastgood.json("gc", "--limit", "3M")["size_bytes"] < 3 * MB
        (lastgood.folder / "hold").unlink()
        assert process.wait() == 0, process.communicate()
    use(lastgood, 2)


def test_what_belongs_to_no_package_goes_if_the_limit_needs_it(lastgood, index):
    ballast = "open('ballast', 'wb').write(bytes(3_000_000)); raise SystemExit(1)"
    index.publish(SourceRelease("broken", "1", build=ballast))
    lastgood.write("broken.txt", "broken==1\n")
    use(lastgood, "broken", status=None)
    assert lastgood.json("gc")["size_bytes"] > 3 * MB
    use(lastgood, 1, env={"LASTGOOD_CACHE_LIMIT": "3MB"})
    assert lastgood.json("gc")["size_bytes"] < 3 * MB


@pytest.mark.parametrize(("name", "stays"), [("lastgood", False), ("shared", True)])
def test_a_folder_named_uv_goes_only_if_it_must_be_an_older_lastgoods(lastgood, name, stays):
    file = lastgood.write(f"../{name}/uv/file", "text")
    lastgood("gc", "--limit", "0", env={"LASTGOOD_CACHE": str(file.resolve().parents[1])})
    assert file.exists() == stays


def test_what_a_kill_left_goes_and_the_users_files_stay(lastgood):
    with start_and_hold(lastgood) as process:
        process.kill()
    theirs = [lastgood.write(f"../cache/{name}/monday/notes", "") for name in ("runs", "wheels")]
    wait_until(lambda: lastgood.json("gc", "--limit", "0")["in_use"] == 0, "its keeper has ended")
    assert cached(lastgood) == []
    assert not list(lastgood.cache.glob("environments/*/*/venv"))
    assert [path.name for path in lastgood.cache.glob("runs/*")] == ["monday"]
    assert all(path.exists() for path in theirs)
    use(lastgood, 1)


def test_conda_environments_and_packages_go(lastgood, channel):
    channel.add("alpha", "1=0")
    lastgood.write("env.yml", f"dependencies:\n  - python={PYTHON}=h0_0\n  - alpha=1=0\n")
    lastgood("run", "--env", "env.yml", "case.py")
    assert list(lastgood.cache.rglob("alpha*"))
    lastgood("gc", "--limit", "0")
    assert not list(lastgood.cache.rglob("alpha*"))
    lastgood("run", "--env", "env.yml", "--", "python", "case.py")


def test_a_fetched_python_goes_unless_a_command_has_looked_at_it(lastgood):
    """It is this one under another name, which is asked on the way to a version that it is not."""
    minor = "{}.{}".format(*sys.version_info)
    prefix = lastgood.cache / "pythons" / ".prefixes" / minor
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin" / f"python{minor}").symlink_to(sys.executable)
    (prefix.parents[1] / f"python-{minor}").symlink_to(prefix)
    lastgood.write("../bin/micromamba", "#!/bin/sh\necho does not exist; exit 1\n").chmod(0o755)
    lastgood.environ["PATH"] = f"{lastgood.folder.parent}/bin:{lastgood.environ['PATH']}"
    lastgood.environ["UV_PYTHON_DOWNLOADS"] = "never"

    with start_and_hold(lastgood, "--python", f"{minor}.99") as process:
        lastgood("gc", "--limit", "0")
        (lastgood.folder / "hold").unlink()
        assert process.wait() == 0, process.communicate()
    assert prefix.exists()
    lastgood("gc", "--limit", "0")
    assert not prefix.exists()


def test_a_python_stays_for_as_long_as_a_restored_venv_borrows_it(lastgood):
    """It is a copy of this one, and first on PATH for the restore."""
    minor = "{}.{}".format(*sys.version_info)
    prefix = lastgood.cache / "pythons" / ".prefixes" / minor
    (prefix / "bin").mkdir(parents=True)
    shutil.copy(os.path.realpath(sys.executable), prefix / "bin" / "python3")
    (prefix / "lib").symlink_to(f"{sys.base_prefix}/lib")
    (prefix.parents[1] / f"python-{minor}").symlink_to(prefix)
    first = {"PATH": f"{prefix}/bin:{lastgood.environ['PATH']}"}
    assert "gc` spares it" in lastgood("restore", "1.txt", "kept", env=first).stderr

    done = lastgood("gc", "--limit", "0")

    subprocess.run([lastgood.folder / "kept/bin/python", "-c", "import alpha"], check=True)
    assert "a restored venv uses it" in done.stdout
    shutil.rmtree(lastgood.folder / "kept")
    assert lastgood.json("gc", "--limit", "0")["in_use"] == 0
    assert not prefix.exists()


def bisect(lastgood):
    lastgood.write("held.py", WAITS + "import alpha\nassert alpha.__version__ == '1'")
    lastgood("bisect", "--good", "1.txt", "--bad", "2.txt", "held.py")


def test_the_wheels_of_a_bundle_go_once_it_is_written(lastgood, index):
    bisect(lastgood)
    find, resume = index.find, threading.Event()

    def fetched():
        return list(lastgood.cache.glob("wheels/*/*.whl"))

    def hold_the_second_wheel(path, accept):
        if path.endswith(".whl") and fetched():
            resume.wait(300)
        return find(path, accept)

    index.find = hold_the_second_wheel
    with lastgood.start("bundle", "--wheels") as process:
        wait_until(fetched, "it has the first wheel")
        lastgood("gc", "--limit", "0")
        spared = fetched()
        resume.set()
        assert process.wait() == 0, process.communicate()
    assert (len(spared), len(fetched())) == (1, 2)
    assert lastgood.json("gc", "--limit", "0")["in_use"] == 0
    assert not fetched()


def test_an_unpacked_bundle_goes_once_its_replay_is_killed(lastgood):
    bisect(lastgood)
    lastgood("bundle", "-o", "bundle.tar.gz", "--include", lastgood.write("hold", ""))
    with lastgood.start("run", "bundle.tar.gz") as process:
        wait_until(lambda: list(lastgood.cache.glob("bundles/*/case/reached")), "it runs")
        lastgood("gc", "--limit", "0")
        spared = list(lastgood.cache.glob("bundles/*/case/held.py"))
        process.kill()
    assert spared
    wait_until(lambda: lastgood.json("gc", "--limit", "0")["in_use"] == 0, "its keeper has ended")
    assert not list(lastgood.cache.glob("bundles/*/"))


@pytest.mark.parametrize(
    ("text", "size"), [("0", 0), ("1.5 gb", 1500 * MB), ("2KiB", 2048), ("none", None)]
)
def test_sizes(lastgood, text, size):
    assert lastgood.json("gc", env={"LASTGOOD_CACHE_LIMIT": text})["limit_bytes"] == size
    assert not lastgood.cache.exists()


def test_what_is_no_size(lastgood):
    for text in ("30", "-1G", "lots", ""):
        assert "such as 500M" in lastgood("gc", f"--limit={text}", status=2).stderr
    done = use(lastgood, 1, env={"LASTGOOD_CACHE_LIMIT": "lots"}, status=2)
    assert "LASTGOOD_CACHE_LIMIT takes" in done.stderr
