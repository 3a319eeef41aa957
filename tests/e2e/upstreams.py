"""A made-up package's repository, whose commits are published as wheels."""

import subprocess

from bisecting import ENDS, write_ends

GAP = "\n" * 8


def operations(scale=2, label="a", size=1):
    """A module with three functions that lie far apart. Only `scale` matters to CASE."""
    bodies = {"label()": repr(label), "scale(x)": f"x * {scale}", "size()": size}
    return GAP.join(f"def {name}:\n    return {body}\n" for name, body in bodies.items())


START = {
    "alpha/__init__.py": "from alpha.operations import *\nimport alpha.other\n",
    "alpha/operations.py": operations(),
    "alpha/other.py": "n = 0\n",
}
BREAKS = {"alpha/operations.py": operations(scale=3, label="b", size=2)}
CASE = "import alpha\nalpha.label(), alpha.size()\nassert alpha.scale(2) == 4\n"


class History:
    def __init__(self, lastgood, index, name="alpha", place="src", start=START):
        self.lastgood, self.index, self.name, self.place = lastgood, index, name, place
        self.folder = lastgood.folder.parent / f"{name}-repository"
        self.option = ("--repository", f"{name}={self.folder}")
        self.count = 0
        self.folder.mkdir()
        self.git("init", "-q", "-b", "main")
        self.commit("Start", start)

    def git(self, *arguments):
        identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
        command = ["git", "-C", self.folder, *identity, *arguments]
        environ = self.lastgood.environ
        return subprocess.check_output(command, env=environ, text=True).strip()

    def commit(self, subject, files):
        """A text of None removes its file."""
        for name, text in files.items():
            path = self.folder / self.place / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def idle(self, count, extra="", path="alpha/other.py"):
        """Make commits that change the package, and not the result."""
        commits = []
        for _ in range(count):
            self.count += 1
            commits.append(self.commit(f"Count {self.count}", {path: f"n = {self.count}\n{extra}"}))
        return commits

    def release(self, version, tag="v{}", built=None, **fields):
        """`built` are files of the wheel that the repository lacks, or has otherwise."""
        top = self.folder / self.place
        paths = (path for path in (top / self.name).rglob("*") if path.is_file())
        files = {str(path.relative_to(top)): path.read_bytes() for path in paths}
        self.index.add(self.name, version, files=files | (built or {}), **fields)
        if tag:
            self.git("tag", tag.format(version))


def bisect(lastgood, *options, good="alpha==1", bad="alpha==2", case=CASE):
    write_ends(lastgood, good, bad)
    lastgood.write("case.py", case)
    return lastgood.json("bisect", *ENDS, *options, "case.py")


def places(found):
    return [(each["file"], each["function"]) for each in found["lines"]]
