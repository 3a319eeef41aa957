import bz2
import gzip
import json
import lzma
import platform
import subprocess
import sys
import tarfile

import pytest
from imaging import SITE, Layout, Link, docker_save, package, python, tar

OWN, FOREIGN = ("arm64", "amd64") if platform.machine() == "aarch64" else ("amd64", "arm64")
DEBIAN = {
    "usr/lib/os-release": 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\n',
    "etc/os-release": Link("../usr/lib/os-release"),
    "bin": Link("usr/bin"),
    "usr/bin/python3.10": "\x7fELF",
    "usr/bin/python3": Link("/etc/alternatives/python3"),
    "etc/alternatives/python3": Link("/usr/bin/python3.10"),
    "usr/lib/python3.10/os.py": "",
    "usr/lib/python3/dist-packages/distro-1.8.egg-info": "Name: distro\nVersion: 1.8\n",
    "var/lib/dpkg/status": "Package: libc6\nStatus: install ok installed\nVersion: 2.36-9\n\n"
    "Package: libpython3.10-minimal\nStatus: install ok installed\nVersion: 3.10.0~rc1-1\n",
}


def tool(lastgood, *command):
    subprocess.run(command, cwd=lastgood.folder, env=lastgood.environ, check=True)


def versions(manifest):
    return {package["name"]: package["version"] for package in manifest["packages"]}


def read(lastgood, archive, choice="", status=0):
    lastgood.write("image.tar", archive if isinstance(archive, bytes) else tar(archive))
    return lastgood("snapshot", "image.tar" + choice, status=status)


def packages(lastgood, archive, choice=""):
    return versions(json.loads(read(lastgood, archive, choice).stdout))


def test_what_real_tools_write_is_the_venv_that_went_in(lastgood, index):
    index.add("leaf", "1.0", "2.0")
    index.add("gone", "1.0")
    index.add("tree", "1.0", requires=["leaf"])
    venv = "bundle/rootfs/opt/venv"
    pip = ["uv", "--quiet", "pip"]
    repack = ["umoci", "repack", "--refresh-bundle", "--image", "oci:app", "bundle"]
    tool(lastgood, "umoci", "init", "--layout", "oci")
    tool(lastgood, "umoci", "new", "--image", "oci:app")
    settings = ["PATH=/opt/venv/bin:/usr/bin", "XLA_FLAGS=--a", "TPU_TOKEN=hunter2"]
    tool(
        lastgood, "umoci", "config", "--image", "oci:app", *(f"--config.env={s}" for s in settings)
    )
    tool(lastgood, "umoci", "unpack", "--rootless", "--image", "oci:app", "bundle")
    tool(lastgood, "uv", "venv", "--quiet", "--python", sys.executable, venv)
    tool(lastgood, *pip, "install", "--python", venv, "tree", "leaf==1.0", "gone")
    for path in ("etc/os-release", "var/lib/dpkg/status"):
        with open(f"/{path}", "rb") as file:
            lastgood.write(f"bundle/rootfs/{path}", file.read())
    tool(lastgood, *repack)
    tool(lastgood, *pip, "install", "--python", venv, "leaf==2.0")
    tool(lastgood, *pip, "uninstall", "--python", venv, "gone")
    tool(lastgood, *repack)

    copy = ["skopeo", "--tmpdir", lastgood.folder, "copy", "--quiet", "oci:oci:app"]
    tool(lastgood, *copy, "docker-archive:docker.tar:app:1")
    tool(lastgood, *copy, "oci-archive:oci.tar")
    zstd = ["--dest-compress", "--dest-compress-format", "zstd"]
    tool(lastgood, *copy[:-1], *zstd, "docker-archive:docker.tar", "oci-archive:zstd.tar")
    tool(lastgood, "tar", "czf", "layout.tgz", "oci")
    tool(lastgood, "tar", "czf", "root.tgz", "-C", "bundle/rootfs", ".")
    tool(lastgood, "tar", "cf", "folder.tar", "-C", "bundle", "rootfs")

    live = lastgood.json("snapshot", venv)
    assert versions(live) == {"leaf": "2.0", "tree": "1.0"}
    expected = {key: live[key] for key in ("schema", "python", "packages", "system")}
    expected["host"] = {key: live["host"][key] for key in ("libc", "os")}
    for name in ("root.tgz", "folder.tar"):
        assert lastgood.json("snapshot", name) == expected, name
    expected["variables"] = {"XLA_FLAGS": "--a"}
    for name in ("docker.tar", "oci.tar", "zstd.tar", "layout.tgz"):
        assert lastgood.json("snapshot", name) == expected, name


BASE = python() | package("old", "1") | package("kept", "1")
NEW = package("new", "1")
METADATA = f"{SITE}/new-1.dist-info/METADATA"


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ([{f"{SITE}/.wh.old-1.dist-info": ""}], "kept"),
        ([{f"{SITE}/.wh.old-1.dist-info": ""}, package("old", "1")], "kept old"),
        ([package("old", "1") | {f"{SITE}/.wh.old-1.dist-info": ""}], "kept old"),
        ([NEW | {f"{SITE}/.wh..wh..opq": ""}], "new"),
        ([{"usr/local/lib/python3.11/.wh.site-packages": ""}], ""),
        ([{SITE: "now a file"}], ""),
        ([{SITE: None}], "kept old"),
        ([package("new", "1", "data") | {SITE: Link("/data")}], "new"),
        ([package("new", "1", "data") | {SITE: Link("../" * 9 + "data")}, {SITE: None}], ""),
        ([{"here": Link(SITE)}, {"here": None, "here/.wh..wh..opq": ""}], "kept old"),
        ([{"here": Link(SITE)}, package("new", "1", "here")], "kept new old"),
        ([{SITE: Link("loop"), "usr/local/lib/python3.11/loop": Link("site-packages")}], ""),
        (
            [
                package("new", "1", "cache")
                | {METADATA: Link("cache/new-1.dist-info/METADATA", hard=True)},
                {".wh.cache": ""},
            ],
            "kept new old",
        ),
        ([package("new", "1", "src") | {f"{SITE}/a.pth": "/src\n"}], "kept new old"),
        ([{}, {"./" + METADATA: NEW[METADATA], "naïve/\udcff": ""}], "kept new old"),
    ],
)
def test_layers_are_applied_in_order(lastgood, layers, expected):
    assert list(packages(lastgood, docker_save(BASE, *layers))) == expected.split()


def test_a_layer_that_occurs_twice_is_a_link(lastgood):
    files = docker_save(BASE, {f"{SITE}/.wh..wh..opq": ""}, BASE)
    files["2/layer.tar"] = Link("../0/layer.tar")

    assert packages(lastgood, files) == {"kept": "1", "old": "1"}


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_archive_from_a_pipe(lastgood, compress):
    path = lastgood.write("image", compress(tar(docker_save(BASE, NEW))))

    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        manifest = lastgood.json("snapshot", "/dev/stdin", stdin=cat.stdout)

    assert list(versions(manifest)) == ["kept", "new", "old"]


def test_a_freeze_file_from_a_pipe_loses_nothing(lastgood):
    assert versions(lastgood.json("snapshot", "/dev/stdin", input="a==1\n")) == {"a": "1"}


def test_platforms_and_names_are_chosen(lastgood):
    layout = Layout()
    app = layout.index(
        layout.image(python(), package("foreign", "1"), architecture=FOREIGN),
        layout.image(python(), package("own", "1"), architecture=OWN),
        layout.image({}, os="unknown", architecture="unknown"),
        {"digest": "sha256:" + "0" * 64},
    )
    alone = layout.archive(app=app)
    both = layout.archive(app=app, tool=layout.image(python(), NEW))

    assert f"took example.org/app:1 (linux/{OWN}) of 2" in read(lastgood, alone).stderr
    assert packages(lastgood, alone) == {"own": "1"}
    assert packages(lastgood, alone, f"#linux/{FOREIGN}") == {"foreign": "1"}
    assert "several images" in read(lastgood, both, status=2).stderr
    assert "example.org/tool:1" in read(lastgood, both, "#nothing", status=2).stderr
    assert packages(lastgood, both, "#tool:1") == {"new": "1"}
    assert packages(lastgood, both, f"#app:1#linux/{FOREIGN}") == {"foreign": "1"}


@pytest.mark.parametrize(
    "in_index", [slice(None), slice(None, None, -1), slice(0)], ids=["sound", "shuffled", "none"]
)
def test_docker_25_has_the_true_layers_in_its_own_list(lastgood, in_index):
    """Its first releases shuffled the layers in the OCI manifest, or left them out."""
    layout = Layout()
    image = layout.image(BASE, NEW | {f"{SITE}/.wh.old-1.dist-info": ""})
    layout.list_for_docker(image, "app:1")
    manifest = layout.files[layout.path(image)]
    manifest["layers"] = manifest["layers"][in_index]
    layout.blob({"id": "the configuration of a layer, for Docker before 1.10", "os": "linux"})
    layout.files["repositories"] = {"app": {"1": "0"}}

    for choice in ("", "#app:1", "#example.org/app:1"):
        assert list(packages(lastgood, layout.archive(app=image), choice)) == ["kept", "new"]


def test_docker_leaves_images_without_a_tag_out_of_the_index(lastgood):
    layout = Layout()
    layout.list_for_docker(layout.image(BASE))
    assert list(packages(lastgood, layout.archive())) == ["kept", "old"]

    tagged = layout.image(python(), NEW)
    layout.list_for_docker(tagged, "app:1")
    assert "several images" in read(lastgood, layout.archive(app=tagged), status=2).stderr


def test_docker_on_containerd_lists_only_one_platform_itself(lastgood):
    layout = Layout()
    foreign = layout.image(python(), package("foreign", "1"), architecture=FOREIGN)
    own = layout.image(python(), package("own", "1"), architecture=OWN)
    layout.list_for_docker(foreign, "app:1")

    assert packages(lastgood, layout.archive(app=layout.index(foreign, own))) == {"own": "1"}


def test_the_first_interpreter_on_path_is_taken(lastgood):
    local = package("local", "1", "usr/local/lib/python3.10/dist-packages")
    shim = {"shims/python3": "#!/bin/sh"}
    image = docker_save(DEBIAN, BASE, local, shim, Env=["PATH=/shims:/bin:/usr/local/bin"])

    result = read(lastgood, image)

    manifest = json.loads(result.stdout)
    assert manifest["python"]["version"] == "3.10.0rc1"
    assert manifest["host"] == {"libc": "glibc 2.36", "os": "Debian GNU/Linux 12 (bookworm)"}
    assert [(p["name"], p.get("origin")) for p in manifest["packages"]] == [
        ("distro", "system"),
        ("local", None),
    ]
    assert "skipped /shims/python3" in result.stderr
    assert "took /bin/python3 (3.10), the first Python on its PATH" in result.stderr
    assert "it also has /usr/local/bin/python3 (3.11):" in result.stderr
    for choice in ("#/usr/local", "#/usr/local/bin/python3.11"):
        assert list(packages(lastgood, image, choice)) == ["kept", "old"]
    assert "no Python at /opt" in read(lastgood, image, "#/opt", status=2).stderr


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "root"),
        ({"User": "1000:100"}, "ann"),
        ({"User": "ann", "Env": ["PYTHONNOUSERSITE=1"]}, ""),
        ({"Env": ["HOME=/home/ann", "PYTHONPATH=/app"]}, "ann app"),
        ({"Env": ["PATH=/venv/bin"]}, "venv"),
        ({"Env": ["PATH=/shared/bin"]}, "root"),
    ],
)
def test_packages_are_found_where_python_would_look(lastgood, settings, expected):
    site = "lib/python3.11/site-packages"
    files = python() | package("app", "1", "app") | package("venv", "1", f"venv/{site}")
    files |= package("root", "1", f"root/.local/{site}")
    files |= package("ann", "1", f"home/ann/.local/{site}")
    files["etc/passwd"] = "ann:x:1000:100::/home/ann:/bin/sh\n"
    for venv, shared in (("venv", "false"), ("shared", "true")):
        files[f"{venv}/bin/python"] = Link("/usr/local/bin/python3")
        files[f"{venv}/pyvenv.cfg"] = f"version = 3.11.1\ninclude-system-site-packages = {shared}"

    manifest = json.loads(read(lastgood, docker_save(files, **settings)).stdout)

    assert list(versions(manifest)) == expected.split()
    assert manifest["python"]["version"] == "3.11.7"


def test_conda_packages_with_those_of_pip_on_top(lastgood):
    site = "lib/python3.11/site-packages"
    files = python("opt/conda") | package("numpy", "1.26", f"opt/conda/{site}")
    files |= package("extra", "2", f"opt/conda/{site}") | python("opt/conda/pkgs/python-3.11.7")
    files["opt/conda/conda-meta/numpy-1.26-py311_0.json"] = {
        "name": "numpy",
        "version": "1.26",
        "build": "py311_0",
        "files": [f"{site}/numpy/__init__.py", f"{site}/numpy-1.26.dist-info/METADATA"],
    }

    result = read(lastgood, files)

    found = [(p["kind"], p["name"]) for p in json.loads(result.stdout)["packages"]]
    assert found == [("pypi", "extra"), ("conda", "numpy")]
    assert "took /opt/conda/bin/python3 (3.11), its only Python" in result.stderr


def test_two_images_are_bisected(lastgood, index):
    index.add("leaf", "1.0", "1.1")
    index.add("leaf", "1.2", "1.3", body="raise KeyError('leaf')")
    version = platform.python_version()
    site = f"usr/local/lib/python{version.rpartition('.')[0]}/site-packages"
    for name, release in (("good.tar", "1.0"), ("bad.tar", "1.3")):
        layers = python(version=version), package("leaf", release, site)
        lastgood.write(name, tar(docker_save(*layers)))
    lastgood.write("try.py", "import leaf\nleaf.work(1)\n")

    result = lastgood.json("bisect", "--good", "good.tar", "--bad", "bad.tar", "try.py")

    assert result["causes"][0]["changes"][0]["first_bad"] == "1.2"


def nested_indexes(depth, width=1):
    layout = Layout()
    top = layout.image(BASE)
    for _ in range(depth):
        top = layout.index(*[top] * width)
    return layout.archive(app=top)


def header_of_huge_metadata():
    entry = tarfile.TarInfo(METADATA)
    entry.size = 1 << 32
    return entry.tobuf()


SAVED = docker_save(BASE, NEW)
REFUSALS = {
    "not a whole tar archive": tar(SAVED)[:12000],
    "not a whole tar archive (Unrecognized": gzip.compress(b"numpy==1.0\n" * 100),
    "layer 0/layer.tar: it is not a whole": SAVED | {"0/layer.tar": gzip.compress(tar(BASE))[:99]},
    "lacks the layer 1/layer.tar": {k: v for k, v in SAVED.items() if k != "1/layer.tar"},
    "Docker 1.10 or later": {"repositories": {}, "0/layer.tar": tar(BASE)},
    "holds no CPython 3": docker_save(NEW),
    "no Python on PATH, but has /a/bin": python("a") | python("b"),
    "over 8 indexes within each other": nested_indexes(8),
    "over 1000 images and indexes": nested_indexes(7, width=20),
    "over 4096 layers": SAVED | {"manifest.json": [{"Config": "c.json", "Layers": ["a"] * 4097}]},
    "more than 256 folders deep": {"a/" * 256 + "link": Link("b")},
    "path of 4096 bytes": {"a/" * 2048 + "b": ""},
    "METADATA has over 128 MiB": SAVED | {"1/layer.tar": header_of_huge_metadata()},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_damage_and_excess_are_refused(lastgood, message):
    complaint = read(lastgood, REFUSALS[message], status=2).stderr

    assert "image.tar: " in complaint
    assert message in complaint


def test_the_deepest_nesting_that_is_allowed(lastgood):
    assert "kept" in packages(lastgood, nested_indexes(7))
    assert "kept" in packages(lastgood, BASE | {"a/" * 255 + "link": Link("b")})
