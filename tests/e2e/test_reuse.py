"""An environment that has been changed in place, time after time, equals a fresh one."""

import json
import random

import pytest

STEPS = 6
VERSIONS = ("1", "2", "3")
PACKAGES = ("alpha", "beta", "delta", "gamma")
# Any release may have any of these, so wheels overlap, and files come and go.
COMMON = ("shared.py", "space/common.py", "space/deep/common.py", "both/__init__.py")
OWN = ("{}/extra.py", "{}/sub/extra.py", "space/{}.py")
# It also leaves bytecode that Python never checks, which a later step must not see.
SURVEY = """
import importlib, json, os, pathlib, py_compile, sys, sysconfig
site = pathlib.Path(sysconfig.get_path("purelib"))
found = {"scripts": sorted(os.listdir(os.path.dirname(sys.executable)))}
for path in sorted(site.rglob("*")):
    name = path.relative_to(site).as_posix()
    if "__pycache__" in name or ".dist-info/" in name or name.startswith("_virtualenv"):
        continue
    found[name] = path.read_text() if path.is_file() else None
    if path.suffix == ".py":
        module = importlib.import_module(name[:-3].replace("/__init__", "").replace("/", "."))
        found["import " + name] = getattr(module, "ORIGIN", None) or module.__version__
        py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
pathlib.Path(os.environ["SURVEY"]).write_text(json.dumps([sys.prefix, found]))
"""


def publish(index, choices):
    """Give the files of each release. Those of one path agree in size and time."""
    index.add("constant", "1")
    releases = {}
    for name in PACKAGES:
        for version in VERSIONS:
            paths = [path.format(name) for path in COMMON + OWN if choices.random() < 0.5]
            files = dict.fromkeys(paths, f"ORIGIN = '{name[0]}{version}'\n".encode())
            script = f"[console_scripts]\n{name}{version} = {name}:work\n"
            index.add(name, version, files=files, entry_points=script)
            releases[f"{name}=={version}"] = files
    return releases


def survey(lastgood, pins, cache):
    lastgood.write("pins.txt", "\n".join(["constant==1", *pins]))
    path = lastgood.folder / "survey.json"
    path.unlink(missing_ok=True)
    variables = {"SURVEY": str(path), "LASTGOOD_CACHE": str(lastgood.cache / cache)}
    lastgood("run", "--env", "pins.txt", "survey.py", env=variables)
    return json.loads(path.read_text())


@pytest.mark.parametrize("seed", range(3))
def test_a_reused_environment_equals_a_fresh_one(lastgood, index, seed):
    choices = random.Random(seed)
    releases = publish(index, choices)
    lastgood.write("survey.py", SURVEY)
    versions = {name: choices.choice(VERSIONS) for name in PACKAGES}
    prefixes = set()
    overlaps = 0

    for step in range(STEPS):
        for name in choices.sample(PACKAGES, 2):
            versions[name] = choices.choice([v for v in (*VERSIONS, None) if v != versions[name]])
        pins = [f"{name}=={version}" for name, version in versions.items() if version]
        prefix, reused = survey(lastgood, pins, "reused")
        assert reused == survey(lastgood, pins, f"fresh-{step}")[1], pins

        # A file that several wheels own belongs to the last by name.
        owned = [entry for pin in pins for entry in releases[pin].items()]
        for path, content in dict(owned).items():
            assert reused[path] == content.decode(), pins
        overlaps += len(owned) - len(dict(owned))
        prefixes.add(prefix)

    assert len(prefixes) == 1 and overlaps > 0
