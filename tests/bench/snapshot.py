"""Time `snapshot` of 300 packages against `uv pip freeze` and `pip freeze`."""

import json
import sys

from measuring import interleave, print_ratio
from workbench import PACKAGES, workbench

ROUNDS = 15
SITE_PACKAGES = f"venv/lib/python3.{sys.version_info.minor}/site-packages"


def main() -> None:
    with workbench() as bench:
        bench.make_venv("venv")
        bench.lastgood("snapshot", "venv")
        assert len(json.loads(bench.shell.output)["packages"]) == PACKAGES

        ours, uv, pip = interleave(
            ROUNDS,
            lambda: bench.lastgood("snapshot", "venv"),
            lambda: bench.shell.time("uv", "pip", "freeze", "--python", "venv"),
            lambda: bench.shell.time(
                sys.executable, "-m", "pip", "freeze", "--path", SITE_PACKAGES
            ),
        )
        print_ratio("`snapshot` against `uv pip freeze`", ours, uv)
        print_ratio("`pip freeze` against `snapshot`", pip, ours)
        bench.print_memory("snapshot", "venv")


if __name__ == "__main__":
    main()
