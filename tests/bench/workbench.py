"""A project, an index of made-up packages on loopback, and caches that last for one benchmark."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import Cost, Shell

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from conftest import Lastgood, LoopbackIndex, serve

PACKAGES = 300
FILES_EACH = 100
FILES_OF_A_BARE_WHEEL = 4
FILES_IN_A_FOLDER = 12


def package_name(number: int) -> str:
    return f"lib{number:04}"


class Workbench:
    def __init__(self, binary: str, scratch: Path, index: LoopbackIndex) -> None:
        self.binary = binary
        self.index = index
        self.project = Lastgood(binary, scratch)
        self.project.write(scratch / "etc/uv/uv.toml", f'index-url = "{index.url}"\n')
        # These two are for finding faults, and cost time.
        del self.project.environ["G_SLICE"], self.project.environ["G_DEBUG"]
        self.shell = Shell(self.project.folder, self.project.environ)

    def publish(self, number: int, version: int, files: int = FILES_EACH, body: str = "") -> None:
        """Each package requires one other, so that together they form a tree."""
        name = package_name(number)
        modules = {
            f"{name}/part_{n // FILES_IN_A_FOLDER}/module_{n}.py": (
                f"ORIGIN = '{name} {version} {n}'\n".encode() * 40
            )
            for n in range(files - FILES_OF_A_BARE_WHEEL)
        }
        requires = [package_name(number // 2)] if number else []
        self.index.add(name, str(version), files=modules, requires=requires, body=body)

    def write_pins(self, path: str, versions: list[int]) -> None:
        pins = (f"{package_name(number)}=={version}\n" for number, version in enumerate(versions))
        self.project.write(path, "".join(pins))

    def install(self, venv: str, pins: str) -> Cost:
        making = self.shell.time("uv", "venv", "--python", sys.executable, venv)
        return making + self.shell.time("uv", "pip", "install", "--python", venv, "-r", pins)

    def make_venv(self, venv: str, packages: int = PACKAGES, files: int = FILES_EACH) -> None:
        for number in range(packages):
            self.publish(number, 1, files)
        self.write_pins(f"{venv}.txt", [1] * packages)
        self.install(venv, f"{venv}.txt")

    def write_cases(self, folder: str, count: int) -> list[str]:
        """Trivial ones, without twins. Gives their scripts."""
        for number in range(count):
            case = f"{folder}/case-{number}"
            self.project.write(f"{case}/case.json", {"schema": 1, "title": case})
            self.project.write(f"{case}/failing.py", f"assert {number} + 1 > 0\n")
        return [f"{folder}/case-{number}/failing.py" for number in range(count)]

    def lastgood(self, *arguments: object) -> Cost:
        return self.shell.time(self.binary, *arguments)

    def print_memory(self, *arguments: object) -> None:
        peak = self.shell.peak_megabytes(self.binary, *arguments)
        print(f"Memory of `{arguments[0]}`\n  {peak:.0f} MB")


@contextmanager
def workbench() -> Iterator[Workbench]:
    """For the binary that the command line names."""
    if len(sys.argv) != 2:
        sys.exit(f"Usage: {sys.argv[0]} LASTGOOD")
    index = LoopbackIndex()
    index.cache_control = "max-age=3600"  # so that a warm cache asks the index nothing
    with tempfile.TemporaryDirectory() as scratch, serve(index) as index.url:
        yield Workbench(os.path.abspath(sys.argv[1]), Path(scratch), index)
