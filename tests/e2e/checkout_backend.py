"""A build back end for the tests' projects. Like real ones, it litters the project's folder."""

import os
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import tomllib


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    name = project["name"]
    version = project.get("version") or subprocess.getoutput("git describe --tags --abbrev=0")
    with open(os.environ["BUILDS"], "a") as builds:
        print(name, file=builds)
    Path(f"{name}.egg-info").mkdir(exist_ok=True)
    for source in Path("src").rglob("*.c"):
        module = source.with_suffix(sysconfig.get_config_var("EXT_SUFFIX"))
        include = sysconfig.get_path("include")
        subprocess.run(["cc", "-shared", "-fPIC", "-I", include, source, "-o", module], check=True)
    for source in Path("src").rglob("*.in"):
        source.with_suffix("").write_text(source.read_text())

    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Requires-Dist: {each}" for each in project.get("dependencies", [])]
    for extra, needs in project.get("optional-dependencies", {}).items():
        metadata += [f"Provides-Extra: {extra}"]
        metadata += [f"Requires-Dist: {each}; extra == '{extra}'" for each in needs]
    scripts = [f"{key} = {value}" for key, value in project.get("scripts", {}).items()]
    filename = f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, filename), "w") as wheel:
        for path in Path("src").rglob("*.*"):
            wheel.write(path, path.relative_to("src"))
        wheel.writestr(f"{info}/METADATA", "\n".join([*metadata, ""]))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/entry_points.txt", "\n".join(["[console_scripts]", *scripts]))
        wheel.writestr(f"{info}/RECORD", "")
    return filename
