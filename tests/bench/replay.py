"""Time `run` of 200 trivial cases against `xargs -P`, in one venv of 300 packages."""

import os
import shutil

from measuring import Cost, interleave, print_ratio
from workbench import workbench

CASES = 200
ROUNDS = 7


def main() -> None:
    jobs = os.cpu_count()
    run = ("run", "--env", "venv", "--jobs", jobs)
    xargs = ("xargs", "-a", "scripts.txt", "-n", 1, "-P", jobs, "venv/bin/python")
    with workbench() as bench:
        bench.make_venv("venv")
        bench.project.write("scripts.txt", "\n".join(bench.write_cases("cases", CASES)))

        def replay() -> Cost:
            shutil.rmtree(bench.project.folder / ".lastgood", ignore_errors=True)
            return bench.lastgood(*run)

        ours, bare = interleave(ROUNDS, replay, lambda: bench.shell.time(*xargs))
        print_ratio(f"`run` of {CASES} cases against `xargs -P {jobs}`", ours, bare)
        bench.print_memory(*run)


if __name__ == "__main__":
    main()
