"""Print how the cost of reading each format grows: readers.py LASTGOOD [PACKAGES].

Each file is read with that many packages and with ten times as many, in falling order of names,
which is the worst for a sorted list.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

GROWTH = 10
# The start, an entry, what separates two entries, and the end.
FORMATS = {
    "freeze": ("", "NAME==1.0 ; os_name == 'posix'", "\n", ""),
    "pip list": ("Package Version\n", "NAME 1.0", "\n", ""),
    "pip list, JSON": ("[", '{"name": "NAME", "version": "1.0"}', ",", "]"),
    "pip inspect": (
        '{"version": "1", "installed": [',
        '{"metadata": {"name": "NAME", "version": "1.0"}}',
        ",",
        "]}",
    ),
    "conda list": ("# Name Version Build\n", "NAME 1.0 h0_0 conda-forge", "\n", ""),
    "conda env export": ("dependencies:\n", "- NAME=1.0=h0_0", "\n", ""),
    "apt list": ("", "NAME/now 1.0 all [installed]", "\n", ""),
    "dpkg -l": ("", "ii NAME 1.0 all text", "\n", ""),
    "uv.lock": (
        "version = 1\n[[package]]\nname = 'app'\nsource = {virtual = '.'}\n"
        "dependencies = [{name = 'p1'}]\n",
        "[[package]]\nname = 'NAME'\nversion = '1.0'\ndependencies = [{name = 'NEXT'}]",
        "\n",
        "",
    ),
    "poetry.lock": (
        "[metadata]\ncontent-hash = '0'\n",
        "[[package]]\nname = 'NAME'\nversion = '1.0'\ndependencies.NEXT = '*'",
        "\n",
        "",
    ),
    "pylock.toml": (
        "lock-version = '1.0'\n",
        "[[packages]]\nname = 'NAME'\nversion = '1.0'",
        "\n",
        "",
    ),
    "pdm.lock": (
        "[metadata]\nlock_version = '4.5'\n",
        "[[package]]\nname = 'NAME'\nversion = '1.0'\ndependencies = ['NEXT']",
        "\n",
        "",
    ),
    "pixi.lock": (
        "version: 6\nenvironments:\n default:\n  packages:\n   linux-64:\n",
        "   - conda: https://a.test/noarch/NAME-1.0-0.conda",
        "\n",
        "",
    ),
    "install log": ("", "Collecting NAME\nSuccessfully installed NAME-1.0", "\n", ""),
    "Pipfile.lock": ('{"_meta": {}, "default": {', '"NAME": {"version": "==1.0"}', ",", "}}"),
    "manifest": (
        '{"schema": 1, "packages": [',
        '{"name": "NAME", "version": "1.0", "NAME": 0}',
        ",",
        "]}",
    ),
}


def measure(program: str, name: str, count: int, path: Path) -> tuple[float, int]:
    """Return the CPU seconds and the peak KiB of one snapshot."""
    start, entry, separator, end = FORMATS[name]
    with path.open("w") as file:
        for number in range(count, 0, -1):
            text = entry.replace("NAME", f"p{number}").replace("NEXT", f"p{number % count + 1}")
            file.write((start if number == count else separator) + text)
        file.write(end)
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([program, "snapshot", path], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{name} was refused")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def main() -> None:
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    print(f"{count} packages, and {GROWTH} times as many")
    with tempfile.TemporaryDirectory() as folder:
        for name in FORMATS:
            small = measure(sys.argv[1], name, count, Path(folder, "list"))
            large = measure(sys.argv[1], name, count * GROWTH, Path(folder, "list"))
            time, memory = (after / before for before, after in zip(small, large, strict=True))
            print(
                f"{name:18} {large[0]:6.2f} s (x{time:4.1f}) {large[1] >> 10:5} MiB (x{memory:.1f})"
            )


if __name__ == "__main__":
    main()
