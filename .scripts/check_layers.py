"""Check that each layer of harness/ includes only what it may, and that only cli/ prints or exits.

Each argument is a layer followed by the layers that it may use: "store model base".
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HARNESS = Path("harness")
PURE_HEADERS = {"base/error.h", "base/text_order.h"}  # which any layer may use
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"]+)"', re.MULTILINE)
NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
# _exit() is not among them, because a forked child has no other way to end.
PRINTS_OR_EXITS = re.compile(
    r"(?<![\w.>])(?:stdout\b|stderr\b|(?:v?printf|puts|putchar|perror|exit|abort|(?:err|warn)x?"
    r"|g_(?:v?printf|print|printerr|message|warning|critical|error|log))(?=\s*\())"
)


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def find_faults(path: Path, uses: dict[str, list[str]]) -> Iterator[str]:
    layer = path.relative_to(HARNESS).parts[0]
    if layer not in uses:
        yield f"{path}: is in no layer that the Makefile lists"
        return

    source = path.read_text(encoding="utf-8")
    for include in INCLUDE.finditer(source):
        parts = Path(include[1]).parts
        if include[1] not in PURE_HEADERS and (parts[0] not in uses[layer] or ".." in parts):
            yield f"{path}:{line_of(include)}: {layer}/ may not include {include[1]}"

    if path.is_relative_to(HARNESS / "search/evidence") and '"search/packages/' in source:
        yield f"{path}: search/evidence/ serves any candidates, and may not know of packages"

    if layer != "cli":
        code = NOT_CODE.sub(lambda match: " " + "\n" * match[0].count("\n"), source)
        for use in PRINTS_OR_EXITS.finditer(code):
            yield f"{path}:{line_of(use)}: only cli/ may use {use[0]}"


def main() -> int:
    uses = {layers[0]: layers for layers in map(str.split, sys.argv[1:])}
    paths = sorted(HARNESS.rglob("*.[ch]"))
    faults = [fault for path in paths for fault in find_faults(path, uses)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
