"""Turns the wheel of a checkout's copy into one that points at the checkout.

A back end's own editable wheel would point at the copy, or build in the checkout.
"""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import sys
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

DEEPEST_ROOT = 3
NEVER_READ = (".pyi", ".pyc", ".c", ".cpp", ".h", ".pyx", ".pxd", "py.typed")


def list_roots(copy: Path) -> list[Path]:
    """The folders that packages may lie in, nearest first."""
    found = [
        path.relative_to(copy)
        for depth in range(1, DEEPEST_ROOT + 1)
        for path in sorted(copy.glob("/".join("*" * depth)))
        if path.is_dir()
    ]
    return [Path(), *(path for path in found if not re.match(r"\.|_?build$", path.parts[0]))]


def find_root(files: dict[str, bytes], roots: list[Path]) -> Path | None:
    top = next(iter(files)).split("/")[0]
    matches = Counter(
        root
        for root in roots
        if (root / top).exists()
        for name, content in files.items()
        if name.endswith(".py") and (root / name).is_file()
        if (root / name).read_bytes() == content
    )
    return matches.most_common(1)[0][0] if matches else None


def is_module(name: str, content: bytes) -> bool:
    if os.path.basename(name).startswith("__init__."):
        return False
    return name.endswith(".py") or is_extension(name, content)


def is_extension(name: str, content: bytes) -> bool:
    return name.endswith(".so") and b"PyInit_" in content


def list_built(files: dict[str, bytes], root: Path) -> list[str]:
    return [
        name
        for name, content in files.items()
        if name.endswith(".so") or not ((root / name).is_file() or name.endswith(NEVER_READ))
    ]


def link(files: dict[str, bytes], project: str, roots: list[Path], finder: str) -> bool:
    """Changes the wheel's files. True if an edit to a Python file cannot outdate what is left."""
    groups: dict[str, dict[str, bytes]] = defaultdict(dict)
    for name, content in files.items():
        groups[name.split("/")[0]][name] = content
    stem = "__editable___" + project.replace(".", "_")
    lines: list[str] = []
    modules: dict[str, str] = {}
    lasts = True
    for top, group in groups.items():
        if top.endswith((".dist-info", ".pth", ".so", ".libs")):
            continue
        root = find_root(group, roots)
        built = list_built(group, root) if root else []
        # Code looks for other built files beside itself, so such a package is installed whole.
        if not root or not all(is_module(name, group[name]) for name in built):
            lasts = False
            continue
        lines += [] if str(root) in lines else [str(root)]
        for name in group:
            del files[name]
        for name in built:
            module = name.split(".")[0]
            files[f"{stem}_built/{name}"] = group[name]
            modules[module.replace("/", ".")] = f"{stem}_built/{name}"
            lasts = lasts and not (root / f"{module}.py").exists()
    if modules:
        files[f"{stem}.py"] = f"{finder}BUILT.update({modules!r})\n".encode()
        lines.append(f"import {stem}")
    files[f"{stem}.pth"] = os.fsencode("".join(line + "\n" for line in lines))
    return lasts


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def write(files: dict[str, bytes], modes: dict[str, int], record: str, path: Path) -> None:
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows(
        [name, "sha256=" + digest(content), len(content)] for name, content in files.items()
    )
    files[record] = f"{rows.getvalue()}{record},,\n".encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    with zipfile.ZipFile(draft, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = modes.get(name, 0o644 << 16)
            archive.writestr(entry, content)
    draft.replace(path)


def main() -> None:
    built, copy, checkout, linked, whole = map(Path, sys.argv[1:])
    wheel = next(built.glob("*.whl"))
    with zipfile.ZipFile(wheel) as archive:
        modes = {entry.filename: entry.external_attr for entry in archive.infolist()}
        files = {name: archive.read(name) for name in modes if not name.endswith("/")}
    record = next(name for name in files if re.fullmatch(r"[^/]+\.dist-info/RECORD", name))
    info = os.path.dirname(record)
    del files[record]

    # A dependency that is named by its path would be looked for beside the copy.
    files[f"{info}/METADATA"] = re.sub(
        rb"(?m)^(Requires-Dist: [^@\n]+?) *@ *file:\S+", rb"\1", files[f"{info}/METADATA"]
    )
    tops = {re.split("[./]", name)[0] for name in files if name.endswith((".py", ".so"))}
    files[f"{info}/top_level.txt"] = "".join(top + "\n" for top in sorted(tops)).encode()

    roots = [checkout / root for root in list_roots(copy)]
    lasts = link(files, wheel.name.split("-")[0], roots, sys.stdin.read())
    write(files, modes, record, (linked if lasts else whole) / wheel.name)


main()
