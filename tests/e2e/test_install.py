"""`make install` and `make dist`, and a bisection from each, by a user who is not root."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import portable
import pytest
from bisecting import ENDS, alpha_breaks_in_4, blames
from conftest import GIT_SERIES, ROOT, Lastgood
from help_pages import read_pages

NOBODY = 65534
IS_ROOT = os.geteuid() == 0


def output_of(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def make(*arguments):
    build = os.path.relpath(os.environ.get("LASTGOOD_BUILD", ROOT / "build"), ROOT)
    output_of("make", "-C", ROOT, f"BUILD={build}", *arguments, env=os.environ | {"MAKEFLAGS": ""})


def files_below(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def public():
    """A folder that any user may read, unlike pytest's own."""
    with tempfile.TemporaryDirectory(prefix="lastgood install ") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def installed(public):
    make("install", f"DESTDIR={public}/stage", "PREFIX=/opt/it")
    return public / "stage/opt/it"


@pytest.fixture(scope="module")
def dist(public):
    # From 2.38 on, even strtol() is compiled into a symbol that Colab's glibc lacks.
    if portable.numbers(platform.libc_ver()[1]) >= [2, 38]:
        pytest.skip("this system's glibc is too new for `make dist`, which needs Debian 12")
    make("dist", f"DIST={public}/dist")
    return public / "dist"


@pytest.fixture(scope="module")
def unpacked(public, dist):
    (tarball,) = dist.glob("*.tar.gz")
    (public / "unpacked").mkdir()
    output_of("tar", "-xzf", tarball, "-C", public / "unpacked", "--strip-components", 1)
    return public / "unpacked"


@pytest.fixture(scope="module")
def from_wheel(public, dist):
    (wheel,) = dist.glob("*.whl")
    venv = public / "venv"
    output_of(sys.executable, "-m", "venv", "--without-pip", venv)
    output_of(sys.executable, "-m", "pip", "--python", venv, "install", "--no-index", wheel)
    return venv


@pytest.mark.parametrize("way", ["installed", "unpacked", "from_wheel"])
def test_an_ordinary_user_bisects(request, public, index, way):
    scratch = Path(tempfile.mkdtemp(dir=public))
    (scratch / "bin").mkdir()
    (scratch / "bin/lastgood").symlink_to(request.getfixturevalue(way) / "bin/lastgood")
    lastgood = Lastgood(scratch / "bin/lastgood", scratch)
    del lastgood.environ["LASTGOOD_DATA"]
    alpha_breaks_in_4(lastgood, index)
    user = {}
    if IS_ROOT:
        # The Python and the uv that run the tests may lie in root's home.
        shutil.copy(shutil.which("uv", path=lastgood.environ["PATH"]), scratch / "bin")
        lastgood.environ["PATH"] = f"{scratch}/bin:/usr/bin:/bin"
        output_of("chown", "-hR", NOBODY, scratch)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    answer = lastgood.json("bisect", *ENDS, "--index-url", index.url, "case.py", **user)
    assert blames(answer) == [[("alpha", "3", "4", "culprit")]]
    assert (lastgood.folder / "runs").stat().st_uid != 0

    known = lastgood.json("check", "kaggle-2021-02", **user)
    assert known["cases"] == len(list(ROOT.glob("cases/*/")))
    assert "cutout" in [failure["case"] for failure in known["known_failures"]]
    lastgood("case", "check", *(path.name for path in ROOT.glob("cases/*/")), **user)


def test_the_build_finds_its_checkout(lastgood):
    (lastgood.folder / "harness/cli").mkdir(parents=True)
    (lastgood.folder / "harness/cli/main.c").touch()
    (lastgood.folder / "build").mkdir()
    lastgood.binary = shutil.copy(lastgood.binary, lastgood.folder / "build")
    lastgood.write_case("fit", "pass")
    listed = lastgood("case", "list", "--shipped", cwd="/", env={"LASTGOOD_DATA": ""})
    assert "fit" in listed.stdout


def test_uninstall_takes_all_of_ours_and_no_more(tmp_path):
    for name in ("bin/other", "share/lastgood/cases/dropped/case.json"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    make("install", f"PREFIX={tmp_path}")
    assert not (tmp_path / "share/lastgood/cases/dropped").exists()
    make("uninstall", f"PREFIX={tmp_path}")
    assert files_below(tmp_path) == {"bin/other"}


def test_a_checkout_in_the_way_is_spared(tmp_path):
    (tmp_path / "share/lastgood").mkdir(parents=True)
    (tmp_path / "share/lastgood/Makefile").touch()
    with pytest.raises(subprocess.CalledProcessError):
        make("install", f"PREFIX={tmp_path}")
    assert files_below(tmp_path) == {"share/lastgood/Makefile"}


def test_the_archives_add_only_licences(installed, unpacked, from_wheel, dist):
    added = files_below(unpacked) - files_below(installed)
    assert files_below(installed) <= files_below(unpacked) <= files_below(from_wheel)
    assert all(name.startswith("share/lastgood/licences/") for name in added)
    for name in ("libgit2-dev", "libarchive-dev", "libtoml11-dev", "common-licenses/GPL-2"):
        assert f"share/lastgood/licences/{name}" in added
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        assert {entry.uid for entry in archive} == {0}


def test_what_colab_lacks_is_noticed(installed, unpacked):
    assert portable.find_lacking(unpacked / "bin/lastgood") == []
    assert "libjansson.so.4" in portable.find_lacking(installed / "bin/lastgood")
    assert portable.is_on_colab("GLIBC_2.4")
    for version in ("GLIBC_2.36", "GLIBCXX_3.4.31", "GLIBC_ABI_DT_RELR"):
        assert not portable.is_on_colab(version)


def test_no_library_of_the_system_calls_those_linked_in(unpacked):
    exported = output_of("nm", "--dynamic", "--defined-only", unpacked / "bin/lastgood")
    assert not re.search("pcre2_|ZSTD_|libssh2_", exported)


def test_git_and_archives_need_no_library_of_the_system(lastgood, unpacked):
    lastgood.binary = unpacked / "bin/lastgood"
    for name in ("libarchive.so.13", f"libgit2.so.{GIT_SERIES}"):
        lastgood.write(f"broken/{name}", "")
    broken = {"LD_LIBRARY_PATH": str(lastgood.folder / "broken")}
    lastgood.write("pins.txt", "alpha==1\n")
    git = ("git", "-C", lastgood.folder, "-c", "user.name=A", "-c", "user.email=a@example.org")
    for step in (("init",), ("add", "pins.txt"), ("commit", "-m", "Pin")):
        output_of(*git, *step)
    assert lastgood.json("diff", "HEAD:pins.txt", "pins.txt", env=broken)["changes"] == []
    output_of("tar", "-C", lastgood.folder, "-czf", lastgood.folder / "root.tar.gz", "pins.txt")
    assert "holds no CPython" in lastgood("snapshot", "root.tar.gz", status=2, env=broken).stderr


def test_the_man_page(installed):
    path = installed / "share/man/man1/lastgood.1"
    problems = subprocess.run(["mandoc", "-Tlint", "-Wwarning", path], capture_output=True)
    assert [line for line in problems.stdout.splitlines() if b"missing date" not in line] == []
    text = " ".join(output_of("mandoc", "-Thtml", path).split())
    for page in read_pages(str(installed / "bin/lastgood")):
        for option in page.options:
            assert f"<b>{option.long}</b>" in text
    assert "LASTGOOD_CACHE" in text


def complete_in_bash(prefix, line):
    words = line.replace("=", " ").split(" ")
    script = (
        'source "$1"; COMP_LINE=$2; COMP_POINT=${#2}; _lastgood lastgood "$3" "$4"\n'
        'echo "${COMPREPLY[@]}"'
    )
    path = prefix / "share/bash-completion/completions/lastgood"
    return output_of("bash", "-c", script, "bash", path, line, words[-1], words[-2]).split()


def complete_in_fish(prefix, line):
    path = prefix / "share/fish/vendor_completions.d/lastgood.fish"
    script = "source $argv[1]; complete --do-complete $argv[2]"
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": "."}
    found = output_of("fish", "--no-config", "-c", script, path, line, env=env)
    return [each.split("\t")[0].removeprefix("--format=") for each in found.splitlines()]


def complete_in_zsh(prefix, line):
    """Only an interactive zsh completes. It inserts every match, and then prints its line."""
    Path(".zshrc").write_text(f"""\
fpath=({shlex.quote(f"{prefix}/share/zsh/site-functions")} $fpath)
autoload compinit; compinit -u
zstyle ':completion:*' completer _all_matches _complete
zstyle ':completion:*' insert true
finish() {{ zle complete-word; print -r -- $BUFFER >line; exit }}
zle -N finish; bindkey '^T' finish
""")
    script = 'zmodload zsh/zpty; zpty z zsh -d -i; zpty -wn z "$1"; zpty -r z >/dev/null; cat line'
    env = {"PATH": os.environ["PATH"], "HOME": os.getcwd(), "TERM": "xterm"}
    words = output_of("zsh", "-fc", script, "zsh", line + "\x14", env=env, timeout=120).split()
    return [word.removeprefix("--format=").rstrip("=") for word in words[line.count(" ") :]]


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
def test_completions(installed, complete, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line, expected in {
        "lastgood bis": {"bisect"},
        "lastgood case re": {"record"},
        "lastgood bisect star": {"start"},
        "lastgood bisect --good a --slo": {"--slower"},
        "lastgood case new --tw": {"--twin"},
        "lastgood diff --format j": {"json"},
        "lastgood diff --format=t": {"text"},
    }.items():
        assert set(complete(installed, line)) == expected, line
